"""What a line of a derivation means: a node, or a matrix of nodes, on concrete sizes."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial, reduce
from math import inf, isfinite

from helpers.derivations import matrices
from helpers.derivations.calculus import derivative
from helpers.derivations.errors import UncheckedStep
from helpers.derivations.functions import call
from helpers.derivations.graph import Graph, Node, Range, substitute
from helpers.derivations.matrices import Value, array, each, entries, matrix, scalar
from helpers.derivations.notation import RANGES, Notation, Variable, differentiations, names_in
from helpers.derivations.surfaces import bounds
from helpers.formulas import BY_NAME

# A name, and the position within it if it is an array.
Place = tuple[str, tuple[int, ...]]

# Whether each relation holds when its left side is less, equal and greater.
_RELATIONS = {
    ast.Lt: (True, False, False),
    ast.LtE: (True, True, False),
    ast.Eq: (False, True, False),
    ast.GtE: (False, True, True),
    ast.Gt: (False, False, True),
}


def _total(items: Sequence[Node]) -> Node:
    return sum(items, items[0].graph.zero)


def _norm(vector: Value) -> Node:
    return call("sqrt", [_total([item ** item.graph.constant(2) for item in entries(vector)])])


_OF_ONE_MATRIX: dict[str, Callable[[Value], Value]] = {
    "group": lambda value: value,
    "at": lambda value: value,
    "norm": _norm,
    "det": matrices.determinant,
    "inv": matrices.inverse,
    "trace": lambda value: _total(list(array(value, square=True).diagonal())),
    "diag": lambda vector: matrices.diagonal(entries(vector)),
}


class FreeIndex(Exception):
    """An index letter is used outside any sum over it, and has been given no position."""


@dataclass(frozen=True)
class Scope:
    """Reads lines into `graph`. A value given to a name overrides its declaration or definition.

    `spelt_out` collects the sizes that an array or a sum has used. Any other is a mere number.
    """

    notation: Notation
    sizes: Mapping[str, int]
    graph: Graph = field(default_factory=Graph)
    positions: Mapping[str, int] = field(default_factory=dict)
    values: Mapping[str, Value] = field(default_factory=dict)
    spelt_out: set[str] = field(default_factory=set)
    depth: int = 0
    declared: dict[tuple[str, Variable], Value] = field(default_factory=dict)
    _named_values: dict[str, Value] = field(default_factory=dict, init=False)

    def having(self, values: Mapping[str, Value]) -> "Scope":
        return replace(self, values={**self.values, **values}, depth=self.depth + 1)

    def at(self, positions: Mapping[str, int]) -> "Scope":
        return replace(self, positions={**self.positions, **positions})

    def size(self, name: str) -> int:
        if name not in self.sizes:
            raise UncheckedStep(f"{name} is not a size. Choose from {', '.join(self.sizes)}.")
        self.spelt_out.add(name)
        return self.sizes[name]

    def size_as_number(self, name: str) -> Node:
        return self.graph.variable(name, Range(1, inf, whole=True))

    def value(self, node: ast.expr) -> Value:
        self.graph.spend(1)
        match node:
            case ast.Constant(value=int() | float() as number) if (
                number is not True and number is not False
            ):
                if isinstance(number, int) or isfinite(number):
                    return self.graph.constant(Fraction(str(number)))
            case ast.Name(id=name):
                return self.named(name)
            case ast.BinOp(left, ast.Add(), right):
                return matrices.add(self.value(left), self.value(right))
            case ast.BinOp(left, ast.Sub(), right):
                return matrices.add(self.value(left), -self.value(right))
            case ast.BinOp(left, ast.Mult() | ast.MatMult(), right):
                return matrices.multiply(self.value(left), self.value(right))
            case ast.BinOp(left, ast.Div(), right):
                top, bottom = self.value(left), self._number(right)
                return each(lambda entry: entry / bottom, top)
            case ast.BinOp(left, ast.Pow(), right):
                return self._power(self.value(left), self._number(right))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -self.value(operand)
            case ast.Attribute(value=inner, attr="T"):
                return array(self.value(inner)).T
            case ast.Subscript(value=ast.Name(id=name), slice=indices):
                return self._entry(name, tuple(map(self._position, names_in(indices))))
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=keywords):
                given = {str(item.arg): self.value(item.value) for item in keywords}
                return (self.having(given) if given else self)._call(name, arguments)
        raise UncheckedStep(f"a derivation cannot contain {ast.unparse(node)!r}.")

    def named(self, name: str) -> Value:
        if name not in self._named_values:
            self._named_values[name] = self._look_up(name)
        return self._named_values[name]

    def _number(self, node: ast.expr) -> Node:
        value = self.value(node)
        if not isinstance(value, Node):
            raise UncheckedStep(f"{ast.unparse(node)} is an array where only a number can be read.")
        return value

    def _power(self, base: Value, exponent: Node) -> Value:
        times = exponent.detail if exponent.op == "constant" and exponent.detail % 1 == 0 else None
        if isinstance(base, Node):
            # The square of a length has no kink to look for.
            is_root = base.op == "power" and base.operands[1].detail == Fraction(1, 2)
            if is_root and times and times % 2 == 0 and bounds(base.operands[0])[0] >= 0:
                return base.operands[0] ** self.graph.constant(times / 2)
            return base**exponent
        if times is None:
            raise UncheckedStep("only a whole power of a matrix can be read.")
        factor = matrices.inverse(base) if times < 0 else array(base, square=True)
        result: Value = matrices.diagonal([self.graph.one] * len(factor))
        for _ in range(abs(int(times))):
            self.graph.spend(factor.size)
            result = matrices.multiply(result, factor)
        return result

    def _look_up(self, name: str) -> Value:
        if name in self.values:
            return self.values[name]
        if name in self.notation.indices:
            return self.graph.constant(self._position(name) + self.notation.first_number(name))
        if definition := self.notation.definitions.get(name):
            match definition.indices:
                case ():
                    return self.value(definition.body)
                case (row,):
                    return matrix([entries(s.value(definition.body)) for s in self._over(row)])
                case (row, column):
                    return matrix(
                        [
                            [t._number(definition.body) for t in s._over(column)]
                            for s in self._over(row)
                        ]
                    )
            raise UncheckedStep(f"{name} has more than two indices.")
        if variable := self.notation.variables.get(name):
            if (name, variable) not in self.declared:
                self.declared[name, variable] = self._declared(name, variable)
            return self.declared[name, variable]
        if name in self.sizes:
            return self.size_as_number(name)
        if name in ("pi", "oo", "zero"):
            return (
                self.graph.zero
                if name == "zero"
                else self.graph.make("pi" if name == "pi" else "infinity")
            )
        kind, _, size = name.partition("_")
        if kind in ("I", "ones") and size in self.sizes:
            ones = [self.graph.one] * self.size(size)
            return matrices.diagonal(ones) if kind == "I" else matrix([ones]).T
        raise UncheckedStep(f"{name} is neither declared nor defined.")

    def _declared(self, name: str, variable: Variable) -> Value:
        if not variable.shape:
            return self.graph.variable(name, RANGES[variable.domain])
        *outer, length = map(self.size, variable.shape)
        if not outer:
            return matrix([self._row(name, variable.domain, (), length)]).T
        return matrix([self._row(name, variable.domain, (k,), length) for k in range(outer[0])])

    def _row(self, name: str, domain: str, outer: tuple[int, ...], length: int) -> list[Node]:
        """Distributions and one-hot codes run along the last axis."""
        graph = self.graph
        if domain == "one_hot":
            hot = graph.variable(f"{name}{list(outer)}", Range(0, length - 1, whole=True))
            return [
                graph.make("jump", hot - graph.constant(k), graph.zero, graph.one, graph.zero)
                for k in range(length)
            ]
        order = sorted if domain == "symmetric" else list
        row = [graph.variable(f"{name}{order((*outer, k))}", RANGES[domain]) for k in range(length)]
        return [item / _total(row) for item in row] if domain == "distribution" else row

    def _size_of(self, index: str) -> int:
        if index not in self.notation.indices:
            raise UncheckedStep(f"{index} is not an index letter.")
        return self.size(self.notation.indices[index])

    def _position(self, index: str) -> int:
        self._size_of(index)
        if index not in self.positions:
            raise FreeIndex(index)
        return self.positions[index]

    def _over(self, index: str) -> Iterator["Scope"]:
        return (self.at({index: position}) for position in range(self._size_of(index)))

    def _entry(self, name: str, positions: tuple[int, ...]) -> Value:
        definition = self.notation.definitions.get(name)
        if name not in self.values and definition and len(definition.indices) == len(positions):
            return self.at(dict(zip(definition.indices, positions, strict=True))).value(
                definition.body
            )
        whole = array(self.named(name))
        if len(positions) > 2 or any(
            k >= size for k, size in zip(positions, whole.shape, strict=False)
        ):
            raise UncheckedStep(f"the indices of {name} do not fit its shape.")
        if len(positions) == 2 or whole.shape[1] == 1:
            return scalar(whole[(*positions, 0)[:2]])
        return whole[[positions[0]], :].T

    def _call(self, name: str, arguments: list[ast.expr]) -> Value:
        definition = self.notation.definitions.get(name)
        if definition and len(arguments) == len(definition.parameters):
            given = dict(zip(definition.parameters, map(self.value, arguments), strict=True))
            return self.having(given).value(definition.body)
        match name, arguments:
            case "Sum" | "Prod", [body, ast.Name(id=index)]:
                terms = (scope.value(body) for scope in self._over(index))
                return reduce(matrices.add if name == "Sum" else matrices.multiply, terms)
            case "D" | "Dt", [body, _, *_]:
                places = [
                    (self._place(item), order) for item, order in differentiations(arguments[1:])
                ]
                return self._derivative(body, places)
            case "grad" | "hess", [body, ast.Name(id=vector)]:
                return self._vector_derivative(body, vector, twice=name == "hess")
            case "Integral", [body, ast.Name(id=variable), low, high]:
                inner = self._stand_in((variable, ()))
                limits = self._number(low), self._number(high)
                integrand = self.having({variable: inner}).value(body)
                return each(
                    lambda entry: self.graph.make("integral", entry, inner, *limits), integrand
                )
            case "cases", [_, *_]:
                return self._cases(arguments)
            case "vector", [_, *_]:
                return matrix([entries(self.value(item)) for item in arguments])
            case "matrix", [_, *_] if all(
                isinstance(row, ast.List | ast.Tuple) for row in arguments
            ):
                return matrix(
                    [list(map(self._number, getattr(row, "elts", ()))) for row in arguments]
                )
            case "dot", [left, right]:
                return matrices.multiply(self.value(left), self.value(right))
            case "delta", [left, right]:
                zero, gap = self.graph.zero, self._number(left) - self._number(right)
                return self.graph.make("jump", gap, zero, self.graph.one, zero)
            case _, [operand] if name in _OF_ONE_MATRIX:
                return _OF_ONE_MATRIX[name](self.value(operand))
            case _, [_, *_] if name in BY_NAME and BY_NAME[name].arguments in (
                None,
                len(arguments),
            ):
                if not definition:
                    return call(name, list(map(self._number, arguments)))
        raise UncheckedStep(f"a derivation has no function {name} of {len(arguments)} arguments.")

    def _cases(self, rows: list[ast.expr]) -> Node:
        result = self.graph.make("no case")
        for row in reversed(rows):
            match row:
                case ast.Tuple([body, ast.Compare(left, [op], [right])]) | ast.List(
                    [body, ast.Compare(left, [op], [right])]
                ) if type(op) in _RELATIONS:
                    value, test = self._number(body), self._number(left) - self._number(right)
                    result = self.graph.make(
                        "jump",
                        test,
                        *(value if holds else result for holds in _RELATIONS[type(op)]),
                    )
                case _:
                    raise UncheckedStep(f"the case {ast.unparse(row)} is not like (x, x < 1).")
        return result

    def _place(self, variable: ast.expr) -> Place:
        if isinstance(variable, ast.Subscript):
            return ast.unparse(variable.value), tuple(map(self._position, names_in(variable.slice)))
        return ast.unparse(variable), ()

    def _stand_in(self, place: Place) -> Node:
        return self.graph.variable(f"{place} at depth {self.depth}", Range())

    def _derivative(self, body: ast.expr, orders: list[tuple[Place, int]]) -> Value:
        """Put a new variable in each place, differentiate, and put the values back."""
        result, hidden = self._as_function(body, [place for place, _ in orders])
        for place, order in orders:
            for _ in range(order):
                self.graph.spend(10)
                result = each(partial(_slope, self._stand_in(place)), result)
        return each(partial(substitute, values=hidden), result)

    def _vector_derivative(self, body: ast.expr, name: str, twice: bool) -> Value:
        function, hidden = self._as_function(
            body, [(name, (k,)) for k in range(len(array(self.named(name))))]
        )
        slopes = [derivative(scalar(function), item) for item in hidden]
        rows = [
            [derivative(slope, item) for item in hidden] if twice else [slope] for slope in slopes
        ]
        return each(partial(substitute, values=hidden), matrix(rows))

    def _as_function(self, body: ast.expr, places: list[Place]) -> tuple[Value, dict[Node, Node]]:
        """The body with a new variable in each place, and the values that those hide."""
        self.graph.has_derivatives = True
        scope = self
        hidden: dict[Node, Node] = {}
        for name, positions in dict.fromkeys(places):
            variable = self._stand_in((name, positions))
            value = scope._entry(name, positions) if positions else scope.named(name)
            if not isinstance(value, Node):
                raise UncheckedStep(f"{name} is an array: differentiate in one entry, or use grad.")
            hidden[variable] = substitute(value, hidden)
            changed: Value = variable
            if positions:
                changed = array(scope.named(name)).copy()
                changed[(*positions, 0)[:2]] = variable
            scope = scope.having({name: changed})
        return scope.value(body), hidden


def _slope(variable: Node, node: Node) -> Node:
    return derivative(node, variable)
