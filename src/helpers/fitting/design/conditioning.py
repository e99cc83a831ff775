"""Change coordinates so that rounding does no harm.

A likelihood does not care how its weights are written, but floating point does. In raw units,
timestamps or powers of x make a Hessian that is singular to sixteen digits. So the fits work with
centred, orthonormal combinations Z of the columns, and convert their answer at the end.
"""

from typing import NamedTuple

import numpy as np

from helpers.fitting.algebra import (
    BLOCK,
    blocks,
    condition_number,
    invert_triangular,
    lengths,
    triangular_factor,
)
from helpers.fitting.design.collinearity import (
    ROUNDING,
    dependencies,
    explain_redundancy,
    find_redundancy,
    spare_columns,
)
from helpers.fitting.design.problem import FitProblem
from helpers.fitting.design.threads import one_thread_if_narrow
from helpers.fitting.errors import OUT_OF_RANGE, CollinearityError
from helpers.inputs import Array

NEARLY_ORTHOGONAL = 100


class Coordinates(NamedTuple):
    """Coordinates v in which the predictions are Z v and the ridge penalty is |penalty v|² / 2."""

    Z: Array
    penalty: Array
    centre: Array
    to_weights: Array  # from v to the weights of the centred columns
    from_weights: Array
    redundancy: Array  # see `find_redundancy`
    whitener: Array  # W, such that Z W is as nearly orthonormal as these coordinates set out to be
    gram: Array | None = None  # ZᵀZ with the penalty's Hessian added, if it is known in full


@one_thread_if_narrow
def condition(problem: FitProblem, *, roughly: bool = False) -> Coordinates:
    """Coordinates in which the Hessian of penalised least squares is the identity.

    If `roughly`, long columns that are nearly at right angles already are only scaled.
    """
    centre = np.ones(problem.n) @ problem.features.values * (problem.intercept / problem.n)
    X = centred(problem, centre)
    R = triangular_factor(X)
    if not np.isfinite(R).all():
        raise ValueError(OUT_OF_RANGE)
    redundancy = find_redundancy(problem, R, centre)
    if not problem.ridge and np.count_nonzero(redundancy):
        raise CollinearityError(explain_redundancy(problem, redundancy))
    plain = _plain(problem, X, centre, redundancy)
    if problem.ridge:
        R = triangular_factor(np.vstack([R * ~spare_columns(redundancy), plain.penalty]))
    if roughly and problem.n > BLOCK:
        scale = lengths(R)
        gram = (R / scale).T @ (R / scale)
        if condition_number(gram) < NEARLY_ORTHOGONAL:
            X *= 1 / scale
            scaled = _transformed(plain, X, np.diag(scale), np.diag(1 / scale))
            return scaled._replace(whitener=invert_triangular(R / scale), gram=gram)
    inverse = invert_triangular(R)
    for block in blocks(problem.n):
        X[block] = (inverse.T @ X[block].T).T
    return _transformed(plain, X, R, inverse)


def recentre(problem: FitProblem, old: Coordinates, importance: Array) -> Coordinates:
    """The columns themselves, measured from the most important point, so that its ties are 0."""
    centre = problem.features.values[importance.argmax()] * problem.intercept
    return _plain(problem, centred(problem, centre), centre, old.redundancy)


@one_thread_if_narrow
def recondition(problem: FitProblem, old: Coordinates, curvatures: Array) -> Coordinates:
    """Coordinates in which the Hessian is the identity, given each point's curvature."""
    plain = recentre(problem, old, curvatures)
    Z, R, inverse = whiten(plain.Z, curvatures, plain.penalty)
    return _transformed(plain, Z, R, inverse)


def whiten(rows: Array, importance: Array, penalty: Array) -> tuple[Array, Array, Array]:
    """(rows R⁻¹, R, R⁻¹), for an R that makes the weighted rows and the penalty orthonormal."""
    root = np.sqrt(importance + np.finfo(float).tiny)
    identity = np.eye(rows.shape[1])
    recipes: Array = np.zeros_like(identity)
    if penalty.any():
        # Moving along a direction that the important rows cannot feel must leave them exactly
        # as they are, or their rounding errors could outweigh a weak penalty.
        R = triangular_factor(rows[root > 1e-3 * root.max()])
        noise = ROUNDING * lengths(R)
        redundancy = dependencies(R, noise)
        recipes = redundancy + np.diag(spare_columns(redundancy))
        tolerance = (noise + ROUNDING * np.abs(rows)) @ np.abs(redundancy)
        rows = rows - rows @ recipes
        rows[np.abs(rows) <= tolerance] = 0
    weighted = rows * root[:, None]
    if penalty.any():
        weighted = np.vstack([weighted, penalty - penalty @ recipes])
    R = triangular_factor(weighted)
    inverse = invert_triangular(R)
    return (inverse.T @ rows.T).T, R @ (identity + recipes), (identity - recipes) @ inverse


def convert(v: Array, old: Coordinates, new: Coordinates) -> Array:
    """The same model in other coordinates."""
    weights = old.to_weights @ v
    weights[0] += (new.centre - old.centre) @ weights[len(weights) - len(new.centre) :]
    return new.from_weights @ weights


def centred(problem: FitProblem, centre: Array) -> Array:
    """The design matrix, with each feature measured from `centre`."""
    X = np.empty((problem.n, problem.d), order="F")
    X[:, 0] = 1
    for block in blocks(problem.n):
        rows = problem.features.values[block]
        np.subtract(rows.T, centre[:, None], out=X[block, problem.intercept :].T)
    return X


def _plain(problem: FitProblem, X: Array, centre: Array, redundancy: Array) -> Coordinates:
    # A redundant column hands its weight to the columns that it is made of and becomes exactly
    # zero. Left as it is, its rounding errors could outweigh a weak penalty.
    to_weights = from_weights = identity = np.eye(problem.d)
    if np.count_nonzero(redundancy):
        is_spare = spare_columns(redundancy)
        X[:, is_spare] = 0
        recipes = redundancy + np.diag(is_spare)
        to_weights, from_weights = identity - recipes, identity + recipes
    penalty = problem.ridge**0.5 * to_weights[problem.intercept :]
    return Coordinates(X, penalty, centre, to_weights, from_weights, redundancy, identity)


def _transformed(old: Coordinates, Z: Array, R: Array, inverse: Array) -> Coordinates:
    penalty, to_weights = old.penalty.dot(inverse), old.to_weights.dot(inverse)
    from_weights = R.dot(old.from_weights)
    return old._replace(Z=Z, penalty=penalty, to_weights=to_weights, from_weights=from_weights)
