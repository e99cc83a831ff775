"""Every function that a derivation, a figure, a typed answer or a reader's density may use."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import scipy.special as sc
import sympy as sp

from helpers.formulas import arrays, special
from helpers.formulas.arrays import of_many


@dataclass(frozen=True)
class Function:
    """One function, in each of the forms in which it is needed.

    `javascript` names a function of `Math`, or one that `runtime/functions.js` exports. `tex` is a
    name to stand before brackets, or a whole pattern with #1 and #2 for the arguments. `arguments`
    is None if there may be any number of them.
    """

    name: str
    sympy: Callable[..., sp.Expr]
    numpy: Callable[..., Any]
    javascript: str
    tex: str
    arguments: int | None = 1
    aliases: tuple[str, ...] = ()

    @property
    def is_pattern(self) -> bool:
        """Whether `tex` places the arguments itself."""
        return "#" in self.tex

    def typeset(self, arguments: Sequence[str]) -> str:
        """A call in TeX. The argument of a factorial must bring any brackets that it needs."""
        if self.is_pattern:
            return re.sub(r"#(\d)", lambda place: arguments[int(place[1]) - 1], self.tex)
        return rf"{self.tex}{{\left({', '.join(arguments)}\right)}}"


def _upright(name: str) -> str:
    return rf"\operatorname{{{name}}}"


FUNCTIONS = (
    Function("exp", sp.exp, np.exp, "Math.exp", r"\exp"),
    Function("log", sp.log, np.log, "Math.log", r"\log", aliases=("ln",)),
    Function("sqrt", sp.sqrt, np.sqrt, "Math.sqrt", r"\sqrt{#1}"),
    # Kinks and steps
    Function("abs", sp.Abs, np.abs, "Math.abs", r"\left\lvert #1 \right\rvert", aliases=("Abs",)),
    Function("sign", sp.sign, np.sign, "Math.sign", _upright("sign")),
    Function("floor", sp.floor, np.floor, "Math.floor", r"\left\lfloor #1 \right\rfloor"),
    Function("max", sp.Max, of_many(np.maximum), "Math.max", r"\max", None, aliases=("Max",)),
    Function("min", sp.Min, of_many(np.minimum), "Math.min", r"\min", None, aliases=("Min",)),
    # Circular and hyperbolic functions
    Function("sin", sp.sin, np.sin, "Math.sin", r"\sin"),
    Function("cos", sp.cos, np.cos, "Math.cos", r"\cos"),
    Function("tan", sp.tan, np.tan, "Math.tan", r"\tan"),
    Function("asin", sp.asin, np.arcsin, "Math.asin", r"\arcsin", aliases=("arcsin",)),
    Function("acos", sp.acos, np.arccos, "Math.acos", r"\arccos", aliases=("arccos",)),
    Function("atan", sp.atan, np.arctan, "Math.atan", r"\arctan", aliases=("arctan",)),
    Function("atan2", sp.atan2, np.arctan2, "Math.atan2", _upright("atan2"), 2),
    Function("sinh", sp.sinh, np.sinh, "Math.sinh", r"\sinh"),
    Function("cosh", sp.cosh, np.cosh, "Math.cosh", r"\cosh"),
    Function("tanh", sp.tanh, np.tanh, "Math.tanh", r"\tanh"),
    Function("sech", sp.sech, arrays.sech, "special.sech", _upright("sech")),
    Function("asinh", sp.asinh, np.arcsinh, "Math.asinh", _upright("arsinh")),
    # The sigmoid's family
    Function("phi", special.phi, sc.expit, "special.sigmoid", r"\varphi", aliases=("sigmoid",)),
    Function("softplus", special.softplus, sc.softplus, "special.softplus", _upright("softplus")),
    Function(
        "logsumexp",
        special.logsumexp,
        of_many(np.logaddexp),
        "special.logSumExp",
        _upright("logsumexp"),
        None,
    ),
    # The Gaussian's distribution function, and the two derivatives of its logarithm
    Function("erf", sp.erf, sc.erf, "special.erf", _upright("erf")),
    Function("erfc", sp.erfc, sc.erfc, "special.erfc", _upright("erfc")),
    Function("Phi", special.Phi, sc.ndtr, "special.gaussianCdf", r"\Phi"),
    Function("logPhi", special.logPhi, sc.log_ndtr, "special.logGaussianCdf", r"\log\Phi"),
    Function(
        "inverse_mills",
        special.inverse_mills,
        arrays.inverse_mills,
        "special.inverseMills",
        _upright("imr"),
    ),
    Function(
        "shortfall", special.shortfall, arrays.shortfall, "special.shortfall", _upright("shortfall")
    ),
    # The gamma function's family. From loggamma on, the argument must be positive.
    Function("gamma", sp.gamma, sc.gamma, "special.gamma", r"\Gamma", aliases=("Gamma",)),
    Function("factorial", sp.factorial, arrays.factorial, "special.factorial", "#1!"),
    Function("binomial", sp.binomial, sc.binom, "special.binomial", r"\binom{#1}{#2}", 2),
    Function("beta", sp.beta, sc.beta, "special.beta", r"\mathrm{B}", 2),
    Function("loggamma", sp.loggamma, arrays.log_gamma, "special.logGamma", r"\log\Gamma"),
    Function("digamma", sp.digamma, partial(arrays.polygamma, 0), "special.digamma", r"\psi"),
    Function("trigamma", sp.trigamma, partial(arrays.polygamma, 1), "special.trigamma", r"\psi'"),
    Function(
        "polygamma",
        sp.polygamma,
        arrays.polygamma,
        "special.polygamma",
        r"\psi^{(#1)}{\left(#2\right)}",
        2,
    ),
)

BY_NAME = {name: entry for entry in FUNCTIONS for name in (entry.name, *entry.aliases)}
# A square root has no class of its own: in a formula it is a power.
BY_SYMPY = {entry.sympy: entry for entry in FUNCTIONS if isinstance(entry.sympy, type)}
