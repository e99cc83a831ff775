"""Gives a language's pages its style sheet, and marks the words that are in another language.

A browser then picks Japanese shapes for kanji, and a screen reader the right voice.
"""

import re

from docutils import nodes
from sphinx.application import Sphinx

from helpers import language
from likelihood_book.editions.web import SITE_ONLY
from likelihood_book.project import site, type_settings
from likelihood_book.project.type_settings import KANA_AND_KANJI

JAPANESE = re.compile(f"([{KANA_AND_KANJI}][{KANA_AND_KANJI}\u3001-\u303f\uff01-\uff65]*)")
ENGLISH_BESIDE_A_TERM = re.compile(r"(?<=（)((?=[^）]*[a-z]{3})[\w ,.'’–-]+)(?=）)", re.ASCII)


def _add_styles(app: Sphinx) -> None:
    if styles := type_settings.text("css"):
        site.write_static(app, "type.css", styles)
        app.add_css_file("type.css", priority=900)


def _mark_foreign(app: Sphinx, document: nodes.document, _: str) -> None:
    is_english = language.current() == language.ENGLISH
    foreign, code = (JAPANESE, "ja") if is_english else (ENGLISH_BESIDE_A_TERM, language.ENGLISH)
    for work in [] if is_english else document.findall(nodes.citation):
        work["classes"].append(f"language-{code}")
    for text in list(document.findall(nodes.Text)):
        parts = foreign.split(text)
        if len(parts) > 1 and not isinstance(text.parent, nodes.FixedTextElement | nodes.math):
            marked = [
                nodes.inline("", part, classes=[f"language-{code}"]) if k % 2 else nodes.Text(part)
                for k, part in enumerate(parts)
            ]
            text.parent.replace(text, marked)


def setup(app: Sphinx) -> None:
    site.connect(app, "builder-inited", _add_styles, priority=900)
    site.connect(app, "doctree-resolved", _mark_foreign, priority=SITE_ONLY)
