"""Numbers as the book prints them."""

import math
from dataclasses import dataclass

from helpers.language import _

__all__ = ["Rounded", "rounded"]

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def format_number(value: float, digits: int, scientific: bool = False) -> str:
    """`value` to `digits` decimal places, with a true minus sign and no negative zero."""
    if math.isnan(value):
        return _("undefined")
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    # The browser rounds an exact half away from zero, and Python to the even digit.
    value = math.nextafter(value, 2 * value)
    if value != 0 and (scientific or abs(value) >= 1e12):
        mantissa, exponent = f"{value:.{digits}e}".split("e")
        text = f"{mantissa} × 10{str(int(exponent)).translate(_SUPERSCRIPTS)}"
    else:
        text = f"{value:z,.{digits}f}"
    return text.replace("-", "−")


@dataclass(frozen=True, repr=False)
class Rounded:
    """Text that shows without quotation marks."""

    text: str

    def __repr__(self) -> str:
        return self.text


def rounded(value: float, digits: int = 0, *, scientific: bool = False) -> Rounded:
    """A number for a sentence or a caption, to `digits` decimal places.

    >>> rounded(-5780.83, 1)
    −5,780.8
    >>> rounded(0.000123, 1, scientific=True)
    1.2 × 10⁻⁴
    """
    return Rounded(format_number(float(value), digits, scientific))
