"""Refuting convexity: NumPy suggests chords, and the density itself confirms one to 60 digits."""

import itertools
from collections.abc import Iterator

import numpy as np
import sympy as sp

from helpers.language import _
from helpers.own_loss.proof.calculus import derivative
from helpers.own_loss.proof.numerics import (
    DIGITS,
    finite_values,
    landmarks,
    precise,
    settings,
    vectorise,
    within_domains,
)
from helpers.own_loss.proof.problem import DensityProblem, Setting
from helpers.own_loss.proof.typeset import assignments, decimal, latex
from helpers.own_loss.proof.verdict import Chord

SETTINGS = 60
CONFIRMATIONS = 40
STEPS = np.arange(-10, 11)
# Positions in STEPS of the left end, the middle and the right end of every chord.
LEFT, MIDDLE, RIGHT = np.array(
    [(a, (a + b) // 2, b) for a in range(len(STEPS)) for b in range(a + 2, len(STEPS), 2)]
)[::-1].T
POWERS = sorted(range(-9, 10), key=lambda power: (abs(power), power))
SPACINGS = [sp.S(10) ** power / divisor for power in POWERS for divisor in (1, 2)]
# A chord at an everyday scale is worth more to the reader than one for the plainest setting.
SPACING_GROUPS = (SPACINGS[:6], SPACINGS[6:])
FLOAT_NOISE = 1e-11

Grid = tuple[sp.Rational, sp.Rational]  # its spacing and its centre
Lead = tuple[sp.Rational, sp.Rational, Setting]


def find_chord(problem: DensityProblem, loss: sp.Expr) -> Chord | None:
    """A chord that the loss rises above, if the search meets one."""
    search = _Search(problem, loss)
    for leads in (search.across_grids(), search.at_negative_curvature()):
        for lead in itertools.islice(leads, CONFIRMATIONS):
            if chord := confirm(problem, *lead):
                return chord
    return None


def confirm(
    problem: DensityProblem, left: sp.Rational, right: sp.Rational, at: Setting
) -> Chord | None:
    """The chord, if it is a counterexample. This relies on no algebra done to the density."""
    losses = []
    for value in (left, (left + right) / 2, right):
        point = at | {problem.variable: value}
        if not problem.domains[problem.variable].condition(value):
            return None
        try:
            possible = problem.support.substitute(point).condition(at[problem.observed])
            density = precise(problem.density, point) if possible else sp.S.Zero
        except (ArithmeticError, TypeError, ValueError):
            return None
        on_edge = at[problem.observed] in finite_values(_ends(problem), point)
        if not (density.is_real and density >= 0) or (on_edge and not possible):
            return None
        losses.append(-sp.log(density).evalf(DIGITS) if density else sp.oo)
    if sp.oo in (losses[0], losses[2]):
        return None
    chord = Chord(left, right, at, (losses[0], losses[1], losses[2]))
    rounding = (1 + abs(losses[0]) + abs(losses[2])) * sp.S(10) ** (20 - DIGITS)
    return chord if chord.gap > rounding else None


def explain(chord: Chord, variable: sp.Symbol) -> str:
    """The numbers with which a reader can check the chord, in Markdown."""
    size = max(abs(chord.losses[0]), abs(chord.losses[2]), min(chord.gap, 1))
    digits = 4 + max(0, int(sp.log(size / min(chord.gap, size), 10).evalf()))
    left, middle, right, height = (decimal(x, digits) for x in (*chord.losses, chord.height))
    name = latex(variable)
    return _(
        "Take {setting}. The loss is ${left}$ at ${name} = {start}$ and ${right}$ at "
        "${name} = {end}$, so half way, at ${name} = {half}$, the chord has height "
        "${height}$. The loss there is ${middle}$, which is above the chord."
    ).format(
        setting=assignments(chord.at),
        left=left,
        name=name,
        start=decimal(chord.left),
        right=right,
        end=decimal(chord.right),
        half=decimal(chord.middle),
        height=height,
        middle=middle,
    )


def _ends(problem: DensityProblem) -> list[sp.Expr]:
    return [problem.support.low, problem.support.high]


class _Search:
    """Grids of many sizes around each of the loss's landmarks, for many settings."""

    def __init__(self, problem: DensityProblem, loss: sp.Expr) -> None:
        self.problem, self.variable = problem, problem.variable
        self.formula = loss
        domain = problem.domains[self.variable]
        edges = [problem.observed - end for end in _ends(problem) if end.has(self.variable)]
        marks = [mark for part in (loss, *edges) for mark in landmarks(part, self.variable)]
        marks += [sp.S.Zero, domain.low, domain.high]
        self.centres: list[tuple[Setting, list[sp.Rational]]] = []
        for point in settings(problem, SETTINGS):
            at = {symbol: value for symbol, value in point.items() if symbol != self.variable}
            if all(at != earlier for earlier, _ in self.centres):
                self.centres.append((at, finite_values(marks, point)))

    def across_grids(self) -> Iterator[Lead]:
        """The chord of each grid that the loss exceeds by most."""
        for at, grids, losses in self._grids(self.formula):
            with np.errstate(all="ignore"):
                left, right = losses[:, LEFT], losses[:, RIGHT]
                gaps = losses[:, MIDDLE] - (left + right) / 2
                noise = FLOAT_NOISE * (1 + abs(left) + abs(right))
                gaps = np.where(np.isfinite(left + right) & (gaps > noise), gaps, 0)
            for row in np.flatnonzero(gaps.any(axis=1)):
                (step, centre), gap = grids[row], gaps[row]
                # A finite gap can be drawn, so it is tried before an infinite one.
                for best in dict.fromkeys([np.where(np.isinf(gap), 0, gap).argmax(), gap.argmax()]):
                    if gap[best]:
                        first, last = int(STEPS[LEFT[best]]), int(STEPS[RIGHT[best]])
                        yield centre + step * first, centre + step * last, at

    def at_negative_curvature(self) -> Iterator[Lead]:
        """Short chords at dents too shallow, beside the loss itself, for floats to show."""
        curvature = derivative(derivative(self.formula, self.variable), self.variable)
        if curvature.has(sp.Derivative):
            return
        for at, grids, curvatures in self._grids(curvature):
            for row in np.flatnonzero((curvatures < -FLOAT_NOISE).any(axis=1)):
                step, centre = grids[row]
                middle = centre + step * int(STEPS[np.nanargmin(curvatures[row])])
                for half in (step / 10, step / 10**4, step / 10**8):
                    yield middle - half, middle + half, at

    def _grids(self, formula: sp.Expr) -> Iterator[tuple[Setting, list[Grid], np.ndarray]]:
        """For each setting, its grids and a row of the formula's values on each."""
        function = within_domains(vectorise(formula), self.problem)
        for spacings in SPACING_GROUPS:
            offsets = np.array(spacings, dtype=float)[:, None, None] * STEPS
            for at, centres in self.centres:
                places = np.array(centres, dtype=float)[:, None] + offsets
                values = function(at | {self.variable: places}).reshape(-1, len(STEPS))
                yield at, list(itertools.product(spacings, centres)), values
