"""Runs the pages: in the right environment, whenever they have changed, and failing clearly."""

import os
from pathlib import Path
from typing import Any

from docutils import nodes
from myst_nb.core.execute.base import ExecutionError
from myst_nb.core.read import MystMetadataParsingError
from myst_nb.core.render import strip_ansi
from myst_nb.sphinx_ import Parser
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat.reader import NotJSONError
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from helpers.display import BUILD_VARIABLE
from helpers.figures.expressions.advice import ADVICE, MISUSED
from likelihood_book.project import sources, type_settings
from likelihood_book.project.errors import BookError
from likelihood_book.reading import kernel, launching, runs
from likelihood_book.reading.patches import in_kernels
from likelihood_book.reading.widgets import WidgetError


def is_notebook(text: str) -> bool:
    """Whether `text` is that of an .ipynb file, or MyST with cells to run."""
    is_json = text.startswith("{") and '"cell_type"' in text
    return is_json or (text.startswith("---") and "{code-cell}" in text)


def _has_cells(file: Path) -> bool:
    return is_notebook(file.read_text("utf-8-sig", "replace"))


class NotebookParser(Parser):
    def parse(self, inputstring: str, document: nodes.document) -> None:
        env = document.settings.env
        page = env.doc2path(env.docname, False)
        try:
            super().parse(inputstring, document)
        except (ExecutionError, DeadKernelError, WidgetError) as error:
            line = in_kernels.line_of_last_cell(document)
            raise BookError(f"{page}:{line}: the cell failed: {_cause(error)}") from None
        except (NotJSONError, MystMetadataParsingError) as error:
            raise BookError(f"{page}: not a valid notebook: {error}") from None


def _cause(error: BaseException) -> str:
    cause = error.__cause__ or error
    if isinstance(cause, CellExecutionError):
        advice = f". {ADVICE}" if MISUSED.search(cause.evalue) else ""
        return f"{cause.ename}: {strip_ansi(cause.evalue)}{advice}"
    return str(cause).partition("\n")[0]


def _prepare_kernels(_: Sphinx, config: Config) -> None:
    os.environ[BUILD_VARIABLE] = "1"
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # the cores go to pages, which run side by side
    config.nb_kernel_rgx_aliases = {".*": "python3"}  # whichever kernel a notebook was saved with
    config.book_code = sources.code_fingerprint() + sources.packages_fingerprint()


def _fingerprint(env: BuildEnvironment, page: str) -> str:
    file = Path(env.doc2path(page))
    lecture = sources.lecture_file(Path(env.srcdir), page)
    texts = [file, lecture, *sources.catalogues_of(Path(env.srcdir), file, lecture)]
    texts.append(type_settings.file("toml"))  # which says how a glossary is read
    return sources.fingerprint([*texts, *(sources.files_beside(file) if _has_cells(file) else [])])


def _remember_source(app: Sphinx, page: str, _: list[str]) -> None:
    app.env.metadata[page]["fingerprint"] = _fingerprint(app.env, page)


def _remember_inclusions(app: Sphinx, _: nodes.document) -> None:
    files = (str(app.srcdir / name) for name in app.env.dependencies.get(app.env.docname, []))
    read = app.env.metadata[app.env.docname].setdefault("files_read", {})
    read.update({file: kernel.content_of(file) for file in files})


def _was_read_in_vain(env: BuildEnvironment, page: str) -> bool:
    """Whether its tree comes from a build that then failed or was stopped."""
    tree, known = (Path(env.doctreedir, name) for name in (f"{page}.doctree", sources.ENVIRONMENT))
    return not tree.exists() or tree.stat().st_mtime_ns > known.stat().st_mtime_ns


def _edited_pages(_: Sphinx, env: BuildEnvironment, *__: Any) -> list[str]:
    """Sphinx goes by dates, and so misses a page edited while it ran, or edited data."""
    known = env.found_docs & set(env.all_docs)
    return [
        page
        for page in known
        if env.metadata[page].get("fingerprint") != _fingerprint(env, page)
        or _was_read_in_vain(env, page)
        or runs.have_changed(env.metadata[page].get("files_read", {}))
    ]


def _prepare_to_run(_: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    pages.sort(key=lambda page: -Path(env.doc2path(page)).stat().st_size)
    files = (Path(env.doc2path(page)) for page in pages)
    launching.start_template([file for file in files if _has_cells(file)])
    if len(pages) > 1 or not env.all_docs:
        # The first import builds a font cache and says so, which in a kernel would be a warning.
        import matplotlib.font_manager  # noqa: F401


def setup(app: Sphinx) -> None:
    app.add_config_value("book_code", "", "env")  # when this changes, every page runs again
    app.add_source_parser(NotebookParser, override=True)
    app.connect("config-inited", _prepare_kernels)
    app.connect("source-read", _remember_source)
    app.connect("env-get-outdated", _edited_pages)
    app.connect("env-before-read-docs", _prepare_to_run)
    app.connect("env-updated", launching.stop_template)
    app.connect("doctree-read", _remember_inclusions, priority=900)
