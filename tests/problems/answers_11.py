"""Chapter 11's problems, solved from the printed sheet by minimising each loss numerically."""

import numpy as np
from problems.printed import At, argmin, slope
from scipy.integrate import quad


def one_inspection(sheet):
    n, t, m = (sheet.read(f"${name} = #$") for name in "ntm")

    def fitted(shape):
        def loss(scale):
            alive = np.exp(-((t / scale) ** shape))
            return -np.log((1 - alive) ** m * alive ** (n - m))

        scale = argmin(loss, 0.7 * t, 10 * t)
        return scale, loss(scale)

    (mean, exponential_loss), (b, weibull_loss) = fitted(1), fitted(2)
    assert np.isclose(exponential_loss, weibull_loss) and n * t / m > mean
    return {
        "formula": At({"t": t, "m": m, "n": n}, mean),
        "life": mean,
        "later": np.exp(-((2 * t / b) ** 2)),
    }


def second_source(sheet):
    p1, p2, start = sheet.row("$p_1$"), sheet.row("$p_2$"), sheet.read("from $q = #$")

    def loss(q):
        return -np.log(q * p1 + (1 - q) * p2).sum()

    is_zero = np.argmin([loss(q) for q in np.linspace(0, 1, 101)]) == 0
    assert f"share is {'zero' if is_zero else 'above zero'}" in sheet.solution
    # For a share alone, a round of EM is a step of gradient descent of this size.
    step = start * (1 - start) / len(p1)
    return {"share": start - step * slope(loss, start), "slope": slope(loss, 0)}


def small_claims(sheet):
    a, n, mean = sheet.read("$a = #$"), sheet.read("$n = #$"), sheet.read(r"\bar y = #$")

    def area(y_hat, low, high):
        return quad(lambda y: np.exp(-y / y_hat) / y_hat, low, high)[0]

    def loss(y_hat):  # of a claim of the mean size, since the loss is linear in the size
        return -np.log(np.exp(-mean / y_hat) / y_hat / (1 - area(y_hat, 0, a)))

    best = argmin(loss, 100, 2000)
    assert f"y = {best:.0f}$ euros" in sheet.solution
    return {
        "loss": At({"y": mean, "yhat": 500, "a": a}, loss(500)),
        "unheard": n * area(best, 0, a) / area(best, a, 40 * best),
    }


def dead_or_slow(sheet):
    mean, start = sheet.read("mean of # days"), sheet.read("that $q = #")
    sprouted, waiting = sheet.read("$m = #"), sheet.read("$u = #")
    late = quad(lambda y: np.exp(-y / mean) / mean, sheet.read("$t = #"), np.inf)[0]

    def alive(q):
        return q * late / (1 - q * (1 - late))

    def filled_in(q):
        live = sprouted + waiting * alive(start)
        return -live * np.log(q) - (sprouted + waiting - live) * np.log(1 - q)

    updated, fixed = argmin(filled_in, 0.01, 0.99), start
    for _ in range(500):
        fixed = np.average([1, alive(fixed)], weights=[sprouted, waiting])
    assert start < updated < fixed < 1
    return {"alive": alive(start), "updated": updated, "share": fixed}
