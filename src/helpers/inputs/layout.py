"""Tell a table's rows apart: titles, the header, data, and summaries such as an average."""

import re
from collections import Counter
from itertools import groupby, islice, pairwise
from unicodedata import normalize

import numpy as np

from helpers.inputs import spelling
from helpers.inputs.grid import Grid
from helpers.language import _

LAST_HEADER = 30  # counting only rows that hold anything
SAMPLE = 20
YEAR = re.compile(r"(1[89]|20)\d\d")

TOTALS = {"total", "totals", "grandtotal", "subtotal", "summe", "gesamt", "合計"}
SUMMARIES = TOTALS | {
    *("sum", "mean", "average", "averages", "avg", "classaverage", "median", "variance"),
    *("standarddeviation", "stdev", "stddev", "standarderror"),
    *("mittelwert", "durchschnitt", "standardabweichung", "moyenne", "écarttype", "promedio"),
    *("平均", "平均値", "平均点", "中央値", "標準偏差"),
}
SPREADS = {"sd", "std"}
# These are also names of people, places and grades, so they count only beside one of those.
PERHAPS_SUMMARIES = SPREADS | {
    *("se", "sem", "var", "min", "max", "minimum", "maximum", "range", "mode", "count", "n"),
    *("最大", "最小", "最大値", "最小値"),
}


def plain(heading: str) -> str:
    """A heading without its case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", normalize("NFKC", heading).casefold())


def quoted(cells: list[str], most: int = 3) -> str:
    """The start of a row, for a message."""
    return ", ".join(repr(cell[:40]) for cell in islice(filter(None, cells), most))


def left_out(number: int, row: list[str]) -> str:
    """The note on a row that is not data."""
    return _("Left out row {number}: {cells}.").format(number=number, cells=quoted(row))


def below_header(grid: Grid, header: int) -> tuple[Grid, list[str]]:
    """The data, and notes on the rest: titles, and what repeats the top, as on a second page."""
    top = grid.only(grid.numbers <= header)
    # A row of numbers may equal a header of numbers by chance.
    repeatable = {tuple(row) for row in top.rows.values() if any(map(_is_word, row))}
    familiar = grid.only(np.flatnonzero(np.isin(grid.codes, top.codes).all(axis=1))).rows
    rest = [n for n, row in familiar.items() if n <= header or tuple(row) in repeatable]
    body = grid.only(np.isin(grid.numbers, rest, invert=True))
    return body, [left_out(n, familiar[n]) for n in rest if n != header]


def summary_rows(labels: dict[int, str]) -> list[int]:
    """Which of these successive rows have the labels of summaries, such as Average and SD."""
    words = {number: plain(re.sub(r"\(.*\)", "", label)) for number, label in labels.items()}
    found, known = [], SUMMARIES | PERHAPS_SUMMARIES
    for _is_known, group in groupby(words, lambda number: words[number] in known):
        run = list(group)
        said = {words[number] for number in run}
        if said & SUMMARIES:
            is_a_name = words[run[0]] in ("min", "max") and not {"min", "max"} <= said
            found += run[is_a_name:]
    return found


def find_header(grid: Grid) -> int:
    """The row of names, below any title. If it is in doubt, an error says why."""
    rows = grid.only(slice(LAST_HEADER + SAMPLE)).rows
    numbers, top = list(rows), list(rows.values())
    k = _count_titles(numbers, top)
    number, names, below = numbers[k], top[k], top[k + 1 :][:SAMPLE]
    if below and len(names) >= len(below[0]) and _is_data(names, below):
        raise ValueError(
            f"Row {number}, {quoted(names, 8)}, looks like data, so the file seems to have no "
            "header. Add a row of names, or pass header_row=0 to have the columns numbered. If "
            f"that row is the header, pass header_row={number}."
        )
    second = _above_values(below[0], below[1:]) if below else []
    words = list(filter(_is_word, second))
    if len(words) > 1 and words == list(filter(None, second)) and below[0] != names:
        raise ValueError(
            f"Row {numbers[k + 1]}, {quoted(below[0], 8)}, has words where the rows below have "
            "numbers. If it holds units, delete it. Otherwise say which row has the columns' "
            f"names: header_row={numbers[k + 1]} or header_row={number}."
        )
    return number


def _count_titles(numbers: list[int], top: list[list[str]]) -> int:
    """How many rows are too narrow for the table or stand apart from it, if a header follows."""
    for k, row in enumerate(top[:-1][:LAST_HEADER]):
        below = top[k + 1 :][:SAMPLE]
        filled = Counter(j for each in below for j, cell in enumerate(each) if cell)
        # pandas and R save their row labels as a first column with no name.
        if any(j and count > len(below) / 2 and not _at(row, j) for j, count in filled.items()):
            continue
        if len(below) > 1 and numbers[k] + 1 < numbers[k + 1] == numbers[k + 2] - 1:
            next_heads = _above_values(below[0], below[1:])
            if next_heads and all(map(_is_word, next_heads)):
                continue
        are_lines = all(sum(map(bool, title)) == 1 for title in top[:k])
        is_header = (are_lines or _above_values(row, below)) and not _is_data(row, below)
        return k if is_header else 0
    return 0


def _is_data(row: list[str], below: list[list[str]]) -> bool:
    """Whether the row is of a kind with those below it."""
    heads = _above_values(row, below)
    if not heads:
        return any(cell and cell == _at(each, j) for each in below for j, cell in enumerate(row))
    are_years = len(heads) > 1 and all(map(YEAR.fullmatch, heads))
    if are_years and not any(map(YEAR.fullmatch, below[0])):
        return False
    if _rises(heads) and not any(_rises(_above_values(each, below)) for each in below[:3]):
        return False  # doses or times, as the names of columns
    is_from_pandas = row == ["", *map(str, range(len(row) - 1))]
    return any(heads) and not any(map(_is_word, heads)) and not is_from_pandas


def _rises(cells: list[str]) -> bool:
    """Whether these are numbers in order, and too many for that to be chance."""
    keys = list(map(spelling.meaning, cells))
    return len(keys) > 5 and all(a < b and b[0] == 0 for a, b in pairwise(keys))


def _above_values(row: list[str], below: list[list[str]]) -> list[str]:
    """The row's cells in the columns that hold mostly numbers or dates."""
    votes: Counter[int] = Counter()
    for each in below:
        for j, cell in enumerate(each):
            votes[j] += 0 if spelling.is_nothing(cell) else -1 if _is_word(cell) else 2
    return [_at(row, j) for j, vote in votes.items() if vote > 0]


def _is_word(cell: str) -> bool:
    is_value = spelling.is_number(cell.removesuffix("%")) or spelling.is_date(cell)
    return not (is_value or spelling.is_nothing(cell) or cell.casefold() in spelling.BOOLEANS)


def _at(row: list[str], j: int) -> str:
    return row[j] if j < len(row) else ""
