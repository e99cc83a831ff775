"""Formulas and numbers as LaTeX."""

from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter

from helpers.formulas import BY_NAME, BY_SYMPY, symbol_tex
from helpers.formulas.special import SpecialFunction
from helpers.language import listed
from helpers.own_loss.proof.domain import Domain
from helpers.own_loss.proof.problem import Setting

LONGEST_FRACTION = 100
_NOT_AS_SYMPY_SHOWS = (SpecialFunction, sp.loggamma, sp.polygamma)


class _Printer(LatexPrinter):
    def _print_Symbol(self, symbol: sp.Symbol, style: str = "plain") -> str:
        # Sympy would paste a name in as TeX, whatever it held.
        try:
            return symbol_tex(symbol.name)
        except ValueError:
            return rf"\text{{{''.join(filter(str.isalnum, symbol.name))}}}"

    def _as_ordered_terms(self, total: sp.Add, order: str | None = None) -> list[sp.Expr]:
        # This writes y - μ, and not -μ + y.
        terms = super()._as_ordered_terms(total, order)
        return sorted(terms, key=lambda term: term.could_extract_minus_sign())

    def _print(self, formula: Any, **options: Any) -> str:
        if not isinstance(formula, _NOT_AS_SYMPY_SHOWS):
            return super()._print(formula, **options)
        function, arguments = BY_SYMPY[type(formula)], formula.args
        if isinstance(formula, sp.polygamma) and arguments[0] in (0, 1):
            function, arguments = BY_NAME[("digamma", "trigamma")[arguments[0]]], arguments[1:]
        text = function.typeset([self._print(argument) for argument in arguments])
        return rf"\left({text}\right)^{{{options['exp']}}}" if options.get("exp") else text


def with_decimals(formula: sp.Basic) -> sp.Basic:
    """The formula, with the long fractions that come of typed decimals as decimals again."""
    fractions = (x for x in formula.atoms(sp.Rational) if x.q > LONGEST_FRACTION)
    long = (x for x in fractions if x.q > LONGEST_FRACTION**3 or 10**6 % x.q == 0)
    return formula.xreplace({fraction: sp.Float(fraction, 15) for fraction in long})


def latex(formula: sp.Basic) -> str:
    """The formula as LaTeX."""
    return _Printer().doprint(with_decimals(formula))


def decimal(number: sp.Expr | float, digits: int = 20) -> str:
    """The number to so many significant digits, with no zeros at the end."""
    number = sp.sympify(number)
    return sp.latex(number if number.is_Integer else number.evalf(digits), min=-5, max=digits + 3)


def membership(symbol: sp.Symbol, domain: Domain) -> str:
    """That the symbol lies in the domain."""
    name, low, high = map(latex, (symbol, domain.low, domain.high))
    if domain.values:
        return rf"{name} \in \{{{', '.join(map(latex, domain.values))}\}}"
    if domain.skips_zero and domain.low < 0 < domain.high:
        return rf"{membership(symbol, Domain(domain.low, domain.high))},\ {name} \ne 0"
    if domain.low.is_infinite and domain.high.is_infinite:
        return rf"{name} \in \mathbb{{{'Z' if domain.whole else 'R'}}}"
    if domain.whole and domain.high - domain.low == 1:
        return rf"{name} \in \{{{low}, {high}\}}"
    if domain.whole:
        first = "" if domain.low.is_infinite else f"{low}, "
        second = "" if domain.low.is_infinite else f"{latex(domain.low + 1)}, "
        tail = rf"{second}\dots" if domain.high.is_infinite else rf"\dots, {high}"
        return rf"{name} \in \{{{first}{tail}\}}"
    if domain.high.is_infinite:
        return f"{name} > {low}"
    return f"{name} < {high}" if domain.low.is_infinite else f"{low} < {name} < {high}"


def assignments(point: Setting) -> str:
    """A phrase in Markdown, such as "$y = 1$ and $\\sigma = 2$"."""
    return listed([f"${latex(symbol)} = {decimal(value)}$" for symbol, value in point.items()])
