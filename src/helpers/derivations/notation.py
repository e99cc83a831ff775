"""The names in a derivation: what each stands for, and the values it may take."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf

from helpers.derivations.errors import UncheckedStep
from helpers.derivations.graph import Range

INDICES = {"i": "n", "j": "d", "k": "K", "c": "K"}
RANGES = {
    "real": Range(),
    "symmetric": Range(),
    "positive": Range(0, inf),
    "probability": Range(0, 1),
    "distribution": Range(0, inf),
    "binary": Range(0, 1, whole=True),
    "count": Range(0, inf, whole=True),
}
DOMAINS = (*RANGES, "one_hot")


def parse(text: str) -> ast.expr:
    """One line of a derivation, exactly as its author arranged it."""
    try:
        return ast.parse(" ".join(text.split()), mode="eval").body
    except SyntaxError as error:
        raise UncheckedStep(f"Cannot read {text!r}: {error.msg}.") from None
    except (RecursionError, MemoryError):
        raise UncheckedStep(f"Cannot read {text[:40]!r}...: it is nested too deeply.") from None


def names_in(node: ast.expr) -> tuple[str, ...]:
    """The names in `i` or `i, j`."""
    return tuple(map(ast.unparse, node.elts if isinstance(node, ast.Tuple) else [node]))


def differentiations(arguments: Sequence[ast.expr]) -> list[tuple[ast.expr, int]]:
    """The variables of a derivative, each with its order, from such as `x, 3, y`."""
    orders: list[tuple[ast.expr, int]] = []
    for before, item in zip([None, *arguments], arguments, strict=False):
        match before, item:
            case _, ast.Name() | ast.Subscript():
                orders.append((item, 1))
            case ast.Name() | ast.Subscript(), ast.Constant(int() as order) if order > 0:
                orders[-1] = (orders[-1][0], order)
            case _:
                raise UncheckedStep(f"{ast.unparse(item)} is not a derivative's variable or order.")
    return orders


@dataclass(frozen=True)
class Definition:
    """`name`, `name[indices]` or `name(parameters)` stands for `body`."""

    body: ast.expr
    indices: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()


def read_definition(head: str, body: str) -> tuple[str, Definition]:
    node = parse(head)
    if isinstance(node, ast.Subscript):
        return ast.unparse(node.value), Definition(parse(body), indices=names_in(node.slice))
    if isinstance(node, ast.Call):
        parameters = tuple(map(ast.unparse, node.args))
        return ast.unparse(node.func), Definition(parse(body), parameters=parameters)
    return head, Definition(parse(body))


@dataclass(frozen=True)
class Variable:
    """A free quantity: a number, or an array whose `shape` names sizes such as n and d."""

    domain: str
    shape: tuple[str, ...] = ()


def read_variables(domain: str, text: str) -> dict[str, Variable]:
    """Declarations such as "sigma y[n] X[n,d]"."""
    if domain not in DOMAINS:
        raise TypeError(f"There is no domain {domain!r}. Choose from {', '.join(DOMAINS)}.")
    variables = {}
    for node in map(parse, text.split()):
        if isinstance(node, ast.Subscript):
            variables[ast.unparse(node.value)] = Variable(domain, names_in(node.slice))
        else:
            variables[ast.unparse(node)] = Variable(domain)
    for name, variable in variables.items():
        if len(variable.shape) > 2:
            raise ValueError(f"{name} has more than two sizes.")
        if domain in ("one_hot", "distribution") and not variable.shape:
            raise ValueError(f"{name} needs a size, as in {name}[K], to be {domain}.")
        if domain == "symmetric" and variable.shape[:1] != variable.shape[1:]:
            raise ValueError(f"{name} must be square, as in {name}[d,d], to be symmetric.")
    return variables


@dataclass(frozen=True)
class Notation:
    """Everything that a derivation may mention."""

    variables: Mapping[str, Variable] = field(default_factory=dict)
    definitions: Mapping[str, Definition] = field(default_factory=dict)
    indices: Mapping[str, str] = field(default_factory=lambda: INDICES)
    latex: Mapping[str, str] = field(default_factory=dict)
    # With a bias the weights are numbered from 0, and without one from 1.
    bias: bool = True

    def first_number(self, index: str) -> int:
        """What the page calls an index's first position."""
        return 0 if self.indices[index] == "d" and self.bias else 1
