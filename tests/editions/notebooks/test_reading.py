"""Each notebook, before any cell is run, against its page on the site."""

import copy
import re
from collections import Counter
from functools import cache
from urllib.parse import unquote, urlsplit
from zipfile import ZipFile

import nbformat
import pages
import pytest
from bs4 import BeautifulSoup
from editions.notebooks.student import code, forms, read, tagged
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from publishing import shared_soup

from helpers.questions.exercises import unseal

MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin)
every_page = pytest.mark.parametrize("name", pages.PAGES)


def rendered(*texts):
    return BeautifulSoup("".join(map(MARKDOWN.render, texts)), "html.parser")


def markdown(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]


def text_of(tag):
    """Its letters and digits, without its formulas."""
    for unread in tag.select(".math, .headerlink"):
        unread.decompose()
    return re.sub(r"\W", "", tag.get_text())


def solutions(notebook):
    sealed = (re.search(r'\("(.+)"\)', cell.source)[1] for cell in tagged(notebook, "solution"))
    return [parts["solution"] for text in sealed for parts in unseal(text).values()]


def captions(notebook):
    return [text for cell in code(notebook) for text in forms(cell, "text/markdown")]


@every_page
def test_it_says_all_that_the_page_says_and_keeps_the_solutions_sealed(site, name):
    notebook, page = read(site, name), copy.copy(shared_soup(site / pages.address(name)).article)
    shown = text_of(rendered(*markdown(notebook), *captions(notebook)))
    sealed = text_of(rendered(*solutions(notebook)))
    for machinery in page.select(".live-figure, .answer-box, .answer-note, .cell_output, summary"):
        machinery.extract()
    for number in page.select("figcaption .caption-number"):
        number.find_parent("figure").insert_before(number)  # where a notebook has it
    for paragraph in page.select(
        "p:not(.statement-title), h1, h2, .statement-name, .caption-number"
    ):
        text = text_of(paragraph)
        if paragraph.find_parent(class_="solution"):
            assert text in sealed
            assert len(text) < 80 or text not in shown
        else:
            assert text in shown


@every_page
def test_it_holds_nothing_meant_for_authors(site, name):
    notebook = read(site, name)
    text = "\n".join(markdown(notebook))
    assert not re.findall(r"\{[a-z:]+\}`|```\{|^\(.*\)=$", text, re.MULTILINE)
    python = "\n".join(cell.source for cell in code(notebook))
    assert not re.findall(r"Algebra\(|Question\(|^\s*assert ", python, re.MULTILINE)


@every_page
def test_it_has_every_picture_equation_number_and_check(site, name):
    notebook, page = read(site, name), shared_soup(site / pages.address(name))
    stored = nbformat.writes(notebook)
    pictures = len(re.findall(r'"image/png": "iVBOR|data:image/png;base64,iVBOR', stored))
    assert pictures >= len(page.select("figure")) - len(page.select(".solution figure"))
    for number in page.select(".step-number, .eqno"):
        digits = re.search(r"\((.+?)\)", number.get_text())[1]
        assert re.search(
            rf"tag{{{digits}}}|text{{\({digits}\)}}", stored + "".join(solutions(notebook))
        )
    answers = [cell for cell in notebook.cells if "answer" in cell.metadata.get("tags", ())]
    assert len(answers) == len(page.select(".answer-box, .answer-note"))


@every_page
def test_its_pictures_and_folded_cells_are_as_colab_needs_them(site, name):
    for cell in read(site, name).cells:
        assert "attachments" not in cell
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            assert cell.metadata.cellView == "form"
            assert cell.source.startswith("# @title ")


@every_page
def test_it_says_how_to_keep_work_before_asking_for_any(site, name):
    notebook = read(site, name)
    for cell in [*tagged(notebook, "answer"), *tagged(notebook, "workbench")][:1]:
        before = notebook.cells[: notebook.cells.index(cell)]
        assert any("ten idle minutes" in earlier.source for earlier in before)


@every_page
def test_an_exercise_without_a_box_links_to_the_notebook(site, name):
    answers = (cell.source for cell in tagged(read(site, name), "answer"))
    numbers = {n for source in answers for n in unseal(re.search(r'"(\S+)"\)$', source)[1])}
    for note in shared_soup(site / pages.address(name)).select(".answer-note"):
        link = site / pages.address(name) / ".." / note.select_one("a[download]")["href"]
        assert link.resolve() == (site / "downloads" / f"{name}.ipynb").resolve()
        assert re.search(r"Exercise (\S+) in", note.get_text())[1] in numbers


@every_page
def test_every_link_leads_to_one_place(site, name, request):
    """JupyterLab takes the first anchor of a name, in any notebook that is open."""
    notebook, others = read(site, name), all_notebooks(site)
    for link in rendered(*markdown(notebook), *captions(notebook), *solutions(notebook))(
        "a", href=True
    ):
        address = urlsplit(link["href"])
        if not address.path:
            assert anchors(site)[address.fragment] == 1, link
            assert any(f'id="{address.fragment}"' in text for text in markdown(notebook)), link
        elif not address.scheme and not request.config.getoption("only"):
            target = others[unquote(address.path)]
            assert address.fragment in {"", *(f"cell-id={cell.id}" for cell in target.cells)}, link
            assert address.fragment or not re.match(r"\(|Figure|Theorem|Exercise", link.text), link


@cache
def all_notebooks(site):
    return {file.name: read(site, file.stem) for file in site.glob("downloads/*.ipynb")}


@cache
def anchors(site):
    text = "".join(text for notebook in all_notebooks(site).values() for text in markdown(notebook))
    return Counter(re.findall(r' id="(.+?)"', text))


def test_the_archive_holds_them_all(site):
    with ZipFile(site / "downloads" / "notebooks.zip") as archive:
        assert sorted(archive.namelist()) == sorted(f"notebooks/{n}.ipynb" for n in pages.PAGES)


@pytest.mark.parametrize("name", pages.CHAPTERS[1:2])
def test_from_a_disk_its_link_downloads_it(site, name, page):
    page.goto((site / pages.address(name)).as_uri())
    page.locator("#notebook-help summary").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="this page as a notebook").click()
    assert download.value.suggested_filename == f"{name}.ipynb"
    assert download.value.path().read_bytes() == (site / "downloads" / f"{name}.ipynb").read_bytes()
