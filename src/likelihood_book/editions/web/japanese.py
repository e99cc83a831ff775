"""Marks Japanese as Japanese."""

import re

from docutils import nodes
from sphinx.application import Sphinx

from likelihood_book.editions.web import SITE_ONLY
from likelihood_book.project import site
from likelihood_book.project.type_settings import KANA_AND_KANJI

JAPANESE = re.compile(f"([{KANA_AND_KANJI}][{KANA_AND_KANJI}\u3001-\u303f\uff01-\uff65]*)")


def _mark_japanese(app: Sphinx, document: nodes.document, _: str) -> None:
    """So that a browser picks Japanese shapes for kanji, and a screen reader a Japanese voice."""
    for text in list(document.findall(nodes.Text)):
        parts = JAPANESE.split(text)
        if len(parts) > 1 and not isinstance(text.parent, nodes.FixedTextElement | nodes.math):
            marked = [
                nodes.inline("", part, classes=["language-ja"]) if k % 2 else nodes.Text(part)
                for k, part in enumerate(parts)
            ]
            text.parent.replace(text, marked)


def setup(app: Sphinx) -> None:
    site.connect(app, "doctree-resolved", _mark_japanese, priority=SITE_ONLY)
