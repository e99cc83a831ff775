"""Read a column of labels, and refuse text that only looks like one."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, islice
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype

from helpers.inputs import spelling
from helpers.inputs.frames import check_present
from helpers.inputs.messages import listed, rows

Codes = NDArray[np.intp]

DECLARE = (
    'declare the column with .astype("category"), or name it in the categories= of load_table.'
)


def is_declared(series: pd.Series) -> bool:
    """Whether the reader has said that these are categories, whatever they look like."""
    return isinstance(series.dtype, pd.CategoricalDtype)


def holds_labels(series: pd.Series) -> bool:
    """Whether the column is all text or is declared to be categories."""
    return is_declared(series) or (series.dtype.kind == "O" and infer_dtype(series) == "string")


def read_levels(series: pd.Series, where: str) -> tuple[list[Any], Codes]:
    """The labels that occur, in order, and each row's position among them."""
    check_present(series, where)
    if series.dtype == object and len({isinstance(label, str) for label in series}) > 1:
        raise ValueError(f"{where} mixes text with other labels: {listed(series.unique())}.")
    if is_declared(series) or not holds_labels(series):
        codes, found = pd.factorize(series, sort=True)
        return list(found), codes
    codes, found = pd.factorize(series)
    labels = list(map(str, found))
    levels = spelling.in_order(labels)
    _check_no_gaps(series, levels, where)
    _check_one_spelling(levels, where)
    return levels, _positions(labels, levels)[codes]


def find_levels(series: pd.Series, levels: Sequence[Any], where: str) -> Codes:
    """Each row's position among labels that were met before."""
    check_present(series, where)
    codes, found = pd.factorize(series)
    positions = _positions(found, levels)
    if unseen := list(found[positions < 0]):
        raise ValueError(
            f"The fit has never seen {_spelt(unseen, levels)}, which is in {where} at "
            f"{rows(series.index[series.isin(unseen)])}, and so has no weight for it. The "
            f"categories that it knows are {_spelt(levels, unseen)}."
        )
    return positions[codes]


def _positions(labels: Iterable[Any], levels: Sequence[Any]) -> Codes:
    """Where each label is among the levels, or -1."""
    position = {level: k for k, level in enumerate(levels)}
    return np.array([position.get(label, -1) for label in labels])


def check_not_quantities(series: pd.Series, where: str) -> None:
    """Refuse text that is mostly numbers or dates, of which each would become a category."""
    tally = series.value_counts(sort=False)
    counts = dict(islice(((text, n) for text, n in tally.items() if isinstance(text, str)), 1000))

    def are_mostly(test: Callable[[str], bool]) -> bool:
        passed = [n for text, n in counts.items() if test(text)]
        has_most_rows = len(passed) > 1 and sum(passed) >= sum(counts.values()) / 2
        return len(passed) > len(counts) / 2 or has_most_rows

    if are_mostly(spelling.is_date):
        raise ValueError(
            f"There are dates or times held as text in {where}"
            f"{_example(series, spelling.is_date, 'a date')}. Write them all like 2024-01-31, and "
            f"read them with load_table or pandas.to_datetime. If they are categories, {DECLARE}"
        )
    if are_mostly(spelling.is_quantity) and not spelling.are_codes(counts):
        raise ValueError(
            f"There are numbers held as text in {where}"
            f"{_example(series, spelling.is_number, 'a plain number')}. Write them all alike, in "
            "digits 0 to 9 with no units or words, and read them with load_table or "
            f"pandas.to_numeric. If they are categories, {DECLARE}"
        )


def _example(series: pd.Series, test: Callable[[str], bool], kind: str) -> str:
    """An entry to show in a message: if possible, one that kept the rest from being read."""
    strays = series[[isinstance(entry, str) and not test(entry) for entry in series]]
    if len(strays) == 0:
        return f", such as {listed(series.iloc[:1])}"
    return f": {strays.iloc[0]!r} at {rows(strays.index[:1])} is not {kind}"


def _check_no_gaps(series: pd.Series, levels: list[str], where: str) -> None:
    doubtful = spelling.PERHAPS_NOTHING - ({"-"} if "+" in levels else set())
    gaps = [level for level in levels if spelling.is_nothing(level) or level.strip() in doubtful]
    if gaps:
        raise ValueError(
            f"There seem to be missing values, written {listed(gaps)}, in {where}, at "
            f"{rows(series.index[series.isin(gaps)])}. Fill them in, or drop those rows. If that "
            f"is a real category, {DECLARE}"
        )


def _check_one_spelling(levels: list[str], where: str) -> None:
    for _, group in groupby(levels, spelling.meaning):
        alike = list(group)
        if len(alike) > 1:
            raise ValueError(
                f"The labels {_spelt(alike, [])} in {where} differ only in case, spaces or the "
                "way that they are written. If they mean the same, spell them the same. If they "
                f"are different categories, {DECLARE}"
            )


def _spelt(labels: Sequence[Any], others: Sequence[Any]) -> str:
    """The labels, in escapes if two would otherwise look the same, as é's two encodings do."""
    looks = [normalize("NFC", str(label)) for label in {*labels, *others} if isinstance(label, str)]
    if len(set(looks)) == len(looks):
        return listed(labels)
    return listed(labels).encode("ascii", "backslashreplace").decode()
