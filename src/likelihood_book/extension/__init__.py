"""The Sphinx extension: reads each page once, into a tree that serves site, PDFs and slides."""

from typing import Any

from sphinx.application import Sphinx

from helpers import language
from likelihood_book.editions.notebooks import edition as notebooks_edition
from likelihood_book.editions.pdf import builder as pdf_builder
from likelihood_book.editions.slides import builder as slides_builder
from likelihood_book.editions.slides import site as slides_site
from likelihood_book.editions.web import (
    japanese,
    languages,
    moved,
    pages,
    previews,
    progress,
    search,
    unused,
)
from likelihood_book.reading import (
    anchors,
    cells,
    citations,
    coaching,
    code_cells,
    execution,
    gates,
    glossary,
    lecture,
    lecture_files,
    listed_pages,
    mathematics,
    partial,
    plotly_figures,
    prose,
    references,
    rewriting,
    statements,
    strictness,
    translating,
    without_solutions,
)
from likelihood_book.reading.patches import for_speed, in_kernels, in_myst, in_sphinx
from likelihood_book.typesetting.katex import writing as katex_writing
from likelihood_book.typesetting.latex import builder as latex_builder

READING = [
    *(in_sphinx, in_myst, in_kernels, for_speed),
    *(strictness, listed_pages, execution, rewriting, partial, without_solutions),
    *(statements, prose, mathematics, references, cells, citations, glossary, lecture, coaching),
    *(lecture_files, anchors, gates, plotly_figures, code_cells, translating),
]
EDITIONS = [
    *(katex_writing, moved, unused, pages, languages, japanese, progress, search, previews),
    *(latex_builder, pdf_builder, slides_site, slides_builder, notebooks_edition),
]


def setup(app: Sphinx) -> dict[str, Any]:
    if app.config.overrides.get("language") != language.current():
        language.set_language(language.ENGLISH)  # `jupyter-book build` may have inherited another
    app.add_config_value("book_subtitle", "", "")
    app.add_config_value("comments_config", {}, "")  # Jupyter Book sets it for a default extension
    for module in [*READING, *EDITIONS]:
        module.setup(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
