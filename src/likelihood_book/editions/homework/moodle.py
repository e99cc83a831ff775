"""Moodle XML: a category for each problem, whose variants are embedded-answer (cloze) questions."""

import html
import math
import re
from pathlib import Path

from helpers.language import _
from helpers.questions import NumberQuestion, Question
from likelihood_book.editions.homework import versions
from likelihood_book.editions.homework.markup import Markup
from likelihood_book.editions.homework.problem import Problem, Variant, task

FILE = "moodle.xml"
QUIZ = '<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n{}</quiz>\n'
CATEGORY = '<question type="category"><category>{}</category></question>\n'
CLOZE = """<question type="cloze"><name>{}</name>
<questiontext format="html">{}</questiontext>
<generalfeedback format="html">{}</generalfeedback></question>
"""
LOOKS_LIKE_A_BOX = re.compile(r"\{(?=\d*:|#)")  # as {1:NM:...} does, or {#1} once it is imported
OPENING = "\0"  # stands for a real box's brace until the others are escaped
SLACK = 1 + 1e-9  # as in judge.js: a correctly rounded answer can lie exactly one tolerance away


def write(folder: Path, title: str, problems: list[Problem], seed: str) -> list[str]:
    """Write the file if it has any questions, and return notes on the problems that it lacks."""
    markup = Markup(
        lambda latex: rf"\({html.escape(latex)}\)", lambda latex: rf"\[{html.escape(latex)}\]"
    )
    entries, notes = [], []
    for problem in problems:
        name, drawn = problem.source.name, versions.for_quiz(problem, seed, practice=False)
        variants = [each for each in drawn if versions.numeric(each)]
        if not variants:
            notes.append(f"{FILE} lacks {name}, which asks for no number.")
            continue
        path = " / ".join(part.replace("/", "//") for part in ("top", title, name))
        entries.append(CATEGORY.format(_text(path)))
        for count, variant in enumerate(variants, 1):
            solution = markup.standalone(variant.solution, markup.shown(variant))
            texts = (f"{name} {count:02}", _question(markup, variant), solution)
            entries.append(CLOZE.format(*map(_text, texts)))
    if entries:
        (folder / FILE).write_text(QUIZ.format("".join(entries)), "utf-8")
    return notes


def _text(content: str) -> str:
    """Outside CDATA, Moodle's parser drops a space that stands between two escaped characters."""
    return f"<text><![CDATA[{content.replace(']]>', ']]]]><![CDATA[>')}]]></text>"


def _question(markup: Markup, variant: Variant) -> str:
    """The whole problem, since a part that Moodle cannot mark may lead to one that it can."""
    points = {id(part.question): part.question_points for part in variant.marks.values()}

    def box(question: Question) -> str:
        return _box(question, points[id(question)]) if isinstance(question, NumberQuestion) else ""

    advice = _(
        "Only the boxes are marked here. Type a decimal number in each, with no unit and no "
        "thousands separator. Round only at the end. Logarithms are natural."
    )
    text = (
        f"<h4>{markup.line(variant.source.title)}</h4>\n"
        f"{markup.standalone(variant.statement, markup.shown(variant, box))}"
        f"<p><em>{html.escape(advice)}</em></p>"
    )
    return LOOKS_LIKE_A_BOX.sub("&#123;", text).replace(OPENING, "{")


def _box(question: NumberQuestion, points: int) -> str:
    tolerance, leeway = question.for_script()["tolerances"]
    answers = f"={_range(question.answer, tolerance)}"
    if question.why and math.isfinite(question.mistake):
        answers += f"~%0%{_range(question.mistake, leeway)}#{_feedback(question.why)}"
    asked, unit = html.escape(task(question)), html.escape(question.shown_unit)
    return f"<br><strong>{asked}</strong> {OPENING}{points}:NUMERICAL:{answers}}} {unit}"


def _range(value: float, tolerance: float) -> str:
    """To PHP's 14 digits."""
    return f"{value + 0.0:.14g}:{tolerance * SLACK:.14g}"


def _feedback(words: str) -> str:
    """Moodle decodes entities once, then drops a backslash before } or #, and shows it as HTML."""
    inert = re.sub(r"[\\{}~#/\"'<>&]", lambda sign: f"&#{ord(sign[0])};", words)
    return inert.replace("&", "&amp;")
