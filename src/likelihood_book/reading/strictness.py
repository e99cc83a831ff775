"""Makes every warning fail the build, and go on failing it until it is mended."""

import logging
import os
import re
from collections import defaultdict

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxParallelError
from sphinx.util.console import strip_colors
from sphinx.util.logging import getLogger

from likelihood_book.project.errors import BookError
from likelihood_book.reading.patches import in_sphinx
from likelihood_book.reading.references import MISTYPED

logger = getLogger(__name__)
ABSENT_TARGET = re.compile(
    "undefined label|equation not found|term not in glossary|unknown document|"
    "reference target not found|could not find bibtex key|could not open bibtex file"
)


class Problems(logging.Filter):
    def __init__(self, app: Sphinx) -> None:
        super().__init__()
        self.app = app
        self.found: list[str] = []

    def filter(self, record: logging.LogRecord) -> bool:
        text = strip_colors(record.getMessage()).replace(f"{self.app.srcdir}{os.sep}", "")
        text = re.sub(r"(WARNING|ERROR|CRITICAL): ", "", text, count=1).strip()
        if self.app.config.book_only and "nonexisting document" in text:
            return False
        is_mistyped = getattr(record, "type", "") == MISTYPED
        if self.app.config.book_only and not is_mistyped and ABSENT_TARGET.search(text):
            print(f"Not in this build: {text}")
            return False
        self.found.append(text)
        return True

    def fail(self, _: Sphinx, error: Exception | None) -> None:
        """Sphinx then forgets what it has read, and so warns again in the next build.

        A writer's crash gives way to the warnings, one of which is its likely cause.
        """
        if self.found and not isinstance(error, BookError | SphinxParallelError):
            raise BookError("\n".join(dict.fromkeys(self.found)))


def _note_labels(app: Sphinx, document: nodes.document) -> None:
    footnotes = {name for note in document.findall(nodes.footnote) for name in note["names"]}
    labels = {name for name, explicit in document.nametypes.items() if explicit} - footnotes
    equations = app.env.domaindata["math"]["objects"]
    labels |= {label for label, (page, _) in equations.items() if page == app.env.docname}
    app.env.metadata[app.env.docname]["labels"] = sorted(labels)


def _refuse_shared_labels(_: Sphinx, env: BuildEnvironment) -> None:
    """Sphinx misses a label that two pages share when different workers have read them."""
    owners = defaultdict(list)
    for page in sorted(env.found_docs):
        for label in env.metadata[page].get("labels", []):
            owners[label].append(str(env.doc2path(page, False)))
    for label, pages in owners.items():
        if len(pages) > 1:
            logger.warning(f"{' and '.join(pages)} both define the label {label}")


def setup(app: Sphinx) -> None:
    problems = Problems(app)
    in_sphinx.filter_warnings(problems)
    app.connect("doctree-read", _note_labels)
    app.connect("env-check-consistency", _refuse_shared_labels)
    app.connect("build-finished", problems.fail, priority=900)
