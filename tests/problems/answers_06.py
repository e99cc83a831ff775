"""Chapter 6's problems, solved by fitting data that agree with the printed sheet."""

import numpy as np
from problems.printed import At, argmin, slope
from scipy.optimize import brentq, nnls


def features_of(sheet):
    return np.linalg.cholesky(np.reshape(sheet.read(r"# & # \\ # & #"), (2, 2))).T


def last_years_slope(sheet):
    sigma, tau = sheet.read(r"\sigma = #"), sheet.read(r"\tau = #")
    h, a, m = (sheet.read(f"{name} = #$") for name in ("x_i^2", "$a", "$m"))

    def peak(h, a, m):
        x = h**0.5  # one plot stands for them all
        return brentq(lambda w: x * (a * x - w * x) / sigma**2 - (w - m) / tau**2, -9, 9)

    share = sheet.read("fall to #%") / 100
    return {
        "formula": At({"a": a, "m": m, "h": h, "lam": (sigma / tau) ** 2}, peak(h, a, m)),
        "estimate": peak(h, a, m),
        "needed": brentq(lambda h: peak(h, 0, 1) - share, 1, 1e5),
    }


def kept_or_dropped(sheet):
    lam, X = sheet.read(r"\lambda = #"), features_of(sheet)
    moments = np.array(sheet.read(r"{pmatrix} # \\ # \end"))
    y = np.linalg.solve(X.T, moments)

    def lasso(lam):
        """With no negative weight the penalty is linear, and only shifts the targets."""
        w = nnls(X, np.linalg.solve(X.T, moments - lam))[0]
        assert np.all(X.T @ (y - X @ w) > -lam)  # no weight is pulled below zero
        return w

    def half_rss(*w):
        return np.sum((y - X @ w) ** 2) / 2

    first = argmin(lambda w: half_rss(w, 0) + lam * abs(w), -20, 20)
    assert f"lasso {'keeps' if lasso(lam)[1] else 'drops'} the second" in sheet.solution
    # While both weights are kept, their paths are straight.
    at_one, at_two = lasso(1)[1], lasso(2)[1]
    assert at_two > 0
    return {
        "first": first,
        "pull": -slope(lambda w: half_rss(first, w), 0),
        "threshold": 1 + at_one / (at_one - at_two),
    }


def every_weight_shrinks(sheet):
    plain, lam = sheet.read("least-squares weights …"), sheet.read(r"\lambda = #")
    X = features_of(sheet)
    ridge = np.linalg.lstsq(np.vstack([X, lam**0.5 * np.eye(2)]), [*X @ plain, 0, 0])[0]
    assert ridge[1] > plain[1]  # "which has grown"
    return {"second": ridge[1], "shorter": np.linalg.norm(ridge) / np.linalg.norm(plain)}


def same_answer(sheet):
    sigma, h, a = sheet.read(r"\sigma = #"), sheet.read("x_i^2 = #"), sheet.read("weight $a = #")
    reported, other = sheet.read("estimate $w = #"), sheet.read("weight is #")

    def estimate(a, power, scale):
        """Under a prior proportional to exp(-|w / scale|^power / power)."""
        return argmin(
            lambda w: h * (w - a) ** 2 / (2 * sigma**2) + abs(w / scale) ** power / power, -10, 10
        )

    tau, b = (brentq(lambda s, k=k: estimate(a, k, s) - reported, 0.01, 50) for k in (2, 1))
    edge = a - reported
    assert abs(estimate(0.99 * edge, 1, b)) < 1e-6 < estimate(1.01 * edge, 1, b)
    return {"width": tau, "scale": b, "apart": estimate(other, 1, b) - estimate(other, 2, tau)}
