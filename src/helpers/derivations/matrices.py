"""Arithmetic on nodes and on matrices of them. A vector is a matrix of one column."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from helpers.derivations.errors import WrongStep
from helpers.derivations.graph import Node

Value = Node | np.ndarray


def matrix(rows: Sequence[Sequence[Node]]) -> np.ndarray:
    if len({len(row) for row in rows}) != 1:
        raise WrongStep("its matrix has rows of different lengths.")
    return np.array(rows, dtype=object)


def entries(value: Value) -> list[Node]:
    return [value] if isinstance(value, Node) else list(value.flat)


def each(function: Callable[[Node], Node], value: Value) -> Value:
    if isinstance(value, Node):
        return function(value)
    return matrix([[function(entry) for entry in row] for row in value])


def shape(value: Value) -> str:
    return "a number" if isinstance(value, Node) else "a {} by {} matrix".format(*value.shape)


def scalar(value: Value) -> Node:
    if isinstance(value, Node):
        return value
    raise WrongStep(f"it has {shape(value)} where a number must stand.")


def array(value: Value, square: bool = False) -> np.ndarray:
    if isinstance(value, Node) or (square and value.shape[0] != value.shape[1]):
        raise WrongStep(f"it has {shape(value)} where a {'square ' * square}matrix must stand.")
    return value


def add(left: Any, right: Any) -> Value:
    if shape(left) != shape(right):
        raise WrongStep(f"it adds {shape(left)} and {shape(right)}.")
    return left + right


def multiply(left: Value, right: Value) -> Value:
    if isinstance(left, Node):
        return each(left.__mul__, right)
    if isinstance(right, Node):
        return each(right.__mul__, left)
    if left.shape[1] != right.shape[0]:
        raise WrongStep(f"it multiplies {shape(left)} by {shape(right)}.")
    product = left.dot(right)
    return product[0, 0] if product.shape == (1, 1) else product


def diagonal(items: Sequence[Node]) -> np.ndarray:
    zero = items[0].graph.zero
    return matrix(
        [[item if j == k else zero for k in range(len(items))] for j, item in enumerate(items)]
    )


def determinant(value: Value) -> Node:
    square = array(value, square=True)
    everything = tuple(range(len(square)))
    return _minors(square)(everything, everything)


def inverse(value: Value) -> np.ndarray:
    """By cofactors, which divide by nothing but the determinant."""
    square = array(value, square=True)
    minor, everything = _minors(square), tuple(range(len(square)))

    def entry(j: int, k: int) -> Node:
        cofactor = minor(_without(everything, k), _without(everything, j))
        return (-cofactor if (j + k) % 2 else cofactor) / minor(everything, everything)

    return matrix([[entry(j, k) for k in everything] for j in everything])


def _without(items: tuple[int, ...], position: int) -> tuple[int, ...]:
    return items[:position] + items[position + 1 :]


def _minors(square: np.ndarray) -> Callable[[tuple[int, ...], tuple[int, ...]], Node]:
    graph = square[0, 0].graph

    @cache
    def minor(rows: tuple[int, ...], columns: tuple[int, ...]) -> Node:
        total: Node = graph.zero if rows else graph.one
        for k, column in enumerate(columns):
            if (entry := square[rows[0], column]) is not graph.zero:
                term = entry * minor(rows[1:], _without(columns, k))
                total += -term if k % 2 else term
        return total

    return minor
