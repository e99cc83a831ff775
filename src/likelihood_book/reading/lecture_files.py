"""Reads a chapter's frames from lectures/, after its last cell and while its kernel still runs."""

from pathlib import Path

from docutils import nodes
from myst_parser.mdit_to_docutils.sphinx_ import SphinxRenderer
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from likelihood_book.project import contents, sources
from likelihood_book.project.errors import BookError
from likelihood_book.reading.lecture import frame
from likelihood_book.reading.listed_pages import omitted_files
from likelihood_book.reading.partial import is_left_out
from likelihood_book.reading.patches import in_myst
from likelihood_book.reading.translating import translated

logger = logging.getLogger(__name__)


def _read_frames(app: Sphinx, myst: SphinxRenderer) -> None:
    book, page = Path(app.srcdir), app.env.docname
    file = sources.lecture_file(book, page)
    if not file.is_file() or is_left_out(app.env, page) or file in _page_files(book):
        return
    if myst.document.next_node(frame):
        print(f"Leaving out {file.relative_to(book)}: its chapter has frames of its own")
        return
    try:
        text = file.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise BookError(f"{file.relative_to(book)} is not in UTF-8; save it so") from None
    for node in in_myst.rendered_as_file(myst, translated(app.env, file, text), file):
        if isinstance(node, frame):
            myst.current_node += node
        elif not isinstance(node, nodes.comment | nodes.system_message):
            logger.warning("this stands outside any {frame}, and would not be shown", location=node)


def _page_files(book: Path) -> set[Path]:
    """Some books keep their pages in a folder called lectures."""
    return {page.file for page in contents.pages(book)}


def _report_unread_frames(app: Sphinx, env: BuildEnvironment, _: list[str]) -> None:
    """A chapter that was renamed would otherwise lose its lecture without a word."""
    book = Path(app.srcdir)
    pages = {page.name: page.file for page in contents.pages(book)} | omitted_files(env)
    read = {sources.lecture_file(book, name) for name in pages if pages[name].suffix != ".rst"}
    for file in sorted({*sources.files_in(book / sources.LECTURES)} - read - {*pages.values()}):
        if file.suffix == ".md" and b"{frame}" in file.read_bytes():
            print(f"Leaving out {file.relative_to(book)}: no .md or .ipynb chapter has that name")


def setup(app: Sphinx) -> None:
    app.connect(in_myst.END_OF_PAGE, _read_frames)
    app.connect("env-before-read-docs", _report_unread_frames)
