"""Chapter 8's problems, solved by running the fits and the descents on the printed sheet."""

import numpy as np
from problems.printed import argmin, curvature, slope
from scipy import stats
from scipy.special import expit, logit


def four_counts(sheet):
    counts = np.concatenate([sheet.row("rooted"), sheet.row("died")]).astype(int)
    X = np.vander(np.repeat([0, 1, 0, 1], counts), 2, increasing=True)
    y, w = np.repeat([1, 1, 0, 0], counts), np.zeros(2)
    for _ in range(8):
        y_hat = expit(X @ w)
        covariance = np.linalg.inv(X.T * (y_hat * (1 - y_hat)) @ X)
        w -= covariance @ X.T @ (y_hat - y)
    error = np.sqrt(covariance[1, 1])
    assert ("interval excludes" in sheet.solution) == (w[1] > 1.96 * error)
    return {"error": error, "lower": np.exp(w[1] - 1.96 * error)}


def will_it_settle(sheet):
    H, eta = np.reshape(sheet.read(r"# & # \\ # & #"), (2, 2)), sheet.read(r"\eta = #")
    start, step = sheet.read("w} = (#, #)"), np.eye(2) - eta * H
    assert np.all(eta * np.diag(H) < 2)  # "safe for either weight"

    def distance(steps):
        return np.linalg.norm(np.linalg.matrix_power(step, steps) @ start)

    assert f"the descent {'converges' if distance(500) < 1 else 'diverges'}" in sheet.solution
    return {"factor": np.linalg.eigvalsh(step)[0], "distance": distance(6)}


def balanced_batches(sheet):
    percent = int(sheet.read("which #% are frauds"))
    in_batch = np.array(sheet.read("has # frauds and # honest"), int)
    logits = logit(sheet.read("is # for the frauds and # for the honest"))

    def derivative(counts, factors=(1, 1)):
        z, y, factor = (np.repeat(values, counts) for values in (logits, [1, 0], factors))
        return slope(lambda w0: np.mean(factor * (np.logaddexp(0, z + w0) - y * (z + w0))), 0)

    in_data = [percent, 100 - percent]
    assert derivative(in_batch) < 0 < derivative(in_data)  # "the signs differ"
    return {
        "slope": derivative(in_batch),
        "factor": derivative(in_data, (1, 0)) / derivative(in_batch, (1, 0)),
    }


def rate_of_calls(sheet):
    calls, hours = sheet.read("$n = #$ calls in $T = #")

    def loss(rate):
        return -stats.poisson.logpmf(calls, rate * hours)

    def newton(rate):
        return rate - slope(loss, rate) / curvature(loss, rate, 1e-3)

    best = argmin(loss, 0.1, 20)
    sharpness = curvature(loss, best, 1e-3)
    assert newton(2.01 * best) < 0 < newton(1.99 * best)
    return {
        "step": newton(sheet.read("from $w = #")),
        "limit": 2 / sharpness,
        "upper": best + 1.96 / np.sqrt(sharpness),
    }
