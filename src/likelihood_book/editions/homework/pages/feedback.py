"""A student's page of feedback. It is made from their own result, and no one else's."""

from likelihood_book.editions.homework.marking.results import Result, shown
from likelihood_book.editions.homework.pages.screen import Screen
from likelihood_book.editions.homework.week import SetPart, SetProblem


def page(result: Result, title: str, screen: Screen) -> str:
    problems = result.handout.problems
    return screen.page(
        "feedback.html",
        title=title,
        student=result.handout.student,
        result=result,
        problems=[(each, screen.problem(each, with_solution=True)) for each in problems],
        shown=shown,
        rubric_of=_rubric_of,
    )


def _rubric_of(part: SetPart, problem: SetProblem) -> list[tuple[int, str]]:
    """A part with no rubric of its own is marked by the solution, which need not be said twice."""
    solution = "".join(problem.solution.split())
    is_the_solution = all("".join(text.split()) in solution for _points, text in part.rubric)
    return [] if is_the_solution else part.rubric
