"""Chapter 12's problems, solved from the printed sheet by minimising each expected loss."""

import numpy as np
from problems.printed import At, argmin
from scipy.optimize import brentq


def higher_power(sheet):
    a, said = sheet.read("takes $a = #$, and tonight her model says #")
    c = sheet.read("costs # times")

    def best(p):
        return argmin(lambda y_hat: np.abs([1 - y_hat, y_hat]) ** a @ [p, 1 - p], 0, 1)

    truth = brentq(lambda p: best(p) - said, 0.01, 0.5, xtol=1e-7)
    assert ("tonight he should cover" in sheet.solution) == (c * truth > 1 - truth)
    return {
        "best_odds": At({"p": truth, "a": a}, said / (1 - said)),
        "truth": truth,
        "threshold": best(brentq(lambda p: c * p - (1 - p), 0, 1)),
    }


def pass_test_or_scrap(sheet):
    a, b, h, z = (sheet.read(f"${name} = #$") for name in "abhz")
    p = brentq(lambda p: (1 - p) * np.exp(z) - p * np.exp(-z), 0, 1)

    def choice(p):
        return min([(a * p, "pass"), (h, "test"), (b * (1 - p), "scrap")])[1]

    def untested(p):
        return min(a * p, b * (1 - p))

    assert f"we should {choice(p)} the part" in sheet.solution
    assert [choice(p) for p in (0, 0.5, 1)] == ["pass", "test", "scrap"]  # so no hinge can choose
    dearest = untested(argmin(lambda p: -untested(p), 0, 1))
    return {"dearest": At({"a": a, "b": b}, dearest), "fault": p, "worth": untested(p)}


def counted_twice(sheet):
    c, pipes, risks = sheet.read("$c = #$"), sheet.row("pipes"), sheet.row("true risk of a leak")

    def weighted_slope(y_hat, p):
        return (1 - p) / (1 - y_hat) - c * p / y_hat

    # The weighted loss is convex, so its minimum is above any point at which it is still falling.
    inspected = weighted_slope(1 / (1 + c), risks) < 0
    costs = pipes * np.array([c * risks, 1 - risks])
    extra = np.where(inspected, costs[1], costs[0]) - costs.min(axis=0)
    first, second = np.array(list("ABCD"))[extra > 0]
    assert f"Kinds {first} and {second} lie" in sheet.solution
    begins = brentq(lambda p: weighted_slope(1 / (1 + c), p), 0, 1)
    return {"threshold": At({"c": c}, begins), "waste": extra.sum()}


def uneven_loss(sheet):
    a, b = sheet.read("$a = #$ and $b = #")
    cost, given = sheet.read("$c = #"), sheet.read("score $z = #")

    def score(p):
        return argmin(lambda z: p * np.exp(-a * z) + (1 - p) * np.exp(b * z), -8, 8)

    assert score(0.45) > 0  # a positive score, and yet failure is the less probable
    return {
        "score": score(sheet.read("probability $p = #")),
        "risk": brentq(lambda p: score(p) - given, 0.01, 0.99),
        "threshold": score(brentq(lambda p: cost * p - (1 - p), 0, 1)),
    }
