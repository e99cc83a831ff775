"""The whole analysis, in stages, so that whatever is finished within a limit can be reported."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import sympy as sp
from sympy.polys.polyerrors import BasePolynomialError

from helpers.formulas import OutOfSteps, in_sympy_terms, step_limit
from helpers.formulas.special import GAUSSIAN
from helpers.formulas.stable import in_gamma_terms
from helpers.language import N_, _
from helpers.own_loss.proof.calculus import derivative, logarithm_in, tidy
from helpers.own_loss.proof.chords import explain, find_chord
from helpers.own_loss.proof.convexity import prove
from helpers.own_loss.proof.normalisation import check_normalisation
from helpers.own_loss.proof.numerics import require_numeric
from helpers.own_loss.proof.pieces import Unproved
from helpers.own_loss.proof.problem import DensityProblem
from helpers.own_loss.proof.region import OpenRegion
from helpers.own_loss.proof.validity import (
    with_support_from_density,
    with_valid_domains,
    without_removable_poles,
)
from helpers.own_loss.proof.verdict import Normalisation, Verdict

STOPPED = N_(
    "The work was stopped before a proof or a chord was found. A larger `seconds` may help."
)

UNCHECKED = N_("The work was stopped before the total was checked.")


@dataclass(frozen=True)
class Analysis:
    """What is known so far. `stable_loss` equals `loss`, and is for computing with."""

    problem: DensityProblem
    loss: sp.Expr
    stable_loss: sp.Expr
    gradient: sp.Expr
    curvature: sp.Expr
    verdict: Verdict = field(default_factory=lambda: Verdict("undecided", _(STOPPED)))
    normalisation: Normalisation = field(default_factory=lambda: Normalisation(None, _(UNCHECKED)))


def analyse(problem: DensityProblem, steps: int | None = None) -> Analysis:
    """As much as can be found out in so many steps, or with no limit."""
    stages = _stages(problem)
    analysis = next(stages)
    with contextlib.suppress(OutOfSteps), step_limit(steps) if steps else contextlib.nullcontext():
        for fuller in stages:
            analysis = fuller
    return analysis


def _stages(problem: DensityProblem) -> Iterator[Analysis]:
    """Ever fuller analyses. The steps that can take long come last."""
    loss = -sp.log(problem.density)
    gradient = sp.Derivative(loss, problem.variable)
    yield Analysis(problem, loss, loss, gradient, sp.Derivative(gradient, problem.variable))

    density = in_sympy_terms(in_gamma_terms(problem.density.doit()), GAUSSIAN)
    if problem.support.whole or {value.is_integer for value in problem.support.values} == {True}:
        # The mass functions of sympy.stats test for this themselves.
        density = density.xreplace({sp.Contains(problem.observed, sp.Integers): sp.true})
    density = density.replace(
        sp.KroneckerDelta, lambda a, b: sp.Piecewise((1, sp.Eq(a, b)), (0, True))
    )
    problem = replace(problem, density=density)
    require_numeric(problem)
    problem = without_removable_poles(problem)
    problem = with_support_from_density(with_valid_domains(with_support_from_density(problem)))
    analysis = _differentiate(problem)
    yield analysis

    analysis = replace(analysis, normalisation=check_normalisation(problem, analysis.stable_loss))
    yield analysis

    # The search runs even when a proof would succeed, so a chord always has the last word.
    if chord := find_chord(problem, analysis.stable_loss):
        verdict = Verdict("refuted", explain(chord, problem.variable), chord)
        analysis = replace(analysis, verdict=verdict)
        yield analysis
    analysis = replace(
        analysis, gradient=tidy(analysis.gradient), curvature=tidy(analysis.curvature)
    )
    yield analysis
    if not chord:
        yield replace(analysis, verdict=_try_proof(problem))


def _differentiate(problem: DensityProblem) -> Analysis:
    region = OpenRegion(problem.domains)
    loss = -logarithm_in(region, problem.density)
    if isinstance(-loss, sp.Piecewise):
        loss = sp.piecewise_fold(loss)
    gradient = derivative(loss, problem.variable)
    return Analysis(
        problem,
        in_sympy_terms(loss),
        -logarithm_in(region, sp.piecewise_fold(problem.density), for_floats=True),
        gradient,
        derivative(gradient, problem.variable),
    )


def _try_proof(problem: DensityProblem) -> Verdict:
    try:
        return Verdict("proved", prove(problem))
    except Unproved as error:
        obstacle = str(error)
    except (BasePolynomialError, NotImplementedError, RecursionError, TypeError, ValueError):
        obstacle = _("sympy could not do the algebra")
    return Verdict(
        "undecided",
        _(
            "A search found no chord below the loss, but a search is not a proof, and {obstacle}."
        ).format(obstacle=obstacle),
    )
