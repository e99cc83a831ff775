"""Who is in the class, and how a submission names one of them."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from helpers.inputs.layout import plain
from likelihood_book.editions.homework.marking.answer_file import Answer
from likelihood_book.editions.homework.students import LONGEST_ENTRY, Student, normalised


@dataclass(frozen=True)
class Submission:
    place: str
    identifier: str
    answers: dict[str, Answer]
    saved: tuple[datetime, ...]  # each reading: 01/02 has two, and a table may have none
    senders: list[Student] | None = None  # those who may have sent it, if a platform names anyone

    def outranks(self, read_later: "Submission") -> bool:
        if (self.senders == []) != (read_later.senders == []):
            return read_later.senders == []  # a stranger cannot displace a student's own
        mine, theirs = self.saved, read_later.saved
        return bool(mine and theirs) and mine[0] > theirs[0] and mine[-1] > theirs[-1]


class Roll:
    def __init__(self, students: Iterable[Student]) -> None:
        self._identified: dict[str, Student] = {}
        self._known_as: dict[str, set[Student]] = defaultdict(set)
        self._named: dict[str, list[Student]] = defaultdict(list)
        self._on_canvas: dict[str, list[Student]] = {}
        for student in students:
            self._identified[normalised(student.identifier)] = student
            for other in (student.identifier, *student.accounts.values()):
                self._known_as[_bare(other)].add(student)
            self._named[_letters(student.name)].append(student)
            self._on_canvas[canvas_id(student)] = [student]
        self._named.pop("", None)
        self._on_canvas.pop("", None)

    def find(self, identifier: str) -> Student | None:
        """By their identifier, or by another in the class list that is theirs alone."""
        identifier = identifier[:LONGEST_ENTRY].strip()
        others = self._known_as.get(_bare(identifier), set())
        only = next(iter(others)) if len(others) == 1 else None
        return self._identified.get(normalised(identifier), only)

    def called(self, name: str, user: str = "") -> list[Student]:
        """Those whom a platform may mean, by the name and number that it gives a file."""
        return self._on_canvas.get(user) or self._named.get(_letters(name), [])


def canvas_id(student: Student) -> str:
    """In a list from elsewhere, ID is not Canvas's own number."""
    is_from_canvas = student.accounts.keys() & {"sisuserid", "sisloginid"}
    return student.accounts.get("id", "") if is_from_canvas else ""


def _bare(identifier: str) -> str:
    return normalised(identifier.lstrip("#'"))


def _letters(name: str) -> str:
    """Canvas writes Ada Lovelace as lovelaceada."""
    return "".join(sorted(filter(str.isalnum, unicodedata.normalize("NFKD", plain(name)))))
