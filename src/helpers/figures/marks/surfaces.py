"""Marks that shade the plane of a panel."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import sympy as sp

from helpers.figures import palette
from helpers.figures.expressions.fields import Fields
from helpers.figures.marks.layers import Layer, Style
from helpers.figures.marks.mark import Mark, Plane, Reporting, sweep_along
from helpers.figures.marks.points import Handle
from helpers.figures.marks.readouts import Readout
from helpers.language import N_, _
from helpers.symbolic import Operand, eigenvalues


@dataclass
class _OverPlane(Mark):
    _: KW_ONLY
    over: tuple[sp.Symbol, sp.Symbol] | None = None
    grid: int = 81
    handle: bool = False

    def swept(self, plane: Plane) -> tuple[sp.Symbol, sp.Symbol]:
        if self.over is not None:
            return self.over
        if plane.across is None or plane.up is None:
            raise ValueError("Say with over=(a, b) which symbols run along the panel's axes.")
        return plane.across, plane.up

    def regions(
        self,
        value: Operand,
        plane: Plane,
        cuts: Sequence[tuple[int, float]],
        styles: Sequence[Style],
        from_peak: bool = False,
    ) -> list[Layer]:
        """For each cut (sign, level), the region where sign × value ≥ level; then any handle."""
        a, b = self.swept(plane)
        sweeps = [sweep_along(b, plane.y, self.grid), sweep_along(a, plane.x, self.grid)]
        fields = Fields([value], sweeps)
        if fields.row:
            raise ValueError("A surface has one height at each point: put its Data in total().")
        options = {"grid": self.grid, "cuts": list(cuts), "fromPeak": from_peak}
        handles = Handle(a, b).named_layers(plane) if self.handle else []
        return [Layer("regions", fields, styles, options), *handles]


@dataclass
class Surface(_OverPlane, Reporting):
    """Shaded contours of `height` as the panel's two sliders, or those in `over`, sweep it.

    The `levels` are distances below the highest point in view, so that the picture never goes
    blank. With `measured="above floor"` they are distances above the lowest point, for a loss,
    and with `"absolute"` they are heights. `handle` adds a point that drags the two sliders, and
    `readout` reports the height there. With no `label` it is a picture: no lines, and no key.
    """

    height: Operand
    _: KW_ONLY
    levels: Sequence[float] = (1, 4, 16, 64, 256)
    measured: Literal["below peak", "above floor", "absolute"] = "below peak"
    colour: str = palette.LIKELIHOOD
    label: str = N_("log L below peak")
    filled: bool = True

    def layers(self, plane: Plane) -> list[Layer]:
        label = _(self.label) if self.label == Surface.label else self.label
        relative = self.measured != "absolute"
        levels = sorted(map(float, self.levels), reverse=relative)
        height = -self.height if self.measured == "above floor" else self.height
        cuts = [(1, -level if relative else level) for level in levels]
        fill = 1 - 0.28 ** (1 / max(5, len(levels))) if self.filled else 0
        texts = [f"{level:g}".replace("-", "−") for level in levels]
        if not (self.filled and self.label):
            texts = [label, *[""] * (len(levels) - 1)]
        width = (0.6 if self.label else 0) if fill else 0.9
        styles = [Style(self.colour, width, fill=fill, label=text) for text in texts]
        layers = self.regions(height, plane, cuts, styles, relative)
        layers[0].scale_title = label if self.filled else ""
        return layers

    def readouts(self, plane: Plane) -> list[Readout]:
        return self.report(self.height) if self.readout else []


@dataclass
class Region(_OverPlane):
    """The part of the panel where `margin` is positive, such as one class's decision region."""

    margin: Operand
    _: KW_ONLY
    colour: str = palette.MODEL
    opacity: float = 0.18
    hatched: bool = False
    label: str = ""

    def layers(self, plane: Plane) -> list[Layer]:
        style = Style(self.colour, 0.7, fill=self.opacity, hatched=self.hatched, label=self.label)
        return self.regions(self.margin, plane, [(1, 0.0)], [style])


@dataclass
class SignMap(_OverPlane, Reporting):
    """Where a 2 × 2 Hessian is positive definite, has a negative eigenvalue, or is nearly singular.

    Each weight is measured in widths of the panel, so that units do not matter. The least
    eigenvalue is then "about zero" when it is within `flat` times the largest in size.
    Given a loss, it takes that loss's Hessian. `readout` reports the least eigenvalue at the
    sliders, in the weights' own units.
    """

    hessian: sp.Matrix | sp.Expr
    _: KW_ONLY
    flat: float = 1e-3

    def matrix(self, plane: Plane) -> sp.Matrix:
        if not isinstance(self.hessian, sp.MatrixBase):
            return sp.hessian(self.hessian, self.swept(plane))
        if self.hessian.shape != (2, 2):
            raise ValueError(f"A SignMap takes a 2 × 2 Hessian, not {self.hessian.shape}.")
        return self.hessian

    def readouts(self, plane: Plane) -> list[Readout]:
        return self.report(eigenvalues(self.matrix(plane))[0]) if self.readout else []

    def layers(self, plane: Plane) -> list[Layer]:
        spans = [
            symbol * sp.log(axis.high / axis.low) if axis.log else axis.high - axis.low
            for symbol, axis in zip(self.swept(plane), (plane.x, plane.y), strict=True)
        ]
        least, most = eigenvalues(sp.diag(*spans) * self.matrix(plane) * sp.diag(*spans))
        ratio = least / (sp.Max(most, -least, evaluate=False) + 1e-300)
        styles = [
            Style(palette.CURVES_UP, 0.5, fill=0.25, label=_("curves up")),
            Style(palette.CURVES_DOWN, 0.5, hatched=True, label=_("curves down some way")),
            Style(palette.GUIDE, 0.5, label=_("about zero")),
        ]
        # The last cut is never met: "about zero" is what the other two leave blank.
        cuts = [(1, self.flat), (-1, self.flat), (1, 2.0)]
        return self.regions(ratio, plane, cuts, styles)
