"""Runs a problem's cells, and fills its text with one student's numbers."""

import re
import textwrap
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

from helpers.derivations import Derivation
from helpers.questions import FormulaQuestion, NumberQuestion, Question
from likelihood_book.editions.homework import source, values
from likelihood_book.editions.homework.draw import Draw, Unsuitable
from likelihood_book.editions.homework.source import Passage, Source
from likelihood_book.project.errors import BookError
from likelihood_book.typesetting.latex.lists import marker

MOST_DRAWS = 1000
LEAST_GAP = 5  # tolerances between an answer and its mistake
EVAL = re.compile(r"\{eval\}`([^`]+)`")
EVAL_OR_FORMULA = re.compile(rf"{EVAL.pattern}|\\.|\$\$[^$]+\$\$|\$[^$]+\$")


@dataclass(frozen=True)
class Criterion:
    points: int
    text: str  # Markdown, as in a `Variant`


@dataclass(frozen=True)
class Part:
    """What earns points in one part: a box, an answer in words, or both."""

    letter: str  # empty for what is asked outside the numbered list
    question: Question | None
    question_points: int  # 0 without a question
    rubric: list[Criterion]  # empty if nothing is marked in words

    @property
    def rubric_points(self) -> int:
        return sum(criterion.points for criterion in self.rubric)

    @property
    def points(self) -> int:
        return self.question_points + self.rubric_points


@dataclass(frozen=True)
class Variant:
    """A problem as Markdown, in which {eval}`0` stands for the first of `shown`, and so on."""

    source: Source
    parts: list[str]
    solution: str
    shown: list[Question | Derivation]
    marks: dict[str, Part]  # by letter, in order; the opening is there only if it asks something

    @property
    def questions(self) -> dict[str, Question]:
        return {letter: part.question for letter, part in self.marks.items() if part.question}

    @property
    def points(self) -> int:
        return sum(part.points for part in self.marks.values())

    @property
    def statement(self) -> str:
        return "\n".join(self.parts)


class Problem:
    """Its last cell runs for each student. Those before it, with the slow derivations, run once."""

    def __init__(self, file: Path) -> None:
        self.source = source.read(file)
        self._shared: dict[str, Any] = {"__name__": "problem"}
        with self._blamed():
            for cell in self.source.cells[:-1]:
                exec(_compiled(file, cell, "exec"), self._shared)

    def variant(self, seed: str, identifier: str) -> Variant:
        with self._blamed():
            filler = _Filler(
                self.source.file, self._drawn(Draw(seed, identifier, self.source.name))
            )
            parts, questions = [], []
            for passage in self.source.parts:
                parts.append(filler.filled(passage))
                asked = filler.new_questions()
                self._refuse_if(len(asked) > 1, passage, "a part takes one question")
                questions.append(asked[0] if asked else None)
            solution = filler.filled(self.source.solution)
            advice = "a solution shows a question's .answer, and not the question"
            self._refuse_if(filler.new_questions(), self.source.solution, advice)
            shown = list(filler.shown)
            marked = [self._part(n, asked, solution, filler) for n, asked in enumerate(questions)]
        marks = {part.letter: part for part in marked if part.points}
        return Variant(self.source, parts, solution, shown, marks)

    def _part(
        self, place: int, question: Question | None, solution: str, filler: "_Filler"
    ) -> Part:
        """What the table of marks leaves out is worth one point."""
        points, rubric, listed = int(bool(question)), [], len(self.source.parts) - 1
        for mark in (mark for mark in self.source.marks if mark.part == place):
            text = filler.filled(mark.earned_by)
            if EVAL.search(text):
                is_its_box = EVAL.fullmatch(text) and filler.new_questions() == [question]
                advice = "a row of marks holds either words or its own part's question"
                self._refuse_if(not is_its_box, mark.earned_by, advice)
                points = mark.points
            else:
                rubric.append(Criterion(mark.points, text))
        if not question and not rubric and (place or not listed):
            rubric = [Criterion(1, _solution_of(place, listed, solution))]
        return Part(letter_of(place), question, points, rubric)

    def _drawn(self, draw: Draw) -> dict[str, Any]:
        code = _compiled(self.source.file, self.source.cells[-1], "exec")
        for _ in range(MOST_DRAWS):
            names = {**self._shared, "draw": draw}
            try:
                exec(code, names)
            except Unsuitable:
                continue
            except ValueError as error:
                if "cannot tell its mistake from its answer" not in str(error):
                    raise
                continue
            numbers = (value for value in names.values() if isinstance(value, NumberQuestion))
            if not any(abs(q.mistake - q.answer) <= LEAST_GAP * q.tolerance for q in numbers):
                return names
        raise BookError(
            f"{self.source.file}: none of {MOST_DRAWS} draws met every draw.require and kept each "
            f"mistake more than {LEAST_GAP} tolerances from its answer"
        )

    def _refuse_if(self, fault: object, passage: Passage, message: str) -> None:
        if fault:
            raise BookError(f"{self.source.file}:{passage.line}: {message}")

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        """Report an author's error by its line in the problem's file."""
        try:
            yield
        except BookError:
            raise
        except Exception as error:
            file = str(self.source.file)
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == file]
            place = f"{file}:{lines[-1]}" if lines else file
            raise BookError(f"{place}: {type(error).__name__}: {error}") from None


def letter_of(place: int) -> str:
    """Of a part, by its place in `Source.parts`. The opening has none."""
    return marker("loweralpha", place)[:-1] if place else ""


def _solution_of(place: int, listed: int, solution: str) -> str:
    """A part's own item, if the solution is a list with one for each part; or else all of it."""
    opening, *items = re.split(r"(?m)^(?=\d+[.)] )", solution)
    if opening.strip() or len(items) != listed:
        return solution.strip()
    number, _space, text = items[place - 1].partition(" ")
    return textwrap.dedent(f"{' ' * len(number)} {text}").strip()


@lru_cache(maxsize=256)
def task(question: Question) -> str:
    """What is asked, with the form that the answer should take. Nobody types on paper."""
    return re.sub(r"; type [^;]*\)$", ")", question.for_book()["task"])


@cache
def _compiled(file: Path, code: Passage, mode: str) -> CodeType:
    return compile("\n" * (code.line - 1) + code.text, str(file), mode)


class _Filler:
    def __init__(self, file: Path, names: dict[str, Any]) -> None:
        self.file, self.names = file, names
        self.shown: list[Question | Derivation] = []
        self._seen = 0

    def new_questions(self) -> list[Question]:
        new, self._seen = self.shown[self._seen :], len(self.shown)
        return [item for item in new if isinstance(item, Question)]

    def filled(self, passage: Passage) -> str:
        def replacement(found: re.Match[str]) -> str:
            *above, start = passage.text[: found.start()].split("\n")
            line = passage.line + len(above)
            try:
                if found[1]:
                    # The rows of a table must stay within their part.
                    return self._text(found[1], line).replace("\n", "\n" + " " * len(start))
                return self._formula(found[0], line)
            except Exception as error:
                raise BookError(f"{self.file}:{line}: {type(error).__name__}: {error}") from None

        return EVAL_OR_FORMULA.sub(replacement, passage.text)

    def _value(self, expression: str, line: int) -> object:
        return eval(_compiled(self.file, Passage(expression.strip(), line), "eval"), self.names)

    def _text(self, expression: str, line: int) -> str:
        value = self._value(expression, line)
        if not isinstance(value, NumberQuestion | FormulaQuestion | Derivation):
            return values.in_text(value)
        self.shown.append(value)
        return f"{{eval}}`{len(self.shown) - 1}`"

    def _formula(self, formula: str, line: int) -> str:
        latex, *rest = EVAL.split(formula)
        for expression, after in zip(rest[::2], rest[1::2], strict=True):
            latex = values.in_formula(latex, self._value(expression, line), after) + after
        return latex
