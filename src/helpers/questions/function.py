"""Questions whose answer is a Python function."""

import copy
import inspect
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from helpers.language import N_, _, sentences
from helpers.questions.question import Feedback, Question, correct, is_blank, not_marked, unanswered
from helpers.questions.variety import Arguments, Variety, varied

AGREEMENT = 1e-6
RAISES = N_("Given ({given}), your function raises {found}.")
CHANGES = N_("Given ({given}), your function changes argument {found}; work on a copy.")
NOTHING = N_("Given ({given}), your function returns None; it may lack a `return`.")
COUNT = N_("Given ({given}), your function returns {found}, where {wanted} values are wanted.")
NO_NUMBER = N_(
    "Given ({given}), your function returns {found}, which is not a number or an array of numbers."
)
SHAPE = N_("Given ({given}), your function returns shape {found}, where {wanted} is wanted.")
WRONG = N_("Given ({given}), your function returns {found}, which is wrong.")
UNDEFINED = N_(
    "Your function raises {found}. Check its spelling, or run the cell that defines or imports it."
)


class Fault(NamedTuple):
    """What goes wrong in one call: one of the messages above, and its fields."""

    message: str
    found: object = ""
    wanted: object = ""

    def told(self, arguments: Arguments) -> str:
        given = ", ".join(map(_show, arguments))
        return _(self.message).format(given=given, found=self.found, wanted=self.wanted)


STUB = Fault("")  # it still returns the three dots


class FunctionQuestion(Question):
    """A question whose answer is a function, which is tried on many tuples of arguments.

    `inputs` are those chosen by hand, such as edge cases. `vary` makes one more from a `Variety`,
    and is called `tries` times. Let it cover all that the exercise allows, and nothing else.

    A function returns a number, an array, or a tuple of these. It is right when it leaves its
    arguments alone and each number agrees with the answer's to six digits, or lies within the
    absolute `tolerance`. Set that to 0 where a tiny result is the point of the exercise.

    >>> mean = FunctionQuestion(
    ...     "mean", "The estimate of a Gaussian's mean", answer=np.mean, mistake=np.median,
    ...     inputs=[([0, 0, 9],)], vary=lambda draw: (draw.signed(0.1, 99, draw.count(1, 9)),),
    ... )
    >>> mean.check(lambda y: sum(y) / len(y))
    ✓ Correct.
    >>> mean.check(np.median)
    ✗ Not yet. Given ([0, 0, 9]), your function returns 0.0, which is wrong.
    """

    def __init__(
        self,
        name: str,
        prompt: str,
        *,
        answer: Callable[..., Any],
        mistake: Callable[..., Any],
        inputs: Sequence[Arguments] = (),
        vary: Callable[[Variety], Arguments] | None = None,
        tries: int = 100,
        tolerance: float = 1e-10,
        why: str = "",
    ) -> None:
        super().__init__(name, prompt, why)
        inputs = [*inputs, *(varied(vary, tries) if vary else [])]
        if not inputs or not all(isinstance(arguments, tuple) for arguments in inputs):
            raise ValueError(f"The inputs of {name} are a list of tuples, one for each call.")
        self.answer, self.mistake, self.tolerance = answer, mistake, tolerance
        self._inputs = copy.deepcopy(inputs)
        self._expected = [answer(*copy.deepcopy(arguments)) for arguments in inputs]
        self._require_a_fair_check()

    def check(self, attempt: object) -> Feedback:
        """Say whether a function is right; if not, on which input it goes wrong."""
        if is_blank(attempt):
            return unanswered()
        if not callable(attempt):
            return not_marked(_("Pass the function itself, with no brackets after its name."))
        for arguments, expected in zip(self._inputs, self._expected, strict=True):
            if fault := self._try(attempt, arguments, expected):
                if fault == STUB:
                    return unanswered()
                if fault.message == UNDEFINED:  # as when a notebook has been reopened
                    return not_marked(fault.told(arguments))
                why = self.why if self.why and self._is_the_mistake(attempt) else ""
                why = sentences(fault.told(arguments), why)
                return Feedback(False, _("Not yet. {why}").format(why=why))
        return correct()

    def _is_the_mistake(self, attempt: Callable[..., Any]) -> bool:
        """Whether on every input it fails as the mistake does, or returns what that returns."""
        if attempt is self.mistake:
            return True
        for arguments, expected in zip(self._inputs, self._expected, strict=True):
            fault = self._try(self.mistake, arguments, expected)
            if self._try(attempt, arguments, expected) == fault:
                continue
            if not fault or fault.message != WRONG:
                return False
            with np.errstate(all="ignore"):
                mistaken = self.mistake(*copy.deepcopy(arguments))
            if self._try(attempt, arguments, mistaken):
                return False
        return True

    def _try(
        self, attempt: Callable[..., Any], arguments: Arguments, expected: Any
    ) -> Fault | None:
        copies = copy.deepcopy(arguments)
        try:
            # An overflow is judged by the result that it leads to, which the feedback shows.
            with np.errstate(all="ignore"):
                result = attempt(*copies)
        except Exception as error:
            found = f"{type(error).__name__}: {str(error).rstrip('.')}"
            return Fault(UNDEFINED if type(error) is NameError else RAISES, found)
        for position, (before, after) in enumerate(zip(arguments, copies, strict=True), start=1):
            if _changed(before, after):
                return Fault(CHANGES, position)
        return self._compare(result, expected)

    def _compare(self, result: Any, expected: Any) -> Fault | None:
        if result is ...:
            return STUB
        if result is None:
            return Fault(NOTHING)
        if isinstance(expected, tuple):
            if not np.iterable(result) or len(parts := list(result)) != len(expected):
                return Fault(COUNT, _show(result), len(expected))
            return next(filter(None, map(self._compare, parts, expected)), None)
        try:
            numbers = np.asarray(result, dtype=complex)
        except (TypeError, ValueError, OverflowError):
            return Fault(NO_NUMBER, _show(result))
        if numbers.shape != np.shape(expected):
            return Fault(SHAPE, numbers.shape, np.shape(expected))
        wanted = np.asarray(expected, dtype=complex)
        if not np.allclose(numbers, wanted, rtol=AGREEMENT, atol=self.tolerance):
            return Fault(WRONG, _show(result))
        return None

    def _task(self) -> str:
        return self.prompt

    def _stub(self) -> tuple[str, str]:
        name = getattr(self.answer, "__name__", "")
        name = name if name.isidentifier() else "answer"
        try:
            parameters = list(inspect.signature(self.answer).parameters)
        except ValueError:  # a function written in C
            parameters = [f"x{k + 1}" for k in range(len(self._inputs[0]))]
        given = ", ".join(parameters[: max(map(len, self._inputs))])
        return name, f"def {name}({given}):\n    return ...\n\n"

    def _call(self) -> str:
        return f"{self.name}.check(your_function)"


def _changed(before: Any, after: Any) -> bool:
    old, new = np.asarray(before), np.asarray(after)
    # Only NaN differs from itself.
    return old.shape != new.shape or not np.all((old == new) | (old != old) & (new != new))


def _show(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return " ".join(np.array2string(value, separator=", ", threshold=12).split())
    if isinstance(value, np.generic):
        return repr(value.item())
    return getattr(value, "__name__", None) or repr(value)
