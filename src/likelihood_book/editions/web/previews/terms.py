"""Links a chapter's first use of each term that an earlier chapter explains to the glossary."""

import re
from collections.abc import Iterator

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.nodes import make_refnode

from helpers import language
from likelihood_book.reading import glossary, tree

# One word, such as "weight" or "information", too often has its everyday sense.
BETWEEN_WORDS = re.compile(r"[\s-]+")


def _chapter(env: BuildEnvironment, page: str) -> int | None:
    number = tree.chapter_number(env, page).partition(".")[0]
    return int(number) if number.isdigit() else None


def _is_explained_before(env: BuildEnvironment, entry: glossary.Entry, chapter: int) -> bool:
    page, _ = env.domaindata["std"]["anonlabels"].get(entry.chapter_label, ("", ""))
    return (_chapter(env, page) or chapter) < chapter


def _running_text(document: nodes.document) -> Iterator[nodes.Text]:
    """Not a title, a caption, emphasis or a link, and not in a box, an option or a fold."""
    for paragraph in list(document.findall(nodes.paragraph)):
        if isinstance(paragraph.parent, nodes.section | tree.statement | tree.proof):
            parts: list[nodes.Node] = []
            for part in paragraph.children:  # each line of the source is a node, so join them
                if isinstance(part, nodes.Text) and parts and isinstance(parts[-1], nodes.Text):
                    parts[-1] = nodes.Text(parts[-1] + part)
                else:
                    parts.append(part)
            paragraph[:] = parts
            yield from (part for part in parts if isinstance(part, nodes.Text))


def _pattern(entries: list[glossary.Entry], known: list[str]) -> re.Pattern[str]:
    """Its nth group is the nth term. A hyphen beside a term makes it part of another."""
    if language.current() != language.ENGLISH:
        found = (glossary.translated_pattern(entry.term, known) for entry in entries)
        return re.compile("|".join(f"({term})" for term in found))
    terms = (r"[\s-]".join(map(re.escape, BETWEEN_WORDS.split(e.term))) for e in entries)
    return re.compile(rf"(?<![\w-])(?:{'|'.join(f'({t}s?)' for t in terms)})(?![\w-])", re.I)


def link_terms(app: Sphinx, document: nodes.document, page: str) -> None:
    env = app.env
    if (chapter := _chapter(env, page)) is None:
        return
    # The longest first, so that "gradient descent" is not found in "stochastic gradient descent".
    entries = [e for e in glossary.entries(env) if BETWEEN_WORDS.search(e.english)]
    entries.sort(key=lambda entry: -len(entry.term))
    by_hand = {
        link.get("refuri", "").partition("#")[2] for link in document.findall(nodes.reference)
    }
    wanted = {e.anchor for e in entries if _is_explained_before(env, e, chapter)} - by_hand
    if not wanted:
        return
    pattern = _pattern(entries, [entry.term for entry in glossary.entries(env)])
    for text in _running_text(document):
        parts: list[nodes.Node] = []
        done = 0
        for found in pattern.finditer(text):
            entry = entries[(found.lastindex or 0) - 1]
            if entry.anchor in wanted:
                wanted.remove(entry.anchor)
                words = nodes.inline("", found[0], classes=["std-term"])
                link = make_refnode(app.builder, page, entry.page, entry.anchor, words)
                parts += [nodes.Text(text[done : found.start()]), link]
                done = found.end()
        if parts:
            # By identity: docutils would replace the first text that has the same words.
            place = [part is text for part in text.parent.children].index(True)
            text.parent[place : place + 1] = [*parts, nodes.Text(text[done:])]
