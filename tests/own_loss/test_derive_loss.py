"""The one call: its arguments, its refusals, its time limit and what it shows."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy as sp
from editions.notebooks.student import at_work
from own_loss.densities import k, lam, mu, p, r, s, sigma, y
from scipy import special
from sympy import stats

from helpers.own_loss import derive_loss
from helpers.own_loss.figure import draw
from helpers.own_loss.proof.analysis import analyse
from helpers.own_loss.proof.problem import pose
from helpers.own_loss.proof.typeset import latex, membership
from helpers.symbolic import gaussian

POISSON = lam**y * sp.exp(-lam) / sp.factorial(y)


def analysed(density, variable=mu, support=None, where=None):
    return analyse(pose(density, y, variable, support, where or {}))


@pytest.mark.parametrize(
    ("density", "variable", "support", "ranges"),
    [
        (gaussian(y, mu, sigma), mu, None, [r"\mu \in \mathbb{R}", r"\sigma > 0"]),
        (sp.exp(-((r / sigma) ** 2)), mu, None, [r"\mu \in \mathbb{R}", r"\sigma > 0"]),
        (
            k / (2 * sp.gamma(1 / k)) * sp.exp(-(abs(r) ** k)),
            mu,
            None,
            ["k > 0", r"\mu \in \mathbb{R}"],
        ),
        (p**y * (1 - p) ** (1 - y), p, [0, 1], ["0 < p < 1"]),
        (k * sp.exp(k * y) * -1, k, (0, math.inf), ["k < 0"]),
        (sp.exp(-(y**2) - 1 / mu**2), mu, None, [r"\mu \in \mathbb{R}"]),
    ],
)
def test_bare_symbols_get_the_ranges_that_make_a_density(density, variable, support, ranges):
    *parameters, _ = analysed(density, variable, support).problem.domains.items()
    assert [membership(*item) for item in parameters] == ranges


@pytest.mark.parametrize(
    ("density", "variable", "support", "total"),
    [
        (sp.exp(-(r**2) / 2), mu, None, math.sqrt(2 * math.pi)),
        (0.3989 * sp.exp(-(r**2) / 2), mu, None, 0.3989 * math.sqrt(2 * math.pi)),
        (gaussian(y, mu, sigma) * sigma, mu, None, "sigma"),
        (gaussian(y, mu, 1), mu, (0, sp.oo), special.ndtr(1)),
        (POISSON, lam, sp.Naturals, 1 - math.exp(-1)),
        (y ** (-1 - s), s, sp.Naturals, math.pi**2 / 6),
        (s / y, s, sp.Naturals, math.inf),
        (1 / sp.sqrt(1 + r**2), mu, None, math.inf),
        (s * sp.exp(-s * y), s, None, math.inf),
    ],
)
def test_a_total_that_is_not_one_is_reported(density, variable, support, total):
    normalisation = analysed(density, variable, support).normalisation
    if total == "sigma":
        total = next(float(v) for symbol, v in normalisation.at.items() if symbol.name == total)
    assert normalisation.is_one is False
    assert normalisation.total == pytest.approx(total, rel=1e-6)
    assert "does not" in normalisation.reason


@pytest.mark.parametrize(
    ("density", "options", "error", "words"),
    [
        (-gaussian(y, mu, 1), {}, ValueError, "is negative"),
        (3 * (1 - r**2) / 4, {}, ValueError, "is negative"),
        (gaussian(y, mu, sigma), {"where": {sigma: (-1, 1)}}, ValueError, "not a density"),
        (POISSON, {"variable": lam}, ValueError, "support="),
        (sp.I * sp.exp(-(r**2)), {}, ValueError, "not a finite real"),
        (gaussian(y, k, 1), {}, ValueError, "does not contain mu"),
        (gaussian(y, mu, 1), {"variable": y}, ValueError, "both"),
        (gaussian(y, mu, 1), {"variable": "mu"}, TypeError, "not a symbol"),
        (gaussian(y, mu, 1), {"support": (1, 0)}, ValueError, "low < high"),
        (gaussian(y, mu, 1), {"support": []}, ValueError, "list of numbers"),
        (gaussian(y, mu, 1), {"where": {mu: [0, 1]}}, ValueError, "separate values"),
        (gaussian(y, mu, k), {"where": {k: (0, mu)}}, ValueError, "must be numbers"),
        (gaussian(y, mu, sp.Symbol("mu", positive=True)), {}, ValueError, "both called mu"),
        (sp.Function("f")(r), {}, ValueError, "Write f out"),
        (sp.exp(-(r**2)) * sp.elliptic_pi(k, y), {}, ValueError, "elliptic_pi"),
        (stats.Normal("Y", mu, 1), {}, TypeError, r"density\(X\)\(y\)"),
        ("exp(-(y - mu)**2)", {}, TypeError, "sympy formula"),
    ],
)
def test_bad_input_is_refused_by_its_cause(density, options, error, words):
    with pytest.raises(error, match=words):
        analysed(density, **options)


@pytest.mark.parametrize(
    ("density", "variable", "support", "where"),
    [
        (y ** (k - 1) * (1 - y) ** (s - 1) / sp.beta(k, s), k, (0, 1), None),
        (k * sp.exp(-k * y) / (1 - sp.exp(-k)), k, (0, 1), None),
        (sp.exp(-sp.sqrt(abs(r))) / (4 * sp.sqrt(abs(r))), mu, None, None),
        (y**-k / sp.zeta(k), k, sp.Naturals, {k: (1, sp.oo)}),
        (POISSON.subs(lam, 10**6 * s), s, sp.Naturals0, None),
        (gaussian(y, mu, 1e-9), mu, None, None),
        (gaussian(y, mu, 1e12), mu, None, None),
        (2 * gaussian(y, mu, 1e-9), mu, (mu, sp.oo), None),
        (1 / s, s, (10**9, 10**9 + s), None),
        (k * sp.beta(y, k + 1), k, sp.Naturals, {k: (0, sp.oo)}),
        (
            sum(gaussian(sp.log(y), mu + gap, 0.05) for gap in (0, 4.5)) / (2 * y),
            mu,
            (0, sp.oo),
            None,
        ),
    ],
)
def test_poles_and_extreme_scales_do_not_spoil_a_total_of_one(density, variable, support, where):
    assert analysed(density, variable, support, where).normalisation.is_one


def test_a_pole_too_steep_for_floats_is_not_called_a_wrong_total():
    tenth = sp.Rational(1, 10)
    density = sp.exp(-(abs(r) ** tenth)) * abs(r) ** (tenth - 1) / 20
    assert analysed(density).normalisation.is_one is not False


def test_a_misspelt_observation_is_refused():
    with pytest.raises(ValueError, match="does not contain y"):
        analysed(gaussian(k, mu, 1))


@pytest.mark.parametrize(
    "density",
    [
        # Convex, but not by any of the rules.
        sp.exp(-(r**2) - sp.exp(-(r**4)) / 10),
        # Negative only in a sliver that no sample meets.
        gaussian(y, mu, 1) * ((y - sp.E) ** 2 - sp.Rational(1, 10**30)),
    ],
)
def test_finding_no_chord_is_not_a_proof(density):
    assert analysed(density).verdict.status == "undecided"


def test_a_refusal_passes_through_the_limit():
    with pytest.raises(ValueError, match="is negative"):
        derive_loss(-gaussian(y, mu, 1), y, mu)


def test_work_that_would_not_end_is_stopped_off_the_main_thread_too():
    j = sp.Symbol("j", integer=True)
    slow = sp.exp(-(r**2)) * sp.Product(j**j + 1, (j, 1, 10**6))
    with ThreadPoolExecutor() as pool:
        result = pool.submit(derive_loss, slow, y, mu, seconds=0.1).result()
    assert result.verdict.status == "undecided"
    assert "was stopped" in result.verdict.reason
    assert result.normalisation.is_one is None
    with pytest.raises(ValueError, match="not worked out"):
        _ = result.figure
    with pytest.raises(TypeError, match="three values"):
        bool(result.verdict)


@pytest.mark.heavy
def test_one_call_shows_the_verdict_and_a_widget_in_jupyter(tmp_path):
    code = (
        "import sympy as sp\nfrom helpers.own_loss import derive_loss\n"
        "y, mu = sp.symbols('y mu')\n"
        "derive_loss(1 / (sp.pi * (1 + (y - mu)**2)), y, mu)"
    )
    with at_work(tmp_path) as student:
        text, figure, *_ = student.run(code).outputs
    assert r"Refuted: the loss is not convex in $\mu$" in text.data["text/markdown"]
    assert "application/vnd.jupyter.widget-view+json" in figure.data


def test_a_figure_that_cannot_be_drawn_names_the_cause():
    density = sp.exp(s * sp.cos(r)) / (2 * sp.pi * sp.besseli(0, s))
    with pytest.raises(ValueError, match="besseli"):
        draw(analysed(density, support=(-sp.pi, sp.pi)), "fig-test")


def test_a_symbols_name_cannot_bring_its_own_tex():
    assert latex(sp.Symbol(r"\input{x}$")) == r"\text{inputx}"
