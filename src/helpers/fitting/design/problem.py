"""Check what a fit is given: features, targets, labels and options."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.fitting.design.features import MAX_WEIGHTS, Feature, read_features
from helpers.fitting.design.rows import (
    Rows,
    read_for_each_row,
    read_options,
    refuse_rows,
    row_sizes,
)
from helpers.fitting.errors import CollinearityError, SeparationError
from helpers.inputs.categories import read_levels
from helpers.inputs.columns import NUMBERS, Array, Input, NumberTable
from helpers.inputs.frames import as_frame, check_same_index, split_columns, unwrapped
from helpers.inputs.messages import listed
from helpers.inputs.quantities import read_table

# Softmax holds, for each point, a square matrix with a row for each class.
MAX_CLASSES = 100


@dataclass(frozen=True)
class FitProblem:
    """The features of a fit and its options."""

    features: NumberTable
    sources: list[Feature]  # the reader's columns, from which those were made
    intercept: bool
    ridge: float
    rows: Rows

    @property
    def n(self) -> int:
        return len(self.features.values)

    @property
    def d(self) -> int:
        return len(self.features.columns) + self.intercept

    def names(self, chosen: NDArray[np.bool_]) -> str:
        """The names of some of the features, for a message."""
        return listed(self.features.columns[j].name for j in np.flatnonzero(chosen))

    def bias_advice(self) -> str:
        """A sentence for the reader whose X brings a column of ones to a model with a bias."""
        is_ones = (self.features.values + self.features.origins == 1).all(axis=0)
        if not (self.intercept and is_ones.any()) or any(
            len(source.levels) == 1 for source in self.sources
        ):
            return ""
        return (
            " X already has a column of ones, as design_matrix(X) does, and the fit adds another "
            "for the bias: pass intercept=False."
        )


def read_problem(X: Input, y: Input, intercept: bool, ridge: float, **by_row: Input) -> FitProblem:
    """Check the features and the options, and that y's rows pair up with X's."""
    if not isinstance(intercept, bool | np.bool_):
        raise ValueError(f"intercept must be True or False, not {intercept!r}.")
    if not isinstance(ridge, Real) or not 0 <= float(ridge) < np.inf:
        raise ValueError(f"ridge must be a finite number, 0 or more, not {ridge!r}.")
    options = read_options(X, by_row)
    features, sources = read_features(X, bool(intercept), row_sizes(options))
    targets = y if isinstance(y, np.ndarray | pd.Series) and y.ndim else as_frame(y, "y")
    if len(targets) != len(features.values):
        raise ValueError(
            f"X and y have different lengths: X has {len(features.values)} rows and y has "
            f"{len(targets)}. Each needs one row for each point."
        )
    check_same_index(X=X, y=y, **by_row)
    rows = Rows.of(len(targets), options)
    features = features.only(rows.kept)
    features = features if intercept else features.from_zero()
    return FitProblem(features, sources, bool(intercept), float(ridge), rows)


def check_size(problem: FitProblem, logits: int = 1) -> None:
    """Refuse a model with no weights, with more than the rows can settle, or past the limit."""
    if problem.d == 0:
        raise ValueError("X has no columns and intercept is False, so there is nothing to fit.")
    if problem.d * logits > MAX_WEIGHTS:
        raise ValueError(
            f"This model has {problem.d * logits:,} weights, and the limit is {MAX_WEIGHTS:,}. "
            "Use fewer columns, or a library made for large models, such as scikit-learn."
        )
    if problem.n < problem.d and not problem.ridge:
        raise CollinearityError(
            f"There are fewer rows ({problem.n}) than weights ({problem.d}), so many weights fit "
            "equally well. Add rows, drop columns, or pass ridge=1.0 to prefer small weights."
            + problem.bias_advice()
        )


def read_target(y: Input) -> NumberTable:
    """One column of numbers."""
    target = read_table(y, "y")
    _check_one_column(len(target.columns))
    return target


def read_counts(y: Input, problem: FitProblem) -> Array:
    """One column of whole numbers, none negative, for the rows that count."""
    counts = _read_whole_numbers(y, "counts")[problem.rows.kept]
    if problem.intercept and not counts.any():
        raise SeparationError(f"Every count in y is zero, {_runaway_bias('falls')}")
    return counts


def read_successes(y: Input, trials: Input, problem: FitProblem) -> Array:
    """How many of each row's trials succeeded, for the rows that count."""
    successes = _read_whole_numbers(y, "counts of successes")
    too_many = successes > read_for_each_row(trials, "trials", len(successes))
    refuse_rows(too_many, successes, y, "y counts successes, but is greater than trials")
    successes = successes[problem.rows.kept]
    if problem.intercept and not successes.any():
        raise SeparationError(f"Every trial is a failure, {_runaway_bias('falls')}")
    if problem.intercept and np.array_equal(successes, problem.rows.trials):
        raise SeparationError(f"Every trial is a success, {_runaway_bias('rises')}")
    return successes


def read_labels(
    y: Input, kept: NDArray[np.bool_] | slice = slice(None)
) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The classes that occur in the rows that are kept, in order, and each row's position."""
    plain = unwrapped(y)
    is_numeric = type(plain) is np.ndarray and plain.ndim == 1 and plain.dtype.kind in "biuf"
    if is_numeric and np.isfinite(plain).all():
        ordered = np.sort(plain)
        classes = np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
        is_pair = len(classes) == 2  # and one comparison is quicker than a search
        codes = np.asarray(plain == classes[1] if is_pair else classes.searchsorted(plain), np.intp)
    else:
        _, columns = split_columns(y, "y")
        _check_one_column(len(columns))
        column, labels = columns[0]
        levels, codes = read_levels(labels, column.place_in("y"))
        classes = np.array(pd.Index(levels, tupleize_cols=False))
    if not isinstance(kept, slice):
        present, codes = np.unique(codes[kept], return_inverse=True)
        classes = classes[present]
    if len(classes) == 1:
        raise ValueError(
            f"y has only one class, {listed(classes)}. A classifier needs examples of at least two."
        )
    return classes, codes


def read_two_labels(y: Input, problem: FitProblem) -> tuple[NDArray[Any], Array]:
    """The two classes, and 0 or 1 for each row that counts."""
    classes, codes = read_labels(y, problem.rows.kept)
    if len(classes) > 2:
        grouped = "If y counts successes, pass trials=. " * (classes.dtype.kind in "iuf")
        raise ValueError(
            f"This model needs two classes, but y has {len(classes)}: {listed(classes)}. "
            f"{grouped}Correct any stray labels, or use fit_softmax."
        )
    return classes, codes.astype(float)


def _read_whole_numbers(y: Input, what: str) -> Array:
    target = read_target(y).from_zero()
    counts, kind = target.values[:, 0], target.columns[0].kind
    if kind != NUMBERS:
        raise ValueError(f"y must hold {what}, not {kind}.")
    rule = f"y must hold {what} (the whole numbers 0, 1, 2, ...), but is"
    refuse_rows(counts < 0, counts, y, f"{rule} negative")
    refuse_rows(counts != np.floor(counts), counts, y, f"{rule} fractional")
    return counts


def _runaway_bias(moves: str) -> str:
    return (
        f"so the likelihood keeps rising as the bias {moves} and has no maximum. ridge= cannot "
        "help, because it leaves the bias alone."
    )


def _check_one_column(count: int) -> None:
    if count != 1:
        raise ValueError(f"y must be one column, with one value for each point, but has {count}.")
