"""Long tables take short cuts, which change no answer and no refusal."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import special
from threadpoolctl import threadpool_info, threadpool_limits

from helpers import (
    CollinearityError,
    SeparationError,
    TotalLoss,
    fit_linear,
    fit_logistic,
    fit_poisson,
    fit_softmax,
    gaussian_loss,
)
from helpers.fitting.design.problem import read_problem
from helpers.fitting.design.threads import one_thread_if_narrow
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
    assert_same(fit_linear(X, offset), sm.OLS(offset, design).fit())
    assert_same(
        fit_linear(X, offset, sample_weight=frequency), sm.OLS(offset[again], design[again]).fit()
    )


@pytest.mark.parametrize("ridge", [1e-3, 1e3])
@pytest.mark.parametrize("intercept", [True, False])
def test_a_ridge_fit_is_where_its_gradient_vanishes(ridge, intercept):
    X, y = np.column_stack([NORMAL, NORMAL[:, 0]]), labels(NORMAL)
    fit = fit_logistic(X, y, ridge=ridge, intercept=intercept)
    assert_allclose(X.T @ (fit.predict(X) - y) + ridge * fit.weights[intercept:], 0, atol=1e-9)


@pytest.mark.parametrize("ridge", [1e-3, 1e3])
@pytest.mark.parametrize("intercept", [True, False])
def test_a_linear_ridge_fit_has_the_penalised_hessians_weights_and_errors(ridge, intercept):
    X, y = NORMAL + 0.1, logits(NORMAL) + UNIFORM
    design = sm.add_constant(X) if intercept else X
    covariance = np.linalg.inv(design.T @ design + np.diag([0] * intercept + [ridge] * D))
    weights = covariance @ design.T @ y
    variance = np.sum((y - design @ weights) ** 2) / (N - len(weights))
    fit = fit_linear(X, y, ridge=ridge, intercept=intercept)
    assert_allclose(fit.weights, weights, rtol=1e-10)
    assert_allclose(fit.standard_errors, np.sqrt(variance * covariance.diagonal()), rtol=1e-12)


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


def test_slow_progress_is_cut_short_by_one_rough_hessian(monkeypatch):
    X, noise = TABLES["skewed"], np.random.default_rng(1).gumbel(size=(N, 3))
    calls, derivatives = [], objective.Objective.derivatives
    monkeypatch.setattr(
        objective.Objective,
        "derivatives",
        lambda self, v: calls.append(self.Z.dtype) or derivatives(self, v),
    )
    fit_softmax(X, (np.outer(logits(X), [0, 1, -1]) + noise).argmax(axis=1))
    assert calls.count(np.float32) == 1 and calls.count(np.float64) <= 2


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


def test_fits_that_overlap_in_two_threads_give_them_back_too():
    problem, second_began, first_ended = read_problem(NORMAL, UNIFORM, True, 0), Event(), Event()

    @one_thread_if_narrow
    def second(_):
        second_began.set()
        first_ended.wait()

    @one_thread_if_narrow
    def first(_):
        pool.submit(second, problem).add_done_callback(lambda _: second_began.set())
        second_began.wait()

    with threadpool_limits(2):
        before = threadpool_info()
        with ThreadPoolExecutor(1) as pool:
            first(problem)
            first_ended.set()
        assert threadpool_info() == before


def test_a_fit_pickled_after_its_data_were_overwritten_gives_every_result(fit):
    def results(fit):
        return repr(fit), fit.aic, *fit.robust_standard_errors.flat, *fit.predict(NORMAL[:2]).flat

    X, y, frequency = NORMAL.copy(), labels(NORMAL), 1 + UNIFORM.round()
    expected = results(fit(X, y, sample_weight=frequency))
    unread = fit(X, y, sample_weight=frequency)
    X[:], y[:], frequency[:] = 0, 0, 0
    table, *numbers = results(pickle.loads(pickle.dumps(unread)))
    assert table == expected[0] and numbers == pytest.approx(expected[1:], rel=1e-9)


def test_a_total_loss_keeps_the_scales_that_it_was_given():
    sigma = np.ones(2)
    total = TotalLoss(gaussian_loss, [1.0, 2.0], [1.0, 2.0], sigma=sigma)
    sigma[:] = 5
    assert total(1) == pytest.approx(np.log(2 * np.pi))


def test_what_is_worked_out_later_ignores_later_changes_to_the_data():
    X, offset = NORMAL.copy(), NORMAL[:, 0] / 9
    y = labels(X)
    expected = sm.Poisson(y, sm.add_constant(X), offset=offset).fit(disp=False).llf
    fit = fit_poisson(X, y, offset=offset)
    X[:], y[:], offset[:] = 0, 0, 0
    assert fit.log_likelihood == pytest.approx(expected, rel=1e-11)
