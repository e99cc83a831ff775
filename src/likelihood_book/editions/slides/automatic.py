"""Frames for a chapter that has none, from whatever in it is not running prose."""

import math
import re
from collections.abc import Iterable

from docutils import nodes
from docutils.utils import column_width

from helpers.language import _
from likelihood_book.editions.slides import parts
from likelihood_book.editions.slides.parts import Copier, Frame
from likelihood_book.reading import lecture, tree

ROOM = 11  # lines on a frame
LINE = 75  # characters
MOST_OPENINGS = 8
LISTS = (nodes.bullet_list, nodes.enumerated_list, nodes.definition_list)
Words = list[nodes.Node]


class AutomaticFrames:
    def __init__(self, copier: Copier, document: nodes.document) -> None:
        self.copier = copier
        self.frames: list[Frame] = []
        self.section = ""
        for top in _sections(document):
            if len(sections := _sections(top)) > 1:
                outline = _bullets(list(section[0].children) for section in sections)
                self._add([nodes.Text(_("Outline"))], [outline], top)
            self._section(top, 0)

    def _section(self, section: nodes.Element, depth: int) -> None:
        self.section = section[0].astext() if depth == 1 else self.section
        topic, before = list(section[0].children), len(self.frames)
        self._blocks(section, topic)
        prose = [node for node in section.children if isinstance(node, nodes.paragraph)]
        if len(self.frames) == before and prose:
            openings = (parts.sentences(paragraph)[0] for paragraph in prose[:MOST_OPENINGS])
            self._add(topic, [_bullets(openings)], section)
        for inner in _sections(section):
            self._section(inner, depth + 1)

    def _blocks(self, parent: nodes.Element, topic: Words) -> None:
        proved = topic
        for node in parent.children:
            if not isinstance(node, nodes.Element) or _is_passed_over(node):
                continue
            title: Words = [nodes.Text(node["title"])] if node.get("title") else topic
            if isinstance(node, tree.statement):
                name = tree.statement_name(self.copier.env, self.copier.page, node)
                proved = [nodes.Text(_("Proof of {name}").format(name=name))]
                if not isinstance(node, tree.exercise) or "lecture" in node["classes"]:
                    self._add(node[0].children, node[1:], node, name)
            elif isinstance(node, nodes.admonition):
                self._add(node[0].children, node[1:], node)
            elif isinstance(node, nodes.figure) and "title" in node:
                for state in parts.printed_states(next(node.findall(tree.artwork))):
                    self._add(
                        title, self.copier.figure(node, parts.own_sentence(node), state), node
                    )
            elif isinstance(node, tree.derivation) or (_is_equation(node) and node.get("title")):
                self._add(title, [node], node)
            elif isinstance(node, nodes.figure | nodes.image | nodes.Admonition):
                self._add(topic, [node], node)
            elif isinstance(node, (*LISTS, nodes.table)) or _is_equation(node):
                self._add(topic, [*_lead_in(node), node], node)
            elif isinstance(node, tree.proof):
                self._blocks(node, proved)
            elif isinstance(node, nodes.paragraph) and all(map(_is_image, node.children)):
                self._add(topic, [node], node)
            elif isinstance(node, nodes.container):
                self._blocks(node, topic)

    def _add(
        self, title: Words, blocks: Iterable[nodes.Node], source: nodes.Element, label: str = ""
    ) -> None:
        whole = lecture.column("", *self.copier.copies(blocks))
        parts.lift_pictures(whole)
        small = [piece for block in whole.children for piece in _divided(block)]
        for position, group in enumerate(_shared_out(small)):
            words = self.copier.copies([parts.heading(title)])[0]
            words += nodes.Text(_(" (continued)") * bool(position))
            column = lecture.column("", *(small[k] for k in group))
            for derivation in column.findall(tree.derivation):
                derivation["in_turn"] = True
            self.frames.append(Frame(words, [column], source, label, section=self.section))


def _sections(parent: nodes.Element) -> list[nodes.section]:
    return [node for node in parent.children if isinstance(node, nodes.section)]


def _is_passed_over(node: nodes.Element) -> bool:
    """What the site folds away may be an answer."""
    is_folded = {"dropdown", "toggle"} & set(node["classes"]) or node.get("hide_mode")
    return bool(is_folded or node.get("design_component") == "dropdown")


def _is_image(node: nodes.Node) -> bool:
    return isinstance(node, nodes.image)


def _is_equation(node: nodes.Element) -> bool:
    return isinstance(node, nodes.math_block) and bool(node.get("title") or node["ids"])


def _bullets(lines: Iterable[Words]) -> nodes.bullet_list:
    words = (nodes.paragraph("", "", *(part.deepcopy() for part in line)) for line in lines)
    return nodes.bullet_list("", *(nodes.list_item("", paragraph) for paragraph in words))


def _lead_in(node: nodes.Element) -> list[nodes.Element]:
    """The sentence that runs into an equation, list or table, which says what it is."""
    earlier = node.parent[: node.parent.index(node)]
    paragraph = next((n for n in earlier[::-1] if not isinstance(n, nodes.target)), None)
    if not isinstance(paragraph, nodes.paragraph):
        return []
    return [nodes.paragraph("", "", *parts.sentences(paragraph)[-1])]


def _lines(node: nodes.Node | str) -> float:
    """Roughly how much of a frame it takes."""
    if not isinstance(node, nodes.Element):
        return 1
    if isinstance(node, parts.picture):
        return ROOM
    if isinstance(node, nodes.image):
        return ROOM - 3
    if isinstance(node, tree.step | nodes.math_block):
        return 2.2 + node.astext().count(r"\\")
    if isinstance(node, nodes.literal_block):
        return len(node.astext().splitlines())
    if isinstance(node, nodes.TextElement | nodes.row):
        return 0.2 + math.ceil(column_width(re.sub(r"\\\w+", "x", node.astext())) / LINE)
    return sum(map(_lines, node.children))


def _shared_out(pieces: list, room: float = ROOM) -> list[list[int]]:
    """The positions of those that go on each frame. A short lead-in stays with what follows it."""
    groups: list[list[int]] = []
    used = math.inf
    for position, piece in enumerate(pieces):
        if used + _lines(piece) > room and used > 2.5:
            groups.append([])
            used = 0
        groups[-1].append(position)
        used += _lines(piece)
    return groups


def _divided(block: nodes.Node) -> list[nodes.Node]:
    kinds = (*LISTS, nodes.table, nodes.literal_block, tree.derivation, parts.box)
    if not isinstance(block, kinds) or _lines(block) <= ROOM:
        return [block]
    room = ROOM - 2 * isinstance(block, nodes.table | parts.box)
    return [parts.cut(block, group) for group in _shared_out(parts.pieces(block), room)]
