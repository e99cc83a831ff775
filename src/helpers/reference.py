"""The reference page, made from docstrings."""

import doctest
import inspect
import re
from collections.abc import Callable, Iterator
from importlib import import_module
from types import ModuleType
from typing import Any

from IPython.display import Markdown

from helpers.language import pgettext, sentences

CONTEXT = "docstring"
# The catalogue has the docstrings of these.
DOCUMENTED = [
    *("helpers", "helpers.explore", "helpers.own_loss", "helpers.symbolic", "helpers.numbers"),
    *("helpers.figures", "helpers.derivations", "helpers.questions"),
]


def reference(module: ModuleType) -> Markdown:
    """The signature, description and examples of every name in the module's `__all__`."""
    entries = (_entry(name, item) for name, item in _documented(module).items())
    return Markdown("\n\n".join(block for entry in entries for block in entry))


def data_sources(module: ModuleType) -> Markdown:
    """What each of the module's loaders gives, and the source and terms that it names."""
    entries = []
    for name, item in vars(module).items():
        if name.startswith("load_"):
            summary, *others = (inspect.getdoc(item) or "").split("\n\n")
            (source,) = (paragraph for paragraph in others if paragraph.startswith("Source:"))
            entries.append(f"**`{name}`** {sentences(_as_text(summary), _as_text(source))}")
    return Markdown("\n\n".join(entries))


def paragraphs() -> Iterator[tuple[str, str]]:
    """Each paragraph that can be translated, after the name of what it describes."""
    for module in DOCUMENTED:
        for name, item in _documented(import_module(module)).items():
            prose = (part for part in _parts(item) if isinstance(part, str))
            for paragraph in (text for part in prose for text in part.split("\n\n")):
                if message := " ".join(paragraph.split()):
                    yield name, message


def _documented(module: ModuleType) -> dict[str, Any]:
    return {name: item for name in module.__all__ if callable(item := getattr(module, name))}


def _parts(item: Callable[..., Any]) -> list[str | doctest.Example]:
    return doctest.DocTestParser().parse(inspect.getdoc(item) or "")


def _entry(name: str, item: Callable[..., Any]) -> Iterator[str]:
    yield f"**`{name}`** `{_parameters(item)}`"
    examples: list[str] = []
    for part in _parts(item):
        if isinstance(part, doctest.Example):
            examples.append(">>> " + part.source.rstrip().replace("\n", "\n... "))
            examples += part.want.splitlines()
        elif part.strip():
            yield _as_text(part.strip())
    if examples:
        yield "\n".join(["```pycon", *examples, "```"])


def _parameters(item: Callable[..., Any]) -> str:
    """The call's parameters without their types."""
    if isinstance(item, type) and issubclass(item, Exception):
        return "(message)"
    parameters = inspect.signature(item).parameters.values()
    shown = [p.replace(annotation=p.empty) for p in parameters if not p.name.startswith("_")]
    return str(inspect.Signature(shown))


def _translated(paragraph: str) -> str:
    message = " ".join(paragraph.split())
    return paragraph if (words := pgettext(CONTEXT, message)) == message else words


def _as_text(docstring: str) -> str:
    """Keep code spans, and stop everything else from being read as Markdown."""
    pieces = re.split(r"(`[^`]*`)", "\n\n".join(map(_translated, docstring.split("\n\n"))))
    pieces[::2] = [re.sub(r"[\\*_<>\[\]$|#]", r"\\\g<0>", piece) for piece in pieces[::2]]
    return "".join(pieces)
