"""Formulas as numbers: quickly in NumPy to find leads, and precisely in sympy to confirm them."""

import functools
import random
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import sympy as sp

from helpers.formulas import in_sympy_terms
from helpers.formulas.evaluation import compute
from helpers.formulas.special import logsumexp
from helpers.inputs.columns import EPSILON
from helpers.own_loss.proof.domain import Domain
from helpers.own_loss.proof.pieces import switches
from helpers.own_loss.proof.problem import DensityProblem, Setting

DIGITS = 60
WORKING_DIGITS = 600

Vectorised = Callable[[Mapping[sp.Symbol, Any]], np.ndarray]


def vectorise(expression: sp.Basic) -> Vectorised:
    """A function from the symbols' values, which may be arrays, to floats; NaN where not real."""

    def evaluate(values: Mapping[sp.Symbol, Any]) -> np.ndarray:
        arrays = {symbol: np.asarray(value, dtype=float) for symbol, value in values.items()}
        with np.errstate(all="ignore"):
            result = compute(expression, dict(arrays))
        if np.iscomplexobj(result):
            result = np.where(np.imag(result) == 0, np.real(result), np.nan)
        return np.full(np.broadcast(*arrays.values()).shape, result, dtype=float)

    return evaluate


def vectorise_loss(loss: sp.Expr, problem: DensityProblem) -> Vectorised:
    """The expanded loss, or -log(density) where expanding has turned 0⁰ into 0 log 0."""
    expanded, plain = vectorise(loss), vectorise(-sp.log(problem.density))

    def evaluate(values: Mapping[sp.Symbol, Any]) -> np.ndarray:
        losses = expanded(values)
        lost = np.isnan(losses)
        return np.where(lost, plain(values), losses) if lost.any() else losses

    return evaluate


def gross_size(formula: sp.Expr) -> sp.Expr:
    """What the formula would come to if no terms cancelled. Its rounding is in proportion."""
    multiple, rest = formula.as_coeff_Mul()
    if rest.is_Add:
        return abs(multiple) * sp.Add(*map(gross_size, rest.args))
    if isinstance(rest, sp.Piecewise):
        cases = ((gross_size(value), condition) for value, condition in rest.args)
        return abs(multiple) * sp.Piecewise(*cases)
    if isinstance(rest, logsumexp) and rest.has(sp.loggamma):
        shares = (sp.exp(part - rest) * gross_size(part) for part in rest.args)
        return abs(multiple) * sp.Add(*shares)
    return sp.Abs(formula, evaluate=False)


def is_sound(loss: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Whether a loss with this `gross_size` has survived rounding."""
    return np.asarray(EPSILON * size < 1e-2 + 1e-6 * np.abs(loss))


def within_domains(function: Vectorised, problem: DensityProblem) -> Vectorised:
    """The same function, but NaN where the variable or the observation leaves its domain."""
    # A condition in sympy would not do: s > 0 is True already if s was declared positive.
    ends = {
        symbol: (vectorise(domain.low), vectorise(domain.high))
        for symbol, domain in problem.domains.items()
        if symbol in (problem.observed, problem.variable)
    }

    def evaluate(values: Mapping[sp.Symbol, Any]) -> np.ndarray:
        result = function(values)
        for symbol, (low, high) in ends.items():
            below = np.less_equal if problem.domains[symbol].discrete else np.less
            x = np.asarray(values[symbol], dtype=float)
            result = np.where(below(low(values), x) & below(x, high(values)), result, np.nan)
        return result

    return evaluate


def require_numeric(problem: DensityProblem) -> None:
    """Refuse, by name, a part of the density that NumPy and SciPy cannot compute."""
    values = dict.fromkeys(problem.domains, np.ones(2))
    calls = problem.density.atoms(sp.Function, sp.Integral, sp.Sum, sp.Product)
    for call in sorted(calls, key=sp.count_ops):
        try:
            vectorise(call)(values)
        except (NameError, NotImplementedError, TypeError, ValueError) as error:
            raise ValueError(
                f"{call} cannot be computed for arrays of numbers. Write it another way, or leave"
                f" it out if it is a factor that does not depend on {problem.variable}."
            ) from error


def precise(expression: sp.Expr, point: Setting) -> sp.Expr:
    """The value to 60 digits. Raises ArithmeticError if cancellation leaves fewer."""
    value = _substitute(in_sympy_terms(expression), point)
    return value.evalf(DIGITS, maxn=WORKING_DIGITS, strict=True)


def _substitute(node: sp.Basic, point: Setting) -> sp.Basic:
    """Put numbers in exactly, except where that would make enormous integers."""
    if not node.args:
        return point.get(node, node)
    if isinstance(node, sp.Piecewise):
        taken = (value for value, condition in node.args if _substitute(condition, point))
        return _substitute(next(taken, sp.nan), point)
    arguments = [_substitute(argument, point) for argument in node.args]
    last = arguments[-1]
    awkward = last.is_Rational and (last.q > 2 or abs(last) > 1000)
    # Gamma is slow at the working precision, and needs it only near a pole or far out.
    if awkward and (node.is_Pow or (isinstance(node, sp.gamma) and not 0 < last < 1000)):
        arguments = [argument.evalf(WORKING_DIGITS) for argument in arguments]
    return node.func(*arguments)


def settings(problem: DensityProblem, count: int) -> list[Setting]:
    """Round values for all the symbols at once: the plainest, then seeded choices of others."""
    generator = random.Random(0)
    options = {symbol: problem.domains[symbol].round_values for symbol in problem.parameters}
    found: list[Setting] = []
    for attempt in range(4 * count):
        # The choice widens slowly, so that the first counterexample is a plain one.
        reach = 1 + (attempt + 1) // 2
        point = {symbol: generator.choice(values[:reach]) for symbol, values in options.items()}
        support = problem.support.substitute(point)
        if support.low.is_extended_real and (observations := _observations(support)):
            point[problem.observed] = generator.choice(observations[:reach])
            if point not in found:
                found.append(point)
        if len(found) == count:
            break
    return found


@functools.lru_cache(maxsize=256)
def _observations(support: Domain) -> tuple[sp.Expr, ...]:
    plainest = sp.S.Zero if support == Domain() else sp.S.One
    return tuple(sorted(support.round_values, key=lambda value: value != plainest))


@functools.lru_cache(maxsize=64)
def landmarks(expression: sp.Expr, symbol: sp.Symbol) -> tuple[sp.Expr, ...]:
    """Where parts of the formula that are linear in `symbol` vanish: its peaks, kinks and poles."""
    roots = set()
    for sign in (1, -1):
        opened = expression.replace(sp.Abs, lambda inside, sign=sign: sign * inside)
        for part in (*opened.atoms(sp.Add), *switches(opened).values()):
            if not part.is_polynomial(symbol):
                continue
            slope = part.diff(symbol)
            if slope != 0 and not slope.has(symbol):
                roots.add(-part.xreplace({symbol: sp.S.Zero}) / slope)
    return tuple(sorted(roots, key=sp.default_sort_key))


def finite_values(expressions: Iterable[sp.Expr], point: Setting) -> list[sp.Rational]:
    """The distinct finite real values, as fractions."""
    values = (formula.xreplace(point) for formula in expressions)
    numbers = (value if value.is_Rational else value.evalf(15) for value in values)
    finite = (x for x in numbers if x.is_Number and abs(float(x)) < 1e100)
    return list(dict.fromkeys(x if x.is_Rational else sp.Rational(str(x)) for x in finite))
