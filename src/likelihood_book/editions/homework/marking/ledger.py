"""ledger.json: the answers that were marked, and all that the marker has ever entered."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import msgspec

from likelihood_book.editions.homework.marking.answer_file import Answer
from likelihood_book.project.sources import digest

FILE, VERSION = "ledger.json", 1


@dataclass
class Entry:
    points: Decimal | None = None
    comment: str = ""


@dataclass(frozen=True)
class Item:
    """One student's box, or their words, in one part."""

    student: str  # their key
    label: str
    kind: str  # "box" or "words"
    answer: str  # a digest of what they gave and of the right answer
    most: int
    points: Decimal | None  # as they stand, or None while the marker has to decide

    @property
    def slot(self) -> str:
        return f"{self.student}\t{self.label}\t{self.kind}"


@dataclass(frozen=True)
class Row:
    """A spreadsheet's row as it was written. What differs from this, the marker has entered."""

    items: list[Item]
    cells: dict[str, str]  # those that may be edited, by heading


@dataclass
class Ledger:
    week: str
    format: int = VERSION
    answers: dict[str, dict[str, Answer]] = field(default_factory=dict)  # by student and label
    saved: dict[str, tuple[datetime, ...]] = field(default_factory=dict)  # `Submission.saved`
    entries: dict[str, dict[str, Entry]] = field(default_factory=dict)  # by slot and answer
    rows: dict[str, Row] = field(default_factory=dict)  # by code, from every run
    # The cells of each copy of the marker's spreadsheet when it was last read, by code.
    copies: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # on the files that the answers came from
    # Whose answers came from each of Moodle's participants, by their number.
    participants: dict[str, str] = field(default_factory=dict)

    def entry(self, item: Item) -> Entry:
        """The one to fill in."""
        return self.entries.setdefault(item.slot, {}).setdefault(item.answer, Entry())

    def code_for(self, row: Row) -> str:
        """What finds the row again, however it is sorted or saved. It cannot pass for a number."""
        code = "r" + short_digest([self.week, row])
        self.rows[code] = row
        return code

    def save(self, directory: Path) -> None:
        partial = directory / f".{FILE}"
        partial.write_bytes(msgspec.json.encode(self))
        partial.replace(directory / FILE)


def short_digest(value: object) -> str:
    return digest(msgspec.json.encode(value))[:12]
