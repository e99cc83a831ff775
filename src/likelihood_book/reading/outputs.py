"""Turns what `helpers` displays (figures, derivations, questions, listings) into nodes."""

from collections.abc import Mapping
from typing import Any

from docutils import nodes
from sphinx import addnodes

from helpers.figures.marks.captioned import with_full_stop
from likelihood_book.reading import tree

Output = Mapping[str, Any]
PAPER_FORMS = [  # the best first
    *("application/pdf", "image/png", "image/jpeg", "image/svg+xml", "image/gif"),
    *("text/latex", "text/html", "text/markdown", "text/plain"),
]


class OutputReader:
    """One method for each `kind` of output."""

    def __init__(self, myst: Any, line: int) -> None:
        self.myst = myst
        self.line = line

    def figure(self, output: Output) -> nodes.Element:
        label, title = output["label"], output["title"]
        if not output["alt"].strip():
            self.myst.reporter.warning(f"the figure {label} has no alt text", line=self.line)
        forms = {key: output[key] for key in ("html", "pdf", "alt", "live")}
        picture = tree.artwork(slides=list(output["slides"]), png=output.get("png"), **forms)
        picture["queries"] = list(output.get("queries", [""] * len(output["slides"])))
        lead_in = with_full_stop(title)
        caption = nodes.caption("", "", nodes.strong("", lead_in), nodes.Text(" "))
        on_paper = output.get("paper_caption", output["caption"])
        if on_paper == output["caption"]:
            self._parsed(on_paper, caption)
        else:
            caption += self._parsed(output["caption"], addnodes.only(expr="html"))
            caption += self._parsed(on_paper, addnodes.only(expr="latex"))
        node = nodes.figure("", picture, caption, title=title)
        node["names"].append(nodes.fully_normalize_name(label))
        self.myst.document.note_explicit_target(node, node)
        return node

    def derivation(self, output: Output) -> nodes.Element:
        rows = output["rows"]
        node: nodes.Element
        if len(rows) == 1 and not rows[0]["reason"]:
            latex = f"{rows[0]['left']} {rows[0]['right']}"
            kind = nodes.math_block if output["label"] else tree.unnumbered_equation
            node = kind(latex, latex, nowrap=False, number=None)
        else:
            node = tree.derivation("", *map(self._step, rows))
        node["title"] = output["title"]
        if label := output["label"]:
            env = self.myst.sphinx_env
            equations = env.get_domain("math")
            equations.note_equation(env.docname, label, location=(env.docname, self.line))
            node["label"], node["number"] = label, equations.get_equation_number_for(label)
            node["ids"].append(nodes.make_id(f"equation-{label}"))
        return node

    def question(self, output: Output) -> nodes.Element:
        return tree.question(**{key: value for key, value in output.items() if key != "kind"})

    def listing(self, output: Output) -> nodes.Element:
        return nodes.literal_block(output["code"], output["code"], language="python")

    def _step(self, row: Output) -> nodes.Element:
        left, right = (nodes.math(row[side], row[side]) for side in ("left", "right"))
        return tree.step("", left, right, self._parsed(row["reason"], nodes.inline()))

    def _parsed(self, text: str, parent: nodes.Element) -> nodes.Element:
        with self.myst.current_node_context(parent):
            self.myst.nested_render_text(text, self.line, inline=True)
        return parent
