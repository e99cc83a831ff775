"""A surface in three dimensions, built from the ordinary marks, that tips into its own map."""

from collections.abc import Sequence

import numpy as np
import sympy as sp
from contourpy import contour_generator

from helpers.figures import palette
from helpers.figures.expressions.controls import Slider
from helpers.figures.expressions.data import Data
from helpers.figures.expressions.evaluation import evaluate
from helpers.figures.marks.axis import Axis
from helpers.figures.marks.lines import Segments, Trail
from helpers.figures.marks.panel import Panel
from helpers.figures.marks.points import Label
from helpers.language import _
from helpers.symbolic import Operand

_GRID = 49
_MESH_EVERY = 4
_HEIGHT = 1.5


def relief(
    height: sp.Expr,
    *,
    over: tuple[Slider, Slider],
    levels: Sequence[float],
    tilt: Operand,
    turn: Operand = 25,
    label: str = "log L",
    colour: str = palette.LIKELIHOOD,
    title: str = "",
) -> Panel:
    """A panel that shows `height` as a hill, with contours at `levels` below its peak.

    The viewer looks down at `tilt` degrees and has walked `turn` degrees round it; at a tilt of
    90 and a turn of 0 it is the contour map. The hill is cut off a little below the last level.
    Other sliders in `height` stand at their start.
    """
    unit = np.linspace(-1, 1, _GRID)
    across, along = np.meshgrid(unit, unit)
    values = [(np.geomspace if s.log else np.linspace)(s.low, s.high, _GRID) for s in over]
    heights = evaluate(height, dict(zip(over, np.meshgrid(*values), strict=True)))
    depth = 1.15 * max(levels)
    up = _HEIGHT * (1 + (heights - heights.max()) / depth)

    def project(u: Operand, v: Operand, h: Operand) -> tuple[sp.Expr, sp.Expr]:
        down, round_ = sp.rad(tilt), sp.rad(turn)
        away = v * sp.cos(round_) - u * sp.sin(round_)
        rise = (h - _HEIGHT / 3) * sp.cos(down)
        return u * sp.cos(round_) + v * sp.sin(round_), away * sp.sin(down) + rise

    def joined(lines: list[np.ndarray]) -> tuple[sp.Expr, sp.Expr]:
        rows = np.concatenate([np.vstack([line, np.full(3, np.nan)]) for line in lines]).round(3)
        return project(*(Data(column, gaps=True) for column in rows.T))

    surface = np.stack([across, along, up.clip(0)], axis=-1)
    mesh = [*surface[::_MESH_EVERY], *surface.swapaxes(0, 1)[::_MESH_EVERY]]
    contours = contour_generator(unit, unit, up, line_type="Separate")
    rings = [
        np.column_stack([np.asarray(line), np.full(len(line), ring)])
        for ring in _HEIGHT * (1 - np.array(levels) / depth)
        for line in contours.lines(ring)
    ]
    corner = project(-1, -1, 0)
    edges = [project(1, -1, 0), project(-1, 1, 0), project(-1, -1, _HEIGHT)]
    return Panel(
        Axis("", -1.7, 1.7),
        Axis("", -1.45, 1.55),
        Trail(*joined(mesh), colour=palette.GUIDE, width=0.4, opacity=0.7),
        *(Segments(corner, end, colour=palette.DATA, width=0.7, arrow=True) for end in edges),
        Trail(*joined(rings), colour=colour, label=_("contours of {label}").format(label=label)),
        Label(*project(0.6, -1.25, -0.05), over[0].label),
        Label(*project(-1.2, 0.8, 0), over[1].label),
        Label(*project(-1.2, -1.2, _HEIGHT + 0.1), label),
        title=title,
        bare=True,
    )
