"""Does in Python, once, the part of each sum over data that no slider touches."""

from collections.abc import Mapping
from itertools import product
from math import factorial, prod

import numpy as np
import sympy as sp

from helpers.figures.expressions.data import Entry, Index, Stored, Total
from helpers.figures.expressions.evaluation import evaluate

_HIGHEST_DEGREE = 4
_MOST_COLUMNS = 5


def shorten_sum(summand: sp.Expr, row: Index) -> sp.Expr:
    """A formula equal to Total(summand, row) that runs over fewer rows, or over none."""
    columns = _columns(summand, row)
    if columns is None or len(columns) > _MOST_COLUMNS:
        return Total(summand, row)
    done, left = [], []
    for term in sp.Add.make_args(summand):
        factor, varying = term.as_independent(*columns, as_Add=False)
        if varying.free_symbols <= {row}:
            done.append(factor * sp.Float(float(evaluate(Total(varying, row))), 17))
        elif (degree := _degree(term, row)) <= _HIGHEST_DEGREE:
            done.append(_from_moments(term, row, int(degree)))
        else:
            left.append(term)
    return sp.Add(*done, _over_distinct_rows(sp.Add(*left), row))


def _columns(formula: sp.Basic, row: Index) -> list[Entry] | None:
    """The columns that vary with `row`, or None if a slider picks one of them."""
    if row not in formula.free_symbols:
        return []
    if isinstance(formula, Entry):
        return [formula] if formula.args[1:] == (row,) else None
    parts = [_columns(argument, row) for argument in formula.args]
    if not parts or None in parts:
        return None
    return list(dict.fromkeys(column for part in parts for column in part or ()))


def _replace_columns(formula: sp.Basic, row: Index, new: Mapping[Entry, sp.Expr]) -> sp.Basic:
    """Like xreplace, but it leaves inner sums alone."""
    if row not in formula.free_symbols:
        return formula
    if formula in new:
        return new[formula]
    return formula.func(*(_replace_columns(argument, row, new) for argument in formula.args))


def _degree(formula: sp.Expr, row: Index) -> float:
    """The degree as a polynomial in the columns; infinite if it is not one."""
    if row not in formula.free_symbols:
        return 0
    if isinstance(formula, Entry):
        return 1
    if formula.is_Add or formula.is_Mul:
        degrees = [_degree(argument, row) for argument in formula.args]
        return max(degrees) if formula.is_Add else sum(degrees)
    if formula.is_Pow and formula.exp.is_Integer and formula.exp > 0:
        return int(formula.exp) * _degree(formula.base, row)
    return np.inf


def _from_moments(term: sp.Expr, row: Index, degree: int) -> sp.Expr:
    """Sum a polynomial by its Taylor series about the means, where no digits cancel."""
    columns = _columns(term, row) or []
    symbols = [sp.Dummy(real=True) for _ in columns]
    polynomial = _replace_columns(term, row, dict(zip(columns, symbols, strict=True)))
    values = np.array([column.args[0].values for column in columns])
    means = values.mean(axis=1)
    at_means = {symbol: sp.Float(mean, 17) for symbol, mean in zip(symbols, means, strict=True)}
    terms = []
    for powers in product(range(degree + 1), repeat=len(columns)):
        if sum(powers) <= degree:
            moment = ((values.T - means) ** powers).prod(axis=1).sum()
            slope = polynomial.diff(*zip(symbols, powers, strict=True)).xreplace(at_means)
            terms.append(sp.Float(moment / prod(map(factorial, powers)), 17) * slope)
    return sp.Add(*terms)


def _over_distinct_rows(summand: sp.Expr, row: Index) -> sp.Expr:
    """Count repeated rows, where that at least halves the work."""
    columns = _columns(summand, row)
    if not columns:
        return Total(summand, row)
    rows = np.column_stack([column.args[0].values for column in columns])
    distinct, counts = np.unique(rows, axis=0, return_counts=True)
    if 2 * len(distinct) > len(rows):
        return Total(summand, row)
    index = Index.over("distinct rows", len(distinct))
    shorter = {column: Entry(Stored(distinct[:, k]), index) for k, column in enumerate(columns)}
    return Total(Entry(Stored(counts), index) * _replace_columns(summand, row, shorter), index)
