"""Divides a page among cells: prose, the code worth running, live figures and exercises."""

import ast
import re
import textwrap
from collections.abc import Iterable
from typing import Any

from docutils import nodes
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from sphinx.environment import BuildEnvironment

from helpers.language import N_, _
from helpers.questions.exercises import seal
from likelihood_book.editions.notebooks import places
from likelihood_book.editions.notebooks.install import language_setting
from likelihood_book.editions.notebooks.markdown import MarkdownWriter, escaped
from likelihood_book.editions.notebooks.program import Program, as_code, as_function, as_quiet_code
from likelihood_book.editions.notebooks.statements import Statement
from likelihood_book.reading import tree
from likelihood_book.reading.code_cells import code_cells
from likelihood_book.reading.without_solutions import has_solutions

HOW_TO_USE = N_(
    "*Run the cells in order, or choose Run All. A figure comes alive when its cell "
    "is run. A figure's folded cell stands alone, so you can open it, change it and "
    "run it at any time.*"
)
HOW_TO_ANSWER = N_(
    "*Put each answer in place of the three dots, and run its cell to check it. The "
    "long last line holds the check, packed so that you do not read it by accident.*"
)
HOW_TO_KEEP = N_(
    "> **On Binder, download your work.** Binder discards your server after ten idle "
    "minutes, with all that you have saved on it. Before you pause, save and then "
    "choose File → Download. To carry on, start Binder again and drag that file into "
    "the list of files."
)


def folded_cell(title: str, code: str, **metadata: Any) -> NotebookNode:
    """Jupyter folds a cell by `source_hidden`. Colab does so by `cellView` and `@title`."""
    folded = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    return new_code_cell(f"# @title {title}\n{code}", metadata=folded | metadata)


class Cells:
    def __init__(self, env: BuildEnvironment, page: str, document: nodes.document) -> None:
        self.writer = MarkdownWriter(env, page)
        self.has_solutions = has_solutions(env, page)
        self.code = code_cells(document)
        self.ids = places.cell_ids(env, page)
        self.figures = [node.get("cell_index") for node in document.findall(nodes.figure)]
        sources = {index: cell.source for index, cell in self.code.items()}
        self.program = Program(sources, drawing=self.figures)
        self.cells: list[NotebookNode] = []
        self.has_run: set[Statement] = set()  # in the student's own namespace
        self.exercises = 0
        self.answers: list[tuple[tree.question, str, NotebookNode]] = []  # and where each is asked
        for node in places.blocks(document):
            self._add(node)
        self._add_references()

    def _add(self, node: Any) -> None:
        if isinstance(node, nodes.section):
            self._add_prose(self.writer.heading(node), node)
        elif isinstance(node, tree.exercise):
            self._add_exercise(node)
        elif isinstance(node, tree.solution):
            self._add_solution(node)
        elif (index := node.get("cell_index")) not in self.code:
            self._add_prose(self.writer.one(node), node)
        elif _shows_its_source(node):
            self._add_lesson(index, _said_once(self.code[index].outputs))
        elif self._follows_the_workbench(index) or self._draws_what_a_lesson_made(index):
            self._add_result(node, index)
        elif self._is_live_figure(node):
            self._add_figure(node, index)
        else:
            self._add_prose(self.writer.one(node), node)

    def _add_prose(self, markdown: str, block: nodes.Element | None = None) -> None:
        if not markdown:
            return
        cell = self._markdown_cell(markdown, block)
        begins = cell.id.startswith(places.PREFIX) or re.search("^#+ ", markdown, re.MULTILINE)
        if begins or not self.cells or self.cells[-1].cell_type != "markdown":
            self.cells.append(cell)
        else:
            self.cells[-1].source += f"\n\n{markdown}"

    def _markdown_cell(self, markdown: str, block: nodes.Element | None) -> NotebookNode:
        cell = new_markdown_cell(markdown.lstrip())
        labels = [] if block is None else places.labels(block)
        cell.id = next((self.ids[label] for label in labels if label in self.ids), cell.id)
        return cell

    def _add_code(self, source: str, outputs: Iterable[Any] = (), **metadata: Any) -> None:
        kept = [from_dict(output) for output in outputs]
        for output in kept:
            if output.output_type == "execute_result":
                output.execution_count = None
        self.cells.append(new_code_cell(source, outputs=kept, metadata=metadata))

    def _add_lesson(self, index: int, outputs: Iterable[Any]) -> None:
        """The cell as its author wrote it, after whatever it needs from the hidden ones."""
        own = self.program.of(index)
        if own and self.has_run.issuperset(own):
            self.cells[-1].outputs += outputs  # one cell has shown several things
            return
        hidden = [item for item in self.program.for_cell(index) if item not in self.has_run]
        self.has_run.update(own, hidden)
        source = self.code[index].source
        if any(not item.is_import for item in hidden):
            self.cells.append(folded_cell(_("What the next cell needs"), as_quiet_code(hidden)))
        elif hidden:
            gap = "\n" if own[0].is_import else "\n\n"
            source = as_code(hidden) + gap + source
        tags = [tag for tag in self.code[index].tags if tag in {"workbench", "raises-exception"}]
        if "workbench" in tags:
            self._add_prose(_(HOW_TO_KEEP))
            source = f"{self._steps(index)}\n\n{source}"
        self._add_code(source, outputs, **({"tags": tags} if tags else {}))

    def _steps(self, workbench: int) -> str:
        cells = [workbench, *(k for k in self.code if self._follows_the_workbench(k))]
        steps = (" ".join(self.program.assigned_in(index)) for index in cells)
        arguments = ", ".join(f'"{step}"' for step in steps if step)
        comment = _(
            "If a cell fails, this discards its results and those below, which are out of date."
        )
        return (
            "from helpers.explore.steps import follow_steps\n\n"
            f"# {comment}\n"
            f"follow_steps({arguments})"
        )

    def _follows_the_workbench(self, index: int) -> bool:
        return any("workbench" in self.code[s.cell].tags for s in self.program.for_cell(index))

    def _draws_what_a_lesson_made(self, index: int) -> bool:
        """As the cell `hill` does, whose figure must follow an edit to that lesson."""
        own, needs = self.program.of(index), self.program.for_cell(index)
        return index in self.figures and len(own) == 1 and self.has_run.issuperset(needs)

    def _add_result(self, node: nodes.Element, index: int) -> None:
        """All that it says, a caption included, is an output that the student's own replaces."""
        if isinstance(node, nodes.figure):
            self._add_lesson(index, self._figure_outputs(node))
            self.cells.insert(-1, self._markdown_cell(self.writer.figure_name(node), node))
        else:
            self._add_lesson(index, [_markdown_output(self.writer.one(node))])

    def _is_live_figure(self, node: nodes.Element) -> bool:
        own = self.program.of(node["cell_index"])
        is_live = isinstance(node, nodes.figure) and node[0].get("live")
        alone = self.figures.count(node["cell_index"]) == 1
        return bool(is_live and alone and isinstance(own[-1].node, ast.Expr))

    def _add_figure(self, node: nodes.Element, index: int) -> None:
        number = self.writer.number(node)
        name = f"figure_{number.replace('.', '_').lower()}"
        code = f"{as_function(name, self.program.for_editing(index))}\n\n\n{name}()"
        self._add_prose(self.writer.figure_name(node), node)
        title = _("Run this to move Figure {number}").format(number=number)
        self.cells.append(folded_cell(title, language_setting() + code, tags=["figure"]))
        self.cells[-1].outputs = self._figure_outputs(node)

    def _figure_outputs(self, node: nodes.Element) -> list[NotebookNode]:
        still = {"image/png": node[0]["png"], "text/plain": node[0]["alt"]}
        return [new_output("display_data", still), _markdown_output(self.writer.caption(node))]

    def _add_exercise(self, node: tree.exercise) -> None:
        if not self.exercises:
            self._add_prose(_(HOW_TO_KEEP))
            if self.has_solutions:
                self._add_prose(_(HOW_TO_ANSWER))
        self.exercises += 1
        number = self.writer.number(node) or str(self.exercises)
        self._add_prose(self.writer.one(node), node)
        questions = list(node.findall(tree.question))
        self.answers += [(question, number, self.cells[-1]) for question in questions]
        for question in questions:
            self._add_answer(number, question)
        if not questions:
            self.cells.append(new_markdown_cell(_("*Write your answer here.*")))

    def _add_answer(self, number: str, question: tree.question) -> None:
        """It needs no other cell, so it works in a notebook that has just been reopened."""
        variable = question["variable"]
        key = self.program.for_names([variable], before=question["cell_index"] + 1)
        sealed = seal(
            {number: {"key": language_setting() + as_quiet_code(key), "variable": variable}}
        )
        task = textwrap.fill(
            _("{title}.").format(title=question["task"]),
            90,
            initial_indent="# ",
            subsequent_indent="# ",
        )
        self._add_code(
            "import numpy as np\nfrom helpers.questions import check_answer\n\n"
            f'{task}\n{question["stub"]}\ncheck_answer({question["attempt"]}, "{sealed}")',
            tags=["answer"],
        )

    def _add_solution(self, node: tree.solution) -> None:
        sealed = seal({node[0].astext().split()[-1]: {"solution": self.writer.one(node)}})
        comment = _("To read the solution, remove the # from the next line and run this cell.")
        self._add_code(
            "from helpers.questions import show_solution\n\n"
            f"# {comment}\n"
            f'# show_solution("{sealed}")',
            tags=["solution"],
        )

    def _add_references(self) -> None:
        """So that a notebook which is downloaded alone still credits its sources."""
        if cited := sorted(self.writer.cited.items(), key=lambda pair: pair[1]):
            entries = (f'- <a id="{anchor}"></a>{escaped(entry)}' for anchor, entry in cited)
            self._add_prose("\n".join(["## " + _("Works cited"), "", *entries]))


def _shows_its_source(node: nodes.Element) -> bool:
    parts = node.findall(nodes.container)
    return any(part.get("nb_element") == "cell_code_source" for part in parts)


def _said_once(outputs: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """MyST-NB merges the pieces of a stream into its first, and leaves the others in the cell."""
    first: dict[str, dict[str, Any]] = {}
    return [
        output
        for output in outputs
        if output["output_type"] != "stream"
        or first.setdefault(output["name"], output) is output
        or output["text"].rstrip() not in first[output["name"]]["text"]
    ]


def _markdown_output(markdown: str) -> NotebookNode:
    return new_output("display_data", {"text/markdown": markdown})
