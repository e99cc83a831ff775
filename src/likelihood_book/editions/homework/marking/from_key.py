"""A week that was set before there was a week.json, as far as its key.csv tells of it."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from helpers.inputs.grid import read_grid
from helpers.language import ENGLISH
from helpers.questions import FormulaQuestion, NumberQuestion
from helpers.questions.number import three_figures
from likelihood_book.editions.homework import source, spreadsheet
from likelihood_book.editions.homework.marking.judging import NO_RANGES
from likelihood_book.editions.homework.problem import Problem
from likelihood_book.editions.homework.recording import box_of
from likelihood_book.editions.homework.students import Student
from likelihood_book.editions.homework.week import Box, Handout, SetPart, SetProblem, Week
from likelihood_book.project.errors import BookError
from likelihood_book.project.sources import digest, find_book

SYMBOL = re.compile(r"\b(?!(?:pi|E|True)\b)[^\W\d]\w*\b(?!\()")


def read(key: Path) -> Week:
    problems: dict[tuple[Student, str], dict[str, list[SetPart]]] = {}
    try:
        headings, *rows = read_grid(key).rows.values()
        for cells in rows:
            row = dict(zip(headings, map(spreadsheet.as_typed, cells), strict=True))
            if int(row["format"]) > spreadsheet.VERSION:
                raise BookError(f"{key} needs a newer likelihood-book")
            owner = Student(row["identifier"], row["name"]), row["sheet"].removesuffix(".pdf")
            parts = problems.setdefault(owner, defaultdict(list))[row["problem"]]
            parts.append(SetPart(row["question"], _box(row)))
    except (ValueError, KeyError) as error:
        raise BookError(f"{key} is not as homework wrote it: {error}") from None
    handouts = [
        Handout(student, Path(stem).name, [SetProblem(*problem) for problem in own.items()])
        for (student, stem), own in problems.items()
    ]
    # The check of the seed stays as it is when a late student is added.
    check = next(file for file in (key.with_name(".seed-check.json"), key) if file.exists())
    names = ascii([list(own) for own in problems.values()][:1])
    return Week(
        digest(check.read_bytes() + names.encode())[:12], key.parent.name, ENGLISH, handouts
    )


def _box(row: dict[str, str]) -> Box:
    if not row["tolerance"]:
        return _formula(row["problem"], row["asked"], row["answer"], row["mistake"])
    answer, mistake, tolerance = (float(row[name]) for name in ("answer", "mistake", "tolerance"))
    question = partial(
        NumberQuestion, "key", row["asked"], answer=answer, unit=row["unit"], why=row["why"]
    )
    # To three figures, the mistake has a tolerance of its own.
    if tolerance == three_figures(answer):
        return box_of(question(mistake=mistake), 1)
    return box_of(question(mistake=mistake, tolerance=tolerance), 1)


@cache
def _formula(problem: str, asked: str, answer: str, mistake: str) -> Box:
    """The key leaves out the symbols' ranges, so they are the book's if it still asks the same."""
    file = find_book() / source.FOLDER / f"{problem}.md"
    for question in Problem(file).variant("", "").questions.values() if file.exists() else []:
        if (question.answer, question.mistake) == (answer, mistake):
            return box_of(question, 1)
    symbols = dict.fromkeys(SYMBOL.findall(f"{answer} {mistake}"), (-3.0, 3.0))
    box = box_of(FormulaQuestion("key", asked, answer="0", mistake="1", symbols=symbols), 1)
    # Where a mistake has no value the judge passes over the point, as it must for this answer.
    judged = box.question | {"answer": answer, "mistake": answer, NO_RANGES: True}
    return replace(box, question=judged, answer=answer, mistake=mistake)
