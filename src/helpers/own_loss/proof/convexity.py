"""Proving that a loss is convex. Nothing here evaluates the loss at sample points.

A function on an interval is convex if it is continuous, is twice differentiable with a curvature
that is never negative except at finitely many kinks, and has a slope that does not fall at a kink.
A sum of convex functions is convex, and so is their maximum.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import sympy as sp

from helpers.language import _, listed, pgettext, sentences
from helpers.own_loss.proof.calculus import derivative, logarithm_in, tidy
from helpers.own_loss.proof.domain import Domain
from helpers.own_loss.proof.pieces import Piece, Unproved, smooth_pieces, switches
from helpers.own_loss.proof.problem import DensityProblem
from helpers.own_loss.proof.region import OpenRegion
from helpers.own_loss.proof.signs import NEGATIVE, NOT_NEGATIVE, POSITIVE, ZERO
from helpers.own_loss.proof.typeset import latex, membership

MOST_CASES_SHOWN = 4


@dataclass(frozen=True)
class Case:
    """The density with some symbols fixed, and the intervals in which the others lie."""

    density: sp.Expr
    region: OpenRegion
    conditions: tuple[str, ...] = ()


def prove(problem: DensityProblem) -> str:
    """Why the loss is convex, in Markdown. Raises `Unproved` if the rules do not show it."""
    variable = problem.variable
    # The variable goes last, so that its kinks may lie at values of the other symbols.
    domains = dict(sorted(problem.domains.items(), key=lambda item: item[0] == variable))
    preface = ""
    if variable in problem.support.free_symbols:
        domains = _with_moving_support(problem)
        preface = _(
            "The loss is finite on an interval of ${variable}$, since the ends of the support"
            " are linear in it."
        ).format(variable=latex(variable))
    # A kink at y/x exists only if x is not 0, and which side is which depends on the sign of x.
    slopes = [switch.diff(variable) for switch in switches(problem.density).values()]
    split = set().union(*(slope.free_symbols for slope in slopes if not slope.has(variable)))

    arguments: dict[str, list[str]] = {}
    for case in _cases(Case(problem.density, OpenRegion({})), domains, split):
        argument = _prove_case(case, variable)
        arguments.setdefault(argument, []).append(listed([f"${c}$" for c in case.conditions]))
    if len(arguments) == 1:
        return sentences(preface, _capital(next(iter(arguments))))
    when, either = _("When {cases}, {argument}"), pgettext("between cases", ", or ")
    shown = [
        when.format(cases=either.join(cases), argument=text) for text, cases in arguments.items()
    ]
    if len(shown) > MOST_CASES_SHOWN:
        shown[2:] = [
            _("The other {count} cases were each proved by the same rules.").format(
                count=len(shown) - 2
            )
        ]
    return sentences(preface, *shown)


def _with_moving_support(problem: DensityProblem) -> dict[sp.Symbol, Domain]:
    """The domains, once it is known that each observation allows an interval of the variable."""
    y, variable, support = problem.observed, problem.variable, problem.support
    ends = [end for end in (support.low, support.high) if not end.is_infinite]
    slopes = {end.diff(variable) for end in ends}
    if support.discrete or any(slope.has(variable) for slope in slopes) or any(map(switches, ends)):
        raise Unproved(_("the rules do not cover the way that the support moves"))
    if slopes != {1} or problem.domains[variable] != Domain():
        return problem.domains
    # The support slides with the variable, so it can be read as bounds on the variable instead.
    fixed = support.substitute({variable: sp.S.Zero})
    low, high = (-end if end.is_infinite else y - end for end in (fixed.high, fixed.low))
    others = {symbol: domain for symbol, domain in problem.domains.items() if symbol != variable}
    return others | {y: Domain(), variable: Domain(low, high)}


def _cases(case: Case, domains: dict[sp.Symbol, Domain], split: set[sp.Symbol]) -> Iterator[Case]:
    """Cases that together cover the domains, in each of which a symbol is fixed or continuous."""
    if not domains:
        yield case
        return
    (symbol, domain), *later = domains.items()
    low, high = domain.low, domain.high
    intervals: list[Domain]
    if domain.values:
        values, intervals = list(domain.values), []
    elif domain.whole and (high - low).is_Integer and high - low < MOST_CASES_SHOWN:
        values, intervals = [low + step for step in range(high - low + 1)], []
    elif domain.whole:
        # What holds for all real numbers between the ends holds for the whole ones.
        values, intervals = [end for end in (low, high) if not end.is_infinite], [Domain(low, high)]
    elif symbol in split and not domain.free_symbols and low < 0 < high:
        values, intervals = [sp.S.Zero], [Domain(low, sp.S.Zero), Domain(sp.S.Zero, high)]
    else:
        values, intervals = [], [domain]

    for value in values:
        condition = f"{latex(symbol)} = {latex(value)}"
        fixed = Case(
            case.density.xreplace({symbol: value}), case.region, (*case.conditions, condition)
        )
        rest = {other: domain.substitute({symbol: value}) for other, domain in later}
        yield from _cases(fixed, rest, split)
    for interval in intervals:
        region = case.region.with_interval(symbol, interval.low, interval.high)
        conditions = (*case.conditions, *([membership(symbol, interval)] if values else []))
        yield from _cases(Case(case.density, region, conditions), dict(later), split)


def _prove_case(case: Case, variable: sp.Symbol) -> str:
    constant, moving = case.density.as_independent(variable, as_Add=False)
    if case.region.signs(constant) == NEGATIVE:
        constant, moving = -constant, -moving
    if not case.region.signs(constant) <= NOT_NEGATIVE:
        raise Unproved(_("the density could not be shown never to be negative"))
    if not moving.has(variable):
        return _("the loss is constant.")
    loss = -logarithm_in(case.region, moving)
    try:
        return _prove_convex(loss, variable, case.region)
    except Unproved:
        terms = _terms(loss, variable)
        if len(terms) == 1:
            raise
    proofs = {term: _prove_convex(term, variable, case.region) for term in terms}
    steps = [_for(term, why) for term, why in proofs.items() if term.has(variable)]
    return sentences(_("the loss is a sum of convex terms."), *steps)


def _for(part: sp.Expr, argument: str) -> str:
    return _("For ${part}$, {argument}").format(part=latex(part), argument=argument)


def _terms(loss: sp.Expr, variable: sp.Symbol) -> list[sp.Expr]:
    constant, moving = loss.as_independent(variable, as_Add=False)
    if not moving.is_Add:
        return [loss]
    return [part for term in moving.args for part in _terms(constant * term, variable)]


def _prove_convex(loss: sp.Expr, variable: sp.Symbol, region: OpenRegion) -> str:
    if _is_gaussian_tail(loss, variable, region):
        return _(
            "minus the logarithm of $1 \\pm \\operatorname{erf}$ is convex, because the tail "
            "area of a log-concave function is itself log-concave."
        )
    try:
        return _prove_by_pieces(loss, variable, region)
    except Unproved:
        weight, call = loss.as_independent(variable, as_Add=False)
        if not (isinstance(call, sp.Max) and region.signs(weight) <= NOT_NEGATIVE):
            raise
    steps = [_for(part, _prove_convex(part, variable, region)) for part in call.args]
    return sentences(_("the greatest of several convex functions is convex."), *steps)


def _prove_by_pieces(loss: sp.Expr, variable: sp.Symbol, region: OpenRegion) -> str:
    try:
        pieces = smooth_pieces(loss, variable, region)
    except Unproved:
        # A kink may lie inside or outside the interval. The whole line holds it either way.
        if region.intervals[variable] == Domain() or not region.is_last(variable):
            raise
        line = sp.Symbol(variable.name, real=True)
        others = {s: domain for s, domain in region.intervals.items() if s != variable}
        whole_line = OpenRegion(others | {line: Domain()})
        return _prove_by_pieces(loss.xreplace({variable: line}), line, whole_line)
    if len(pieces) == 1:
        return _("there is no kink or pole, and {curvature}.").format(
            curvature=_curvature(pieces[0], variable)
        )

    steps = []
    for piece, following in itertools.zip_longest(pieces, pieces[1:]):
        interval = membership(variable, piece.region.intervals[variable])
        steps.append(
            _("for ${interval}$ {curvature}").format(
                interval=interval, curvature=_curvature(piece, variable)
            )
        )
        if following:
            steps.append(_join(loss, piece, following, variable))
    return _("{steps}.").format(steps=pgettext("between steps", "; ").join(steps))


def _curvature(piece: Piece, variable: sp.Symbol) -> str:
    formula, region = piece.formula, piece.region
    # A fractional power is defined where its base is 0, but may have a cusp there.
    roots = (power for power in formula.atoms(sp.Pow) if not power.exp.is_Integer)
    cusps = (not region.is_positive(power.base) for power in roots if power.base.has(variable))
    hidden = (
        branch.cond.has(variable) for part in formula.atoms(sp.Piecewise) for branch in part.args
    )
    if not region.is_defined(formula) or any(cusps) or any(hidden):
        raise Unproved(_("the loss could not be shown to be smooth and free of poles"))
    curvature = derivative(derivative(formula, variable), variable)
    shown = tidy(curvature)
    found = region.signs(shown)
    if not found <= NOT_NEGATIVE:
        found = region.signs(curvature)
    if not found <= NOT_NEGATIVE:
        raise Unproved(_("the sign of the curvature could not be settled"))
    return _("the curvature is {value}").format(value=_with_sign(shown, found))


def _join(loss: sp.Expr, left: Piece, right: Piece, variable: sp.Symbol) -> str:
    region = left.region
    kink = {variable: region.intervals[variable].high}

    def at_kink(formula: sp.Expr) -> sp.Expr:
        # With every part finite there, the value is also the limit from that side.
        parts = formula.atoms(sp.Pow, sp.Function)
        if not all(region.is_defined(part.xreplace(kink)) for part in parts):
            raise Unproved(_("the slope at a kink could not be found"))
        return formula.xreplace(kink)

    for piece in (left, right):
        if region.signs(at_kink(piece.formula) - loss.xreplace(kink)) != ZERO:
            raise Unproved(_("the loss could not be shown to be continuous"))
    before, after = (at_kink(_slope(piece.formula, variable)) for piece in (left, right))
    found = region.signs(after - before)
    if not found <= NOT_NEGATIVE:
        raise Unproved(_("the slope may fall at a kink"))

    place = f"${latex(variable)} = {latex(kink[variable])}$"
    if found == ZERO:
        return _("at {place} the pieces meet with equal slopes").format(place=place)
    meeting = _("at {place} the pieces meet and the slope jumps by {jump}")
    return meeting.format(place=place, jump=_with_sign(tidy(after - before), found))


def _slope(formula: sp.Expr, variable: sp.Symbol) -> sp.Expr:
    # Sympy writes the derivative of rᵝ as βrᵝ/r, which is 0/0 at a kink.
    return sp.powsimp(derivative(formula, variable), combine="exp", deep=True)


def _is_gaussian_tail(loss: sp.Expr, variable: sp.Symbol, region: OpenRegion) -> bool:
    """Whether the loss is -c log(a ± a erf(u)), with c ≥ 0, a > 0 and u linear in the variable."""
    weight, call = loss.rewrite(sp.erfc, sp.erf).as_independent(variable, as_Add=False)
    if not isinstance(call, sp.log):
        return False
    offset, rest = sp.expand_mul(call.args[0], deep=False).as_independent(variable, as_Add=True)
    scale, erf = rest.as_independent(variable, as_Add=False)
    return (
        isinstance(erf, sp.erf)
        and scale in (offset, -offset)
        and erf.args[0].is_polynomial(variable) is True
        and not erf.args[0].diff(variable).has(variable)
        and region.is_defined(loss)
        and region.signs(-weight) <= NOT_NEGATIVE
    )


def _with_sign(formula: sp.Expr, found: frozenset[int]) -> str:
    if formula.is_number or found == ZERO:
        return f"${latex(formula) if found != ZERO else 0}$"
    relation = ">" if found == POSITIVE else r"\ge"
    return rf"$\displaystyle {latex(formula)} {relation} 0$"


def _capital(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:]
