"""A notebook's first cell, which fetches `helpers` where it is missing."""

from importlib.metadata import requires, version

from packaging.requirements import Requirement

from helpers.language import ENGLISH, _, current

PROJECT = "likelihood-book"
# What `helpers` imports. The rest of the project's needs would replace the reader's Jupyter.
NEEDS = [
    *("anywidget", "babel", "charset-normalizer", "contourpy", "lazy-loader", "matplotlib"),
    *("matplotlib-fontja", "mini-racer", "mpmath", "narwhals", "numpy", "pandas"),
    *("python-calamine", "rjsmin", "scipy", "sympy", "threadpoolctl"),
]

CELL = """\
def install_helpers():
    import importlib.metadata, subprocess, sys
    from packaging.version import Version

    found = importlib.metadata.distributions(name="{project}")
    if any(Version(copy.version) >= Version("{version}") for copy in found):
        return
{install}


install_helpers()"""

FROM_REPOSITORY = """\
    book = ["--no-deps", "--upgrade", {package!r}]
    needs = {needs!r}
    for packages in (needs, book):
        command = [sys.executable, "-m", "pip", "install", *packages]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
    importlib.invalidate_caches()
    if "helpers" in sys.modules:
        raise ImportError("`helpers` has been updated. Restart the kernel to use it.")
    print("{installed}")"""

FROM_A_COPY = """\
    raise ImportError("Run `pip install .` in a copy of the book's repository, then restart.")"""


def language_setting() -> str:
    """Lines that begin any cell which must work alone. English needs none."""
    lines = f'from helpers import set_language\n\nset_language("{current()}")\n\n'
    return "" if current() == ENGLISH else lines


def install_cell(package: str | None) -> str:
    """The book is not on PyPI: pip installs it from `package`, or from a copy of its repository."""
    needs = [line for line in requires(PROJECT) or [] if Requirement(line).name in NEEDS]
    installed = _("Installed. If a figure does not appear, save the notebook and reload the page.")
    installed = installed.replace("\\", "\\\\").replace('"', '\\"')
    fetch = FROM_REPOSITORY.format(package=package, needs=needs, installed=installed)
    install = fetch if package else FROM_A_COPY
    cell = CELL.format(project=PROJECT, version=version(PROJECT), install=install)
    return f"{cell}\n\n{language_setting()}".rstrip()
