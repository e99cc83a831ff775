"""Numbers that know their rounding error, so that no fixed tolerance is needed.

A result is zero when it is lost in its error and that error is far below the smallest term that
went into it. It is not zero when it stands well clear of its error. Otherwise it needs more bits.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import mpmath
from mpmath import libmp

# Errors are estimated to first order. This many bits cover what that leaves out.
GUARD = 20
# Functions of numbers above 2 to this power would take mpmath too long.
_LARGEST = 62
_FAR = 1 << 80


class NoValue(ArithmeticError):
    """A formula has no value at a point. `culprit` is the node at which that showed."""

    culprit: Any = None


class NotReal(NoValue):
    """Such as the logarithm of a negative number."""


class Pole(NoValue):
    """Such as a division by zero."""


class Imprecise(NoValue):
    """There may be a value, but these bits do not find it."""


@dataclass(slots=True)
class Number:
    """An mpmath value, and the powers of 2 of its size, its error and its smallest term."""

    raw: tuple[int, int, int, int]
    size: int
    error: int
    grain: int

    @property
    def value(self) -> mpmath.mpf:
        return mpmath.mp.make_mpf(self.raw)

    @property
    def sign(self) -> int:
        if self is ZERO:
            return 0
        if self.size < self.error + GUARD:
            raise Imprecise
        return -1 if self.raw[0] else 1


ZERO = Number(libmp.fzero, -_FAR, -_FAR, _FAR)


class Arithmetic:
    """Operations to so many bits. A zero must hold to `margin` bits below its smallest term."""

    def __init__(self, bits: int, margin: int | None = None) -> None:
        self.bits, self.margin = bits, margin or 2 * bits // 3
        self.cost = max(1, round((bits / 400) ** 1.7))
        self.one = self.exactly(Fraction(1))

    def settled(self, raw: Any, error: int, grain: int) -> Number:
        size = raw[2] + raw[3] if raw[1] else error
        if size - self.bits > error:
            error = size - self.bits
        if size >= error + GUARD:
            return Number(raw, size, error, grain if grain < size else size)
        if error < grain - self.margin:
            return ZERO
        return Number(raw, max(size, error), error, grain)

    def exactly(self, value: Fraction) -> Number:
        return _quotient(*value.as_integer_ratio(), self.bits)

    def rounded(self, value: mpmath.mpf, error: int = -_FAR) -> Number:
        return self.settled(value._mpf_, error, _FAR) if value else ZERO

    def pi(self) -> Number:
        return self.settled(libmp.mpf_pi(self.bits), -_FAR, _FAR)

    def add(self, a: Number, b: Number) -> Number:
        if a is ZERO or b is ZERO:
            return b if a is ZERO else a
        raw = libmp.mpf_add(a.raw, b.raw, self.bits, "n")
        return self.settled(raw, max(a.error, b.error), min(a.grain, b.grain))

    def negative(self, a: Number) -> Number:
        return a if a is ZERO else Number(libmp.mpf_neg(a.raw), a.size, a.error, a.grain)

    def subtract(self, a: Number, b: Number) -> Number:
        return self.add(a, self.negative(b))

    def multiply(self, a: Number, b: Number) -> Number:
        if a is ZERO or b is ZERO:
            return ZERO
        raw = libmp.mpf_mul(a.raw, b.raw, self.bits, "n")
        return self._product(raw, a, b, a.size + b.size)

    def divide(self, a: Number, b: Number) -> Number:
        if not b.sign:
            raise Pole
        if a is ZERO:
            return ZERO
        return self._product(libmp.mpf_div(a.raw, b.raw, self.bits, "n"), a, b, a.size - b.size)

    def _product(self, raw: Any, a: Number, b: Number, size: int) -> Number:
        """Relative errors carry over. `size` stands in where an operand is lost in its error."""
        if a.size > a.error and b.size > b.error:
            size = raw[2] + raw[3]
        error, grain = (
            max(a.error - a.size, b.error - b.size),
            min(a.grain - a.size, b.grain - b.size),
        )
        return Number(raw, size, size + error, size + grain)

    def whole_power(self, a: Number, exponent: int) -> Number:
        if exponent <= 0:
            return self.divide(self.one, self.whole_power(a, -exponent)) if exponent else self.one
        if exponent <= 2 or a is ZERO:
            return a if exponent == 1 else self.multiply(a, a)
        if exponent.bit_length() > _LARGEST:
            raise Imprecise
        if a.size < a.error + GUARD:
            size = a.size * exponent
            return Number(libmp.fzero, size, size, size + a.grain - a.size)
        raw = libmp.mpf_pow_int(a.raw, exponent, self.bits, "n")
        size = raw[2] + raw[3]
        return Number(
            raw, size, size + a.error - a.size + exponent.bit_length(), size + a.grain - a.size
        )

    def power(self, a: Number, b: Number) -> Number:
        if b is ZERO or b == self.one:
            return self.one if b is ZERO else a
        if a.sign > 0:
            if b.raw == libmp.fhalf and not b.size - b.error < self.bits:
                return self._product(libmp.mpf_sqrt(a.raw, self.bits, "n"), a, b, 0)
            return self.exp(self.multiply(b, self.log(a)))
        if (exponent := self.whole(b)) is not None:
            return self.whole_power(a, exponent)
        if a is ZERO and b.sign > 0:
            return ZERO
        raise Pole if a is ZERO else NotReal

    def exp(self, a: Number) -> Number:
        if a is ZERO:
            return self.one
        if a.size > _LARGEST or a.error > -GUARD:
            raise Imprecise
        raw = libmp.mpf_exp(a.raw, self.bits, "n")
        size = raw[2] + raw[3]
        return self.settled(raw, size + a.error, size + a.grain)

    def log(self, a: Number) -> Number:
        if a.sign <= 0:
            raise NotReal if a.sign else Pole
        return self.settled(
            libmp.mpf_log(a.raw, self.bits, "n"), a.error - a.size, a.grain - a.size
        )

    def both(self, a: Number, b: Number) -> Number:
        if self.subtract(a, b).sign:
            raise Imprecise
        return a

    def whole(self, a: Number) -> int | None:
        """The whole number that it is, if it is one."""
        if a.size > self.bits:
            raise Imprecise
        nearest = int(libmp.to_int(a.raw, "n")) if a.size > -2 else 0
        return None if self.subtract(a, self.exactly(Fraction(nearest))).sign else nearest

    def floor(self, a: Number) -> Number:
        nearest = self.whole(a)
        return self.exactly(Fraction(int(libmp.to_int(a.raw, "f")) if nearest is None else nearest))

    def apply(self, function: Callable[..., Any], operands: Sequence[Number], fixed: int) -> Number:
        """Any other function. A nudge to each operand after the first `fixed` gives its slope."""
        if any(operand.size > _LARGEST for operand in operands):
            raise Imprecise
        wholes = list(map(self.whole, operands))
        with mpmath.workprec(self.bits):
            values = [
                a.value if k is None else mpmath.mpf(k)
                for a, k in zip(operands, wholes, strict=True)
            ]
            result = _real(function, values)
            if not result and None not in wholes:
                return ZERO
            errors, grains = [-_FAR], [_FAR]
            for k, a in enumerate(operands):
                if k >= fixed and a is not ZERO:
                    step = min(a.size, 0) - self.bits // 4
                    nudged = values[k] - a.sign * mpmath.ldexp(1, step)
                    try:
                        change = _real(function, [*values[:k], nudged, *values[k + 1 :]]) - result
                    except NoValue:
                        continue
                    # A function that is flat to the last bit, as tanh is far out, hides a term.
                    slope = int(mpmath.mag(change)) - step if change else -_FAR
                    errors.append(a.error + slope)
                    grains.append(a.grain + slope)
        return self.settled(result._mpf_, max(errors), min(grains))


@lru_cache(maxsize=4096)
def _quotient(top: int, bottom: int, bits: int) -> Number:
    if not top:
        return ZERO
    raw = libmp.from_rational(top, bottom, bits, "n")
    size = raw[2] + raw[3]
    # The last digits of a long number are a small term of their own.
    return Number(raw, size, size - bits, min(size, size + 30 - top.bit_length()))


def _real(function: Callable[..., Any], values: Sequence[mpmath.mpf]) -> mpmath.mpf:
    try:
        result = mpmath.mpmathify(function(*values))
    except (ValueError, ZeroDivisionError):
        raise Pole from None
    except (OverflowError, libmp.NoConvergence):
        raise Imprecise from None
    if not mpmath.isfinite(result):
        raise Pole
    if result.imag:
        raise NotReal
    return result.real
