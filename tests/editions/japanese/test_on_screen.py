"""The real Japanese site, decks and notebooks, against the English."""

import json
import re
from decimal import Decimal
from pathlib import Path

import pages
import pytest
import yaml
from book.figure_layout import LABELS, each_size, faults
from editions.notebooks import student
from editions.slides import looking
from editions.web.searching import unanswered
from editions.web.visiting import PHONE, PROSE, UNRENDERED, address, first_load, unfold
from markdown_it import MarkdownIt

CONTENTS = Path(__file__).with_name("contents.js").read_text("utf-8").rstrip(";\n")
QUESTIONS = yaml.safe_load(Path(__file__).with_name("student_questions.yml").read_text("utf-8"))
# In the data of a figure or an answer: its words, and where its labels leave room for the axes.
MAY_DIFFER = {"label", "unit", "units", "options", "why", "height", "from", "to"}
SCALES = {" million": 10**6, " billion": 10**9, "万": 10**4, "億": 10**8}
# The glossary has another order, and the front page says how the translation was made.
REARRANGED = {"glossary", "index"}

SENTENCE = re.compile(r"(?:[A-Za-z’']+,? ){3,}[A-Za-z’']+")
GRAMMAR = {"the", "a", "an", "of", "is", "are", "and", "to", "in", "that", "it", "for", "with"}
BESIDE_A_TERM = re.compile(r"^（[^（）]+）|（[a-z][^（）]+）")
LIBRARY_ERROR = "The classes are separated by|Drop what is redundant|There are missing values"
SOURCE_OR_DATA = "出典：|(?i:another year of health)|our renewed and profoundest|atitude to god"
STAYS_ENGLISH = re.compile(f"{LIBRARY_ERROR}|{SOURCE_OR_DATA}")


def numerals(text):
    """What each may stand for: "14 million" may be written 1400万, or keep its 14."""
    found = re.findall(
        rf"(\d+(?:\.\d+)?)({'|'.join(SCALES)}|)", re.sub(r"(?<=\d),(?=\d{3})", "", text)
    )
    return [{Decimal(digits), Decimal(digits) * SCALES.get(scale, 1)} for digits, scale in found]


def loses_a_number(english, japanese):
    kept = set().union(*numerals(japanese))
    return any(map(kept.isdisjoint, numerals(english)))


def values(data):
    """A figure's program is held to its set of numbers, since its form varies between builds."""
    if isinstance(data, list):
        return list(map(values, data))
    if not isinstance(data, dict):
        return data
    kept = {key: values(value) for key, value in data.items() if key not in MAY_DIFFER}
    numbers = re.findall(r"(?<![\w.])\d[\d.]*", kept.pop("program", ""))
    return kept, set(numbers)


def english_sentences(texts):
    ours = (BESIDE_A_TERM.sub("", text) for text in texts if not STAYS_ENGLISH.search(text))
    runs = {words for text in ours for words in SENTENCE.findall(text)}
    return {words for words in runs if GRAMMAR.intersection(words.lower().split())}


def contents(page, site, name):
    """Of the page, and of its deck if it has one."""
    files = [site / pages.address(name), *site.glob(f"slides/{name}.html")]
    return [page.evaluate(CONTENTS, file.read_text("utf-8")) for file in files]


@pytest.mark.parametrize("name", pages.PAGES)
def test_a_page_and_its_deck_differ_from_the_english_in_all_their_words_and_nothing_else(
    name, site, japanese_site, page
):
    editions = contents(page, site, name), contents(page, japanese_site, name)
    for english, japanese in zip(*editions, strict=True):
        assert sorted(english["anchors"]) == sorted(japanese["anchors"])
        numbered = [
            re.findall(r"[A-Z]?[\d.]*\d", " ".join(e["names"])) for e in (english, japanese)
        ]
        assert numbered[0] == numbered[1]
        assert values(english["figures"]) == values(japanese["figures"])
        assert values(english["answers"]) == values(japanese["answers"])
        if name not in REARRANGED:
            pairs = zip(english["passages"], japanese["passages"], strict=True)
            assert [pair for pair in pairs if loses_a_number(*pair)] == []
        assert english_sentences(english["words"])
        data = json.dumps([japanese["figures"], japanese["answers"]], ensure_ascii=False)
        assert english_sentences([*japanese["words"], data]) == set()


@pytest.mark.parametrize("name", pages.PAGES)
def test_a_page_is_light_and_fits_a_phone_and_no_label_is_cut_off(name, japanese_site, new_page):
    page = new_page(viewport=PHONE)
    assert first_load(page, address(japanese_site, name)) < 300_000
    labels = page.locator(".live-figure").evaluate_all(LABELS)
    assert len(labels) >= len(pages.declared_labels(name))
    unfold(page)
    assert not UNRENDERED.findall(page.evaluate(PROSE))
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    size = next(each_size(page))
    assert [fault for label in labels for fault in faults(page, label, size, "in the page")] == []


@pytest.mark.parametrize("name", pages.OWN_CHAPTERS)
def test_every_frame_fits_the_screen(name, japanese_site, page):
    frames = looking.each_frame(looking.open_deck(page, japanese_site, name))
    assert not {number: found for number, found in frames if found}


def test_a_students_question_finds_its_passage_among_the_first_three(japanese_site, page):
    assert unanswered(page, japanese_site, QUESTIONS) == []


@pytest.mark.parametrize("name", pages.OWN_CHAPTERS)
def test_bold_words_close_in_a_notebook(name, japanese_site):
    """Beside Japanese punctuation, Markdown may take the stars for text."""
    cells = student.read(japanese_site, name).cells
    shown = "".join(MarkdownIt().render(c.source) for c in cells if c.cell_type == "markdown")
    assert "<strong>" in shown
    assert not re.findall(r".{20}\*\*.{20}", re.sub(r"(?s)<code.*?</code>", "", shown))


@pytest.mark.parametrize("name", ["02-linear-regression"])
def test_a_notebook_runs_and_answers_in_japanese(name, japanese_site, tmp_path):
    notebook = student.read(japanese_site, name)
    with student.at_work(tmp_path) as reader:
        results = [reader.run(cell.source) for cell in student.code(notebook)]
        for cell, result in zip(student.code(notebook), results, strict=True):
            assert student.forms(result, "image/png") == student.forms(cell, "image/png")
        assert english_sentences(map(student.said, results)) == set()
        for cell, question in zip(
            student.tagged(notebook, "answer"), pages.run(name).questions, strict=True
        ):
            verdict = reader.run(student.answered(cell.source, question, "answer"))
            assert student.said(verdict) == "✓ 正解です。"
