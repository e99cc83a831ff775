"""A student with a notebook and a kernel, who runs cells, edits them and fills in answers."""

import re
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import nbformat
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from helpers.questions import FunctionQuestion

WIDGET = "application/vnd.jupyter.widget-view+json"


def read(site, name):
    notebook = nbformat.read(site / "downloads" / f"{name}.ipynb", as_version=4)
    nbformat.validate(notebook)
    return notebook


def code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", ())]


def holding(notebook, text):
    (source,) = (cell.source for cell in code(notebook) if text in cell.source)
    return source


def edited(source, old, new):
    assert old in source
    return source.replace(old, new)


def answered(source, question, which):
    """An answer cell, filled in with the question's "answer" or its "mistake"."""
    if not isinstance(question, FunctionQuestion):
        return edited(
            source,
            re.search(r'answer = "?\.\.\."?', source)[0],
            f"answer = {getattr(question, which)!r}",
        )
    # The student uses NumPy, and calls the function of the author, which other tests judge.
    sealed = re.search(r'check_answer\(\w+, (".+")\)', source)[1]
    parameters = re.search(r"def \w+\((.*)\):", source)[1]
    body = [
        "from helpers.questions.exercises import _only_exercise",
        "assert np.pi",
        f"return _only_exercise({sealed})._question.{which}({parameters})",
    ]
    return edited(source, "return ...", "\n    ".join(body))


def forms(cell, mime_type):
    return [out.data[mime_type] for out in cell.outputs if mime_type in out.get("data", {})]


def said(cell):
    """All the text that a cell shows, with the whole of any traceback."""
    parts = [[out.get("text", ""), *out.get("traceback", [])] for out in cell.outputs]
    return "".join(map("".join, parts)) + "".join(forms(cell, "text/plain"))


def faults(cell):
    return [o for o in cell.outputs if o.output_type == "error" or o.get("name") == "stderr"]


class Student:
    def __init__(self, client):
        self.client = client

    def attempt(self, source):
        """Run a cell, and return it with its outputs."""
        cells = self.client.nb.cells
        cells.append(new_code_cell(source))
        return self.client.execute_cell(cells[-1], len(cells) - 1)

    def run(self, source):
        cell = self.attempt(source)
        assert not faults(cell), source
        return cell

    def forget_every_name(self):
        # %reset collects garbage, and would go over all of sympy's objects each time.
        self.run("__import__('gc').freeze()\n%reset -f")


@contextmanager
def at_work(folder):
    place = {"metadata": {"path": str(folder)}}
    # Ports are chosen before the kernel takes them, and another program may take one first.
    sockets = TemporaryDirectory()
    manager = AsyncKernelManager(transport="ipc", ip=f"{sockets.name}/kernel")
    client = NotebookClient(
        new_notebook(), manager, allow_errors=True, resources=place, shutdown_kernel="immediate"
    )
    with sockets, client.setup_kernel(cleanup_kc=True):
        student = Student(client)
        student.run("__import__('gc').set_threshold(100_000)")  # as in a build's kernel
        yield student
