"""The one call that a reader makes, and what it shows."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import sympy as sp
from IPython.display import display

from helpers.figures import Figure
from helpers.fitting.design.problem import read_problem
from helpers.inputs import Input
from helpers.language import N_, _, listed, sentences
from helpers.own_loss.figure import draw
from helpers.own_loss.fit.point_loss import PointLoss
from helpers.own_loss.fit.regression import DensityFit, check_fittable, fit_density
from helpers.own_loss.proof.analysis import Analysis, analyse
from helpers.own_loss.proof.pieces import switches
from helpers.own_loss.proof.problem import Setting, pose
from helpers.own_loss.proof.typeset import latex, membership, with_decimals

STEPS_PER_SECOND = 750_000
HEADLINES = {
    "proved": N_("Proved: the loss is convex in {variable}."),
    "refuted": N_("Refuted: the loss is not convex in {variable}."),
    "undecided": N_("Undecided: the loss may or may not be convex in {variable}."),
}


def derive_loss(
    density: sp.Expr,
    observed: sp.Symbol,
    variable: sp.Symbol,
    *,
    support: Any = None,
    where: Mapping[sp.Symbol, Any] | None = None,
    seconds: float = 8,
    label: str = "fig-own-loss",
) -> "DerivedLoss":
    """The loss -log(density), its derivatives in `variable`, and whether it is convex in it.

    `support` gives the values of `observed`: an open range `(low, high)`, a list such as `[0, 1]`,
    or a sympy set such as `Naturals0`. `where` gives those of any parameter in the same way.
    Otherwise a symbol takes the values that its assumptions allow, and a parameter is narrowed
    to a range in which the density is valid, as σ is to σ > 0. The result states every range.

    The work stops after as many steps as a laptop takes in about `seconds`, and whatever is
    unfinished is undecided. The steps are counted and not timed, so a slow or busy machine gives
    the same verdict. `label` names the figure in a chapter.

    A formula that is found to be negative raises `ValueError`.

    >>> y, mu, b = sp.symbols("y mu b")
    >>> laplace = derive_loss(sp.exp(-abs(y - mu) / b) / (2 * b), observed=y, variable=mu)
    >>> laplace.loss
    log(b) + log(2) + Abs(mu - y)/b
    >>> laplace.verdict.status, laplace.normalisation.is_one
    ('proved', True)
    """
    if not 0 < seconds < math.inf:
        raise ValueError(f"seconds must be a positive number, not {seconds}.")
    problem = pose(density, observed, variable, support, where or {})
    own = {observed, variable, *(where or {}), *density.free_symbols}
    return DerivedLoss(analyse(problem, math.ceil(seconds * STEPS_PER_SECOND)), own, label)


class DerivedLoss:
    """What `derive_loss` found. In a notebook it shows the formulas, the verdict and a figure.

    `loss`, `gradient` and `curvature` are formulas in the reader's own symbols. The derivatives
    hold away from any kinks. `verdict` is a `Verdict` and `normalisation` a `Normalisation`.

    `fit(X, y)` makes the variable wᵀx, estimates every other parameter within its range, and gives
    a `DensityFit`. It takes the options of `fit_linear`, and `trials` if the support is [0, 1].
    Unless convexity was proved it tries many starts, and says that the maximum may be local. When
    there is no answer it raises `NoMaximumError`, `SupportError` or `NormalisationError`.

    >>> y, mu = sp.symbols("y mu")
    >>> cauchy = derive_loss(1 / (sp.pi * (1 + (y - mu) ** 2)), observed=y, variable=mu)
    >>> cauchy.curvature.subs({y: 0, mu: 3})
    -4/25
    >>> chord = cauchy.verdict.chord
    >>> bool(cauchy.loss.subs({**chord.at, mu: chord.middle}) > chord.height)
    True
    >>> cauchy.fit([1, 2, 3, 4, 5], [2, 4, 600, 8, 10]).weights.round(2)[1:]
    array([2.])
    """

    def __init__(self, analysis: Analysis, symbols: set[sp.Symbol], label: str) -> None:
        self._analysis, self._label = analysis, label
        by_name = {symbol.name: symbol for symbol in symbols}
        own = {symbol: by_name.get(symbol.name, symbol) for symbol in analysis.problem.domains}
        self._own = own

        def renamed(point: Setting) -> Setting:
            return {own[symbol]: value for symbol, value in point.items()}

        self.loss, self.gradient, self.curvature = (
            with_decimals(formula).xreplace(own)
            for formula in (analysis.loss, analysis.gradient, analysis.curvature)
        )
        self.verdict, self.normalisation = analysis.verdict, analysis.normalisation
        if chord := self.verdict.chord:
            self.verdict = replace(self.verdict, chord=replace(chord, at=renamed(chord.at)))
        if at := self.normalisation.at:
            self.normalisation = replace(self.normalisation, at=renamed(at))

    @cached_property
    def figure(self) -> Figure:
        """The density beside its loss. Raises `ValueError` if a figure cannot compute them."""
        return draw(self._analysis, self._label)

    def uncaptioned(self) -> Figure:
        """The figure alone, for a notebook that has the formulas and the caption in its text."""
        return self.figure.uncaptioned()

    def fit(
        self,
        X: Input,
        y: Input,
        *,
        intercept: bool = True,
        ridge: float = 0.0,
        sample_weight: Input = None,
        offset: Input = None,
        trials: Input = None,
    ) -> DensityFit:
        """Minimise the summed loss + ridge |w|²/2, with wᵀx + offset in place of the variable."""
        loss = self._point_loss
        problem = read_problem(
            X, y, intercept, ridge, sample_weight=sample_weight, offset=offset, trials=trials
        )
        symbols = [self._own[symbol] for symbol in loss.parameters]
        return fit_density(loss, self.verdict.status == "proved", symbols, problem, y, trials)

    @cached_property
    def _point_loss(self) -> PointLoss:
        check_fittable(self._analysis)
        return PointLoss(self._analysis)

    def markdown(self) -> str:
        """The formulas, the ranges for which they hold, the total and the verdict."""
        analysis, problem = self._analysis, self._analysis.problem
        variable = latex(problem.variable)
        rows = {
            r"\ell": analysis.loss,
            rf"\frac{{\partial \ell}}{{\partial {variable}}}": analysis.gradient,
            rf"\frac{{\partial^2 \ell}}{{\partial {{{variable}}}^2}}": analysis.curvature,
        }
        lines = r" \\[0.4em] ".join(f"{left} &= {latex(right)}" for left, right in rows.items())
        ranges = listed([f"${membership(*item)}$" for item in problem.domains.items()])
        kinked = any(kink.has(problem.variable) for kink in switches(analysis.loss))
        here = _("Here {ranges}.")
        if kinked:
            here = _("Here {ranges}, and the derivatives hold away from the kinks.")
        headline = _(HEADLINES[self.verdict.status]).format(variable=f"${variable}$")
        return (
            f"$$\n\\begin{{aligned}} {lines} \\end{{aligned}}\n$$\n\n"
            f"{sentences(here.format(ranges=ranges), self.normalisation.reason)}\n\n"
            f"**{headline}** {self.verdict.reason}"
        )

    def __repr__(self) -> str:
        formulas = (
            _("loss: {loss}").format(loss=self.loss),
            _("gradient: {gradient}").format(gradient=self.gradient),
            _("curvature: {curvature}").format(curvature=self.curvature),
        )
        return "\n".join([*formulas, *self.markdown().split("\n\n")[1:]])

    def _ipython_display_(self) -> None:
        display({"text/markdown": self.markdown(), "text/plain": repr(self)}, raw=True)
        try:
            figure = self.figure
        except ValueError as error:
            display({"text/plain": _("There is no figure. {error}").format(error=error)}, raw=True)
        else:
            display(figure)
