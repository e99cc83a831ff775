"""Cutting a formula at its kinks, into pieces that are smooth."""

from dataclasses import dataclass

import sympy as sp
from sympy.core.relational import Relational

from helpers.language import _
from helpers.own_loss.proof.region import OpenRegion
from helpers.own_loss.proof.signs import NOT_NEGATIVE, NOT_POSITIVE

KINKS = (Relational, sp.Abs, sp.sign, sp.Heaviside, sp.Max, sp.Min)


class Unproved(Exception):
    """A step that the rules could not justify. The statement may still be true."""


@dataclass(frozen=True)
class Piece:
    """A formula with no kink in the variable, and the region in which it applies."""

    formula: sp.Expr
    region: OpenRegion


def switches(formula: sp.Basic) -> dict[sp.Basic, sp.Expr]:
    """Each part that chooses between branches, with the quantity whose sign makes the choice."""
    kinks = sorted(formula.atoms(*KINKS), key=sp.default_sort_key)
    # Conditions go first, since a kink in a branch that is not taken does not matter.
    kinks.sort(key=lambda kink: not isinstance(kink, Relational))
    return {
        kink: kink.args[0] - (kink.args[1] if isinstance(kink, Relational | sp.Max | sp.Min) else 0)
        for kink in kinks
    }


def smooth_pieces(formula: sp.Expr, variable: sp.Symbol, region: OpenRegion) -> list[Piece]:
    """The formula's pieces, from left to right along the variable's interval."""
    moving = {kink: switch for kink, switch in switches(formula).items() if kink.has(variable)}
    if not moving:
        return [Piece(formula, region)]
    kink, switch = next(
        (kink, switch)
        for kink, switch in moving.items()
        if not any(argument.has(*moving) for argument in kink.args)
    )
    if (branch := _branch(kink, switch, region)) is not None:
        return smooth_pieces(formula.xreplace({kink: branch}), variable, region)

    low, high = region.intervals[variable].low, region.intervals[variable].high
    for factor in sp.Mul.make_args(sp.factor(switch)) if region.is_last(variable) else ():
        line = factor.as_base_exp()[0]
        slope = line.diff(variable)
        if slope == 0 or slope.has(variable):
            continue
        root = sp.expand_mul(-line.xreplace({variable: sp.S.Zero}) / slope)
        gaps = [gap for gap in (root - low, high - root) if not gap.has(sp.oo, -sp.oo)]
        if region.is_defined(root) and all(map(region.is_positive, gaps)):
            return [
                *smooth_pieces(formula, variable, region.with_interval(variable, low, root)),
                *smooth_pieces(formula, variable, region.with_interval(variable, root, high)),
            ]
    raise Unproved(_("its kinks could not be located"))


def _branch(kink: sp.Basic, switch: sp.Expr, region: OpenRegion) -> sp.Basic | None:
    """What the kink equals throughout the region, if it keeps to one branch."""
    possible = region.signs(switch)
    if isinstance(kink, Relational | sp.sign | sp.Heaviside):
        others = (0,) if isinstance(kink, Relational) else kink.args[1:]
        outcomes = {kink.func(sign, *others) for sign in possible}
        return outcomes.pop() if len(outcomes) == 1 else None
    if not (possible <= NOT_NEGATIVE or possible <= NOT_POSITIVE):
        return None
    if isinstance(kink, sp.Abs):
        return switch if possible <= NOT_NEGATIVE else -switch
    first_wins = (possible <= NOT_NEGATIVE) == isinstance(kink, sp.Max)
    return kink.func(kink.args[0 if first_wins else 1], *kink.args[2:])
