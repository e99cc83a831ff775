"""The figure of a derived loss: the density, and beside it the loss with its curvature's sign."""

import math
from typing import Any

import numpy as np
import sympy as sp

from helpers.figures import (
    Axis,
    Band,
    Bars,
    Curve,
    Data,
    Density,
    Figure,
    Handle,
    Panel,
    Points,
    Readout,
    Segments,
    Slider,
    Switch,
    palette,
)
from helpers.figures.expressions.data import Where
from helpers.figures.marks.mark import Mark
from helpers.formulas import stabilise, symbol_text
from helpers.language import _
from helpers.own_loss.proof.analysis import Analysis
from helpers.own_loss.proof.domain import Domain
from helpers.own_loss.proof.numerics import settings
from helpers.own_loss.proof.problem import DensityProblem, Setting
from helpers.own_loss.proof.typeset import latex
from helpers.own_loss.proof.verdict import Chord
from helpers.own_loss.window import Profile, Window, around, covering, inside

LONGEST_TO_DRAW = 300  # operations
MOST_BARS = 40
MOST_OPTIONS = 8
STEPS = 240
HUGE = 1e100  # stands for an infinite loss, since sympy will not compare ∞ - ∞
FLOAT_NOISE = 1e-11


def draw(analysis: Analysis, label: str) -> Figure:
    """The figure, which opens at the refuting chord's setting if there is one."""
    problem, chord = analysis.problem, analysis.verdict.chord
    y, variable = problem.observed, problem.variable
    if isinstance(analysis.gradient, sp.Derivative):
        raise ValueError("The loss was not worked out.")
    if sp.count_ops(analysis.stable_loss) > LONGEST_TO_DRAW:
        raise ValueError("The loss is too long a formula to draw.")
    numbers = Profile(analysis.stable_loss, problem)
    start, window = _opening(numbers, chord)
    y_window = _observations(numbers, start)
    windows = {variable: window, y: y_window}
    controls = {
        symbol: _control(symbol, problem.domains[symbol], start[symbol], windows.get(symbol))
        for symbol in dict.fromkeys([variable, y, *problem.parameters])
    }
    # Sympy would simplify a Piecewise afresh at each substitution, which can take seconds.
    plain = stabilise(analysis.stable_loss).replace(lambda node: node.is_Add, _without_cancelling)
    plain = plain.replace(sp.Piecewise, Where.of)
    possible = problem.support.condition(y)
    formula = Where.of((plain, possible), (sp.oo, sp.true))
    loss = formula.xreplace(controls)
    shading = plain.xreplace(controls), possible.xreplace(controls)
    return Figure(
        label,
        _density_panel(formula, controls, numbers, start, y_window),
        _loss_panel(loss, shading, controls[variable], numbers, start, chord),
        Readout(_("likelihood"), sp.exp(-loss), scientific=True),
        Readout(_("loss"), loss),
        title=_("The {noun} and its loss").format(noun=_noun(problem)),
        caption=_caption(problem, chord),
        action=_("Drag the point on the loss to change ${variable}$.").format(
            variable=latex(problem.variable)
        ),
        alt=(
            _("A {noun} beside its loss, which rises above a chord.")
            if chord
            else _("A {noun} beside its loss, shaded by the sign of its curvature.")
        ).format(noun=_noun(problem)),
    )


def _without_cancelling(total: sp.Expr) -> sp.Expr:
    """1 - exp(-u) by way of tanh(u/2), since its rounding at a small u would be shaded as dents."""
    call = 1 - total
    if not (isinstance(call, sp.exp) and call.args[0].is_negative):
        return total
    return 2 / (1 + 1 / sp.tanh(-call.args[0] / 2))


def _opening(numbers: Profile, chord: Chord | None) -> tuple[Setting, Window]:
    """Where every symbol starts, and the stretch of the variable to show."""
    problem, variable = numbers.problem, numbers.problem.variable
    if chord:
        start = chord.at | {variable: chord.middle}
        left, right = float(chord.left), float(chord.right)
        spare = (right - left) / 5
        window = inside(problem.domains[variable], (left - spare, right + spare))
        window = covering(window, (left, right))
        wider = covering(
            window, numbers.without_cliffs(numbers.window(variable, start), variable, start)
        )
        return start, wider if wider[1] - wider[0] < 5 * (right - left) else window
    for start in settings(problem, 20):
        low, high = numbers.without_cliffs(numbers.window(variable, start), variable, start)
        # Off centre, since the centre is often the minimum, where there is least to see.
        for value in (low + 0.65 * (high - low), float(start[variable])):
            if not np.isnan(numbers.along(variable, np.array(value), start)):
                return start | {variable: sp.Float(value)}, covering((low, high), (value, value))
    raise ValueError("The loss is infinite at every setting that was tried.")


def _observations(numbers: Profile, start: Setting) -> Window:
    """The bulk of the density, widened if need be to take in the observed value."""
    y, support = numbers.problem.observed, numbers.problem.support
    bulk, observed = numbers.window(y, start), float(start[y])
    if support.whole:
        # Counts grow with the variable, and there should be bars to show it.
        bulk = inside(support, (bulk[0], 2 * bulk[1] - bulk[0]))
    spare = (bulk[1] - bulk[0]) / 10
    near = inside(support, (observed - spare, observed + spare))
    low, high = covering(bulk, near, (observed, observed))
    return (math.floor(low), math.ceil(high)) if support.whole else (low, high)


def _control(symbol: sp.Symbol, domain: Domain, start: sp.Expr, window: Window | None) -> sp.Expr:
    name = _name(symbol)
    if domain.values:
        if not 2 <= len(domain.values) <= MOST_OPTIONS:
            return start
        options = [f"{float(value):g}" for value in domain.values]
        switch = Switch(name, options, domain.values.index(start))
        # A polynomial through the values, since sympy is slow to compare a Piecewise.
        return sp.interpolate(list(enumerate(domain.values)), switch)
    low, high = window or around(domain, float(start))
    if low == high:
        return start
    by_ratios = window is None and (domain.low, domain.high) == (0, sp.oo) and not domain.whole
    return Slider(name, low, high, float(start), log=by_ratios, whole=domain.whole)


def _density_panel(
    loss: sp.Expr, controls: Setting, numbers: Profile, start: Setting, window: Window
) -> Panel:
    problem, y = numbers.problem, numbers.problem.observed

    def density(at: sp.Expr) -> sp.Expr:
        return sp.exp(-loss.xreplace(controls | {y: at}))

    marks: list[Mark]
    if problem.support.discrete:
        whole = np.unique(np.linspace(*window, MOST_BARS).round())
        grid = np.array(problem.support.values or whole, dtype=float)
        bars, width = Data(grid), min(14, 90 / len(grid))
        marks = [Bars(bars, density(bars), colour=palette.LIKELIHOOD, width=width)]
        ticks = list(grid) if len(grid) <= MOST_OPTIONS else None
        axis = Axis(_name(y), grid[0] - 0.6, grid[-1] + 0.6, ticks=ticks)
    else:
        grid, t = np.linspace(*window, STEPS + 1), sp.Dummy(real=True)
        marks = [Density(density(t), over=t)]
        axis = Axis(_name(y), *window)
    peak = np.nan_to_num(np.exp(-numbers.along(y, grid, start))).max() or 1
    observed = controls[y]
    top = observed, density(observed)
    return Panel(
        axis,
        Axis(
            _("probability") if problem.support.discrete else _("density"), 0, _top(peak, problem)
        ),
        *marks,
        Segments((observed, 0), top, colour=palette.DATA, width=1),
        Points(*top, size=5, label=_("observed {name}").format(name=_name(y))),
        title=_("The {noun} of {name}").format(noun=_noun(problem), name=_name(y)),
    )


def _top(peak: float, problem: DensityProblem) -> float:
    """Leave room for the density to grow as the sliders move."""
    return min(3 * peak, max(1, peak) * 1.05) if problem.support.discrete else 2 * peak


def _loss_panel(
    loss: sp.Expr,
    shading: tuple[sp.Expr, sp.Basic],
    slider: Slider,
    numbers: Profile,
    start: Setting,
    chord: Chord | None,
) -> Panel:
    def loss_at(value: sp.Expr) -> sp.Expr:
        return loss.xreplace({slider: value})

    grid = np.linspace(slider.low, slider.high, STEPS + 1)
    values = numbers.along(numbers.problem.variable, np.append(grid, slider.start), start)
    ends = [float(value) for value in chord.losses if value.is_finite] if chord else []
    least = np.nanmin([*values, *ends])
    most = np.nanmax([np.nanpercentile([*values, *ends], 95), values[-1], *ends])
    spread = max(most - least, FLOAT_NOISE * abs(most)) or 1
    floor = least - spread / 3

    noise = FLOAT_NOISE * (1 + abs(least) + abs(most))
    marks = [*_bands(*shading, slider, floor, noise), Curve(loss, over=slider, colour=palette.LOSS)]
    if chord:
        left, right = ((end, loss_at(end)) for end in (chord.left, chord.right))
        marks.append(Segments(left, right, colour=palette.DATA, line="dashed", label=_("chord")))
        marks += [Points(*end, size=4) for end in (left, right)]
    return Panel(
        slider,
        Axis(_("loss ℓ"), floor, most + spread / 4),
        *marks,
        Handle(slider, loss),
        title=_("Minus the log of its height at {name}").format(
            name=_name(numbers.problem.observed)
        ),
    )


def _bands(
    loss: sp.Expr, possible: sp.Basic, slider: Slider, floor: float, noise: float
) -> list[Mark]:
    """Shade by the second difference, which has the curvature's sign and also shows a kink."""
    loss = loss.xreplace({sp.oo: sp.Float(HUGE), -sp.oo: sp.Float(-HUGE)})
    step = (slider.high - slider.low) / STEPS
    bend = sum(loss.xreplace({slider: slider + shift}) for shift in (-step, step)) - 2 * loss
    # Left to itself, sympy would spend long on trying to decide each comparison.
    bend = Where(sp.Lt(loss, HUGE / 2, evaluate=False), Where.of((bend, possible), (0, sp.true)), 0)
    up, down = sp.Gt(bend, noise, evaluate=False), sp.Lt(bend, -noise, evaluate=False)
    common: dict[str, Any] = {"low": floor, "high": loss, "over": slider}
    return [
        Band(**common, where=up, colour=palette.CURVES_UP, label=_("curves up")),
        Band(
            **common, where=down, colour=palette.CURVES_DOWN, hatched=True, label=_("curves down")
        ),
    ]


def _caption(problem: DensityProblem, chord: Chord | None) -> str:
    ending = (
        _("At the opening setting the loss rises above the dashed chord, as no convex loss can.")
        if chord
        else _("The picture shows one setting at a time, so it cannot prove convexity.")
    )
    return _(
        "The higher the {noun} at the observed ${observed}$, the lower the loss. Plain "
        "shading marks where the loss curves up, and hatching where it curves down. "
        "{ending}"
    ).format(noun=_noun(problem), observed=latex(problem.observed), ending=ending)


def _noun(problem: DensityProblem) -> str:
    return _("mass function") if problem.support.discrete else _("density")


def _name(symbol: sp.Symbol) -> str:
    return symbol_text(symbol.name)
