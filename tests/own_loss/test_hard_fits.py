"""Mixtures, inflated counts and moving supports, on real data, against other libraries."""

import functools

import numpy as np
import pytest
import statsmodels.api as sm
import sympy as sp
from numpy.testing import assert_allclose
from own_loss.regressions import COUNTS, DENSITIES, HALF_LINE, k, mu, s, u, y, z
from scipy import optimize, stats
from sklearn.mixture import GaussianMixture
from statsmodels.discrete.truncated_model import TruncatedLFNegativeBinomialP

import helpers
from helpers import BoundaryError, NoMaximumError, design_matrix
from helpers.own_loss import derive_loss
from helpers.symbolic import gaussian, phi

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning:helpers")

m, p, t, xi = sp.symbols("m p t xi")
COUNT = DENSITIES["negative binomial"][0]
NONE, BASE = COUNT.subs(y, 0), 1 + xi * u
EXTREME = BASE ** (-1 / xi - 1) * sp.exp(-(BASE ** (-1 / xi))) / s
HARD = {
    "mixture": (p * gaussian(y, z, s) + (1 - p) * gaussian(y, m, t), None),
    "mixture, unconstrained": (
        phi(p) * gaussian(y, z, sp.exp(s)) + (1 - phi(p)) * gaussian(y, m, sp.exp(t)),
        None,
    ),
    "inflated": (sp.Piecewise((p + (1 - p) * NONE, sp.Eq(y, 0)), ((1 - p) * COUNT, True)), COUNTS),
    "inflated, a sum": (p * sp.KroneckerDelta(y, 0) + (1 - p) * COUNT, COUNTS),
    "hurdle": (sp.Piecewise((p, y < 1), ((1 - p) * COUNT / (1 - NONE), True)), COUNTS),
    "extreme": (sp.Piecewise((EXTREME, BASE > 0), (0, True)), None),
    "extreme, bounded above": (EXTREME, (-sp.oo, z - s / xi)),
    "pareto": (
        sp.Piecewise(((1 + k * y / mu) ** (-1 / k - 1) / mu, k * y > -mu), (0, True)),
        HALF_LINE,
    ),
    "shifted gamma": (u ** (k - 1) * sp.exp(-u) / (s * sp.gamma(k)), (z, sp.oo)),
    "shifted log-normal": (gaussian(sp.log(y - m), z, s) / (y - m), (m, sp.oo)),
    "two halves": (
        sp.sqrt(2 / sp.pi)
        / (s + t)
        * sp.Piecewise((sp.exp(-(u**2) / 2), y < z), (sp.exp(-(((y - z) / t) ** 2) / 2), True)),
        None,
    ),
}

# Velocities in km/s from Roeder (1990), as R's MASS package lists them.
GALAXIES = np.array(
    """9172 9350 9483 9558 9775 10227 10406 16084 16170 18419 18552 18600 18927 19052 19070 19330
    19343 19349 19440 19473 19529 19541 19547 19663 19846 19856 19863 19914 19918 19973 19989 20166
    20175 20179 20196 20215 20221 20415 20629 20795 20821 20846 20875 20986 21137 21492 21701 21814
    21921 21960 22185 22209 22242 22249 22314 22374 22495 22746 22747 22888 22914 23206 23241 23263
    23484 23538 23542 23666 23706 23711 24129 24285 24289 24366 24717 24990 25633 26690 26995 32065
    32789 34279""".split(),  # noqa: SIM905
    dtype=float,
)
NILE, FAITHFUL = sm.datasets.nile.load_pandas().data, helpers.load_old_faithful()


@functools.cache
def derived(name):
    density, support = HARD[name]
    return derive_loss(density, y, z, support=support)


def constant_fit(name, targets):
    return derived(name).fit(np.empty((len(targets), 0)), targets)


def counts_with_extra_zeros():
    random = np.random.default_rng(0)
    x = random.normal(size=300)
    counts = random.negative_binomial(2, 2 / (2 + np.exp(1.5 + x / 2)))
    return x, counts * (random.random(300) > 0.3)


@pytest.mark.parametrize(
    ("name", "targets"),
    [
        ("mixture", FAITHFUL.iloc[:, 0]),
        ("mixture", FAITHFUL.iloc[:, 1]),
        ("mixture", GALAXIES),
        ("mixture, unconstrained", GALAXIES),
    ],
)
def test_two_gaussians_reach_the_peak_that_em_finds_and_call_it_proper(name, targets):
    column = np.asarray(targets, dtype=float)[:, None]
    theirs = GaussianMixture(2, tol=1e-10, reg_covar=0, max_iter=999, n_init=4, random_state=0)
    ours = constant_fit(name, targets)
    assert ours.log_likelihood == pytest.approx(theirs.fit(column).score(column) * len(column))
    assert_allclose(sorted([*ours.weights, ours.parameters[m]]), sorted(theirs.means_[:, 0]), 1e-4)
    assert "best proper peak" in " ".join(repr(ours).split())


@pytest.mark.parametrize("name", ["inflated", "inflated, a sum"])
def test_zero_inflated_counts_agree_with_statsmodels(name):
    x, counts = counts_with_extra_zeros()
    model = sm.ZeroInflatedNegativeBinomialP(counts, design_matrix(x))
    theirs, ours = model.fit(maxiter=200, disp=0), derived(name).fit(x, counts)
    found = [stats.logistic.ppf(ours.parameters[p]), *ours.weights, 1 / ours.parameters[k]]
    assert_allclose([*found, ours.log_likelihood], [*theirs.params, theirs.llf], rtol=1e-3)
    assert_allclose(ours.standard_errors, theirs.bse[1:3], rtol=1e-3)
    assert_allclose(ours.predict(x[:3]), theirs.predict()[:3], rtol=1e-3)


def test_a_hurdle_is_a_share_of_zeros_and_a_truncated_fit_of_the_rest():
    x, counts = counts_with_extra_zeros()
    theirs = TruncatedLFNegativeBinomialP(counts, design_matrix(x)).fit(maxiter=200, disp=0)
    ours = derived("hurdle").fit(x, counts)
    assert ours.parameters[p] == pytest.approx(np.mean(counts == 0))
    assert_allclose([*ours.weights, 1 / ours.parameters[k]], theirs.params, rtol=1e-3)


def log_extreme(y, z, s, xi):
    return stats.genextreme.logpdf(y, -xi, z, s)


def log_shifted(y, z, m, s):
    return stats.lognorm.logpdf(y, s, m, np.exp(z))


@pytest.mark.parametrize(
    ("name", "log_density", "start"),
    [
        ("extreme", log_extreme, [900, 0, 150, -0.1]),
        ("extreme, bounded above", log_extreme, [900, 0, 150, -0.1]),
        ("shifted log-normal", log_shifted, [7, 0, -300, 0.1]),
    ],
)
def test_the_nile_on_the_year_peaks_where_scipy_does(name, log_density, start):
    centuries, volumes = (NILE.year.to_numpy() - 1920) / 100, NILE.volume.to_numpy()

    def loss(v):
        return -log_density(volumes, v[0] + v[1] * centuries, *v[2:]).sum()

    ours = derived(name).fit(NILE.year, NILE.volume)
    theirs = optimize.minimize(loss, start, method="Nelder-Mead", options={"maxfev": 1500})
    assert ours.log_likelihood == pytest.approx(-theirs.fun, abs=1e-4)
    assert_allclose(list(ours.parameters.values()), theirs.x[2:], rtol=1e-2)


@pytest.mark.parametrize("shape", [-0.3, 0.4])
def test_a_shape_that_is_divided_by_may_take_either_sign(shape):
    targets = stats.genpareto(shape).rvs(100, random_state=0)
    ours, theirs = constant_fit("pareto", targets), stats.genpareto.fit(targets, floc=0)
    assert_allclose([ours.parameters[k], 0, np.exp(ours.weights[0])], theirs, atol=1e-3)


def test_counts_with_too_few_zeros_are_highest_with_no_inflation():
    with pytest.raises(BoundaryError, match="p goes to 0"):
        constant_fit("inflated", [1, 1, 1, 2, 2, 3, 4, 6, 9, 15, 22, 0, 1, 2, 1, 3])


def test_a_boundary_does_not_hide_a_peak_inside():
    targets = [1.6, 2, 2.3, 2.6, 2.7, 2.9, 2.9, 3.6, 3.7, 3.8, 4.7, 6.4]
    with pytest.raises(BoundaryError, match=r"s goes to 0.*a peak inside"):
        constant_fit("two halves", targets)


def test_a_search_that_has_only_failed_says_no_more():
    # Skewed the wrong way, so the gamma's shape and start run off together towards a Gaussian.
    with pytest.raises(NoMaximumError, match="does not show that there is none") as caught:
        constant_fit("shifted gamma", [1, 5, 7, 8, 9, 9.5, 10, 10.5, 11, 12, 13, 15])
    assert not isinstance(caught.value, BoundaryError)


def test_a_formula_without_its_condition_is_refused_at_a_fair_point():
    with pytest.raises(ValueError, match=r"not a density.* s = 0\.\d.*Piecewise"):
        derive_loss(EXTREME.subs(BASE, sp.Max(BASE, 0)), y, z)
