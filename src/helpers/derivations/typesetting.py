"""Typesets a line of a derivation term by term, in its author's order."""

import ast
import re
from dataclasses import dataclass, replace

from helpers.derivations.errors import UncheckedStep
from helpers.derivations.graph import Node
from helpers.derivations.meaning import Scope
from helpers.derivations.notation import Notation, differentiations, names_in
from helpers.derivations.sizes import SIZES
from helpers.derivations.tex import Binding, Tex, fraction, negative, prefixed, product
from helpers.formulas import BY_NAME, symbol_tex
from helpers.language import _, filled

_CONSTANTS = {"oo": r"\infty", "zero": r"\mathbf{0}"}
_RELATIONS = {ast.Lt: "<", ast.LtE: r"\le", ast.Eq: "=", ast.Gt: ">", ast.GtE: r"\ge"}
_OF_MATRICES = {"det": r"\det", "trace": r"\operatorname{tr}", "diag": r"\operatorname{diag}"}
_LONGEST_EXPONENT = 60


@dataclass(frozen=True)
class Typesetter:
    """Turns the tree that was checked into LaTeX."""

    notation: Notation
    in_exponent: bool = False

    def __call__(self, node: ast.expr) -> Tex:
        match node:
            case ast.Constant(value=number):
                return _number(str(number))
            case ast.Name(id=name):
                return self._symbol(name, self._is_array(node))
            case ast.Subscript(value=ast.Name(id=name), slice=indices):
                return self._symbol(name, self._is_array(node), "".join(names_in(indices)))
            case ast.UnaryOp(operand=operand):
                return negative(self(operand))
            case ast.Attribute(value=inner):
                return self(inner).raised(r"\top")
            case ast.BinOp(left=left, op=op, right=right):
                return self._operation(self(left), op, right)
            case ast.Compare(left=left, ops=[op], comparators=[right]):
                return Tex(f"{self(left)} {_RELATIONS[type(op)]} {self(right)}", Binding.SUM)
            case ast.Call(func=ast.Name(id="at"), args=[body], keywords=keywords):
                where = r",\;".join(
                    f"{self(ast.Name(str(item.arg)))} = {self(item.value)}" for item in keywords
                )
                whole = self(body).at_least(Binding.PRODUCT)
                return Tex(rf"\left. {whole} \right|_{{{where}}}", Binding.POWER)
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._call(name, arguments)
        raise ValueError(f"A derivation cannot show {ast.unparse(node)!r}.")

    def _is_array(self, node: ast.expr) -> bool:
        scope = Scope(self.notation, SIZES[0], positions=dict.fromkeys(self.notation.indices, 0))
        try:
            return not isinstance(scope.value(node), Node)
        except UncheckedStep:  # The variable of an integral need not be declared.
            return False

    def _symbol(self, name: str, bold: bool, indices: str = "") -> Tex:
        """`yhat` is ŷ, `w0` is w₀, `J_se` has an upright subscript, and X's entries are x."""
        if name in self.notation.latex:
            text = self.notation.latex[name]
            return Tex(f"{text}_{{{indices}}}" if indices else text)
        if name.partition("_")[0] in ("I", "ones"):
            return Tex(r"\mathbf{I}" if name[0] == "I" else r"\mathbf{1}")
        if name in _CONSTANTS:
            return Tex(_CONSTANTS[name])
        if indices and re.match(r"[XWYZP](hat|bar|tilde)?(\d|_|$)", name):
            name = name[0].lower() + name[1:]
        try:
            return Tex(symbol_tex(name, bold=bold, indices=indices))
        except ValueError:
            raise ValueError(f"Say with latex= how to show {name}.") from None

    def _operation(self, left: Tex, op: ast.operator, right: ast.expr) -> Tex:
        if isinstance(op, ast.Pow):
            return left.raised(replace(self, in_exponent=True)(right))
        if isinstance(op, ast.Div):
            return fraction(left, self(right), self.in_exponent)
        if isinstance(op, ast.Mult | ast.MatMult):
            return product(left, self(right))
        sign = "+" if isinstance(op, ast.Add) else "-"
        return Tex(f"{left} {sign} {self(right).at_least(Binding.PRODUCT)}", Binding.SUM)

    def _call(self, name: str, arguments: list[ast.expr]) -> Tex:
        if name in ("vector", "matrix", "cases"):
            return self._table(name, arguments)
        if name in ("Sum", "Prod"):
            size = self.notation.indices[index := ast.unparse(arguments[1])]
            first = self.notation.first_number(index)
            last = size if first else f"{size}-1"
            return prefixed(rf"\{name.lower()}_{{{index}={first}}}^{{{last}}}", self(arguments[0]))
        if name in ("D", "Dt"):
            return self._derivative(r"\partial" if name == "D" else "d", *arguments)
        pieces = [self(argument) for argument in arguments]
        first_piece = pieces[0]
        if name in BY_NAME and name not in self.notation.definitions:
            name = BY_NAME[name].name
        if name in self.notation.definitions or name == "phi":
            head = self._symbol(name, bold=name != "phi" and self._is_array(ast.Name(name)))
            return Tex(f"{head}{_listed(pieces).as_argument()}")
        match name, pieces:
            case "grad" | "hess", [body, _]:
                return prefixed(r"\nabla" if name == "grad" else r"\nabla^2", body)
            case "Integral", [body, variable, low, high]:
                whole = prefixed(rf"\int_{{{low}}}^{{{high}}}", body)
                return replace(whole, text=rf"{whole} \, d{variable}")
            case "exp", [body]:
                short = not body.tall and len(body.text.replace(" ", "")) <= _LONGEST_EXPONENT
                return Tex("e").raised(body) if short else _function(r"\exp", body)
            case "log", [body]:
                one_piece = _is_one_piece(arguments[0]) and not self.in_exponent
                if body.binding == Binding.ATOM or (body.binding > Binding.NEGATIVE and one_piece):
                    return prefixed(r"\log", body)
                return _function(r"\log", body)
            case "dot", [left, right]:
                return product(left, right, r"\cdot")
            case "delta", [j, k]:
                return Tex(rf"\delta_{{{j}{k}}}")
        simple = {
            "sqrt": Tex(rf"\sqrt{{{first_piece}}}", Binding.POWER),
            "abs": first_piece.bracketed(r"\lvert", r"\rvert"),
            "norm": first_piece.bracketed(r"\lVert", r"\rVert"),
            "group": first_piece.bracketed(),
            "inv": first_piece.raised(-1),
            "factorial": Tex(f"{first_piece.at_least(Binding.ATOM)}!"),
        }
        if name in simple:
            return simple[name]
        if name in _OF_MATRICES:
            return _function(_OF_MATRICES[name], first_piece)
        if BY_NAME[name].is_pattern:
            return Tex(BY_NAME[name].typeset([piece.text for piece in pieces]))
        return _function(BY_NAME[name].tex, _listed(pieces))

    def _derivative(self, d: str, body: ast.expr, *variables: ast.expr) -> Tex:
        orders = differentiations(variables)
        below = r" \, ".join(
            f"{d} {self(item).raised(k) if k > 1 else self(item)}" for item, k in orders
        )
        total = sum(order for _, order in orders)
        above = d if total == 1 else f"{d}^{total}" if total < 10 else f"{d}^{{{total}}}"
        if isinstance(body, ast.Name | ast.Subscript):
            return fraction(Tex(f"{above} {self(body)}"), Tex(below), slanted=False)
        inner = self(body)
        inner = inner.bracketed() if inner.binding <= Binding.PRODUCT else inner
        return prefixed(rf"\frac{{{above}}}{{{below}}}", inner)

    def _table(self, name: str, rows: list[ast.expr]) -> Tex:
        cells = [row.elts if isinstance(row, ast.List | ast.Tuple) else [row] for row in rows]
        texts = [[self(cell).text for cell in row] for row in cells]
        if name == "cases":
            texts = [[value, *map(_case, rest)] for value, *rest in texts]
        lines = [" & ".join(row) for row in texts]
        # TeX lets the fractions in one row touch those in the next.
        gap = "[0.6em]" if any(r"\frac" in line for line in lines) else ""
        body = rf" \\{gap} ".join(lines)
        kind = "cases" if name == "cases" else "pmatrix"
        return Tex(rf"\begin{{{kind}}} {body} \end{{{kind}}}")


def _number(text: str) -> Tex:
    """Python's 2e-06 as 2 × 10⁻⁶."""
    digits, _, exponent = text.partition("e")
    if not exponent:
        return Tex(text)
    power = Tex("10").raised(int(exponent))
    return power if digits == "1" else Tex(rf"{digits} \times {power}", Binding.PRODUCT)


def _is_one_piece(node: ast.expr) -> bool:
    """Whether it is a single fraction, sum or product, which needs no brackets after "log"."""
    if isinstance(node, ast.Call):
        return ast.unparse(node.func) in ("Sum", "Prod")
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)


def _listed(pieces: list[Tex]) -> Tex:
    return Tex(", ".join(map(str, pieces)))


def _function(name: str, argument: Tex) -> Tex:
    return Tex(name + argument.as_argument(), Binding.POWER)


def _case(condition: str) -> str:
    return filled(_("if {condition}"), lambda words: rf"\text{{{words}}} ", condition=condition)
