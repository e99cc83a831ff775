"""Finds the interface's messages in the code, for locale/LANGUAGE/interface.po."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from babel.messages import Catalog
from babel.messages.extract import extract_from_file

from helpers import reference
from helpers.bundling import WORDS, message_of
from likelihood_book.project import sources

EXTRACTORS = {".py": "python", ".html": "jinja2.ext:babel_extract"}


def template() -> Catalog:
    """Every message, untranslated, with the files that have it."""
    catalogue = Catalog()
    for file in sorted(sources.files_in(sources.HELPERS, sources.PACKAGE)):
        if not file.is_relative_to(sources.PACKAGED_BOOK):
            place = file.relative_to(sources.PACKAGE.parent).as_posix()
            for message, context in _messages_in(file):
                catalogue.add(message, context=context, locations=[(place, None)])  # type: ignore[list-item]
    for name, paragraph in reference.paragraphs():
        catalogue.add(paragraph, context=reference.CONTEXT, auto_comments=[name])
    for message in catalogue:
        message.flags.clear()  # Babel takes the % of "95% of it" for a field
    return catalogue


def _messages_in(file: Path) -> Iterator[tuple[Any, str | None]]:
    if file.suffix == ".js":
        yield from ((message_of(words), None) for words in WORDS.finditer(file.read_text("utf-8")))
    elif method := EXTRACTORS.get(file.suffix):
        yield from ((found[1], found[3]) for found in extract_from_file(method, file))
