"""Chapter 10's problems, solved by making or resampling data that agree with the printed sheet."""

import itertools

import numpy as np
from problems.printed import At
from scipy import stats

EVERY_REDRAW = np.array(list(itertools.product(range(5), repeat=5)))


def line_through_a_bend(sheet):
    a, b, sigma = (
        sheet.read("a = #$"),
        sheet.read("b = #$"),
        sheet.read("of standard deviation # m"),
    )
    x = np.tile(b * (np.arange(2000) + 0.5) / 2000, 2)
    y = a * x**2 + np.repeat([-sigma, sigma], 2000)
    line = np.polyfit(x, y, 1)
    return {
        "slope": At({"a": a, "b": b}, line[0]),
        "bias": line[1],
        "width": np.std(y - np.polyval(line, x)),
    }


def worth_keeping(sheet):
    n, k = sheet.read("n = #$"), sheet.read("With # more")
    sums, limit = (sheet.read("R_0 = #$"), sheet.read("R_1 = #$")), sheet.read("freedom is #")
    assert abs(stats.chi2.sf(limit, k) - 0.05) < 2e-4
    # Residuals that are all of one size, which is then the most likely sigma.
    sizes = np.sqrt(np.array(sums) / n)
    smaller, larger = n * stats.norm.logpdf(sizes, scale=sizes)
    gain = 2 * (larger - smaller)
    change = (2 * (3 + k) - 2 * larger) - (2 * 3 - 2 * smaller)
    assert ("test rejects" in sheet.solution) == (gain > limit)
    assert f"prefers the {'larger' if change < 0 else 'smaller'}" in sheet.solution
    assert ("Here they agree" in sheet.solution) == ((gain > limit) == (change < 0))
    return {
        "formula": At({"n": n, "R0": sums[0], "R1": sums[1]}, gain),
        "statistic": gain,
        "change": change,
    }


def fifteen_leaves(sheet):
    y = np.array([sheet.row(f"{which} leaf") for which in ("first", "second", "third")])

    def by_leaf(leaves):
        return leaves.std() / np.sqrt(leaves.size)

    def by_plant(leaves):
        return leaves.mean(axis=0)[EVERY_REDRAW].mean(axis=1).std()

    assert np.isclose(sheet.read("estimate is # mm"), y.mean())
    assert abs(sheet.read("standard error # mm") - by_leaf(y)) < 0.00501
    alike = np.tile(y.mean(axis=0), (7, 1))
    return {"error": by_plant(y), "factor": At({"m": 7}, by_plant(alike) / by_leaf(alike))}


def same_weather(sheet):
    said, records, wet = map(sheet.row, ("forecast", "records", "records with rain"))
    villages = sheet.read("$m = #")

    def statistic(wet, total):
        fitted, hers = (stats.binom.logpmf(wet, total, p).sum() for p in (wet / total, said))
        return 2 * (fitted - hers)

    his, right = statistic(wet, records), statistic(wet / villages, records / villages)
    assert right < stats.chi2.ppf(0.95, 2) < his
    assert np.isclose(sheet.read("limit is #"), stats.chi2.ppf(0.95, 2), atol=0.005)
    days = np.arange(records[0] / villages) < wet[0] / villages
    gradients = villages * (days.mean() - days)
    return {"statistic": his, "by_day": right, "error": np.linalg.norm(gradients) / records[0]}
