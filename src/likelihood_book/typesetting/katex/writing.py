"""What the writers of pages and of decks share: nodes as formulas, and the site's style sheet."""

import re
from collections import defaultdict
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.math import get_node_equation_number
from sphinx.writers.html5 import HTML5Translator

from likelihood_book.project import site, sources
from likelihood_book.reading import rewriting
from likelihood_book.reading.mathematics import BLANK_LINE, macros
from likelihood_book.typesetting.katex import assets
from likelihood_book.typesetting.katex.engine import FormulaError
from likelihood_book.typesetting.katex.typesetter import Formula, Typesetter

logger = logging.getLogger(__name__)
LONGEST_QUOTATION = 60  # characters
CLOSING_SIGNS = re.compile(r"[-.,:;?!)”’、。，．）」』］：；？！・]+")
OPENING_SIGNS = re.compile(r"[(（「『［]+\Z")


@cache
def _typesetter(app: Sphinx) -> Typesetter:
    return Typesetter(Path(app.doctreedir), macros(app.config))


class MathematicalHTML(HTML5Translator):
    def inline_formula(self, node: nodes.Element) -> Formula:
        return self._typeset(node, node.astext())

    def displayed_formula(self, node: nodes.Element) -> Formula:
        rows = [part for part in BLANK_LINE.split(node.astext()) if part.strip()]
        tex = ("\n" if node.get("nowrap") else "\n\\\\{}").join(rows)
        if not node.get("nowrap") and re.search(r"&|\\\\", tex):
            name = "align*" if r"\tag" in tex else "aligned"
            tex = f"\\begin{{{name}}}{tex}\n\\end{{{name}}}"
        return self._typeset(node, tex, display=True)

    def sides(self, step: nodes.Element) -> tuple[Formula, Formula]:
        """Those of a step in a derivation."""
        left, right = (side.astext() for side in step.children[:2])
        return (
            self._typeset(step, rf"\displaystyle {left}") if left else Formula(""),
            # The empty group gives the relation the space that it would have after a left side.
            self._typeset(step, rf"\displaystyle {{}}{right}"),
        )

    def _typeset(self, node: nodes.Element, tex: str, display: bool = False) -> Formula:
        try:
            return _typesetter(self.builder.app).formula(tex, display)
        except FormulaError as error:
            start = " ".join(node.astext().split())
            start = start[:LONGEST_QUOTATION] + "…" * (len(start) > LONGEST_QUOTATION)
            logger.warning("cannot typeset $%s$: %s", start, error, location=node)
            return Formula(escape(tex))


def keep_punctuation_with_formulas(block: nodes.Element) -> None:
    """A browser would break the line on either side of a formula, even before a comma."""
    for formula in list(block.findall(nodes.math)):
        line, place = formula.parent, formula.parent.index(formula)
        if isinstance(line, nodes.TextElement):
            whole = nodes.inline("", "", classes=["unbroken"])
            line[place] = whole
            whole += formula
            for text in line[place + 1 : place + 2]:
                if isinstance(text, nodes.Text) and (signs := CLOSING_SIGNS.match(text)):
                    whole += nodes.Text(signs[0])
                    line[place + 1] = nodes.Text(text[signs.end() :])
            for text in line[max(place - 1, 0) : place]:
                if isinstance(text, nodes.Text) and (signs := OPENING_SIGNS.search(text)):
                    whole.insert(0, nodes.Text(signs[0]))
                    line[place - 1] = nodes.Text(text[: signs.start()])


def _visit_inline(writer: Any, node: nodes.math) -> None:
    formula = writer.inline_formula(node)
    opening = writer.starttag(node, "span", "", CLASS=formula.classes)
    writer.body.append(f"{opening}{formula.html}</span>")
    raise nodes.SkipNode


def _visit_display(writer: Any, node: nodes.math_block) -> None:
    formula = writer.displayed_formula(node)
    width = f"--width:{max(formula.width, 1):.2f}"
    classes = "math" + " numbered" * bool(node.get("number"))
    writer.body.append(writer.starttag(node, "div", "", CLASS=classes, style=width))
    if node.get("number"):
        writer.body.append(f'<span class="eqno">({get_node_equation_number(writer, node)})</span>')
    writer.body.append(f"{formula.html}</div>\n")
    raise nodes.SkipNode


def _write_stylesheet(app: Sphinx) -> None:
    by_page, made = rewriting.notes(app, "glyphs"), rewriting.notes(app, "fonts")
    glyphs: dict[str, set[str]] = defaultdict(set)
    for file in site.files(Path(app.outdir), "*.html"):
        if by_page.get(file, [None])[0] != (sign := sources.sign(file)):
            by_page[file] = sign, _typesetter(app).glyphs_in(file.read_text("utf-8", "replace"))
        for face, characters in by_page[file][1].items():
            glyphs[face] |= characters
    if made.get("glyphs") != glyphs:
        made.update(glyphs=glyphs, styles=assets.stylesheet(glyphs))
    site.write_static(app, "mathematics.css", made["styles"])


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("katex", (_visit_inline, None), (_visit_display, None))
    site.when_written(app, _write_stylesheet, priority=600)
