"""Writes each page's notebook into the site's downloads, as the page itself is written."""

import html
import json
from pathlib import Path
from typing import Any
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import nbformat
from docutils import nodes
from nbformat.v4 import new_markdown_cell, new_notebook
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from helpers.language import N_, _, filled
from helpers.questions.question import in_the_notebook
from likelihood_book.editions.notebooks import places
from likelihood_book.editions.notebooks.cells import HOW_TO_USE, Cells, folded_cell
from likelihood_book.editions.notebooks.install import install_cell
from likelihood_book.editions.notebooks.names import notebook_name
from likelihood_book.project import addresses, site
from likelihood_book.reading.code_cells import code_cells
from likelihood_book.reading.partial import is_left_out

ARCHIVE = "notebooks.zip"
INSTALL = N_("Run this first. It installs the book's library, helpers, unless you have it already")
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
    "likelihood_book": {"version": 1},
}


def _write(app: Sphinx, document: nodes.document, page: str) -> None:
    if is_left_out(app.env, page):
        return
    content = Cells(app.env, page, document)
    cells = list(content.cells)
    if any("figure" in cell.metadata.get("tags", ()) for cell in cells):
        cells.insert(0, new_markdown_cell(_(HOW_TO_USE)))
    if any(cell.cell_type == "code" for cell in cells):
        install = install_cell(app.config.html_context["package"])
        cells.insert(0, folded_cell(_(INSTALL), install))
    for position, cell in enumerate(cells):
        if not cell.id.startswith(places.PREFIX):
            cell.id = f"cell-{position}"  # random ids would change the file at every build
    for question, number, cell in content.answers:
        if question["html"] == in_the_notebook():
            question["html"] = _directions(app, page, number, cell.id)
    file = Path(app.outdir, "downloads", notebook_name(page))
    file.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata=METADATA), file)
    # A page that is read from a disk can load a script, but can neither fetch nor download a file.
    script = f"document.currentScript.dataset.notebook = {json.dumps(file.read_text('utf-8'))};"
    file.with_suffix(".ipynb.js").write_text(script, "utf-8")


def _on_binder(name: str) -> str:
    """Where postBuild builds a notebook."""
    return f"_build/{addresses.folder()}notebooks/{name}"


def _directions(app: Sphinx, page: str, number: str, cell: str) -> str:
    """Where to answer an exercise that the site cannot check."""
    name = notebook_name(page)
    download = relative_uri(app.builder.get_target_uri(page), f"downloads/{quote(name)}")
    save = _("download it")
    links = f'<a href="{download}" download>{html.escape(save)}</a>'
    if repository := app.config.html_context["source"]:
        place = f"{_on_binder(name)}#cell-id={cell}"
        binder = html.escape(addresses.binder(app.config.book_binder_url, repository, place))
        launch = f'<a href="{binder}">' + html.escape(_("open it on Binder")) + "</a>"
        links = filled(_("{launch}, or {save}"), html.escape, launch=launch, save=links)
    where = _("Check your answer under Exercise {number} in the notebook: {links}.")
    return f'<p class="answer-note">{filled(where, html.escape, number=number, links=links)}</p>'


def _add_links(app: Sphinx, page: str, _: str, context: dict[str, Any], document: Any) -> None:
    if document is None or not code_cells(document):
        return
    name = notebook_name(page)
    context["notebook"] = context["pathto"](f"downloads/{name}", True)
    context["all_notebooks"] = context["pathto"](f"downloads/{ARCHIVE}", True)
    if repository := context["source"]:
        hub = app.config.book_binder_url
        context["binder"] = addresses.binder(hub, repository, _on_binder(name))


def _write_archive(app: Sphinx) -> None:
    folder = Path(app.outdir, "downloads")
    with ZipFile(folder / ARCHIVE, "w") as archive:
        for file in sorted(folder.glob("*.ipynb")):
            entry = ZipInfo(f"notebooks/{file.name}")
            archive.writestr(entry, file.read_bytes(), ZIP_DEFLATED, compresslevel=1)


def setup(app: Sphinx) -> None:
    app.add_config_value("book_binder_url", "", "html")
    app.connect("doctree-read", places.note_cell_ids, priority=900)
    site.connect(app, "doctree-resolved", _write, priority=900)
    app.connect("html-page-context", _add_links)
    site.when_written(app, _write_archive)
