"""Chapter 4's problems, solved from the printed sheet by search and finite differences."""

import math

import numpy as np
from problems.printed import argmin, curvature, slope
from scipy.optimize import brentq
from scipy.special import expit


def two_tangents(sheet):
    weights, losses, slopes = (sheet.row(name) for name in ("weight $w$", "loss", "slope"))

    def lowest_possible(w):
        return max(losses + slopes * (w - weights))

    assert [lowest_possible(w) for w in weights] == list(losses)  # a convex loss has this table
    bottom = argmin(lowest_possible, *weights)
    return {
        "floor": lowest_possible(bottom),
        "leftmost": brentq(lambda w: lowest_possible(w) - min(losses), weights[0], bottom),
    }


def bowl_or_saddle(sheet):
    w = np.array(sheet.read("through $w_1 = #$ and $w_2 = #$"))
    X, y = np.column_stack([sheet.row("$x_1$"), sheet.row("$x_2$")]), sheet.row("$y$")

    def along(v):
        return curvature(lambda step: np.sum((y - expit(X @ (w + step * np.array(v)))) ** 2), 0)

    first, second = along([1, 0]), along([0, 1])
    assert min(first, second) > 0  # "curves upwards along both axes"
    mixed = (along([1, 1]) - first - second) / 2
    H = np.array([[first, mixed], [mixed, second]])
    definite = np.linalg.eigvalsh(H)[0] > 0
    assert f"H$ is {'positive definite' if definite else 'indefinite'}." in sheet.solution
    assert ("3. It does not." in sheet.solution) == definite
    return {
        "third": curvature(lambda z: (y[2] - expit(z)) ** 2, X[2] @ w),
        "least": 1 / np.linalg.inv(H)[0, 0],
    }


def false_alarms(sheet):
    q = sheet.read("probability $q = #$")

    def loss(z):
        return -math.log(1 - expit(-z) * (1 - q))  # it is silent only if neither cause rings it

    return {
        "slope": slope(loss, sheet.read("rang when $z = #$")),
        "turn": brentq(lambda z: curvature(loss, z, 1e-3), -6, 3, xtol=1e-6),
    }


def positive_prediction(sheet):
    y, ends = sheet.read("reads $y = #"), np.array(sheet.read("from $w = #$ to $w = #"))
    start = sheet.read("starts at $w = #")

    def loss(w):
        return (y - np.exp(w)) ** 2

    above = loss(ends.mean()) - loss(ends).mean()
    assert above > 0
    safe_rate = 2 / curvature(loss, argmin(loss, -10, 5))
    assert abs(safe_rate * slope(loss, start)) < 0.01  # "the first steps are very short"
    return {
        "above": above,
        "turn": brentq(lambda w: curvature(loss, w), 0, 4),
        "slope": slope(loss, start, 1e-4),
    }
