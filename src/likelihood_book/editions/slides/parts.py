"""What a frame is made of. Each part bears its own number, and so can stand in any deck."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment
from sphinx.locale import admonitionlabels

from likelihood_book.reading import lecture, tree
from likelihood_book.reading.naming import named

COLOURS = {"guess": "amber", "pitfall": "red", "definition": "green", "exercise": "amber"}
NOT_IN_A_FRAME = (
    *(nodes.comment, nodes.target, nodes.system_message, nodes.footnote, nodes.footnote_reference),
    *(addnodes.index, tree.question, tree.folded_code, tree.exercise_hint, tree.guess_answer),
)
SENTENCE_END = re.compile(
    r"(?:(?<=[.?!])|(?<=[.?!][)”]))\s+(?![a-z\d])|(?:(?<=[。？！])|(?<=。）))(?![）」』])\s*"
)


class box(tree.block):
    """A heading, then blocks. It has a "name", such as "Theorem 2.1", and a "colour"."""


class picture(tree.block):
    """One of the book's own figures at one state. It holds the sentence that goes under it.

    It has a "label", a "page", "html", and the state's "query" and "pdf". Of four panels it
    shows one row, which its class names.
    """


@dataclass
class Frame:
    title: nodes.Element
    columns: list[lecture.column]
    source: nodes.Element  # to which a complaint about the frame points
    label: str = ""  # goes before the title, as "Figure 2.1" does
    symbols: lecture.symbols = field(default_factory=lecture.symbols)
    notes: lecture.notes = field(default_factory=lecture.notes)
    minutes: float = 0
    kinds: set[str] = field(default_factory=set)
    section: str = ""
    split: int = 50

    @property
    def shares(self) -> list[int]:
        """Of the width, in hundredths, for each column."""
        return [self.split, 100 - self.split] if len(self.columns) > 1 else [100]


def heading(words: Iterable[nodes.Node]) -> tree.heading:
    return tree.heading("", "", *(part.deepcopy() for part in words))


def printed_states(artwork: nodes.Element) -> list[dict[str, Any]]:
    """The states that a figure prints, each with its "query" and its rows of "slides"."""
    states: dict[str, list[str]] = {}
    for query, pdf in zip(artwork["queries"], artwork["slides"], strict=True):
        states.setdefault(query, []).append(pdf)
    return [{"query": query, "slides": pdfs} for query, pdfs in states.items()]


class Copier:
    """Copies blocks of one page for a frame, with the numbers that they have in the book."""

    def __init__(self, env: BuildEnvironment, page: str) -> None:
        self.env, self.page = env, page

    def copies(self, blocks: Iterable[nodes.Node]) -> list[nodes.Element]:
        holder = nodes.container("", *(block.deepcopy() for block in blocks))
        # The innermost first, since a box takes over the children of what it replaces.
        for node in reversed(list(holder.findall(nodes.Element, include_self=False))):
            new = self._converted(node)
            node["ids"], node["names"] = [], []
            if new is not None:
                node.parent.replace(node, new)
        return [node for node in holder.children if isinstance(node, nodes.Element)]

    def name(self, kind: str, node: nodes.Element) -> str:
        number = tree.number(self.env, self.page, node)
        return number and named(kind, number)

    def figure(
        self, figure: nodes.Element, sentence: list[nodes.Node], state: dict[str, Any] | None = None
    ) -> list[nodes.Element]:
        """One for each row of panels.

        `state` is for the book's own figures, and is otherwise the first that they print.
        """
        artwork = figure.next_node(tree.artwork)
        words = nodes.paragraph("", "", *(part.deepcopy() for part in sentence))
        words["classes"].append("sentence")
        if name := self.name("figure", figure):
            words[:0] = [nodes.strong("", name), nodes.Text("\N{EN SPACE}")]
        if artwork is None:
            drawn = (n for n in figure.children if not isinstance(n, nodes.caption | nodes.legend))
            return [nodes.container("", *self.copies(drawn), words, classes=["drawing"])]
        state = state or printed_states(artwork)[0]
        shared = {"label": figure["ids"][0], "page": self.page, "html": artwork["html"]}
        return [
            picture(
                "",
                words.deepcopy(),
                query=state["query"],
                pdf=pdf,
                classes=[f"row-{row}"],
                **shared,
            )
            for row, pdf in enumerate(state["slides"], 1)
        ]

    def _converted(self, node: nodes.Element) -> list[Any] | None:
        """What takes the place of `node`, or None if it stays."""
        if isinstance(node, NOT_IN_A_FRAME):
            return node.children if isinstance(node, nodes.target) else []
        if isinstance(node, nodes.math_block | tree.derivation):
            node["tag"] = node.get("tag") or tree.number(self.env, self.page, node)
        elif isinstance(node, tree.statement):
            name = tree.statement_name(self.env, self.page, node)
            return [box("", *node.children, name=name, colour=COLOURS.get(node["kind"], "blue"))]
        elif isinstance(node, nodes.Admonition):
            titled = bool(node.children) and isinstance(node[0], nodes.title)
            title = node.pop(0).children if titled else [nodes.Text(admonitionlabels[node.tagname])]
            colour = next((COLOURS[name] for name in node["classes"] if name in COLOURS), "blue")
            return [box("", heading(title), *node.children, name="", colour=colour)]
        elif isinstance(node, tree.proof | tree.solution):
            return [part for part in node.children if not isinstance(part, tree.heading)]
        elif isinstance(node, nodes.figure):
            return self.figure(node, own_sentence(node))
        elif isinstance(node, nodes.table) and isinstance(node[0], nodes.title):
            name = nodes.strong("", self.name("table", node) + "\N{EN SPACE}")
            words = node.pop(0).children
            return [nodes.paragraph("", "", name, *words, classes=["table-note"]), node]
        elif isinstance(node, nodes.caption) and not isinstance(node.parent, nodes.figure):
            return [nodes.paragraph("", "", *node.children)]
        return None


def own_sentence(figure: nodes.Element) -> list[nodes.Node]:
    """The alt text of one of the book's figures states its point, and is shorter than a caption."""
    if (artwork := figure.next_node(tree.artwork)) is not None:
        return [nodes.Text(artwork["alt"])]
    caption = figure.next_node(nodes.caption)
    return list(caption.children) if caption else []


def lift_pictures(column: nodes.Element) -> None:
    """A figure takes the height that the other blocks leave, so it cannot be inside one."""
    for block in list(column.children):
        for inner in list(block.findall(picture, include_self=False))[::-1]:
            inner.parent.remove(inner)
            column.insert(column.index(block) + 1, inner)


def pieces(block: nodes.Element) -> list[Any]:
    """The steps, lines, rows, items or blocks by which `block` can be cut short."""
    if isinstance(block, nodes.literal_block):
        return list(block.astext().splitlines())
    return [part for part in _holder(block).children if not isinstance(part, tree.heading)]


def cut(block: nodes.Element, kept: list[int]) -> nodes.Element:
    """A copy of `block` with only those of its `pieces`, which count from 0."""
    block = block.deepcopy()
    parts = pieces(block)
    if isinstance(block, nodes.literal_block):
        block.rawsource = "\n".join(parts[k] for k in kept)
        block[:] = [nodes.Text(block.rawsource)]
        return block
    if isinstance(block, tree.derivation):
        block["tag"] = block["tag"] if len(parts) - 1 in kept else ""
        sides = [step[0] for step in parts[: kept[0] + 1] if step[0].astext()]
        parts[kept[0]][0] = sides[-1].deepcopy()  # a first step must say what it equals
    holder = _holder(block)
    if isinstance(holder, nodes.enumerated_list):
        holder["start"] = int(holder.get("start", 1)) + kept[0]
    titles = [part for part in holder.children if isinstance(part, tree.heading)]
    holder[:] = titles + [parts[k] for k in kept]
    return block


def _holder(block: nodes.Element) -> Any:
    if isinstance(block, nodes.table):
        return block.next_node(nodes.tbody)
    if isinstance(block, box) and len(block) == 2 and isinstance(block[1], nodes.Sequential):
        return block[1]
    return block


def sentences(paragraph: nodes.Element) -> list[list[nodes.Node]]:
    found: list[list[nodes.Node]] = [[]]
    for part in paragraph.children:
        if isinstance(part, nodes.Text):
            first, *others = SENTENCE_END.split(part.astext())
            found[-1].append(nodes.Text(first))
            found += [[nodes.Text(words)] for words in others]
        else:
            found[-1].append(part.deepcopy())
    return [parts for parts in found if any(part.astext() for part in parts)] or [[]]
