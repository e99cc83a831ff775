"""Reads each page in the language that is being built, and keeps its addresses English."""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from helpers import language
from likelihood_book.reading import lecture
from likelihood_book.translation.splicing import Translation, of_the_book

BEING_READ = "book_translations"  # of the page, and of its lecture


def translated(env: BuildEnvironment, file: Path, text: str) -> str:
    env.temp_data.setdefault(BEING_READ, []).append(translation := Translation(file))
    return translation.spliced(text)


def english_heading(env: BuildEnvironment, heading: str) -> str | None:
    """If `heading`, as it is written in the page that is being read, is a translation."""
    pages = env.temp_data.get(BEING_READ)
    return pages[0].headings.get(heading) if pages else None


def _translate_page(app: Sphinx, page: str, source: list[str]) -> None:
    if not app.env.metadata[page].get("left_out"):
        source[0] = translated(app.env, Path(app.env.doc2path(page)), source[0])


def _finish(part: nodes.Element, translation: Translation) -> None:
    """A table's words may also be keys in the code, so they are translated only now."""
    for table in part.findall(nodes.table):
        for cell in table.findall(nodes.paragraph) if "computed" in table["classes"] else []:
            if words := translation.table_words.get(cell.astext()):
                cell[:] = [nodes.Text(words)]
    for paragraph in part.findall(nodes.paragraph):
        if " ".join(paragraph.rawsource.split("\n")) in translation.left_in_english:
            paragraph["classes"].append(f"language-{language.ENGLISH}")


def _finish_page(app: Sphinx, document: nodes.document) -> None:
    translations = app.env.temp_data.get(BEING_READ, [])
    for translation in translations[1:]:
        for frame in document.findall(lecture.frame):
            _finish(frame, translation)
    for translation in translations[:1]:
        _finish(document, translation)


def _translate_settings(app: Sphinx, config: Config) -> None:
    words = of_the_book(Path(app.srcdir)).words
    for setting in ("html_title", "book_subtitle", "author"):
        config[setting] = words(config[setting])
    site_map = config.external_site_map
    for part in site_map.root.subtrees:
        part.caption = part.caption and words(part.caption)


def setup(app: Sphinx) -> None:
    if language.current() != language.ENGLISH:
        app.connect("config-inited", _translate_settings, priority=950)  # once _toc.yml is read
        app.connect("source-read", _translate_page, priority=900)
        app.connect("doctree-read", _finish_page, priority=100)
