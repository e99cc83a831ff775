"""The log-likelihood around its maximum, which a fit keeps so that it can be checked.

A place near the peak is given by coordinates u in which the Hessian is the identity. So u = 0 is
the fit, and a unit step in any direction is one standard error.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from helpers.fitting.design.rows import Rows
from helpers.fitting.numerics.nonconvex_newton import Landscape, descend
from helpers.inputs import Array


class Fall(NamedTuple):
    """How far log L is below its peak, at the place u."""

    depth: float
    u: Array


class FittedLoss(Landscape, Protocol):
    """A loss that is minus a log-likelihood."""

    def scores(self, v: Array) -> Array:
        """The gradient of each row's own loss, one to a row."""

    def log_likelihood(self, v: Array) -> float: ...


@dataclass(frozen=True)
class Peak(ABC):
    """The data, from which the rest is worked out when it is asked for."""

    rows: Rows
    y: Array
    Z: Array  # columns that span the same space as the design matrix

    @property
    @abstractmethod
    def z(self) -> Array:
        """The model's linear predictions, offset included."""

    @abstractmethod
    def height(self) -> float:
        """log L, with every constant and without the penalty."""

    @abstractmethod
    def scores(self) -> Array:
        """The gradient in u of each row's own loss."""

    @abstractmethod
    def highest(self, u: Array, free: Array) -> Fall | None:
        """The best place to be reached from u along the columns of `free`, if one is found."""


@dataclass(frozen=True)
class NewtonPeak(Peak):
    """A peak that has to be explored step by step. The working weights at u are v + root u."""

    weights: Array  # of Z's columns
    loss: FittedLoss
    v: Array
    root: Array

    @cached_property
    def z(self) -> Array:
        return ((self.Z @ self.weights).T + self.rows.offset).T

    def height(self) -> float:
        return float(self.loss.log_likelihood(self.v)) + self.rows.log_orderings(self.y)

    def scores(self) -> Array:
        return self.loss.scores(self.v) @ self.root

    @np.errstate(all="ignore")
    def highest(self, u: Array, free: Array) -> Fall | None:
        section = Section(self.loss, self.v + self.root @ u, self.root @ free)
        shift: Array = np.zeros(free.shape[1])
        value = section.value(shift)
        if len(shift) and np.isfinite(value):
            ending, shift, value, *_ = descend(section, shift)
            if ending == "falling":
                return None
        return Fall(value - self.loss.value(self.v), u + free @ shift) if value < np.inf else None


@dataclass(frozen=True)
class GaussianPeak(Peak):
    """The peak of a linear regression, whose shape is known."""

    residuals: Array
    sigma: float
    root: Array

    @property
    def z(self) -> Array:
        return self.y - self.residuals

    def height(self) -> float:
        if not self.sigma:
            return np.inf
        each = np.log(2 * np.pi * np.e) / 2 + np.log(self.sigma)
        return float(-self.rows.frequency.sum() * each)

    def scores(self) -> Array:
        return -self.residuals[:, None] / (self.sigma or np.inf) * self.Z @ self.root

    def highest(self, u: Array, free: Array) -> Fall:
        # The RSS grows by σ²|u|², and with the best σ for it, log L is -n/2 log RSS + a constant.
        u, n = u - free @ (u @ free), self.rows.frequency.sum()
        return Fall(float(n / 2 * np.log1p(u @ u / n)), u)


@dataclass(frozen=True)
class Section:
    """A loss on the plane of the points `origin + basis @ shift`."""

    loss: Landscape
    origin: Array
    basis: Array

    def value(self, v: Array) -> float:
        return self.loss.value(self.origin + self.basis @ v)

    def survey(self, v: Array) -> tuple[Array, Array, float]:
        gradient, hessian, resolution = self.loss.survey(self.origin + self.basis @ v)
        return gradient @ self.basis, self.basis.T @ hessian @ self.basis, resolution

    def stride(self, step: Array) -> float:
        return self.loss.stride(self.basis @ step)
