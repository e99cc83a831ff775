"""What a fit returns."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from helpers.fitting.algebra import lengths
from helpers.fitting.checks.peak import Peak
from helpers.fitting.checks.uncertainty import profile_reach, sandwich_factors
from helpers.fitting.design.predictor import Predictor
from helpers.fitting.design.rows import read_for_each_row
from helpers.fitting.errors import OUT_OF_RANGE
from helpers.fitting.families import Family
from helpers.fitting.table import ShownAsTable, TextTable
from helpers.inputs.columns import DATES, DURATIONS, ZONED_DATES, Array, Column, Input
from helpers.inputs.frames import check_same_index
from helpers.inputs.messages import listed
from helpers.language import N_, _

if TYPE_CHECKING:
    from helpers.figures import Figure

UNITS = {
    DURATIONS: N_("{column} is in seconds."),
    DATES: N_("{column} is in seconds since 1970-01-01."),
    ZONED_DATES: N_("{column} is in seconds since 1970-01-01 UTC."),
}


@dataclass(frozen=True, repr=False, eq=False)
class Fit(ShownAsTable):
    """A fitted model, which shows itself as a table.

    `weights` has the bias first and then one weight for each column, in the column's own units, or
    for each of its categories but the baseline. `names` says which is which, and `standard_errors`
    has the same shape. `log_likelihood` is log L at those weights, with every constant and without
    the penalty. `predict(X)` gives the mean of y, or a classifier's probabilities. It matches
    columns by name if it can, and refuses a category that the fit has not seen. A fit that had an
    offset needs `predict(X, offset=...)`.

    To check a fit, `aic` is 2k - 2 log L, where k is `parameter_count` and includes any noise scale
    or shape. `robust_standard_errors` are the sandwich errors (HC0), which need the rows to be
    independent but not the distribution to be right. `profile_intervals(level=0.95)` gives each
    weight's lowest and highest value that a likelihood-ratio test would not reject.
    `diagnostics()` draws the residual, Q-Q or calibration plots that suit the model.

    >>> from helpers import fit_poisson
    >>> fit_poisson({"dose": [0, 0, 1, 1]}, [1, 3, 7, 9])
    Poisson regression on 4 points
              weight  standard error
    (bias)  0.693147             0.5
    dose     1.38629        0.559017
    Log-likelihood: -7.07509
    >>> fit = fit_poisson({"dose": [0, 0, 1, 1]}, [1, 3, 7, 9])
    >>> round(fit.aic, 2), fit.robust_standard_errors.round(3)
    (18.15, array([0.354, 0.364]))
    >>> fit.profile_intervals().round(2)
    array([[-0.48,  1.54],
           [ 0.38,  2.64]])
    """

    weights: Array
    standard_errors: Array
    ridge: float
    _predictor: Predictor
    _family: Family
    _peak: Peak
    _sensitivities: Array  # the gradient of each weight in the peak's coordinates
    _notes: list[str]

    def __post_init__(self) -> None:
        if not np.isfinite(self.weights).all():
            raise ValueError(OUT_OF_RANGE)

    @cached_property
    def log_likelihood(self) -> float:
        """log L at the fitted weights, with every constant and without the penalty."""
        return self._peak.height()

    @property
    def names(self) -> list[str]:
        """What each row of `weights` belongs to."""
        return ["(bias)"] * self._predictor.intercept + [c.name for c in self._predictor.columns]

    def predict(self, X: Input, *, offset: Input = None) -> Array:
        """The mean of y at each row of X; for a classifier or for trials, probabilities.

        Columns are matched by name when both the fit's and X's have names, and others are ignored.
        Without names they are matched by position. A single value gives a single answer.
        """
        return self._family.mean(self.linear_prediction(X, offset=offset))

    def linear_prediction(self, X: Input, *, offset: Input = None) -> Array:
        """z = wᵀx + offset at each row of X: the logit or log rate that the losses take."""
        z = self._predictor(X)
        if offset is None:
            if "offset" in self._peak.rows.given:
                raise ValueError(
                    "This fit had an offset, so a prediction needs one too. Pass offset= for these "
                    "rows, or offset=0 for none, which makes a count a rate per unit of exposure."
                )
            return z
        if self.weights.ndim > 1:
            raise ValueError("Softmax regression has several logits, and takes no offset.")
        shift = read_for_each_row(offset, "offset", z.size).reshape(z.shape)
        if z.size > 1:
            check_same_index(X=X, offset=offset)
        return z + shift

    @property
    def parameter_count(self) -> int:
        """How many numbers were estimated: the weights, and any noise scale or shape."""
        return self.weights.size + self._family.parameter_count

    @property
    def aic(self) -> float:
        """Akaike's information criterion. Of several models of the same y, the lowest is best."""
        self._require_maximum("AIC")
        return 2 * self.parameter_count - 2 * self.log_likelihood

    @cached_property
    def robust_standard_errors(self) -> Array:
        """The sandwich errors (HC0), in the shape of `weights`. A row of trials is one unit."""
        errors, directions = self._directions()
        return (errors * sandwich_factors(self._peak, directions)).reshape(self.weights.shape)

    def profile_intervals(self, level: float = 0.95) -> Array:
        """A row (low, high) for each weight, with all other parameters refitted at each value."""
        if not isinstance(level, Real) or not 0 < float(level) < 1:
            raise ValueError(f"level must be between 0 and 1, as 0.95 is, not {level!r}.")
        self._require_maximum("A profile interval")
        if np.isinf(self.log_likelihood):
            raise ValueError("The fit is exact, so its likelihood is infinite and has no profile.")
        errors, directions = self._directions()
        if np.isnan(errors).any():
            raise ValueError(
                "The loss has corners, and a profile needs a smooth one. Bootstrap it."
            )
        reaches = [
            [side * profile_reach(self._peak, side * direction, level) for side in (-1, 1)]
            for direction in directions
        ]
        return self.weights[..., None] + (errors[:, None] * reaches).reshape(*self.weights.shape, 2)

    def diagnostics(self, *, label: str = "fig-diagnostics") -> "Figure":
        """A `Figure` by which to judge the distribution. `label` names it in a book."""
        if np.isinf(self.log_likelihood):
            raise ValueError("The fit is exact, so it has no residuals to draw.")
        from helpers.fitting.diagnostics import draw  # only now, as it loads sympy and matplotlib

        return draw(self._family, self._peak, label)

    def _directions(self) -> tuple[Array, Array]:
        """The length of each weight's gradient, and its direction."""
        gradients = self._sensitivities.reshape(self.weights.size, -1)
        errors = lengths(gradients, axis=1)
        return errors, gradients / np.where(errors, errors, 1)[:, None]

    def _require_maximum(self, subject: str) -> None:
        if self.ridge:
            raise ValueError(
                f"{subject} needs the maximum of the likelihood, and ridge={self.ridge:g} pulls "
                "the weights away from it. Fit without ridge, or judge by cross-validation."
            )

    def _table(self) -> TextTable:
        notes = [_("Log-likelihood: {value:.6g}").format(value=self.log_likelihood)]
        notes += self._remarks() + self._peak.rows.notes()
        notes += [note for column in self._predictor.columns for note in unit_notes(column)]
        notes += [
            _("The baseline for {column} is {level}.").format(
                column=feature.column.name, level=listed(feature.levels[:1])
            )
            for feature in self._predictor.features
            if feature.has_baseline
        ]
        if self.ridge:
            notes.append(
                _("With ridge={ridge:g}, standard errors come from the penalised Hessian.").format(
                    ridge=self.ridge
                )
            )
        rows = [["", _("weight"), _("standard error")]]
        for name, weight, error in self._estimates():
            rows.append(
                [name, f"{weight:.6g}", _("unknown") if np.isnan(error) else f"{error:.6g}"]
            )
        return TextTable(self._family.title(len(self._peak.y)), rows, notes)

    def _remarks(self) -> list[str]:
        return self._notes

    def _estimates(self) -> list[tuple[str, float, float]]:
        names = self._row_names(self.names)
        weights, errors = self.weights.T.ravel(), self.standard_errors.T.ravel()
        return list(zip(names, weights.tolist(), errors.tolist(), strict=True))

    def _row_names(self, names: list[str]) -> list[str]:
        return names


@dataclass(frozen=True, repr=False, eq=False)
class LinearFit(Fit):
    """A `Fit` with `sigma`, the maximum-likelihood noise scale √(RSS/n).

    >>> from helpers import fit_linear
    >>> round(fit_linear([1, 2, 3, 4], [3, 5, 6, 10]).sigma ** 2, 6)
    0.45
    """

    sigma: float

    def _remarks(self) -> list[str]:
        scale = _("Noise scale sigma: {sigma:.6g}").format(sigma=self.sigma)
        return [scale if self.sigma else _("Noise scale sigma: 0 (the fit is exact)"), *self._notes]


@dataclass(frozen=True, repr=False, eq=False)
class ClassifierFit(Fit):
    """A `Fit` with `classes`: the labels that occur, sorted, or in a categorical's own order.

    Sorting ignores case, and puts "9" before "10" and "-" before "+". Labels that differ only in
    case, spaces or Unicode form are refused, unless they are a categorical's.

    >>> from helpers import fit_logistic
    >>> fit_logistic([1, 2, 3, 4], ["yes", "no", "yes", "no"]).classes.tolist()
    ['no', 'yes']
    """

    classes: NDArray[Any]

    def _remarks(self) -> list[str]:
        if self.weights.ndim > 1:
            return [_("The reference class is {label}.").format(label=listed(self.classes[:1]))]
        return [] if "trials" in self._peak.rows.given else [class_note(self.classes)]

    def _row_names(self, names: list[str]) -> list[str]:
        if self.weights.ndim == 1:
            return names
        return [f"{label}: {name}" for label in self.classes[1:] for name in names]


def class_note(classes: NDArray[Any]) -> str:
    """Which of two labels counts as 1."""
    return _("The positive class is {positive}; the other is {other}.").format(
        positive=listed(classes[1:]), other=listed(classes[:1])
    )


def unit_notes(column: Column) -> list[str]:
    """A note on the unit of a column of times, and none for a column of numbers."""
    return [_(UNITS[column.kind]).format(column=column.name)] if column.kind in UNITS else []
