"""Searching a built site, in either language."""

from functools import cache
from urllib.parse import quote

# The anchors in the passage of each anchor. A browser parses a page faster than Python does.
INSIDE = """(html) => {
  const page = new DOMParser().parseFromString(html, "text/html");
  return Object.fromEntries([...page.querySelectorAll("[id]:not(svg *)")].map((named) => {
    const passage = named.textContent ? named : named.parentElement; // a second label is empty
    return [named.id, [passage, ...passage.querySelectorAll("[id]:not(svg *)")].map(({id}) => id)];
  }));
}"""


def search(page, site, query):
    page.goto(f"{(site / 'search.html').as_uri()}?q={quote(query)}")
    return page.locator("#search-results li")


def titles(page, query):
    page.locator("#search-form input").fill(query)
    page.keyboard.press("Enter")
    return page.locator("#search-results a").all_text_contents()


def unanswered(page, site, questions):
    """Those for which none of the first three results lies in a right passage."""

    def addresses(passage):
        name, anchor = passage.split("#")
        return {f"chapters/{name}.html#{each}" for each in inside(name)[anchor]}

    @cache
    def inside(name):
        return page.evaluate(INSIDE, (site / "chapters" / f"{name}.html").read_text("utf-8"))

    def is_answered(question):
        titles(page, question)
        links = page.locator("#search-results a")
        found = set(links.evaluate_all("(all) => all.map((a) => a.getAttribute('href'))")[:3])
        return any(found & addresses(passage) for passage in questions[question])

    search(page, site, "")
    return [question for question in questions if not is_answered(question)]
