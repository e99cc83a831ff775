"""Keeps what Sphinx and its extensions add unasked off the pages, and out of the site."""

import re
import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from likelihood_book.project import site

# Patterns for names in _static.
NEVER_LOADED = [
    *("doctools.js", "sphinx_highlight.js", "searchtools.js", "language_data.js"),  # its search
    *("basic.css", "pygments.css", "mystnb.*.css", "file.png", "minus.png", "plus.png"),
    *("copybutton_funcs.js", "copy-button.svg", "check-solid.svg"),
]
# Each is loaded by a page that has this in its text.
SELDOM_LOADED = {
    "sphinx-design.min.css": re.compile(r'class="[^"]*\bsd-'),
    "design-tabs.js": re.compile("sd-tab-set"),
}
# Sphinx would have the browser wait for these before it shows anything.
DEFERRED = ["clipboard.min.js", "copybutton.js"]


def _is_among(file: Any, patterns: list[str]) -> bool:
    return any(Path(str(file.filename)).match(f"_static/{pattern}") for pattern in patterns)


def _choose_for_page(_: Sphinx, __: str, ___: str, context: dict[str, Any], ____: Any) -> None:
    body = context.get("body", "")
    unwanted = [name for name, sign in SELDOM_LOADED.items() if not sign.search(body)]
    for files in (context["css_files"], context["script_files"]):
        files[:] = [file for file in files if not _is_among(file, NEVER_LOADED + unwanted)]
    for script in context["script_files"]:
        if _is_among(script, DEFERRED):
            script.attributes["defer"] = "defer"


def _remove_from_site(app: Sphinx) -> None:
    folder, unused = Path(app.outdir), {*NEVER_LOADED, *SELDOM_LOADED}
    # Sphinx copies even the files that only a withheld solution offers.
    unlinked = {place.name for place in folder.glob("_downloads/*")}
    for file in site.files(folder, "*.html"):
        page = file.read_bytes()
        unused -= {name.decode() for name in re.findall(rb"_static/([\w.-]+)", page)}
        unlinked -= {name.decode() for name in re.findall(rb"_downloads/(\w+)", page)}
    for name in unlinked:
        shutil.rmtree(folder / "_downloads" / name)
    for pattern in unused:
        for file in folder.glob(f"_static/{pattern}"):
            file.unlink()


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", _choose_for_page, priority=900)
    site.when_written(app, _remove_from_site, priority=800)
