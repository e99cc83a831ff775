"""View a list, an array or any library's table as a pandas DataFrame, and check its rows."""

from collections.abc import Iterator

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from helpers.inputs.columns import Column, Input, unnamed_columns
from helpers.inputs.messages import listed, rows
from helpers.inputs.spelling import in_order


def as_frame(data: Input, name: str) -> pd.DataFrame:
    """Any table as a DataFrame, whose columns are labelled 0, 1, ... if they had no names."""
    frame = to_pandas(data, name)
    if not isinstance(frame, pd.DataFrame):
        _check_tabular(frame, name)
        frame = pd.DataFrame(frame)
    if len(frame) == 0:
        raise ValueError(f"{name} has no rows.")
    if not frame.columns.is_unique:
        repeated = frame.columns[frame.columns.duplicated()].unique()
        raise ValueError(f"{name} has duplicate columns named {listed(repeated)}. Rename them.")
    return frame


def split_columns(data: Input, name: str) -> tuple[int, list[tuple[Column, pd.Series]]]:
    """The number of rows, and each column under its own name or else a made-up one."""
    frame = as_frame(data, name)
    if frame is data or has_names(frame):
        columns = [Column(label, str(label)) for label in frame.columns]
    else:
        columns = list(unnamed_columns(name, frame.shape[1]))
    entries = (_without_arrow(series) for _, series in frame.items())
    return len(frame), list(zip(columns, entries, strict=True))


def to_pandas(data: Input, name: str) -> Input:
    """Another library's frame or series as pandas would hold it, and anything else as it is."""
    if isinstance(data, np.ndarray | list | pd.Series | pd.DataFrame | pd.Index) or np.isscalar(
        data
    ):
        return data
    if isinstance(data, dict):
        return {label: _by_position(column, name) for label, column in data.items()}
    table = nw.from_native(data, pass_through=True, allow_series=True)
    if isinstance(table, nw.LazyFrame):
        raise ValueError(f"{name} is a query that has not been run. Collect its rows first.")
    if isinstance(table, nw.DataFrame):
        return pd.DataFrame({label: _entries(table[label]) for label in table.columns})
    if isinstance(table, nw.Series):
        return pd.Series(_entries(table), name=table.name or None)
    # Narwhals takes Arrow's record batches and arrays only as tables and chunked arrays.
    if hasattr(data, "__arrow_c_stream__"):
        return to_pandas(nw.from_arrow(data, backend="pyarrow"), name)
    if hasattr(data, "__arrow_c_array__"):
        return to_pandas(nw.new_series("", data, backend="pyarrow"), name)
    return data


def unwrapped(data: Input) -> Input:
    """The NumPy array inside a Series, if it has one, and otherwise the data as it is."""
    has_array = isinstance(data, pd.Series) and isinstance(data.dtype, np.dtype)
    return data.values if has_array else data


def has_names(frame: pd.DataFrame) -> bool:
    """Whether the columns have labels other than the 0, 1, ... that pandas makes up."""
    return list(frame.columns) != list(range(frame.shape[1]))


def check_same_index(**inputs: Input) -> None:
    """Refuse pandas objects whose rows could be paired either by label or by position."""
    indexes = []
    for name, data in inputs.items():
        parts = {name: data}
        if isinstance(data, dict):
            parts = {f"{name}[{label!r}]": column for label, column in data.items()}
        indexes += [
            (k, v.index) for k, v in parts.items() if isinstance(v, pd.Series | pd.DataFrame)
        ]
    for name, index in indexes[1:]:
        first_name, first = indexes[0]
        if not index.equals(first):
            raise ValueError(
                f"{first_name} and {name} have different indexes, so it is not clear which rows "
                f"belong together. Pass {name}.loc[{first_name}.index] to pair them by label, or "
                f"{name}.to_numpy() to pair them by position."
            )


def check_present(series: pd.Series, where: str) -> None:
    """Refuse NaN, NaT, None, `pd.NA`, masked and infinite entries, naming their rows."""
    absent = series.isna().to_numpy()
    if series.dtype == object:
        absent = absent | np.array([entry is np.ma.masked for entry in series])
    if absent.any():
        raise ValueError(
            f"There are missing values (NaN) in {where}, at {rows(series.index[absent])}. "
            "Fill them in, or drop those rows, as DataFrame.dropna does."
        )
    if isinstance(series.dtype, pd.StringDtype):
        return
    entries = series.to_numpy()
    if series.dtype == object:
        nested = series[[isinstance(entry, list | dict | set | np.ndarray) for entry in entries]]
        if len(nested):
            raise ValueError(
                f"Each entry of {where} must be one value, but it holds {nested.iloc[0]!r} at "
                f"{rows(nested.index[:1])}."
            )
    if entries.dtype.kind in "fO":
        infinite = (entries == np.inf) | (entries == -np.inf)
        if infinite.any():
            raise ValueError(
                f"There are infinite values in {where}, at {rows(series.index[infinite])}."
            )


def _entries(column: nw.Series) -> Input:
    """One column's values with no index, keeping their digits, time zone and declared order."""
    dtype = column.dtype
    if isinstance(dtype, nw.Enum):
        return pd.Categorical(column.to_list(), dtype.categories)
    if isinstance(dtype, nw.Categorical):
        # Only Arrow declares an order outside an Enum, and narwhals does not pass that order on.
        if column.implementation.is_pyarrow() and nw.is_ordered_categorical(column):
            return column.to_native().to_pandas().array
        labels = column.to_list()
        return pd.Categorical(labels, in_order(set(labels) - {None}))
    if isinstance(dtype, nw.Datetime) and dtype.time_zone:
        return pd.DatetimeIndex(column.to_numpy(), tz="UTC").array
    if dtype.is_float() or dtype in (nw.Int64, nw.Date, nw.Datetime, nw.Duration):
        return column.to_numpy()
    return pd.Series(column.to_list()).array


def _by_position(column: Input, name: str) -> Input:
    """A column of a dict, without an index that pandas would use to reorder it."""
    converted = to_pandas(column, name)
    is_foreign = converted is not column and isinstance(converted, pd.Series)
    return converted.array if is_foreign else converted


def _without_arrow(series: pd.Series) -> pd.Series:
    if not isinstance(series.dtype, pd.ArrowDtype):
        return series
    return to_pandas(series.array.__arrow_array__(), "").set_axis(series.index)


def _check_tabular(data: Input, name: str) -> None:
    if data is None or np.isscalar(data) or isinstance(data, set | Iterator):
        raise ValueError(f"{name} must be a list, an array or a data frame, not {data!r}.")
    if hasattr(data, "toarray"):
        raise ValueError(f"{name} is a sparse matrix. Pass {name}.toarray().")
    if getattr(data, "ndim", 1) not in (1, 2):
        raise ValueError(f"{name} must have one row for each point, but has shape {data.shape}.")
    if isinstance(data, dict):
        check_same_index(**{name: data})
    if isinstance(data, list | tuple):
        widths = {len(row) for row in data if isinstance(row, list | tuple)}
        if len(widths) > 1:
            raise ValueError(
                f"The rows of {name} have different lengths: {listed(sorted(widths))}."
            )
