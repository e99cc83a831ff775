"""The fitted density's total, mean and tails, by numerical integration."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Chebyshev

from helpers.fitting.errors import NormalisationError
from helpers.fitting.families import Family
from helpers.formulas import symbol_text
from helpers.inputs import Array
from helpers.language import ngettext
from helpers.own_loss.fit.point_loss import PointLoss
from helpers.own_loss.quadrature import NO_CUTS, REACH, Atoms, atoms

TOLERANCE = 1e-4
DEGREE = 16


@dataclass
class Distribution(Family):
    """The reader's density, with its parameters at t."""

    loss: PointLoss
    t: Array

    def __post_init__(self) -> None:
        self.is_discrete, self.is_for_labels = self.loss.support.discrete, self.loss.is_binary
        self.parameter_count = len(self.t)

    @property
    def name(self) -> str:
        return f"{self.loss.formula} on {self.loss.support}"

    def title(self, n: int) -> str:
        return ngettext(
            "Regression for {variable} on {n:,} point",
            "Regression for {variable} on {n:,} points",
            n,
        ).format(variable=symbol_text(self.loss.z.name), n=n)

    def mean(self, z: Array) -> Array:
        domain = self.loss.problem.domains[self.loss.z]
        outside = np.extract((z <= float(domain.low)) | (z >= float(domain.high)), z)
        if len(outside):
            raise ValueError(
                f"These features make {self.loss.z} = {outside[0]:g}, and the density needs it to "
                f"be between {domain.low} and {domain.high}."
            )
        if self.loss.support.values:
            values = np.array(self.loss.support.values, dtype=float)
            return np.exp(-self.loss(values, np.asarray(z)[..., None], self.t)) @ values
        distinct, places = np.unique(z, return_inverse=True)
        return self._means(distinct)[places].reshape(np.shape(z))[()]

    def tails(self, z: Array, y: Array) -> tuple[Array, Array]:
        below, above, gap = np.empty(len(z)), np.empty(len(z)), 0.5 * self.loss.support.whole
        for value in np.unique(z):
            same = z == value
            values, masses, *_ = self.atoms(value, y[same])
            below[same] = (values < y[same, None] - gap) @ masses
            above[same] = (values > y[same, None] + gap) @ masses
        return below, above

    def atoms(self, z: float, cuts: Array = NO_CUTS) -> Atoms:
        """The distribution at one z. Raises `NormalisationError` unless its total is 1."""
        loss, support = self.loss, self.loss.support
        if support.values:
            values = np.array(support.values, dtype=float)
            found = Atoms(values, np.exp(-loss(values, z, self.t)))
        else:
            low, high, *marks = loss.at([support.low, support.high, *loss.landmarks], self.t, z)
            found = atoms(
                lambda y: loss(y, z, self.t), low, high, support.whole, np.array(marks), cuts
            )
        total = found.masses.sum()
        if not abs(total - 1) < TOLERANCE:
            point = zip([loss.z, *loss.parameters], [z, *loss.at(loss.thetas, self.t)], strict=True)
            raise NormalisationError(
                f"Computed numerically, the density's total is {total:.6g} and not 1 at "
                f"{', '.join(f'{name} = {value:.6g}' for name, value in point)}. Either it lacks "
                "a factor there, or those numbers are too extreme for floating point."
            )
        return found._replace(masses=found.masses / total)

    def _mean_at(self, z: float) -> float:
        values, masses, peak, _ = self.atoms(z)
        moments = (values - peak) * masses
        if np.abs(moments[np.abs(values) > REACH / 1e10]).sum() > 1e-6 * np.abs(moments).sum():
            raise ValueError(
                "The fitted distribution's tails are so heavy that it has no mean, or none that "
                f"can be computed. linear_prediction(X) gives {self.loss.z} itself."
            )
        return float(peak + moments.sum())

    def _means(self, z: Array) -> Array:
        """For many sorted z, a polynomial through a few means serves if it is good to 8 digits."""
        if len(z) <= 2 * DEGREE:
            return np.array([self._mean_at(value) for value in z])
        curve = Chebyshev.interpolate(self._means, DEGREE, z[[0, -1]])
        means = curve(z)
        size = max(np.abs(means).min(), 1e-3 * np.abs(means).max())
        if np.abs(curve.coef[-3:]).max() <= 1e-8 * size:
            return means
        return np.concatenate([self._means(half) for half in np.array_split(z, 2)])
