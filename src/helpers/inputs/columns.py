"""What reading a table gives: numbers, and what is known of each column."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers.language import N_

Array = NDArray[np.floating[Any]]
Input = Any  # a number, a list, an array, or any library's series or data frame

NUMBERS = N_("numbers")
CATEGORIES = N_("categories")
DURATIONS = N_("durations")
DATES = N_("dates")
ZONED_DATES = N_("dates with a time zone")
EPSILON = float(np.finfo(float).eps)


class Column(NamedTuple):
    """What is known of a column besides its values."""

    label: Hashable  # None unless the reader named it
    name: str
    kind: str = NUMBERS
    # A float holds 16 digits and a timestamp can need 19, so such a column is stored as its
    # distances from an exact origin.
    origin: Fraction | int = 0
    precision: float = EPSILON

    def place_in(self, table: str) -> str:
        """Where the column is, for a message."""
        return table if self.name == table.lower() else f"column {self.name!r} of {table}"


@dataclass(frozen=True)
class NumberTable:
    """Finite numbers, one row for each point, measured from each column's origin."""

    values: Array
    columns: list[Column]

    @property
    def origins(self) -> Array:
        return np.array([float(column.origin) for column in self.columns])

    def only(self, rows: NDArray[Any] | slice) -> "NumberTable":
        """Some of the rows."""
        return NumberTable(self.values[rows], self.columns)

    def from_zero(self) -> "NumberTable":
        """Measured from zero, as they must be in a model with no bias to absorb an origin."""
        columns = [column._replace(origin=0) for column in self.columns]
        return NumberTable(self.values + self.origins, columns)


@lru_cache
def unnamed_columns(table: str, count: int) -> Sequence[Column]:
    """Columns called x, or x1, x2, ..."""
    suffixes = [""] if count == 1 else map(str, range(1, count + 1))
    return tuple(Column(None, table.lower() + suffix) for suffix in suffixes)
