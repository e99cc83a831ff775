"""What Sphinx offers no event or setting for."""

import logging
from copy import copy
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.environment import BuildEnvironment
from sphinx.transforms import ApplySourceWorkaround, SphinxTransformer
from sphinx.util.logging import NAMESPACE, WarningStreamHandler

from likelihood_book.reading import rewriting
from likelihood_book.reading.patches import replace


def note_term(env: BuildEnvironment, term: str, heading: nodes.term) -> None:
    """Only the {glossary} directive can make a target for {term} in the ordinary way."""
    standard: Any = env.get_domain("std")
    standard._note_term(term, heading["ids"][0], location=heading)


def filter_warnings(sieve: logging.Filter) -> None:
    """Sphinx has no event for a warning."""
    for handler in logging.getLogger(NAMESPACE).handlers:
        if isinstance(handler, WarningStreamHandler):
            handler.addFilter(sieve)


def apply_post_transforms(builder: Builder, document: nodes.document, page: str) -> None:
    """As the environment does, but without the event on which other editions write the page."""
    before = copy(builder.env.temp_data)
    builder.env.temp_data["docname"] = page
    transformer = SphinxTransformer(document)
    transformer.set_environment(builder.env)
    transformer.add_transforms(builder.app.registry.get_post_transforms())
    transformer.apply_transforms()
    builder.env.temp_data = before


def _write_stale_pages(builder: Builder, _: object, pages: list[str], method: Any) -> None:
    """Sphinx goes by dates, and does not know what one page shows of another."""
    stale = [page for page in pages if rewriting.is_stale(builder.app, page)]
    Builder.write(builder, None if method == "all" else stale, stale, method)


def setup(_: Sphinx) -> None:
    replace(
        (StandaloneHTMLBuilder, "write", _write_stale_pages),
        (StandaloneHTMLBuilder, "allow_parallel", False),  # V8 does not survive a fork
        (StandaloneHTMLBuilder, "search", False),  # the site has its own
        (StandaloneHTMLBuilder, "_get_translations_js", lambda _: ""),  # it needs doctools.js
        # It serves Sphinx's own translations, and would take each picture's line away.
        (ApplySourceWorkaround, "apply", lambda _: None),
    )
