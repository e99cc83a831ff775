"""Questions whose answer is a formula."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from helpers.formulas import BY_NAME, OutOfSteps, spellings, step_limit, symbol_text
from helpers.language import N_, _
from helpers.questions.points import Assignment, Target, Values, spread_over
from helpers.questions.question import Feedback, correct, is_blank, not_marked, unanswered
from helpers.questions.typed import TypedQuestion

MOST_STEPS = 6_000_000
NOT_A_FORMULA = N_('Write one formula, in sympy or as a text such as "log(1 + x^2) / 2".')
CONSTANTS = {"#e": sp.E, "#pi": sp.pi, "#True": sp.true}
OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": lambda a, b=None: -a if b is None else a - b,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "<": sp.Lt,
    ">": sp.Gt,
    "<=": sp.Le,
    ">=": sp.Ge,
    ",": sp.Tuple,
    "Piecewise": sp.Piecewise,
    "logit": lambda p: -sp.log(1 / p - 1),
} | {name: function.sympy for name, function in BY_NAME.items()}


class FormulaQuestion(TypedQuestion):
    """A question whose answer is a formula, in any equivalent form.

    `symbols` gives each symbol's open range `(low, high)`, or a list of its values. Formulas count
    as equivalent when they agree to nine digits at 40 or more seeded points spread over those.

    >>> slope = FormulaQuestion(
    ...     "slope", "The sigmoid's derivative", answer="phi(z) * (1 - phi(z))",
    ...     mistake="phi(z)**2", symbols={"z": (-4, 4)},
    ... )
    >>> slope.check("exp(z) / (1 + exp(z))^2")
    ✓ Correct.
    >>> slope.check("1 - x")
    ○ The formula may use z, but not x.
    """

    def __init__(
        self,
        name: str,
        prompt: str,
        *,
        answer: str,
        mistake: str,
        symbols: Mapping[str, Values],
        why: str = "",
    ) -> None:
        super().__init__(name, prompt, why)
        self.answer, self.mistake = answer, mistake
        self._symbols = {symbol: symbol_text(symbol) for symbol in symbols}
        self._spellings = {typed: symbol for symbol in symbols for typed in spellings(symbol)}
        self._spellings |= {spellings(symbol)[0]: symbol for symbol in symbols}
        self._points = spread_over(symbols)
        self._scale = 0.0  # reading needs none
        self._mistaken, self._right = (
            Target(self._read(formula)[0], self._points) for formula in (mistake, answer)
        )
        try:
            with step_limit(MOST_STEPS):
                values = self._right.values
        except OutOfSteps:
            raise ValueError(f"The answer of {name} takes more work than a check allows.") from None
        for point, value in zip(self._points, values, strict=True):
            if value is None:
                raise ValueError(f"The answer of {name} has no real value at {_at(point)}.")
        self._scale = float(f"{float(self._right.scale):.3g}")
        self._require_a_fair_check()

    def check(self, attempt: object) -> Feedback:
        """Say whether a sympy expression or a text is right; if not, where it goes wrong."""
        if is_blank(attempt):
            return unanswered()
        try:
            with step_limit(MOST_STEPS):
                formula, doubt = self._read(attempt)
                feedback = self._compare(formula)
        except ValueError as error:
            return not_marked(str(error))
        except (OutOfSteps, RecursionError):
            return not_marked(_("Your formula is too long, or its numbers too large, to check."))
        if doubt and feedback and "usual" in doubt:
            return Feedback(True, _("Correct, read as {usual}.").format(usual=doubt["usual"]))
        return not_marked(doubt["problem"]) if doubt else feedback

    def _compare(self, formula: sp.Expr) -> Feedback:
        if not (difference := self._right.difference(formula)):
            return correct()
        point, value = difference
        if value is None:
            return not_marked(
                _("Your formula has no finite real value at {where}.").format(where=_at(point))
            )
        if self.why and self._mistaken.has_values and not self._mistaken.difference(formula):
            return Feedback(False, _("Not yet. {why}").format(why=self.why))
        fits_a_float = not value or 1e-300 < abs(value) < 1e300
        shown = f"{float(value):.6g}" if fits_a_float else str(sp.Float(value, 6))
        return Feedback(
            False,
            _("Not yet: your formula gives {shown} at {where}, which is wrong.").format(
                shown=shown, where=_at(point)
            ),
        )

    def _read(self, attempt: object) -> tuple[sp.Expr, dict[str, Any] | None]:
        """The attempt in this question's own symbols, and its `Reading` if that is in doubt."""
        try:
            if not isinstance(attempt, str):
                return self._renamed(sp.sympify(attempt, strict=True)), None
            reading = self._run("read", attempt)
            if not (trees := reading["trees"]):
                raise ValueError(reading["problem"])
            return _in_sympy(trees[0]), reading if len(trees) > 1 else None
        except (TypeError, ArithmeticError, sp.SympifyError):
            raise ValueError(_(NOT_A_FORMULA)) from None

    def _renamed(self, formula: object) -> sp.Expr:
        if not isinstance(formula, sp.Expr) or formula.is_Matrix:
            raise ValueError(_(NOT_A_FORMULA))
        names = {
            symbol: self._spellings.get(spellings(str(symbol))[0], str(symbol))
            for symbol in formula.free_symbols
        }
        unknown = set(names.values()) - set(self._symbols)
        if unknown := unknown | {call.name for call in formula.atoms(AppliedUndef)}:
            allowed, refused = ", ".join(self._symbols), ", ".join(sorted(unknown))
            raise ValueError(
                _("The formula may use {allowed}, but not {refused}.").format(
                    allowed=allowed, refused=refused
                )
            )
        return formula.xreplace({symbol: sp.Symbol(name) for symbol, name in names.items()})

    def for_script(self) -> dict[str, Any]:
        return {
            "answer": str(self.answer),
            "mistake": str(self.mistake),
            "why": self.why,
            "symbols": self._symbols,
            "spellings": self._spellings,
            "scale": self._scale,
            "points": [[_short(value) for value in point.values()] for point in self._points],
        }

    def _stub(self) -> tuple[str, str]:
        advice = _('a formula in quotes, such as "log(1 + x^2) / 2"')
        return "answer", f'answer = "..."  # {advice}'

    def _task(self) -> str:
        key = _("{name} for {symbol}")
        keys = [
            key.format(name=k, symbol=shown) for k, shown in self._symbols.items() if k != shown
        ]
        task = _("{prompt} (in terms of {symbols})")
        if keys:
            task = _("{prompt} (in terms of {symbols}; type {keys})")
        symbols = ", ".join(self._symbols.values())
        return task.format(prompt=self.prompt, symbols=symbols, keys=", ".join(keys))

    def _call(self) -> str:
        return f'{self.name}.check("your formula")'

    def for_book(self) -> dict[str, Any]:
        """A box, unless the question needs more digits than a browser has."""
        keys = str(self.answer), str(self.mistake)
        if all(self._run("read", key)["trees"] for key in keys) and self._judge(keys[0]):
            return super().for_book() | {"html": self._box("formula")}
        return super().for_book()


def _in_sympy(tree: list[Any]) -> sp.Expr:
    """The expression for a `Tree` of `runtime/words.js`."""
    name, *parts = tree
    if parts:
        operands = [_in_sympy(part) for part in parts]
        if name == "polygamma" and operands[0].is_number and operands[0] > 99:
            raise ValueError(_("That order of polygamma is too large to check."))
        return OPERATIONS[name](*operands)
    if name[0] in "0123456789.":
        return sp.Integer(name) if name.isdigit() else sp.Float(name)
    return CONSTANTS.get(name, sp.Symbol(name))


def _short(value: sp.Rational) -> float:
    return int(value) if value.is_Integer else float(value)


def _at(point: Assignment) -> str:
    return ", ".join(f"{name} = {float(value):.12g}" for name, value in point.items())
