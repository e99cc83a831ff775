"""Marks made of lines. Each is drawn once for every row of any Data in it."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

import sympy as sp
from sympy.logic.boolalg import Boolean

from helpers.figures import palette
from helpers.figures.expressions.fields import Fields
from helpers.figures.marks.layers import Layer, Style
from helpers.figures.marks.mark import (
    Column,
    Mark,
    Over,
    Plane,
    Reporting,
    column,
    sweep_along,
)
from helpers.figures.marks.points import Handle
from helpers.figures.marks.readouts import Readout
from helpers.language import _
from helpers.symbolic import Operand

_DASHES = {"solid": (), "dashed": (4.0, 2.5), "dotted": (0.6, 1.8)}


@dataclass
class _Stroked(Mark):
    _: KW_ONLY
    colour: str = palette.MODEL
    width: float = 1.6
    line: Literal["solid", "dashed", "dotted"] = "solid"
    opacity: float = 1.0
    label: str = ""

    def styles(self) -> list[Style]:
        dashes = _DASHES[self.line]
        return [Style(self.colour, self.width, dashes, opacity=self.opacity, label=self.label)]


@dataclass
class Curve(_Stroked, Reporting):
    """The graph of `y`, as the panel's slider or the one plain symbol in `y` sweeps the axis.

    `over` names that symbol, `over=(t, low, high)` sweeps a range of its own, and `x=` makes the
    curve parametric. If a slider is swept, `handle` puts a point on the curve that drags it, and
    `readout` reports `y` there.
    """

    y: Operand
    _: KW_ONLY
    over: Over | None = None
    x: Operand | None = None
    samples: int = 241
    handle: bool = False

    def layers(self, plane: Plane) -> list[Layer]:
        if self.x is not None and self.over is None:
            raise ValueError("A Curve with x= needs over=, to say what it sweeps.")
        sweep = sweep_along(plane.graphed(self.over, self.y), plane.x, self.samples)
        x = sweep.symbol if self.x is None else self.x
        curve = Layer("lines", Fields([x, self.y], [sweep]), self.styles(), {"length": sweep.count})
        return [curve, *(Handle(x, self.y).named_layers(plane) if self.handle else [])]

    def readouts(self, plane: Plane) -> list[Readout]:
        return self.report(self.y) if self.readout else []


@dataclass
class Trail(_Stroked):
    """A line through the rows of (x, y), in order: a precomputed curve, or a descent's path."""

    x: Column
    y: Column

    def layers(self, plane: Plane) -> list[Layer]:
        fields = Fields([column(self.x), column(self.y)])
        if fields.row is None:
            raise ValueError("A Trail joins rows, so it needs Data or an iteration's path.")
        return [Layer("lines", fields, self.styles(), {"length": fields.row.length})]


@dataclass
class Segments(_Stroked):
    """Straight lines from `start` to `end`: chords, stems and arrows."""

    start: tuple[Column, Column]
    end: tuple[Column, Column]
    _: KW_ONLY
    arrow: bool = False

    def layers(self, plane: Plane) -> list[Layer]:
        fields = Fields([column(item) for item in (*self.start, *self.end)])
        return [Layer("segments", fields, self.styles(), {"arrow": self.arrow})]


@dataclass
class Bars(_Stroked):
    """Bars `width` points wide, from the foot of a logarithmic axis or else from zero."""

    x: Column
    height: Column
    _: KW_ONLY
    width: float = 6.0

    def layers(self, plane: Plane) -> list[Layer]:
        x, foot = column(self.x), plane.y.low if plane.y.log else 0
        fields = Fields([x, foot, x, column(self.height)])
        return [Layer("segments", fields, self.styles(), {"arrow": False})]


@dataclass(kw_only=True)
class Rule(_Stroked):
    """A line right across the panel, upright at `x=` or level at `y=`."""

    x: Operand | None = None
    y: Operand | None = None
    colour: str = palette.GUIDE
    width: float = 0.8

    def layers(self, plane: Plane) -> list[Layer]:
        if (self.x is None) == (self.y is None):
            raise ValueError("A Rule takes either x= or y=.")
        upright = [self.x, plane.y.low, self.x, plane.y.high]
        level = [plane.x.low, self.y, plane.x.high, self.y]
        fields = Fields(upright if self.y is None else level)
        return [Layer("segments", fields, self.styles(), {"arrow": False})]


@dataclass
class Band(Reporting):
    """Shading between `low` and `high`, wherever the condition `where` holds.

    `readout` reports its height at the slider that it sweeps.
    """

    low: Operand
    high: Operand
    _: KW_ONLY
    over: Over | None = None
    where: Boolean | bool = True
    colour: str = palette.LIKELIHOOD
    opacity: float = 0.22
    hatched: bool = False
    label: str = ""
    samples: int = 241

    def layers(self, plane: Plane) -> list[Layer]:
        sweep = sweep_along(plane.graphed(self.over, self.low, self.high), plane.x, self.samples)
        high = sp.Piecewise((self.high, self.where), (self.low, True))
        style = Style(self.colour, fill=self.opacity, hatched=self.hatched, label=self.label)
        fields = Fields([sweep.symbol, self.low, high], [sweep])
        return [Layer("band", fields, [style], {"length": self.samples})]

    def readouts(self, plane: Plane) -> list[Readout]:
        height = sp.Piecewise((self.high - self.low, self.where), (0, True))
        return self.report(height) if self.readout else []


def curvature_bands(
    curvature: sp.Expr, *, over: Over | None = None, to: Operand | None = None
) -> list[Band]:
    """Shade from zero up `to` a curve (by default the curvature itself) by the curvature's sign."""
    high = curvature if to is None else to
    up, down = palette.CURVES_UP, palette.CURVES_DOWN
    return [
        Band(0, high, over=over, where=curvature > 0, colour=up, label=_("curves up")),
        Band(
            0,
            high,
            over=over,
            where=curvature < 0,
            colour=down,
            hatched=True,
            label=_("curves down"),
        ),
    ]


@dataclass
class Histogram(Mark):
    """The density of a column's values, in equal bins that span the horizontal axis."""

    values: Column
    _: KW_ONLY
    bins: int = 30
    colour: str = palette.GUIDE
    label: str = ""

    def layers(self, plane: Plane) -> list[Layer]:
        fields = Fields([column(self.values)])
        if fields.row is None or plane.x.log:
            raise ValueError("A Histogram needs a column of Data and a linear horizontal axis.")
        style = Style(self.colour, 0.6, fill=0.3, label=self.label)
        return [Layer("histogram", fields, [style], {"bins": self.bins})]
