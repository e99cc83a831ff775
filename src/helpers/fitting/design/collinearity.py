"""Find the columns that repeat each other, to within the rounding of the data."""

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from helpers.fitting.algebra import invert_triangular, lengths
from helpers.fitting.design.problem import FitProblem
from helpers.inputs.columns import EPSILON, Array, NumberTable

# The relative error that a few operations, or a spreadsheet's 15 digits, leave in a number.
ROUNDING = 16 * EPSILON


def find_redundancy(problem: FitProblem, R: Array, centre: Array) -> Array:
    """C, whose column j makes X's column j out of the others, and is 0 unless that is possible.

    "Possible" means to within the rounding of the columns involved, so units play no part. A
    redundant column j is marked by C[j, j] = -1, so that XC = 0.
    """
    first = int(problem.intercept)
    spread = lengths(R[:, first:])
    size = np.hypot(spread, problem.n**0.5 * centre)
    redundancy = np.zeros((problem.d, problem.d))
    # Most columns are so far from dependent that the coarsest rounding could not matter.
    if len(R) == problem.d:
        unique_part = 1 / lengths(invert_triangular(R), axis=1)[first:]
        coarsest = max((column.precision for column in problem.features.columns), default=0)
        if (unique_part > 1000 * coarsest * size).all():
            return redundancy
    noise = ROUNDING * spread + relative_rounding(problem.features) * size
    redundancy[first:, first:] = dependencies(R[first:, first:], noise)
    return redundancy


def dependencies(R: Array, noise: Array) -> Array:
    """The same C for any triangular factor, given the size of each column's rounding error."""
    noise = np.where(noise == 0, 1, noise)
    # Pivoting takes the columns in order of how much each adds. Those that add only noise are last.
    pivoted, order = linalg.qr(R / noise, mode="r", pivoting=True, check_finite=False)
    rank = np.count_nonzero(np.abs(np.diag(pivoted)) > 1)
    kept, spare = order[:rank], order[rank:]
    redundancy = np.zeros((len(noise), len(noise)))
    if len(spare):
        recipe = linalg.solve_triangular(pivoted[:rank, :rank], pivoted[:rank, rank:])
        # An ingredient is real if leaving it out would change the result by more than noise.
        unique_part = 1 / lengths(np.linalg.inv(pivoted[:rank, :rank]), axis=1)
        recipe[np.abs(recipe) * unique_part[:, None] < 0.5] = 0
        redundancy[np.ix_(kept, spare)] = recipe * noise[spare] / noise[kept, None]
        redundancy[spare, spare] = -1
    return redundancy


def spare_columns(redundancy: Array) -> NDArray[np.bool_]:
    """Which columns are made of the others."""
    return np.diag(redundancy) != 0


def is_rounded(table: NumberTable) -> Array:
    """Whether each column may have been rounded. One of modest whole numbers has not been."""
    return np.array(
        [
            not values[0].is_integer()
            or np.any(values != np.round(values))
            or np.abs(values).max() > 0.5 / column.precision
            for values, column in zip(table.values.T, table.columns, strict=True)
        ],
        dtype=bool,
    )


def relative_rounding(table: NumberTable) -> Array:
    """How far each column's entries may be from what was meant, as a fraction of their size."""
    return is_rounded(table) * [max(ROUNDING, column.precision) for column in table.columns]


def explain_redundancy(problem: FitProblem, redundancy: Array) -> str:
    """Name the collinear columns, and say what to do."""
    involved = redundancy[problem.intercept :, spare_columns(redundancy)] != 0
    is_alone = involved.sum(axis=0) == 1
    constant, combined = involved[:, is_alone].any(axis=1), involved[:, ~is_alone].any(axis=1)
    causes = []
    if combined.any():
        causes.append(
            f"The columns {problem.names(combined)} are collinear: to within rounding, one is a "
            f"weighted sum of the rest{', plus a constant' if problem.intercept else ''}."
        )
    if constant.any():
        subject = "The column {} is" if constant.sum() == 1 else "The columns {} are"
        fault = "constant, and so collinear with the bias" if problem.intercept else "all zero"
        causes.append(f"{subject.format(problem.names(constant))} {fault}.")
    if problem.bias_advice() and constant.sum() == 1 and not combined.any():
        return causes[0] + problem.bias_advice()
    return (
        f"{' '.join(causes)} Many different weights then make the same predictions, and the data "
        "cannot choose between them. Drop what is redundant, or pass ridge=1.0 to prefer small "
        f"weights.{problem.bias_advice()}"
    )
