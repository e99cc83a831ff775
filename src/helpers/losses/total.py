"""From one point's loss to the whole data set's, as a function of the weights."""

import numpy as np

from helpers.inputs.columns import Array, Input
from helpers.inputs.frames import check_same_index
from helpers.inputs.quantities import as_numbers, read_table
from helpers.losses.loss import Loss


def design_matrix(X: Input) -> Array:
    """The features with a first column of ones, x₀ = 1, whose weight is the bias.

    X is one column or several. Dates become seconds since 1970, and durations seconds.

    >>> design_matrix([5, 7])
    array([[1., 5.],
           [1., 7.]])
    """
    table = read_table(X, "X")
    return np.column_stack([np.ones(len(table.values)), table.values + table.origins])


def gradient_in_weights(X: Array, slopes: Array) -> Array:
    """The chain rule through z = Xw, once: Σᵢ ℓ'ᵢ xᵢ."""
    return X.T @ slopes


def hessian_in_weights(X: Array, curvatures: Array) -> Array:
    """The chain rule twice: Σᵢ ℓ''ᵢ xᵢxᵢᵀ. With K logits a point, that is K × K such blocks."""
    if curvatures.ndim == 1 and X.size > 1000 and curvatures.min() >= 0:
        # H = AᵀA, which is why it is semidefinite. NumPy computes only half of such a product,
        # which repays the square roots unless X is small.
        A = X * np.sqrt(curvatures)[:, None]
        return A.T @ A
    if curvatures.ndim == 1:
        return (X.T * curvatures).dot(X)
    d, K = X.shape[1], curvatures.shape[1]
    # Each block is symmetric, and equals its mirror image across the diagonal.
    is_lower = np.tri(K, dtype=bool)
    pairs = curvatures.T[is_lower]
    lower, entries = np.empty((len(pairs), d, d)), np.empty((K, K, d, d))
    for j in range(d):
        lower[:, j, j:] = lower[:, j:, j] = pairs @ (X[:, j:] * X[:, j, None])
    entries[is_lower] = entries.swapaxes(0, 1)[is_lower] = lower
    return entries.swapaxes(1, 2).reshape(K * d, K * d)


class TotalLoss:
    """J(w) = Σᵢ ℓ(wᵀxᵢ, yᵢ) for any loss ℓ, with its gradient and Hessian in the weights w.

    X is used as it is, so pass `design_matrix(X)` for a model with a bias. Scales such as `sigma`
    are passed by name. For softmax, w and the gradient have one column for each class, and the
    Hessian takes the weights class by class.

    >>> from helpers import squared_error
    >>> J = TotalLoss(squared_error, design_matrix([1, 2, 3]), [2, 4, 6])
    >>> J([0, 1])
    14.0
    >>> J.gradient([0, 1])
    array([-12., -28.])
    >>> J.hessian([0, 1])
    array([[ 6., 12.],
           [12., 28.]])
    """

    def __init__(self, loss: Loss, X: Input, y: Input, **scales: Input) -> None:
        check_same_index(X=X, y=y, **scales)
        features, targets = read_table(X, "X"), as_numbers(y, "y")
        n = len(features.values)
        if targets.shape not in ((n,), (n, 1)):
            raise ValueError(f"X has {n} rows but y has shape {targets.shape}.")
        self.loss = loss
        self.X = features.values + features.origins
        self.y = targets.flatten()
        self.scales = {name: as_numbers(scale, name).copy() for name, scale in scales.items()}

    def __call__(self, w: Input) -> float:
        return float(self.loss(self._predict(w), self.y, **self.scales).sum())

    def gradient(self, w: Input) -> Array:
        """∇J = Xᵀℓ'."""
        return gradient_in_weights(self.X, self.loss.slope(self._predict(w), self.y, **self.scales))

    def hessian(self, w: Input) -> Array:
        """H = Xᵀ diag(ℓ'') X."""
        curvatures = self.loss.curvature(self._predict(w), self.y, **self.scales)
        return hessian_in_weights(self.X, curvatures)

    def log_likelihood(self, w: Input) -> float:
        """log L = -J, for a loss that is minus the log of a density or a probability."""
        if not self.loss.is_likelihood:
            raise ValueError(
                f"{self.loss.__name__} is not exactly minus the log of a density, so its total is "
                "not minus a log-likelihood. Losses such as gaussian_loss and laplace_loss are."
            )
        return -self(w)

    def _predict(self, w: Input) -> Array:
        weights = np.atleast_1d(as_numbers(w, "w"))
        if len(weights) != self.X.shape[1]:
            raise ValueError(
                f"There are {len(weights)} weights for the {self.X.shape[1]} columns of X. "
                "A bias needs a column of ones, which design_matrix(X) adds."
            )
        return self.X @ weights
