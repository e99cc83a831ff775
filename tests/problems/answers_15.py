"""Chapter 15's problems, solved from the printed sheet by quadrature and numerical search."""

import numpy as np
from problems.printed import argmin, slope
from scipy import stats
from scipy.optimize import brentq

NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(20)
WEIGHTS = WEIGHTS / WEIGHTS.sum()


def log_gaussian(y, mean, sigma):
    return -(((y - mean) / sigma) ** 2) / 2 - np.log(sigma * np.sqrt(2 * np.pi))


def bound_and_gap(sheet):
    w, sigma, y, m, s = (sheet.read(f"${name} = #$") for name in ("w", r"\sigma", "y", "m", "s"))

    def log_joint(z):
        return log_gaussian(z, 0, 1) + log_gaussian(y, w * z, sigma)

    def bound(scale):
        z = m + scale * NODES
        return WEIGHTS @ (log_gaussian(z, m, scale) - log_joint(z))

    grid = np.linspace(-10, 10, 2001)
    loss = -np.log(np.trapezoid(np.exp(log_joint(grid)), grid))
    return {"bound": bound(s), "gap": bound(s) - loss, "scale": argmin(bound, 0.01, 2)}


def latents_in_use(sheet):
    variances, c = sheet.read("matrix are …"), sheet.read("$c = #$")

    def best(h):
        """One direction's weight and KL term, by minimising over each parameter in turn."""
        w = 1.0
        for _ in range(2000):
            v, s2 = w / (w**2 + c / 2), c / (2 * w**2 + c)
            w = v * h / (v**2 * h + s2)
        return w, (v**2 * h + s2 - 1 - np.log(s2)) / 2

    weights, divergences = np.array([best(h) for h in variances]).T
    assert f"and {np.sum(weights > 0.01)} of them are" in sheet.solution
    assert best(variances.max() / 100)[0] < 1e-9
    return {"length": weights.max(), "divergence": divergences.sum()}


def one_step_back(sheet):
    y = sheet.read("three values, …")
    sigma, x, tau = (sheet.read(f"${name} = #$") for name in (r"\sigma", "x", r"\tau"))

    def heights(at, scale):
        return np.exp(log_gaussian(at, y, scale))

    grid = np.linspace(-30, 30, 1201)
    posterior = heights(grid[:, None], tau).sum(axis=1)
    posterior *= np.exp(log_gaussian(x, grid, np.sqrt(sigma**2 - tau**2)))
    return {
        "prediction": argmin(lambda guess: heights(x, sigma) @ (y - guess) ** 2, -10, 10),
        "score": slope(lambda at: np.log(heights(at, sigma).sum()), x),
        "following": np.average(grid, weights=posterior),
    }


def worth_its_cost(sheet):
    m, s, given = sheet.row("$m$"), sheet.row("$s$"), sheet.read(r"\sigma = #")
    nodes, weights = np.polynomial.hermite_e.hermegauss(5)
    z = m + s * nodes[:, None]
    log_ratios = (stats.norm.logpdf(z, m, s) - stats.norm.logpdf(z)).sum(axis=1)
    divergence = np.average(log_ratios, weights=weights)
    misses = np.sqrt([sheet.read("E_1 = #"), sheet.read("E_2 = #")])

    def lead(sigma):
        first, second = -stats.norm.logpdf(misses, scale=sigma)
        return second - first - divergence

    assert lead(given) > 0 > lead(10)
    return {"divergence": divergence, "lead": lead(given), "level": brentq(lead, given, 10)}
