"""Checking numerically that a density integrates, or a mass function sums, to 1."""

import math

import numpy as np
import sympy as sp

from helpers.language import _, ngettext, sentences
from helpers.own_loss.proof.domain import Domain
from helpers.own_loss.proof.numerics import (
    Vectorised,
    finite_values,
    gross_size,
    is_sound,
    landmarks,
    settings,
    vectorise,
    vectorise_loss,
)
from helpers.own_loss.proof.problem import DensityProblem, Setting
from helpers.own_loss.proof.typeset import assignments, decimal, latex, membership
from helpers.own_loss.proof.verdict import Normalisation
from helpers.own_loss.quadrature import Curve, atoms

SETTINGS = 5
TOLERANCE = 1e-6
PLACES = 10.0 ** np.arange(6, 31)  # at which a tail is examined


def check_normalisation(problem: DensityProblem, loss: sp.Expr) -> Normalisation:
    """Total exp(-loss) over the support, at a few settings of the parameters."""
    y, support = problem.observed, problem.support
    functions = vectorise_loss(loss, problem), vectorise(gross_size(loss))
    marks = landmarks(loss, y)

    points: list[Setting] = []
    for point in settings(problem, 4 * SETTINGS):
        del point[y]
        if point not in points and len(points) < SETTINGS:
            points.append(point)
    ones = 0
    for point in points:
        peaks = [float(mark) for mark in finite_values(marks, point)]
        curve, size = (_curve(function, point, y) for function in functions)
        total, error = _total(curve, size, support.substitute(point), peaks)
        if abs(total - 1) + error <= TOLERANCE:
            ones += 1
        elif abs(total - 1) > TOLERANCE and error < min(abs(total - 1), total) / 100:
            reason = _is_not_one(problem, total, point)
            return Normalisation(False, reason, total, point)
    if support.discrete:
        unknown = _("Whether the mass function sums to 1 could not be checked.")
        is_one = _("The mass function sums to 1 ({tried}).")
    else:
        unknown = _("Whether the density integrates to 1 could not be checked.")
        is_one = _("The density integrates to 1 ({tried}).")
    if ones <= len(points) / 2:
        return Normalisation(None, unknown)
    tried = ngettext(
        "checked numerically at {count} setting of its parameters",
        "checked numerically at {count} settings of its parameters",
        ones,
    )
    return Normalisation(True, is_one.format(tried=tried.format(count=ones)), 1.0, points[0])


def _is_not_one(problem: DensityProblem, total: float, point: Setting) -> str:
    y, support = problem.observed, problem.support
    reason = _(
        "The density does not integrate to 1. Over ${range}$ it integrates to {total} "
        "when {setting}."
    )
    if support.discrete:
        reason = _(
            "The mass function does not sum to 1. Over ${range}$ it sums to {total} when {setting}."
        )
    amount = _("infinity") if math.isinf(total) else f"${decimal(total, 7)}$"
    reason = reason.format(range=membership(y, support), total=amount, setting=assignments(point))
    advice = _("If ${y}$ takes other values than these, give them in `support`.").format(y=latex(y))
    return reason if y.name in problem.stated else sentences(reason, advice)


def _curve(loss: Vectorised, point: Setting, y: sp.Symbol) -> Curve:
    floats = {symbol: float(value) for symbol, value in point.items()}

    def curve(values: np.ndarray) -> np.ndarray:
        losses = loss(floats | {y: values})
        return np.where(np.isnan(losses), np.inf, losses)  # a NaN is ∞ - ∞, far out in a tail

    return curve


@np.errstate(all="ignore")
def _total(loss: Curve, size: Curve, support: Domain, marks: list[float]) -> tuple[float, float]:
    """The total, and an estimate of its error."""
    if support.values:
        return float(np.exp(-loss(np.array(support.values, dtype=float))).sum()), 0.0
    ends, beyond = np.array([support.low, support.high], dtype=float), 0.0
    for k in np.flatnonzero(np.isinf(ends)):
        places = np.sign(ends[k]) * PLACES
        losses, sizes = loss(places), size(places)
        # Far out, log Γ(y + k) - log Γ(y) is all rounding, so the total stops short of there.
        is_lost = np.isfinite(sizes) & ~is_sound(losses, sizes)
        last = max(np.flatnonzero(is_lost).min(initial=len(places)) - 1, 1)
        near, far = (PLACES * np.exp(-losses))[last - 1 : last + 1]
        if far > TOLERANCE and far >= 0.999 * near and not is_lost.any():  # no faster than 1/y
            return math.inf, 0.0
        ends[k], beyond = places[last], beyond + 10 * far
    low, high = ends
    found = atoms(loss, low, high, support.whole, np.array(marks))
    return float(found.masses.sum()), found.error + beyond
