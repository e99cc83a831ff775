"""Long tables take short cuts, which change no answer and no refusal."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import special
from threadpoolctl import threadpool_info, threadpool_limits

from helpers import (
    CollinearityError,
    SeparationError,
    fit_linear,
    fit_logistic,
    fit_poisson,
    fit_softmax,
)
from helpers.fitting.numerics import minimum, objective

N, D = 12_000, 10
RANDOM = np.random.default_rng(0)
NORMAL, UNIFORM = RANDOM.normal(size=(N, D)), RANDOM.random(N)
TABLES = {
    "plain": NORMAL,
    "correlated": NORMAL.cumsum(axis=1),
    "all but collinear": NORMAL[:, :1] + NORMAL / 50,
    "skewed": np.exp(NORMAL),
    "rare categories": (NORMAL > 2.3) * 1.0,
}


def logits(X):
    return (X - X.mean(axis=0)) @ np.linspace(-0.3, 0.4, D) / np.sqrt(X.var(axis=0).mean())


def labels(X, strength=1):
    return (special.expit(np.clip(strength * logits(X), -3, 3)) > UNIFORM) * 1.0


def assert_same(fit, reference):
    assert_allclose(fit.weights, reference.params, rtol=1e-9, atol=1e-11)
    assert_allclose(fit.standard_errors, reference.bse, rtol=1e-7)
    assert fit.log_likelihood == pytest.approx(reference.llf, rel=1e-11)


@pytest.mark.parametrize("name", TABLES)
def test_every_model_agrees_with_statsmodels(name):
    X, random = TABLES[name], np.random.default_rng(1)
    design, z = sm.add_constant(X), np.clip(logits(X), -4, 4)
    options = {"method": "newton", "tol": 1e-11, "disp": False}
    for y in (labels(X), labels(X, 4)):
        assert_same(fit_logistic(X, y), sm.Logit(y, design).fit(**options))
    offset, frequency = random.normal(size=N) + z, random.integers(1, 4, N)
    counts, again = random.poisson(np.exp(offset - z / 2)), np.arange(N).repeat(frequency)
    assert_same(
        fit_poisson(X, counts, offset=offset, sample_weight=frequency),
        sm.Poisson(counts[again], design[again], offset=offset[again]).fit(**options),
    )
    classes = (np.outer(z, [0, 1, -1]) + random.gumbel(size=(N, 3))).argmax(axis=1)
    assert_same(
        fit_softmax(X, classes, sample_weight=frequency),
        sm.MNLogit(classes[again], design[again]).fit(**options),
    )
    assert_same(
        fit_linear(X, offset, sample_weight=frequency), sm.OLS(offset[again], design[again]).fit()
    )


@pytest.mark.parametrize("ridge", [1e-3, 1e3])
@pytest.mark.parametrize("intercept", [True, False])
def test_a_ridge_fit_is_where_its_gradient_vanishes(ridge, intercept):
    X, y = np.column_stack([NORMAL, NORMAL[:, 0]]), labels(NORMAL)
    fit = fit_logistic(X, y, ridge=ridge, intercept=intercept)
    assert_allclose(X.T @ (fit.predict(X) - y) + ridge * fit.weights[intercept:], 0, atol=1e-9)


@pytest.mark.parametrize("unit", [1e-150, 1e-60, 1e60, 1e150])
def test_units_that_single_precision_cannot_hold_change_nothing(unit):
    y = labels(NORMAL)
    assert_allclose(
        fit_logistic(NORMAL * unit, y).weights[1:] * unit,
        fit_logistic(NORMAL, y).weights[1:],
        1e-10,
    )


def test_an_ordinary_long_table_needs_one_hessian(monkeypatch):
    calls, hessian = [], objective.hessian_in_weights
    monkeypatch.setattr(
        objective, "hessian_in_weights", lambda Z, c: calls.append(len(Z)) or hessian(Z, c)
    )
    fit_logistic(NORMAL, labels(NORMAL))
    assert sum(calls) == N


def test_a_misleading_head_start_changes_no_answer(monkeypatch):
    y = labels(NORMAL)
    expected = fit_logistic(NORMAL, y).weights
    monkeypatch.setattr(minimum, "head_start", lambda objective, start: start + 100)
    assert_allclose(fit_logistic(NORMAL, y).weights, expected, rtol=1e-11)


def test_refusals_and_exact_fits_are_still_recognised():
    y = labels(NORMAL)
    rare = (np.arange(N) % 1000 == 7) * y
    with pytest.raises(SeparationError, match="partly separated by 'x11'"):
        fit_logistic(np.column_stack([NORMAL, rare]), y)
    with pytest.raises(SeparationError, match="are separated by 'x1'"):
        fit_logistic(NORMAL, NORMAL[:, 0] > 0)
    with pytest.raises(SeparationError, match="zero counts"):
        fit_poisson(np.column_stack([NORMAL, rare]), 1 - y)
    with pytest.raises(CollinearityError, match="'x1', 'x2', 'x11'"):
        fit_logistic(np.column_stack([NORMAL, NORMAL[:, 0] - NORMAL[:, 1]]), y)
    X = NORMAL + 1e9
    assert fit_linear(X, X @ np.linspace(1, 2, D)).sigma == 0


def test_a_fit_gives_back_the_threads_that_it_found():
    with threadpool_limits(2):
        before = threadpool_info()
        fit_logistic(NORMAL, labels(NORMAL))
        assert threadpool_info() == before


def test_what_is_worked_out_later_ignores_later_changes_to_the_data():
    X, offset = NORMAL.copy(), NORMAL[:, 0] / 9
    y = labels(X)
    expected = sm.Poisson(y, sm.add_constant(X), offset=offset).fit(disp=False).llf
    fit = fit_poisson(X, y, offset=offset)
    X[:], y[:], offset[:] = 0, 0, 0
    assert fit.log_likelihood == pytest.approx(expected, rel=1e-11)
