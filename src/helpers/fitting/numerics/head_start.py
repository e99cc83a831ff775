"""Get close to the minimum of a long table's loss, with at most one rough Hessian.

A Hessian costs as much as many gradients, so the BFGS method guesses it from how the gradient
changes, and measures it only if progress is slow. Newton's method then starts where this ends, and
alone decides whether that is the minimum.
"""

import numpy as np
from scipy.linalg import lapack

from helpers.fitting.numerics.objective import Objective
from helpers.inputs import Array

MAX_GRADIENTS = 40
# Distances, as a typical move of a logit. Single precision serves while the steps are coarse.
NEAR, COARSE, ARRIVED = 0.03, 1e-5, 1e-9


@np.errstate(all="ignore")
def head_start(objective: Objective, start: Array) -> Array:
    """A point very near the minimum, or `start` if none is soon found."""
    rough, v = objective.in_single_precision(), start
    gradient, curvature = rough.gradient(v)
    # If all points have the same curvature as the first, `inverse` is the Hessian's.
    first = np.atleast_2d(objective.point_derivatives(v, slice(1))[1][0])
    among_logits = lapack.dposv(first / first.trace(), np.eye(len(first)))[1] / curvature
    whitener = objective.coordinates.whitener
    inverse = np.kron(among_logits, whitener @ whitener.T)
    step, last_move, is_guess = inverse @ gradient, 0.0, True
    patience = 4 + len(v) / 5  # gradients that cost as much as a Hessian and the steps after it
    for _ in range(MAX_GRADIENTS):
        move = float(np.sqrt(gradient @ step / curvature / len(objective.y)))
        # The next step should be shorter than this one, as this is than the last. Only a gradient
        # in double precision can tell.
        if last_move <= COARSE and (move < ARRIVED or move * move < ARRIVED * last_move):
            return v - step
        if is_guess and move < last_move < NEAR and move * (move / last_move) ** patience > ARRIVED:
            hessian, is_guess = rough.derivatives(v.astype(np.float32))[1], False
            _, measured, is_singular = lapack.dposv(hessian, np.eye(len(v)))
            if not is_singular:
                inverse, step = measured, measured @ gradient
        new_gradient, new_curvature = (rough if move > COARSE else objective).gradient(v - step)
        if not new_gradient @ step > -gradient @ step:  # it rises more steeply than it fell
            step = step / 2
            continue
        inverse *= curvature / new_curvature
        inverse = _corrected(inverse, step, gradient - new_gradient)
        v, gradient, curvature = v - step, new_gradient, new_curvature
        step, last_move = inverse @ gradient, move
    return start


def _corrected(inverse: Array, step: Array, change: Array) -> Array:
    """The nearest guess at H⁻¹ that turns the gradient's change into the step that made it."""
    bend, guess = step @ change, inverse @ change
    if not bend > 0:
        return inverse
    half = np.outer(step, (1 + change @ guess / bend) * step / 2 - guess) / bend
    return inverse + half + half.T
