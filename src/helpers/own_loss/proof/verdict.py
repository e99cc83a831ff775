"""What is concluded about a loss."""

from dataclasses import dataclass
from typing import Literal

import sympy as sp

from helpers.language import N_, _

STATUSES = {"proved": N_("Proved."), "refuted": N_("Refuted."), "undecided": N_("Undecided.")}


@dataclass(frozen=True)
class Chord:
    """A chord whose midpoint lies below the loss, with the other symbols at the values in `at`.

    `losses` holds the loss at the left end, the midpoint and the right end, to 60 digits.

    >>> chord = Chord(sp.S(0), sp.S(4), {}, (sp.S(0), sp.S(3), sp.S(4)))
    >>> chord.middle, chord.height, chord.gap
    (2, 2, 1)
    """

    left: sp.Rational
    right: sp.Rational
    at: dict[sp.Symbol, sp.Expr]
    losses: tuple[sp.Expr, sp.Expr, sp.Expr]

    @property
    def middle(self) -> sp.Rational:
        """The variable's value half way along."""
        return (self.left + self.right) / 2

    @property
    def height(self) -> sp.Expr:
        """The chord's height at its midpoint."""
        return (self.losses[0] + self.losses[2]) / 2

    @property
    def gap(self) -> sp.Expr:
        """How far the loss rises above the chord's midpoint."""
        return self.losses[1] - self.height


@dataclass(frozen=True)
class Verdict:
    """Whether convexity is "proved", "refuted" by `chord`, or "undecided", and why, in Markdown.

    >>> Verdict("undecided", "The work was stopped.").status
    'undecided'
    """

    status: Literal["proved", "refuted", "undecided"]
    reason: str
    chord: Chord | None = None

    @property
    def headline(self) -> str:
        return _(STATUSES[self.status])

    def _repr_markdown_(self) -> str:
        return f"**{self.headline}** {self.reason}"

    def __bool__(self) -> bool:
        raise TypeError('A verdict has three values: ask whether verdict.status == "proved".')


@dataclass(frozen=True)
class Normalisation:
    """Whether the density's total is 1, by numerical integration; None if that could not be told.

    `total` is the integral or sum with the parameters at the values in `at`.

    >>> Normalisation(False, "It integrates to 2.", total=2.0).is_one
    False
    """

    is_one: bool | None
    reason: str
    total: float | None = None
    at: dict[sp.Symbol, sp.Expr] | None = None

    def _repr_markdown_(self) -> str:
        return self.reason
