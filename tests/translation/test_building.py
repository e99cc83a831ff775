"""A small book in two languages, built as an author builds it."""

import shutil

import pytest
from built_book import build, likelihood_book
from pseudo_translation import pseudo, translate
from publishing import edit, notebook, soup, tiny_book

from likelihood_book.build.delivery import Delivery

pytestmark = [pytest.mark.heavy, pytest.mark.xdist_group("two languages")]
CODE = """import pandas as pd
scores = pd.DataFrame({"left out": [6 * 7]})
print(f"the score is {scores['left out'][0]}")
scores"""
PROSE = """## A heading with no anchor

The score is {eval}`int(scores["left out"][0])`, by the **rule.** See https://example.org/a now.

Nobody has translated this.
"""
FRAME = ":::{frame} A frame\n:minutes: 1\n:section: First part\nIts words.\n:::\n"
WORDS = {
    "Nobody has translated this.": None,
    PROSE.split("\n")[
        2
    ]: '**規則。**より{eval}`int(scores["left out"][0])`。https://example.org/aを見ます。',
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    book = tiny_book(tmp_path_factory.mktemp("book"), cells=notebook(CODE, PROSE))
    (book / "lectures").mkdir()
    (book / "lectures" / "cells.md").write_text(FRAME)
    for name in ("book", "chapters/index", "chapters/cells", "lectures/cells"):
        translate(book, name, lambda english: WORDS.get(english, pseudo(english)))
    build("site", cwd=book)
    return book


def test_both_languages_have_the_same_values_and_addresses(book):
    english, japanese = (soup(book / "_build/html" / folder, "cells") for folder in ("", "ja"))
    assert "The score is 42, by the rule." in english.get_text()
    assert "規則。より42。" in japanese.get_text()
    assert japanese.strong.get_text() == "規則。"
    assert japanese.select_one('a[href="https://example.org/a"]')
    assert f"{pseudo('the score is')} 42" in japanese.select_one(".cell_output").get_text()
    assert pseudo("left out") in japanese.table.get_text()
    assert japanese.select_one("p[lang=en]").get_text() == "Nobody has translated this."
    assert pseudo("Where Loss Functions Come From") in japanese.title.get_text()
    ids = [[tag["id"] for tag in page.select("section")] for page in (english, japanese)]
    assert ids[0] == ids[1] and "a-heading-with-no-anchor" in ids[1]
    assert pseudo("Its words.") in (book / "_build/html/ja/slides/cells.html").read_text("utf-8")
    assert not (book / "_build/html/jupyter_execute").exists()
    assert not japanese.select('script[src*="translations"]')


def test_an_edited_catalogue_is_built_alone_and_leaves_the_english(book):
    english = book / "_build/html/chapters/cells.html"
    written = english.stat().st_mtime_ns
    edit(book / "locale/ja/chapters/cells.po", "見ます", "参照します")
    assert "Running" not in build("site", cwd=book).stdout
    assert "参照します" in soup(book / "_build/html/ja", "cells").get_text()
    assert english.stat().st_mtime_ns == written


def test_a_fault_fails_the_build_and_names_its_message(book):
    file = book / "locale/ja/lectures/cells.po"
    edit(file, pseudo("Its words."), "3語")
    done = likelihood_book("site", cwd=book)
    edit(file, "3語", pseudo("Its words."))
    assert done.returncode == 1
    assert 'locale/ja/lectures/cells.po: "Its words." adds the number 3' in done.stderr


def test_one_language_is_delivered_alone_and_never_beside_the_others_solutions(book, tmp_path):
    copy = shutil.copytree(book, tmp_path / "book", ignore=shutil.ignore_patterns("_build"))
    build("site", "--language", "ja", "--out", tmp_path / "out", cwd=copy)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["ja"]
    assert not soup(tmp_path / "out/ja", "cells").select(".language-switch")
    options = ("--language", "en", "--without-solutions", "--out", tmp_path / "out")
    assert "may hold solutions" in likelihood_book("site", *options, cwd=copy).stderr


def test_a_language_that_the_book_has_lost_does_not_keep_its_solutions_there(book, tmp_path):
    (tmp_path / "fr/_static").mkdir(parents=True)
    Delivery(tmp_path / "fr", "site").replace_with({"_static/book.js": book / "_toc.yml"})
    done = likelihood_book("site", "--without-solutions", "--out", tmp_path, cwd=book)
    assert "may hold solutions" in done.stderr


def test_a_file_in_the_way_of_one_language_stops_both(book, tmp_path):
    (tmp_path / "ja").mkdir()
    (tmp_path / "ja/index.html").write_text("mine")
    assert "is your own file" in likelihood_book("site", "--out", tmp_path, cwd=book).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["ja"]


def test_an_unknown_language_is_refused():
    done = likelihood_book("pdf", "--language", "jp")
    assert done.returncode == 1
    assert "no language 'jp'. It has en, ja" in done.stderr
