"""The messages of a MyST file: its blocks of prose, and the text in its Python."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins import (
    amsmath,
    attrs,
    colon_fence,
    deflist,
    dollarmath,
    footnote,
    front_matter,
    myst_blocks,
)

from likelihood_book.translation import literals
from likelihood_book.translation.pieces import ROLE, WORDS_IN_FORMULA, has_words

Span = tuple[int, int]
DIRECTIVE = re.compile(r"\{([\w:-]+)\}\s*(.*)")
OPTION = re.compile(r":([\w-]+):\s*(.*)")
SYMBOL = re.compile(r"\s*(\$[^$]+\$(?:, *\$[^$]+\$)*): +(\S.*)")
TABLE_WORDS = re.compile(r"\s*table words:(.*)")  # a comment that lists those that come from data
TEXT_OPTIONS = {"section": "section of the lecture", "alt": "alt text", "caption": "caption"}
TITLED = {"admonition", "dropdown", "exercise", "frame", "list-table", "margin", "table", "toggle"}
NOT_PROSE = {"bibliography", "code", "code-block", "eval-rst", "include", "literalinclude", "raw"}
SIGNS = {"???": "speaker's note", "...": "", "|||": ""}
BLOCKS = {"heading": "heading", "th": "table heading", "td": "table cell", "dt": "term"}
BLOCKS |= {"dd": "definition", "list_item": "list item", "blockquote": "quotation"}
IN_FORMULA = "words in a formula"
# These give a problem's file its structure, and are not shown.
PROBLEM_SYNTAX = {("heading", "solution"), ("heading", "marks")}
PROBLEM_SYNTAX |= {("table heading", word) for word in ("part", "points", "for")}


@dataclass(frozen=True)
class Message:
    text: str
    kind: str
    spans: tuple[Span, ...] = ()  # in the file, one to a line; none if the file is left alone
    form: str = "markdown"  # or "cell" (of a table), "option", "formula" or "python"
    literal: literals.Literal | None = None
    among: ast.AST | None = None  # the list or dictionary in which it must differ from the rest


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("table").disable("inline")
    parser.use(front_matter.front_matter_plugin).use(myst_blocks.myst_block_plugin)
    parser.use(colon_fence.colon_fence_plugin).use(deflist.deflist_plugin)
    parser.use(dollarmath.dollarmath_plugin).use(amsmath.amsmath_plugin)
    parser.use(footnote.footnote_plugin).disable("footnote_tail")
    return parser.use(attrs.attrs_block_plugin)


def fields(literal: ast.JoinedStr) -> Iterator[tuple[str, ast.expr]]:
    """The parts of an f-string, each as a message shows it."""
    for part in literal.values:
        if isinstance(part, ast.Constant):
            yield re.sub(r"[{}]", r"\g<0>\g<0>", str(part.value)), part
        else:
            yield ast.unparse(part), part


def value(literal: literals.Literal) -> str:
    if isinstance(literal, ast.JoinedStr):
        return "".join(text for text, _ in fields(literal))
    return str(literal.value)


class _Reader:
    def __init__(self, source: str) -> None:
        self.source, self.lines = source, source.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.found: list[tuple[int, Message]] = []
        self.code: dict[ast.Module | ast.Expression, list[int]] = {}  # where its lines start

    def _span(self, number: int, text: str, after: int = -1) -> Span:
        """Markers and indentation come first on a line, so search from its end."""
        line, start = self.lines[number], self.starts[number]
        start += line.rfind(text) if after < 0 else line.find(text, max(after - start, 0))
        return start, start + len(text)

    def _prose(self, spans: list[Span], kind: str, form: str = "markdown") -> None:
        text = " ".join(self.source[start:end] for start, end in spans)
        if has_words(text):
            self.found.append((spans[0][0], Message(text, kind, tuple(spans), form)))
        for start, end in spans:
            self._evaluated(start, end)

    def _evaluated(self, start: int, end: int) -> None:
        for role in ROLE.finditer(self.source, start, end):
            if role["name"] == "eval":
                self._python(role["content"], [role.start("content")], "eval")

    def _python(self, code: str, starts: list[int], mode: str) -> None:
        try:
            tree = ast.parse(re.sub(r"(?m)^[%!]", "#", code), mode=mode)
        except SyntaxError:
            return  # running it will say where
        assert isinstance(tree, ast.Module | ast.Expression)
        self.code[tree] = starts

    def _formula(self, start: int, end: int) -> None:
        for found in WORDS_IN_FORMULA.finditer(self.source, start, end):
            if has_words(words := found[1].strip()):
                at = self.source.index(words, found.start(1))
                message = Message(words, IN_FORMULA, ((at, at + len(words)),), "formula")
                self.found.append((at, message))
        self._evaluated(start, end)

    def blocks(self, lines: list[str], first: int, within: str = "") -> None:
        """`lines` are the ends of the file's lines, from number `first` on."""
        opened: list[str] = []
        cell_end = 0
        for token in _parser().parse("\n" * bool(first) + "\n".join(lines) + "\n"):
            start, end = (first - bool(first) + k for k in token.map or (0, 0))
            if token.nesting:
                name = token.type.rpartition("_")[0]
                opened = [*opened, name] if token.nesting > 0 else opened[:-1]
            elif token.type == "inline" and opened[-1] in {"th", "td"}:
                span = self._span(start, token.content.replace("|", "\\|"), cell_end)
                self._prose([span], _kind(opened, within), "cell")
                cell_end = span[1]
            elif token.type == "inline":
                parts = re.sub(r"^\[[ xX]\] +", "", token.content).split("\n")
                spans = [self._span(start + k, part.strip()) for k, part in enumerate(parts)]
                self._prose(spans, _kind(opened, within))
            elif token.type.startswith(("math_block", "amsmath")):
                self._formula(self.starts[start], self.starts[end])
            elif token.type in {"fence", "colon_fence"}:
                self._directive(token, start, within)
            elif token.type == "myst_line_comment" and (found := TABLE_WORDS.match(token.content)):
                words = (Message(word.strip(), literals.TABLE_WORD) for word in found[1].split(","))
                self.found += [(self.starts[start], word) for word in words]

    def _directive(self, token: Token, number: int, within: str) -> None:
        if not (found := DIRECTIVE.match(token.info.strip())) or found[1] in NOT_PROSE:
            return
        name, argument = found[1].removeprefix("prf:"), self._span(number, found[2])
        if name == "eval":
            self._python(found[2], [argument[0]], "eval")
        elif name in TITLED or name != found[1]:
            self._prose([argument], f"title of {'a box' if name == 'admonition' else name}")
        lines, first = token.content.split("\n")[:-1], number + 1
        while lines and (option := OPTION.fullmatch(lines[0].strip())):
            if option[1] in TEXT_OPTIONS:
                self._prose([self._span(first, option[2])], TEXT_OPTIONS[option[1]], "option")
            lines, first = lines[1:], first + 1
        if name == "code-cell":
            starts = [self._span(first + k, line)[0] for k, line in enumerate(lines)]
            self._python("\n".join(lines), starts, "exec")
        elif name == "math":
            self._formula(self.starts[first], self.starts[first + len(lines)])
        elif name == "symbols":
            for k, line in enumerate(lines):
                if symbol := SYMBOL.match(line):
                    self._prose([self._span(first + k, symbol[2])], f"meaning of {symbol[1]}")
        elif name == "frame":
            lines = [line.rstrip() for line in lines]
            notes = lines.index("???") if "???" in lines else len(lines)
            self.blocks(["" if line in SIGNS else line for line in lines[:notes]], first, name)
            self.blocks(lines[notes + 1 :], first + notes + 1, "speaker's note")
        else:
            self.blocks(lines, first, "box" if name == "admonition" else name)

    def texts_in_code(self) -> None:
        program = literals.Program(list(self.code))
        texts = program.texts()
        for tree, starts in self.code.items():
            for literal in _outermost(tree, texts):
                start = self._offset(starts[literal.lineno - 1], literal.col_offset)
                last = starts[(literal.end_lineno or 0) - 1]
                end = self._offset(last, literal.end_col_offset or 0)
                text, kind = value(literal).strip(), texts[literal]
                if literal.lineno != literal.end_lineno:
                    text = " ".join(text.split())
                if kind == literals.FORMULA:
                    self._formula(start, end)
                elif has_words(text):
                    is_key = kind == literals.TABLE_WORD and isinstance(literal, ast.Constant)
                    spans = () if is_key else ((start, end),)
                    parent = program.parents[literal]
                    among = parent if isinstance(parent, ast.Dict | ast.List) else None
                    self.found.append((start, Message(text, kind, spans, "python", literal, among)))

    def _offset(self, line_start: int, column: int) -> int:
        """Python counts a line's columns in bytes."""
        ahead = self.source[line_start : line_start + column]
        return line_start + len(ahead.encode()[:column].decode())


def _outermost(node: ast.AST, texts: dict[literals.Literal, str]) -> Iterator[literals.Literal]:
    if isinstance(node, literals.Literal):
        if node in texts:
            yield node
    else:
        for child in ast.iter_child_nodes(node):
            yield from _outermost(child, texts)


def _kind(opened: list[str], within: str) -> str:
    kind = next((BLOCKS[name] for name in reversed(opened) if name in BLOCKS), "paragraph")
    return kind if not within else within if kind == "paragraph" else f"{kind} in {within}"


@lru_cache(maxsize=1)  # a catalogue is updated, and then checked, against the same text
def messages(source: str) -> list[Message]:
    """In the order of reading, with repeats. The lines of `source` end in \\n."""
    reader = _Reader(source)
    reader.blocks(reader.lines, 0)
    reader.texts_in_code()
    found = [message for _, message in sorted(reader.found, key=lambda each: each[0])]
    if re.match(r"---\n(.+\n)*?problem_format:", source):
        return [m for m in found if (m.kind, m.text.lower()) not in PROBLEM_SYNTAX]
    return found
