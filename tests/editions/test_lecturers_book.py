"""A book written as Jupyter Book's own manual teaches, with one chapter left out."""

import re

import pytest
import yaml
from bs4 import BeautifulSoup
from built_book import build
from publishing import copy_book, log_complaints, missing, pdf_text, plain, poppler, soup

pytestmark = pytest.mark.heavy
IN_BOTH = [
    "By R&D <team>.",
    "We skip “Ridge”, also known as number “Ridge” or the hard one, with “The bound on",
    "an equation in “Ridge”, “Two paths”, shrinkage, “Ridge” and its text.",
    "We keep Chapter 2 and Section 1.5.",
    *("Lemma 1.1 Nested", "The nested page is printed.", "bullet b", "and its fellow"),
    *("See (1.2) and (1.3).", "Assumption 1.1 Independence", "Theorem Folklore"),
    *("Theorem 1.1 Counted", "By Assumption 1.1 and Folklore.", "Solution to Warming up"),
    *(f"Inside the {box}." for box in ["dropdown", "toggle", "folded note", "first tab", "card"]),
    *(f"Inside the {box}." for box in ["margin", "sidebar", "topic"]),
    *("Open me", "Second tab", "Card title", "Margin title", "An untitled margin.", "See also"),
    *("A tip for notebooks.", "A statistician", "says the course.", "A broken line."),
    *("Some bold and raw words", "Raw summary", "Markdown between tags.", "raw cell"),
    *("Second paragraph of a cell.", "A footnote from a table.", "Listing 1.1 A captioned"),
    *("Figure 1.1 The first paragraph of a caption.", "The second paragraph of a caption."),
    *("The birds weigh 7 in all.", "slope = 3 shape = straight rise 6", "folded output"),
    *("Shown heading", "Shown Markdown", "We glued 12 birds.", "unbiased"),
]
ON_PAPER = [
    *("Only on the paper.", "MLE (maximum likelihood estimate)", "Vector words", "Model(a=1)"),
    *("a. lettered first b. lettered second", "C. styled third", "ii. roman second"),
    *("a. raw item & 5%", "☑ a task done", "1.5.1 Its own heading", "c = d (1.1)", "(other)"),
    *("A box cites2 too.", "2A footnote from a box."),
]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    book = copy_book("lecturers_book", tmp_path_factory.mktemp("lecturer") / "book")
    config = yaml.safe_load((book / "_config.yml").read_text("utf-8"))
    config |= {"author": "R&D <team>", "only_build_toc_files": True}
    config["parse"]["myst_substitutions"] = {"course": "the course"}
    macros = {"R": r"\mathbb{R}", "greet": [r"\text{#1 to #2}", 2, "Welcome"]}
    config["sphinx"]["config"]["mathjax3_config"] = {"tex": {"macros": macros}}
    (book / "_config.yml").write_text(yaml.dump(config))
    for command in ("pdf", "slides", "site"):
        assert "Leaving out chapters/dropped" in build(command, cwd=book).stdout
    return book / "_build"


@pytest.fixture(scope="module")
def printed(results):
    return pdf_text(results / "pdf" / "book.pdf")


@pytest.fixture(scope="module")
def shown(results):
    pages = (file.read_text("utf-8") for file in (results / "html").rglob("*.html"))
    return plain(" ".join(BeautifulSoup(page, "html.parser").get_text() for page in pages))


def test_the_site_loses_nothing(shown):
    assert not missing([*IN_BOTH, "Only on the screen.", "Rich form"], shown)
    assert not re.findall(r"Only on the paper|interactive\(|<function|It is small", shown)


def test_the_pdf_loses_nothing(results, printed):
    assert not missing(IN_BOTH + ON_PAPER, printed)
    assert not re.findall(r"Only on the screen|interactive\(|<function|\\begin|\?\?", printed)
    assert re.search(r"Index .*consistent, \d", printed)
    assert not log_complaints(results / "pdf" / "book.pdf")


def test_equations_parted_by_a_blank_line_are_printed_on_lines_of_their_own(results):
    lines = map(plain, poppler("pdftotext", "-layout", results / "pdf/book.pdf", "-").splitlines())
    assert {"i=j", "k=l"} <= {line.replace(" ", "").removesuffix("(1.3)") for line in lines}


def test_a_picture_is_printed_at_the_width_that_it_asks_for(results):
    """One SVG is set at half of a 6.3 inch line, and at 96 pixels, which make an inch."""
    words = poppler("pdftotext", "-bbox", results / "pdf" / "book.pdf", "-")
    edges = re.findall(r'xMin="([\d.]+)".*xMax="([\d.]+)".*>Vector<', words)
    small, large = sorted(float(right) - float(left) for left, right in edges)
    assert large / small == pytest.approx(3.15, rel=0.01)


def test_a_widget_leaves_its_picture(results):
    assert soup(results / "html", "notebook").select(".cell_output img")
    assert " image " in poppler("pdfimages", "-list", results / "pdf" / "book.pdf")


def test_a_deck_covers_the_pages_under_its_chapter(results):
    deck = pdf_text(results / "pdf" / "slides-01.pdf")
    assert not missing(["The nested page is printed.", "Vector words"], deck)


def test_only_a_page_that_uses_an_extension_loads_it(results):
    def loads(name):
        tags = soup(results / "html", name).select("script[src], link[href]")
        return " ".join(tag.get("src", tag.get("href")) for tag in tags)

    assert "sphinx-design" in loads("blocks")
    assert "design" not in loads("notebook")
    assert "//" not in loads("blocks") + loads("notebook")


def test_the_page_works_on_a_phone(results, new_page):
    page = new_page(viewport={"width": 375, "height": 667})
    page.goto((results / "html" / "chapters" / "blocks.html").as_uri())
    assert page.locator("div.math > .katex-display").count() == 6
    assert page.locator(".katex-html .tag").all_inner_texts()[-1] == "(mine)"
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    lettered = page.locator("ol", has_text="lettered first")
    assert lettered.evaluate("list => getComputedStyle(list).listStyleType") == "lower-alpha"
    assert page.locator("#menu a", has_text="A page under sections").count() == 1
    page.locator("label", has_text="Second tab").click()
    assert page.locator(".highlight-r").is_visible()
    assert not page.get_by_text("Inside the first tab.").is_visible()


def test_a_macros_optional_argument_is_the_same_on_paper(printed, shown):
    for text in (printed, shown):
        assert not missing(["Welcome to all", "Farewell to some"], text)
