"""The real Japanese PDFs, slides and notes."""

import re
import unicodedata
from itertools import pairwise

import pytest
from editions.japanese.line_breaks import badly_broken, lines
from pages import CHAPTERS
from publishing import pdf_pages, poppler, printing_faults, soup

BOOKS = ["book.pdf", "book-student.pdf"]
DECKS = [f"slides-{chapter[:2]}{kind}.pdf" for chapter in CHAPTERS for kind in ("", "-notes")]


def sides(pdf):
    return [side.replace(" ", "") for side in pdf_pages(pdf)]


@pytest.mark.parametrize("name", [*BOOKS, *DECKS])
def test_nothing_overflows_and_no_glyph_is_missing(japanese_pdfs, name):
    assert not printing_faults(japanese_pdfs / name)


def test_lines_break_by_the_rules(japanese_pdfs):
    printed = lines(japanese_pdfs / "book.pdf")
    assert len(printed) > 10_000
    assert badly_broken(printed) == []


def test_the_title_takes_one_line_and_a_long_chapters_title_breaks_at_its_colon(japanese_pdfs):
    book = lines(japanese_pdfs / "book.pdf")
    assert book[0] == "損失関数はどこから来るのか"
    for printed in (book, lines(japanese_pdfs / "slides-07.pdf")):
        assert ("ソフトマックスとニューラルネットワーク：", "同じ損失をその先へ") in pairwise(
            printed
        )


def test_the_table_of_losses_takes_two_sides(japanese_pdfs):
    book = sides(japanese_pdfs / "book.pdf")
    (first,) = (k for k, side in enumerate(book) if side.startswith("付録A"))
    assert book[first + 2].startswith("付録B")


def test_the_index_has_every_term_in_the_order_of_the_readings(japanese_site, japanese_pdfs):
    """Where two readings begin differently, their first kana alone decide the order."""
    index = poppler("pdftotext", "-raw", japanese_pdfs / "book.pdf", "-").rpartition("太字は")[2]
    printed = re.findall(r"^([^,\n]+),\d", index.replace(" ", ""), re.MULTILINE)
    readings = {}
    for entry in soup(japanese_site, "glossary").select("dt"):
        term, reading = re.match("([^、［（]+)[^［]*(?:［(.+)］)?", entry.text).groups()
        readings[term.replace(" ", "")] = reading or term
    assert sorted(printed) == sorted(readings)
    initials = [unicodedata.normalize("NFD", readings[term])[0] for term in printed]
    kana = [ord(c) - (ord("ァ") - ord("ぁ")) * (c >= "ァ") for c in initials if not c.isascii()]
    assert len(kana) > 150
    assert kana == sorted(kana)


@pytest.mark.parametrize("name", BOOKS)
def test_a_terms_page_in_the_index_defines_it(japanese_pdfs, name):
    book = sides(japanese_pdfs / name)
    first = next(k for k, side in enumerate(book) if side.startswith("はじめに"))  # page 1
    for term, english in [("過分散", "overdispersion"), ("パープレキシティ", "perplexity")]:
        numbers = re.search(rf"{term}((?:, ?\d+)+)", " ".join(pdf_pages(japanese_pdfs / name)[-5:]))
        places = (book[first + int(number) - 1] for number in numbers[1].split(",")[1:])
        assert any(f"{term}({english})" in side for side in places)
