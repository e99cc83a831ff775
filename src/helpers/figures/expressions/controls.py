"""Sliders and switches: sympy symbols whose value the reader sets."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import Any, Self

import numpy as np
import sympy as sp
from IPython import get_ipython

from helpers.figures.expressions.advice import advise
from helpers.figures.expressions.widgets import slider_widget, switch_widget
from helpers.numbers import format_number
from helpers.symbolic import Operand

if shell := get_ipython():
    shell.events.register("post_run_cell", advise)


class Control(sp.Dummy):
    """A symbol that the reader sets to a number from `low` to `high`."""

    label: str
    low: float
    high: float
    start: float
    whole: bool
    log: bool = False
    unit: str = ""

    @cached_property
    def widget(self) -> Any:
        """The ipywidgets control that moves this symbol in Jupyter."""
        raise NotImplementedError

    @property
    def value(self) -> float:
        """Where the control stands in Jupyter. Assign to it to move the figure."""
        return self.widget.value

    @value.setter
    def value(self, value: float) -> None:
        self.widget.value = self.checked(value)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        """NumPy's arithmetic works on a symbol, and its other functions say why they do not."""
        boxed = [np.array(item, object) if isinstance(item, Control) else item for item in inputs]
        try:
            return getattr(ufunc, method)(*boxed, **{"dtype": object} | options)
        except TypeError:
            raise TypeError(
                f"np.{ufunc.__name__} takes numbers, and {self.label} is a symbol that the reader "
                "sets. Use sympy's functions on it: sp.exp, sp.log, sp.sqrt, sp.Max and so on."
            ) from None

    def checked(self, value: float | str) -> float:
        """`value`, if the control can be set to it."""
        if isinstance(value, str):
            raise ValueError(f"{self.label} takes a number, not {value!r}.")
        if not self.low <= value <= self.high:
            raise ValueError(f"{self.label} runs from {self.low} to {self.high}, not to {value}.")
        if self.whole and value != int(value):
            raise ValueError(f"{self.label} takes whole numbers, not {value}.")
        return int(value) if self.whole else float(value)

    def text(self, value: float) -> str:
        """`value` as the reader sees it."""
        raise NotImplementedError


class Slider(Control):
    """A number that the reader sweeps from `low` to `high`, beginning at `start`.

    `log` spaces it by ratios, `whole` keeps it to whole numbers, and `digits` and `scientific`
    set how its value is shown.

    >>> sigma = Slider("σ", 0.1, 10, 1, log=True)
    >>> sp.diff(sp.log(sigma), sigma) == 1 / sigma
    True
    """

    digits: int
    scientific: bool

    def __new__(
        cls,
        label: str,
        low: float,
        high: float,
        start: float,
        *,
        unit: str = "",
        log: bool = False,
        whole: bool = False,
        digits: int | None = None,
        scientific: bool = False,
    ) -> Self:
        if not (math.isfinite(low) and math.isfinite(high) and low < high):
            raise ValueError(f"{label} needs finite ends with low < high, not {low} and {high}.")
        if log and (low <= 0 or whole):
            raise ValueError(f"A logarithmic slider such as {label} is positive and continuous.")
        assumptions = {"positive": True} if low > 0 else {"real": True}
        slider = super().__new__(cls, label, **assumptions)
        slider.label, slider.unit, slider.log, slider.whole = label, unit, log, whole
        slider.low, slider.high = float(low), float(high)
        slider.low, slider.high, slider.start = map(slider.checked, (low, high, start))
        smallest_move = low / 10 if log else (high - low) / 100
        needed = 0 if whole else max(0, math.ceil(-math.log10(smallest_move) - 1e-9))
        slider.digits = (1 if scientific else needed) if digits is None else digits
        slider.scientific = scientific
        return slider

    @cached_property
    def widget(self) -> Any:
        label = f"{self.label} ({self.unit})" if self.unit else self.label
        shown = f",.{self.digits}{'e' if self.scientific else 'f'}"
        ends = (self.low, self.high)
        return slider_widget(label, ends, self.start, log=self.log, whole=self.whole, shown=shown)

    def text(self, value: float) -> str:
        return with_unit(format_number(value, self.digits, self.scientific), self.unit)


class Switch(Control):
    """An either/or control. Its value is the position of the chosen option: 0, 1, ...

    >>> y = Switch("y", ["0", "1"], start=1)
    >>> y.text(y.start)
    '1'
    """

    options: tuple[str, ...]

    def __new__(cls, label: str, options: Sequence[str], start: int = 0) -> Self:
        if len(options) < 2:
            raise ValueError(f"The switch {label} needs at least two options.")
        switch = super().__new__(cls, label, nonnegative=True)
        switch.label, switch.options, switch.whole = label, tuple(map(str, options)), True
        switch.low, switch.high = 0, len(options) - 1
        switch.start = switch.checked(start)
        return switch

    @cached_property
    def widget(self) -> Any:
        return switch_widget(self.label, self.options, self.start)

    def checked(self, value: float | str) -> float:
        if not isinstance(value, str):
            return super().checked(value)
        if value not in self.options:
            raise ValueError(f"{self.label} is one of {', '.join(self.options)}, not {value!r}.")
        return self.options.index(value)

    def text(self, value: float) -> str:
        return self.options[int(value)]

    def choose(self, *expressions: Operand) -> sp.Expr:
        """The expression, of one for each option, that goes with the chosen option."""
        if len(expressions) != len(self.options):
            raise ValueError(f"{self.label} needs one expression for each of {self.options}.")
        cases = zip(expressions[:-1], (sp.Eq(self, option) for option in count()), strict=False)
        return sp.Piecewise(*cases, (expressions[-1], True))


State = Mapping[Control, float]


def with_unit(number: str, unit: str) -> str:
    """A number and its unit, which a line break cannot part."""
    return number + unit if unit in ("", "°", "%") else f"{number}\u00a0{unit}"
