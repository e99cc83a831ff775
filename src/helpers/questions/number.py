"""Questions whose answer is a number. `runtime/judge.js` marks them, here as on the site."""

import math
import re
from decimal import Decimal
from typing import Any, SupportsFloat

import numpy as np

from helpers.language import N_, _
from helpers.questions.question import Feedback, is_blank, not_marked, unanswered
from helpers.questions.typed import TypedQuestion

# Zero has no significant figures, but a computed zero is seldom exact.
ZERO_TOLERANCE = 1e-9
# The units that are words. One is shown in the reader's language, and may be typed in English too.
UNITS = [
    *(N_("nats"), N_("bits"), N_("steps"), N_("mistakes"), N_("euros"), N_("per °F")),
    *(N_("seconds"), N_("min"), N_("hours"), N_("days"), N_("weeks"), N_("months"), N_("years")),
]
IN_WORDS = {
    "g": ["gram", "grams"],
    "kg": ["kilogram", "kilograms"],
    "mm": ["millimetre", "millimetres", "millimeter", "millimeters"],
    "g/mm": ["g per mm", "g mm^-1", "g mm⁻¹", "grams per millimetre", "grams per millimeter"],
    "min": ["mins", "minute", "minutes"],
    "hours": ["h", "hr", "hrs"],
    "steps": ["iteration", "iterations"],
    "per °F": ["/°F", "/ °F", "°F^-1", "°F⁻¹", "per degree", "per degree F"],
    "°F": ["F", "° F", "°", "degrees", "degrees F", "deg F"],
    "°C": ["C", "° C", "°", "degrees", "degrees C", "deg C"],
}


class NumberQuestion(TypedQuestion):
    """A question with a numeric answer, which is an answer box on the website.

    `tolerance` is absolute. Without one, an answer right to three significant figures passes.
    The `unit` may be typed after the number, and no other may; without one, "nats" or "times" may.
    If it is "%", `answer` is 45 and not 0.45.

    >>> odds = NumberQuestion("odds", "The odds when p = 0.2", answer=0.25, mistake=4)
    >>> odds.check("1/4")
    ✓ Correct.
    >>> odds.check(0.2)
    ✗ Not yet. Try again.
    """

    def __init__(
        self,
        name: str,
        prompt: str,
        *,
        answer: SupportsFloat,
        mistake: SupportsFloat,
        tolerance: float | None = None,
        unit: str = "",
        why: str = "",
    ) -> None:
        super().__init__(name, prompt, why)
        self.answer, self.mistake, self.unit = float(answer), float(mistake), unit
        if not math.isfinite(self.answer):
            raise ValueError(f"The answer of {name} is {self.answer}, which is not finite.")
        if tolerance is None:
            self.tolerance = three_figures(self.answer)
            self._mistake_tolerance = three_figures(self.mistake)
            self._precision = N_("to three significant figures")
        elif 0 <= tolerance < math.inf:
            self.tolerance = self._mistake_tolerance = float(tolerance)
            self._precision = N_("to within {tolerance:g}") if tolerance else N_("exactly")
        else:
            raise ValueError(f"The tolerance of {name} must be finite and not negative.")
        self._require_a_fair_check()

    @property
    def shown_unit(self) -> str:
        """The unit in the reader's language."""
        return _shown(self.unit)

    def check(self, attempt: object) -> Feedback:
        """Say whether a number, or a text such as "1/4", is within the tolerance."""
        if is_blank(attempt):
            return unanswered()
        if isinstance(attempt, str):
            return self._judge(attempt)
        if isinstance(attempt, tuple) and len(attempt) > 1:
            return not_marked(_('Write one number. If it has a comma, put it in quotes: "1,234".'))
        try:
            number = complex(np.asarray(attempt).item())
        except (TypeError, ValueError, ArithmeticError):
            number = math.nan
        if number.imag or not math.isfinite(number.real):
            return not_marked(_('Write one number, such as 0.25, or a text, such as "ln(7/16)".'))
        return self._judge(repr(number.real))

    def for_script(self) -> dict[str, Any]:
        return {
            "answer": repr(self.answer),
            "mistake": repr(self.mistake),
            "why": self.why,
            "tolerances": [self.tolerance, self._mistake_tolerance],
        } | ({"units": _ways_to_write(self.unit)} if self.unit else {})

    def _task(self) -> str:
        names = "|".join(map(re.escape, _ways_to_write(self.unit)))
        is_told = not self.unit or re.search(rf"\b(in|of|The) ({names})(?!\w)", self.prompt)
        if is_told:
            task = _("{prompt} ({precision})")
        elif self.unit.startswith("per "):
            task = _("{prompt} ({unit}, {precision})")
        else:
            task = _("{prompt} (in {unit}, {precision})")
        precision = _(self._precision).format(tolerance=self.tolerance)
        return task.format(prompt=self.prompt, unit=self.shown_unit, precision=precision)

    def _call(self) -> str:
        return f"{self.name}.check(your_number)"

    def for_book(self) -> dict[str, Any]:
        return super().for_book() | {"html": self._box("number", self.shown_unit)}


def three_figures(number: float) -> float:
    """Half a unit in the third significant figure."""
    if number == 0:
        return ZERO_TOLERANCE
    return float(f"5e{Decimal(repr(number)).adjusted() - 3}")


def _shown(unit: str) -> str:
    return _(unit) if unit in UNITS else unit


def _ways_to_write(unit: str) -> list[str]:
    # The singular of weeks is a week, but that of ms is not a metre.
    singular = unit.removesuffix("s") if len(unit) > 3 else unit
    english = [unit, singular, unit.replace("²", "^2"), *IN_WORDS.get(unit, [])]
    return list(dict.fromkeys([_shown(unit), *english]))
