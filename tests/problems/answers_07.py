"""Chapter 7's problems, solved from the printed sheet by SciPy and finite differences."""

import numpy as np
from problems.printed import slope
from scipy.optimize import brentq
from scipy.special import log_softmax, rel_entr, softmax
from scipy.stats import entropy


def half_a_label(sheet):
    z1, z2, z3 = sheet.row("logit")

    def loss(z2):
        return -np.log(1 - softmax([z1, z2, z3])[2])

    assert slope(lambda z2: -log_softmax([z1, z2, z3])[:2].mean(), z2) > 0  # "descent lowers it"
    return {"loss": loss(z2), "slope": slope(loss, z2)}


def two_forecasters(sheet):
    truth, a, b = (sheet.row(name) for name in ("truth", "A", "B"))
    assert np.allclose([truth.sum(), a.sum(), b.sum()], 1)
    assert np.all(np.abs(a - truth) <= np.abs(b - truth) + 1e-9)
    from_a, from_b = rel_entr(truth, a), rel_entr(truth, b)
    assert f"forecaster {'A' if from_a.sum() < from_b.sum() else 'B'} has" in sheet.solution
    assert np.argmax(from_a - from_b) == 2  # "snow counts most against A"
    return {"difference": from_a.sum() - from_b.sum(), "avoidable": from_a.sum()}


def blame_for_one(sheet):
    b, (x, h) = sheet.read("$b_k$ are …"), sheet.read("$x = #$, which gives $h = #$")

    def loss(h):
        return -log_softmax(b * h)[0]

    assert 0 < b[0] < b[1] and slope(loss, h) > 0  # "the point wants a smaller h"
    return {
        "blame": slope(loss, h),
        "inner": slope(lambda a: loss(np.tanh(a * x)), np.arctanh(h) / x),
    }


def split_class(sheet):
    z, routes = sheet.row("logit"), int(sheet.read("$m = #"))

    def split(logit):
        return softmax([z[0], z[2], *[logit] * routes])

    logit = brentq(lambda u: split(u)[0] - softmax(z)[0], -10, 10)
    return {
        "loss": -log_softmax(z)[0],
        "by_bus": split(z[1])[2:].sum(),
        "logit": logit,
        "rise": entropy(split(logit)) - entropy(softmax(z)),
    }
