"""Derivations whose every step is checked before it can be shown."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from helpers.derivations.checking import check_step
from helpers.derivations.errors import UncheckedStep, WrongStep
from helpers.derivations.notation import Notation, Variable, parse, read_definition, read_variables
from helpers.derivations.step import FaultInFirstLine
from helpers.derivations.typesetting import Typesetter
from helpers.display import Displayed

Line = str | tuple[str, str]


@dataclass(frozen=True, repr=False)
class Derivation(Displayed):
    """Lines with their reasons. It cannot be made unless each line follows from the last."""

    notation: Notation
    lines: tuple[str, ...]
    reasons: tuple[str, ...]
    unknowns: tuple[str, ...] = ()
    label: str | None = None
    title: str = ""

    def __post_init__(self) -> None:
        if len(self.lines) < 2:
            raise ValueError("A derivation needs a first line and at least one step.")
        trees = list(map(parse, self.lines))
        for number in range(1, len(trees)):
            try:
                check_step(self.notation, trees[number - 1 : number + 1], self.unknowns)
            except FaultInFirstLine as wrapped:
                raise self._refusal(wrapped.fault, number - 1) from None
            except (WrongStep, UncheckedStep) as fault:
                raise self._refusal(fault, number) from None

    def _refusal(self, fault: ValueError, number: int) -> ValueError:
        name = self.label or self.title or self.lines[0]
        place = f"Step {number}" if number else "The first line"
        verdict = "is wrong" if isinstance(fault, WrongStep) else "is unchecked"
        return type(fault)(f"{place} of {name!r}, {self.lines[number]!r}, {verdict}: {fault}")

    def __repr__(self) -> str:
        return ("\n⇔ " if self.unknowns else "\n= ").join(self.lines)

    def rows(self) -> list[dict[str, str]]:
        """LaTeX for what stands left of each equals sign and for the rest, with the reason."""
        return list(map(dict, self._rows))

    @cached_property
    def _rows(self) -> list[dict[str, str]]:
        typeset = Typesetter(self.notation)
        first, *rest = trees = list(map(parse, self.lines))
        if self.unknowns:
            equations = [tree for tree in trees if isinstance(tree, ast.Compare)]
            sides = [(typeset(item.left).text, item.comparators[0]) for item in equations]
        else:
            sides = [("" if k else typeset(first).text, tree) for k, tree in enumerate(rest)]
        return [
            {"left": left, "right": f"= {typeset(right)}", "reason": reason}
            for (left, right), reason in zip(sides, self.reasons[-len(sides) :], strict=True)
        ]

    def for_book(self) -> dict[str, Any]:
        return {"kind": "derivation", "label": self.label, "title": self.title, "rows": self.rows()}

    def for_notebook(self) -> dict[str, Any]:
        rows = (rf"{r['left']} &{r['right']} && \small\text{{{r['reason']}}}" for r in self.rows())
        body = r" \\[0.4em] ".join(rows)
        # Jupyter has no equation numbers, and refers to an equation by its label.
        body += rf" \\ & && \small\texttt{{{self.label}}}" if self.label else ""
        return {"text/latex": rf"$$\begin{{aligned}} {body} \end{{aligned}}$$"}


class Algebra:
    """The symbols of a stretch of mathematics, in which derivations are written.

    Each keyword is a domain (`real`, `positive`, `probability`, `binary`, `count`,
    `distribution`, `one_hot`, `symmetric`) and lists its variables, with shapes in the sizes n, d
    and K. `define` gives names to formulas. `indices` says what size each index letter runs over,
    `latex` overrides how a name is shown, and `bias=False` numbers the weights from 1.
    A false step raises `WrongStep`, and one that cannot be read or decided raises `UncheckedStep`.

    >>> algebra = Algebra(real="w y[n]", define={"J": "Sum((y[i] - w)**2, i)"})
    >>> algebra.derive("D(J, w)", ("-2 * Sum(y[i] - w, i)", "chain rule"))
    D(J, w)
    = -2 * Sum(y[i] - w, i)
    >>> algebra.derive("D(J, w, 2)", "2")
    Traceback (most recent call last):
    helpers.derivations.errors.WrongStep: Step 1 of 'D(J, w, 2)', '2', is wrong: at n = 4 \
its value is 2, not 8.
    """

    def __init__(
        self,
        base: "Algebra | None" = None,
        *,
        define: Mapping[str, str] | None = None,
        indices: Mapping[str, str] | None = None,
        latex: Mapping[str, str] | None = None,
        bias: bool | None = None,
        **domains: str,
    ) -> None:
        old = base.notation if base else Notation()
        variables: dict[str, Variable] = {}
        for domain, text in domains.items():
            variables |= read_variables(domain, text)
        kept = {name: item for name, item in old.definitions.items() if name not in variables}
        defined = dict(read_definition(*pair) for pair in (define or {}).items())
        letters = {**old.indices, **(indices or {})}
        self.notation: Notation = Notation(
            {**old.variables, **variables},
            kept | defined,
            {i: size for i, size in letters.items() if i not in variables and i not in defined},
            {**old.latex, **(latex or {})},
            old.bias if bias is None else bias,
        )

    def derive(self, *lines: Line, label: str | None = None, title: str = "") -> Derivation:
        """A chain of equal expressions. A line is its text, or its text and its reason."""
        return self._derivation(lines, (), label, title)

    def solve(
        self, unknowns: str, *lines: Line, label: str | None = None, title: str = ""
    ) -> Derivation:
        """A chain of equations, written with ==, that have the same solutions for `unknowns`."""
        return self._derivation(lines, tuple(unknowns.split()), label, title)

    def _derivation(
        self, lines: tuple[Line, ...], unknowns: tuple[str, ...], label: str | None, title: str
    ) -> Derivation:
        pairs = [(line, "") if isinstance(line, str) else line for line in lines]
        texts, reasons = (tuple(pair[k] for pair in pairs) for k in (0, 1))
        return Derivation(self.notation, texts, reasons, unknowns, label, title)
