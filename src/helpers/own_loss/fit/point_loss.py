"""One point's loss and its derivatives, for arrays of points.

Each parameter θ is written as a function of a number t that may be anything: a positive θ is
exp(t), and one between two ends is a sigmoid of t. A search in t can then never leave θ's range.
"""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray
from sympy.codegen.cfunctions import expm1, log1p

from helpers.formulas import stabilise
from helpers.formulas.evaluation import as_function
from helpers.formulas.special import phi
from helpers.inputs.columns import Array
from helpers.own_loss.proof.analysis import Analysis
from helpers.own_loss.proof.calculus import derivative, logarithm_in
from helpers.own_loss.proof.domain import Domain
from helpers.own_loss.proof.numerics import gross_size, is_sound, landmarks
from helpers.own_loss.proof.region import OpenRegion

BLUR = sp.Symbol("the width of a rounded corner", positive=True)


class PointLoss:
    """ℓ(y, z, t), with `slopes` in z and each t, and `curvatures` for each pair of those."""

    def __init__(self, analysis: Analysis) -> None:
        self.problem = problem = analysis.problem
        self.y, self.z = y, z = problem.observed, problem.variable
        self.parameters = [symbol for symbol in problem.parameters if symbol != z]
        self.ranges = [problem.domains[symbol] for symbol in self.parameters]
        self.is_bounded = np.array([domain != Domain() for domain in self.ranges], dtype=bool)
        self.t = [sp.Symbol(f"t for {symbol}", real=True) for symbol in self.parameters]
        self.thetas = list(map(_spread_over, self.ranges, self.t))
        in_t = dict(zip(self.parameters, self.thetas, strict=True))
        self.support = problem.support.substitute(in_t)
        if self.support.whole and self.support.high - self.support.low == 1:
            self.support = replace(self.support, values=(self.support.low, self.support.high))
        self.is_binary = self.support.values == (0, 1)

        loss, self.corners = _round_corners(analysis.stable_loss, z)
        self.corners = [corner.xreplace(in_t) for corner in self.corners]
        if len(self.support.values) == 2:
            # Taking the two labels apart avoids 0 log 0.
            region = OpenRegion({symbol: problem.domains[symbol] for symbol in problem.parameters})
            chances = (problem.density.xreplace({y: label}) for label in self.support.values)
            logs = (logarithm_in(region, chance, for_floats=True) for chance in chances)
            cases, self.corners = [_for_floats(-log.xreplace(in_t), y) for log in logs], []
            self.formula = sp.Piecewise((cases[0], y < self.support.high), (cases[1], True))
            if self.is_binary and cases[0] == cases[1].xreplace({z: -z}):  # half the work
                self.formula = cases[1].xreplace({z: (2 * y - 1) * z})
            self.size = self.formula
        else:
            self.formula = _for_floats(loss.xreplace(in_t), y)
            self.size = gross_size(self.formula)

        unknowns = [z, *self.t]
        self.pairs = list(itertools.combinations_with_replacement(range(len(unknowns)), 2))
        self.slopes = [derivative(self.formula, unknown) for unknown in unknowns]
        self.curvatures = [derivative(self.slopes[i], unknowns[j]) for i, j in self.pairs]
        self.landmarks = [mark.xreplace(in_t) for mark in landmarks(analysis.stable_loss, y)]
        # What must stay positive: z's distances from its ends, and y's from any ends that move.
        self.margins = _margins(z, problem.domains[z])
        self.margins += _margins(y, self.support) if self.support.free_symbols else []

    def evaluate(
        self, formulas: Iterable[sp.Expr], y: Any, z: Any, t: Sequence[Any] | Array, blur: float = 0
    ) -> list[Array]:
        """The formulas' values. What they have in common is computed once."""
        codes = _as_codes(y) if self.support.whole and not any(map(np.ndim, t)) else None
        function, slow = _prepared(self, tuple(formulas), codes is not None)
        looked_up = []
        if codes is not None and slow:  # counts repeat, so these are looked up in a table
            tables = self.evaluate(slow, np.arange(codes.max() + 1.0), z, t, blur)
            looked_up = [table[codes] if np.ndim(table) else table for table in tables]
        with np.errstate(all="ignore"):
            return function(y, z, blur, *t, *looked_up)

    @np.errstate(all="ignore")
    def __call__(self, y: Any, z: Any, t: Sequence[Any] | Array, blur: float = 0) -> Array:
        """ℓ, which is infinite where it is undefined or has been lost in rounding."""
        formulas = [self.formula, self.size, *self.margins]
        loss, size, *margins = self.evaluate(formulas, y, z, t, blur)
        loss = np.broadcast_to(loss, np.broadcast(y, z, *t).shape)
        is_allowed = is_sound(loss, size)
        for margin in margins:
            is_allowed = is_allowed & (margin > 0)
        return np.where(is_allowed, loss, np.inf)

    def derivatives(self, y: Array, z: Array, t: Array, blur: float) -> list[Array]:
        """The slopes, then the curvatures, then the size of the terms in ℓ."""
        values = self.evaluate([*self.slopes, *self.curvatures, self.size], y, z, t, blur)
        if len(self.support.values) != 2:
            return values
        # Where a label is certain to within rounding, the formulas may overflow to ∞ × 0.
        return [np.where(values[-1] == 0, 0, each) for each in values]

    def at(self, formulas: Iterable[sp.Expr], t: Array, z: float = np.nan) -> Array:
        """The values of formulas that do not contain y."""
        return np.array(self.evaluate(formulas, np.nan, z, t), dtype=float)


def _spread_over(domain: Domain, t: sp.Symbol) -> sp.Expr:
    """A rising function of t that takes every value in the domain."""
    low, high = domain.low, domain.high
    if high.is_infinite:
        return t if low.is_infinite else low + sp.exp(t)
    return high - sp.exp(-t) if low.is_infinite else low + (high - low) * phi(t)


def _margins(symbol: sp.Symbol, domain: Domain) -> list[sp.Expr]:
    pairs = [(domain.low, symbol), (symbol, domain.high)]
    spare = sp.Rational(int(domain.whole), 10**9)  # a whole number may stand on its end
    return [b - a + spare for a, b in pairs if not (a.is_infinite or b.is_infinite)]


def _round_corners(loss: sp.Expr, z: sp.Symbol) -> tuple[sp.Expr, list[sp.Expr]]:
    """The loss with √(u² + blur²) for each |u| at which its slope jumps, and those u."""

    def by_distance(call: sp.Expr) -> sp.Expr:
        sign = 1 if isinstance(call, sp.Max) else -1
        return functools.reduce(lambda a, b: (a + b + sign * sp.Abs(a - b)) / 2, call.args)

    opened = loss.replace(lambda node: isinstance(node, sp.Max | sp.Min), by_distance)
    size, corners = sp.Dummy(nonnegative=True), []
    for call in sorted(opened.atoms(sp.Abs), key=sp.default_sort_key):
        jump = derivative(opened.xreplace({call: size}), size).xreplace({size: sp.S.Zero})
        is_power = jump.has(sp.nan) or any(power.base == 0 for power in jump.atoms(sp.Pow))
        if call.has(z) and jump != 0 and not is_power:
            corners.append(call)
    rounded = opened.replace(lambda node: node in corners, lambda u: sp.sqrt(u**2 + BLUR**2))
    return (rounded if corners else loss), [call.args[0] for call in corners]


def _for_floats(loss: sp.Expr, y: sp.Symbol) -> sp.Expr:
    """Besides `stabilise`, keep the digits of a small u in exp(u) - 1, log(1 + u) and (1 + u)ᵃ."""

    def has_moving_exponent(node: sp.Basic) -> bool:
        return isinstance(node, sp.Pow) and bool(node.exp.free_symbols - {y})

    def with_expm1(total: sp.Expr) -> sp.Expr:
        constant, rest = total.as_coeff_Add()
        multiple, call = rest.as_coeff_Mul()
        is_match = isinstance(call, sp.exp) and multiple == -constant
        return multiple * expm1(call.args[0]) if is_match else total

    def with_log1p(argument: sp.Expr) -> sp.Expr:
        constant, rest = argument.as_coeff_Add()
        return log1p(rest) if constant == 1 else sp.log(argument)

    loss = loss.replace(has_moving_exponent, lambda power: sp.exp(power.exp * sp.log(power.base)))
    return stabilise(loss).replace(lambda node: node.is_Add, with_expm1).replace(sp.log, with_log1p)


def _as_codes(y: Array) -> NDArray[np.intp] | None:
    """y as positions in a table of 0, 1, 2, ..., if that table would be much shorter than y."""
    if np.ndim(y) != 1 or not 0 <= y.min() <= y.max() < len(y) / 4 - 1:
        return None
    codes = y.astype(np.intp)
    return codes if np.array_equal(codes, y) else None


@functools.lru_cache(maxsize=256)
def _prepared(
    loss: PointLoss, formulas: tuple[sp.Expr, ...], has_counts: bool
) -> tuple[Callable[..., list[Array]], list[sp.Expr]]:
    """A function that computes the formulas, and the slow parts whose values it must be given."""
    calls = sp.Tuple(*formulas).atoms(sp.loggamma, sp.polygamma) if has_counts else ()
    slow = [call for call in calls if call.free_symbols <= {loss.y, *loss.t}]
    return as_function(formulas, [loss.y, loss.z, BLUR, *loss.t, *slow]), slow
