"""Chapter 3's problems, solved from the printed sheet by SciPy's root finders."""

import numpy as np
from problems.printed import At, slope
from scipy.optimize import brentq, root
from scipy.special import expit, logit


def two_groups(sheet):
    passed, failed = sheet.row("passed"), sheet.row("failed")

    def fit(codes):
        X = np.vander(codes, 2, increasing=True)
        return root(lambda w: X.T @ ((passed + failed) * expit(X @ w) - passed), [0, 0]).x

    return {"weight": fit([0, 1])[1], "recoded": fit([-1, 1])[0]}


def odds_in_the_news(sheet):
    factor, target = sheet.read("e^{w_1} = #"), sheet.read("reach #%")
    today, claimed, years = sheet.read("of #% today will have a chance of #% in # years")
    assert abs(today * factor**years - claimed) < 0.501

    def risk(x):
        return expit(logit(today / 100) + np.log(factor) * x)

    return {"risk": risk(years), "wait": brentq(lambda x: risk(x) - target / 100, 0, 100)}


def bolder_or_meeker(sheet):
    z, y = sheet.row("$z$"), sheet.row("$y$")

    def losses(t):
        return -np.log(np.where(y == 1, expit(t * z), 1 - expit(t * z)))

    (wrong,) = np.flatnonzero((z > 0) != y)
    assert f"Only point {wrong + 1} is" in sheet.solution
    assert ("should be bolder" in sheet.solution) == (losses(1.001).sum() < losses(1).sum())
    return {
        "derivative": At({"t": 0.7, "z": z[0], "y": y[0]}, slope(losses, 0.7)[0]),
        "slope": slope(losses, 1).sum(),
    }


def corrected_record(sheet):
    w = np.array([sheet.read("w_0 = #"), sheet.read("w_1 = #")])
    X = np.array([[1, sheet.read("with $x = #")], [1, 0], [1, 6]])
    # That day, and two large groups whose shares of late ferries make w the best fit.
    sizes, recorded = np.array([1, 500, 500]), expit(X @ w) * [0, 1, 1]
    recorded[1:] += np.linalg.solve(X[1:].T, expit(X[0] @ w) * X[0]) / 500
    corrected = recorded + np.array([1, 0, 0])

    def loss(w, y):
        return -sizes @ (y * np.log(expit(X @ w)) + (1 - y) * np.log(expit(-X @ w)))

    def gradient(y):
        return np.array([slope(lambda t, v=v: loss(w + t * v, y), 0) for v in np.eye(2)])

    assert np.allclose(gradient(recorded), 0, atol=1e-5)
    assert np.allclose(gradient(corrected), -X[0], atol=1e-5)
    stepped = w - sheet.read(r"\eta = #") * gradient(corrected)
    return {"rise": loss(w, corrected) - loss(w, recorded), "after": expit(X[0] @ stepped)}
