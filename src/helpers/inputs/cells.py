"""Turn a file's columns of text into numbers, booleans and dates, where only one reading fits."""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.extensions import ExtensionArray

from helpers.inputs import spelling
from helpers.inputs.grid import Grid
from helpers.inputs.messages import listed_in_a_note
from helpers.language import _

TO_ASCII = str.maketrans("−－．，％\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}", "--.,%  ")
UNGROUPED = str.maketrans("", "", "0123456789.eE+-\0")  # deletes what Python's numbers are made of
# For each decimal mark, a number that may have the other mark or a space between its thousands.
NUMBER = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d?\d?([{other} '’]\d\d\d)+)([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
# A point that may not be a decimal one: 9.30 may be a time, 24.12 a day and 2.1 a section.
PERHAPS_NO_DECIMAL = re.compile(r"(?!0\.\d$)[0-3]?\d(\.\d\d?)?")
YEAR_FIRST = re.compile(r"\d{4}([-/])\d\d?\1\d\d?([ T].*)?")
ZONE = re.compile(r":\d\d(\.\d+)? ?(Z|[-+]\d\d:?\d\d)$")
DAY_FIRST = ["%d/%m/%Y", "%d-%m-%Y"]
MONTH_FIRST = ["%m/%d/%Y", "%m-%d-%Y"]
UNMISTAKABLE = ["%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"]
CLOCKS = ["", " %H:%M", " %H:%M:%S"]


Readings = dict[str, pd.Series]  # a column's numbers, under each decimal mark that it allows


class Notation(NamedTuple):
    """What is known beforehand of how the file writes things."""

    separator: str
    decimal: str | None
    day_first: bool | None


class TextColumn(NamedTuple):
    """A column's different texts, which are all that need be read."""

    distinct: pd.Series  # each under the number of the first row that has it
    places: NDArray[np.intp]  # of each row's text among those

    @classmethod
    def of(cls, grid: Grid, j: int, name: str) -> "TextColumn":
        places, codes = pd.factorize(grid.codes[:, j])
        first = np.maximum.accumulate(places).searchsorted(np.arange(len(codes)))
        return cls(pd.Series(grid.texts[codes], grid.numbers[first], object, name), places)

    def spread(self, values: pd.Series) -> ExtensionArray:
        """Every row's value, from those of the texts that have one."""
        return values.reindex(self.distinct.index).array.take(self.places)


def read_cells(
    text: dict[str, TextColumn], categories: list[str], notation: Notation
) -> tuple[dict[str, ExtensionArray], list[str]]:
    """Each column as what all of its cells spell, with notes. A stray word keeps a column text."""
    distinct = {name: column.distinct for name, column in text.items()}
    filled = {name: _filled(cells) for name, cells in distinct.items() if name not in categories}
    shares = [name for name, cells in filled.items() if _are_percentages(cells)]
    # The numbers in a workbook have points, whatever its text has.
    marks = (notation.separator and notation.decimal) or ".,"
    numbers = {name: _as_numbers(cells, marks, name in shares) for name, cells in filled.items()}
    shown = _marks_shown(filled, numbers, notation.separator)

    columns = {
        name: distinct[name].loc[distinct[name] != ""].astype("category") for name in categories
    }
    for name, cells in filled.items():
        if numbers[name]:
            columns[name] = _choose_numbers(cells, numbers[name], shown, notation)
        elif all(cell.casefold() in spelling.BOOLEANS for cell in cells.to_numpy()):
            columns[name] = cells.str.casefold().map(spelling.BOOLEANS)
        else:
            columns[name] = _as_dates(cells, notation.day_first)
    table = {name: text[name].spread(columns[name]) for name in text}
    shares = [name for name in shares if numbers[name]]
    note = _("Read the percentages in {columns} as fractions.")
    return table, [note.format(columns=listed_in_a_note(shares))] if shares else []


def _filled(cells: pd.Series) -> pd.Series:
    """The cells that hold a value. Among numbers, even Na and Nan mean that there is none."""
    texts = cells.to_numpy()
    short = {text for text in texts if len(text) < 5}
    marks = {text for text in short if text.casefold() in spelling.NOTHING}
    words = {mark for mark in marks if not spelling.is_nothing(mark)}
    if words and not ((rest := set(texts) - marks) and all(map(spelling.is_number, rest))):
        marks -= words
    return cells[~cells.isin(marks)] if marks else cells


def _are_percentages(cells: pd.Series) -> bool:
    return len(cells) > 0 and all(cell.endswith(("%", "％")) for cell in cells)


def _as_numbers(cells: pd.Series, marks: str, are_percentages: bool) -> Readings:
    if len(cells) == 0:
        return {".": cells.astype(float)}
    # One string for the whole column is far quicker to rewrite than each cell.
    texts = cells.tolist()
    written = "\0".join(texts)
    joined = written if written.isascii() else written.translate(TO_ASCII)
    if are_percentages:
        joined = re.sub(" ?%(?=\0|$)", "e-2", joined)
    texts, readings = texts if joined == written else joined.split("\0"), {}
    for mark in marks if "." in joined or "," in joined else marks[0]:
        # With no other characters, `float` accepts just what the pattern does, and is quicker.
        is_python = mark == "." and not joined.translate(UNGROUPED)
        if is_python or all(map(NUMBER[mark].fullmatch, texts)):
            plain = joined.translate(str.maketrans(mark, ".", "., '’".replace(mark, "")))
            # Whole numbers stay whole, since a float would round those past 2⁵³.
            kind = float if any(sign in plain for sign in ".eE") else int
            with suppress(ValueError):
                values = list(map(kind, texts if plain == joined else plain.split("\0")))
                # NumPy is far quicker to convert a list, but may make floats of huge integers.
                is_safe = kind is float or max(map(abs, values)) < 2**63
                readings[mark] = pd.Series(np.array(values) if is_safe else values, cells.index)
    return readings


def _marks_shown(
    filled: dict[str, pd.Series], numbers: dict[str, Readings], separator: str
) -> set[str]:
    """The decimal marks that some column proves: 12,5 shows how the others mean 1,234."""
    if not separator or all(len(readings) < 2 for readings in numbers.values()):
        return set()
    return {
        mark
        for name, readings in numbers.items()
        for mark in readings
        if len(readings) == 1
        and filled[name].str.contains("[.,]").any()
        and (separator == "," or not all(map(PERHAPS_NO_DECIMAL.fullmatch, filled[name])))
    }


def _choose_numbers(
    cells: pd.Series, readings: Readings, shown: set[str], notation: Notation
) -> pd.Series:
    if len(readings) == 1:
        return next(iter(readings.values()))
    doubtful = cells[readings["."] != readings[","]]
    if notation.decimal or len(doubtful) == 0:
        return readings[notation.decimal or "."]
    if notation.separator == ",":
        # Between commas, "1,2" is as likely to be a list as a number, and so settles nothing.
        if shown == {"."} or not (shown or doubtful.str.contains(",").any()):
            return readings["."]
    elif len(shown) == 1:
        # 1.250 beside 980 looks like thousands, whatever other columns use the point for.
        (mark,) = shown
        if len(doubtful) == len(cells) or mark not in doubtful.iloc[0]:
            return readings[mark]
    row = doubtful.index[0]
    raise ValueError(
        f"{doubtful[row]!r} in column {cells.name!r}, at row {row}, could be "
        f"{readings['.'][row]} or {readings[','][row]}. Tell load_table the file's decimal mark: "
        'decimal="." for the first, or decimal="," for the second.'
    )


def _as_dates(cells: pd.Series, day_first: bool | None) -> pd.Series:
    """The column as dates if they all are, and otherwise as it is."""
    # pandas takes these two words for the present moment, whatever the format.
    if not all(map(spelling.is_date, cells.iloc[:10])) or cells.isin(["now", "today"]).any():
        return cells.infer_objects()
    formats = UNMISTAKABLE + DAY_FIRST * (day_first in (None, True)) + MONTH_FIRST * (not day_first)
    formats = [date + clock for date in formats for clock in CLOCKS]
    zoned = {bool(ZONE.search(cell)) for cell in cells.to_numpy()}
    if all(map(YEAR_FIRST.fullmatch, cells.to_numpy())) and len(zoned) == 1:
        formats = ["ISO8601"]
    readings = []
    for spelt in formats:
        with suppress(ValueError):
            readings.append(pd.to_datetime(cells, format=spelt, utc=True in zoned, cache=False))
    if not readings:
        return cells.infer_objects()
    doubtful = cells[readings[0] != readings[-1]]
    if len(doubtful):
        row = doubtful.index[0]
        raise ValueError(
            f"{doubtful[row]!r} in column {cells.name!r}, at row {row}, could be "
            f"{readings[0][row]:%d %B} or {readings[-1][row]:%d %B}. Tell load_table which: "
            "day_first=True for the first, or day_first=False for the second."
        )
    return readings[0]
