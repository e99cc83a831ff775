"""Read columns that must be quantities: numbers of any type, booleans, dates and durations."""

from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype

from helpers.inputs.categories import check_not_quantities, is_declared
from helpers.inputs.columns import EPSILON, Array, Column, Input, NumberTable, unnamed_columns
from helpers.inputs.frames import check_present, split_columns, to_pandas, unwrapped
from helpers.inputs.messages import listed, rows
from helpers.inputs.times import TIMES, read_times


def read_table(data: Input, name: str) -> NumberTable:
    """Read one column or several. Dates become seconds since 1970, and durations seconds."""
    if table := plain_table(data, name):
        return table
    n, columns = split_columns(data, name)
    parts = [read_column(series, column, column.place_in(name)) for column, series in columns]
    return side_by_side(parts, n)


def plain_table(data: Input, name: str) -> NumberTable | None:
    """The table, if this is an array with nothing to convert or report, so pandas can be spared."""
    if not (_is_plain(data) and data.ndim in (1, 2) and len(data) and np.isfinite(data).all()):
        return None
    values = np.asarray(data, dtype=float).reshape(len(data), -1)
    return NumberTable(values, list(unnamed_columns(name, values.shape[1])))


def side_by_side(parts: list[tuple[Array, Column]], n: int) -> NumberTable:
    """A table of n rows from its columns."""
    values = np.empty((n, len(parts)), order="F")
    for j, (entries, _) in enumerate(parts):
        values[:, j] = entries
    return NumberTable(values, [column for _, column in parts])


def as_numbers(data: Input, name: str) -> Array:
    """Read a number or an array of any shape, and keep that shape."""
    data = to_pandas(data, name)
    plain = unwrapped(data)
    if isinstance(data, int | float) or (
        type(data) is list and set(map(type, data)) <= {int, float}
    ):
        plain = np.array(data)
    if _is_plain(plain) and plain.size and np.isfinite(plain).all():
        return np.asarray(plain, dtype=float)
    shape = np.shape(data)
    if len(shape) not in (1, 2):
        data = np.ma.ravel(data)
    table = read_table(data, name)
    return (table.values + table.origins).reshape(shape)


def read_column(series: pd.Series, column: Column, where: str) -> tuple[Array, Column]:
    """A column's numbers, and the column with its kind, origin and precision filled in."""
    plain = unwrapped(series)
    if _is_plain(plain) and np.isfinite(plain).all():
        return plain, column
    check_present(series, where)
    if is_declared(series):
        raise ValueError(
            f"There are categories in {where}, where numbers are needed. If they are quantities, "
            "use .astype(float)."
        )
    content = infer_dtype(series)
    if content in TIMES:
        return read_times(series, content, column, where)

    entries = series.to_numpy()
    if entries.dtype.kind not in "biuf":
        _check_real(series, where)
    if content == "decimal" or (content == "integer" and _is_huge(entries)):
        exact = [Fraction(entry) for entry in entries.tolist()]
        origin = min(exact)
        return np.array([float(entry - origin) for entry in exact]), column._replace(origin=origin)
    if entries.dtype.kind == "f":
        column = column._replace(precision=max(EPSILON, float(np.finfo(entries.dtype).eps)))
    return entries.astype(float), column


def _is_plain(data: Input) -> bool:
    """Whether this is an ordinary array that 64-bit floats hold with room to spare."""
    if type(data) is not np.ndarray:
        return False
    if data.dtype.kind in "iu":
        return not _is_huge(data)
    return data.dtype in (np.float64, np.bool_)


def _is_huge(integers: NDArray[Any]) -> bool:
    return max(-int(integers.min(initial=0)), int(integers.max(initial=0))) > 2**51


def _check_real(series: pd.Series, where: str) -> None:
    # NumPy counts a duration as an integer.
    is_real = [
        isinstance(entry, Real | Decimal | np.bool_) and not isinstance(entry, np.timedelta64)
        for entry in series
    ]
    strangers = series[~np.array(is_real)]
    if len(strangers) == 0:
        return
    if not isinstance(strangers.iloc[0], str):
        raise ValueError(
            f"Real numbers are needed in {where}, but it holds {strangers.iloc[0]!r} at "
            f"{rows(strangers.index[:1])}."
        )
    if len(strangers) == len(series):
        check_not_quantities(series, where)
    raise ValueError(
        f"There is text in {where}, where numbers are needed: {listed(strangers, 3)} at "
        f"{rows(strangers.index)}."
    )
