"""The site's search, in place of Sphinx's: an index of passages, and a page that ranks them."""

import json
from dataclasses import asdict
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from likelihood_book.editions.web import SITE_ONLY
from likelihood_book.editions.web.search.passages import Page, plain
from likelihood_book.project import site, type_settings
from likelihood_book.reading import glossary, rewriting, tree
from likelihood_book.reading.partial import is_left_out
from likelihood_book.typesetting.plain import symbol_names

HERE = Path(__file__).parent


def _add_files(app: Sphinx) -> None:
    site.add_to_pages(app, "landing", HERE / "landing.js", HERE / "landing.css")
    for name in ("search.js", "search.css"):  # only the page of results loads these
        site.write_static(app, name, HERE / name)


def _add_page(app: Sphinx, document: nodes.document, page: str) -> None:
    env = app.env
    opts_out = {"nosearch", "no-search"} & set(env.metadata[page])
    if is_left_out(env, page) or opts_out:
        return
    rewriting.notes(app, "search")[page] = {
        "address": app.builder.get_target_uri(page),
        "title": f"{tree.chapter_number(env, page)} {plain(env.titles[page])}".strip(),
        "places": [asdict(place) for place in Page(env, page, document).places],
    }


def _write(app: Sphinx) -> None:
    in_order, pages = app.env.collect_relations(), rewriting.notes(app, "search")
    labels = app.env.domaindata["std"]["anonlabels"]
    index = {
        "pages": [pages[p] for p in {**in_order, **pages} if p in pages],
        "symbols": symbol_names(),
        "spellings": type_settings.section("search").get("spellings", []),
        "synonyms": [
            {
                "names": [e.term, *e.synonyms, *e.abbreviations],
                "foreign": e.foreign,
                "home": app.builder.get_target_uri(labels.get(e.chapter_label, [e.page])[0]),
            }
            for e in glossary.entries(app.env)
        ],
    }
    text = json.dumps(index, ensure_ascii=False, separators=(",", ":"))
    Path(app.outdir, "searchindex.js").write_text(f"window.BOOK_INDEX={text};", "utf-8")


def setup(app: Sphinx) -> None:
    site.connect(app, "builder-inited", _add_files, priority=900)
    site.connect(app, "doctree-resolved", _add_page, priority=SITE_ONLY - 1)
    app.connect("html-collect-pages", lambda _: [("search", {}, "search.html")])
    site.when_written(app, _write)
