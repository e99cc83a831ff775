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
from text2qti.quiz import Quiz

from helpers.questions import NumberQuestion
from likelihood_book.editions.homework.markup import Markup
from likelihood_book.editions.homework.problem import Problem, Variant, task

MARKED, PRACTICE = "canvas-qti.zip", "canvas-practice.zip"
VARIANTS = 20
STEPS_IN_ONE = 10_000  # text2qti writes four decimal places, and refuses a bound of zero
INERT = str.maketrans({"$": "&#36;", "\\": "&#92;", "`": "&#96;", "\n": "&#10;"})  # to text2qti


def write(folder: Path, title: str, problems: list[Problem], seed: str) -> list[str]:
    """Write each quiz that has any questions, and return notes on those that it cannot mark."""
    notes = []
    for name, heading, first in ((MARKED, title, 0), (PRACTICE, f"{title} (practice)", VARIANTS)):
        lines, too_small = _groups(problems, seed, range(first, first + VARIANTS))
        notes += [
            f"{name} lacks {part}, whose answer needs over four decimals." for part in too_small
        ]
        if lines:
            shown = str(name == PRACTICE).lower()
            settings = [f"Quiz title: {heading}", f"Show correct answers: {shown}"]
            package = QTI(Quiz("\n".join(settings + lines), config=Config()))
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


def _groups(problems: list[Problem], seed: str, draws: range) -> tuple[list[str], list[str]]:
    """The questions in text2qti's language, and the labels of those that it cannot take."""
    markup = _markup()
    groups: dict[str, dict[str, str]] = defaultdict(dict)  # label: {a variant's text: its range}
    too_small = set()
    for number, problem in enumerate(problems, 1):
        for count in draws:
            variant = problem.variant(seed, f"\nquiz {count}")  # which is no student's identifier
            for letter, question in variant.questions.items():
                if isinstance(question, NumberQuestion):
                    label, text = f"{number}{letter}", _question(markup, variant, letter)
                    groups[label][text] = _accepted(question)
                    if question.answer and abs(question.answer) < 0.01:
                        too_small |= {label} if question.tolerance < 1 / STEPS_IN_ONE else set()
    lines = []
    for label in (label for label in groups if label not in too_small):
        lines += ["GROUP", "pick: 1"]
        for text, accepted in groups[label].items():
            lines += [f"Title: Question {label}", f"1. {text}", f"= {accepted}"]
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
    lead = f"Enter only the answer to part {letter}" if letter else "Enter"
    return f"<div>{text}<p><strong>{lead}:</strong> {asked}</p></div>".translate(INERT)


def _markup() -> Markup:
    picture = Markdown(Config()).latex_to_canvas_img
    return Markup(picture, lambda latex: "<p>" + picture(rf"\displaystyle {latex}") + "</p>")
