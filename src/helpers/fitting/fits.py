"""Four regressions, each found by maximising a likelihood."""

from functools import partial
from typing import Any

import numpy as np

from helpers.fitting.algebra import lengths
from helpers.fitting.checks.peak import GaussianPeak, NewtonPeak
from helpers.fitting.design.conditioning import condition, recondition
from helpers.fitting.design.predictor import make_predictor
from helpers.fitting.design.problem import (
    MAX_CLASSES,
    FitProblem,
    check_size,
    read_counts,
    read_labels,
    read_problem,
    read_successes,
    read_target,
    read_two_labels,
)
from helpers.fitting.design.separation import check_classes_overlap, check_rates_are_bounded
from helpers.fitting.families import Bernoulli, Categorical, Gaussian, Poisson
from helpers.fitting.numerics.least_squares import least_squares
from helpers.fitting.numerics.minimum import Minimum, covariance_root, minimise
from helpers.fitting.numerics.objective import Objective
from helpers.fitting.numerics.softmax_objective import SoftmaxObjective
from helpers.fitting.results import ClassifierFit, Fit, LinearFit, unit_notes
from helpers.inputs.columns import Array, Input
from helpers.language import _
from helpers.losses.classification import cross_entropy, softmax_cross_entropy
from helpers.losses.regression import poisson_loss


def fit_linear(
    X: Input,
    y: Input,
    *,
    intercept: bool = True,
    ridge: float = 0.0,
    sample_weight: Input = None,
    offset: Input = None,
) -> LinearFit:
    """Fit y = wᵀx + Gaussian noise, by minimising Σ(yᵢ - wᵀxᵢ)²/2 + ridge |w|²/2.

    X holds one feature or several, with one row for each point: a list, an array, or a series or
    table of pandas, polars or Arrow. Features are numbers, booleans, dates (as seconds since 1970),
    durations (as seconds) or categories. The bias is left out of the penalty, and out of the model
    if `intercept` is False. Without ridge, collinear columns raise `CollinearityError`. A model has
    at most 5,000 weights.

    A text or categorical column gets a weight for each category but the first, the baseline, with
    which the others are compared and towards which ridge pulls them. Without a bias, the first such
    column has no baseline. Text that looks like numbers, dates, missing values, identifiers or two
    spellings of one label is refused: make the column a categorical if its labels are real.

    `sample_weight` gives frequencies: a row with weight 3 counts as three such rows, in the
    standard errors too, and one with weight 0 as none. `offset` is a known term that is added to
    wᵀx. Each is a column, or one number for all rows.

    `sigma` is the maximum-likelihood √(RSS/n), while the standard errors use RSS/(n - d). A fit
    that is exact to within rounding has `sigma` 0 and an infinite log-likelihood.

    >>> fit = fit_linear([1, 2, 3, 4], [3, 5, 6, 10])
    >>> fit
    Linear regression on 4 points
            weight  standard error
    (bias)     0.5          1.1619
    x          2.2        0.424264
    Log-likelihood: -4.07874
    Noise scale sigma: 0.67082
    >>> print(f"{fit.predict(5):g}")
    11.5
    """
    problem = read_problem(X, y, intercept, ridge, sample_weight=sample_weight, offset=offset)
    rows = problem.rows
    target = read_target(y).only(rows.kept)
    check_size(problem)
    coordinates = condition(problem, roughly=True)
    if sample_weight is not None:
        coordinates = recondition(problem, coordinates, rows.frequency)
    predictor, residuals, residual, hessian = least_squares(problem, coordinates, target)

    n, root = rows.frequency.sum(), covariance_root(hessian)
    sigma = float(residual / np.sqrt(n))
    spare_rows, notes = float(n - problem.d), []
    if spare_rows <= 0 and ridge:
        # A penalised weight uses up less than one row.
        spare_rows += np.sum((coordinates.penalty @ root) ** 2)
        notes.append(_("As n is at most d, standard errors use the effective number of weights."))
    noise = residual / np.sqrt(spare_rows) if spare_rows > 1e-10 else np.nan
    if np.isnan(noise):
        notes.append(_("No rows are left over from which to estimate the noise."))

    sensitivities = predictor.sensitivities(coordinates, root)
    observed = target.values[:, 0] + float(target.columns[0].origin)
    return LinearFit(
        weights=predictor.weights,
        standard_errors=noise * lengths(sensitivities, axis=-1),
        sigma=sigma,
        ridge=problem.ridge,
        _predictor=predictor,
        _family=Gaussian(sigma),
        _peak=GaussianPeak(rows, observed, coordinates.Z, residuals, sigma, root),
        _sensitivities=sensitivities * (noise if np.isnan(noise) and not sigma else sigma),
        _notes=notes + unit_notes(target.columns[0]),
    )


def fit_logistic(
    X: Input,
    y: Input,
    *,
    intercept: bool = True,
    ridge: float = 0.0,
    sample_weight: Input = None,
    offset: Input = None,
    trials: Input = None,
) -> ClassifierFit:
    """Fit P(y is positive) = φ(wᵀx), by minimising the summed cross-entropy + ridge |w|²/2.

    X, `intercept`, `ridge`, `sample_weight` and `offset` are as for `fit_linear`. y holds any two
    labels, and the last of `classes` is the positive one. With `trials`, y counts the successes
    among each row's trials, and log L includes the binomial coefficients. Without ridge, classes
    that a plane separates, even partly, raise `SeparationError`.

    >>> fit_logistic([1, 2, 3, 4, 5, 6], ["no", "no", "yes", "no", "yes", "yes"])
    Logistic regression on 6 points
             weight  standard error
    (bias)  -4.2491         3.38785
    x       1.21403        0.912586
    Log-likelihood: -2.47799
    The positive class is 'yes'; the other is 'no'.
    >>> fit_logistic([0, 1], [2, 8], trials=10).predict([0, 1])
    array([0.2, 0.8])
    """
    problem = read_problem(
        X, y, intercept, ridge, sample_weight=sample_weight, offset=offset, trials=trials
    )
    rows = problem.rows
    if trials is None:
        classes, successes = read_two_labels(y, problem)
    else:
        classes, successes = np.arange(2), read_successes(y, trials, problem)
    check_size(problem)
    shares = successes if trials is None else successes / rows.trials
    won = rows.sizes * shares
    odds = (won.sum() or 1) / ((rows.sizes - won).sum() or 1)
    minimum = minimise(
        problem,
        lambda: Objective(cross_entropy, condition(problem, roughly=True), shares, rows),
        np.log(odds),
        partial(check_classes_overlap, problem, classes, successes),
    )
    estimates = _estimates(problem, minimum, successes)
    return ClassifierFit(**estimates, classes=classes, _family=Bernoulli())


def fit_poisson(
    X: Input,
    y: Input,
    *,
    intercept: bool = True,
    ridge: float = 0.0,
    sample_weight: Input = None,
    offset: Input = None,
) -> Fit:
    """Fit counts with mean exp(wᵀx), by minimising the summed Poisson loss + ridge |w|²/2.

    X, `intercept`, `ridge`, `sample_weight` and `offset` are as for `fit_linear`, and y holds whole
    numbers from 0 up. For counts over unequal exposures, the offset is the log of the exposure.
    Without ridge, zero counts that the features set apart from the rest raise `SeparationError`.

    >>> fit_poisson([0, 0, 1, 1], [1, 3, 7, 9]).predict([0, 1, 2]).round(6)
    array([ 2.,  8., 32.])
    >>> years = np.array([10, 100, 20, 100])
    >>> fit = fit_poisson([0, 0, 1, 1], [2, 30, 8, 50], offset=np.log(years))
    >>> fit.predict([0, 1], offset=0).round(4)  # the rates in one year
    array([0.2909, 0.4833])
    """
    problem = read_problem(X, y, intercept, ridge, sample_weight=sample_weight, offset=offset)
    rows, counts = problem.rows, read_counts(y, problem)
    check_size(problem)
    minimum = minimise(
        problem,
        lambda: Objective(poisson_loss, condition(problem, roughly=True), counts, rows),
        np.log((counts * rows.sizes).sum() / rows.sizes.sum() or 1),
        partial(check_rates_are_bounded, problem, counts),
    )
    return Fit(**_estimates(problem, minimum, counts), _family=Poisson())


def fit_softmax(
    X: Input, y: Input, *, intercept: bool = True, ridge: float = 0.0, sample_weight: Input = None
) -> ClassifierFit:
    """Fit P(y = k) = softmax(Wᵀx)ₖ, by minimising the summed cross-entropy + ridge |W|²/2.

    X, `intercept`, `ridge` and `sample_weight` are as for `fit_linear`, and y holds from 2 to 100
    different labels. The first of `classes` is the reference: `weights` has one column for each
    other class, its weights less the reference's. The penalty falls on all the classes' weights
    alike, so two classes give `fit_logistic`'s answer for half the ridge. Without ridge, separated
    classes raise `SeparationError`.

    >>> fit = fit_softmax([0, 0, 0, 0, 1, 1, 1, 1], list("aabcabcc"))
    >>> fit.weights.shape
    (2, 2)
    >>> fit.predict([0, 1]).round(6)
    array([[0.5 , 0.25, 0.25],
           [0.25, 0.25, 0.5 ]])
    """
    problem = read_problem(X, y, intercept, ridge, sample_weight=sample_weight)
    classes, codes = read_labels(y, problem.rows.kept)
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"y has {len(classes):,} different labels, and the limit is {MAX_CLASSES} classes. If "
            "y is a measurement use fit_linear, and if it is a count use fit_poisson."
        )
    check_size(problem, logits=len(classes) - 1)
    labels, sizes = codes.astype(float), np.bincount(codes, problem.rows.sizes)
    minimum = minimise(
        problem,
        lambda: SoftmaxObjective(
            softmax_cross_entropy, condition(problem, roughly=True), labels, problem.rows
        ),
        np.log(sizes[1:] / sizes[0]),
        partial(check_classes_overlap, problem, classes, labels),
    )
    estimates = _estimates(problem, minimum, labels)
    return ClassifierFit(**estimates, classes=classes, _family=Categorical())


def _estimates(problem: FitProblem, minimum: Minimum, y: Array) -> dict[str, Any]:
    objective, v, hessian = minimum
    weights, root = objective.unpack(v), covariance_root(hessian)
    predictor = make_predictor(problem, objective.coordinates, weights)
    sensitivities = predictor.sensitivities(objective.coordinates, objective.unpack(root))
    return {
        "weights": predictor.weights,
        "standard_errors": lengths(sensitivities, axis=-1),
        "ridge": problem.ridge,
        "_predictor": predictor,
        "_peak": NewtonPeak(problem.rows, y, objective.Z, weights, objective, v, root),
        "_sensitivities": sensitivities,
        "_notes": [],
    }
