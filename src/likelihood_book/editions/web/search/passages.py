"""Cuts a resolved page into the places that a search lists, and gives each passage an anchor."""

import re
import zlib
from dataclasses import dataclass, field

from docutils import nodes
from sphinx.environment import BuildEnvironment

from helpers.language import _
from likelihood_book.project.type_settings import KANA_AND_KANJI, KANJI
from likelihood_book.reading import tree
from likelihood_book.reading.naming import named, solution_to
from likelihood_book.typesetting.plain import plain_formula

UNSEEN = (nodes.raw, nodes.Invisible, nodes.footnote_reference, nodes.label, tree.guess_answer)
WITHHELD = (tree.solution, tree.exercise_hint)
# Japanese has no spaces, and would leave whole clauses if its hiragana were kept.
WITHHELD_WORD = re.compile(rf"[^\W\d_{KANA_AND_KANJI}]{{3,}}|[{KANJI}]{{2,}}|[ァ-ヺー]{{2,}}")


@dataclass
class Passage:
    anchor: str
    text: str
    defines: list[str] = field(default_factory=list)


@dataclass
class Place:
    """One result. The fields match the typedef in ranking.js."""

    kind: str
    title: str
    section: str
    names: list[str] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)


def _words(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return node.astext()
    if isinstance(node, nodes.math):
        return plain_formula(node.astext())
    if isinstance(node, nodes.math_block):
        return f" {plain_formula(node.astext())} "
    if isinstance(node, (*UNSEEN, *WITHHELD, nodes.literal_block, tree.heading)):
        return ""
    text = "".join(map(_words, node.children))
    return text if isinstance(node, nodes.Inline) else f" {text} "


def plain(*parts: nodes.Node) -> str:
    """What a reader sees, as one line, without code or anything that gives an answer away."""
    return " ".join("".join(map(_words, parts)).split())


def _bold(node: nodes.Element) -> list[str]:
    return [plain(strong) for strong in node.findall(nodes.strong)]


def _documented_name(node: nodes.Node) -> str:
    """The function whose entry in the reference this heads: its bold name, then its parameters."""
    parts = [part for part in node.children if part.astext().strip()]
    is_head = [type(part) for part in parts] == [nodes.strong, nodes.literal]
    return parts[0].astext() if is_head else ""


class Page:
    def __init__(self, env: BuildEnvironment, name: str, document: nodes.document) -> None:
        self.env, self.name, self.section = env, name, ""
        self.terms = {entry.anchor: entry for entry in env.metadata[name].get("terms", [])}
        self.taken = set(document.ids)
        self.places: list[Place] = []
        self._read_all(document, self._place("section", env.titles[name].astext()))
        self.places = [place for place in self.places if place.passages]

    def _place(self, kind: str, title: str, *names: str) -> Place:
        self.places.append(Place(kind, title.strip(), self.section, list(filter(None, names))))
        return self.places[-1]

    def _anchor(self, node: nodes.Element) -> str:
        """One made from the text, so that a saved link outlasts edits to other paragraphs."""
        if not node["ids"]:
            anchor = f"p-{zlib.crc32(node.astext().encode()) % 16**5:05x}"
            while anchor in self.taken:
                anchor += "x"
            self.taken.add(anchor)
            node["ids"].append(anchor)
        return node["ids"][0]

    def _add(self, place: Place, node: nodes.Element, text: str, *defines: str) -> None:
        place.passages.append(Passage(self._anchor(node), text, list(defines)))

    def _read_all(self, parent: nodes.Element, place: Place) -> None:
        for node in parent.children:
            if isinstance(node, nodes.paragraph) and (name := _documented_name(node)):
                place = self._place("function", name, name)
                self._add(place, node, "")
            elif isinstance(node, nodes.Element):
                self._read(node, place)

    def _read(self, node: nodes.Element, place: Place) -> None:
        if isinstance(node, (*UNSEEN, nodes.title, nodes.thead)):
            return
        if isinstance(node, nodes.section):
            self._section(node)
        elif isinstance(node, tree.statement):
            self._statement(node)
        elif isinstance(node, tree.solution):
            self._withhold("solution", solution_to(node[0].astext()), node)
        elif isinstance(node, nodes.literal_block):
            self._code(node, place)
        elif isinstance(node, nodes.figure):
            self._figure(node)
        elif isinstance(node, tree.derivation | nodes.math_block):
            self._equation(node)
        elif isinstance(node, nodes.citation):
            self._add(self._place("citation", _("Reference")), node, plain(node))
        elif isinstance(node, nodes.definition_list_item):
            self._entry(node, place)
        elif isinstance(node, nodes.row):
            self._row(node, place)
        elif isinstance(node, nodes.paragraph | nodes.line | nodes.caption):
            if text := plain(node):
                self._add(place, node, text, *(_bold(node) if place.kind == "section" else []))
        elif isinstance(node, nodes.admonition | nodes.sidebar) and node.next_node(nodes.title):
            self._read_all(node, self._place("box", plain(node[0])))
        elif "toctree-wrapper" not in node["classes"]:
            self._read_all(node, place)

    def _section(self, node: nodes.Element) -> None:
        is_page = isinstance(node.parent, nodes.document)
        number = tree.section_number(self.env, self.name, "" if is_page else node["ids"][0])
        title, outer = f"{number} {plain(node[0])}".strip(), self.section
        name = number and named("chapter" if is_page else "section", number, " ")
        place = self._place("section", title, name)
        self._add(place, node, "")
        self.section = "" if is_page else title
        self._read_all(node, place)
        self.section = outer

    def _statement(self, node: nodes.Element) -> None:
        name, title = tree.statement_name(self.env, self.name, node), plain(*node[0].children)
        number = name if tree.number(self.env, self.name, node) else ""
        is_definition = node["kind"] == "definition"
        place = self._place(node["kind"], f"{name} {title}", number)
        self._add(place, node, plain(node), *([title, *_bold(node)] if is_definition else []))
        for equation in node.findall(nodes.math_block):
            self._equation(equation)
        for hint in node.findall(tree.exercise_hint):
            self._withhold("hint", _("Hint for {name}").format(name=name), hint)

    def _figure(self, node: nodes.Element) -> None:
        name = (number := tree.number(self.env, self.name, node)) and named("figure", number, " ")
        title = "".join(_bold(node)[:1]) if "title" in node else ""  # it leads the caption
        bare = title.removesuffix(".").removesuffix("。")
        place = self._place("figure", f"{name or named('figure')} {bare}", name)
        self._add(place, node, plain(*node.findall(nodes.caption)).removeprefix(title).strip())

    def _equation(self, node: nodes.Element) -> None:
        name = (number := tree.number(self.env, self.name, node)) and _(
            "Equation ({number})"
        ).format(number=number)
        if not name and not node.get("title"):
            return
        if steps := list(node.findall(tree.step)):
            # Its first and last formulas, joined, need not make a true equation.
            reasons = "; ".join(filter(None, (plain(step[2]) for step in steps)))
            text = (
                _("A derivation: {reasons}.").format(reasons=reasons)
                if reasons
                else _("A derivation.")
            )
        else:
            text = plain(node)
        self._add(self._place("equation", f"{name} {node.get('title', '')}", name), node, text)

    def _entry(self, node: nodes.Element, place: Place) -> None:
        for heading in (child for child in node if isinstance(child, nodes.term)):
            if entry := self.terms.get(self._anchor(heading)):
                names = [entry.term, *entry.foreign, *entry.abbreviations, *entry.synonyms]
                self._add(self._place("term", plain(heading)), heading, plain(node[-1]), *names)
            else:
                self._add(place, heading, f"{plain(heading)}: {plain(node[-1])}")

    def _row(self, node: nodes.Element, place: Place) -> None:
        cells = [plain(cell) for cell in node.children]
        head = node.parent.parent.next_node(nodes.thead)
        if head is not None and plain(head.next_node(nodes.entry)) == _("Symbol"):
            symbols = [plain(symbol) for symbol in node[0].findall(nodes.math)]
            self._add(self._place("symbol", cells[0]), node, "".join(cells[1:2]), *symbols)
        else:
            self._add(place, node, " · ".join(filter(None, cells)))

    def _code(self, node: nodes.Element, place: Place) -> None:
        if place.kind == "box":  # such as a library's call, which is there to be looked up
            self._add(place, node, " ".join(node.astext().split()))
        elif not {"output", "stream"} & set(node["classes"]):
            self._withhold("code", _("Code"), node)

    def _withhold(self, kind: str, title: str, node: nodes.Element) -> None:
        """Its words can be found, but they are sorted, so the index holds nothing to read."""
        text = node.astext() if kind == "code" else plain(*node.children)
        words = sorted(set(WITHHELD_WORD.findall(text)))
        self._add(self._place(kind, title), node, " ".join(words))
