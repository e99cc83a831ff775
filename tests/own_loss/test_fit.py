"""Fits from densities against statsmodels and SciPy, and the errors where there is no answer."""

import pickle

import numpy as np
import pytest
import statsmodels.api as sm
import sympy as sp
from numpy.testing import assert_allclose
from own_loss.regressions import IN_SCIPY, derived, k, log_densities, nu, s, sample, y, z
from scipy import optimize, stats
from statsmodels.tools.numdiff import approx_fprime, approx_hess

import helpers
from helpers import (
    BoundaryError,
    CollinearityError,
    NoMaximumError,
    NormalisationError,
    SeparationError,
    SupportError,
    design_matrix,
    likelihood_ratio_test,
)
from helpers.own_loss import derive_loss
from helpers.symbolic import Phi, gaussian

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning:helpers")
LINKS = {"probit": sm.families.links.Probit(), "cloglog": sm.families.links.CLogLog()}
x = np.linspace(0, 1, 60)
NOISE = np.random.default_rng(0).permutation(stats.norm.ppf((np.arange(60) + 0.5) / 60))


def nothing(targets):
    return np.empty((len(targets), 0))


@pytest.mark.parametrize("name", IN_SCIPY)
def test_on_raw_features_the_fit_is_scipys_maximum_with_its_errors_and_its_mean(name):
    X, targets = sample(name)
    fit, law = derived(name).fit(X, targets), IN_SCIPY[name][0]
    centre, spread = X.mean(axis=0), X.std(axis=0)
    design = design_matrix((X - centre) / spread)
    to_raw = np.eye(4 + len(fit.parameters))
    to_raw[0, 1:4], to_raw[1:4, 1:4] = -centre / spread, np.diag(1 / spread)

    def by_point(v):
        return log_densities(law(design @ v[:4], *v[4:]), targets)

    v = np.linalg.solve(to_raw, [*fit.weights, *fit.parameters.values()])
    scores = approx_fprime(v, by_point, centered=True)
    inverse = np.linalg.inv(-approx_hess(v, lambda v: by_point(v).sum()))
    assert np.abs(inverse @ scores.sum(axis=0)).max() < 1e-6  # Newton's step from our answer
    assert fit.log_likelihood == pytest.approx(by_point(v).sum(), rel=1e-10)
    assert fit.aic == pytest.approx(2 * len(v) - 2 * by_point(v).sum())
    errors = np.sqrt(np.diag(to_raw @ inverse @ to_raw.T))
    assert_allclose([*fit.standard_errors, *fit.parameter_errors.values()], errors, rtol=1e-3)
    sandwich = np.linalg.norm(scores @ inverse @ to_raw.T, axis=0)
    assert_allclose(fit.robust_standard_errors, sandwich[:4], rtol=1e-3)
    expected = law(design @ v[:4], *v[4:]).mean()
    assert_allclose(fit.predict(X), expected, rtol=1e-6, atol=1e-8)
    assert fit.predict(X[0]) == pytest.approx(expected[0])
    assert ("may be local" in " ".join(repr(fit).split())) == (name in ("beta", "student"))
    assert_allclose(pickle.loads(pickle.dumps(fit)).predict(X[:1]), expected[:1], rtol=1e-6)


def test_a_fit_pickled_after_its_data_were_overwritten_keeps_its_likelihood():
    X, targets = sample("probit")
    targets = targets.astype(float)
    expected = sm.Probit(targets, sm.add_constant(stats.zscore(X))).fit(disp=False).llf
    unread = derived("probit").fit(X, targets)
    X[:], targets[:] = 0, 0
    assert pickle.loads(pickle.dumps(unread)).log_likelihood == pytest.approx(expected, rel=1e-10)


def test_engels_budgets():
    data = sm.datasets.engel.load_pandas().data
    fit = derived("gamma").fit(np.log(data.income), data.foodexp)
    found = [*fit.weights, fit.parameters[k], fit.log_likelihood]
    assert_allclose(found, [0.506789, 0.862889, 55.150, -1356.027], rtol=1e-5)


def test_doctor_visits():
    data = sm.datasets.randhie.load_pandas().data
    fit = derived("negative binomial").fit(data.lncoins, data.mdvis)
    found = [fit.weights[1], 1 / fit.parameters[k], fit.log_likelihood]
    assert_allclose(found, [-0.057150, 1.45509, -44129.73], rtol=2e-5)
    assert fit.standard_errors[1] == pytest.approx(0.004818, abs=1e-6)
    test = likelihood_ratio_test(helpers.fit_poisson(data.lncoins, data.mdvis), fit)
    assert [test.statistic, test.df] == pytest.approx([2 * (66294.99 - 44129.73), 1])
    assert "halve" in repr(test)


@pytest.mark.parametrize("name", LINKS)
def test_trials_with_an_offset_agree_with_statsmodels(name):
    random = np.random.default_rng(1)
    age, trials, offset = np.linspace(9, 18, 25), random.integers(50, 900, 25), np.arange(25) % 2
    successes = random.binomial(trials, stats.norm.cdf(0.9 * age - 12 + offset))
    outcomes, family = np.c_[successes, trials - successes], sm.families.Binomial(LINKS[name])
    theirs = sm.GLM(outcomes, design_matrix(age), family, offset=offset).fit(tol=1e-13)
    ours = derived(name).fit(age, successes, trials=trials, offset=offset)
    assert_allclose([*ours.weights, ours.log_likelihood], [*theirs.params, theirs.llf], rtol=1e-6)
    assert_allclose(ours.predict(age, offset=offset), theirs.fittedvalues, rtol=1e-5)


@pytest.mark.parametrize(
    ("name", "model", "options"),
    [
        ("logit", "logistic", {"trials": 3, "sample_weight": np.arange(60) % 3}),
        ("logit", "logistic", {"trials": 3, "ridge": 2, "offset": x**2}),
        ("poisson", "poisson", {"offset": 30 * x, "sample_weight": 1e9}),
        ("poisson", "poisson", {"intercept": False, "ridge": 1}),
        ("gaussian", "linear", {"sample_weight": 0.5 + x}),
    ],
)
def test_the_books_own_densities_give_the_built_in_fits(name, model, options):
    X, targets = {"x": x, "town": list("abc") * 20}, np.clip(np.round(2 * x + NOISE), 0, 3)
    ours = derived(name).fit(X, targets, **options)
    theirs = getattr(helpers, f"fit_{model}")(X, targets, **options)
    assert ours.names == theirs.names
    for part in ("weights", "log_likelihood", "robust_standard_errors"):
        assert_allclose(getattr(ours, part), getattr(theirs, part), rtol=1e-6, err_msg=part)
    if "ridge" not in options:
        assert_allclose(ours.profile_intervals(), theirs.profile_intervals(), rtol=1e-6)


def test_labels_may_be_words_and_two_links_are_not_nested():
    labels = np.where(x + NOISE > 0.5, "yes", "no")
    probit = derived("probit").fit(x, labels)
    assert_allclose(probit.weights, sm.Probit(labels == "yes", design_matrix(x)).fit().params)
    constant = helpers.fit_logistic(nothing(x), labels)
    assert likelihood_ratio_test(constant, derived("logit").fit(x, labels)).df == 1
    with pytest.raises(ValueError, match="not nested"):
        likelihood_ratio_test(constant, probit)


@pytest.mark.parametrize(("unit", "shift"), [(1e-30, 0), (1e30, 0), (1, 1.7e9)])
@pytest.mark.parametrize("name", ["student", "gumbel", "gamma", "weibull"])
def test_the_units_of_y_change_only_what_they_should(name, unit, shift):
    X, targets = sample(name, 80)
    is_location = name in ("student", "gumbel")
    shift *= is_location
    plain, scaled = (derived(name).fit(X, each) for each in (targets, unit * targets + shift))
    assert_allclose(scaled.weights[1:], plain.weights[1:] * unit**is_location, rtol=1e-5)
    assert scaled.log_likelihood + 80 * np.log(unit) == pytest.approx(plain.log_likelihood, 1e-5)
    assert_allclose((scaled.predict(X[:2]) - shift) / unit, plain.predict(X[:2]), rtol=1e-4)


def test_a_mean_is_found_beside_a_pole_and_far_from_zero():
    shares = stats.beta(0.3, 0.2).ppf((np.arange(60) + 0.5) / 60)
    fit = derived("beta").fit(nothing(shares), shares)
    assert fit.predict([[]]) == pytest.approx(helpers.sigmoid(fit.weights))
    counts = np.round(1e6 * np.exp(x + NOISE / 5))
    fit = derived("negative binomial").fit(x, counts)
    far = np.array([-30, -12, -6, 0, 9])
    assert_allclose(fit.predict(far), np.exp(fit.linear_prediction(far)), rtol=1e-5)


def test_of_two_lines_the_cauchy_fit_finds_the_better_and_has_no_mean():
    targets = np.where(np.arange(60) % 5 < 2, 50 - 90 * x, 20 * x) + NOISE / 10
    fit = derived("cauchy").fit(x, targets)
    assert_allclose(fit.weights, [0, 20], atol=0.3)
    with pytest.raises(ValueError, match=r"no mean.*linear_prediction"):
        fit.predict(x)


def test_the_best_of_several_modes_is_found():
    targets = np.array([-40.1, -40, -39.9, 0, 0.5, 9, 20, 20.3, 70])
    fit = derive_loss(1 / (sp.pi * (1 + (y - z) ** 2)), y, z).fit(nothing(targets), targets)
    grid = np.linspace(-50, 80, 13_001)
    best = grid[stats.cauchy.logpdf(targets, grid[:, None]).sum(axis=1).argmax()]
    assert fit.weights[0] == pytest.approx(best, abs=0.01)
    assert "different maxima" in " ".join(repr(fit).split())


@pytest.mark.heavy
def test_a_skewness_is_not_trapped_at_zero():
    targets = stats.skewnorm(-4).rvs(200, random_state=1)
    skewed = derive_loss(2 * gaussian(y, z, s) * Phi(k * (y - z) / s), y, z)
    fit = skewed.fit(nothing(targets), targets)
    found = [fit.parameters[k], *fit.weights, fit.parameters[s]]
    assert_allclose(found, stats.skewnorm.fit(targets), atol=1e-3)


def test_a_label_that_is_certain_changes_nothing_though_its_formula_overflows():
    near = derived("cloglog").fit([1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1])
    far = derived("cloglog").fit([1, 2, 3, 4, 5, 6, 5000], [0, 0, 1, 0, 1, 1, 1])
    assert_allclose(far.weights, near.weights, rtol=1e-6)
    assert_allclose(far.robust_standard_errors, near.robust_standard_errors, rtol=1e-4)


def test_the_stack_loss_has_a_peak_beside_its_spike():
    data = sm.datasets.stackloss.load_pandas()
    fit = derived("student").fit(data.exog, data.endog)
    assert [fit.log_likelihood, fit.parameters[nu]] == pytest.approx([-49.6, 1.1], abs=0.05)


def test_a_loss_with_corners_agrees_with_a_linear_program():
    X, targets = sample("student", 80)
    fit, design = derived("laplace").fit(X, targets), design_matrix(X / X.std(axis=0))
    best = -optimize.linprog(-targets, A_eq=design.T, b_eq=np.zeros(4), bounds=(-1, 1)).fun
    assert np.abs(targets - fit.predict(X)).sum() == pytest.approx(best, rel=1e-6)
    assert fit.parameters[s] == pytest.approx(best / 80, rel=1e-5)
    assert np.isnan([fit.standard_errors, fit.robust_standard_errors]).all()
    assert 2 <= derived("laplace").fit([[]] * 4, [1, 2, 4, 9]).weights[0] <= 4
    with pytest.raises(ValueError, match="corners"):
        fit.profile_intervals()


def test_a_profile_refits_the_shape_too():
    X, targets = sample("weibull", 40)
    fit = derived("weibull").fit(X[:, 0], targets)
    for slope in fit.profile_intervals()[1]:
        rescaled = targets * np.exp(-slope * (X[:, 0] - 1990))
        height = stats.weibull_min.logpdf(rescaled, *stats.weibull_min.fit(rescaled, floc=0)).sum()
        height += np.log(rescaled / targets).sum()
        assert 2 * (fit.log_likelihood - height) == pytest.approx(3.841459, rel=1e-4)


@pytest.mark.parametrize(
    ("name", "targets", "error", "cause"),
    [
        ("negative binomial", 3 + np.arange(60) % 3, BoundaryError, "k goes to infinity"),
        ("student", x + NOISE, BoundaryError, "nu goes to infinity"),
        ("student", 1e9 * (x + NOISE), BoundaryError, "nu goes to infinity"),
        ("poisson, in the mean", np.round(9 * x**4), BoundaryError, "edge of the range of z"),
        ("gaussian", 0.1 + 0.3 * x, NoMaximumError, "exactly"),
        ("gaussian", 0 * x, NoMaximumError, "exactly"),
        ("laplace", 0.1 + 0.3 * x, NoMaximumError, "exactly"),
        ("gamma", np.exp(x), NoMaximumError, "k goes to infinity|exactly"),
        ("weibull", np.full(60, 7), NoMaximumError, "exactly"),
        ("cauchy", np.where(np.arange(60) % 4, x, NOISE), NoMaximumError, "exactly"),
        ("probit", x > 0.5, SeparationError, "separated by 'x'"),
        ("cloglog", x > 0.5, SeparationError, "separated by 'x'"),
        ("cloglog", np.ones(60), NoMaximumError, "no maximum"),
        ("negative binomial", 5 * (x == 1), SeparationError, "zero counts"),
        ("poisson", 0 * x, NoMaximumError, "no maximum"),
        ("gamma", x, SupportError, "strictly between 0 and infinity.*row 0"),
        ("beta", x / 2 + 0.5, SupportError, "row 59"),
        ("negative binomial", x, SupportError, "whole numbers"),
        ("probit", np.arange(60), SupportError, "trials="),
        ("gamma", x + np.where(x == 1, np.nan, 1), ValueError, "missing.*row 59"),
    ],
)
def test_no_answer_is_a_named_error(name, targets, error, cause):
    with pytest.raises(error, match=cause):
        derived(name).fit(x, targets)


@pytest.mark.parametrize("name", ["probit", "cloglog", "poisson"])
def test_one_point_set_apart_is_not_mistaken_for_convergence(name):
    with pytest.raises(SeparationError, match="'rare'"):
        derived(name).fit({"x": x, "rare": np.arange(60) == NOISE.argmin()}, NOISE > 0)


@pytest.mark.parametrize(
    ("density", "options", "error", "cause"),
    [
        (s * gaussian(y, z, s), {}, NormalisationError, "does not integrate to 1"),
        (gaussian(y, z, 1) * (1 + sp.exp(-((z - 500) ** 2) / 99)), {}, NormalisationError, "not 1"),
        (gaussian(y, z + k, 1), {}, CollinearityError, "k and the weights"),
        (gaussian(y, z, k * s), {}, CollinearityError, "k and s"),
        (sp.exp(z - y), {"support": (z, sp.oo)}, BoundaryError, "edge of the support"),
        (gaussian(y, z, s), {"where": {s: (2, 5)}}, BoundaryError, "s goes to 2"),
        (gaussian(y, z, s), {"where": {s: [1, 2]}}, ValueError, "s takes separate values"),
    ],
)
def test_a_density_that_cannot_be_fitted_is_named(density, options, error, cause):
    with pytest.raises(error, match=cause):
        derive_loss(density, y, z, **options).fit(x, 500 + NOISE)


def test_options_and_new_points_that_the_density_cannot_take():
    with pytest.raises(ValueError, match=r"trials=.*support=\[0, 1\]"):
        derived("poisson").fit(x, np.ones(60), trials=2)
    with pytest.raises(CollinearityError, match="'x1', 'x2'"):
        derived("gaussian").fit(np.c_[x, 2 * x], NOISE)
    with pytest.raises(ValueError, match="between 0 and oo"):
        derived("poisson, in the mean").fit([0, 0, 1, 1], [1, 3, 7, 9]).predict(-1)
