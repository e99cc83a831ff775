"""Small pieces of linear algebra that the fits share."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from helpers.inputs import Array

BLOCK = 4096
FEW = 2000  # entries, for which preparing a quick method takes longer than a slow one
WELL_CONDITIONED = 1e6


def blocks(n: int, size: int = BLOCK) -> Iterator[slice]:
    """Runs of rows short enough to stay in the processor's cache."""
    return (slice(start, start + size) for start in range(0, n, size))


def triangular_factor(X: Array) -> Array:
    """The upper triangular R with RᵀR = XᵀX.

    Forming XᵀX is quick but doubles the number of digits lost, so it serves only for long columns
    that are far from collinear. Otherwise R comes from X = QR.
    """
    if X.size > FEW and len(X) > 10 * X.shape[1]:
        with np.errstate(over="ignore", invalid="ignore"):
            gram = X.T @ X
        squares = gram.diagonal()
        in_range = squares.min() > 1e-200 and squares.max() < 1e200
        # Cholesky's method succeeds if the columns, scaled to length 1, have no eigenvalue ≤ 1e-4.
        if in_range and not lapack.dpotrf(gram - 1e-4 * np.diag(squares))[1]:
            return lapack.dpotrf(gram)[0]
    if 0 < X.size <= FEW:  # where NumPy's preparations would take longer than the work
        factored = lapack.dgeqrf(X)[0][: X.shape[1]]
        for j in range(len(factored) - 1):
            factored[j + 1 :, j] = 0
        return factored
    return np.asarray(np.linalg.qr(X, mode="r"))


def invert_triangular(R: Array) -> Array:
    """R⁻¹ for an upper triangular R, or all NaN if there is none."""
    inverse, is_singular = lapack.dtrtri(R)
    return np.full_like(R, np.nan) if is_singular else inverse


def condition_number(hessian: Array) -> float:
    """The greatest curvature over the least."""
    eigenvalues = lapack.dsyev(hessian, compute_v=False)[0]
    return eigenvalues[-1] / eigenvalues[0] if eigenvalues[0] > 0 else np.inf


def lengths(matrix: Array, axis: int = 0) -> Array:
    """Euclidean lengths, even of numbers as large as 1e200, which cannot be squared."""
    if matrix.size > FEW:
        with np.errstate(over="ignore", under="ignore"):
            vectors = np.moveaxis(matrix, axis, -1)
            squares = np.einsum("...i,...i", vectors, vectors)
        if np.all((squares > 1e-200) & (squares < 1e200)):
            return np.sqrt(squares)
    return np.hypot.reduce(matrix, axis=axis, initial=0)
