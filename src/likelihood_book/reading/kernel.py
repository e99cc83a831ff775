"""The program that runs a page: IPython's kernel, tuned for a build and watching what it reads."""

import gc
import hashlib
import json
import os
import runpy
import sys
import sysconfig
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

LIBRARIES = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
NOT_DATA = tuple(f"{top}{os.sep}" for top in (*LIBRARIES, "/dev", "/proc", "/sys"))


def content_of(file: str) -> str:
    """A digest, which is empty for what cannot be read."""
    try:
        return hashlib.sha256(Path(file).read_bytes()).hexdigest() if Path(file).is_file() else ""
    except OSError:
        return ""


def log_reading(log_file: str) -> None:
    """From now on, give each file that Python reads, with its digest, a line of JSON there."""
    log, seen = os.open(log_file, os.O_WRONLY | os.O_APPEND), set()

    def note(event: str, details: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(details[0], int):
            return
        file = Path(os.fsdecode(details[0])).absolute()
        is_compiled = file.parent.name == "__pycache__" and file.suffix == ".pyc"
        name = source_from_cache(file) if is_compiled else str(file)
        if name not in seen and not name.startswith(NOT_DATA):
            seen.add(name)
            is_output = details[2] & (os.O_WRONLY | os.O_CREAT)
            if not is_output and not os.path.isdir(name):  # noqa: PTH112  (it never raises)
                os.write(log, f"{json.dumps([name, content_of(name)])}\n".encode())

    sys.addaudithook(note)


def tune() -> None:
    gc.set_threshold(100_000)  # libraries and formulas are many long-lived objects
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # slow to load, and nobody debugs


if __name__ == "__main__":
    tune()
    runpy.run_module("ipykernel_launcher", run_name="__main__")
