"""The linear part of a fitted model, z = wᵀx, and how it reads new points."""

from dataclasses import dataclass

import numpy as np
from pandas.api.types import is_scalar

from helpers.fitting.design.conditioning import Coordinates
from helpers.fitting.design.features import Feature, read_new_points
from helpers.fitting.design.matching import match_columns
from helpers.fitting.design.problem import FitProblem
from helpers.inputs.columns import NUMBERS, Array, Column, Input, NumberTable
from helpers.inputs.quantities import plain_table


@dataclass(frozen=True)
class Predictor:
    """Weights held about the data's centre, since a bias as far off as 1970 has lost its digits."""

    features: list[Feature]
    columns: list[Column]
    intercept: bool
    centre: Array
    centred_weights: Array

    @property
    def weights(self) -> Array:
        return self._uncentre(self.centred_weights)

    def sensitivities(self, coordinates: Coordinates, covariance_root: Array) -> Array:
        """For each weight, a vector whose length is its standard error."""
        root = coordinates.to_weights.dot(covariance_root.reshape(len(covariance_root), -1))
        return self._uncentre(root.reshape(covariance_root.shape))

    def __call__(self, X: Input) -> Array:
        """z at each row of X, or at X itself if it is a single number or date."""
        is_single = is_scalar(X) or getattr(X, "ndim", None) == 0
        table = self._read(np.ma.ravel(X) if isinstance(X, np.ndarray) and is_single else X)
        pairs = zip(table.columns, self.columns, strict=True)
        shift = np.array([float(new.origin - old.origin) for new, old in pairs])
        z = (table.values + shift - self.centre) @ self.centred_weights[self.intercept :]
        if self.intercept:
            z = z + self.centred_weights[0]
        return z[0] if is_single else z

    def _uncentre(self, centred: Array) -> Array:
        raw = centred.copy()
        if self.intercept:
            centre = self.centre + [float(column.origin) for column in self.columns]
            raw[0] -= raw[1:].T.dot(centre).T
        return raw

    def _read(self, X: Input) -> NumberTable:
        is_numeric = all(feature.column.kind == NUMBERS for feature in self.features)
        table = plain_table(X, "X") if is_numeric else None
        if table and len(table.columns) == len(self.columns):
            return table
        table = read_new_points(match_columns(X, self.features), self.features)
        return table if self.intercept else table.from_zero()


def make_predictor(problem: FitProblem, coordinates: Coordinates, v: Array) -> Predictor:
    """The predictor that has the working weights v."""
    weights = coordinates.to_weights.dot(v)
    columns = problem.features.columns
    return Predictor(problem.sources, columns, problem.intercept, coordinates.centre, weights)
