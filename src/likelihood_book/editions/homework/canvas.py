"""Two quizzes of the numeric questions, in QTI: one for marks and one for practice.

QTI cannot give a question to a particular student. So each question is a group of variants, from
which Canvas picks one, and these are drawn apart from the sheets.
"""

import html
import math
import re
from collections import defaultdict
from pathlib import Path

from text2qti.config import Config
from text2qti.markdown import Markdown
from text2qti.qti import QTI
from text2qti.quiz import GroupStart, Quiz

from helpers.language import _
from helpers.questions import NumberQuestion
from likelihood_book.editions.homework import versions
from likelihood_book.editions.homework.markup import Markup
from likelihood_book.editions.homework.problem import Problem, Variant, task

MARKED, PRACTICE = "canvas-qti.zip", "canvas-practice.zip"
STEPS_IN_ONE = 10_000  # text2qti writes four decimal places, and refuses a bound of zero
INERT = str.maketrans({"$": "&#36;", "\\": "&#92;", "`": "&#96;", "\n": "&#10;"})  # to text2qti


def write(folder: Path, title: str, problems: list[Problem], seed: str) -> list[str]:
    """Write each quiz that has any questions, and return notes on those that it cannot mark."""
    notes = []
    for name, heading in {
        MARKED: title,
        PRACTICE: _("{title} (practice)").format(title=title),
    }.items():
        drawn = [versions.for_quiz(each, seed, practice=name == PRACTICE) for each in problems]
        lines, too_small = _groups(drawn)
        notes += [
            f"{name} lacks {part}, whose answer needs over four decimals." for part in too_small
        ]
        if lines:
            shown = str(name == PRACTICE).lower()
            settings = [f"Quiz title: {heading}", f"Show correct answers: {shown}"]
            quiz = Quiz("\n".join(settings + lines), config=Config())
            # text2qti would add the points of every variant to those of its group.
            groups = (x.group for x in quiz.questions_and_delims if isinstance(x, GroupStart))
            quiz.points_possible = sum(group.points_per_question for group in groups)
            package = QTI(quiz)
            if name == PRACTICE:
                _make_practice(package)
            package.save(folder / name)
    return notes


def _make_practice(package: QTI) -> None:
    """text2qti has no setting for these: it writes a graded quiz with one attempt."""
    meta = re.sub(r"<assignment .*</assignment>", "", package.assessment_meta, flags=re.DOTALL)
    meta = meta.replace("<quiz_type>assignment<", "<quiz_type>practice_quiz<")
    package.assessment_meta = meta.replace("<allowed_attempts>1<", "<allowed_attempts>-1<")
    package.assessment = re.sub(
        r"(cc_maxattempts\S+\s+<fieldentry>)1", r"\1unlimited", package.assessment
    )


def _groups(problems: list[list[Variant]]) -> tuple[list[str], list[str]]:
    """The questions in text2qti's language, and the labels of those that it cannot take."""
    markup = _markup()
    groups: dict[str, dict[str, str]] = defaultdict(dict)  # label: {a variant's text: its range}
    points, too_small = {}, set()
    for number, variants in enumerate(problems, 1):
        for variant in variants:
            for letter, question in versions.numeric(variant).items():
                label, text = f"{number}{letter}", _question(markup, variant, letter)
                groups[label][text] = _accepted(question)
                points[label] = variant.marks[letter].question_points
                if 0 < abs(question.answer) < 0.01 and question.tolerance < 1 / STEPS_IN_ONE:
                    too_small.add(label)
    lines = []
    for label in (label for label in groups if label not in too_small):
        lines += ["GROUP", "pick: 1", f"points per question: {points[label]}"]
        title = _("Question {label}").format(label=label)
        for text, accepted in groups[label].items():
            lines += [f"Title: {title}", f"Points: {points[label]}", f"1. {text}", f"= {accepted}"]
        lines += ["END_GROUP"]
    return lines, sorted(too_small)


def _accepted(question: NumberQuestion) -> str:
    """The answer's range, widened to what text2qti can write."""
    low, high = (
        round((question.answer + sign * question.tolerance) * STEPS_IN_ONE, 6) for sign in (-1, 1)
    )
    steps = (math.floor(low) or -1, math.ceil(high) or 1)
    return str([step / STEPS_IN_ONE for step in steps])


def _question(markup: Markup, variant: Variant, letter: str) -> str:
    """The problem as far as this part, as one line of HTML."""
    count = ord(letter) - ord("a") + 1 if letter else 0
    text = markup.standalone("\n".join(variant.parts[: count + 1]), markup.shown(variant))
    asked = html.escape(task(variant.questions[letter]))
    lead = _("Enter only the answer to part {letter}:") if letter else _("Enter:")
    return (
        f"<div>{text}<p><strong>{lead.format(letter=letter)}</strong> {asked}</p></div>".translate(
            INERT
        )
    )


def _markup() -> Markup:
    picture = Markdown(Config()).latex_to_canvas_img
    return Markup(picture, lambda latex: "<p>" + picture(rf"\displaystyle {latex}") + "</p>")
