"""`load_table`: a saved table as a data frame, with a name and a type for each column."""

import logging
from collections import Counter
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.inputs import layout
from helpers.inputs.cells import Notation, TextColumn, read_cells
from helpers.inputs.grid import Grid, Rows, read_grid
from helpers.inputs.messages import counted, listed
from helpers.inputs.spelling import is_number
from helpers.language import ngettext

MOST_NOTES = 10
MOST_SUMMARIES = 20


def load_table(
    file: str | PathLike[str],
    *,
    header_row: int | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    categories: Iterable[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a workbook, or text with commas, semicolons, tabs, bars or spaces between its columns.

    Each column becomes numbers, booleans, dates or text, and 12% becomes 0.12. Rows keep the
    numbers that a spreadsheet shows. Empty cells and marks such as NA are missing values. A title
    or a repeated header is left out, with a message.

    What the file itself does not settle is an error that names the option to pass: `header_row`
    (counted from 1, or 0 if there is none), `decimal` ("." or ",") for 1,234, and `day_first` for
    01/02/2024. The columns named in `categories` are labels, whatever they look like. `sheet`
    chooses among a workbook's tables, and `encoding` overrules a guess that a message reports.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = pathlib.Path(folder, "flats.csv")
    ...     _ = file.write_text("town;rent\\nBonn;1.250,50\\nUlm;980")
    ...     load_table(file)
       town    rent
    2  Bonn  1250.5
    3   Ulm   980.0
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    path = Path(file).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {str(path)!r}. Python is in {Path.cwd()}.")
    grid = read_grid(path, encoding=encoding, sheet=sheet, spaces=True)
    header = layout.find_header(grid) if header_row is None else header_row
    names = grid.only(grid.numbers == header).rows.get(header)
    if header != 0 and not names:
        raise ValueError(f"header_row is {header_row!r}, but there is nothing in that row.")
    body, left_out = layout.below_header(grid, header)
    text = _by_column(body, header, names)
    labels = [categories] if isinstance(categories, str) else list(categories)
    if unknown := [name for name in labels if name not in text]:
        raise ValueError(f"categories has {listed(unknown)}, but the columns are {listed(text)}.")
    columns, changes = read_cells(text, labels, Notation(grid.separator, decimal, day_first))
    table = pd.DataFrame(columns, body.numbers, copy=False)
    _check_no_summaries(table)
    if len(left_out) > MOST_NOTES:
        count = len(left_out) - MOST_NOTES
        more = ngettext("Left out {count:,} more row.", "Left out {count:,} more rows.", count)
        left_out[MOST_NOTES:] = [more.format(count=count)]
    for note in grid.notes + left_out + changes:
        logging.getLogger(__name__).warning("%s: %s", path.name, note)
    return table


def _by_column(body: Grid, header: int, names: list[str] | None) -> dict[str, TextColumn]:
    """The rows as text, under the header's names or else under numbers."""
    if not body.codes.size:
        raise ValueError(f"There are no rows below the header, {listed(names or [])}.")
    used = {j for j, column in enumerate(body.codes.T) if column.any()}
    names = names or [f"column{j + 1}" * (j in used) for j in range(body.widths.max())]
    # pandas and R save their row labels as a first column with no name.
    named = {0} | {j for j, name in enumerate(names) if name}
    width = max(named) + 1
    if not used <= named:
        _refuse_header(header, names, body.rows, used - named)
    for number, row in body.only(body.widths < width).rows.items():
        raise ValueError(
            f"Row {number} has {counted(len(row), 'cell')}, {listed(row)}, where the table "
            f"has {width} columns. Complete it, or delete it if it is not data."
        )
    kept = [j for j in sorted(named) if names[j] or j in used]
    if repeated := [name for name, count in Counter(names[j] for j in kept).items() if count > 1]:
        raise ValueError(
            f"Row {header} has duplicate columns named {listed(repeated)}. Rename them."
        )
    return {names[j]: TextColumn.of(body, j, names[j]) for j in kept}


def _refuse_header(first: int, names: list[str], body: Rows, unnamed: set[int]) -> None:
    j = min(unnamed)
    filled = [number for number, row in body.items() if j < len(row) and row[j]]
    if j >= len(names) and len(filled) < len(body) / 2:
        raise ValueError(
            f"Row {filled[0]} has more cells than the header: {listed(body[filled[0]])}. A value "
            "that holds the separator, such as 1,5 between commas, needs quotation marks."
        )
    fullest = max(body, key=lambda number: sum(map(bool, body[number])))
    has_numbers = any(map(is_number, body[fullest]))
    advice = "with header_row" if has_numbers else f"as in header_row={fullest}"
    raise ValueError(
        f"Row {first}, {listed(filter(None, names))}, has no name for column {j + 1}. If it is a "
        "title above the header, delete it or tell load_table where the names are, "
        f"{advice}. If it is the header, give every column a name, and put "
        "quotation marks round values that hold the separator."
    )


def _check_no_summaries(table: pd.DataFrame) -> None:
    """Refuse rows that sum up the others, which would be fitted as more points."""
    numbers = table.select_dtypes("number").to_numpy(float)
    # The last row with a number in it, since a footnote may follow.
    end = len(table) - np.isnan(numbers[::-1]).all(axis=1).argmin()
    last, numbers = table.index[end - 1], numbers[:end, ~np.isnan(numbers[end - 1])]
    above, final = numbers[:-1], numbers[-1]
    for name, column in table.items():
        if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
            continue
        lone = column.drop_duplicates(keep=False).dropna().astype(str)
        if lone.empty:
            continue
        bottom = {row: lone.get(row, "") for row in table.index[:end][-MOST_SUMMARIES:]}
        marked = layout.summary_rows(bottom)
        if last not in marked:
            # Higher up, "average" is an ordinary label.
            words = lone.str.casefold().str.rstrip(":").str.replace(" ", "")
            marked = list(lone.index[words.isin(layout.TOTALS)])
        is_spread = layout.plain(bottom[last]) in layout.SPREADS and len(final) and len(above) > 1
        if is_spread and np.allclose(pd.DataFrame(above).std(), final, 0.05):
            marked = marked or [last]
        if marked:
            raise ValueError(
                f"Row{'s' * (len(marked) > 1)} {listed(marked)}, marked {listed(lone[marked])}, "
                "would be fitted as data. Delete totals and other summaries from the file. If "
                f"these are data, pass categories=[{name!r}]."
            )
    # With only a few terms, a sum could be a coincidence.
    is_sum = ((abs(above) > 0).sum(0) > 3) & np.isclose(np.nansum(above, 0), final, 1e-6, 0)
    if len(is_sum) and is_sum.all():
        raise ValueError(
            f"Row {last} holds the totals of the rows above it. Delete it from the file, or move "
            "it up if it is a point."
        )
