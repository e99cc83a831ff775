"""The function that a logistic or Poisson fit minimises: the loss plus the penalty."""

from copy import copy
from typing import Self

import numpy as np

from helpers.fitting.algebra import blocks
from helpers.fitting.design.conditioning import Coordinates, convert, recondition
from helpers.fitting.design.problem import FitProblem
from helpers.fitting.design.rows import Rows
from helpers.inputs import Array
from helpers.losses.loss import Loss
from helpers.losses.total import hessian_in_weights

TOLERANCE = 1e-8


class Objective:
    """J(v) = Σᵢ nᵢ ℓ(zᵢ + offsetᵢ, yᵢ) + vᵀPv/2, for a loss with one logit a point.

    Row i stands for nᵢ observations. With trials, yᵢ is the share of them that succeeded.
    """

    # Because |ℓ'''| ≤ ℓ'', a Newton step that moves no logit further than this is sure to go
    # downhill, and the loss need not be computed.
    safe_move = 1.5

    def __init__(self, loss: Loss, coordinates: Coordinates, y: Array, rows: Rows) -> None:
        self.loss, self.coordinates, self.Z, self.y = loss, coordinates, coordinates.Z, y
        self.rows, self.sizes = rows, rows.sizes
        self.P = coordinates.penalty.T.dot(coordinates.penalty)
        self.blocks = list(blocks(len(y)))

    def logits(self, v: Array, block: slice) -> Array:
        """The part of the logits that the weights make."""
        return self.Z[block] @ v

    def shifted_logits(self, v: Array, block: slice) -> Array:
        logits = self.logits(v, block)
        return logits + self.rows.offset[block] if "offset" in self.rows.given else logits

    def point_derivatives(self, v: Array, block: slice) -> tuple[Array, Array]:
        slopes, curvatures = self.loss.derivatives(self.shifted_logits(v, block), self.y[block])
        if not self.rows.given:
            return slopes, curvatures
        return (slopes.T * self.sizes[block]).T, (curvatures.T * self.sizes[block]).T

    def log_likelihood(self, v: Array) -> float:
        return -sum(
            float(self.sizes[b].dot(self.loss.formula(self.shifted_logits(v, b), self.y[b])))
            for b in self.blocks
        )

    def value(self, v: Array) -> float:
        return -self.log_likelihood(v) + float(v @ self.P @ v) / 2

    def derivatives(self, v: Array) -> tuple[Array, Array]:
        gradient, hessian = self.P.dot(v), self.P
        for block in self.blocks:
            Z, (slopes, curvatures) = self.Z[block], self.point_derivatives(v, block)
            gradient += (slopes.T @ Z).ravel()
            hessian = hessian + hessian_in_weights(Z, curvatures)
        return gradient, hessian

    def gradient(self, v: Array) -> tuple[Array, float]:
        """∇J and the mean trace of the points' curvatures, computed in the precision of Z."""
        gradient, total, v = self.P @ v, np.float64(0), v.astype(self.Z.dtype)
        for block in blocks(len(self.y), 4 * self.blocks[0].stop):  # it needs less of the cache
            slopes, curvature = self.slopes_and_total_curvature(v, block)
            gradient += (slopes.T @ self.Z[block]).ravel()
            total += curvature
        return gradient, total / len(self.y)

    def slopes_and_total_curvature(self, v: Array, block: slice) -> tuple[Array, float]:
        slopes, curvatures = self.point_derivatives(v, block)
        return slopes, curvatures.sum()

    def in_single_precision(self) -> Self:
        """A copy whose `gradient` has half the digits, and takes half the time."""
        rough = copy(self)
        rough.Z, rough.y = self.Z.astype(np.float32), self.y.astype(np.float32)
        rough.sizes = self.sizes.astype(np.float32)
        return rough

    def scores(self, v: Array) -> Array:
        """The gradient of each row's own loss, however often the row occurs."""
        slopes = np.concatenate([self.point_derivatives(v, b)[0] for b in self.blocks])
        slopes = slopes.reshape(len(self.Z), -1, 1) / self.rows.frequency[:, None, None]
        return (slopes * self.Z[:, None, :]).reshape(len(self.Z), -1)

    def survey(self, v: Array) -> tuple[Array, Array, float]:
        return *self.derivatives(v), 1e-9 + 1e-13 * self.value(v)

    def stride(self, step: Array) -> float:
        return 1.0

    def is_negligible(self, v: Array, step: Array) -> bool:
        if step.dot(step) > (100 * TOLERANCE) ** 2 * (1 + v.dot(v)):  # plainly not
            return False
        # Judge by the logits. On separated data the loss stops moving, but they never do.
        for block in self.blocks:
            moves = np.abs(self.logits(step, block))
            if moves.max() <= TOLERANCE:
                continue
            if not (moves <= TOLERANCE * (1 + np.abs(self.logits(v, block)))).all():
                return False
        return True

    def overshoots(self, v: Array, step: Array) -> bool:
        if max(np.abs(self.logits(step, b)).max() for b in self.blocks) <= self.safe_move:
            return False
        return not self.value(v - step) <= self.value(v) * (1 + 1e-12)

    def unpack(self, v: Array) -> Array:
        """v with one row for each column of Z."""
        return v

    def reconditioned(self, problem: FitProblem, v: Array) -> tuple["Objective", Array]:
        """The same loss and the same v, in coordinates that suit the curvature there."""
        curvatures = np.concatenate([self.point_derivatives(v, b)[1] for b in self.blocks])
        new = recondition(problem, self.coordinates, curvatures)
        return Objective(self.loss, new, self.y, self.rows), convert(v, self.coordinates, new)
