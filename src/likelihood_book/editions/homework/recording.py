"""Turns a student's sheet into the plain data of the week's record."""

from helpers.derivations import Derivation
from helpers.questions import NumberQuestion, Question
from helpers.questions.typed import TypedQuestion
from likelihood_book.editions.homework import names
from likelihood_book.editions.homework.paper import Sheet
from likelihood_book.editions.homework.problem import Variant, task
from likelihood_book.editions.homework.values import to_tolerance
from likelihood_book.editions.homework.week import Box, Handout, SetPart, SetProblem, Steps


def recorded(sheet: Sheet) -> Handout:
    return Handout(sheet.student, _stem(sheet), [_problem(*each) for each in sheet.numbered])


def _problem(number: int, variant: Variant) -> SetProblem:
    parts = [
        SetPart(
            f"{number}{letter}",
            box_of(part.question, part.question_points) if part.question else None,
            [(criterion.points, criterion.text) for criterion in part.rubric],
        )
        for letter, part in variant.marks.items()
    ]
    labels = (f"{number}{letter}" for letter in variant.questions)
    shown: list[str | Steps] = [
        item.rows() if isinstance(item, Derivation) else next(labels) for item in variant.shown
    ]
    source = variant.source
    return SetProblem(source.name, parts, source.title, variant.parts, variant.solution, shown)


def on_paper(sheet: Sheet) -> Handout:
    """Only the points of an exam, since it is not known which version a student sat."""
    problems = [
        SetProblem(
            variant.source.name,
            [SetPart(f"{n}{p.letter}", None, [(p.points, "")]) for p in variant.marks.values()],
            variant.source.title,
        )
        for n, variant in sheet.numbered
    ]
    return Handout(sheet.student, _stem(sheet), problems)


def _stem(sheet: Sheet) -> str:
    return names.file_name(sheet.student).removesuffix(".pdf")


def box_of(question: Question, points: int) -> Box:
    assert isinstance(question, TypedQuestion)
    answer, mistake = str(question.answer), str(question.mistake)
    if isinstance(question, NumberQuestion):
        answer, mistake = (
            f"{to_tolerance(value, question.tolerance)} {question.shown_unit}".rstrip()
            for value in (question.answer, question.mistake)
        )
    return Box(task(question), points, question.for_script(), answer, mistake, question.why)
