"""Chapter 1's problems, solved from the printed sheet by search and not by their formulas."""

import math
from statistics import NormalDist

from problems.printed import At, argmin, curvature
from scipy import stats


def first_success(sheet):
    attempts = sheet.read("took … attempts")

    def loss(p):
        return -sum(math.log((1 - p) ** (y - 1) * p) for y in attempts)

    best = argmin(loss, 0.01, 0.99)
    return {
        "estimate": At({"n": len(attempts), "s": attempts.sum()}, best),
        "error": curvature(loss, best) ** -0.5,
        "excess": loss(sheet.read("claims that $p = #$")) - loss(best),
    }


def two_machines(sheet):
    a, b = (sheet.read(rf"{name} has the centre # g and $\sigma = #$") for name in "AB")
    bags = sheet.read("weigh … g")

    def loss(centre, sigma):
        return -sum(math.log(NormalDist(centre, sigma).pdf(y)) for y in bags)

    difference = loss(*a) - loss(*b)
    assert f"likely under machine {'A' if difference < 0 else 'B'}" in sheet.solution
    score_a, score_b = (sum((bags - centre) ** 2) / sigma**2 for centre, sigma in (a, b))
    assert score_b < score_a  # "the colleague would choose B"
    assert ("which is wrong" in sheet.solution) == (difference < 0)
    return {"difference": difference, "width": argmin(lambda sigma: loss(a[0], sigma), 0.5, 20)}


def two_trays(sheet):
    k1, n1, k2, n2 = sheet.read("one tray # of # seeds sprout, and in another # of #")
    reported = sheet.read("at $p = #$")
    assert abs(reported - (k1 / n1 + k2 / n2) / 2) < 0.00501

    def likelihood(p):
        return math.prod(p**k * (1 - p) ** (n - k) for k, n in [(k1, n1), (k2, n2)])

    best = argmin(lambda p: -math.log(likelihood(p)), 0.01, 0.99)
    return {"pooled": best, "ratio": likelihood(best) / likelihood(reported)}


def wave_heights(sheet):
    heights = sheet.read("heights are …")

    def loss(b):
        return -stats.rayleigh.logpdf(heights, scale=b / math.sqrt(2)).sum()

    best = argmin(loss, 0.1, 10)
    return {
        "scale": best,
        "error": curvature(loss, best) ** -0.5,
        "ratio": math.exp(loss(sheet.read("was $b = #")) - loss(best)),
    }
