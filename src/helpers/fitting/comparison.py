"""The likelihood-ratio test of one fit against a larger one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from helpers.fitting.checks.peak import Peak
from helpers.fitting.results import Fit
from helpers.fitting.table import ShownAsTable, TextTable
from helpers.language import _

USE_AIC = "Models that are not nested can be compared by their aic."


@dataclass(frozen=True, repr=False)
class LikelihoodRatioTest(ShownAsTable):
    """`statistic` is twice the gain in log L, and `p_value` its tail area under χ² on `df`."""

    statistic: float
    df: int
    p_value: float
    _notes: list[str]

    def _table(self) -> TextTable:
        p_value = f"{self.p_value:.3g}" if self.p_value > 1e-300 else _("below 1e-300")
        rows = [["", _("value")], [_("statistic"), f"{self.statistic:.6g}"]]
        rows += [[_("degrees of freedom"), str(self.df)], [_("p-value"), p_value]]
        return TextTable(_("Likelihood-ratio test"), rows, self._notes)


def likelihood_ratio_test(smaller: Fit, larger: Fit) -> LikelihoodRatioTest:
    """Whether the larger model fits better than its extra parameters would by chance.

    The result has `statistic`, twice the gain in log L; `df`, the number of extra parameters; and
    `p_value`, from the χ² distribution, which is an approximation for large samples. Both fits must
    be of the same y, without ridge, and the larger's columns must be able to make the smaller's.
    Whether one distribution is a special case of another is left to you, and the result says so.

    >>> from helpers import fit_poisson
    >>> y = [1, 3, 7, 9]
    >>> likelihood_ratio_test(fit_poisson([[]] * 4, y), fit_poisson([0, 0, 1, 1], y))
    Likelihood-ratio test
                          value
    statistic           7.70979
    degrees of freedom        1
    p-value             0.00549
    """
    for fit in (smaller, larger):
        if not isinstance(fit, Fit):
            raise TypeError(f"A likelihood-ratio test compares two fits, not {type(fit).__name__}.")
        fit._require_maximum("A likelihood-ratio test")
    _check_same_data(smaller._peak, larger._peak)
    df = larger.parameter_count - smaller.parameter_count
    if df <= 0:
        raise ValueError(
            f"The second fit must have more parameters than the first, but has "
            f"{larger.parameter_count} against {smaller.parameter_count}. Pass the smaller model "
            f"first. {USE_AIC}"
        )
    _check_nested(smaller._peak, larger._peak)
    notes = _check_families(smaller, larger)
    if np.isinf(larger.log_likelihood):
        raise ValueError("The larger model fits exactly, so its likelihood is infinite.")
    statistic = 2 * (larger.log_likelihood - smaller.log_likelihood)
    if statistic < -1e-8 * (1 + abs(smaller.log_likelihood)):
        raise ValueError(
            "The larger model has the lower likelihood, so either the smaller is not a special "
            f"case of it or its maximum is only a local one. {USE_AIC}"
        )
    statistic = max(statistic, 0.0)
    return LikelihoodRatioTest(statistic, df, float(special.chdtrc(df, statistic)), notes)


def _check_same_data(first: Peak, second: Peak) -> None:
    pairs: dict[str, tuple[Any, Any]] = {
        "numbers of rows": (len(first.y), len(second.y)),
        "values of y": (first.y, second.y),
        "sample weights": (first.rows.frequency, second.rows.frequency),
        "trials": (first.rows.trials, second.rows.trials),
    }
    for name, (mine, theirs) in pairs.items():
        if not np.array_equal(mine, theirs):
            raise ValueError(
                f"The two fits are of different data: they have different {name}. Likelihoods can "
                "be compared only for the same rows, in the same order."
            )


def _check_nested(smaller: Peak, larger: Peak) -> None:
    """The larger model's columns must make the smaller's, and any difference in their offsets."""
    shift = smaller.rows.offset - larger.rows.offset
    shift[np.abs(shift) <= 1e-12 * np.abs(larger.rows.offset)] = 0
    wanted, basis = np.column_stack([smaller.Z, shift]), np.linalg.qr(larger.Z)[0]
    missed = wanted - basis @ (basis.T @ wanted)
    is_missed = np.linalg.norm(missed, axis=0) > 1e-5 * np.linalg.norm(wanted, axis=0)
    if is_missed.any():
        part = "columns" if is_missed[:-1].any() else "offset"
        raise ValueError(
            f"The models are not nested: the larger one cannot reproduce the smaller one's {part}, "
            f"so they have different features or are fits of different data. {USE_AIC}"
        )


def _check_families(smaller: Fit, larger: Fit) -> list[str]:
    """Refuse distributions that cannot be nested, and give a note on those that may be."""
    first, second = smaller._family, larger._family
    if first.is_discrete != second.is_discrete:
        raise ValueError(
            "One fit's likelihood is a probability and the other's a density, which changes with "
            "the units of y. The two cannot be compared, by this test or by their aic."
        )
    if first.name == second.name:
        return []
    if first.parameter_count == second.parameter_count == 0 and first.agrees_with(second):
        return []
    if second.parameter_count <= first.parameter_count:
        raise ValueError(
            "The models are not nested: their distributions differ, and the second has no extra "
            f"parameter. If they are one distribution, make both fits by the same call. {USE_AIC}"
        )
    return [
        _(
            "The test assumes that the first distribution is a special case of the second. If"
            " that case lies at an end of one parameter's range, as the Poisson does in the "
            "negative binomial, this p-value is too large: with one degree of freedom, halve "
            "it."
        )
    ]
