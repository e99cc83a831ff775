"""Compiles a figure's expressions to JavaScript."""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import count

import numpy as np
import sympy as sp
from sympy.printing.jscode import JavascriptCodePrinter

from helpers.figures.expressions.controls import Control
from helpers.figures.expressions.data import Entry, Index, Stored, Total, index_of
from helpers.figures.expressions.fields import Sweep
from helpers.figures.expressions.iteration import Iterate, Recurrence
from helpers.figures.expressions.sums import shorten_sum
from helpers.formulas import BY_SYMPY


class Program(JavascriptCodePrinter):
    """A script that returns a list of functions, each from slider values to arrays of numbers.

    Its one argument, `special`, is the runtime's module of that name.
    """

    def __init__(self, controls: Sequence[Control]) -> None:
        super().__init__({"strict": True})
        self._controls = controls
        self._names: dict[sp.Basic, str] = {}
        self._shorten = cache(shorten_sum)  # the same sum is in several of a figure's fields
        self._counter = count()
        self._shared: list[str] = []
        self._functions: list[str] = []

    def add(self, fields: Sequence[sp.Basic], sweeps: Sequence[Sweep] = ()) -> None:
        """Add a function that gives each field at every row and swept value, the last fastest."""
        fields = [field.replace(Total, self._shorten) for field in fields]
        row = index_of(*fields)
        # A swept slider is a different variable from the one that the reader holds.
        swept = {sweep.symbol: self._variable() for sweep in sweeps}
        fields = [field.xreplace(swept) for field in fields]
        lines = [f"const [{','.join(map(self._print, self._controls))}]=values;"]
        fields = self._hoist(fields, {*swept.values(), row}, lines)
        size = int(np.prod([sweep.count for sweep in sweeps])) * (row.length if row else 1)
        outputs = [self._name() for _ in fields]
        lines += [f"const {name}=new Float64Array({size});" for name in outputs]
        lines += ["let at=0;", *([self._loop_over(row)] if row else [])]
        for sweep in sweeps:
            ends = f"{sweep.low!r},{sweep.high!r},{sweep.count},{json.dumps(sweep.log)}"
            samples = self._share(f"special.samples({ends})")
            lines.append(f"for(const {self._print(swept[sweep.symbol])} of {samples}){{")
        results = self._compute(fields, lines)
        lines += [f"{name}[at]={result};" for name, result in zip(outputs, results, strict=True)]
        lines.append("at++;" + "}" * (len(sweeps) + bool(row)))
        self._functions.append(f"(values)=>{{{''.join(lines)}return [{','.join(outputs)}];}}")

    def source(self) -> str:
        """The whole script."""
        return "\n".join([*self._shared, "return [", ",\n".join(self._functions), "];"])

    def _compute(self, formulas: Sequence[sp.Basic], lines: list[str]) -> list[str]:
        """Append to `lines` what the formulas need, and return their code."""
        sums = list(dict.fromkeys(_outermost_sums(formulas)))
        names = {item: self._variable() for item in sums}
        for row in dict.fromkeys(item.args[1] for item in sums):
            group = [item for item in sums if item.args[1] == row]
            summands = self._hoist([item.args[0] for item in group], {row}, lines)
            lines += [f"let {self._print(names[item])}=0;" for item in group]
            lines.append(self._loop_over(row))
            for item, term in zip(group, self._compute(summands, lines), strict=True):
                lines.append(f"{self._print(names[item])}+={term};")
            lines.append("}")
        common, rest = sp.cse(
            [formula.xreplace(names) for formula in formulas],
            symbols=(sp.Dummy() for _ in count()),
            order="none",
        )
        lines += [f"const {self._print(name)}={self._print(value)};" for name, value in common]
        return [self._print(formula) for formula in rest]

    def _hoist(
        self, formulas: Sequence[sp.Basic], varying: set[sp.Symbol], lines: list[str]
    ) -> list[sp.Basic]:
        """Compute before a loop the parts of the formulas that the loop does not change."""
        fixed: dict[sp.Basic, sp.Symbol] = {}

        def visit(node: sp.Basic, changing: set[sp.Symbol]) -> sp.Basic:
            if node.is_Atom or node.is_number:
                return node
            if not node.free_symbols & changing and isinstance(node, sp.Expr):
                return fixed.setdefault(node, self._variable())
            if isinstance(node, Total):
                changing = changing | {node.args[1]}
            return node.func(*(visit(argument, changing) for argument in node.args))

        result = [visit(formula, varying) for formula in formulas]
        for name, code in zip(fixed.values(), self._compute(list(fixed), lines), strict=True):
            lines.append(f"const {self._print(name)}={code};")
        return result

    def _recurrence(self, rule: Recurrence) -> str:
        """A function from the start and the parameters to one update."""
        lines: list[str] = []
        updates = [update.replace(Total, self._shorten) for update in rule.updates]
        updates = self._hoist(updates, set(rule.variables), lines)
        lines.append(f"return([{','.join(map(self._print, rule.variables))}])=>{{")
        results = self._compute(updates, lines)
        parameters = ",".join(map(self._print, rule.parameters))
        step = f"({parameters})=>{{{''.join(lines)}return [{','.join(results)}];}};}}"
        return f"special.iteration({step},{len(rule.variables)},{rule.steps})"

    def _loop_over(self, index: Index) -> str:
        name = self._print(index)
        return f"for(let {name}=0;{name}<{index.length};{name}++){{"

    def _name(self) -> str:
        return f"_{next(self._counter)}"

    def _variable(self) -> sp.Symbol:
        return sp.Dummy(real=True)

    def _share(self, code: str) -> str:
        name = self._name()
        self._shared.append(f"const {name}={code};")
        return name

    def _print_Symbol(self, symbol: sp.Symbol) -> str:
        # Labels are the author's text, so they never become code.
        if symbol not in self._names:
            if isinstance(symbol, Stored):
                numbers = json.dumps(symbol.values.tolist(), separators=(",", ":"))
                self._names[symbol] = self._share(numbers)
            elif isinstance(symbol, Recurrence):
                self._names[symbol] = self._share(self._recurrence(symbol))
            else:
                self._names[symbol] = self._name()
        return self._names[symbol]

    _print_Dummy = _print_Symbol

    def _print(self, expr: sp.Basic, **options: object) -> str:
        if type(expr) in BY_SYMPY:
            arguments = ",".join(map(self._print, expr.args))
            return f"{BY_SYMPY[type(expr)].javascript}({arguments})"
        if isinstance(expr, sp.Expr) and expr.is_Atom and expr.is_number:
            return json.dumps(int(expr) if expr.is_Integer else float(expr))
        return super()._print(expr, **options)

    def _print_Pow(self, power: sp.Pow) -> str:
        base = self._print(power.base)
        if power.exp == sp.S.Half:
            return f"Math.sqrt({base})"
        if power.exp in (2, 3, 4):
            return f"special.power{power.exp}({base})"
        if power.exp == -1:
            return f"(1/({base}))"
        return f"Math.pow({base},{self._print(power.exp)})"

    def _print_Entry(self, entry: Entry) -> str:
        table, *indices = entry.args
        return self._print(table) + "".join(f"[{self._position(index)}]" for index in indices)

    def _print_AsShown(self, shown: sp.Function) -> str:
        return f"special.asShown({','.join(map(self._print, shown.args))})"

    def _print_Iterate(self, iterate: Iterate) -> str:
        rule, which, step, *inputs = iterate.args
        arguments = ",".join([str(which), self._position(step), *map(self._print, inputs)])
        return f"{self._print(rule)}({arguments})"

    def _position(self, index: sp.Expr) -> str:
        code = self._print(index)
        return code if index.is_integer else f"Math.round({code})"

    def _print_Piecewise(self, cases: sp.Piecewise) -> str:
        choices = (f"({self._print(case.cond)})?({self._print(case.expr)}):" for case in cases.args)
        return f"({''.join(choices)}NaN)"

    def _print_ITE(self, choice: sp.ITE) -> str:
        return "(({})?({}):({}))".format(*map(self._print, choice.args))

    _print_Where = _print_ITE

    def _print_Relational(self, relation: sp.Rel) -> str:
        return f"(({self._print(relation.lhs)}){relation.rel_op}({self._print(relation.rhs)}))"

    def _print_BooleanTrue(self, _: sp.Basic) -> str:
        return "true"

    def _print_BooleanFalse(self, _: sp.Basic) -> str:
        return "false"


def _outermost_sums(formulas: Iterable[sp.Basic]) -> Iterable[Total]:
    for formula in formulas:
        if isinstance(formula, Total):
            yield formula
        else:
            yield from _outermost_sums(formula.args)
