"""What may be said of each row besides its features: its frequency, its offset and its trials."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from helpers.inputs.columns import NUMBERS, Array, Input
from helpers.inputs.frames import as_frame
from helpers.inputs.messages import listed, rows
from helpers.inputs.quantities import read_table
from helpers.language import _


@dataclass(frozen=True)
class Rows:
    """The rows that count. One with no weight or no trials is left out of the fit altogether."""

    kept: NDArray[np.bool_] | slice  # which of the reader's rows these are
    frequency: Array
    offset: Array
    trials: Array
    given: frozenset[str]  # the options that the reader passed

    @classmethod
    def of(cls, n: int, options: dict[str, Array]) -> "Rows":
        """From options that `read_options` has checked."""
        sizes = row_sizes(options)
        kept = slice(None) if sizes is None or sizes.all() else sizes > 0
        ones, zeros = np.ones(n), np.zeros(n)
        defaults = {"sample_weight": ones, "offset": zeros, "trials": ones}
        frequency, offset, trials = (column[kept] for column in (defaults | options).values())
        return cls(kept, frequency, offset, trials, frozenset(options))

    @property
    def sizes(self) -> Array:
        """How many single observations each row stands for."""
        return self.frequency * self.trials if "trials" in self.given else self.frequency

    def log_orderings(self, successes: Array) -> float:
        """The sum of the logs of the binomial coefficients, which no weight affects."""
        if "trials" not in self.given:
            return 0.0
        logs = -special.betaln(successes + 1, self.trials - successes + 1) - np.log1p(self.trials)
        return float(self.frequency @ logs)

    def outcomes(self, successes: Array) -> tuple[NDArray[np.intp], NDArray[np.intp], Array]:
        """Each row's failures and successes apart: the row, the label 0 or 1, and how many."""
        counts = np.column_stack([self.trials - successes, successes])
        row, label = np.nonzero(counts)
        return row, label, counts[row, label]

    def notes(self) -> list[str]:
        """What a fit's table says of the options."""
        notes = []
        if "sample_weight" in self.given:
            notes.append(
                _("By sample_weight, the rows count as {count:,.10g}.").format(
                    count=self.frequency.sum()
                )
            )
        if "trials" in self.given:
            notes.append(
                _("y counts the successes in {count:,.15g} trials.").format(count=self.sizes.sum())
            )
        if not isinstance(self.kept, slice):
            notes.append(
                _("Rows left out because they count for nothing: {count:,}.").format(
                    count=np.sum(~self.kept)
                )
            )
        if "offset" in self.given:
            notes.append(_("The offset is added to the linear prediction."))
        return notes


def read_options(X: Input, options: dict[str, Input]) -> dict[str, Array]:
    """Those of `sample_weight`, `offset` and `trials` that were given, one number for each row."""
    given = {name: value for name, value in options.items() if value is not None}
    if not given:
        return {}
    n = len(X if isinstance(X, np.ndarray) and X.ndim else as_frame(X, "X"))
    columns = {name: read_for_each_row(value, name, n) for name, value in given.items()}
    for name, values in columns.items():
        if name != "offset":
            refuse_rows(values < 0, values, given[name], f"{name} is negative")
        if name == "trials":
            refuse_rows(values % 1 != 0, values, given[name], "trials is fractional")
    sizes = row_sizes(columns)
    if sizes is not None and not sizes.any():
        zero = " or ".join(name for name in columns if name != "offset")
        raise ValueError(f"In every row {zero} is 0, so there is nothing to fit.")
    return columns


def row_sizes(options: dict[str, Array]) -> Array | None:
    """How many single observations each of the reader's rows stands for; None for one each."""
    factors = [values for name, values in options.items() if name != "offset"]
    return np.prod(factors, axis=0) if factors else None


def read_for_each_row(data: Input, name: str, n: int) -> Array:
    """n numbers, from a column of them or from one that serves every row."""
    is_single = np.isscalar(data) or getattr(data, "ndim", None) == 0
    table = read_table(np.ma.ravel(data) if is_single else data, name).from_zero()
    if table.values.shape != (1 if is_single else n, 1):
        raise ValueError(
            f"{name} must be one number, or one for each of X's {n:,} rows, but has "
            f"{' × '.join(map(str, table.values.shape))} entries."
        )
    if table.columns[0].kind != NUMBERS:
        raise ValueError(f"{name} must hold numbers, not {table.columns[0].kind}.")
    return np.broadcast_to(table.values[:, 0], n)


def refuse_rows(
    wrong: NDArray[np.bool_],
    values: NDArray[Any],
    source: Input,
    fault: str,
    error: type[ValueError] = ValueError,
) -> None:
    """Raise an error that names the rows of `source` at fault, if there are any."""
    if not wrong.any():
        return
    if np.isscalar(source) or getattr(source, "ndim", None) == 0:
        raise error(f"{fault}: {listed(values[:1])}.")
    labels = as_frame(source, "y").index[wrong]
    raise error(f"{fault} at {rows(labels)}: {listed(values[wrong], 3)}.")
