"""Variants that belong to no student: those of the quizzes, and the two versions of an exam.

The identifiers that they are drawn with begin with a line break, as no student's can.
"""

from functools import lru_cache

from helpers.questions import NumberQuestion
from likelihood_book.editions.homework.problem import Problem, Variant, task
from likelihood_book.project.errors import BookError

IN_A_QUIZ = 20
MOST_TRIES = 200


@lru_cache(maxsize=256)
def for_quiz(problem: Problem, seed: str, *, practice: bool) -> list[Variant]:
    """No two alike. Every platform's quiz for marks has the same ones."""
    first = IN_A_QUIZ * practice
    drawn = (problem.variant(seed, f"\nquiz {count}") for count in range(first, first + IN_A_QUIZ))
    distinct = {(v.statement, v.solution, *map(task, v.questions.values())): v for v in drawn}
    return list(distinct.values())


def numeric(variant: Variant) -> dict[str, NumberQuestion]:
    """By letter."""
    return {k: asked for k, asked in variant.questions.items() if isinstance(asked, NumberQuestion)}


def for_exam(problem: Problem, seed: str) -> tuple[Variant, Variant]:
    """Two in which no number is right for the same part of both."""
    for count in range(MOST_TRIES):
        first, second = (problem.variant(seed, f"\nexam {name} {count}") for name in "AB")
        ours, theirs = numeric(first), numeric(second)
        shared = [k for k in ours if k in theirs and _overlap(ours[k], theirs[k])]
        if not shared:
            return first, second
    raise BookError(
        f"{problem.source.file}: none of {MOST_TRIES} draws gave versions A and B different "
        f"answers in every part (such as {ours[shared[0]].prompt!r}); let its numbers vary more"
    )


def _overlap(one: NumberQuestion, other: NumberQuestion) -> bool:
    # Ranges that just touch may be a rounding error apart.
    return abs(one.answer - other.answer) <= 1.01 * (one.tolerance + other.tolerance)
