"""Each student's page of feedback, made from their own result and no one else's."""

from collections.abc import Callable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from likelihood_book.editions.homework.marking.results import Result, Results, shown
from likelihood_book.editions.homework.pages import report
from likelihood_book.editions.homework.pages.screen import Screen
from likelihood_book.editions.homework.week import SetPart, SetProblem

FOLDER, REPORT, FOR_MOODLE = "feedback", "report.html", "moodle-feedback.zip"


def write(
    folder: Path, results: Results, participants: dict[str, str], advance: Callable[[], object]
) -> None:
    """Also the report, and a zip that returns a page to each of Moodle's `participants`."""
    screen, files = Screen(), {}
    (folder / FOLDER).mkdir()
    for result in results.students:
        if result.has_answered:
            file = files[result.handout.student.key] = (
                folder / FOLDER / f"{result.handout.stem}.html"
            )
            file.write_bytes(_page(result, results.week.title, screen).encode())
        advance()
    # A note may name a file whose name is not text.
    (folder / REPORT).write_bytes(report.page(results, screen).encode(errors="replace"))
    if returned := {number: files[key] for number, key in participants.items() if key in files}:
        with ZipFile(folder / FOR_MOODLE, "w") as archive:
            for number, file in returned.items():
                # Moodle goes by the number, and gives the student what follows "file_".
                name = f"Participant_{number}_assignsubmission_file_feedback.html"
                archive.writestr(ZipInfo(name), file.read_bytes(), ZIP_DEFLATED)


def _page(result: Result, title: str, screen: Screen) -> str:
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
