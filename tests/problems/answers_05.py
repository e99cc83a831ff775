"""Chapter 5's problems, solved from the printed sheet by searching their likelihoods."""

import math

import numpy as np
from problems.printed import argmin, slope
from scipy import stats
from scipy.optimize import root
from scipy.special import huber


def three_years(sheet):
    X, y = np.vander(sheet.row("year $x$"), 2, increasing=True), sheet.row("count $y$")
    w = root(lambda w: X.T @ (np.exp(X @ w) - y), [np.log(y.mean()), 0.5]).x
    return {"growth": np.exp(w[1]), "forecast": np.exp(w @ [1, sheet.read("count at $x = #$")])}


def bell_or_tent(sheet):
    errors = sheet.read("are … degrees").tolist()

    def greatest_log_likelihood(density):
        def loss(scale):
            return -sum(math.log(density(r / scale) / scale) for r in errors)

        return -loss(argmin(loss, 0.5, 10))

    bell = greatest_log_likelihood(lambda r: math.exp(-r * r / 2) / math.sqrt(math.tau))
    tent = greatest_log_likelihood(lambda r: math.exp(-abs(r)) / 2)
    assert f"likely under {'Gaussian' if bell > tent else 'Laplace'} noise" in sheet.solution
    return {"gaussian": bell, "lead": bell - tent}


def ignored_outlier(sheet):
    ordinary, wild = sheet.read("get … seconds, and the fifth gets #")
    delta, sigma = sheet.read(r"\delta = #"), sheet.read(r"\sigma = #")
    assert abs(ordinary.mean() - sheet.read("four times, # seconds")) < 0.00501
    times = np.append(ordinary, wild)
    w = argmin(lambda w: huber(delta, (times - w) / sigma).sum(), times.min(), wild)
    assert list(np.abs(times - w) > delta * sigma) == [False] * 4 + [True]
    # The factor is whatever makes the estimate a weighted mean.
    return {"estimate": w, "factor": np.sum(w - ordinary) / (wild - w)}


def four_gauges(sheet):
    y, b = sheet.row("$y_i$"), sheet.row("$b_i$")

    def loss(w, y=y):
        return (stats.laplace.logpdf(0, scale=b) - stats.laplace.logpdf(y, w, b)).sum()

    best = min(y, key=loss)
    assert abs(argmin(loss, 0, 100) - best) < 1e-4
    assert abs(argmin(lambda w: loss(w, [*y[:3], 500]), 0, 100) - best) < 1e-4
    assert f"the reading $w = {best:g}$" in sheet.solution
    return {
        "slope": slope(loss, y[1:3].mean()),
        "least": loss(best),
        "gaussian": argmin(lambda w: -stats.norm.logpdf(y, w, b).sum(), 0, 100),
    }
