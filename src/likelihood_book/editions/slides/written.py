"""The frames that an author has written, with what they ask for put in."""

from typing import Any

from docutils import nodes
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from helpers.language import _
from likelihood_book.editions.slides import parts
from likelihood_book.editions.slides.library import FrameError, LeftOut, Library
from likelihood_book.editions.slides.parts import Copier, Frame
from likelihood_book.reading import lecture, tree
from likelihood_book.reading.without_solutions import has_solutions

logger = logging.getLogger(__name__)


class WrittenFrames:
    def __init__(self, library: Library, pages: list[str]) -> None:
        self.library = library
        self.open_votes: list[lecture.vote] = []
        self.frames: list[Frame] = []
        for page in pages:
            for node in library.frames(page):
                if not _gives_away_a_solution(library.env, page, node):
                    self.frames.append(self._frame(node, page))
        for vote in self.open_votes:
            logger.warning("{vote}: no later frame gives its {answer}", location=vote)

    def _frame(self, node: lecture.frame, page: str) -> Frame:
        section = node.get("section", self.frames[-1].section if self.frames else "")
        title, *blocks = Copier(self.library.env, page).copies(node.children)
        frame = Frame(title, [], node, minutes=node["minutes"], section=section)
        frame.split = node.get("split", frame.split)
        frame.kinds = {node["kind"]} if "kind" in node else set()
        if self.library.env.config.book_without_solutions:
            blocks = [block for block in blocks if not isinstance(block, lecture.notes)]
            frame.minutes = 0
        for block in blocks:
            self._fill_in(block, frame, page)
            if isinstance(block, lecture.notes):
                frame.notes = block
            elif isinstance(block, lecture.column):
                frame.columns.append(block)
                self._arrange(block, frame)
        return frame

    def _fill_in(self, block: nodes.Element, frame: Frame, page: str) -> None:
        for node in list(block.findall(nodes.Element)):
            try:
                if isinstance(node, lecture.shown):
                    node.parent.replace(node, self._shown(node, frame, page))
                elif isinstance(node, lecture.answer):
                    node.parent.replace(node, [self._answered(node), *node.children])
                    frame.kinds.add("vote-answer")
                elif isinstance(node, lecture.vote):
                    self.open_votes.append(node)
                    frame.kinds.add("vote")
            except FrameError as error:
                name = "show" if isinstance(node, lecture.shown) else "answer"
                logger.warning(f"{{{name}}}: {error}", location=node)
                node.parent.remove(node)
            except LeftOut as page_title:
                words = _("{target} is in “{page_title}”, which this build leaves out.").format(
                    target=node["target"], page_title=page_title
                )
                print(f"Not in this build: {self.library.env.doc2path(page, False)}: {words}")
                notice = nodes.paragraph("", words, classes=["left-out"])
                node.parent.replace(node, [notice, *node.children])

    def _arrange(self, column: lecture.column, frame: Frame) -> None:
        for key in list(column.findall(lecture.symbols)):
            key.parent.remove(key)
            frame.symbols.extend(key.children)
        parts.lift_pictures(column)
        if len(list(column.findall(parts.picture))) > 1:
            logger.warning("{frame}: a column has room for one figure", location=frame.source)
        for box in column.findall(parts.box):
            if box[0].astext() == frame.title.astext():
                box[0] = tree.heading()
        for node in column.findall(nodes.Element):
            is_list = isinstance(node, nodes.bullet_list | nodes.enumerated_list)
            if isinstance(node, tree.derivation):
                node["in_turn"] = not node.get("at_once")
            elif is_list and not isinstance(node.parent, lecture.vote):
                node["in_turn"] = "steps" in frame.source

    def _answered(self, answer: lecture.answer) -> lecture.vote:
        votes = [vote for vote in self.open_votes if vote["name"] == answer["name"]]
        if not votes:
            raise FrameError(f"no {{vote}} {answer['name']}".strip() + " is open")
        self.open_votes.remove(votes[-1])
        vote = votes[-1].deepcopy()
        vote["answered"] = True
        return vote

    def _shown(self, node: lecture.shown, frame: Frame, page: str) -> list[Any]:
        if node.get("held"):
            found = [node.pop(0)]
        else:
            page, found = self.library.find(node["target"], page, node.get("from", ""))
        copier = Copier(self.library.env, page)
        if isinstance(found[0], nodes.figure):
            return [_figure(node, found[0], copier)]
        if "state" in node or "challenge" in node:
            raise FrameError(f"{node['target']} is not a figure, and has no state or challenge")
        if isinstance(found[0], tree.exercise | tree.solution):
            frame.kinds.add("solution" if isinstance(found[0], tree.solution) else "exercise")
        frame.kinds |= {"key-points"} & set(found[0]["classes"])
        blocks = copier.copies(found)
        if "part" in node and isinstance(found[0], tree.solution | tree.proof):
            blocks = [blocks[k] for k in _kept(node, len(blocks))]
        elif "part" in node:
            place = len(blocks) - 1 if isinstance(found[0], nodes.table) else 0
            blocks[place] = _cut(node, blocks[place])
        if isinstance(found[0], tree.proof) and isinstance(blocks[0], nodes.paragraph):
            blocks[0][:0] = [nodes.emphasis("", _("Proof.")), nodes.Text(" ")]
        for block in blocks:
            for derivation in block.findall(tree.derivation):
                derivation["at_once"] = "at-once" in node
        return [*blocks, *node.children]


def _gives_away_a_solution(env: BuildEnvironment, page: str, frame: lecture.frame) -> bool:
    """A frame may solve another chapter's exercise, and then waits for both chapters."""
    shown = [node["target"] for node in frame.findall(lecture.shown)]
    if frame.get("kind") != "solution" and not any(t.startswith("solution ") for t in shown):
        return False
    labels = env.domaindata["std"]["anonlabels"]
    names = (target.removeprefix("solution ").strip().lower() for target in shown)
    drawn_on = {page, *(labels[name][0] for name in names if name in labels)}
    return not all(has_solutions(env, each) for each in drawn_on)


def _kept(node: lecture.shown, count: int) -> list[int]:
    if (last := max(span[-1] for span in node["part"])) > count:
        raise FrameError(f":part: asks for {last}, and {node['target']} has {count}")
    return sorted({position - 1 for span in node["part"] for position in span})


def _cut(node: lecture.shown, block: nodes.Element) -> nodes.Element:
    if isinstance(block, nodes.math_block | nodes.paragraph):
        raise FrameError(f"{node['target']} is all one piece, and so has no :part:")
    return parts.cut(block, _kept(node, len(parts.pieces(block))))


def _figure(node: lecture.shown, figure: nodes.figure, copier: Copier) -> nodes.Element:
    if len(node) != 1 or not isinstance(node[0], nodes.paragraph):
        raise FrameError(f"say what to see in {node['target']}, in one paragraph of this directive")
    if "at-once" in node:
        raise FrameError("a figure has no steps to show :at-once:")
    state = node.get("drawn")
    if "state" in node and not state:
        artwork = figure.next_node(tree.artwork)
        states = [] if artwork is None else parts.printed_states(artwork)
        if not 1 <= int(node["state"]) <= len(states):
            raise FrameError(f"{node['target']} prints {len(states)} states, not {node['state']}")
        state = states[int(node["state"]) - 1]
    rows = copier.figure(figure, node[0].children, state)
    choices: list[Any] = [[range(1, 3)], [range(3, 5)]] if len(rows) > 1 else [None]
    if node.get("part") not in choices:
        raise FrameError(
            "a frame has room for two of four panels: give `:part: 1-2` or `:part: 3-4`"
            if len(rows) > 1
            else "only a figure of four panels takes :part:"
        )
    picture = rows[choices.index(node.get("part"))]
    if "challenge" in node:
        if "figure-challenge" not in picture.get("html", ""):
            raise FrameError(f"{node['target']} has no challenge")
        picture["classes"].append("challenged")
    return picture
