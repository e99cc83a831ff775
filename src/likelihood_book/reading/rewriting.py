"""Chooses the pages of the site to write: the edited ones, or all if the others could tell."""

import pickle
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from pprint import pformat
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from likelihood_book.project import site, sources

VERSION = 1
# Facts about a page that no other page shows.
ITS_OWN = {"fingerprint", "files_read", "outline", "source_map", "targets", "wordcount"}


@dataclass
class Ledger:
    """What the site was last written from."""

    shared: str = ""
    outputs: dict[str, list[int]] = field(default_factory=dict)
    read_at: dict[str, int] = field(default_factory=dict)  # for each page that was written well
    notes: dict[str, dict[Any, Any]] = field(default_factory=lambda: defaultdict(dict))


@cache
def _ledger(app: Sphinx) -> Ledger:
    shared, file = _shared_facts(app), _file(app)
    last = pickle.loads(file.read_bytes()) if file.exists() else Ledger()
    return last if (last.shared, last.outputs) == (shared, _outputs(app)) else Ledger(shared)


def is_stale(app: Sphinx, page: str) -> bool:
    return _ledger(app).read_at.get(page) != app.env.all_docs[page]


def starts_afresh(app: Sphinx) -> bool:
    return not _ledger(app).read_at


def notes(app: Sphinx, subject: str) -> dict[Any, Any]:
    """For what is gathered from all pages as they are written. It lasts as long as they do."""
    return _ledger(app).notes[subject]


def _file(app: Sphinx) -> Path:
    return Path(app.doctreedir, f"{Path(app.outdir).name}-written-{VERSION}.pickle")


def _shared_facts(app: Sphinx) -> str:
    env, book = app.env, Path(app.srcdir)
    named = (book / name for setting in sources.PATH_SETTINGS for name in app.config[setting])
    files = [file for path in named for file in (path, *sources.files_in(path))]
    works = env.domaindata["cite"]["citations"]
    targets = (target for domain in env.domains.values() for target in domain.get_objects())
    facts = [
        sources.circumstances(book, [book / "_config.yml", book / "_toc.yml", *files]),
        sorted(pdf.name for pdf in Path(app.outdir).glob("downloads/*.pdf")),
        [app.builder.name, app.config.book_only, app.config.book_without_solutions],
        app.config.book_languages,
        [env.toc_secnumbers, env.toc_fignumbers, env.domaindata["math"]["objects"]],
        [env.domaindata["index"], env.domaindata["citation"]["citations"]],
        sorted([*map(str, target)] for target in targets),  # a lazy title has another repr
        sorted((work.key, work.citation_id, work.bibliography_key) for work in works),
        {page: _shown_elsewhere(env, page) for page in env.found_docs},
    ]
    return sources.digest(pformat(facts, width=10**9).encode())


def _shown_elsewhere(env: BuildEnvironment, page: str) -> list[object]:
    facts = {name: fact for name, fact in env.metadata[page].items() if name not in ITS_OWN}
    lends_values = "glue" in getattr(env, "nb_metadata", {}).get(page, {})
    return [facts, str(env.tocs[page]), lends_values and env.all_docs[page]]


def _outputs(app: Sphinx) -> dict[str, list[int]]:
    """Less what every build writes again."""
    folder = Path(app.outdir)
    again = {*folder.glob("_static/*"), *folder.glob("downloads/*.pdf")}
    files = {*site.files(folder, "*")} - again
    return {str(file): sources.sign(file) for file in files if file.is_file()}


def _save(app: Sphinx) -> None:
    _ledger(app).outputs = _outputs(app)
    sources.write_whole(_file(app), pickle.dumps(_ledger(app)))


def _save_success(app: Sphinx) -> None:
    _ledger(app).read_at = dict(app.env.all_docs)
    _save(app)


def setup(app: Sphinx) -> None:
    # Sphinx would stop early, or leave out a page that shows another's numbers.
    app.connect("env-updated", lambda _, env: list(env.found_docs))
    # Warnings fail the build between these two, and its pages are then written again next time.
    site.when_written(app, _save, priority=899)
    site.when_written(app, _save_success, priority=999)
