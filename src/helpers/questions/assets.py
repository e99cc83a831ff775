"""The JavaScript of the questions, for a page and for Python's own use, and their styles."""

import os
from pathlib import Path
from typing import Any

from py_mini_racer import MiniRacer

from helpers.bundling import bundle
from helpers.formulas import FUNCTIONS, spellings
from helpers.javascript import context_with
from helpers.language import per_language

_RUNTIME = Path(__file__).parent / "runtime"
# What NumPy, SciPy and TeX call some of the vocabulary.
_ALSO = {
    "binomial": ["binom"],
    "logsumexp": ["logaddexp"],
    "max": ["maximum"],
    "min": ["minimum"],
    "phi": ["expit"],
}


def script(entry: Path = _RUNTIME / "site.js") -> str:
    """The site's makes every answer box of a page check what is typed into it."""
    return f'(()=>{{"use strict";{_with_vocabulary(entry)}}})();'


def stylesheet() -> str:
    """The styles of answer boxes."""
    return (_RUNTIME / "answers.css").read_text("utf-8")


def as_the_site_does(action: str, text: str, question: dict[str, Any]) -> dict[str, Any]:
    """Run the site's own `read`, `judge` or `mark` on a text, so that there is one grammar."""
    return _engine(os.getpid()).call(action, text, question)


@per_language
def _engine(_process: int) -> MiniRacer:
    return context_with(_with_vocabulary(_RUNTIME / "marking.js"))


def _with_vocabulary(entry: Path) -> str:
    rows = []
    for function in FUNCTIONS:
        names = [function.name, *function.aliases, *_ALSO.get(function.name, [])]
        typed = dict.fromkeys([function.name, *(s for name in names for s in spellings(name))])
        rows.append(f'["{" ".join(typed)}",{function.javascript},{function.arguments or 0}]')
    return f"{bundle(entry)};learn(special=>[{','.join(rows)}]);"
