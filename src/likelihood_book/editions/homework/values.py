"""What `{eval}` prints, as Markdown or within a formula."""

import math
import re
from collections.abc import Iterable, Mapping
from numbers import Real

import numpy as np

from helpers.language import listed
from helpers.numbers import Rounded

SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
NEEDS_BRACKETS = re.compile(r"(-|\\times|\\cdot)\s*$")


def decimal(number: float, figures: int = 10) -> str:
    """With no exponent, and without the last digits of such as 0.1 + 0.2."""
    tidy = round(float(number), 14) + 0.0
    return np.format_float_positional(tidy, figures, fractional=False, trim="-")


def to_tolerance(number: float, tolerance: float) -> str:
    """One figure beyond the tolerance, so that the range that a key shows is the true one."""
    return decimal(round(number, max(0, 1 - math.floor(math.log10(tolerance or 1e-9)))))


def in_text(value: object) -> str:
    if isinstance(value, str | Rounded):
        return str(value)
    if isinstance(value, Real):
        return decimal(float(value)).replace("-", "−")
    if isinstance(value, Mapping):
        return _table(value)
    if isinstance(value, Iterable):
        return listed(map(in_text, value))
    raise TypeError(f"{{eval}} cannot print a {type(value).__name__}")


def _table(rows: Mapping[str, Iterable[object]]) -> str:
    head, *body = ([name, *map(in_text, cells)] for name, cells in rows.items())
    if any(len(row) != len(head) for row in body):
        raise ValueError("the rows of a table must be equally long")
    rule = [":--"] + ["--:"] * (len(head) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *body])


def in_formula(before: str, value: object, after: str) -> str:
    """`before` and then the value, which if negative takes over a plus sign or gets brackets."""
    if isinstance(value, str):
        return before + value
    if not isinstance(value, Real | Rounded):
        raise TypeError(f"{{eval}} cannot print a {type(value).__name__} inside a formula")
    latex = in_text(value).replace("−", "-").replace(",", "{,}")
    latex = re.sub("× 10(.+)", lambda m: rf"\times 10^{{{m[1].translate(SUPERSCRIPTS)}}}", latex)
    if not latex.startswith("-"):
        return before + latex
    if NEEDS_BRACKETS.search(before) or after.lstrip().startswith("^"):
        return f"{before}({latex})"
    return re.sub(r"\+\s*$", "", before) + latex
