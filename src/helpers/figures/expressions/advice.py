"""Say what to use instead when NumPy refuses an expression, which is sympy's and cannot say so."""

import re
import sys
from typing import Any

MISUSED = re.compile(r"type (?:Add|Mul|Pow|Symbol|Entry) which has no call")
ADVICE = "On sliders and data, use sympy's functions, such as sp.exp."


def advise(result: Any) -> None:
    """For IPython to call after each cell."""
    if result and MISUSED.search(str(result.error_in_exec)):
        print(ADVICE, file=sys.stderr)
