"""The real PDFs and slides: their text and logs, against the site."""

import re
from types import SimpleNamespace

import pytest
from pages import CHAPTERS, PAGES, source
from publishing import (
    letters,
    pdf_pages,
    pdf_text,
    plain,
    printing_faults,
    soup,
)

from helpers import datasets

EDITIONS = ["book.pdf", "book-student.pdf"]
DECKS = {chapter: f"slides-{chapter[:2]}.pdf" for chapter in CHAPTERS}
NOTES = [name.replace(".pdf", "-notes.pdf") for name in DECKS.values()]


def numbered_things(page):
    """ "Figure 2.1" and its title, for each figure and statement outside the solutions."""
    for fold in page.select("details"):
        fold.decompose()
    for caption in page.select("figcaption"):
        yield plain(caption.select_one(".caption-number").text), caption.strong.text
    for title in page.select(".statement-title"):
        for formula in title.select(".math"):
            formula.replace_with("$")
        yield plain(title.span.extract().text), title.text.partition("$")[0]


def longest_words(fold):
    return str(max(fold.select("p")[-1].find_all(string=True, recursive=False), key=len))


@pytest.fixture(scope="module")
def on_the_site(site):
    """What each page says, from one reading of it. Each step takes from the page what it reads."""
    found = {}
    for name in PAGES:
        page, says = soup(site, name), found.setdefault(name, SimpleNamespace())
        says.title = page.h1.text
        if name in CHAPTERS:
            says.hints = list(map(longest_words, page(class_=["exercise-hint", "guess-answer"])))
        solutions = [fold.extract() for fold in page("details", class_="solution")]
        says.solutions = [(fold.summary.text, list(fold.stripped_strings)) for fold in solutions]
        says.elsewhere = page.text
        says.numbered = list(numbered_things(page))
    return found


def is_in(text, name, title):
    starts = (found.end() for found in re.finditer(rf"{re.escape(name)}\b", text))
    return any(letters(text[start : start + 200]).startswith(letters(title)) for start in starts)


@pytest.mark.parametrize("name", [*EDITIONS, *DECKS.values(), *NOTES])
def test_nothing_overflows_and_nothing_is_left_unrendered(pdfs, name):
    assert not printing_faults(pdfs / name)


@pytest.mark.parametrize("name", EDITIONS)
def test_every_figure_and_statement_is_in_the_book_under_its_number(on_the_site, pdfs, name):
    text = pdf_text(pdfs / name)
    things = [thing for page in on_the_site.values() for thing in page.numbered]
    assert len(things) > 10 * len(CHAPTERS)
    assert not [thing for thing in things if not is_in(text, *thing)]


def test_the_table_of_losses_takes_two_sides_of_one_sheet(pdfs):
    sides = pdf_pages(pdfs / "book.pdf")
    (first,) = (k for k, side in enumerate(sides) if "Terms without weights" in side)
    last_paragraph = source("loss-table").split("\n\n")[-1]
    assert letters(last_paragraph)[-40:] in letters(sides[first + 1])


def test_paper_has_the_terms_of_the_data_and_no_api_reference(pdfs):
    text = pdf_text(pdfs / "book-student.pdf")
    assert "(CC0)" in text
    assert text.count("Source:") >= sum(name.startswith("load_") for name in vars(datasets))
    assert "Import these from" not in text


def test_plotting_code_stays_off_paper(site, pdfs):
    folds = [fold.text for fold in soup(site, CHAPTERS[0]).select("figure + .folded-code pre")]
    text = letters(pdf_text(pdfs / "book.pdf"))
    labels = [re.search(r'"fig-[\w-]+"', fold)[0] for fold in folds]
    assert labels
    assert not [label for label in labels if f"figure{letters(label)}" in text]


def test_solutions_are_in_the_book_and_not_in_the_student_edition(on_the_site, pdfs):
    full, student = (pdf_text(pdfs / name) for name in EDITIONS)
    assert not re.search("Solution (to Exercise|on page)", student)
    solutions = [solution for page in on_the_site.values() for solution in page.solutions]
    elsewhere = letters(" ".join(page.elsewhere for page in on_the_site.values()))
    phrases = [letters(words) for _, texts in solutions for words in texts]
    secrets = [phrase for phrase in phrases if len(phrase) > 40 and phrase not in elsewhere]
    assert not [heading for heading, _ in solutions if plain(heading) not in full]
    full, student = letters(full), letters(student)
    assert sum(secret in full for secret in secrets) > len(solutions)
    assert not [secret for secret in secrets if secret in student]


@pytest.mark.parametrize("name", EDITIONS)
def test_the_index_leads_to_the_page_that_explains_a_term(pdfs, name):
    sides = pdf_pages(pdfs / name)
    index = " ".join(sides[-3:])
    first = next(k for k, side in enumerate(sides) if side.startswith("Start here"))  # page 1
    for term, words in [
        ("Normal equations", "linear equations are the normal equations"),
        ("Overdispersion", "This is called overdispersion"),
        ("Perplexity", "is called the perplexity"),
    ]:
        numbers = map(int, re.search(rf"{term}((?:, \d+)+)", index)[1].split(", ")[1:])
        assert any(letters(words) in letters(sides[first + number - 1]) for number in numbers)


@pytest.mark.parametrize(
    ("term", "chapter"),
    [
        *(("Linear regression", "02"), ("Logistic regression", "03"), ("Convex function", "04")),
        *(("Gauss–Markov theorem", "10"), ("Censoring", "11")),
    ],
)
def test_a_terms_bold_page_is_in_the_chapter_that_defines_it(pdfs, term, chapter):
    latex = (pdfs.parent / "latex" / "book.tex").read_text("utf-8")
    (entry,) = re.findall(rf"\\indexentry {term},.*", latex)
    assert re.findall(r"\\textbf\{\\pageref\{chapters/(\d+)", entry) == [chapter]


def test_every_term_has_one_bold_page(pdfs):
    entries = re.findall(r"\\indexentry .*", (pdfs.parent / "latex/book.tex").read_text("utf-8"))
    assert {entry.count(r"\textbf") for entry in entries} == {1}


@pytest.mark.parametrize("name", EDITIONS)
def test_a_link_into_the_primer_gives_its_page(pdfs, name):
    sides = pdf_pages(pdfs / name)
    first = next(k for k, side in enumerate(sides) if side.startswith("Start here"))  # page 1
    number = re.search(r"so we take the logarithm ?\(p\. (\d+)\)", " ".join(sides))[1]
    assert "Sums and logarithms We write" in sides[first + int(number) - 1]


@pytest.mark.parametrize("stem", ["book", "book-student"])
def test_the_first_run_leaves_the_contents_their_room(pdfs, stem):
    """Or else the preface would move in the second run, and TeX would need a third."""
    draft, final = (
        re.findall(r"\\contentsline ?\{(\w+)", (pdfs.parent / "latex" / name).read_text("utf-8"))
        for name in (f"{stem}.tex", f"{stem}.toc")
    )
    assert draft == final


@pytest.mark.parametrize("name", EDITIONS)
def test_every_hint_and_every_guesss_answer_is_at_the_back(on_the_site, pdfs, name):
    sides = [letters(side) for side in pdf_pages(pdfs / name)]
    start = next(k for k, side in enumerate(sides) if side.startswith("guessesandhintslikelihood"))
    heads = "guessesandhints|" + "|".join(letters(on_the_site[c].title) for c in CHAPTERS)
    back = re.sub(heads, "", "".join(sides[start:]))
    for chapter in CHAPTERS:
        assert on_the_site[chapter].hints
        for words in on_the_site[chapter].hints:
            assert re.sub(heads, "", letters(words))[:25] in back, words
