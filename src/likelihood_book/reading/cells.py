"""Decides what a reader sees of each cell and each {eval}, so that chapters need no tags."""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.util import logging

from helpers.display import BOOK_MIME_TYPE
from helpers.language import _
from likelihood_book.reading import tree

logger = logging.getLogger(__name__)
UNFORMATTED = re.compile(r"np\.\w+\(|<[\w.]+ .*at 0x")


def _notebook_parts(root: nodes.Element, name: str) -> list[nodes.Element]:
    return [node for node in root.findall(nodes.container) if node.get("nb_element") == name]


def _is_from_helpers(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Element) and "from_helpers" in node


def _replace(node: nodes.Element, new: list[Any]) -> None:
    # Unlike replace_self, this does not hand the old node's classes to the new.
    node.parent.replace(node, new)


def _unwrap(bundle: nodes.Element) -> None:
    """Replace a choice of formats by the one that serves every builder, where there is one."""
    formats = {form["mime_type"]: form for form in bundle if isinstance(form, nodes.Element)}
    parent = bundle.parent
    if BOOK_MIME_TYPE in formats:
        shown = formats[BOOK_MIME_TYPE].children
        if not isinstance(parent, nodes.TextElement):
            _replace(bundle, shown)
        elif isinstance(parent, nodes.paragraph) and len([c for c in parent if c != ""]) == 1:
            _replace(parent, shown)
        else:
            _replace(bundle, [])
            logger.warning("{eval} of a block needs a paragraph to itself", location=parent)
    elif isinstance(parent, nodes.TextElement) and "text/latex" in formats:
        _replace(bundle, formats["text/latex"].children)
    elif isinstance(parent, nodes.TextElement) and "text/plain" in formats:
        text = formats["text/plain"].astext()
        if UNFORMATTED.search(text):
            logger.warning(f"{{eval}} gave {text}; format it for a reader", location=bundle)
        _replace(bundle, [nodes.Text(text)])


def _exercise_being_solved(cell: nodes.Element) -> nodes.Element | None:
    """The exercise, if `cell` stands between one and its solution."""
    place = cell.parent.index(cell)
    before = [n for n in cell.parent[:place] if isinstance(n, (tree.exercise, tree.solution))]
    after = [n for n in cell.parent[place:] if isinstance(n, (tree.exercise, tree.solution))]
    if before and after and isinstance(before[-1], tree.exercise):
        return before[-1] if isinstance(after[0], tree.solution) else None
    return None


def _arrange(cell: nodes.Element) -> None:
    shown = list(cell.findall(_is_from_helpers))
    metadata = cell.attributes.pop("cell_metadata")
    is_working = metadata.get("jupyter", {}).get("source_hidden")
    if not shown and not is_working and cell.get("hide_mode") != "input":
        return
    cell.attributes.pop("hide_mode", None)
    for node in shown:
        node.parent.remove(node)
    code = []
    for source in _notebook_parts(cell, "cell_code_source"):
        code += source.children
        cell.remove(source)

    exercise = _exercise_being_solved(cell)
    if exercise is not None and (shown or is_working):
        exercise.extend([node for node in shown if isinstance(node, tree.question)])
        _replace(cell, [node for node in shown if not isinstance(node, tree.question)])
        return
    others = [cell] if any(map(len, _notebook_parts(cell, "cell_code_output"))) else []
    if code and any(isinstance(node, nodes.figure) for node in shown):
        shown.append(tree.folded_code("", *code, summary=_("Show the code for this figure")))
    elif code and not shown:
        others.insert(0, tree.folded_code("", *code, summary=_("Show the code")))
    _replace(cell, others + shown)


class ArrangeCells(SphinxTransform):
    default_priority = 200  # before targets attach themselves to the nodes that follow them

    def apply(self, **_: Any) -> None:
        for bundle in _notebook_parts(self.document, "mime_bundle"):
            _unwrap(bundle)
        for cell in _notebook_parts(self.document, "cell_code"):
            _arrange(cell)


def setup(app: Sphinx) -> None:
    app.add_transform(ArrangeCells)
