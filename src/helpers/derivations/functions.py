"""The vocabulary's functions as nodes, and the way to sympy and back."""

import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, reduce
from typing import Any

import sympy as sp

from helpers.derivations.errors import UncheckedStep
from helpers.derivations.graph import Graph, Node
from helpers.formulas import BY_NAME, BY_SYMPY, in_sympy_terms

_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "negative": operator.neg,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "power": operator.pow,
}


def call(name: str, operands: Sequence[Node]) -> Node:
    """A function of the vocabulary, by any of its names."""
    return _from_sympy(_formula(name, len(operands)), operands, operands[0].graph)


def slope(node: Node, position: int) -> Node:
    """The derivative of a "function" node in one of its operands."""
    if node.detail == "floor":
        return node.graph.zero
    formula = _slope(node.detail, len(node.operands), position)
    return _from_sympy(formula, node.operands, node.graph)


@cache
def in_mpmath(name: str, count: int) -> Callable[..., Any]:
    return sp.lambdify(_slots(count), BY_NAME[name].sympy(*_slots(count)), "mpmath")


def to_sympy(node: Node, values: Mapping[Node, sp.Expr]) -> sp.Expr:
    if node in values:
        return values[node]
    operands = [to_sympy(operand, values) for operand in node.operands]
    match node.op:
        case "constant":
            return sp.Rational(node.detail)
        case "pi":
            return sp.pi
        case "whole power":
            return operands[0] ** node.detail
        case "exp" | "log" | "function":
            return BY_NAME[node.detail or node.op].sympy(*operands)
        case "kink" | "jump":
            test, below, tie, above = operands
            return sp.Piecewise((below, test < 0), (above, test > 0), (tie, True))
        case op if op in _ARITHMETIC:
            return _ARITHMETIC[op](*operands)
    return sp.nan


@cache
def _slots(count: int) -> tuple[sp.Symbol, ...]:
    return tuple(sp.symbols(f"slot:{count}"))


@cache
def _formula(name: str, count: int) -> sp.Expr:
    return in_sympy_terms(BY_NAME[name].sympy(*_slots(count)))


@cache
def _slope(name: str, count: int, position: int) -> sp.Expr:
    return in_sympy_terms(_formula(name, count).diff(_slots(count)[position]))


def _larger(first: Node, second: Node) -> Node:
    return first.graph.make("kink", first - second, second, first, first)


def _smaller(first: Node, second: Node) -> Node:
    return first.graph.make("kink", first - second, first, first, second)


def _from_sympy(formula: sp.Expr, slots: Sequence[Node], graph: Graph) -> Node:
    if formula.is_Symbol:
        return slots[_slots(len(slots)).index(formula)]
    if formula.is_Rational:
        return graph.constant(Fraction(formula.p, formula.q))
    if formula is sp.pi:
        return graph.make("pi")
    if not (formula.is_Add or formula.is_Mul or formula.is_Pow or formula.func in BY_SYMPY):
        raise UncheckedStep(f"it needs {formula.func.__name__}, which is not in the vocabulary.")
    operands = [_from_sympy(argument, slots, graph) for argument in formula.args]
    first = operands[0]
    match formula:
        case sp.Add():
            return reduce(operator.add, operands)
        case sp.Mul():
            return reduce(operator.mul, operands)
        case sp.Pow() if formula.exp == -1:
            return graph.one / first
        case sp.Pow():
            return first ** operands[1]
        case sp.exp() | sp.log():
            return graph.make(formula.func.__name__, first)
        case sp.Abs():
            return graph.make("kink", first, -first, graph.zero, first)
        case sp.sign():
            return graph.make("jump", first, -graph.one, graph.zero, graph.one)
        case sp.Max():
            return reduce(_larger, operands)
        case sp.Min():
            return reduce(_smaller, operands)
    return graph.make("function", *operands, detail=BY_SYMPY[formula.func].name)
