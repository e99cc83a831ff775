"""Marks that the book's figures often draw together."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass

import sympy as sp

from helpers.figures import palette
from helpers.figures.marks.layers import Layer
from helpers.figures.marks.lines import Band, Curve, Segments
from helpers.figures.marks.mark import Column, Mark, Over, Plane, Reporting, column, symbol_of
from helpers.figures.marks.points import Points
from helpers.figures.marks.readouts import Readout
from helpers.language import _
from helpers.symbolic import Operand


class _Compound(Mark):
    """Several marks, each of which keeps its own names."""

    @abstractmethod
    def parts(self, plane: Plane) -> list[Mark]: ...

    def layers(self, plane: Plane) -> list[Layer]:
        return [layer for part in self.parts(plane) for layer in part.named_layers(plane)]

    def named_layers(self, plane: Plane) -> list[Layer]:
        return self.layers(plane)

    def readouts(self, plane: Plane) -> list[Readout]:
        return [readout for part in self.parts(plane) for readout in part.readouts(plane)]


@dataclass
class Curves(_Compound, Reporting):
    """Up to three graphs to compare, by name, each in a colour and dashes of its own.

    The first takes the `handle`. `readout=True` reports each under its name, and a text there
    follows the name. `keyed=False` leaves the names out of the key, if another panel has them.
    """

    graphs: Mapping[str, Operand]
    _: KW_ONLY
    handle: bool = False
    keyed: bool = True

    def parts(self, plane: Plane) -> list[Mark]:
        if not 1 <= len(self.graphs) <= len(palette.LINES):
            raise ValueError(f"Curves takes one to three graphs, not {len(self.graphs)}.")
        ending = "" if self.readout is True else f" {self.readout}"
        return [
            Curve(
                y,
                name=name,
                label=name if self.keyed else "",
                handle=self.handle and position == 0,
                readout=self.readout and name + ending,
                digits=self.digits,
                unit=self.unit,
                **palette.LINES[position],
            )
            for position, (name, y) in enumerate(self.graphs.items())
        ]


@dataclass
class Density(_Compound):
    """A shaded density or likelihood, with a stem and a dot at each `observed` value.

    `label` names the dots in the key.
    """

    y: sp.Expr
    _: KW_ONLY
    observed: Column | None = None
    over: Over | None = None
    label: str = ""

    def parts(self, plane: Plane) -> list[Mark]:
        over = plane.graphed(self.over, self.y)
        marks: list[Mark] = [
            Band(0, self.y, over=over),
            Curve(self.y, over=over, colour=palette.LIKELIHOOD, name=self.name),
        ]
        if self.observed is not None:
            x = column(self.observed)
            top = (x, self.y.subs(symbol_of(over), x))
            marks.append(Segments((x, 0), top, colour=palette.DATA, width=0.8))
            marks.append(Points(*top, size=5, label=self.label))
        return marks


@dataclass
class Residuals(_Compound):
    """The data (x, y), the graph of `prediction`, and a line from each point to that graph.

    `label` names the points in the key.
    """

    x: Column
    y: Column
    prediction: sp.Expr
    _: KW_ONLY
    over: Over | None = None
    size: float = 2.5
    label: str = ""

    def parts(self, plane: Plane) -> list[Mark]:
        over = plane.graphed(self.over, self.prediction)
        x, y = column(self.x), column(self.y)
        predicted = self.prediction.subs(symbol_of(over), x)
        return [
            Segments((x, y), (x, predicted), colour=palette.LOSS, width=0.5, label=_("residuals")),
            Points(x, y, size=self.size, label=self.label),
            Curve(self.prediction, over=over, label=_("prediction ŷ"), name=self.name),
        ]
