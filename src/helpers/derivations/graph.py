"""Scalar formulas as a graph, in which equal parts are one node and so are worked out once.

Sympy's formulas would not do. It cancels as it builds, so that exp(log(x)) forgets that x must be
positive, and it is too slow to spell out every entry of a matrix.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import Any

from helpers.derivations.errors import UncheckedStep

# A unit is one operation at the lowest precision. The limit is the same on every machine.
WORK_LIMIT = 2_000_000
_MOST_FOLDED_BITS = 20_000

# These have the operands (test, if negative, if zero, if positive). A kink is continuous.
BRANCHES = ("kink", "jump")


@dataclass(frozen=True)
class Range:
    """The values of a variable: all between the ends, or the whole numbers with the ends."""

    low: float = -inf
    high: float = inf
    whole: bool = False


class Node:
    """An operation on other nodes. `detail` is a constant's value, a name or a whole exponent."""

    __slots__ = ("detail", "graph", "mask", "number", "op", "operands")

    def __init__(self, graph: "Graph", op: str, operands: tuple["Node", ...], detail: Any) -> None:
        self.graph, self.op, self.operands, self.detail = graph, op, operands, detail
        self.number = len(graph.nodes)
        self.mask = mask_of(operands)

    def __add__(self, other: "Node") -> "Node":
        return self.graph.make("add", self, other)

    def __sub__(self, other: "Node") -> "Node":
        return self + -other

    def __neg__(self) -> "Node":
        return self.graph.make("negative", self)

    def __mul__(self, other: "Node") -> "Node":
        return self.graph.make("multiply", self, other)

    def __truediv__(self, other: "Node") -> "Node":
        return self.graph.make("divide", self, other)

    def __pow__(self, other: "Node") -> "Node":
        if other.op == "constant" and other.detail.denominator == 1:
            return self.graph.make("whole power", self, detail=int(other.detail))
        return self.graph.make("power", self, other)


class Graph:
    """The nodes of one step, and the work that may still be spent on it."""

    def __init__(self) -> None:
        self.nodes: dict[tuple[Any, ...], Node] = {}
        self.ranges: dict[Node, Range] = {}
        self.remembered: dict[tuple[Any, ...], Any] = {}
        self.work_left = WORK_LIMIT
        self.has_derivatives = False
        self.zero, self.one = self.constant(0), self.constant(1)

    def spend(self, work: int) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise UncheckedStep("it takes more work than a step is allowed. Try smaller steps.")

    def constant(self, value: int | Fraction) -> Node:
        return self._node("constant", (), Fraction(value))

    def variable(self, name: str, values: Range) -> Node:
        node = self._node("variable", (), name)
        if node not in self.ranges:
            node.mask = 1 << len(self.ranges)
            self.ranges[node] = values
        return node

    def variables_in(self, nodes: Iterable[Node]) -> list[Node]:
        """In order of name, so that nothing depends on the order of declarations."""
        mask = mask_of(nodes)
        return sorted((item for item in self.ranges if item.mask & mask), key=lambda v: v.detail)

    def make(self, op: str, *operands: Node, detail: Any = None) -> Node:
        if op in ("add", "multiply") and operands[0].number > operands[1].number:
            operands = operands[::-1]
        return self._shortcut(op, operands, detail) or self._node(op, operands, detail)

    def _shortcut(self, op: str, operands: tuple[Node, ...], detail: Any) -> Node | None:
        """Arithmetic on constants, and on 0 and 1, which are the first nodes and so come first."""
        if not operands:
            return None
        first, last = operands[0], operands[-1]
        fixed = first.op == last.op == "constant"
        if op == "add":
            if first is self.zero:
                return last
            return self.constant(first.detail + last.detail) if fixed else None
        if op == "multiply":
            if first.number < 2:
                return last if first is self.one else first
            return self.constant(first.detail * last.detail) if fixed else None
        if op == "divide" and last is not self.zero:
            if last is self.one:
                return first
            return self.constant(first.detail / last.detail) if fixed else None
        if op == "negative":
            if first.op == "negative":
                return first.operands[0]
            return self.constant(-first.detail) if fixed else None
        if op == "whole power":
            if detail == 1:
                return first
            if fixed and first.detail and abs(detail) * digits(first.detail) < _MOST_FOLDED_BITS:
                return self.constant(first.detail**detail)
        if op in BRANCHES and first.op == "constant":
            return operands[2 + (first.detail > 0) - (first.detail < 0)]
        return None

    def _node(self, op: str, operands: tuple[Node, ...], detail: Any) -> Node:
        self.spend(1 + (digits(detail) // 500) ** 2 if op == "constant" else 2)
        key = (op, operands, detail)
        if (node := self.nodes.get(key)) is None:
            node = self.nodes[key] = Node(self, op, operands, detail)
            if op == "integral":  # of (body, variable, low, high)
                node.mask &= ~operands[1].mask
        return node


def mask_of(nodes: Iterable[Node]) -> int:
    """One bit for each variable on which any of them depends."""
    mask = 0
    for node in nodes:
        mask |= node.mask
    return mask


def digits(value: Fraction) -> int:
    """How many binary digits it takes to write."""
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def remembered(function: Callable[..., Any]) -> Callable[..., Any]:
    """Cache a function of a node in the node's graph, so that no step's work helps another's."""

    def cached(node: Node, *others: Any) -> Any:
        key, known = (function, node, *others), node.graph.remembered
        if key not in known:
            known[key] = function(node, *others)
        return known[key]

    return cached


def parts(nodes: Iterable[Node]) -> list[Node]:
    """The nodes and all that they are made of, each after its operands."""
    seen, waiting = set(), list(nodes)
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            waiting += node.operands
    return sorted(seen, key=lambda node: node.number)


def substitute(node: Node, values: Mapping[Node, Node]) -> Node:
    """The formula with others in place of some of its variables."""
    done, mask = dict(values), sum(variable.mask for variable in values)

    def changed(part: Node) -> Node:
        if not part.mask & mask:
            return part
        if part not in done:
            done[part] = part.graph.make(part.op, *map(changed, part.operands), detail=part.detail)
        return done[part]

    return changed(node)


def difference(first: Node, second: Node) -> Node:
    """first - second, without the terms that they share, which could hide a far smaller one."""
    graph = first.graph
    times = {first: 1}
    times[second] = times.get(second, 0) - 1
    terms = []
    for node in reversed(parts([first, second])):
        if not (count := times.get(node)):
            continue
        if node.op in ("add", "negative"):
            for term in node.operands:
                times[term] = times.get(term, 0) + (count if node.op == "add" else -count)
        else:
            terms.append(
                node if count == 1 else -node if count == -1 else graph.constant(count) * node
            )
    return sum(reversed(terms), graph.zero)
