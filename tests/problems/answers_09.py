"""Chapter 9's problems, solved from the printed sheet with SciPy's distributions."""

import numpy as np
from problems.printed import At, argmin, curvature
from scipy import stats
from scipy.optimize import brentq
from scipy.special import expit, softmax


def good_year(sheet):
    h, n, mean = sheet.row("$h_y$"), sheet.read("n = #$"), sheet.read(r"\bar y = #")
    tally = n * np.array([0.1, 1.8 - mean, mean - 0.9])  # any tally with this mean will do
    assert np.isclose(h.sum(), 1)

    def chances(theta):
        return softmax(np.log(h) + theta * np.arange(3))

    def loss(theta):
        return -tally @ np.log(chances(theta))

    best = argmin(loss, -3, 3)
    symbols = {"h0": h[0], "h1": h[1], "h2": h[2], "theta": best}
    return {
        "partition": At(symbols, np.log(h[0] / chances(best)[0])),
        "tilt": best,
        "error": curvature(loss, best, 1e-3) ** -0.5,
    }


def two_links(sheet):
    p, m = sheet.read("p = #$"), sheet.read("m = #$")
    v, y = sheet.read("each of # millilitres, $y = #$")

    def predicted(link):
        return link(brentq(lambda w0: link(w0) - p, -5, 2) + np.log(v))

    chances = [predicted(lambda z: -np.expm1(-np.exp(z))), predicted(expit)]
    saturated, *fits = stats.binom.logpmf(y, m, [y / m, *chances])
    log_log, logit = 2 * (saturated - np.array(fits))
    assert f"favour the {'cloglog' if log_log < logit else 'logit'}" in sheet.solution
    assert abs(min(log_log, logit) - 1) < np.sqrt(2) < (max(log_log, logit) - 1) / 4
    return {
        "chance": At({"p": p, "v": v}, chances[0]),
        "difference": log_log - logit,
        "smaller": min(log_log, logit),
    }


def price_of_a_trench(sheet):
    x, y, shape = sheet.row("$x$"), sheet.row("$y$"), (100 / sheet.read("deviation #% of")) ** 2
    assert abs(np.linalg.lstsq(x[:, None], y)[0][0] - sheet.read("at $w = #$")) < 0.0501

    def loss(w):
        scale = w * x / shape
        return np.sum(y / scale + shape * np.log(scale))

    best = argmin(loss, 1, 200)
    assert curvature(loss, 2.1 * best, 0.1) < 0
    return {"price": best, "error": curvature(loss, best, 0.01) ** -0.5}


def drifting_floats(sheet):
    times, kappa = sheet.read("floats take …"), sheet.read(r"\kappa = #")

    def family(mean):
        return stats.invgauss(mean / kappa, scale=kappa)

    best = argmin(lambda mean: -stats.invgauss.logpdf(times, mean / kappa, 0, kappa).sum(), 0.5, 5)
    # Far out, the log of the density falls at the rate κθ.
    theta = np.diff(family(best).logpdf([1e6, 2e6]))[0] / (1e6 * kappa)
    spread = family(best).std()
    factor = family(sheet.read("mean time is #")).std() / spread
    assert factor > 1
    return {"natural": theta, "spread": spread, "factor": factor}
