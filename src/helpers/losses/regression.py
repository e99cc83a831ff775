"""Losses for measurements and counts."""

import numpy as np
from scipy.special import betaln, gammaln

from helpers.inputs import Array
from helpers.losses.loss import check_same_shape, loss, require

LARGE_COUNT = 10_000
LOG_FACTORIALS = gammaln(np.arange(LARGE_COUNT) + 1)


def _squared_error_derivatives(prediction: Array, y: Array) -> tuple[Array, Array]:
    slope = 2 * (prediction - y)
    return slope, np.full_like(slope, 2)


@loss(_squared_error_derivatives, is_likelihood=False)
def squared_error(prediction: Array, y: Array) -> Array:
    """ℓ = (y - ŷ)², for any real ŷ and y. There is no factor 1/2.

    >>> squared_error([1, 2], [1, 5])
    array([0., 9.])
    """
    return (y - prediction) ** 2


def _gaussian_derivatives(prediction: Array, y: Array, sigma: Array) -> tuple[Array, Array]:
    slope = (prediction - y) / sigma**2
    return slope, np.ones_like(slope) / sigma**2


@loss(_gaussian_derivatives)
def gaussian_loss(prediction: Array, y: Array, sigma: Array) -> Array:
    """ℓ = (y - ŷ)²/(2σ²) + log σ + log(2π)/2: minus the log of the Gaussian density, for σ > 0.

    A density can exceed 1, so the loss can be negative.

    >>> print(f"{gaussian_loss(0, 0, sigma=0.1):.4f}")
    -1.3836
    """
    return ((y - prediction) / sigma) ** 2 / 2 + np.log(sigma) + np.log(2 * np.pi) / 2


def _absolute_error_derivatives(prediction: Array, y: Array) -> tuple[Array, Array]:
    slope = np.sign(prediction - y)
    return slope, np.zeros_like(slope)


@loss(_absolute_error_derivatives, is_likelihood=False)
def absolute_error(prediction: Array, y: Array) -> Array:
    """ℓ = |y - ŷ|, for any real ŷ and y. At the corner ŷ = y, both derivatives are given as 0.

    >>> absolute_error([1, 2], [1, 5])
    array([0., 3.])
    """
    return np.abs(y - prediction)


def _laplace_derivatives(prediction: Array, y: Array, scale: Array) -> tuple[Array, Array]:
    slope = np.sign(prediction - y) / scale
    return slope, np.zeros_like(slope)


@loss(_laplace_derivatives)
def laplace_loss(prediction: Array, y: Array, scale: Array) -> Array:
    """ℓ = |y - ŷ|/b + log 2b: minus the log of the Laplace density, for a scale b > 0.

    At the corner ŷ = y, both derivatives are given as 0.

    >>> print(laplace_loss(2, 5, scale=0.5))
    6.0
    """
    return np.abs(y - prediction) / scale + np.log(2 * scale)


def _huber_derivatives(prediction: Array, y: Array, delta: Array) -> tuple[Array, Array]:
    return np.clip(prediction - y, -delta, delta), np.where(np.abs(y - prediction) <= delta, 1.0, 0)


@loss(_huber_derivatives, is_likelihood=False)
def huber_loss(prediction: Array, y: Array, delta: Array) -> Array:
    """ℓ = r²/2 where |r| ≤ δ, and δ(|r| - δ/2) beyond, for the residual r = y - ŷ and δ > 0.

    It is minus the log of a density only up to a constant, which is dropped.

    >>> huber_loss([1, 10], 0, delta=2)
    array([ 0.5, 18. ])
    """
    distance = np.abs(y - prediction)
    capped = np.minimum(distance, delta)
    return capped * (distance - capped / 2)


def _student_t_derivatives(
    prediction: Array, y: Array, sigma: Array, nu: Array
) -> tuple[Array, Array]:
    residual = y - prediction
    spread = nu * sigma**2 + residual**2
    return -(nu + 1) * residual / spread, (nu + 1) * (nu * sigma**2 - residual**2) / spread**2


@loss(_student_t_derivatives)
def student_t_loss(prediction: Array, y: Array, sigma: Array, nu: Array) -> Array:
    """ℓ = (ν + 1)/2 · log(1 + r²/(νσ²)) + log(σ √ν B(ν/2, 1/2)), where r = y - ŷ.

    This is minus the log of Student's t density, with scale σ > 0 and ν > 0 degrees of freedom; B
    is the beta function. Its curvature is negative where |r| > σ√ν, so it is not convex in ŷ.

    >>> student_t_loss.curvature([0, 1, 2], 0, sigma=1, nu=1)
    array([ 2.  ,  0.  , -0.24])
    """
    log_normaliser = np.log(sigma * np.sqrt(nu)) + betaln(nu / 2, 1 / 2)
    return (nu + 1) / 2 * np.log1p(((y - prediction) / sigma) ** 2 / nu) + log_normaliser


def _check_counts(log_rate: Array, y: Array) -> None:
    check_same_shape(log_rate, y)
    require((y >= 0) & (y == np.round(y)), y, "y must hold counts: 0, 1, 2 and so on")


def _poisson_derivatives(log_rate: Array, y: Array) -> tuple[Array, Array]:
    rate = np.exp(log_rate)
    return rate - y, rate


@loss(_poisson_derivatives, check=_check_counts)
def poisson_loss(log_rate: Array, y: Array) -> Array:
    """ℓ = exp(z) - yz + log y!: minus the log of the Poisson probability of a count y = 0, 1, ...

    The rate is exp(z), which overflows to infinity past z = 709.

    >>> print(poisson_loss(0, 1))
    1.0
    """
    small = np.minimum(y, LARGE_COUNT - 1).astype(int)
    plain = np.exp(log_rate) - y * log_rate + LOG_FACTORIALS[small]
    if y.max() < LARGE_COUNT:
        return plain
    # For a large count the three terms all but cancel. Measuring z from log y cancels them exactly,
    # and Stirling's series gives what is left of log y!.
    large = np.maximum(y, LARGE_COUNT)
    excess = log_rate - np.log(large)
    stirling = np.log(2 * np.pi * large) / 2 + 1 / (12 * large)
    return np.where(y < LARGE_COUNT, plain, large * (np.expm1(excess) - excess) + stirling)
