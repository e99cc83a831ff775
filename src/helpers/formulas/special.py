"""The functions that sympy lacks.

Each is a function of its own, and not a formula in `exp` or `erf`, so that whatever evaluates it
can use a form that neither overflows nor cancels.
"""

from collections.abc import Callable

import mpmath
import sympy as sp


class SpecialFunction(sp.Function):
    """A subclass gives its definition in sympy's terms, its derivative and its value in mpmath."""

    definition: Callable[..., sp.Expr]
    precisely: Callable[..., mpmath.mpf]

    def _eval_mpmath(self) -> tuple[Callable[..., mpmath.mpf], tuple[sp.Expr, ...]]:
        # Sympy would look the name up in mpmath, where phi is the golden ratio.
        return self.precisely, self.args

    def _eval_rewrite_as_exp(self, *arguments: sp.Expr, **hints: object) -> sp.Expr:
        return self.definition(*arguments)


def in_sympy_terms(formula: sp.Basic, kinds: tuple[type, ...] = (SpecialFunction,)) -> sp.Basic:
    """The formula with these `kinds` of function, or all, written out in `exp`, `log` and `erf`."""
    return formula.replace(
        lambda node: isinstance(node, kinds), lambda call: call.definition(*call.args)
    )


class phi(SpecialFunction):
    """The sigmoid, φ(z) = 1 / (1 + exp(-z)).

    >>> phi(2).evalf(4)
    0.8808
    """

    nargs = 1
    is_positive = True
    precisely = staticmethod(mpmath.sigmoid)

    @staticmethod
    def definition(z: sp.Expr) -> sp.Expr:
        return 1 / (1 + sp.exp(-z))

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        # φ(z)(1 - φ(z)) would round to zero for large z.
        return phi(self.args[0]) * phi(-self.args[0])


class softplus(SpecialFunction):
    """log(1 + exp(z)), which is also -log φ(-z).

    >>> softplus(0).evalf(4)
    0.6931
    """

    nargs = 1
    is_positive = True

    @staticmethod
    def definition(z: sp.Expr) -> sp.Expr:
        return sp.log(1 + sp.exp(z))

    @staticmethod
    def precisely(z: mpmath.mpf) -> mpmath.mpf:
        return mpmath.log1p(mpmath.exp(z))

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return phi(self.args[0])


class logsumexp(SpecialFunction):
    """log(exp(z₁) + ... + exp(zₖ)), the logarithm of softmax's denominator.

    >>> logsumexp(1000, 1000).evalf(7)
    1000.693
    """

    is_real = True

    @staticmethod
    def definition(*logits: sp.Expr) -> sp.Expr:
        return sp.log(sp.Add(*map(sp.exp, logits)))

    @staticmethod
    def precisely(*logits: mpmath.mpf) -> mpmath.mpf:
        *others, largest = sorted(logits, key=mpmath.re)
        return largest + mpmath.log1p(sum(mpmath.exp(z - largest) for z in others))

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.exp(self.args[argindex - 1] - self)


class Phi(SpecialFunction):
    """The Gaussian's distribution function: Φ(z) is the chance that a standard one is below z.

    >>> Phi(1.96).evalf(3)
    0.975
    """

    nargs = 1
    is_positive = True
    precisely = staticmethod(mpmath.ncdf)

    @staticmethod
    def definition(z: sp.Expr) -> sp.Expr:
        return (1 + sp.erf(z / sp.sqrt(2))) / 2

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return _bell(self.args[0])


class logPhi(SpecialFunction):
    """log Φ(z). It and its first two derivatives keep their digits where Φ(z) rounds to 0 or 1.

    >>> logPhi(-100).evalf(7)
    -5005.524
    """

    nargs = 1
    is_negative = True

    @staticmethod
    def definition(z: sp.Expr) -> sp.Expr:
        return sp.log(Phi.definition(z))

    @staticmethod
    def precisely(z: mpmath.mpf) -> mpmath.mpf:
        return mpmath.log1p(-mpmath.ncdf(-z)) if z.real > 0 else mpmath.log(mpmath.ncdf(z))

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return inverse_mills(self.args[0])


class inverse_mills(SpecialFunction):
    """The inverse Mills ratio, Φ′(z) / Φ(z), which is the slope of log Φ(z)."""

    nargs = 1
    is_positive = True

    @staticmethod
    def definition(z: sp.Expr) -> sp.Expr:
        return _bell(z) / Phi.definition(z)

    @staticmethod
    def precisely(z: mpmath.mpf) -> mpmath.mpf:
        with mpmath.extraprec(_bits_lost(z)):
            return mpmath.npdf(z) / mpmath.ncdf(z)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -self * shortfall(self.args[0])


class shortfall(SpecialFunction):
    """z + Φ′(z) / Φ(z): how far below z a standard Gaussian lies on average, if it is below z."""

    nargs = 1
    is_positive = True

    @staticmethod
    def definition(z: sp.Expr) -> sp.Expr:
        return z + inverse_mills.definition(z)

    @staticmethod
    def precisely(z: mpmath.mpf) -> mpmath.mpf:
        with mpmath.extraprec(_bits_lost(z)):
            return z + inverse_mills.precisely(z)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return 1 - self * inverse_mills(self.args[0])


GAUSSIAN = (Phi, logPhi, inverse_mills, shortfall)


def _bell(z: sp.Expr) -> sp.Expr:
    return sp.exp(-(z**2) / 2) / sp.sqrt(2 * sp.pi)


def _bits_lost(z: mpmath.mpf) -> int:
    """A factor of z² is lost in rounding exp(-z²/2), and again in subtracting nearly z from z."""
    return 20 + 2 * max(0, mpmath.mag(z)) if mpmath.isfinite(z) else 0
