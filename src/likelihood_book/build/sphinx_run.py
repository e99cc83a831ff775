"""What `jupyter-book build` does, but quietly, on several cores, and raising its errors."""

import atexit
import gc
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from likelihood_book.project import sources
from likelihood_book.project.errors import BookError
from likelihood_book.reading.patches.before_loading import spare_imports

MOST_KERNELS = 4


def prepare_process() -> None:
    # Sphinx makes millions of long-lived objects, which the collector would keep going over.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    spare_imports()


@contextmanager
def _undone_on_failure(doctrees: Path) -> Iterator[None]:
    """After any fault Sphinx forgets the whole book. This goes back to the last good build."""
    file = doctrees / sources.ENVIRONMENT
    good = (file.read_bytes(), file.stat().st_mtime_ns) if file.exists() else None
    try:
        yield
    except BaseException:
        file.unlink(missing_ok=True)
        if good:
            sources.write_whole(file, good[0])
            os.utime(file, ns=(good[1], good[1]))  # which tells the pages that were read since
        raise


def run_sphinx(
    book: Path, builder: str, outdir: Path, doctrees: Path, settings: dict[str, object]
) -> set[Path]:
    """Build, and return the book's files and folders that pages or settings refer to."""
    prepare_process()
    # These take seconds to import, which a build that has nothing to do is spared.
    from jupyter_book.config import get_final_config
    from sphinx.application import Sphinx
    from sphinx.errors import SphinxParallelError
    from sphinx.util.docutils import docutils_namespace, patch_docutils

    overrides = {
        "external_toc_path": (book / "_toc.yml").as_posix(),
        "latex_individualpages": False,
    }
    config, _ = get_final_config(
        user_yaml=book / "_config.yml", cli_config=overrides, sourcedir=book
    )
    config |= settings
    try:
        with patch_docutils(None), docutils_namespace(), _undone_on_failure(doctrees):
            app = Sphinx(
                srcdir=book,
                confdir=None,
                outdir=outdir,
                doctreedir=doctrees,
                buildername=builder,
                confoverrides=config,
                status=None,
                warning=io.StringIO(),  # the extension raises every warning as an error
                parallel=min(os.cpu_count() or 1, MOST_KERNELS),
            )
            app.build()
    except SphinxParallelError as error:
        # An error in a worker process arrives as text, led by the name of its class.
        raise BookError(error.message.partition(f"{BookError.__name__}: ")[2] or error) from error
    named = [name for setting in sources.PATH_SETTINGS for name in config.get(setting, [])]
    read = [name for facts in app.env.metadata.values() for name in facts.get("files_read", {})]
    return {book / name for name in ["_static", *named, *read]}
