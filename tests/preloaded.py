"""Runs the command in a fork of a process that has loaded Sphinx, which is half of a small build.

The book's own code is loaded afresh each time.
"""

import gc
import json
import os
import runpy
import subprocess
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

LIBRARIES = [
    *("bs4", "filelock", "fontTools.subset", "IPython.lib.lexers", "jupyter_book.config"),
    *("myst_nb.sphinx_ext", "sphinx_design", "sphinx_revealjs", "sphinxcontrib.bibtex"),
]


@cache
def _server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-P", __file__], text=True, **pipes)


def run(arguments, cwd, env):
    """As `subprocess.run` of `python -m likelihood_book`, with its output captured as text."""
    with TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        request = json.dumps([arguments, cwd, dict(env), outputs], default=str)
        print(request, file=_server().stdin, flush=True)
        status = int(_server().stdout.readline())
        return subprocess.CompletedProcess(arguments, status, *map(Path.read_text, outputs))


def _load_libraries():
    gc.disable()
    sys.modules["rfc3987_syntax"] = None  # as the command does, before jsonschema loads
    for name in [*import_module("sphinx.application").builtin_extensions, *LIBRARIES]:
        import_module(name)
    gc.freeze()
    gc.enable()


def _become_the_command(arguments, cwd, env, outputs):
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for stream, file in enumerate(outputs, start=1):
        os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_APPEND), stream)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv[1:] = arguments
    runpy.run_module("likelihood_book", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _load_libraries()
    for line in sys.stdin:
        if not (child := os.fork()):
            _become_the_command(*json.loads(line))
            break
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
