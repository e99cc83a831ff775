"""Keeps what a page's kernel was asked and what it answered, so that new prose needs no kernel.

A run serves whole or not at all: an {eval} may change what a later cell sees.
"""

import json
import os
import pickle
import sys
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkstemp
from typing import Any

from nbformat import NotebookNode
from sphinx.environment import BuildEnvironment

from likelihood_book.project import sources
from likelihood_book.reading import kernel

VERSION = 1
TAGS_THAT_MATTER = {"raises-exception", "skip-execution"}


class Diverged(BaseException):
    """The page asks something new. No `except Exception` on the way up may take it for a fault."""


@dataclass
class Run:
    circumstances: str
    language_info: dict[str, Any] = field(default_factory=dict)
    files_read: dict[str, str] = field(default_factory=dict)
    steps: list[tuple[Any, Any]] = field(default_factory=list)  # each a request and its result


def have_changed(files_read: dict[str, str]) -> bool:
    return any(kernel.content_of(file) != content for file, content in files_read.items())


def _file(env: BuildEnvironment, circumstances: str) -> Path:
    return Path(env.doctreedir, "runs", env.docname, f"{circumstances}.pickle")


def circumstances(env: BuildEnvironment, settings: Any) -> str:
    """Changes with what every cell of the page that is being read could depend on."""
    beside = sources.files_beside(Path(env.doc2path(env.docname)))
    rules = [
        settings.execution_timeout,
        settings.execution_allow_errors,
        settings.execution_in_temp,
    ]
    facts = [VERSION, sys.version, env.config.book_code, rules, beside, sources.fingerprint(beside)]
    return sources.digest(repr(facts).encode())[:16]


def kept(env: BuildEnvironment, circumstances: str) -> Run | None:
    if not (file := _file(env, circumstances)).exists():
        return None
    run = pickle.loads(file.read_bytes())
    return None if have_changed(run.files_read) else run


def keep(env: BuildEnvironment, run: Run) -> None:
    file = _file(env, run.circumstances)
    for outdated in file.parent.glob("*.pickle"):
        outdated.unlink()
    sources.write_whole(file, pickle.dumps(run))


def _request(cell: NotebookNode) -> tuple[str, set[str]]:
    return cell.source, TAGS_THAT_MATTER.intersection(cell.metadata.get("tags", []))


class Recorder:
    """Passes requests on to nbclient, which has started a kernel, and notes the results."""

    def __init__(self, client: Any, run: Run) -> None:
        self.client, self.run = client, run
        self.is_sound = True  # or else it may do better another time, and is not kept
        handle, self._log = mkstemp()
        os.close(handle)
        watch = f"__import__({kernel.__name__!r}, fromlist=['*']).log_reading({self._log!r})"
        client.wait_for_reply(client.kc.execute(watch, silent=True))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.client, name)

    def execute_cell(self, cell: NotebookNode, index: int, execution_count: int) -> None:
        self.client.execute_cell(cell, index, execution_count=execution_count)
        if cell.cell_type == "code":
            result = cell.outputs, cell.execution_count, self.client.widget_state
            self.run.steps.append((_request(cell), deepcopy(result)))

    def eval_expression(self, code: str) -> list[NotebookNode]:
        was_sound, self.is_sound = self.is_sound, False
        outputs = self.client.eval_expression(code)
        self.is_sound = was_sound and all("data" in output for output in outputs)
        self.run.steps.append((code, deepcopy(outputs)))
        return outputs

    def finish(self, copies: str | None) -> None:
        """Note the files that were read, less the `copies` and the code, which are known."""
        for line in Path(self._log).read_bytes().splitlines():
            name, content = json.loads(line)
            if name.endswith(".py") and Path(name).is_relative_to(sources.HELPERS):
                continue
            if not (copies and Path(name).resolve().is_relative_to(Path(copies).resolve())):
                self.run.files_read[name] = content
        Path(self._log).unlink()


class Player:
    """Stands in for nbclient, for as long as the page asks what it asked before."""

    code_cells_executed, owns_km = 0, False

    def __init__(self, run: Run) -> None:
        self.run, self._steps = run, iter(run.steps)

    def execute_cell(self, cell: NotebookNode, index: int, execution_count: int) -> None:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count, self.widget_state = self._result(_request(cell))

    def eval_expression(self, code: str) -> list[NotebookNode]:
        return self._result(code)

    def _result(self, request: object) -> Any:
        asked_before, result = next(self._steps, (None, None))
        if request != asked_before:
            raise Diverged
        return result
