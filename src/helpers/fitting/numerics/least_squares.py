"""Solve the normal equations, and tell an exact fit from one with very little noise."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from helpers.fitting.algebra import lengths
from helpers.fitting.design.collinearity import is_rounded
from helpers.fitting.design.conditioning import Coordinates
from helpers.fitting.design.predictor import Predictor, make_predictor
from helpers.fitting.design.problem import FitProblem
from helpers.fitting.design.threads import one_thread_if_narrow
from helpers.inputs.columns import EPSILON, Array, NumberTable


class Solution(NamedTuple):
    predictor: Predictor
    residuals: Array
    residual: float  # √RSS
    hessian: Array


@one_thread_if_narrow
def least_squares(problem: FitProblem, coordinates: Coordinates, target: NumberTable) -> Solution:
    """Minimise |y - offset - Zv|²/2 + vᵀPv/2, with each row counted as often as it occurs."""
    if not problem.intercept:
        target = target.from_zero()
    y = target.values[:, 0] - problem.rows.offset
    level = np.partition(y, problem.n // 2)[problem.n // 2] * problem.intercept  # a median
    root = np.sqrt(problem.rows.frequency)
    y, Z = root * (y - level), coordinates.Z
    if "sample_weight" in problem.rows.given:
        Z = root[:, None] * Z
    P = coordinates.penalty.T @ coordinates.penalty

    # One Newton step reaches the bottom of a quadratic. The second mends the first one's rounding.
    hessian = Z.T @ Z + P if coordinates.gram is None else coordinates.gram
    v = lapack.dposv(hessian, y.dot(Z))[1]
    v += lapack.dposv(hessian, (y - Z.dot(v)).dot(Z) - P.dot(v))[1]

    predictor = make_predictor(problem, coordinates, v)
    residuals = y - Z.dot(v)
    residual = blas.dnrm2(residuals)
    is_small = residual <= 1e-12 * _largest_terms(problem, coordinates, predictor, target)
    if is_small and residual <= _rounding_error(problem, predictor, target, y):
        residual = 0
    predictor.centred_weights[0] += level + float(target.columns[0].origin)
    return Solution(predictor, residuals / root, residual, hessian)


def _largest_terms(
    problem: FitProblem, coordinates: Coordinates, predictor: Predictor, target: NumberTable
) -> float:
    """A quick bound on the terms that a residual is made of, from which rounding errors come."""
    first, root = problem.intercept, np.sqrt(problem.rows.frequency.sum())
    sizes = lengths(coordinates.from_weights)[first:] + root * np.abs(predictor.centre)
    known = np.abs(target.values).max() + np.abs(problem.rows.offset).max()
    return float(sizes @ np.abs(predictor.centred_weights[first:]) + root * known)


def _rounding_error(
    problem: FitProblem, predictor: Predictor, target: NumberTable, y: Array
) -> float:
    """The largest residual that rounding alone would explain, in the data or in the arithmetic."""
    X, slopes = problem.features.values, np.abs(predictor.centred_weights[problem.intercept :])
    root = np.sqrt(problem.rows.frequency)[:, None]
    data = is_rounded(problem.features) * lengths(root * X) @ slopes
    data += is_rounded(target) @ lengths(root * target.values)
    data += blas.dnrm2(root[:, 0] * problem.rows.offset)
    arithmetic = lengths(root * (X - predictor.centre)) @ slopes + lengths(y)
    return float(EPSILON * (data + 8 * arithmetic))
