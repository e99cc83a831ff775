"""A page's language: its fixed words, those of Sphinx's extensions, and links to its alternates."""

import json
from html import escape
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from helpers.language import ENGLISH, N_, current, gettext, tag
from likelihood_book.project import alternates, site

# sphinx-copybutton has its own translations, but for few languages.
COPY_BUTTON = [N_("Copy"), N_("Copy to clipboard"), N_("Copied!"), N_("Failed to copy")]


def _in_a_template(message: str) -> str:
    """Sphinx's templates escape nothing, and write attributes in double quotes."""
    return escape(gettext(message), quote=False).replace('"', "&quot;")


def _add_to_page(app: Sphinx, page: str, _: str, context: dict[str, Any], __: Any) -> None:
    context.update(_=_in_a_template, language_code=current(), language_tag=tag())
    context["alternates"] = alternates.of(app.config, f"{page}.html")


def _translate_copy_button(app: Sphinx) -> None:
    file = Path(app.outdir, "_static", "copybutton.js")
    if current() != ENGLISH and file.exists():
        script = file.read_text("utf-8")
        for message in COPY_BUTTON:
            script = script.replace(f"'{message}'", json.dumps(gettext(message)))
        file.write_text(script, "utf-8")


def setup(app: Sphinx) -> None:
    app.add_config_value("book_languages", [], "html")  # all those that the site has
    app.connect("html-page-context", _add_to_page)
    site.when_written(app, _translate_copy_button)
