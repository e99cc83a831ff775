"""The browser's side of the figures, gathered into one script and one style sheet."""

import re
from functools import cache
from pathlib import Path

from helpers.bundling import bundle, classic_script
from helpers.language import per_language

RUNTIME = Path(__file__).parents[1] / "runtime"


@per_language
def script() -> str:
    """The site's runtime."""
    return _with_short_names(classic_script(RUNTIME / "site.js"))


def _with_short_names(code: str) -> str:
    """Shorten the names of CONSTANTS, and of camelCase functions that are only ever called.

    A test with a lexer holds the runtime to using neither as a key or inside a string.
    """
    functions = re.findall(r"\bfunction ([a-z]+[A-Z]\w*)", code)
    called = [name for name in functions if not re.search(rf"\.{name}\b|\b{name}\b(?!\()", code)]
    for k, name in enumerate([*called, *re.findall(r"\bconst ([A-Z_]{3,})=", code)]):
        code = re.sub(rf"\b{name}\b", f"${k}", code)
    return code


@per_language
def widget_module() -> str:
    """The same runtime as the module that anywidget loads."""
    return bundle(RUNTIME / "widget.js") + "\nexport default {render};"


def stylesheet() -> str:
    """The styles of figures in a chapter, fitted to a box, and on paper."""
    return _styles("figures.css", "fitted.css", "paper.css")


def page_stylesheet() -> str:
    """What a figure's own page needs besides."""
    return _styles("page.css")


@cache
def widget_stylesheet() -> str:
    return _styles("figures.css", "fitted.css", "notebook.css")


def _styles(*names: str) -> str:
    text = "".join((RUNTIME / name).read_text("utf-8") for name in names)
    text = " ".join(re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL).split())
    return re.sub(r"(?<=[{};:,(>]) |;? (?=[{})>!])|\b0(?=\.)", "", text)
