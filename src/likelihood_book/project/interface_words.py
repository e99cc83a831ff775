"""Finds the interface's messages in the code, for locale/LANGUAGE/interface.po."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from babel.messages import Catalog
from babel.messages.extract import extract_from_file

from helpers.bundling import WORDS, message_of
from likelihood_book.project import sources

EXTRACTORS = {".py": "python", ".html": "jinja2.ext:babel_extract"}


def template() -> Catalog:
    """Every message, untranslated."""
    from helpers import reference  # which loads IPython

    catalogue = Catalog()
    for file in sorted(sources.files_in(sources.HELPERS, sources.PACKAGE)):
        if not file.is_relative_to(sources.PACKAGED_BOOK):
            for message, context in _messages_in(file):
                catalogue.add(message, context=context)
    for name, paragraph in reference.paragraphs():
        catalogue.add(paragraph, context=reference.CONTEXT, auto_comments=[name])
    return catalogue


def _messages_in(file: Path) -> Iterator[tuple[Any, str | None]]:
    if file.suffix == ".js":
        yield from ((message_of(words), None) for words in WORDS.finditer(file.read_text("utf-8")))
    elif method := EXTRACTORS.get(file.suffix):
        yield from ((found[1], found[3]) for found in extract_from_file(method, file))
