"""The function that a softmax fit minimises. The first class's logit is fixed at zero."""

import numpy as np

from helpers.fitting.algebra import BLOCK, WELL_CONDITIONED, blocks, condition_number
from helpers.fitting.design.conditioning import Coordinates, convert, recentre, whiten
from helpers.fitting.design.problem import FitProblem
from helpers.fitting.design.rows import Rows
from helpers.fitting.numerics.objective import Objective
from helpers.inputs import Array
from helpers.losses.loss import Loss

# The most numbers that a `RivalObjective` may hold: a quarter of a gigabyte.
MAX_RIVAL_ENTRIES = 2**25


class SoftmaxObjective(Objective):
    """J(v) for K classes, where v holds the weights of each class but the first, in turn."""

    safe_move = Objective.safe_move / 2  # one logit may rise as another falls

    def __init__(self, loss: Loss, coordinates: Coordinates, y: Array, rows: Rows) -> None:
        super().__init__(loss, coordinates, y, rows)
        self.K = K = int(y.max()) + 1
        # Adding one vector to every class's weights changes no probability, and the penalty is
        # least when their mean is zero. Penalising distances from the mean favours no class.
        self.root_penalty = np.kron((np.eye(K) - 1 / K)[:, 1:], coordinates.penalty)
        self.P = self.root_penalty.T @ self.root_penalty
        self.blocks = list(blocks(len(y), min(BLOCK, max(256, 2**16 // K**2), 2**21 // K**2)))

    def logits(self, v: Array, block: slice) -> Array:
        weights = np.zeros((self.Z.shape[1], self.K), v.dtype)
        weights[:, 1:] = self.unpack(v)
        return (weights.T @ self.Z[block].T).T  # stored class by class, which the loss prefers

    def point_derivatives(self, v: Array, block: slice) -> tuple[Array, Array]:
        slopes, curvatures = super().point_derivatives(v, block)
        return slopes[:, 1:], curvatures[:, 1:, 1:]

    def slopes_and_total_curvature(self, v: Array, block: slice) -> tuple[Array, float]:
        # The trace of diag(p) - ppᵀ is Σₖ pₖ(1 - pₖ), with no need of a matrix for each point.
        logits, sizes = self.logits(v, block).T, self.sizes[block]
        odds = np.exp(logits - logits.max(axis=0))
        p = odds[1:] / odds.sum(axis=0)
        slopes = p - (np.arange(1, self.K, dtype=p.dtype)[:, None] == self.y[block])
        return (slopes * sizes).T, (p * (1 - p)).dot(sizes).sum()

    def unpack(self, v: Array) -> Array:
        """v with one row for each column of Z, and one column for each class but the first."""
        return v.reshape(self.K - 1, self.Z.shape[1], *v.shape[1:]).swapaxes(0, 1)

    def reconditioned(self, problem: FitProblem, v: Array) -> tuple[Objective, Array]:
        is_affordable = len(self.y) * self.K * len(v) <= MAX_RIVAL_ENTRIES
        if condition_number(self.derivatives(v)[1]) < WELL_CONDITIONED or not is_affordable:
            return self, v
        return self._against_rivals(problem, v)

    def _against_rivals(self, problem: FitProblem, v: Array) -> tuple[Objective, Array]:
        slopes = self.loss.derivatives(self.logits(v, slice(None)), self.y)[0]
        rivals = np.maximum(slopes, 0)  # the probabilities of the wrong classes
        importance = self.sizes * (rivals * (1 - rivals)).sum(axis=1)
        coordinates = recentre(problem, self.coordinates, importance)
        rivals *= self.sizes[:, None]
        objective = RivalObjective(self.loss, coordinates, self.y, self.rows, rivals)
        weights = convert(self.unpack(v), self.coordinates, coordinates)
        return objective, objective.R @ weights.T.ravel()


class RivalObjective(SoftmaxObjective):
    """The same J, for when some boundaries are far sharper than others.

    No one change of the columns then suits every pair of classes. So each rival's logit, less that
    of the point's own class, gets a row of its own, and all the weights are transformed together.
    """

    def __init__(
        self, loss: Loss, coordinates: Coordinates, y: Array, rows: Rows, rivals: Array
    ) -> None:
        super().__init__(loss, coordinates, y, rows)
        one_hot = np.eye(self.K)[:, 1:]
        contrasts = one_hot - one_hot[y.astype(int), None]
        margins = np.einsum("ikc,ij->ikcj", contrasts, self.Z).reshape(rivals.size, -1)
        margins, self.R, self.inverse = whiten(margins, rivals.ravel(), self.root_penalty)
        self.margins = margins.reshape(len(y), self.K, -1)
        root_penalty = self.root_penalty @ self.inverse
        self.P = root_penalty.T @ root_penalty

    def logits(self, v: Array, block: slice) -> Array:
        return self.margins[block] @ v

    def derivatives(self, v: Array) -> tuple[Array, Array]:
        slopes, curvatures = Objective.point_derivatives(self, v, slice(None))
        flat = self.margins.reshape(-1, len(v))
        hessian = flat.T @ (curvatures @ self.margins).reshape(flat.shape)
        return flat.T @ slopes.ravel() + self.P @ v, hessian + self.P

    def scores(self, v: Array) -> Array:
        slopes = self.loss.derivatives(self.margins @ v, self.y)[0]
        return np.einsum("ik,ikj->ij", slopes, self.margins)

    def unpack(self, v: Array) -> Array:
        return super().unpack(self.inverse @ v)

    def reconditioned(self, problem: FitProblem, v: Array) -> tuple[Objective, Array]:
        return self._against_rivals(problem, v)
