"""Every place where the book changes Sphinx or myst-nb from inside, or reads their private state.

pyproject.toml pins their versions for this module's sake. Check each patch when raising a pin.
"""

import logging
import os
import shutil
import signal
import time
from copy import copy
from functools import cache, partial, partialmethod
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import myst_nb.sphinx_
import pybtex.plugin
import sphinx.builders
from docutils import nodes
from myst_nb.core.execute.inline import ModifiedNotebookClient, NotebookClientInline
from myst_nb.core.nb_to_tokens import notebook_to_tokens
from myst_nb.core.render import NbElementRenderer, strip_ansi
from myst_parser.mdit_to_docutils.sphinx_ import SphinxRenderer
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.domains.std import StandardDomain
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransformer
from sphinx.util.logging import NAMESPACE, WarningStreamHandler

from likelihood_book.project import sources
from likelihood_book.reading import launching, rewriting, runs, translating, tree
from likelihood_book.reading.widgets import stills

END_OF_PAGE = "myst-end-of-page"  # an event, whose handlers are given the renderer
_render_finalise = SphinxRenderer._render_finalise
_heading_target = SphinxRenderer.generate_heading_target
_start_client = NotebookClientInline.start_client
_close_client = NotebookClientInline.close_client
_code_cell_outputs = NotebookClientInline.code_cell_outputs
_render_stderr = NbElementRenderer.render_stderr
_read_doc = Builder.read_doc
_resolve_numref = StandardDomain._resolve_numref_xref
STOPS = (signal.SIGINT, signal.SIGTERM)
AFRESH = "book_runs_afresh"


def line_of_last_cell(document: nodes.document) -> int:
    """myst-nb's error does not say which cell failed."""
    client = document["nb_renderer"].renderer.nb_client
    return client.cell_line(client._last_cell_executed)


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


def _kernel_manager(_: object) -> Any:
    """myst-nb has no setting for how a kernel starts."""
    return launching.kernel_manager()


def _dealt_out(pages: list[str], workers: int) -> list[list[str]]:
    """Sphinx would give each worker a run of neighbours, and the longest pages come first."""
    return [pages[worker::workers] for worker in range(workers)]


def _start_or_replay(client: Any, app: Sphinx) -> None:
    """myst-nb's own cache knows nothing of {eval}, nor of the files that cells read."""
    env = app.env
    circumstances = runs.circumstances(env, client.nb_config)
    if AFRESH not in env.temp_data and (run := runs.kept(env, circumstances)):
        client._client, client._time_start = runs.Player(run), time.perf_counter()
        client._tmp_path = client._cell_error = client._exc_string = None
        client._last_cell_executed = -1
        client.notebook.metadata["language_info"] = run.language_info
    else:
        print(f"Running {env.doc2path(env.docname, False)}", flush=True)  # a log would come late
        client._handlers = {s: signal.signal(s, partial(_stop_now, client)) for s in STOPS}
        _start_among_copies(client)
        run = runs.Run(circumstances, client.notebook.metadata["language_info"])
        client._client = runs.Recorder(client._client, run)
    env.metadata[env.docname]["files_read"] = run.files_read


def _close_and_keep(client: Any, kind: type | None, *error: Any, app: Sphinx) -> None:
    if isinstance(recorder := client._client, runs.Recorder):
        recorder.finish(client._tmp_path)
        if recorder.is_sound and not kind and not client._cell_error:
            runs.keep(app.env, recorder.run)
        # Asked to shut down, ipykernel now and then prints a traceback from its closing sockets.
        recorder.client.shutdown_kernel = "immediate"
    _close_client(client, kind, *error)
    for number, handler in getattr(client, "_handlers", {}).items():
        signal.signal(number, handler)


def _stop_now(client: Any, number: int, _: object) -> None:
    """An exception in the middle of nbclient's event loop ends in tracebacks from its sockets."""
    try:
        if client._tmp_path:
            shutil.rmtree(client._tmp_path, ignore_errors=True)
        client._client.km.provisioner.process.kill()
        client._client.km.cleanup_connection_file()
    finally:  # even if the kernel has not got so far
        os._exit(128 + number)


def _read_again_if_diverged(builder: Builder, page: str, **options: bool) -> None:
    """Only reading a page shows what it asks of its kernel, and Sphinx cannot take that back."""
    try:
        return _read_doc(builder, page, **options)
    except runs.Diverged:
        builder.events.emit("env-purge-doc", builder.env, page)
        builder.env.clear_doc(page)
        builder.env.ref_context.clear()
        builder.env.temp_data = {AFRESH: True}
    return _read_doc(builder, page, **options)


def _write_stale_pages(builder: Builder, _: object, pages: list[str], method: Any) -> None:
    """Sphinx goes by dates, and does not know what one page shows of another."""
    stale = [page for page in pages if rewriting.is_stale(builder.app, page)]
    Builder.write(builder, None if method == "all" else stale, stale, method)


def _note_targets(app: Sphinx, document: nodes.document) -> None:
    """For _numref_from_notes. Of a container, Sphinx also wants to know what it holds."""
    app.env.metadata[app.env.docname]["targets"] = {
        name: (type(node), node["ids"])
        for name, node in document.ids.items()
        if isinstance(node, nodes.section | nodes.figure | tree.statement)
    }


def _numref_from_notes(domain: StandardDomain, env: Any, *link: Any) -> nodes.Element | None:
    """Sphinx would load a whole page for each {numref}, to learn only the kind of its target."""
    page, anchor = domain.anonlabels.get(link[3], ("", ""))
    if noted := env.metadata.get(page, {}).get("targets", {}).get(anchor):
        kind, ids = noted
        env = copy(env)
        env.get_doctree = lambda _: SimpleNamespace(ids={anchor: kind(ids=ids)})
    return _resolve_numref(domain, env, *link)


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


def _start_among_copies(client: Any) -> None:
    """A page runs in a temporary folder, to keep its own clean, but must still find its data."""
    _start_client(client)
    for file in sources.files_beside(client.path) if client._tmp_path else []:
        copy = Path(client._tmp_path, file.relative_to(client.path.parent))
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def _outputs_with_stills(client: Any, cell: int) -> tuple[int | None, list[NotebookNode]]:
    """What a widget shows is known only to the client that runs the page."""
    count, outputs = _code_cell_outputs(client, cell)
    return count, stills(outputs, client._client.widget_state)


def _keep_no_widgets(_: object) -> None:
    """For a notebook with widgets, myst-nb would add two scripts from another host to the page."""


def _tokens_of_every_cell(notebook: NotebookNode, parser: Any, env: Any, logger: Any) -> Any:
    """myst-nb runs a removed cell too late for an {eval}, and drops a raw cell without a word."""
    notebook.metadata.pop("widgets", None)  # see _keep_no_widgets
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
    for owner, name, replacement in [
        (ModifiedNotebookClient, "create_kernel_manager", _kernel_manager),
        (NotebookClientInline, "start_client", partialmethod(_start_or_replay, app=app)),
        (NotebookClientInline, "close_client", partialmethod(_close_and_keep, app=app)),
        (NbElementRenderer, "render_stderr", _stderr_with_its_text),
        (StandaloneHTMLBuilder, "write", _write_stale_pages),
        (StandaloneHTMLBuilder, "allow_parallel", False),  # V8 does not survive a fork
        (StandaloneHTMLBuilder, "search", False),  # the site has its own
        (StandaloneHTMLBuilder, "_get_translations_js", lambda _: ""),  # it needs doctools.js
        (StandardDomain, "_resolve_numref_xref", _numref_from_notes),
        # For each citation style, pybtex would go through every installed package again.
        (pybtex.plugin, "entry_points", cache(pybtex.plugin.entry_points)),
        (sphinx.builders, "make_chunks", _dealt_out),
        (Builder, "read_doc", _read_again_if_diverged),
        (NotebookClientInline, "code_cell_outputs", _outputs_with_stills),
        (NotebookClientInline, "finalise_client", _keep_no_widgets),
        (myst_nb.sphinx_, "notebook_to_tokens", _tokens_of_every_cell),
        (SphinxRenderer, "generate_heading_target", _english_target),
        (SphinxRenderer, "_random_label", _steady_label),
        (SphinxRenderer, "_render_finalise", _announce_end_of_page),
    ]:
        getattr(owner, name)  # fails if a new version has renamed it
        setattr(owner, name, replacement)
    app.connect("builder-inited", _keep_outputs_out_of_the_site, priority=600)
    app.connect("doctree-read", _note_targets, priority=950)
    # It keeps nothing while pages are read, but does not say so, and pages would run one by one.
    numbering = app.extensions["sphinx_multitoc_numbering"]
    numbering.parallel_read_safe = numbering.parallel_write_safe = True
