"""Searching a built site, in either language."""

from urllib.parse import quote


def search(page, site, query):
    page.goto(f"{(site / 'search.html').as_uri()}?q={quote(query)}")
    return page.locator("#search-results li")


def titles(page, query):
    page.locator("#search-form input").fill(query)
    page.keyboard.press("Enter")
    return page.locator("#search-results a").all_text_contents()


def unanswered(page, site, questions, read):
    """Those for which none of the first three results lies in a right passage."""

    def addresses(passage):
        name, anchor = passage.split("#")
        element = read(name).find(id=anchor)
        element = element if element.text else element.parent  # a second label is an empty span
        inside = [element, *element.select("[id]")]
        return {f"chapters/{name}.html#{each.get('id')}" for each in inside}

    def is_answered(question):
        titles(page, question)
        links = page.locator("#search-results a")
        found = set(links.evaluate_all("(all) => all.map((a) => a.getAttribute('href'))")[:3])
        return any(found & addresses(passage) for passage in questions[question])

    search(page, site, "")
    return [question for question in questions if not is_answered(question)]
