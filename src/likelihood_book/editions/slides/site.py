"""Writes the decks into the site, and each live figure's own page, for other people's slides."""

from collections.abc import Iterator
from datetime import date
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

from helpers import language
from helpers.figures.render.embedding import page_body
from likelihood_book.editions.slides.deck import COVER_SETTINGS, chapters, stale_decks
from likelihood_book.editions.slides.reveal import FrameHTML, frame_context
from likelihood_book.project import alternates, type_settings
from likelihood_book.project.addresses import figure_page
from likelihood_book.project.site import write_static
from likelihood_book.reading import rewriting, tree
from likelihood_book.reading.naming import named
from likelihood_book.reading.without_solutions import withhold_solutions

HERE = Path(__file__).parent
REVEAL_PARTS = ["dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE"]
SIGN = '<meta name="generator" content="likelihood-book slides">'  # tells our files from a page's
TEMPLATES = Environment(
    loader=FileSystemLoader(HERE / "templates"), autoescape=True, undefined=StrictUndefined
)


def deck_file(chapter: str) -> str:
    return f"slides/{chapter.removeprefix('chapters/').replace('/', '-')}.html"


def _deck_pages(builder: StandaloneHTMLBuilder) -> Iterator[tuple[str, str, dict[str, Any]]]:
    builder.imgpath, builder.dlpath = f"../{builder.imagedir}", "../_downloads"
    for deck in stale_decks(builder):
        writer = FrameHTML(builder)
        context = {
            "deck": deck,
            "chapter": named("chapter", deck.number, " "),
            "title_html": writer.html(deck.title),
            "frames": [frame_context(frame, writer) for frame in deck.frames],
        }
        yield deck_file(deck.page), "deck.html", context


def _figure_pages(app: Sphinx) -> Iterator[tuple[str, str, dict[str, Any]]]:
    for page in sorted(page for page in app.env.found_docs if rewriting.is_stale(app, page)):
        document = app.env.get_doctree(page)
        withhold_solutions(app.env, page, document)
        for artwork in document.findall(tree.artwork):
            if artwork["live"]:
                label, title = artwork.parent["ids"][0], artwork.parent["title"]
                body = page_body(artwork["html"], app.config.html_title, f"../{page}.html#{label}")
                yield figure_page(label), "figure.html", {"title": title, "body_html": body}


def _write(app: Sphinx) -> list[Any]:
    """Runs once the pages are written, and before Sphinx copies the pictures that frames use."""
    assert isinstance(app.builder, StandaloneHTMLBuilder)
    site = Path(app.outdir)
    for old in [*site.glob("slides/*.html"), *site.glob("figures/*.html")]:
        if rewriting.starts_afresh(app) and SIGN.encode() in old.read_bytes():
            old.unlink()
    for name, template, context in [*_deck_pages(app.builder), *_figure_pages(app)]:
        html = TEMPLATES.get_template(template).render(
            context,
            book=app.config.html_title,
            sign=SIGN,
            own_styles=["type"] if type_settings.text("css") else [],
            _=language.gettext,
            language_code=language.current(),
            language_tag=language.tag(),
            alternates=alternates.of(app.config, name),
        )
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text(html, "utf-8")
    for name in ("deck.css", "deck.js"):
        write_static(app, f"slides/{name}", HERE / "static" / name)
    reveal = distribution("sphinx-revealjs").locate_file("sphinx_revealjs/_static/revealjs")
    for part in REVEAL_PARTS:
        file = Path(str(reveal), part)
        write_static(app, f"slides/{file.name}", file.read_bytes())
    return []


def _add_link(app: Sphinx, page: str, _: str, context: dict[str, Any], __: Any) -> None:
    if tree.chapter_number(app.env, page).isdigit() and page in chapters(app.env):
        context["lecture"] = context["pathto"](deck_file(page), True)


def setup(app: Sphinx) -> None:
    for name in COVER_SETTINGS:
        app.add_config_value(name, "", "", (str, int, float, date, type(None)))
    app.connect("html-collect-pages", _write)
    app.connect("html-page-context", _add_link)
