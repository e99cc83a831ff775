"""What coaches a reader: a guess to commit to and its answer, and each exercise's hint."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.util import logging

from helpers.language import _
from likelihood_book.reading import lecture, tree

logger = logging.getLogger(__name__)


class Guess(lecture.Vote):
    """A vote for one reader. It is the box of class `guess`, with options."""

    def run(self) -> list[nodes.Node]:
        found: list[Any] = super().run()
        if not found:
            return []
        vote = found[0]
        vote[-1]["classes"].append("guess-options")
        title = nodes.title("", _("Make a guess"))
        box = nodes.admonition("", title, *vote.children, classes=["guess"], right=vote["right"])
        self.set_source_info(box)
        return [box]


def _in_text(node: nodes.Node) -> bool:
    return not isinstance(node, lecture.frame) and (node.parent is None or _in_text(node.parent))


def _answer_guesses(document: nodes.document) -> None:
    guess = None
    for node in filter(_in_text, list(document.findall(nodes.Element))):
        if isinstance(node, nodes.admonition) and "right" in node:
            _require_answer(guess)
            guess = node
        elif isinstance(node, lecture.answer) and guess is not None:
            letter, option = chr(ord("A") + guess["right"]), guess[-1][guess["right"]][0]
            words = [nodes.Text(f"{letter}. "), *option.deepcopy().children]
            verdict = nodes.paragraph("", "", nodes.strong("", "", *words))
            answer = tree.guess_answer("", verdict, *node.children, right=guess["right"])
            answer.source, answer.line = node.source, node.line
            node.parent.replace(node, answer)
            guess = None
    _require_answer(guess)


def _require_answer(guess: nodes.Element | None) -> None:
    if guess is not None:
        logger.warning("{guess}: no {answer} follows it in the text", location=guess)


def _give_hints_to_exercises(document: nodes.document) -> None:
    for hint in filter(_in_text, list(document.findall(nodes.hint))):
        place = hint.parent.index(hint)
        if place and isinstance(exercise := hint.parent[place - 1], tree.exercise):
            hint.parent.remove(hint)
            exercise += tree.exercise_hint("", *hint.children)
            exercise[-1].source, exercise[-1].line = hint.source, hint.line


class Coach(SphinxTransform):
    default_priority = 195  # before a cell's answer box joins its exercise

    def apply(self, **_: Any) -> None:
        _answer_guesses(self.document)
        _give_hints_to_exercises(self.document)


def setup(app: Sphinx) -> None:
    app.add_directive("guess", Guess)
    app.add_transform(Coach)
