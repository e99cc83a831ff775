"""HTML for the book's own nodes."""

import re
from typing import Any

from docutils import nodes
from sphinx.locale import admonitionlabels
from sphinx.util import logging

from helpers.language import N_, _
from likelihood_book.reading import tree
from likelihood_book.reading.naming import solution_to
from likelihood_book.typesetting.katex.writing import (
    MathematicalHTML,
    keep_punctuation_with_formulas,
)

logger = logging.getLogger(__name__)
LOCAL_PICTURE = re.compile(
    r"""<(?:img|video|audio|source)\b[^>]*\bsrc=["'](?!\w+:|//|.*_static/)([^"']+)"""
)

# Sphinx has no Japanese for these tooltips.
PERMALINKS = [
    *(N_("Link to this heading"), N_("Link to this image"), N_("Link to this table")),
    *(N_("Link to this code"), N_("Link to this term")),
]


class BookHTML(MathematicalHTML):
    def add_permalink_ref(self, node: nodes.Element, title: str) -> None:
        super().add_permalink_ref(node, _(str(title)) if title in PERMALINKS else title)

    def visit_document(self, node: nodes.Element) -> None:
        keep_punctuation_with_formulas(node)
        super().visit_document(node)

    def _number(self, node: nodes.Element) -> str:
        return tree.number(self.builder.env, self.builder.current_docname, node)

    def _open(self, node: nodes.Element, tag: str, classes: str) -> None:
        self.body.append(self.starttag(node, tag, CLASS=classes))
        self.context.append(f"</{tag}>\n")

    def _close(self, _: nodes.Element) -> None:
        self.body.append(self.context.pop())

    def _children(self, node: nodes.Node) -> None:
        for child in node.children:
            child.walkabout(self)

    def _summary(self, words: str) -> None:
        self.body.append(f"<summary>{self.encode(words)}</summary>\n")

    depart_block = _close

    def visit_statement(self, node: nodes.Element) -> None:
        self._open(node, "div", f"statement {node['kind']}")
        name = tree.statement_name(self.builder.env, self.builder.current_docname, node)
        self.body.append(f'<p class="statement-title"><span class="statement-name">{name}</span> ')
        self._children(node[0])
        if level := tree.difficulty(node):
            stars, word = level.split()
            stars = f'<span aria-hidden="true">{stars}</span>'
            self.body.append(f' <span class="difficulty">{stars} {word}</span>')
        self.add_permalink_ref(node, _("Link to {name}").format(name=name))
        self.body.append("</p>\n")

    def visit_heading(self, _: nodes.Element) -> None:
        raise nodes.SkipNode  # its parent has shown it

    def visit_proof(self, node: nodes.Element) -> None:
        self._open(node, "div", "proof")
        title = _("Proof.")
        self.body.append(f'<span class="proof-title">{self.encode(title)}</span>')

    def visit_solution(self, node: nodes.Element) -> None:
        self._open(node, "details", "solution")
        self._summary(solution_to(node[0].astext()))

    def visit_exercise_hint(self, node: nodes.Element) -> None:
        self._open(node, "details", "exercise-hint")
        self._summary(_("Hint"))

    def visit_guess_answer(self, node: nodes.Element) -> None:
        self.body.append(f'<details class="guess-answer" data-right="{node["right"]}">')
        self._summary(_("The answer to the guess"))
        self.context.append("</details>\n")

    def visit_folded_code(self, node: nodes.Element) -> None:
        self._open(node, "details", "folded-code")
        self._summary(node["summary"])

    def visit_admonition(self, node: nodes.Element, name: str = "") -> None:
        if not {"dropdown", "toggle"} & set(node["classes"]):
            super().visit_admonition(node, name)
            return
        self._open(node, "details", f"admonition {name}")
        self.body.append("<summary>")
        self._children(nodes.title("", str(admonitionlabels[name])) if name else node.pop(0))
        self.body.append("</summary>\n")
        self._children(node)
        self._close(node)
        raise nodes.SkipNode

    def visit_image(self, node: nodes.Element) -> None:
        if node["uri"].lower().endswith((".pdf", ".eps", ".tif", ".tiff")):
            advice = "give an SVG or a PNG, or both it and this as NAME.*"
            logger.warning(f"a browser cannot show {node['uri']}: {advice}", location=node)
        super().visit_image(node)

    def visit_raw(self, node: nodes.Element) -> None:
        if "html" in node["format"].split() and (picture := LOCAL_PICTURE.search(node.astext())):
            advice = "use {image}, or put <img> on a line of its own"
            logger.warning(f"{picture[1]} would not be copied to the site: {advice}", location=node)
        super().visit_raw(node)

    def visit_artwork(self, node: nodes.Element) -> None:
        self.body.append(node["html"])
        raise nodes.SkipNode

    visit_question = visit_artwork

    def visit_derivation(self, node: Any) -> None:
        """Its widths, side by side and stacked, let the style sheet fit it to any screen."""
        lefts, rights = zip(*map(self.sides, node.children), strict=True)
        left, right = (max(side.width for side in column) for column in (lefts, rights))
        widths = f"--beside:{left + right:.2f};--width:{max(left, right, 1):.2f}"
        self.body.append(self.starttag(node, "div", "", CLASS="derivation", style=widths))
        self.body.append('<div class="steps">\n')
        self.context.append("</div></div>\n")

    def visit_step(self, node: nodes.Element) -> None:
        left, right = (s.html and f'<span class="math">{s.html}</span>' for s in self.sides(node))
        reason = node.children[2]
        self.body.append(f'<div class="step-left">{left}</div><div class="step-right">{right}')
        self.body.append('<span class="step-notes"><span class="step-reason">')
        self._children(reason)
        self.body.append("</span>")
        if node is node.parent[-1] and (number := self._number(node.parent)):
            self.body.append(f'<span class="step-number">({number})</span>')
        self.body.append("</span></div>\n")
        raise nodes.SkipNode

    def visit_table(self, node: nodes.Element) -> None:
        self.body.append('<div class="table-frame">')  # a wide table scrolls inside it
        super().visit_table(node)

    def depart_table(self, node: nodes.Element) -> None:
        super().depart_table(node)
        self.body.append("</div>\n")

    def visit_citation(self, node: nodes.Element) -> None:
        """An entry in the list of references, without the key that author-year has no use for."""
        self._open(node, "div", "reference-entry")
        self._children(node[-1])
        self._close(node)
        raise nodes.SkipNode
