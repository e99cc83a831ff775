"""The lab command: JupyterLab on a student's own notebooks, with the settings that Binder gets."""

import os
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers import language
from likelihood_book.editions.notebooks.names import notebook_name
from likelihood_book.project import contents
from likelihood_book.project.errors import BookError

DEFAULT_DIRECTORY = "my-notebooks"
WITH_SOLUTIONS = "-with-solutions"  # ends the name of a second copy, added once they are released
SETTINGS = Path(__file__).with_name("jupyter")  # postBuild gives Binder the same files
# Chapters in MyST, as authors and earlier copies have them, need an extension to be read.
MYST_SETTINGS = Path(__file__).with_name("jupyter-myst")


def default_directory() -> str:
    """Each language has its own, since notebooks have the same names and none is overwritten."""
    code = language.current()
    return DEFAULT_DIRECTORY if code == language.ENGLISH else f"{DEFAULT_DIRECTORY}-{code}"


def check_options(options: list[str]) -> None:
    """A mistyped option must not come to light only when the notebooks have been written."""
    if not options:
        return
    from jupyterlab.labapp import LabApp  # slow to import, and --help should be quick

    apps = (LabApp(), LabApp.serverapp_class())
    flags = {"help-all", *(name for app in apps for name in app.flags)}
    aliases = {name for app in apps for name in app.aliases}
    for option, following in pairwise([*options, "--"]):
        name, equals, _ = option.removeprefix("--").partition("=")
        if not option.startswith("--") or name in flags:
            continue
        if name not in aliases and "." not in name:  # such as --ServerApp.port
            raise BookError(f"neither lab nor JupyterLab has the option --{name}")
        if not equals and following.startswith("--"):  # its value was taken for DIR
            raise BookError(f"write --{name}=VALUE, or put it after DIR")


def add_notebooks(
    book: Path, directory: Path, without_solutions: bool = False, through: str | None = None
) -> None:
    """Add the notebooks that `directory` lacks. A file that is already there is the student's."""
    if directory.exists() and not directory.is_dir():
        raise BookError(f"{directory} is a file, not a directory")
    if directory == book or directory.is_relative_to(book / "chapters"):
        raise BookError(f"{directory} holds the book's sources; to edit those, use lab --source")
    names = [notebook_name(page.name) for page in contents.pages(book)]
    missing = [name for name in names if not os.path.lexists(directory / name)]
    released = [notebook_name(page) for page in contents.through(book, through)] if through else []
    if (without_solutions or through) and (kept := len(names) - len(missing)):
        print(f"The {kept} notebooks in {directory} stay as they are, with any solutions.")
    if not missing and not released:
        return
    directory.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as built:
        # In a process of its own, so that the build's environment does not reach the kernels.
        command = [sys.executable, "-m", "likelihood_book", "notebooks", "--out", built]
        command += ["--language", language.current()]
        command += ["--solutions-through", through] if through else []
        if subprocess.run(command + ["--without-solutions"] * without_solutions).returncode:
            raise BookError("the notebooks could not be built")
        # Without solutions there is none for the instructors' page.
        new = {
            directory / name: Path(built, name) for name in missing if Path(built, name).exists()
        }
        for name in (name for name in released if name not in missing):
            beside = directory / f"{Path(name).stem}{WITH_SOLUTIONS}.ipynb"
            gains = _is_solved(Path(built, name)) and not _is_solved(directory / name)
            if gains and not os.path.lexists(beside):
                new[beside] = Path(built, name)
                print(f"The solutions to {name} are in {beside.name}.")
        for file, source in new.items():
            with file.open("xb") as copy:
                copy.write(source.read_bytes())
    print(f"Added {len(new)} notebooks to {directory}.", flush=True)


def _is_solved(notebook: Path) -> bool:
    return notebook.is_file() and b"show_solution(" in notebook.read_bytes()


def open_jupyterlab(directory: Path, options: list[str]) -> None:
    has_myst = any(b"{code-cell}" in file.read_bytes() for file in directory.glob("*.md"))
    menus = language.LOCALE / language.current() / "jupyter"  # names JupyterLab's language pack
    ours = [MYST_SETTINGS] * has_myst + [menus] * menus.is_dir() + [SETTINGS]
    folders = [*ours, os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(map(str, filter(None, folders)))
    os.chdir(directory)
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(options)
