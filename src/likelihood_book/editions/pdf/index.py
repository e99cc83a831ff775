"""The index: the glossary's terms where the chapters use them, and whatever {index} marks."""

import re
from collections.abc import Container, Iterator
from itertools import groupby, product

from docutils import nodes
from sphinx.environment import BuildEnvironment
from sphinx.environment.adapters.indexentries import IndexEntries

from helpers import language
from likelihood_book.project import collation
from likelihood_book.reading import glossary, tree
from likelihood_book.typesetting.latex import escaping, japanese
from likelihood_book.typesetting.latex.builder import Pages
from likelihood_book.typesetting.latex.writer import is_printed

EVERYDAY = 5  # chapters; a term that more of them use is listed only where it is explained
# The book may leave these off a term, as "Gaussian" or "the logistic regression model" shows.
GENERIC = re.compile(r"^(the|an?) | (distribution|function|estimation|estimate|model|theorem)$")
ENDING = re.compile(r"(?<=\w{4})(ing|ed|ion|ce|e|t)$")  # so that "censored" is "censoring"
AND = re.compile(" and |[と、・]")
Places = dict[str, list[tuple[str, bool]]]  # by term: an anchor, and whether it explains the term


def _printed(node: nodes.Element) -> Iterator[nodes.Node]:
    for child in node.children:
        if not isinstance(child, nodes.Element):
            yield child
        elif is_printed(child) and not isinstance(child, nodes.figure | nodes.table):
            yield child
            yield from _printed(child)


def _name(words: str) -> str:
    singular = re.sub(r"(?<=[^s\W])s\b", "", words.lower())
    return " ".join(re.findall(r"\w+", singular))


def _core(words: str) -> str:
    return ENDING.sub("", GENERIC.sub("", _name(words)))


def _initials(words: str) -> str:
    return "".join(word[0] for word in words.split())


def _holds(words: str, name: str) -> bool:
    return name in words if japanese.RUN.search(name) else f" {name} " in f" {words} "


def _patterns(term: str, terms: list[str]) -> tuple[str, str]:
    """One that finds a use of the term, and a looser one for the chapter that explains it."""
    if language.current() == language.ENGLISH:
        return rf"\b{re.escape(term)}s?\b", rf"\b{re.escape(_core(term))}"
    return glossary.translated_pattern(term, terms), re.escape(term)


class _Chapter:
    """What a page has that can define a term or use it."""

    def __init__(self, document: nodes.document) -> None:
        printed = list(_printed(document))
        prose = nodes.paragraph | nodes.strong | nodes.emphasis
        self.texts = [
            n for n in printed if isinstance(n, nodes.Text) and isinstance(n.parent, prose)
        ]
        self.sections = [n for n in printed if isinstance(n, nodes.section)]
        # Bold words that end in a stop are a heading.
        self.bold = [
            n for n in printed if isinstance(n, nodes.strong) and n.astext()[-1:] not in ".:。："
        ]
        self.stressed = [n for n in printed if isinstance(n, nodes.emphasis)]
        self.statements = [
            (_core(name), node)
            for node in printed
            if isinstance(node, tree.statement) and not isinstance(node, tree.exercise)
            for name in {node[0].astext(), *AND.split(node[0].astext())}
        ]

    def definitions(
        self, term: str, is_home: bool, terms: Container[str]
    ) -> Iterator[tuple[int, nodes.Element]]:
        """Each with its rank, the best lowest. Home is the chapter that the glossary names."""
        name, core = _name(term), _core(term)
        for title, node in self.statements:
            if core == title or (core.upper() in term and core == _initials(title)):
                yield int(not is_home), node
        for node in self.bold:
            bold = _name(node.astext())
            if bold == name:
                yield (2 if is_home else 6), node  # elsewhere it may be a preview
            elif is_home and bold not in terms:
                if _core(bold) == core:
                    yield 3, node
                elif _holds(bold, name) or (len(bold) > 4 and name.startswith(bold)):
                    yield 4, node
        for node in self.sections if is_home else []:
            if _holds(_name(node[0].astext()), name):
                yield 5, node
        for node in self.stressed if is_home else []:
            if _name(node.astext()) == name:
                yield 7, node


def mark_terms(env: BuildEnvironment, pages: Pages) -> Places:
    """Put an anchor where each term is defined, and where the other chapters first use it."""
    labels = env.domaindata["std"]["anonlabels"]
    numbers = {page: tree.chapter_number(env, page) for page in pages}
    order = sorted((p for p in pages if numbers[p].isdigit()), key=lambda p: int(numbers[p]))
    read = {page: _Chapter(pages[page]) for page in pages if numbers[page]}
    known = [entry.term for entry in glossary.entries(env)]
    terms = set(map(_name, known))
    places: Places = {}
    for entry in glossary.entries(env):
        home, anchor = labels.get(entry.chapter_label, [""])[0], f"index-{entry.anchor}"
        searched = order + [home] * (home in read and home not in order)  # it may be an appendix
        names = [entry.term, *filter(japanese.RUN.search, entry.synonyms)]
        ranked = [
            (rank + (name != entry.term) / 2, node, page)
            for page, name in product(searched, names)
            for rank, node in read[page].definitions(name, page == home, terms)
        ]
        _, definition, defining = min(ranked, key=lambda each: each[0], default=(0, None, ""))
        whole, stem = (re.compile(each, re.IGNORECASE) for each in _patterns(entry.term, known))
        uses = {page: next(filter(whole.search, read[page].texts), None) for page in searched}
        if home in uses and not uses[home]:
            uses[home] = next(filter(stem.search, read[home].texts), None)
        is_everyday = sum(map(bool, uses.values())) > EVERYDAY
        for page, text in uses.items():
            if page == defining and definition is not None:
                definition["ids"].append(anchor)
            elif text and (page == home or not is_everyday):
                position = next(k for k, node in enumerate(text.parent.children) if node is text)
                text.parent.insert(position, nodes.target(ids=[anchor]))
            else:
                continue
            places.setdefault(entry.term, []).append((f"{page}:{anchor}", page == defining))
        if definition is None and entry.term in places:
            places[entry.term].append((f"{entry.page}:{entry.anchor}", True))
    return places


def _groups(env: BuildEnvironment, terms: list[str]) -> list[tuple[str, list[str]]]:
    """Each with its head, if the language prints one."""
    if language.current() == language.ENGLISH:
        by_letter = groupby(sorted(terms, key=str.casefold), lambda term: term[0].lower())
        return [("", list(group)) for _, group in by_letter]
    readings = {entry.term: entry.reading for entry in glossary.entries(env)}
    return collation.grouped(terms, lambda term: readings.get(term, term))


def index(env: BuildEnvironment, anchors: Container[str], terms: Places) -> str:
    def line(command: str, words: str, places: list[tuple[str, bool]]) -> str:
        pages = "".join(
            rf", \textbf{{\pageref{{{place}}}}}" if is_main else rf", \pageref{{{place}}}"
            for place, is_main in dict.fromkeys(places)
            if place in anchors
        )
        return f"\\{command} {escaping.text(words)}{pages}\n"

    def marked(links: list) -> list[tuple[str, bool]]:
        return [(uri.replace("#", ":"), False) for _, uri in links]

    entries = {term: (list(places), "") for term, places in terms.items()}
    for _, group in IndexEntries(env).create_index(env.app.builder) if tree.has_index(env) else []:
        for term, (links, subentries, _) in group:
            below = "".join(line("indexsubentry", sub, marked(at)) for sub, at in subentries)
            entries[term] = [*terms.get(term, []), *marked(links)], below
    lines = ""
    for head, members in _groups(env, list(entries)):
        lines += f"\\initial{{{escaping.text(head)}}}\n" if head else "\\medskip\n"
        for term in members:
            lines += line("indexentry", term, entries[term][0]) + entries[term][1]
    return lines and f"\\begin{{bookindex}}\n{lines}\\end{{bookindex}}\n"
