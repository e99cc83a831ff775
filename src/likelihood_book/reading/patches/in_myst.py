"""How MyST turns a page's text and outputs into a tree."""

import logging
from pathlib import Path
from typing import Any

import myst_nb.sphinx_
from docutils import nodes
from myst_nb.core.nb_to_tokens import notebook_to_tokens
from myst_nb.core.render import NbElementRenderer, strip_ansi
from myst_parser.mdit_to_docutils.sphinx_ import SphinxRenderer
from nbformat import NotebookNode
from sphinx.application import Sphinx

from likelihood_book.reading import translating
from likelihood_book.reading.patches import replace

END_OF_PAGE = "myst-end-of-page"  # an event, whose handlers are given the renderer
_render_finalise = SphinxRenderer._render_finalise
_heading_target = SphinxRenderer.generate_heading_target
_render_stderr = NbElementRenderer.render_stderr


def _stderr_with_its_text(
    renderer: Any, output: NotebookNode, metadata: dict[str, Any], cell: int, line: int
) -> list[nodes.Element]:
    """myst-nb's warning says only that there was some."""
    rule = renderer.renderer.get_cell_level_config("output_stderr", metadata, line=line)
    if rule not in {"show", "remove"} and "remove-stderr" not in metadata.get("tags", []):
        text = strip_ansi(output["text"]).strip()
        renderer.logger.warning(f"the cell wrote to stderr: {text}", subtype="stderr", line=line)
        if recorder := getattr(renderer.renderer.nb_client, "_client", None):
            recorder.is_sound = False
        quietly = {"output_stderr": "remove" if rule == "remove-warn" else "show"}
        metadata = {**metadata, "mystnb": {**metadata.get("mystnb", {}), **quietly}}
    return _render_stderr(renderer, output, metadata, cell, line)


def _tokens_of_every_cell(notebook: NotebookNode, parser: Any, env: Any, logger: Any) -> Any:
    """myst-nb runs a removed cell too late for an {eval}, and drops a raw cell without a word."""
    notebook.metadata.pop("widgets", None)  # or myst-nb would add scripts from another host
    # Only a notebook that names a kernel is marked as one in Sphinx's records.
    notebook.metadata.setdefault("kernelspec", {"name": "python3", "display_name": "Python 3"})
    for number, cell in enumerate(notebook.cells, 1):
        tags = cell.metadata.get("tags", [])
        kept = [tag for tag in tags if tag not in {"remove-cell", "remove_cell"}]
        has_format = cell.metadata.get("raw_mimetype") or cell.metadata.get("format")
        if cell.cell_type == "code" and kept != tags:
            cell.metadata["tags"] = [*kept, "remove-input", "remove-output"]
        elif cell.cell_type == "raw" and cell.source.strip() and kept == tags and not has_format:
            logger.warning(f"cell {number} is raw, in no format; make it Markdown or remove it")
    return notebook_to_tokens(notebook, parser, env, logger)


def _keep_outputs_out_of_the_site(app: Sphinx) -> None:
    """myst-nb keeps whole notebooks beside the site, which for a translation is within another."""
    env: Any = app.env
    folder = Path(app.doctreedir).parent.resolve() / "jupyter_execute"
    env.mystnb_config = env.mystnb_config.copy(output_folder=str(folder))


def _steady_label(renderer: SphinxRenderer) -> str:
    """MyST labels a bare amsmath equation at random, which would change its address each time."""
    env = renderer.sphinx_env
    return f"{nodes.make_id(env.docname)}-{env.new_serialno('amsmath') + 1}"


def _english_target(myst: SphinxRenderer, token: Any, level: int, node: Any, title: Any) -> None:
    """MyST makes a heading's address of its words, and a translation must have the same one."""
    english = translating.english_heading(myst.sphinx_env, token.children[0].content)
    _heading_target(myst, token, level, node, nodes.title("", english) if english else title)


def _announce_end_of_page(renderer: SphinxRenderer) -> None:
    """Sphinx's own events come after the page's kernel has stopped."""
    renderer.sphinx_env.events.emit(END_OF_PAGE, renderer)
    _render_finalise(renderer)


def rendered_as_file(renderer: SphinxRenderer, text: str, file: Path) -> list[nodes.Node]:
    """As {include} does it, but that is a line out, and myst-nb's warnings would name the page."""

    def relocate(record: Any) -> bool:
        if isinstance(record.location, tuple):
            record.location = f"{file}:{record.location[1]}"
        return True

    document, holder = renderer.document, nodes.container()
    page = document["source"]
    log = logging.getLogger(f"sphinx.mystnb-{renderer.sphinx_env.docname}")

    def attribute_to(source: str) -> None:
        document["source"] = document.current_source = source
        vars(document.reporter).update(
            source=source, get_source_and_line=lambda n=None: (source, n)
        )

    attribute_to(str(file))
    log.addFilter(relocate)
    with renderer.current_node_context(holder):
        renderer.nested_render_text(text, 0)
    log.removeFilter(relocate)
    attribute_to(page)
    return holder.children


def setup(app: Sphinx) -> None:
    app.add_event(END_OF_PAGE)
    replace(
        (NbElementRenderer, "render_stderr", _stderr_with_its_text),
        (myst_nb.sphinx_, "notebook_to_tokens", _tokens_of_every_cell),
        (SphinxRenderer, "generate_heading_target", _english_target),
        (SphinxRenderer, "_random_label", _steady_label),
        (SphinxRenderer, "_render_finalise", _announce_end_of_page),
    )
    app.connect("builder-inited", _keep_outputs_out_of_the_site, priority=600)
