"""Finds what was handed in, and decides whose it is and which counts."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO

from likelihood_book.editions.homework.marking import answer_file, tables
from likelihood_book.editions.homework.marking.answer_file import LONGEST_WORDS, MOST_BYTES, Answer
from likelihood_book.editions.homework.marking.roll import Roll, Submission
from likelihood_book.editions.homework.students import Hints, Student
from likelihood_book.editions.homework.week import Week
from likelihood_book.project.errors import BookError

MOST_FILES = 10_000  # in one folder or zip
LARGEST_ZIP = 1_000_000_000
MOST_UNPACKED = 200_000_000  # of the files that are small enough to be read
TABLES = {".csv", ".tsv", ".xlsx", ".xls", ".ods"}
CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^./]|Thumbs\.db$|desktop\.ini$)")
MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]+?)_(?P<participant>\d+)_assignsubmission_")
CANVAS = re.compile(r"(?:^|/)(?P<name>[^/_]*)_(?:LATE_|late_)?(?P<user>\d+)_\d+_[^/]+$")
BAD_FILE = (ValueError, OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


class Collection:
    """The one submission that counts for each student, and a note on everything else."""

    def __init__(self, week: Week, hints: Hints) -> None:
        self.week, self.hints = week, hints
        self.roll = Roll(handout.student for handout in week.handouts)
        self.notes: list[str] = []
        self.participants: dict[str, str] = {}  # as the ledger has them
        self.saved: dict[str, tuple[datetime, ...]] = {}  # likewise
        self._named: set[str] = set()  # the files that the command gave one by one
        self._found: dict[Student, list[Submission]] = defaultdict(list)

    def add(self, path: Path, not_within: Sequence[Path] = ()) -> None:
        if not path.exists():
            raise BookError(f"there is no file or folder {path}")
        with self._noting(str(path)):
            if path.is_dir():
                self._add_folder(path, not_within)
            elif _is_table(path):
                found, notes = tables.read(path, self.week, self.roll, self.hints)
                self.notes += [f"{str(path)!r}: {note}" for note in notes]
                for submission in found:
                    with self._noting(submission.place):
                        self._accept(submission)
            else:
                self._named.add(path.as_posix())
                self._add_file(path)

    def chosen(self, marked: Mapping[str, tuple[datetime, ...]]) -> dict[str, dict[str, Answer]]:
        """The answers, by student's key. `marked` is when those of earlier runs were saved."""
        answers = {}
        for student, found in self._found.items():
            best = found[0]
            for other in found[1:]:
                best = best if best.outranks(other) else other
            if named := MOODLE.search(best.place):
                self.participants[named["participant"]] = student.key
            earlier = replace(best, saved=marked.get(student.key, ()))
            if earlier.outranks(best) and best.place not in self._named:
                self.notes.append(
                    f"Left out {best.place!r}: an earlier run had newer answers from '{student}'."
                )
                continue
            if others := [repr(each.place) for each in found if each.place != best.place]:
                self.notes.append(
                    f"'{student}' has {len(others) + 1} submissions. Marked {best.place!r}, "
                    f"and left out {', '.join(others)}."
                )
            answers[student.key] = best.answers
            # A stranger's clock must not keep the student's own file out of a later run.
            self.saved[student.key] = () if best.senders == [] else best.saved
        return answers

    @contextmanager
    def _noting(self, place: str) -> Iterator[None]:
        try:
            yield
        except BAD_FILE as error:
            self.notes.append(f"Left out {place!r}: {str(error).rstrip('.')}.")

    def _add_folder(self, folder: Path, not_within: Sequence[Path]) -> None:
        files = []
        own = [each for each in not_within if not folder.resolve().is_relative_to(each)]
        for file in folder.rglob("*"):
            is_clutter = CLUTTER.search(file.relative_to(folder).as_posix())
            if file.is_file() and not (is_clutter or any(map(file.resolve().is_relative_to, own))):
                files.append(file)
                _check_count(len(files))
        for file in sorted(files):
            with self._noting(str(file)):
                self._add_file(file)

    def _add_file(self, file: Path) -> None:
        if file.suffix.lower() != ".zip":
            self._add_answers(file.as_posix(), lambda: file.open("rb"), file.stat().st_size)
            return
        if file.stat().st_size > LARGEST_ZIP:
            raise ValueError(f"it is larger than the limit of {LARGEST_ZIP / 1e6:g} MB")
        with zipfile.ZipFile(file) as archive:
            _check_count(len(archive.filelist))
            members = [
                m for m in archive.filelist if not (m.is_dir() or CLUTTER.search(m.filename))
            ]
            if sum(m.file_size for m in members if m.file_size <= MOST_BYTES) > MOST_UNPACKED:
                raise ValueError(f"it unpacks to more than the limit of {MOST_UNPACKED / 1e6:g} MB")
            for member in members:
                with self._noting(place := f"{file.as_posix()}/{member.filename}"):
                    # Python unpacks the other kinds whole, whatever size they claim to have.
                    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                        raise ValueError("it is packed in an unusual way; unpack it first")
                    self._add_answers(place, partial(archive.open, member), member.file_size)

    def _add_answers(self, place: str, opener: Callable[[], IO[bytes]], size: int) -> None:
        suffix = Path(place).suffix.lower()
        # A student could hand in a table with a row for everyone.
        if suffix in TABLES:
            raise ValueError("a table is read only if it is itself named in the command")
        if suffix == ".zip":
            raise ValueError("a zip within a zip is not opened")
        if size > MOST_BYTES:
            raise ValueError(f"it is larger than an answer file's limit of {MOST_BYTES / 1e6:g} MB")
        with opener() as stream:
            saved = answer_file.read(stream.read(MOST_BYTES))
        if saved.week != self.week.code:
            raise ValueError(f"it has the answers of {saved.identifier[:40]!r} to another week")
        submission = Submission(place, saved.identifier, saved.answers, (saved.saved,))
        if named := MOODLE.search(place) or CANVAS.search(place):
            submission = replace(
                submission,
                senders=self.roll.called(named["name"], named.groupdict().get("user", "")),
            )
        self._accept(submission)

    def _accept(self, submission: Submission) -> None:
        student = self.roll.find(submission.identifier)
        if student is None:
            raise ValueError(f"{submission.identifier[:60]!r} is not in the class")
        if submission.senders and student not in submission.senders:
            raise ValueError(f"'{submission.senders[0]}' handed in the answers of '{student}'")
        answers = {}
        for label, whole in submission.answers.items():
            answers[label] = Answer(whole.box[:LONGEST_WORDS], whole.words[:LONGEST_WORDS])
            if answers[label] != whole:
                cut = f"is cut at the limit of {LONGEST_WORDS:,} characters"
                self.notes.append(f"{submission.place!r}: the answer to {label[:9]!r} {cut}.")
        self._found[student].append(replace(submission, answers=answers))


def _is_table(file: Path) -> bool:
    if file.suffix.lower() == ".txt":
        with file.open("rb") as stream:
            return b"{" not in stream.read(8)  # an answer file may have been renamed
    return file.suffix.lower() in TABLES


def _check_count(files: int) -> None:
    if files > MOST_FILES:
        raise ValueError(f"it holds more than the limit of {MOST_FILES:,} files")
