"""The LaTeX of a student's sheet and of their pages in the key, in for-homework.tex's terms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, cast

from docutils import nodes
from docutils.utils import new_document
from markdown_it.tree import SyntaxTreeNode
from myst_parser.mdit_to_docutils.base import DocutilsRenderer, make_document
from myst_parser.parsers.mdit import create_md_parser

from helpers.derivations import Derivation
from helpers.language import _, ngettext
from helpers.questions import NumberQuestion, Question
from likelihood_book.editions.homework import names
from likelihood_book.editions.homework.problem import Part, Variant, letter_of, task
from likelihood_book.editions.homework.source import MYST
from likelihood_book.editions.homework.students import Student
from likelihood_book.editions.homework.values import decimal, to_tolerance
from likelihood_book.project.errors import BookError
from likelihood_book.reading import tree
from likelihood_book.typesetting.latex import escaping
from likelihood_book.typesetting.latex.typeset import SOURCE_MARK
from likelihood_book.typesetting.latex.writer import Writer


@dataclass(frozen=True)
class Sheet:
    student: Student
    variants: list[Variant]

    @property
    def numbered(self) -> Iterator[tuple[int, Variant]]:
        return enumerate(self.variants, 1)

    @property
    def points(self) -> int:
        return sum(variant.points for variant in self.variants)

    def questions(self) -> Iterator[tuple[str, Variant, Question]]:
        """Each with its label, such as "2b"."""
        for number, variant in self.numbered:
            for letter, question in variant.questions.items():
                yield f"{number}{letter}", variant, question


class _Renderer(DocutilsRenderer):
    def render_myst_role(self, token: SyntaxTreeNode) -> None:
        latex = self.md_env["shown"][int(token.content)]
        self.current_node.append(_raw(latex))


class _ProblemWriter(Writer):
    """The book's writer, for text that has no Sphinx behind it, and so no numbers or links."""

    def __init__(self, file: Path) -> None:
        super().__init__(cast(Any, None), str(file), Path())

    def mark(self, node: nodes.Element) -> str:
        return ""

    def number(self, node: nodes.Element) -> str:
        return ""

    def refuse(self, node: nodes.Node, what: str) -> str:
        raise BookError(f"{self.page}: a sheet cannot show {what}")


class Paper:
    """For an exam, each "student" is a version, and their identifier is its letter."""

    def __init__(self, title: str, *, is_exam: bool = False) -> None:
        self.title, self.is_exam = title, is_exam
        self._criteria: dict[str, str] = {}  # most are the same for every student
        self._parser = create_md_parser(MYST, _Renderer)
        self._settings = make_document().settings
        # By id, since a derivation has no hash. Each is kept, so that its id is not used again.
        self._derivations: dict[int, tuple[Derivation, str]] = {}

    def sheet(self, sheet: Sheet) -> str:
        problems = "".join(self._problem(n, v, v.statement, v.marks) for n, v in sheet.numbered)
        heading = self._heading(self.title, sheet.student) + _arguments(_pdf_text(self.title))
        opening = _cover(sheet) if self.is_exam else _advice(sheet)
        return f"\\beginsheet{heading}{opening}\n{problems}\\finish\n"

    def key(self, sheet: Sheet) -> str:
        title = _("{title}: key").format(title=self.title)
        heading = self._heading(title, sheet.student) + _arguments(_pdf_text(str(sheet.student)))
        columns = map(_plain, (_("Points"), _("Question"), _("Answer"), _("A likely mistake")))
        rows = "".join(self._marks(number, variant) for number, variant in sheet.numbered)
        total = _plain(_("Total: {points}").format(points=_points(sheet.points)))
        answers = _arguments(*columns, rows, total)
        solutions = "".join(self._problem(n, v, v.solution, {}) for n, v in sheet.numbered)
        return f"\\beginkey{heading}\n\\answers{answers}\n{solutions}\\finish\n"

    def _heading(self, title: str, student: Student) -> str:
        if self.is_exam:
            student = Student(_("Version {letter}").format(letter=student.identifier))
        name, identifier = names.latex(student.name), names.latex(student.identifier)
        is_named_only = name and str(student) == student.name
        identifier = "" if is_named_only else identifier or names.tag(student)
        return f"{{{names.latex(title)}}}{{{name or ''}}}{{{identifier}}}"

    def _problem(self, number: int, variant: Variant, markdown: str, asked: dict[str, Part]) -> str:
        writer = _ProblemWriter(variant.source.file)
        document = self._parsed(markdown, self._shown(variant, writer))
        items: list[Any] = []
        opening_ends = len(document)
        for place, block in enumerate(document.children):
            if isinstance(block, nodes.enumerated_list):
                block["enumtype"], items, opening_ends = "loweralpha", block.children, place
        for place, item in enumerate(items, 1):
            if part := asked.get(letter_of(place)):
                item[:] = [_raw(_worth(part)), *item.children, _raw(self._room(part))]
        if part := asked.get(""):
            document.insert(opening_ends, _raw(_worth(part) * bool(items) + self._room(part)))
        name = _plain(_("Problem {number}").format(number=number))
        title = writer.all(self._inline(variant.source.title))
        heading = _arguments(name, title, _plain(_points(variant.points)))
        place_in_source = f"{SOURCE_MARK}{variant.source.file}\n"
        return f"{place_in_source}\\problem{heading}\n{writer.all(document.children)}\n"

    def _shown(self, variant: Variant, writer: Writer) -> list[str]:
        """In an exam a part's box comes after its room to write."""
        return [
            self._derivation(item, writer)
            if isinstance(item, Derivation)
            else _box(item) * (not self.is_exam)
            for item in variant.shown
        ]

    def _room(self, part: Part) -> str:
        if not self.is_exam:
            return ""
        return f"\\workingroom{{{part.points}}}{_box(part.question) if part.question else ''}\n"

    def _marks(self, number: int, variant: Variant) -> str:
        """The key's rows for one problem: each box, and each criterion for an answer in words."""
        rows = f"{SOURCE_MARK}{variant.source.file}\n"
        in_the_table = {letter_of(mark.part) for mark in variant.source.marks}
        for letter, part in variant.marks.items():
            label = f"{number}{letter}"
            if part.question:
                rows += _answer(label, part.question_points, part.question)
            for criterion in part.rubric:
                words = criterion.text if letter in in_the_table else _("As in the solution.")
                if words not in self._criteria:
                    writer = _ProblemWriter(variant.source.file)
                    self._criteria[words] = writer.all(self._inline(words))
                rows += (
                    f"\\criterion{_arguments(label, criterion.points, self._criteria[words])}%\n"
                )
        return rows

    def _parsed(self, markdown: str, shown: Sequence[str] = ()) -> nodes.document:
        self._parser.options["document"] = document = new_document("", self._settings)
        self._parser.render(markdown, {"shown": shown})
        return document

    def _inline(self, markdown: str) -> list[nodes.Node]:
        paragraph = self._parsed(markdown).next_node(nodes.paragraph)
        return list(paragraph.children) if paragraph else []

    def _derivation(self, derivation: Derivation, writer: Writer) -> str:
        if id(derivation) not in self._derivations:
            node = tree.derivation()
            for row in derivation.rows():
                sides = (nodes.math("", row[side]) for side in ("left", "right"))
                node += tree.step("", *sides, nodes.inline("", "", *self._inline(row["reason"])))
            self._derivations[id(derivation)] = derivation, writer.one(node)
        return self._derivations[id(derivation)][1]


def _arguments(*values: object) -> str:
    return "".join(f"{{{value}}}" for value in values)


def _raw(latex: str) -> nodes.raw:
    return nodes.raw("", latex, format="latex")


def _points(count: int) -> str:
    return ngettext("{count} point", "{count} points", count).format(count=count)


def _worth(part: Part) -> str:
    return f"\\worth{{{_plain(_points(part.points))}}}"


def _box(question: Question) -> str:
    return f"\\answerline{{{_plain(task(question))}}}"


def _advice(sheet: Sheet) -> str:
    words = _(
        "The numbers on this sheet are your own. Show your working on separate paper, round only "
        "at the end, and copy each result into its box. Logarithms are natural. Total: {points}."
    )
    name = f"\\blank{{{_plain(_('Name:'))}}}"
    return _arguments(name) + f"\\advice{{{_plain(words.format(points=_points(sheet.points)))}}}"


def _cover(sheet: Sheet) -> str:
    words = _(
        "Show your working in the space under each part, round only at the end, and copy each "
        "result into its box. Logarithms are natural."
    )
    head = " & ".join(map(_plain, (_("Problem"), _("Points"), _("Mark"))))
    rows = [f"{number} & {variant.points} &" for number, variant in sheet.numbered]
    total = _plain(_("Total"))
    table = [head, *rows, f"{total} & {sheet.points} &"]
    lines = map(_plain, (_("Name:"), _("Student number:"), words))
    return "{}\\cover" + _arguments(*lines, "".join(f"\\coverrow{{{row}}}" for row in table))


def _answer(label: str, points: int, question: Question) -> str:
    if isinstance(question, NumberQuestion):
        answer, mistake = (
            to_tolerance(value, question.tolerance) for value in (question.answer, question.mistake)
        )
        unit = escaping.text(f" {question.shown_unit}".rstrip())
        answer, mistake = rf"${answer} \pm {decimal(question.tolerance)}${unit}", f"${mistake}$"
    else:
        answer, mistake = map(escaping.inline_code, (question.answer, question.mistake))
    cells = (label, points, _plain(question.prompt), answer, mistake, _plain(question.why))
    return "\\answer" + _arguments(*cells) + "%\n"


_plain = cache(escaping.text)


def _pdf_text(text: str) -> str:
    """A string in a PDF's own syntax, in which nothing has a meaning to TeX."""
    return f"<FEFF{text.encode('utf-16-be').hex()}>"
