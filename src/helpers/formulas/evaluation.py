"""The value of a sympy formula in NumPy.

This is far quicker than `lambdify`, which would cost more than all the arithmetic that follows.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp
from sympy.codegen.cfunctions import expm1, log1p

from helpers.formulas.arrays import ARITHMETIC
from helpers.formulas.special import in_sympy_terms
from helpers.formulas.vocabulary import BY_SYMPY

Known = dict[sp.Basic, Any]
# The caller's own way to work out some kinds of node.
Rules = Mapping[type, Callable[[Any, Known], Any]]

_FUNCTIONS: dict[type, Callable[..., Any]] = {
    expm1: np.expm1,
    log1p: np.log1p,
    **ARITHMETIC,
    **{kind: function.numpy for kind, function in BY_SYMPY.items()},
}


def compute(node: sp.Basic, known: Known, rules: Rules | None = None) -> Any:
    """The node's value. `known` holds its symbols and gains its parts, so each is computed once."""
    if (value := known.get(node)) is None:
        if rules and type(node) in rules:
            value = rules[type(node)](node, known)
        else:
            function, arguments = _operation(node)
            value = function(*[compute(argument, known, rules) for argument in arguments])
        known[node] = value
    return value


def as_function(formulas: Sequence[sp.Basic], given: list[sp.Basic]) -> Callable[..., list[Any]]:
    """`compute` for formulas that are needed often. It takes the values of the `given` parts."""
    places, steps = {node: k for k, node in enumerate(given)}, []

    def place(node: sp.Basic) -> int:
        if node not in places:
            function, arguments = _operation(node)
            steps.append((function, list(map(place, arguments))))
            places[node] = len(places)
        return places[node]

    results = list(map(place, formulas))

    def run(*inputs: Any) -> list[Any]:
        values = list(inputs)
        for function, arguments in steps:
            values.append(function(*[values[k] for k in arguments]))
        return [values[k] for k in results]

    return run


def _operation(node: sp.Basic) -> tuple[Callable[..., Any], tuple[sp.Basic, ...]]:
    """For anything but a symbol, the NumPy function that computes it, and from which parts."""
    if function := _FUNCTIONS.get(type(node)):
        return function, node.args
    if isinstance(node, sp.Piecewise):
        return _first_true, tuple(part for case in node.args for part in case.args)
    return _compiled(node)


@lru_cache(maxsize=4096)
def _compiled(node: sp.Basic) -> tuple[Callable[..., Any], tuple[sp.Basic, ...]]:
    """A constant, or a function that SciPy has and the vocabulary lacks."""
    if node.is_Atom:
        constant = np.array(_constant(node))
        return constant.copy, ()
    symbols = tuple(node.free_symbols)
    return sp.lambdify(symbols, in_sympy_terms(node), ["scipy", "numpy"], dummify=True), symbols


def _constant(atom: sp.Basic) -> complex:
    if not isinstance(atom, sp.Expr):
        return bool(atom)
    return float(atom) if atom.is_extended_real or atom is sp.nan else complex(atom)


def _first_true(*cases: np.ndarray) -> np.ndarray:
    return np.select([np.asarray(holds, dtype=bool) for holds in cases[1::2]], cases[::2], np.nan)
