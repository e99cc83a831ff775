"""The homework command. Everything is made in a temporary folder, and delivered only when whole."""

import fnmatch
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from helpers import language
from likelihood_book.build import safeguards
from likelihood_book.build.delivery import Delivery
from likelihood_book.build.progress import progress_bar
from likelihood_book.editions.homework import canvas, moodle, names, spreadsheet, typesetting, week
from likelihood_book.editions.homework.pages.form import Forms
from likelihood_book.editions.homework.paper import Paper, Sheet
from likelihood_book.editions.homework.problem import Problem
from likelihood_book.editions.homework.recording import recorded
from likelihood_book.editions.homework.students import Student
from likelihood_book.project.errors import BookError
from likelihood_book.project.sources import digest

# The one that is likeliest to be open, and so locked, is delivered first.
FOR_THE_LECTURER = [
    "key.csv",
    "key.pdf",
    week.FILE,
    canvas.MARKED,
    canvas.PRACTICE,
    moodle.FILE,
    safeguards.RECORD,
]


def set_homework(
    files: list[Path], students: list[Student], seed: str, title: str, out: Path
) -> None:
    seed, title = safeguards.checked_request(len(files) * len(students), seed, title)
    places = _places(students)
    delivery = Delivery(out, "homework")
    delivery.refuse_to_overwrite([*FOR_THE_LECTURER, *places])
    record = safeguards.record_of(seed, files, out)
    safeguards.require_typesetting(title)

    steps = len(files) + 2 + len(students) * (2 + typesetting.STEPS_PER_STUDENT)
    with TemporaryDirectory() as folder:
        work = Path(folder)
        with progress_bar(steps) as progress:
            notes = _make(work, files, students, seed, title, progress)
        (work / safeguards.RECORD).write_text(record)
        made = {name: work / name for name in FOR_THE_LECTURER if (work / name).exists()}
        made |= {place: work / (_stem(who) + Path(place).suffix) for place, who in places.items()}
        notes += safeguards.keep_earlier_key(out, work / "key.csv")
        before = dict(delivery.delivered)
        delivery.replace_with(made)
    print(*notes, *_unprintable(students), _summary(before, delivery), sep="\n")


def _places(students: list[Student]) -> dict[str, Student]:
    taken: dict[str, Student] = {}
    for student in students:
        other = taken.setdefault(names.file_name(student).casefold(), student)
        if other != student:
            raise BookError(f"{other.identifier!r} and {student.identifier!r} would share a file")
    return {
        f"sheets/{names.file_name(student).removesuffix('.pdf')}{kind}": student
        for student in students
        for kind in (".pdf", ".html")
    }


def _stem(student: Student) -> str:
    """The driver mixes a file's name into its bytes, so this must not be a place in the list."""
    return digest(student.key.encode())[:32]


def _make(
    work: Path, files: list[Path], students: list[Student], seed: str, title: str, progress: tqdm
) -> list[str]:
    problems = []
    for file in files:
        problems.append(Problem(file))
        progress.update()
    paper, sheets, pages, key = Paper(title), [], {}, []
    for student in students:
        sheets.append(Sheet(student, [problem.variant(seed, student.key) for problem in problems]))
        pages[_stem(student)] = paper.sheet(sheets[-1])
        key.append(paper.key(sheets[-1]))
        progress.update()
    notes = canvas.write(work, title, problems, seed) + moodle.write(work, title, problems, seed)
    progress.update()
    for problem, first in zip(problems, sheets[0].variants, strict=True):
        again = problem.variant(seed, students[0].key)
        if (again.parts, again.solution) != (first.parts, first.solution):
            raise BookError(
                f"{problem.source.file} gives one student different numbers each time. Its last "
                "cell must take all chance from `draw`, and change nothing that other cells made"
            )
    spreadsheet.write(work / "key.csv", sheets)
    code = week.code_of(seed, [problem.source.name for problem in problems])
    record = week.Week(code, title, language.current(), list(map(recorded, sheets)))
    week.write(work / week.FILE, record)
    forms = Forms(record)
    for handout in record.handouts:
        forms.write(work / f"{_stem(handout.student)}.html", handout)
        progress.update()
    notes += forms.notes()
    return notes + typesetting.make_pdfs(work, pages, key, progress.update)


def _unprintable(students: list[Student]) -> list[str]:
    return [
        f"The book's fonts cannot set '{student}'. That sheet and its key are marked "
        f"{student.identifier if names.latex(student.identifier) else names.tag(student)}."
        for student in students
        if names.latex(str(student)) is None
    ]


def _summary(before: dict[str, str], delivery: Delivery) -> str:
    def fate(name: str) -> str:
        old, new = before.get(name), delivery.delivered.get(name)
        return (
            "unchanged" if old == new else "changed" if old and new else "new" if new else "removed"
        )

    fates = Counter(map(fate, fnmatch.filter(before | delivery.delivered, "sheets/*.pdf")))
    counts = ", ".join(f"{number} {word}" for word, number in fates.items())
    return f"Built {delivery.directory} (sheets: {counts}). Hand out only what is in sheets/."
