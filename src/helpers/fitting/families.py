"""The distribution of y given the linear prediction z, for predicting and for checking a fit."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy import special

from helpers.inputs import Array
from helpers.language import ngettext


class Family(ABC):
    """A distribution with all its parameters fixed but z."""

    is_discrete = True
    is_for_labels = False  # whether y is a class, so that `mean` gives probabilities
    parameter_count = 0  # of those that were estimated besides the weights

    @property
    def name(self) -> str:
        """The same for two fits of one distribution."""
        return type(self).__name__

    @abstractmethod
    def title(self, n: int) -> str:
        """The heading of a fit to n points."""

    @abstractmethod
    def mean(self, z: Array) -> Array:
        """The mean of y."""

    def tails(self, z: Array, y: Array) -> tuple[Array, Array]:
        """The probabilities of a value below y and of one above it. Labels have no order."""
        raise NotImplementedError

    def agrees_with(self, other: "Family") -> bool:
        """Whether the two are one distribution, however they were written."""
        z = np.array([0.2, 0.45, 0.7])
        if self.is_for_labels or other.is_for_labels:
            mine, theirs = (np.reshape(f.mean(z[:, None]), (3, -1))[:, -1] for f in (self, other))
            return bool(np.allclose(mine, theirs))
        return bool(np.allclose(self.tails(z, np.arange(3.0)), other.tails(z, np.arange(3.0))))


@dataclass(frozen=True)
class Gaussian(Family):
    sigma: float
    is_discrete = False
    parameter_count = 1

    def title(self, n: int) -> str:
        return ngettext(
            "Linear regression on {n:,} point", "Linear regression on {n:,} points", n
        ).format(n=n)

    def mean(self, z: Array) -> Array:
        return z

    def tails(self, z: Array, y: Array) -> tuple[Array, Array]:
        return special.ndtr((y - z) / self.sigma), special.ndtr((z - y) / self.sigma)


class Poisson(Family):
    def title(self, n: int) -> str:
        return ngettext(
            "Poisson regression on {n:,} point", "Poisson regression on {n:,} points", n
        ).format(n=n)

    def mean(self, z: Array) -> Array:
        return np.exp(z)

    def tails(self, z: Array, y: Array) -> tuple[Array, Array]:
        return np.where(y > 0, special.pdtr(y - 1, np.exp(z)), 0), special.pdtrc(y, np.exp(z))


class Bernoulli(Family):
    is_for_labels = True

    def title(self, n: int) -> str:
        return ngettext(
            "Logistic regression on {n:,} point", "Logistic regression on {n:,} points", n
        ).format(n=n)

    def mean(self, z: Array) -> Array:
        return special.expit(z)


class Categorical(Family):
    is_for_labels = True

    def title(self, n: int) -> str:
        return ngettext(
            "Softmax regression on {n:,} point", "Softmax regression on {n:,} points", n
        ).format(n=n)

    def mean(self, z: Array) -> Array:
        return special.softmax(np.insert(z, 0, 0, axis=-1), axis=-1)
