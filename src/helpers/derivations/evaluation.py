"""The values of nodes at one point."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Self

from helpers.derivations.arithmetic import Arithmetic, Imprecise, NotReal, NoValue, Number, Pole
from helpers.derivations.functions import in_mpmath
from helpers.derivations.graph import BRANCHES, Node

# A value for each variable.
Assignment = Mapping[Node, Fraction]

_POSITIVE_ONLY = ("loggamma", "polygamma")
_HIGHEST_ORDER = 100
_COST_OF_A_FUNCTION = 20


class Evaluation:
    """Works out each node when it is first needed, so that a case not taken need have no value."""

    def __init__(self, arithmetic: Arithmetic, values: Assignment) -> None:
        self.arithmetic, self.values = arithmetic, values
        self._known: dict[Node, Number] = {}
        self._before: Evaluation | None = None
        self._moved = 0

    def moved(self, values: Mapping[Node, Number]) -> Self:
        """The same point but for some variables. What does not depend on them is shared."""
        other = type(self)(self.arithmetic, self.values)
        other._known.update(values)
        other._before, other._moved = self, sum(variable.mask for variable in values)
        return other

    def __call__(self, node: Node) -> Number:
        if (number := self._known.get(node)) is None:
            if self._before and not node.mask & self._moved:
                number = self._before(node)
            else:
                try:
                    number = self._work_out(node)
                except NoValue as failure:
                    failure.culprit = failure.culprit or node
                    raise
            self._known[node] = number
        return number

    def sign(self, node: Node) -> int | None:
        """-1, 0 or 1, or None if it has no value or that is lost in rounding."""
        try:
            return self(node).sign
        except NoValue:
            return None

    def integral(self, node: Node) -> Number:
        raise NotImplementedError

    def _work_out(self, node: Node) -> Number:
        arithmetic, op, operands = self.arithmetic, node.op, node.operands
        node.graph.spend(arithmetic.cost)
        if op == "multiply":
            return arithmetic.multiply(self(operands[0]), self(operands[1]))
        if op == "add":
            return arithmetic.add(self(operands[0]), self(operands[1]))
        if op in BRANCHES:
            return self(operands[2 + self(operands[0]).sign])
        match op:
            case "variable":
                return arithmetic.exactly(self.values[node])
            case "constant":
                return arithmetic.exactly(node.detail)
            case "whole power":
                return arithmetic.whole_power(self(operands[0]), node.detail)
            case "function":
                node.graph.spend(round(_COST_OF_A_FUNCTION * arithmetic.cost**1.4))
                return self._function(node.detail, list(map(self, operands)))
            case "integral":
                return self.integral(node)
            case "no case":
                raise NotReal
            case "exp" | "log" | "power":
                node.graph.spend(4 * arithmetic.cost)
        return getattr(arithmetic, op)(*map(self, operands))

    def _function(self, name: str, operands: list[Number]) -> Number:
        if name == "floor":
            return self.arithmetic.floor(operands[0])
        if name in _POSITIVE_ONLY and operands[-1].sign <= 0:
            raise NotReal if operands[-1].sign else Pole
        has_order = name == "polygamma"
        if has_order and self.arithmetic.whole(operands[0]) not in range(_HIGHEST_ORDER):
            raise Imprecise
        return self.arithmetic.apply(in_mpmath(name, len(operands)), operands, fixed=has_order)
