"""Which string literals of a page's Python are text for the reader.

A table says which arguments are text. From each, simple rules follow names, loops and the page's
own functions back to the literals that they hold.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

Literal = ast.Constant | ast.JoinedStr
Steps = tuple[str | int, ...]  # into a value: ITEM by iterating, VALUE by a key, or a position
ITEM, VALUE = "item", "value"

TABLE_WORD = "word in a table"  # may also be a key, so it is translated once it is displayed
FORMULA = "formula"
KEYWORDS: dict[int | str, str] = {
    "title": "title",
    "caption": "caption",
    "action": "what to do with the figure",
    "alt": "alt text",
    "stills": "caption of a still",
    "label": "legend",
    "readout": "readout",
    "unit": "unit",
    "why": "why the mistake is wrong",
    "latex": FORMULA,
}
QUESTION: dict[int | str, str] = {1: "label of an answer box", "prompt": "label of an answer box"}
TABLE: dict[int | str, str] = dict.fromkeys([0, 1, "index", "columns", "name"], TABLE_WORD)
ARGUMENTS: dict[str, dict[int | str, str]] = {
    "Axis": {0: "axis", "label": "axis", "ticks": "tick"},
    "Slider": {0: "slider", "label": "slider"},
    "Switch": {0: "switch", "label": "switch", 1: "option", "options": "option"},
    "Readout": {0: "readout", "label": "readout"},
    "Verdict": {0: "readout", "label": "readout", 1: "verdict"},
    "Challenge": {0: "challenge"},
    "Panel": {"title": "title of a panel"},
    "Curves": {0: "legend"},
    "Label": {2: "label in a figure"},
    "Node": {2: "label in a figure"},
    "Arrow": {2: "label in a figure"},
    "print": dict.fromkeys(range(9), "printed"),
    "NumberQuestion": QUESTION | {"unit": ""},  # which may be typed, so the question translates it
    **dict.fromkeys(["FormulaQuestion", "FunctionQuestion"], QUESTION),
    **dict.fromkeys(["DataFrame", "Series", "Index", "from_dict", "to_frame"], TABLE),
    **dict.fromkeys(["rename", "rename_axis", "set_axis"], TABLE),
}
DERIVATIONS = {"derive", "solve"}
LABEL = re.compile(r"(fig|eq)-[\w-]+")
COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp


def _called(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def _position(target: ast.expr, name: str) -> Steps | None:
    """Where `name` is in a target such as `k, (name, loss)`."""
    if isinstance(target, ast.Name):
        return () if target.id == name else None
    for k, part in enumerate(getattr(target, "elts", [])):
        if (inner := _position(part, name)) is not None:
            return (k, *inner)
    return None


class Program:
    """The cells and `{eval}` expressions of one file, in the order in which they run."""

    def __init__(self, trees: list[ast.Module | ast.Expression]) -> None:
        self.trees = trees
        self.parents = {c: n for t in trees for n in ast.walk(t) for c in ast.iter_child_nodes(n)}
        self.calls: dict[str, list[ast.Call]] = defaultdict(list)
        self.results: dict[str, list[ast.expr | None]] = {}
        for node in self.parents:
            if isinstance(node, ast.Call):
                self.calls[_called(node)].append(node)
            elif isinstance(node, ast.FunctionDef):
                ends = (end for end in ast.walk(node) if isinstance(end, ast.Return))
                self.results[node.name] = [end.value for end in ends]
        self.followed: set[tuple[ast.AST, Steps]] = set()

    def texts(self) -> dict[Literal, str]:
        """Each literal that reaches the reader, and what it is."""
        found: dict[Literal, str] = {}
        for node, steps, kind in self._shown():
            self.followed.clear()
            for literal in self._reach(node, steps):
                is_label = LABEL.fullmatch(str(getattr(literal, "value", "")))
                is_key = kind == "printed" and isinstance(self.parents[literal], ast.Dict)
                if not is_label and not is_key and found.get(literal, TABLE_WORD) == TABLE_WORD:
                    found[literal] = kind
        return found

    def _shown(self) -> Iterator[tuple[ast.expr, Steps, str]]:
        for tree in self.trees:
            if isinstance(tree, ast.Expression):
                yield tree.body, (), "words that an {eval} shows"
                if isinstance(tree.body, ast.Dict):
                    yield tree.body, (VALUE,), "words that an {eval} shows"
        for name, calls in self.calls.items():
            kinds = KEYWORDS | ARGUMENTS.get(name, {})
            for call in calls:
                given = [*enumerate(call.args), *((word.arg, word.value) for word in call.keywords)]
                for key, node in given:
                    kind = kinds.get(key or 0) if key is not None else None
                    if kind and kind not in {"tick", FORMULA}:
                        yield node, (), kind
                    if kind in {"tick", FORMULA, TABLE_WORD}:
                        yield node, (VALUE,), kind
                    if name in DERIVATIONS and isinstance(key, int):
                        yield node, (1,), "reason for a step"

    def _reach(self, node: ast.AST | None, steps: Steps) -> Iterator[Literal]:
        """The literals that `steps` lead to in the value of `node`. With no steps, a list stands
        for its items and a dictionary for its keys."""
        if node is None or (node, steps) in self.followed or len(steps) > 6:
            return
        self.followed.add((node, steps))
        if not steps and isinstance(node, Literal) and isinstance(getattr(node, "value", ""), str):
            yield node
        for source, further in self._sources(node, steps):
            yield from self._reach(source, further)

    def _sources(self, node: ast.AST, steps: Steps) -> list[tuple[ast.AST | None, Steps]]:
        step, rest = steps[0] if steps else ITEM, steps[1:]
        match node:
            case ast.JoinedStr(parts) if not steps:
                return [(part.value, ()) for part in parts if isinstance(part, ast.FormattedValue)]
            case ast.List(items) | ast.Tuple(items):
                chosen = items[step : step + 1] if isinstance(step, int) else items
                return [(item, rest) for item in chosen]
            case ast.Dict(keys, values):
                return [(part, rest) for part in (values if step == VALUE else keys)]
            case ast.DictComp(key, value):
                return [(value if step == VALUE else key, rest)]
            case ast.ListComp(item) | ast.GeneratorExp(item):
                return [(item, rest)]
            case ast.IfExp(_, one, other) | ast.BinOp(one, ast.Add(), other):
                return [(one, steps), (other, steps)]
            case ast.Starred(whole):
                return [(whole, (ITEM, *steps))]
            case ast.Subscript(whole, key):
                return [(whole, steps if isinstance(key, ast.Slice) else (VALUE, *steps))]
            case ast.Lambda(_, result):
                return [(result, steps)]
            case ast.Call(ast.Name("zip"), lists) if rest and isinstance(rest[0], int):
                return [(each, (ITEM, *rest[1:])) for each in lists[rest[0] : rest[0] + 1]]
            case ast.Call(ast.Name("dict"), [pairs]):
                return [(pairs, (ITEM, int(step == VALUE), *rest))]
            case ast.Call(ast.Name("enumerate"), [whole, *_]) if rest[:1] == (1,):
                return [(whole, (ITEM, *rest[1:]))]
            case ast.Call(ast.Attribute(whole, "items")) if rest:
                return [(whole, (VALUE if rest[0] else ITEM, *rest[1:]))]
            case ast.Call(ast.Name("list"), [whole]):
                return [(whole, (ITEM, *rest))]
            case ast.Call(ast.Name(name)) if name in self.results:
                return [(result, steps) for result in self.results[name]]
            case ast.Name():
                return [(value, (*first, *steps)) for value, first in self._bound(node)]
        return []

    def _bound(self, use: ast.Name) -> list[tuple[ast.expr, Steps]]:
        """What the name stands for: by the nearest loop, parameter or earlier assignment."""
        inner: ast.AST = use
        while scope := self.parents.get(inner):
            loops = scope.generators if isinstance(scope, COMPREHENSIONS) else [scope]
            for loop in (each for each in loops if isinstance(each, ast.For | ast.comprehension)):
                if (place := _position(loop.target, use.id)) is not None:
                    return [(loop.iter, (ITEM, *place))]
            body = getattr(scope, "body", None)
            above = body[: body.index(inner)] if isinstance(body, list) and inner in body else []
            if found := _assigned(above, use.id):
                return found
            is_function = isinstance(scope, ast.FunctionDef | ast.Lambda)
            names = [each.arg for each in vars(scope)["args"].args] if is_function else []
            if use.id in names:
                return self._passed(getattr(scope, "name", "lambda"), names.index(use.id), use)
            inner = scope
        earlier = takewhile(lambda tree: tree is not inner, self.trees)
        return _assigned([s for t in earlier if isinstance(t, ast.Module) for s in t.body], use.id)

    def _passed(self, function: str, position: int, use: ast.Name) -> list[tuple[ast.expr, Steps]]:
        calls = self.calls.get(function, [])
        named = [word.value for call in calls for word in call.keywords if word.arg == use.id]
        placed = [value for call in calls for value in call.args[position : position + 1]]
        return [(value, ()) for value in named + placed]


def _assigned(statements: list[ast.stmt], name: str) -> list[tuple[ast.expr, Steps]]:
    for assignment in (each for each in reversed(statements) if isinstance(each, ast.Assign)):
        if (place := _position(assignment.targets[0], name)) is not None:
            return [(assignment.value, place)]
    return []
