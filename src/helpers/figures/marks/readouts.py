"""Numbers and words under a figure that follow its sliders."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any, Self

import numpy as np
import sympy as sp
from sympy.logic.boolalg import Boolean

from helpers.figures.expressions.controls import Slider, State, with_unit
from helpers.figures.expressions.conversion import expression
from helpers.figures.expressions.fields import Fields
from helpers.figures.expressions.rounding import judged_as_shown
from helpers.language import _
from helpers.numbers import format_number
from helpers.symbolic import Operand


class Readout:
    """A labelled number, to `digits` decimal places."""

    def __init__(
        self,
        label: str,
        value: Operand,
        *,
        digits: int = 2,
        unit: str = "",
        scientific: bool = False,
    ) -> None:
        self.label, self.fields = label, Fields([value])
        self.format: dict[str, Any] = {"digits": digits, "unit": unit, "scientific": scientific}
        if self.fields.row:
            raise ValueError(f"The readout {label!r} is one number: put its Data in total().")

    def value(self, state: State) -> float:
        return float(self.fields.at(state)[0][0])

    def text(self, state: State) -> str:
        value = self.value(state)
        if "options" in self.format and not np.isnan(value):
            return self.format["options"][int(value)]
        number = format_number(value, self.format["digits"], self.format["scientific"])
        return with_unit(number, self.format["unit"])


class Verdict(Readout):
    """A readout in words: the first text in `cases` whose condition holds. End with `True`."""

    def __init__(self, label: str, cases: Mapping[str, Boolean | bool]) -> None:
        super().__init__(label, sp.Piecewise(*enumerate(cases.values())))
        self.format["options"] = list(cases)
        self._conditions = [expression(condition) for condition in cases.values()]

    def beside(self, readouts: Iterable[Readout]) -> Self:
        """A copy that judges its sliders, and those readouts, by the digits that they show."""
        formats = {
            item.fields.formulas[0]: (item.format["digits"], item.format["scientific"])
            for item in readouts
            if item.fields.controls and not isinstance(item, Verdict)
        }
        for control in self.fields.controls:
            if isinstance(control, Slider) and not control.whole:
                formats[control] = (control.digits, control.scientific)
        conditions = [judged_as_shown(condition, formats) for condition in self._conditions]
        judge = copy(self)
        judge.fields = Fields([sp.Piecewise(*enumerate(conditions))])
        return judge


class Challenge(Verdict):
    """A task that is done when `condition` holds. `solution` is a setting that does it."""

    def __init__(self, task: str, condition: Boolean, *, solution: State) -> None:
        super().__init__(task, {_("✓ Solved"): condition, _("Not yet"): True})
        self.solution = solution
