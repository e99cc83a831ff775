"""From the reader's columns to the model's: each category becomes a column of 0s and 1s."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.inputs.categories import (
    DECLARE,
    Codes,
    check_not_quantities,
    find_levels,
    holds_labels,
    is_declared,
    read_levels,
)
from helpers.inputs.columns import CATEGORIES, Array, Column, Input, NumberTable
from helpers.inputs.frames import check_present, split_columns
from helpers.inputs.messages import counted, listed
from helpers.inputs.quantities import plain_table, read_column, side_by_side

# Newton's method holds a square matrix with a row for each weight.
MAX_WEIGHTS = 5000
# The 0s and 1s that stand for categories take 8 bytes each, and a fit makes copies of them.
MAX_INDICATORS = 200_000_000


class Feature(NamedTuple):
    """One of the reader's columns, as the fit met it."""

    column: Column
    levels: tuple[Any, ...] = ()
    has_baseline: bool = False  # whether the first level goes without a weight
    is_binary: bool = False  # whether it held only the numbers 0 and 1

    def indicators(self, codes: Codes) -> list[tuple[Array, Column]]:
        """For each level but the baseline, which rows have it."""
        return [
            (codes == k, Column(None, f"{self.column.name} = {level}"))
            for k, level in enumerate(self.levels)
            if k or not self.has_baseline
        ]


def read_features(
    X: Input, intercept: bool, sizes: Array | None = None
) -> tuple[NumberTable, list[Feature]]:
    """The model's columns, and what is needed to make them again for new points.

    `sizes` says how many observations each row stands for. A category with none gets no column.
    """
    if table := plain_table(X, "X"):
        return table, [Feature(column) for column in table.columns]

    n, columns = split_columns(X, "X")
    parts, features, has_bias = [], [], intercept
    for column, series in columns:
        where = column.place_in("X")
        if holds_labels(series):
            levels, codes = _read_categories(series, where, sizes)
            # With no bias, the first such column stands in for it: every level gets a weight.
            has_baseline, has_bias = has_bias and len(levels) > 1, True
            features.append(Feature(column._replace(kind=CATEGORIES), tuple(levels), has_baseline))
            _check_room(n, features)
            parts += features[-1].indicators(codes)
        else:
            values, column = read_column(series, column, where)
            is_binary = bool(values[0] in (0, 1) and ((values == 0) | (values == 1)).all())
            features.append(Feature(column, is_binary=is_binary))
            parts.append((values, column))
    return side_by_side(parts, n), features


def read_new_points(X: Input, features: list[Feature]) -> NumberTable:
    """The model's columns for an X that has the fit's features, in the fit's order."""
    n, columns = split_columns(X, "X")
    if len(columns) != len(features):
        raise ValueError(
            f"X has {counted(len(columns), 'column')}, but the fit has {len(features)}: "
            f"{listed(feature.column.name for feature in features)}."
        )
    _check_room(n, features)
    parts = []
    for feature, (column, series) in zip(features, columns, strict=True):
        old, where = feature.column, feature.column.place_in("X")
        if feature.levels:
            parts += feature.indicators(find_levels(series, feature.levels, where))
            continue
        values, new = read_column(series, column, where)
        if new.kind != old.kind:
            raise ValueError(f"{old.name!r} held {old.kind} in the fit, but now {new.kind}.")
        parts.append((values, new))
    return side_by_side(parts, n)


def _check_room(n: int, features: list[Feature]) -> None:
    count = sum(len(feature.levels) for feature in features)
    if n * count > MAX_INDICATORS:
        names = listed(feature.column.name for feature in features if feature.levels)
        raise ValueError(
            f"X has {n:,} rows and {count:,} categories, in {names}. Each category becomes a "
            f"column, and the limit on rows times categories is {MAX_INDICATORS:,}. Merge the rare "
            "ones, or use fewer rows."
        )


def _read_categories(series: pd.Series, where: str, sizes: Array | None) -> tuple[list[Any], Codes]:
    check_present(series, where)
    if not is_declared(series):
        check_not_quantities(series, where)
    levels, codes = read_levels(series, where)
    is_alone = np.bincount(codes) == 1
    if sizes is not None:
        totals = np.bincount(codes, sizes)
        is_alone &= totals <= 1
        levels = [level for level, total in zip(levels, totals, strict=True) if total]
        codes = (np.cumsum(totals > 0) - 1)[codes]
    alone = np.count_nonzero(is_alone)
    is_nearly_unique = alone > max(10, len(codes) / 2) and not is_declared(series)
    if alone == len(codes) or is_nearly_unique:
        raise ValueError(
            f"There seem to be names or identifiers in {where}: {alone:,} of its "
            f"{counted(len(codes), 'row')} have a label that no other row has. A weight for "
            f"each of {listed(levels, 3)} would only memorise y, so leave the column out."
            + (f" If they really are categories, {DECLARE}" if alone < len(codes) else "")
        )
    if len(levels) > MAX_WEIGHTS:
        raise ValueError(
            f"There are {len(levels):,} categories in {where}. Each needs a weight, and the limit "
            f"is {MAX_WEIGHTS:,}. Merge the rare ones."
        )
    return levels, codes
