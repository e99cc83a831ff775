"""A regression from any density: z = wᵀx, and every other parameter is estimated too."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import sympy as sp

from helpers import language
from helpers.fitting.algebra import lengths
from helpers.fitting.checks.peak import NewtonPeak
from helpers.fitting.design.conditioning import condition
from helpers.fitting.design.predictor import make_predictor
from helpers.fitting.design.problem import (
    FitProblem,
    check_size,
    read_successes,
    read_target,
    read_two_labels,
)
from helpers.fitting.design.rows import refuse_rows
from helpers.fitting.errors import NormalisationError, SupportError
from helpers.fitting.numerics.minimum import covariance_root
from helpers.fitting.results import Fit, class_note, unit_notes
from helpers.formulas import symbol_text
from helpers.inputs.categories import holds_labels
from helpers.inputs.columns import Array, Input
from helpers.inputs.frames import split_columns
from helpers.inputs.messages import listed
from helpers.language import _, ngettext, sentences
from helpers.own_loss.fit.distribution import Distribution
from helpers.own_loss.fit.failures import check_separation, explain
from helpers.own_loss.fit.maximum import Run, distinct_minima, search
from helpers.own_loss.fit.objective import DensityObjective
from helpers.own_loss.fit.point_loss import PointLoss
from helpers.own_loss.fit.starts import is_unbounded, starts
from helpers.own_loss.proof.analysis import Analysis
from helpers.own_loss.proof.domain import Domain

STARTS_A_PARAMETER = 10


@dataclass(frozen=True, repr=False, eq=False)
class DensityFit(Fit):
    """A `Fit` with `parameters` and `parameter_errors`, which map each other symbol to a number.

    `predict` gives the mean of y, by numerical integration, and `linear_prediction` the variable.

    >>> from helpers.own_loss import derive_loss
    >>> from helpers.symbolic import gaussian
    >>> y, z, sigma = sp.symbols("y z sigma")
    >>> fit = derive_loss(gaussian(y, z, sigma), y, z).fit([1, 2, 3, 4], [3, 5, 6, 10])
    >>> round(fit.parameters[sigma] ** 2, 6)
    0.45
    """

    parameters: Mapping[sp.Symbol, float]
    parameter_errors: Mapping[sp.Symbol, float]

    def _estimates(self) -> list[tuple[str, float, float]]:
        return super()._estimates() + [
            (symbol_text(symbol.name), value, self.parameter_errors[symbol])
            for symbol, value in self.parameters.items()
        ]


def check_fittable(analysis: Analysis) -> None:
    """Refuse a formula that cannot give a likelihood, whatever the data."""
    problem, normalisation = analysis.problem, analysis.normalisation
    if isinstance(analysis.gradient, sp.Derivative):
        raise ValueError("The loss was not worked out. Give derive_loss a larger `seconds`.")
    if normalisation.is_one is False:
        point = ", ".join(f"{s} = {float(x):g}" for s, x in (normalisation.at or {}).items())
        raise NormalisationError(
            f"The density does not {'sum' if problem.support.discrete else 'integrate'} to 1: at "
            f"{point} its total is {normalisation.total:.6g}. So it gives no likelihood. Supply "
            f"the missing factor, or give derive_loss the values of {problem.observed} in support=."
        )
    for symbol in problem.parameters:
        if problem.domains[symbol].discrete:
            raise ValueError(
                f"{symbol} takes separate values, so it cannot be estimated by its gradient. Put "
                "in a number for it. For a number of trials, fit the 0/1 density with trials=."
            )


def fit_density(
    loss: PointLoss,
    is_convex: bool,
    symbols: list[sp.Symbol],
    problem: FitProblem,
    y: Input,
    trials: Input,
) -> DensityFit:
    """The fit, with the parameters under the reader's own `symbols`."""
    observed, notes = _read_observations(loss, problem, y, trials)
    check_size(problem)
    coordinates, rows = condition(problem), problem.rows
    objective = DensityObjective.of(loss, coordinates, observed, rows)
    guesses = starts(objective, is_convex, STARTS_A_PARAMETER * max(2, len(loss.t)))
    if not guesses:
        raise SupportError(
            f"At every start that was tried, some value of y has zero density or {loss.z} leaves "
            "its range. See that every y is possible, or change its units."
        )
    runs = search(objective, guesses)
    if not runs[0].is_minimum:
        check_separation(problem, objective, observed, runs[0].start)
        raise explain(objective, runs, guesses[0])

    v, hessian = runs[0].end.v, runs[0].end.hessian
    weights, t = objective.split(v)
    distribution, z = Distribution(loss, t), coordinates.Z @ weights + rows.offset
    for value in np.unique(np.quantile(z, [0.1, 0.5, 0.9])):
        distribution.atoms(value)  # which checks the total at the fitted parameters

    root = np.full_like(hessian, np.nan) if loss.corners else covariance_root(hessian)
    predictor = make_predictor(problem, coordinates, weights)
    sensitivities = predictor.sensitivities(coordinates, objective.split(root)[0])
    rates = loss.at(map(sp.diff, loss.thetas, loss.t), t)
    errors = rates * lengths(objective.split(root)[1], axis=1)
    return DensityFit(
        weights=predictor.weights,
        standard_errors=lengths(sensitivities, axis=-1),
        ridge=problem.ridge,
        parameters=dict(zip(symbols, loss.at(loss.thetas, t).tolist(), strict=True)),
        parameter_errors=dict(zip(symbols, errors.tolist(), strict=True)),
        _predictor=predictor,
        _family=distribution,
        _peak=NewtonPeak(rows, observed, coordinates.Z, weights, objective, v, root),
        _sensitivities=sensitivities,
        _notes=notes + _search_notes(objective, is_convex, len(guesses), runs),
    )


def _read_observations(
    loss: PointLoss, problem: FitProblem, y: Input, trials: Input
) -> tuple[Array, list[str]]:
    """y as numbers in the support, and notes on how it was read."""
    if trials is not None:
        if not loss.is_binary:
            raise ValueError(
                "trials= counts successes, so it needs the probability of one trial's outcome: a "
                "density with support=[0, 1]."
            )
        return read_successes(y, trials, problem), []
    if loss.is_binary and any(holds_labels(column) for _, column in split_columns(y, "y")[1]):
        classes, labels = read_two_labels(y, problem)
        return labels, [class_note(classes)]

    target = read_target(y).from_zero()
    values, support = target.values[:, 0], loss.support
    # An end that moves with the fit rules nothing out in advance.
    low = float(support.low) if support.low.is_number else -np.inf
    high = float(support.high) if support.high.is_number else np.inf
    if support.values:
        is_inside = np.isin(values, np.array(support.values, dtype=float))
    elif support.whole:
        is_inside = (low <= values) & (values <= high) & (values % 1 == 0)
    else:
        is_inside = (low < values) & (values < high)
    hint = " (for counts of successes, pass trials=)" * loss.is_binary
    fault = f"The density's support is {_in_words(loss.problem.support)}{hint}, and y is outside it"
    refuse_rows(~is_inside, values, y, fault, SupportError)
    return values[problem.rows.kept], unit_notes(target.columns[0])


def _in_words(support: Domain) -> str:
    if support.values:
        return f"the values {listed(support.values)}"
    low, high = (str(end).replace("oo", "infinity") for end in (support.low, support.high))
    if support.whole:
        return f"the whole numbers from {low} to {high}"
    return f"the numbers strictly between {low} and {high}"


def _search_notes(
    objective: DensityObjective, is_convex: bool, tries: int, runs: list[Run]
) -> list[str]:
    """How far the maximum can be trusted."""
    loss, best = objective.loss, runs[0].end
    heights, names = len(distinct_minima(runs)), [symbol_text(s.name) for s in loss.parameters]
    if not is_convex or heights > 1:
        doubt = _("The loss is not proved convex, so this maximum may be local.")
        if is_convex:
            doubt = _(
                "The loss is not proved convex in all its parameters at once, so this maximum may"
                " be local."
            )
        search = _("It is the best from {tries} starts.")
        if heights > 1:
            search = _(
                "It is the best from {tries} starts, which found {heights} different maxima."
            )
        notes = [sentences(doubt, search.format(tries=tries, heights=heights))]
    elif names:
        note = ngettext(
            "The loss is convex in the weights, so these are the best for the fitted {names}. The "
            "search for that had {tries} starts.",
            "The loss is convex in the weights, so these are the best for the fitted {names}."
            " The search for those had {tries} starts.",
            len(names),
        )
        notes = [note.format(names=language.listed(names), tries=tries)]
    else:
        notes = [_("The loss is convex in the weights, so this maximum is global.")]
    may_spike = not (is_convex or loss.support.discrete)
    if any(run.is_spike and run.end.value < best.value for run in runs) or (
        may_spike and is_unbounded(objective, best.v)
    ):
        notes.append(
            _(
                "This is the best proper peak that was found. Elsewhere the likelihood keeps "
                "rising, as the density closes in on a few points. That describes no data, and "
                "was set aside."
            )
        )
    if loss.corners:
        notes.append(
            _(
                "The loss has corners, so its curvature gives no standard errors, and other "
                "weights close by may be equally likely."
            )
        )
    return notes
