"""Reads the glossary's entries, and makes them targets for {term}."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.nodes import make_id

from helpers import language
from likelihood_book.project import collation, type_settings
from likelihood_book.project.type_settings import KANA_AND_KANJI, KANJI
from likelihood_book.reading import titles
from likelihood_book.reading.listed_pages import absent_files
from likelihood_book.reading.patches import in_sphinx

logger = logging.getLogger(__name__)
LABEL = "glossary"
WITH_JAPANESE = re.compile(rf"(.+?)\s*[(（]([^()]*[{KANA_AND_KANJI}][^()]*)[)）]")
# A translation: its names, the reading of the first, and the English term.
WITH_ENGLISH = re.compile(r"(.+?)\s*(?:[\[［](.+)[\]］])?\s*[(（]([^()（）]+)[)）]")
# A term is part of another word if more of its own script stands beside it, as in 非凸関数.
LATIN, KATAKANA = "[A-Za-zÀ-ɏ]", "[ァ-ヺー]"
ABBREVIATED = re.compile(r"((?:[\w-]+ or )*[\w-]+) for short")
ALSO_CALLED = re.compile(r"(?:also|which is) called ([^.,;:(]+)")
ARTICLE = re.compile(r"^(?:the|an?) ")
TERM_IN_SOURCE = re.compile(r"^(\S.*)\n: ", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    page: str
    anchor: str
    term: str
    reading: str  # by which it is sorted
    english: str
    foreign: list[str]  # its names in the language that this edition is not in
    abbreviations: list[str]
    synonyms: list[str]
    chapter_label: str  # of the chapter that explains it, or ""


def entries(env: BuildEnvironment) -> list[Entry]:
    return [e for page in sorted(env.found_docs) for e in env.metadata[page].get("terms", [])]


def _split(heading: str) -> tuple[list[str], str, str, list[str]]:
    """A term's names, its reading, its English name, and the names in brackets."""
    if both := WITH_JAPANESE.fullmatch(heading):
        return [both[1]], both[1], both[1], both[2].split("、")
    if language.current() != language.ENGLISH and (both := WITH_ENGLISH.fullmatch(heading)):
        names = both[1].split("、")
        return names, both[2] or names[0], both[3].replace("'", "’"), [both[3]]
    return [heading], heading, heading, []


def _names(pattern: re.Pattern[str], definition: str) -> list[str]:
    names = (name for found in pattern.findall(definition) for name in found.split(" or "))
    return [ARTICLE.sub("", name.strip()) for name in names]


def _translated_names(definition: str) -> list[str]:
    """Those that type.toml can pick out of a definition."""
    settings = type_settings.section("glossary")
    phrases = re.findall(settings["other_names"], definition) if settings else []
    return [name for phrase in phrases for name in re.findall(settings["one_name"], phrase)]


def translated_pattern(term: str, terms: Iterable[str]) -> str:
    """Finds a term in text that may have no spaces, but not inside a longer one of `terms`."""
    longer = (other.partition(term) for other in terms if term in other and other != term)
    guards = [f"(?!(?<={re.escape(start)}){re.escape(term + end)})" for start, _, end in longer]
    before = [f"(?<!{s})" for s in (LATIN, KATAKANA, f"[{KANJI}]") if re.match(s, term[0])]
    after = [f"(?!{s})" for s in (LATIN, KATAKANA) if re.match(s, term[-1])]
    return "".join([*guards, *before, re.escape(term), *after])


def _entry(env: BuildEnvironment, document: nodes.document, heading: nodes.term) -> Entry:
    (term, *synonyms), reading, english, foreign = _split(heading.astext())
    if term != english and re.search(f"[{KANJI}]", reading):
        logger.warning(f"write the reading of {term} in kana, in ［］ after it", location=heading)
    if not heading["ids"]:  # the {glossary} directive has done this for its own
        heading["ids"].append(make_id(env, document, "term", english.lower()))
        document.note_explicit_target(heading)
        in_sphinx.note_term(env, english, heading)
    definition = heading.parent[-1]
    links = [n for n in definition.findall(addnodes.pending_xref) if n["reftype"] == "numref"]
    text = " ".join(definition.astext().split())
    names = (
        _names(ABBREVIATED, text),
        synonyms + _names(ALSO_CALLED, text) + _translated_names(text),
    )
    chapter = links[-1]["reftarget"] if links else ""
    return Entry(env.docname, heading["ids"][0], term, reading, english, foreign, *names, chapter)


def _sort(terms: nodes.definition_list) -> None:
    """A translation arrives in the order of the English."""
    parts: list[nodes.Node] = []
    for head, items in collation.grouped(terms.children, lambda i: _split(i[0].astext())[1]):
        parts += [nodes.rubric("", head, classes=["initial"])] if head else []
        parts.append(nodes.definition_list("", *items, classes=terms["classes"]))
    terms.parent.replace(terms, parts)


def _note_entries(app: Sphinx, document: nodes.document) -> None:
    is_glossary = document.nametypes.get(LABEL)  # true of a label, but not of a mere title
    if is_glossary and language.current() != language.ENGLISH:
        for terms in list(document.findall(nodes.definition_list)):
            _sort(terms)
    lists = [document] if is_glossary else list(document.findall(addnodes.glossary))
    headings = [heading for found in lists for heading in found.findall(nodes.term)]
    app.env.metadata[app.env.docname]["terms"] = [_entry(app.env, document, h) for h in headings]


def _term_without_glossary(
    _: Sphinx, env: BuildEnvironment, link: addnodes.pending_xref, words: nodes.Element
) -> nodes.Element | None:
    """In a build that lacks the glossary, a term is plain words. A misspelt one still fails."""
    if link["reftype"] != "term":
        return None
    for file in absent_files(env).values():
        if LABEL in titles.heading(file)[0]:
            headings = TERM_IN_SOURCE.findall(titles.markdown(file).replace("$", ""))
            if link["reftarget"].lower() in (_split(h)[2].lower() for h in headings):
                return words
    return None


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _note_entries)
    app.connect("missing-reference", _term_without_glossary)
