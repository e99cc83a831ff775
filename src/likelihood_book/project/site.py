"""What all who write into the site share: when they run, and the one writer of `_static`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from helpers import language
from helpers.bundling import classic_script
from likelihood_book.project import addresses


def connect(app: Sphinx, event: str, handler: Callable[..., None], priority: int = 500) -> None:
    """As `app.connect`, but only while the site is what is being built."""

    def for_the_site(_: Sphinx, *details: Any) -> None:
        if app.builder.format == "html":
            handler(app, *details)

    app.connect(event, for_the_site, priority)


def when_written(app: Sphinx, handler: Callable[[Sphinx], None], priority: int = 500) -> None:
    """Call `handler` once the pages are written, unless the build has failed."""
    connect(app, "build-finished", lambda _, error: None if error else handler(app), priority)


def write_static(app: Sphinx, name: str, content: str | bytes | Path) -> None:
    """A path is one of our own files. If that is a script, it is bundled with what it imports."""
    if isinstance(content, Path):
        content = classic_script(content) if content.suffix == ".js" else content.read_bytes()
    file = Path(app.outdir, "_static", name)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)


def add_to_pages(app: Sphinx, name: str, script: str | Path, styles: str | Path) -> None:
    """Write NAME.js and NAME.css, and have every page load them."""
    write_static(app, f"{name}.js", script)
    write_static(app, f"{name}.css", styles)
    app.add_js_file(f"{name}.js", loading_method="defer")
    app.add_css_file(f"{name}.css")


def languages_in(site: Path) -> list[str]:
    """Those that have been built into it, whether or not the book still has them."""
    codes = {*language.languages(), *(folder.name for folder in site.glob("[a-z][a-z]"))}
    return [code for code in codes if (site / addresses.folder(code) / "_static/book.js").exists()]


def files(site: Path, pattern: str) -> list[Path]:
    """Those of one language, at any depth. The others are folders of the English site."""
    others = {*language.languages()[1:], *languages_in(site)}
    folders = (path for path in site.glob("*") if path.is_dir() and path.name not in others)
    return [*site.glob(pattern), *(file for folder in folders for file in folder.rglob(pattern))]
