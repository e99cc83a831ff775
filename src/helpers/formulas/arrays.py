"""NumPy forms of the operators, and of the functions that SciPy lacks for some arguments."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
import sympy as sp
from scipy import special

_FAR_TAIL = 8
_DEPTH = 25  # of the continued fraction, which beyond _FAR_TAIL is then exact to rounding


def of_many(pairwise: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    """A function of two arguments, extended to any number."""
    return lambda *values: reduce(pairwise, values)


ARITHMETIC: dict[type, Callable[..., Any]] = {
    sp.Add: of_many(np.add),
    sp.Mul: of_many(np.multiply),
    sp.Pow: np.power,
    sp.Lt: np.less,
    sp.Le: np.less_equal,
    sp.Gt: np.greater,
    sp.Ge: np.greater_equal,
    sp.Eq: np.equal,
    sp.Ne: np.not_equal,
    sp.And: of_many(np.logical_and),
    sp.Or: of_many(np.logical_or),
    sp.Not: np.logical_not,
    sp.ITE: np.where,
}


def sech(x: np.ndarray) -> np.ndarray:
    small = np.exp(-np.abs(x))
    return 2 * small / (1 + small**2)


def factorial(n: np.ndarray) -> np.ndarray:
    return special.gamma(n + 1)


def log_gamma(x: np.ndarray) -> np.ndarray:
    """NaN below 0, where SciPy would give log |Γ(x)|."""
    return np.where(x < 0, np.nan, special.gammaln(x))


def polygamma(order: np.ndarray | int, x: np.ndarray) -> np.ndarray:
    """NaN unless x > 0. SciPy would take a step for each whole number between x and 0."""
    allowed = (x > 0) & (order >= 0) & (order % 1 == 0)
    return special.polygamma(order, np.where(allowed, x, np.nan))


def inverse_mills(z: np.ndarray) -> np.ndarray:
    return np.sqrt(2 / np.pi) / special.erfcx(-z / np.sqrt(2))


def shortfall(z: np.ndarray) -> np.ndarray:
    """In the left tail the two terms cancel, so there it is 1/(t + 2/(t + 3/(t + ...))), t = -z."""
    near = np.maximum(z, -_FAR_TAIL)
    if not np.any(z < -_FAR_TAIL):
        return near + inverse_mills(near)
    t = np.maximum(-z, _FAR_TAIL)
    fraction = np.zeros(np.shape(t))
    for k in range(_DEPTH, 0, -1):
        fraction = k / (t + fraction)
    return np.where(z < -_FAR_TAIL, fraction, near + inverse_mills(near))
