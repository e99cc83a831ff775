"""Takes into the ledger what the marker has entered in marking.xlsx or marks.csv."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from unicodedata import normalize

from helpers.inputs.grid import read_grid
from helpers.inputs.layout import plain
from likelihood_book.editions.homework.marking.ledger import Item, Ledger, Row
from likelihood_book.editions.homework.marking.results import shown
from likelihood_book.editions.homework.marking.roll import Roll
from likelihood_book.editions.homework.marking.sheets import MARKING, MARKS
from likelihood_book.editions.homework.marking.submissions import TABLES
from likelihood_book.project.errors import BookError

MOST_BYTES = 100_000_000
POINTS = re.compile(r"\d{1,4}([.,]\d{0,2}0*)?|[.,]\d\d?")


class Entering:
    def __init__(self, ledger: Ledger, roll: Roll) -> None:
        self.ledger, self.roll = ledger, roll
        self._entered: dict[tuple[str, str, str], tuple[object, str]] = {}  # each value, and where
        self._place = ""

    def read(self, directory: Path) -> None:
        for file in sorted(directory.glob(f"{Path(MARKING).stem}*")):
            if file.suffix.lower() in TABLES:
                self._read_marking(file)
        if (directory / MARKS).exists():
            with self._blamed():
                for _code, row, cells in self._rows(directory / MARKS):
                    self._enter_marks(row, cells)

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            reason = str(error).rstrip(".")
            raise BookError(f"{self._place}: {reason}. Nothing has been changed.") from None

    def _rows(self, file: Path) -> Iterator[tuple[str, Row, dict[str, str]]]:
        """Each row's code, the row as it was written, and its editable cells as they are now."""
        self._place = str(file)
        rows = read_grid(file, most_bytes=MOST_BYTES).rows
        top = next((n for n, row in rows.items() if "code" in map(plain, row)), None)
        if top is None:
            raise ValueError("it needs the column 'code' that it was written with")
        headings = list(map(plain, rows[top]))
        for number in (n for n in rows if n > top and rows[n] != rows[top]):
            self._place = f"{file}, row {number}"
            cells = dict(zip(headings, rows[number] + [""] * len(headings), strict=False))
            code, student = cells["code"].lower(), self.roll.find(cells.get("identifier", ""))
            if not (code or student):
                continue  # such as the marker's own row of averages
            if not (row := self.ledger.rows.get(code)):
                raise ValueError(f"its code, {code[:20]!r}, is none that was written here")
            if student and student.key != row.items[0].student:
                raise ValueError("its code is another student's. Sort or paste whole rows")
            if twice := [heading for heading in row.cells if headings.count(heading) > 1]:
                raise ValueError(f"two columns are headed {twice[0]!r}")
            yield code, row, {h: cells.get(h, written) for h, written in row.cells.items()}

    def _read_marking(self, file: Path) -> None:
        before, now = self.ledger.copies.get(file.name, {}), {}
        with self._blamed():
            for code, row, cells in self._rows(file):
                was, (item,) = before.get(code, row.cells), row.items
                if _points(cells["points"], item.most) != _points(was["points"]):
                    self._enter(item, "points", _points(cells["points"]))
                if cells["comment"] != was["comment"]:
                    self._enter(item, "comment", cells["comment"])
                if cells != row.cells:
                    now[code] = cells
        # A copy stays as it is, and must not enter again what has since been changed elsewhere.
        if file.name != MARKING:
            self.ledger.copies[file.name] = now

    def _enter_marks(self, row: Row, cells: dict[str, str]) -> None:
        total = Decimal()
        for label in (heading for heading in cells if heading != "total"):
            items = [item for item in row.items if item.label == label]
            points = _points(cells[label], sum(item.most for item in items), label)
            total += points or 0
            if points != _points(row.cells[label]):
                self._share(points, items)
        if _points(cells["total"]) not in (None, total, _points(row.cells["total"])):
            raise ValueError("the total is the sum of the marks, so change one of those")

    def _share(self, points: Decimal | None, items: list[Item]) -> None:
        """Of a part's points, its box keeps what it has if it can, and its words get the rest."""
        shares = [points] * len(items)
        if points is not None and len(items) == 2:
            box, words = items
            own = self.ledger.entries.get(box.slot, {}).get(box.answer)
            held = own.points if own and own.points is not None else box.points
            for_box = min(max(held or Decimal(), points - words.most), points)
            is_kept = for_box == held
            shares = [for_box, points - for_box]
            items, shares = items[is_kept:], shares[is_kept:]
        for item, share in zip(items, shares, strict=True):
            self._enter(item, "points", share)

    def _enter(self, item: Item, name: str, value: Decimal | str | None) -> None:
        first, place = self._entered.setdefault(
            (item.slot, item.answer, name), (value, self._place)
        )
        if first != value:
            raise ValueError(
                f"this and {place} give {item.label} different {name}; make them agree"
            )
        setattr(self.ledger.entry(item), name, value)


def _points(cell: str, most: int | None = None, heading: str = "points") -> Decimal | None:
    text = normalize("NFKC", cell)
    if not text:
        return None
    points = Decimal(text.replace(",", ".")) if POINTS.fullmatch(text) else None
    if points is None or (most is not None and points > most):
        limit = "" if most is None else f" from 0 to {most}"
        raise ValueError(
            f"{cell[:40]!r} under {heading!r} must be a number{limit} with at most two decimals, "
            "such as 0.5"
        )
    return Decimal(shown(points))
