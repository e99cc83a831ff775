"""How myst-nb starts, uses and stops a page's kernel."""

import os
import shutil
import signal
import time
from functools import partial, partialmethod
from pathlib import Path
from typing import Any

from docutils import nodes
from myst_nb.core.execute.inline import ModifiedNotebookClient, NotebookClientInline
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.builders import Builder

from likelihood_book.project import sources
from likelihood_book.reading import launching, runs
from likelihood_book.reading.patches import replace
from likelihood_book.reading.widgets import stills

_start_client = NotebookClientInline.start_client
_close_client = NotebookClientInline.close_client
_code_cell_outputs = NotebookClientInline.code_cell_outputs
_read_doc = Builder.read_doc
STOPS = (signal.SIGINT, signal.SIGTERM)
AFRESH = "book_runs_afresh"


def line_of_last_cell(document: nodes.document) -> int:
    """myst-nb's error does not say which cell failed."""
    client = document["nb_renderer"].renderer.nb_client
    return client.cell_line(client._last_cell_executed)


def _kernel_manager(_: object) -> Any:
    """myst-nb has no setting for how a kernel starts."""
    return launching.kernel_manager()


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


def _start_among_copies(client: Any) -> None:
    """A page runs in a temporary folder, to keep its own clean, but must still find its data."""
    _start_client(client)
    for file in sources.files_beside(client.path) if client._tmp_path else []:
        copy = Path(client._tmp_path, file.relative_to(client.path.parent))
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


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


def _outputs_with_stills(client: Any, cell: int) -> tuple[int | None, list[NotebookNode]]:
    """What a widget shows is known only to the client that runs the page."""
    count, outputs = _code_cell_outputs(client, cell)
    return count, stills(outputs, client._client.widget_state)


def _keep_no_widgets(_: object) -> None:
    """For a notebook with widgets, myst-nb would add two scripts from another host to the page."""


def setup(app: Sphinx) -> None:
    replace(
        (ModifiedNotebookClient, "create_kernel_manager", _kernel_manager),
        (NotebookClientInline, "start_client", partialmethod(_start_or_replay, app=app)),
        (NotebookClientInline, "close_client", partialmethod(_close_and_keep, app=app)),
        (NotebookClientInline, "code_cell_outputs", _outputs_with_stills),
        (NotebookClientInline, "finalise_client", _keep_no_widgets),
        (Builder, "read_doc", _read_again_if_diverged),
    )
