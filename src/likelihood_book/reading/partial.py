"""Builds of a few pages. The others keep their titles and labels, so that numbers stay true."""

from pathlib import Path

import nbformat
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from helpers.language import N_, _
from likelihood_book.reading import titles

NOTICE = N_("This page was left out of this build.")


def is_left_out(env: BuildEnvironment, page: str) -> bool:
    return bool(env.metadata[page].get("left_out"))


def _stand_in(file: Path) -> str:
    labels, title = titles.heading(file)
    if file.suffix == ".rst":
        targets = "".join(f".. _{label}:\n\n" for label in labels)
        return f"{targets}{title}\n{'==' * len(title)}\n\n{_(NOTICE)}\n"
    text = "".join(f"({label})=\n" for label in labels) + f"# {title}\n\n{_(NOTICE)}\n"
    if file.suffix == ".ipynb":
        cells, not_run = [nbformat.v4.new_markdown_cell(text)], {"execution_mode": "off"}
        return nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata={"mystnb": not_run}))
    return text


def _leave_out(app: Sphinx, page: str, source: list[str]) -> None:
    only = app.config.book_only
    # Citations resolve only if the list of references is read.
    if only and page not in only and "```{bibliography}" not in source[0]:
        source[0] = _stand_in(Path(app.env.doc2path(page)))
        app.env.metadata[page].update(left_out=True, orphan=True)


def setup(app: Sphinx) -> None:
    app.add_config_value("book_only", [], "env")
    app.connect("source-read", _leave_out)
