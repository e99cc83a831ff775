"""The homework command. Everything is made in a temporary folder, and delivered only when whole."""

import csv
import fnmatch
import json
import shutil
import unicodedata
from collections import Counter
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tqdm import tqdm

from helpers import language
from likelihood_book.build.delivery import Delivery
from likelihood_book.build.progress import progress_bar
from likelihood_book.editions.homework import canvas, moodle, names, spreadsheet, typesetting, week
from likelihood_book.editions.homework.pages.form import Forms
from likelihood_book.editions.homework.paper import Paper, Sheet
from likelihood_book.editions.homework.problem import Problem
from likelihood_book.editions.homework.recording import recorded
from likelihood_book.editions.homework.students import LONGEST_ENTRY, Student
from likelihood_book.project.errors import BookError
from likelihood_book.project.sources import digest
from likelihood_book.typesetting.latex.typeset import require_tex

MOST_VARIANTS = 10_000
RECORD, RECORD_VERSION = ".seed-check.json", 2  # the first did not list the problems
# The one that is likeliest to be open, and so locked, is delivered first.
FOR_THE_LECTURER = [
    "key.csv",
    "key.pdf",
    week.FILE,
    canvas.MARKED,
    canvas.PRACTICE,
    moodle.FILE,
    RECORD,
]


def set_homework(
    files: list[Path], students: list[Student], seed: str, title: str, out: Path
) -> None:
    seed, title = checked_request(len(files) * len(students), seed, title)
    places = _places(students)
    delivery = Delivery(out, "homework")
    delivery.refuse_to_overwrite([*FOR_THE_LECTURER, *places])
    record = record_of(seed, files, out)
    require_typesetting(title)

    steps = len(files) + 2 + len(students) * (2 + typesetting.STEPS_PER_STUDENT)
    with TemporaryDirectory() as folder:
        work = Path(folder)
        with progress_bar(steps) as progress:
            notes = _make(work, files, students, seed, title, progress)
        (work / RECORD).write_text(record)
        made = {name: work / name for name in FOR_THE_LECTURER if (work / name).exists()}
        made |= {place: work / (_stem(who) + Path(place).suffix) for place, who in places.items()}
        notes += keep_earlier_key(out, work / "key.csv")
        before = dict(delivery.delivered)
        delivery.replace_with(made)
    print(*notes, *_unprintable(students), _summary(before, delivery), sep="\n")


def checked_request(variants: int, seed: str, title: str) -> tuple[str, str]:
    """The seed and the title, less what retyping may change."""
    seed, title = (" ".join(unicodedata.normalize("NFC", text).split()) for text in (seed, title))
    if not seed:
        raise BookError("--seed must not be empty: it is all that keeps the answers secret")
    if not 0 < len(title) <= LONGEST_ENTRY:
        raise BookError(f"--title takes from 1 to {LONGEST_ENTRY} characters")
    if seed.casefold() in title.casefold():
        raise BookError(f"the title {title!r} would print the seed on every sheet; change either")
    if variants > MOST_VARIANTS:
        raise BookError(
            f"students times problems may be at most {MOST_VARIANTS:,}, and not {variants:,}; "
            "set fewer chapters at a time"
        )
    return seed, title


def require_typesetting(title: str) -> None:
    require_tex()
    if names.latex(title) is None:
        raise BookError(f"the book's fonts cannot set the title {title!r}")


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


def record_of(seed: str, files: list[Path], out: Path) -> str:
    """Neither a mistyped seed nor another week may replace the key to sheets handed out."""
    problems = [unicodedata.normalize("NFC", file.stem) for file in files]
    record = {"version": RECORD_VERSION, "sha256": digest(ascii(seed).encode())}
    last: dict[str, Any] = (
        json.loads((out / RECORD).read_bytes()) if (out / RECORD).exists() else record
    )
    if last["sha256"] != record["sha256"]:
        raise BookError(
            f"{out} holds sheets from another seed, whose key would be lost; "
            "check the seed, or choose another directory"
        )
    earlier = last.get("problems") or _problems_in(out / "key.csv")
    if earlier and earlier != problems:
        raise BookError(
            f"{out} holds other problems ({', '.join(earlier)}), whose key would be lost; "
            "choose another directory, or give those names to --chapters"
        )
    return json.dumps(record | {"problems": problems})


def _problems_in(key: Path) -> list[str]:
    rows = csv.DictReader(key.read_text("utf-8-sig").splitlines() if key.exists() else [])
    return list(dict.fromkeys(row["problem"] for row in rows))


def keep_earlier_key(out: Path, new: Path) -> list[str]:
    """A student who has left the list, or whose problem was edited, may hold the earlier sheet."""
    old = out / "key.csv"
    if not old.exists() or set(old.read_bytes().splitlines()) <= set(new.read_bytes().splitlines()):
        return []
    place = next(path for n in count(1) if not (path := out / f"earlier-key-{n}").exists())
    place.mkdir()
    for name in ("key.csv", "key.pdf", week.FILE):
        if (out / name).exists():
            shutil.copy(out / name, place)
    return [f"Some rows of the key have changed or gone, so the earlier one is kept in {place}."]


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
