"""The points at which two formulas are compared, and their values there to 30 digits."""

import itertools
import math
import random
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

import sympy as sp

from helpers.formulas.special import in_sympy_terms, phi

Values = tuple[float, float] | list[float]
Assignment = dict[str, sp.Rational]

POINTS = 40
DIGITS = 30
AGREEMENT = 1e-9
ZERO = 1e-90  # a value that cancels exactly is followed for about a hundred digits
ELEMENTARY = (sp.Add, sp.Mul, sp.Pow, sp.exp, sp.log, sp.Atom)


@dataclass
class Target:
    """A formula that others are compared with, wherever it has a value."""

    formula: sp.Expr
    points: list[Assignment]

    @cached_property
    def values(self) -> list[sp.Float | None]:
        return [_evaluate(self.formula, point) for point in self.points]

    @property
    def has_values(self) -> bool:
        return any(_evaluate(self.formula, point) is not None for point in self.points)

    @property
    def scale(self) -> sp.Expr:
        return max(abs(value or 0) for value in self.values) or 1

    def difference(self, other: sp.Expr) -> tuple[Assignment, sp.Float | None] | None:
        """Where `other` differs, and its value there. A wrong value comes before a missing one."""
        if other == self.formula:
            return None
        missing = None
        for point, expected in zip(self.points, self.values, strict=True):
            if expected is None:
                continue
            if (value := _evaluate(other, point)) is None:
                missing = missing or (point, None)
            elif value != expected:
                excess = abs(value - expected) - AGREEMENT * abs(expected) - ZERO
                if excess > 0 and excess > self._rounding(other, point):
                    return point, value
        return missing

    def _rounding(self, other: sp.Expr, point: Assignment) -> sp.Expr:
        """How far the two formulas may part because their decimals have only nine good digits."""
        # Huge decimals that cancel must not excuse everything.
        most = AGREEMENT * self.scale
        return min(most, _sensitivity(other, point) + _sensitivity(self.formula, point))


def spread_over(symbols: Mapping[str, Values]) -> list[Assignment]:
    """Every combination of the listed values, and one value from each slice of each range."""
    lists = {name: values for name, values in symbols.items() if not isinstance(values, tuple)}
    choices = list(itertools.product(*lists.values()))
    if not choices:
        raise ValueError("Each symbol needs a range or at least one value.")
    count = POINTS if len(lists) < len(symbols) else 1
    generator = random.Random(0)
    points = []
    for choice in choices:
        columns = {name: [value] * count for name, value in zip(lists, choice, strict=True)}
        columns |= {
            name: _spread(values, generator)
            for name, values in symbols.items()
            if isinstance(values, tuple)
        }
        points += [
            {name: sp.Rational(str(columns[name][row])) for name in symbols} for row in range(count)
        ]
    return points


def _spread(limits: tuple[float, float], generator: random.Random) -> list[float]:
    """Values across a range, in random order, and short enough to try by hand."""
    low, high = map(float, limits)
    if not -math.inf < low < high < math.inf:
        raise ValueError(f"A symbol's range is (low, high), both finite, and not {limits}.")
    width = (high - low) / POINTS
    decimals = 1 - math.floor(math.log10(width))
    return [
        round(low + width * (index + generator.uniform(0.1, 0.9)), decimals)
        for index in generator.sample(range(POINTS), POINTS)
    ]


def _evaluate(formula: sp.Expr, point: Assignment) -> sp.Float | None:
    """The formula's value, or None where that is not a finite real number."""
    values = {sp.Symbol(name): value for name, value in point.items()}
    try:
        done, longer, elementary = _prepared(formula)
        # Exact arithmetic is slow, and needed only at a zero, a kink or a cancellation.
        if elementary is not None and all(values.values()):
            with suppress(ArithmeticError):
                if (value := elementary.evalf(DIGITS, subs=values, strict=True)).is_Float:
                    return value
        real, imaginary = sp.N(done.xreplace(values | longer), DIGITS).as_real_imag()
    except (TypeError, ValueError, ArithmeticError):
        return None
    if not (real.is_Number and real.is_finite and abs(imaginary) < 10**-DIGITS):
        return None
    return sp.Float(real, DIGITS)


@lru_cache(maxsize=16)
def _prepared(formula: sp.Expr) -> tuple[sp.Expr, dict[sp.Float, sp.Expr], sp.Expr | None]:
    """The formula, its decimals, and any form of it in which sympy follows every rounding error."""
    done = formula.doit()
    longer = {decimal: _lengthened(decimal) for decimal in formula.atoms(sp.Float)}
    plain = in_sympy_terms(done.xreplace(longer), (phi,))
    is_elementary = all(isinstance(part, ELEMENTARY) for part in sp.preorder_traversal(plain))
    return done, longer, plain if is_elementary else None


def _lengthened(decimal: sp.Float) -> sp.Expr:
    """The decimal as it was typed, and not as it was rounded to binary."""
    fraction = sp.Rational(str(decimal))
    # As a fraction, a power such as 0.123456789 would be sought exactly.
    return fraction if fraction.q <= 1000 else sp.Float(fraction, 2 * DIGITS)


def _sensitivity(formula: sp.Expr, point: Assignment) -> sp.Expr:
    """The sum of the changes in its value when each of its decimals changes in the ninth digit."""
    value, change = _evaluate(formula, point), sp.S.Zero
    for decimal in formula.atoms(sp.Float):
        moved = _evaluate(formula.xreplace({decimal: decimal * (1 + AGREEMENT)}), point)
        if value is not None and moved is not None:
            change += abs(moved - value)
    return change
