"""The one reader of people's tables: a text file or a workbook becomes rows of text."""

import csv
import io
import itertools
import math
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from statistics import mode
from typing import Any
from unicodedata import normalize

import charset_normalizer
import numpy as np
from numpy.typing import NDArray
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from helpers.inputs.messages import listed, listed_in_a_note
from helpers.inputs.spelling import is_number
from helpers.language import _

Rows = dict[int, list[str]]  # those that hold anything, by their number in a spreadsheet

MOST_BYTES = 200_000_000
MOST_CELLS = 25_000_000
UNPACKED = 5  # how much larger than the limit a workbook's contents may be
ENCODINGS = ["utf_8", "utf_16", "cp932", "cp1252"]  # what Excel saves
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .ods begin, and .xls
SEPARATORS = "\t;|,"  # a tie goes to the earlier, since commas also occur in numbers and text
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\t;, ]*\n', re.IGNORECASE)
NOT_SPACED = re.compile(r"[\t;|]|(?<!\d),|,(?!\d)")


@dataclass(frozen=True)
class Grid:
    """A file's cells, and what its owner should know of how they were read.

    A text is held once, however many cells have it, so that it need be examined only once.
    """

    texts: NDArray[np.object_]  # the empty one comes first
    codes: NDArray[np.int32]  # for each row that holds anything, its cells' places in `texts`
    numbers: NDArray[np.intp]  # of those rows, in a spreadsheet
    widths: NDArray[np.intp]  # of those rows, before they were padded with empty cells
    separator: str = ""  # none in a workbook
    notes: list[str] = field(default_factory=list)

    @cached_property
    def rows(self) -> Rows:
        rows = zip(self.numbers.tolist(), self.codes, self.widths, strict=True)
        return {number: self.texts[codes[:width]].tolist() for number, codes, width in rows}

    def only(self, rows: NDArray[Any] | slice) -> "Grid":
        """Some of the rows."""
        codes, numbers, widths = self.codes[rows], self.numbers[rows], self.widths[rows]
        return replace(self, codes=codes, numbers=numbers, widths=widths)


def read_grid(
    file: Path,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    spaces: bool = False,
    most_bytes: int = MOST_BYTES,
) -> Grid:
    """The cells, without spaces round them. With `spaces`, a space may be the separator."""
    if file.stat().st_size > most_bytes:
        raise ValueError(f"The file is larger than the limit of {most_bytes / 1e6:g} MB.")
    content = file.read_bytes()
    if content.startswith(WORKBOOKS):
        grid = _read_workbook(content, sheet, most_bytes)
    elif sheet is not None:
        raise ValueError(f"The file is not a workbook, so it has no sheet {sheet!r}.")
    else:
        grid = _read_text(*_decode(content, encoding), spaces)
    if not grid.codes.size:
        raise ValueError("The file is empty.")
    return grid


def _decode(content: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a note if its encoding is a guess."""
    advice = 'Save it as "CSV UTF-8", or give its encoding, such as cp1250 or utf-16-le.'
    if encoding:
        try:
            return content.decode(encoding), []
        except LookupError:
            raise ValueError(f"There is no encoding called {encoding!r}.") from None
        except UnicodeError:
            raise ValueError(f"The file is not text in {encoding}. {advice}") from None
    readings = charset_normalizer.from_bytes(
        content, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    # Valid UTF-8 is no accident, however odd it looks. In a tie, "°C" beats cp932's "ｰC".
    ranked = sorted(readings, key=lambda reading: reading.encoding)
    best = min(ranked, key=lambda reading: (reading.encoding != "utf_8", reading), default=None)
    if best is None or (best.encoding.startswith("cp") and best.chaos >= 1):
        raise ValueError(f"The file is not text in an encoding that is known. {advice}")
    text = str(best)
    sample = best.encoding.startswith("cp") and re.search(r"\w{0,20}[^\0-\x7f]\w{0,20}", text)
    if not sample:
        return text, []
    return text, [
        _("Read it as {encoding}. If {word!r} is misspelt, give its encoding.").format(
            encoding=best.encoding, word=sample[0]
        )
    ]


def _read_text(text: str, notes: list[str], spaces: bool) -> Grid:
    if text.count("\0") > len(text) / 10 or "\0" in text[:2]:
        raise ValueError('This is not plain text. Save it as "CSV UTF-8", or give its encoding.')
    text = _cleaned(text.lstrip("\ufeff"))
    if declared := SEPARATOR_LINE.match(text):
        separator, text = declared[1], text[declared.end() :]
    elif spaces and _is_spaced(text[:50_000]):
        separator, notes = " ", [*notes, _("Took spaces to separate the columns.")]
    else:
        # csv.Sniffer gives up on a table with a title, or with one short row.
        separator = max(SEPARATORS, key=lambda each: _agreement(text[:50_000], each))
    _check_cells(text.count(separator) * (separator != " ") + text.count("\n"))
    # Unless strict, a quotation mark that is never closed would swallow the rows below it.
    return replace(_gather(_split(text, separator, strict=True)), separator=separator, notes=notes)


def _gather(rows: Iterable[list[str]]) -> Grid:
    """The rows that hold anything."""
    lengths, known = [], defaultdict(itertools.count(1).__next__, {"": 0})

    def measured(row: list[str]) -> list[str]:
        lengths.append(len(row))
        return row

    cells = map(str.strip, itertools.chain.from_iterable(map(measured, rows)))
    try:
        flat = np.fromiter(map(known.__getitem__, cells), np.int32)
    except csv.Error as error:
        raise ValueError(f"Check the quotation marks in row {len(lengths) + 1}: {error}.") from None
    widths = np.array(lengths, np.intp)
    row_of_cell = np.arange(len(widths)).repeat(widths)
    is_filled = np.bincount(row_of_cell, flat, len(widths)) > 0
    widths = widths[is_filled]
    places = np.arange(widths.max(initial=0))
    _check_cells(len(widths) * len(places))
    codes = np.zeros((len(widths), len(places)), np.int32)
    codes[places < widths[:, None]] = flat[is_filled[row_of_cell]]
    return Grid(np.fromiter(known, object), codes, np.flatnonzero(is_filled) + 1, widths)


def _split(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _agreement(text: str, separator: str) -> int:
    """The most rows of one width that this separator gives."""
    widths = Counter(map(len, _split(text, separator)) if separator in text else ())
    return max((count for width, count in widths.items() if width > 1), default=0)


def _is_spaced(text: str) -> bool:
    """Whether most lines have equally many words, with numbers among them."""
    if NOT_SPACED.search(text) or not text.strip(' "\n'):
        return False
    lines = [words for line in _split(text, " ") if (words := list(filter(None, line)))]
    width = mode(map(len, lines))
    alike = [list(map(is_number, words)) for words in lines if len(words) == width > 1]
    if len(alike) <= len(lines) / 2:
        return False
    # Below a first line of another length, "1 200" is one number unless a header comes first.
    return any(map(any, alike)) if len(lines[0]) == width else all(alike[-1]) and not any(alike[0])


def _read_workbook(content: bytes, name: str | None, most_bytes: int) -> Grid:
    """The sheet of this name, or else the only visible one that holds a table."""
    try:
        if content.startswith(b"PK"):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist)
            if unpacked > UNPACKED * most_bytes:
                limit = UNPACKED * most_bytes / 1e6
                raise ValueError(f"The workbook unpacks to more than the limit of {limit:g} MB.")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if name is not None and name not in book.sheet_names:
            raise ValueError(f"There is no sheet {name!r} among {listed(book.sheet_names)}.")
        shown = [
            each.name
            for each in book.sheets_metadata
            if (each.typ, each.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        ]
        sheets = {each: _read_sheet(book, each) for each in ([name] if name else shown)}
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(f"The file cannot be opened as a workbook: {error}.") from None
    filled = [each for each in sheets if sheets[each].codes.size]
    # A cover or a page of notes has one cell in each row.
    tables = [each for each in filled if (sheets[each].codes > 0).sum(axis=1).max() > 1]
    if len(tables or filled) > 1:
        raise ValueError(
            f"The workbook has tables on the sheets {listed(tables or filled)}. Save the one that "
            "you mean in a file of its own or, to load_table, name it with sheet=."
        )
    if len(filled) > 1:
        note = _("Read the sheet {sheet!r}, of {sheets}.")
        notes = [note.format(sheet=tables[0], sheets=listed_in_a_note(filled))]
        return replace(sheets[tables[0]], notes=notes)
    return sheets[filled[0]] if filled else _gather([])


def _read_sheet(book: CalamineWorkbook, name: str) -> Grid:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    _check_cells(math.prod(last + 1 for last in sheet.end or ()))
    return _gather(list(map(_as_text, row)) for row in sheet.to_python(skip_empty_area=False))


def _cleaned(text: str) -> str:
    """Without differences that cannot be seen."""
    text = text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    return normalize("NFC", text.replace("\N{NO-BREAK SPACE}", " "))


def _as_text(value: object) -> str:
    if not isinstance(value, float):
        return _cleaned(str(value))
    text = repr(value).removesuffix(".0")
    return f"{text}0" if text[-4:-3] == "." else text  # 1.2340 cannot be taken for 1234


def _check_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise ValueError(f"The table has about {count:,} cells, and the limit is {MOST_CELLS:,}.")
