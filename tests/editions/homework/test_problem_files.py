"""The draw, what {eval} prints, and what an author is told of a faulty problem."""

import hashlib
import re
import zipfile
from xml.etree import ElementTree

import pytest
from built_book import ROOT

from likelihood_book.editions.homework import canvas, source
from likelihood_book.editions.homework.draw import Draw
from likelihood_book.editions.homework.problem import Problem
from likelihood_book.project.errors import BookError

ASK = "from helpers.questions import NumberQuestion\nq = NumberQuestion('q', 'It', {})"


def problem(folder, code, text, solution="Secret."):
    """Its code begins on line 6."""
    file = folder / "01-mine.md"
    head = "---\nproblem_format: 1\n---\n# Mine\n"
    file.write_text(f"{head}```{{code-cell}}\n{code}\n```\n{text}\n\n## Solution\n{solution}\n")
    return Problem(file)


def test_the_draw_of_version_1_never_changes():
    draw = Draw("seed", "ann", "01-a")
    digests = (hashlib.sha256(b'[1, "seed", "ann", "01-a"]%d' % count) for count in range(3))
    first, second, third = (int(digest.hexdigest(), 16) for digest in digests)
    assert draw.integer(5, 1004) == 5 + first % 1000
    assert draw.number(0.1, 0.9, 0.1) == (1 + second % 9) / 10
    assert draw.choice("abcdefg") == "abcdefg"[third % 7]
    values = [draw.normal(10, 2, 0.1) for _ in range(2000)]
    assert all(value == round(value, 1) for value in values)
    assert sum(abs(value - 10) < 1.95 for value in values) / 2000 == pytest.approx(0.67, abs=0.04)


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("{eval}`0.1 + 0.2` and {eval}`[a, 1, 2]`", "0.3 and −2, 1 and 2"),
        ("$1 + {eval}`a` x - {eval}`a` + {eval}`a`^2$", "$1 -2 x - (-2) + (-2)^2$"),
        ("${eval}`rounded(1234.5, 1)`$", "$1{,}234.5$"),
        ("${eval}`rounded(0.002, 1, scientific=True)`$", r"$2.0 \times 10^{-3}$"),
        ("\\$5 or {eval}`a` or \\$6", "\\$5 or −2 or \\$6"),
        ('- {eval}`{"i": [1], "$x$": [a]}`', "- | i | 1 |\n  | :-- | --: |\n  | $x$ | −2 |"),
    ],
)
def test_values_are_printed_as_a_person_would(tmp_path, written, printed):
    made = problem(tmp_path, "from helpers.numbers import rounded\na = -2", written)
    assert made.variant("s", "1").statement.strip() == printed


def test_a_list_of_values_has_no_english_in_japanese(tmp_path, monkeypatch):
    monkeypatch.setenv("LIKELIHOOD_BOOK_LANGUAGE", "ja")
    made = problem(tmp_path, "a = -2", "{eval}`[a, 1, 2]`")
    assert made.variant("s", "1").statement.strip() == "−2、1、2"


def test_a_variant_whose_mistake_would_pass_is_drawn_again(tmp_path):
    code = ASK.format("answer=1, mistake=draw.choice([1, 1.01, 2])")
    made = problem(tmp_path, code, "{eval}`q`")
    assert {made.variant("s", str(n)).questions[""].mistake for n in range(12)} == {2}


@pytest.mark.parametrize(
    ("code", "text", "cause"),
    [
        ("a = 1\n1 / 0", "", "mine.md:7: ZeroDivisionError"),
        ("a = 1", "Text\n\n$x = {eval}`b`$", "mine.md:10: NameError"),
        ("draw.require(False)", "", "none of 1000 draws"),
        ("draw.choice({1, 2})", "", "draw from a list"),
        ("a = 1", "```{solution}\nIt is 1.\n```", "mine.md:8: a problem cannot hold {solution}"),
        ("a = 1", "See {ref}`x`.", "cannot hold {ref}"),
        ("a = 1", "### Solution", "two headings"),
        ("a = 1", "1. A\n\nText\n\n2. B", "one numbered list"),
        (ASK.format("answer=1, mistake=2"), "1. {eval}`q` {eval}`q`", "one question"),
    ],
)
def test_an_authors_fault_is_named(tmp_path, code, text, cause):
    with pytest.raises(BookError, match=re.escape(cause)):
        problem(tmp_path, code, text).variant("s", "1")


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "a.md").write_text("---\nproblem_format: 3\n---\n")
    with pytest.raises(BookError, match="needs a newer"):
        Problem(tmp_path / "a.md")


def test_problems_are_chosen_by_chapter_or_name_in_the_order_given():
    chosen = [file.stem for file in source.select(ROOT, ["03-two-groups", "2", "02"])]
    second = ["02-backwards-line", "02-lost-residuals", "02-narrow-valley"]
    assert chosen == ["03-two-groups", *second]
    with pytest.raises(BookError, match=r"'99' is no chapter.*01, 02, 03"):
        source.select(ROOT, ["99"])


def quiz_in(file):
    """Its questions and its settings."""
    with zipfile.ZipFile(file) as archive:
        roots = [ElementTree.fromstring(archive.read(n)) for n in archive.namelist() if "." in n]
    by_tag = {root.tag.rpartition("}")[2]: root for root in roots}
    return by_tag["questestinterop"], by_tag["quiz"]


def test_practice_has_other_numbers_any_number_of_attempts_and_no_grade(tmp_path):
    code = "a = draw.integer(1, 10**6)\n" + ASK.format("answer=a, mistake=-a")
    canvas.write(tmp_path, "Week", [problem(tmp_path, code, "1. Copy {eval}`a`. {eval}`q`")], "s")
    names = ("quiz_type", "allowed_attempts", "hide_results", "show_correct_answers")
    texts = []
    for file, wanted, attempts in [
        ("canvas-qti.zip", ["assignment", "1", "always", "false"], "1"),
        ("canvas-practice.zip", ["practice_quiz", "-1", "", "true"], "unlimited"),
    ]:
        quiz, settings = quiz_in(tmp_path / file)
        assert [settings.findtext(f"{{*}}{name}") for name in names] == wanted
        assert (settings.find("{*}assignment") is None) == (attempts == "unlimited")
        assert quiz.findtext("{*}assessment/{*}qtimetadata//{*}fieldentry") == attempts
        texts += [item.findtext(".//{*}mattext") for item in quiz.findall(".//{*}item")]
    assert len(set(texts)) == 40


@pytest.mark.parametrize(
    ("file", "suffix"), [(canvas.MARKED, ""), (canvas.PRACTICE, " (practice)")]
)
def test_the_quiz_marks_each_variant_by_its_own_numbers(tmp_path, file, suffix):
    code = "a = draw.integer(0, 9)\n" + ASK.format("answer=a / 7, mistake=-1")
    text = "% A private remark\nIt costs \\$1 & `$x$`.\n\n"
    text += "1. Divide {eval}`a` by $7 < 8$. {eval}`q`\n2. Later"
    canvas.write(tmp_path, "A <b> & c", [problem(tmp_path, code, text)], "seed")
    quiz, _ = quiz_in(tmp_path / file)
    assert quiz.find("{*}assessment").get("title") == "A <b> & c" + suffix
    assert [pick.text for pick in quiz.findall(".//{*}selection_number")] == ["1"]
    items = quiz.findall(".//{*}item")
    assert len(items) > 5
    for item in items:
        shown = item.findtext(".//{*}mattext")
        answer = int(re.search(r"Divide (\d)", shown)[1]) / 7
        low, high = (float(item.findtext(f".//{{*}}{bound}")) for bound in ("vargte", "varlte"))
        assert low < float(f"{answer:.3g}") < high < low + 0.0102
        assert shown.count("<img") == 1 and 'data-equation-content="7 &lt; 8"' in shown
        assert not re.search("private|Later|Secret", shown)


# What release 0.2 drew for student 001 with the seed "spring week 13".
DRAWN_BEFORE = {
    "13-after-q": [1.193234802305051],
    "13-implied-reward": [0.5545177444479561, 0.4538419662425609],
    "13-more-captions": [2.5130358988529324],
}


@pytest.mark.parametrize(
    ("name", "chapter"),
    [("13-after-q", "13"), ("13-implied-reward", "14"), ("13-more-captions", "14")],
)
def test_a_problem_keeps_its_name_and_its_numbers_when_it_changes_chapter(name, chapter):
    (file,) = source.select(ROOT, [name])
    assert [wanted for wanted in ("13", "14") if file in source.select(ROOT, [wanted])] == [chapter]
    questions = Problem(file).variant("spring week 13", "001").questions.values()
    numbers = [question.answer for question in questions if not isinstance(question.answer, str)]
    assert numbers == pytest.approx(DRAWN_BEFORE[name])


def test_a_question_in_the_quiz_is_worth_the_points_of_its_box(tmp_path):
    code = "a = draw.integer(1, 9)\n" + ASK.format("answer=a, mistake=-1")
    file = problem(tmp_path, code, "1. Copy {eval}`a`. {eval}`q`").source.file
    marks = "## Marks\n| Part | Points | For |\n|-|-|-|\n| 1 | 3 | {eval}`q` |\n| 1 | 2 | Why |\n"
    file.write_text(file.read_text().replace("format: 1", "format: 2") + marks)
    canvas.write(tmp_path, "Week", [Problem(file)], "seed")
    quiz, settings = quiz_in(tmp_path / canvas.MARKED)
    assert float(quiz.findtext(".//{*}points_per_item")) == 3
    assert float(settings.findtext("{*}points_possible")) == 3
