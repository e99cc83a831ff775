"""Finds problems' files, and cuts each into its title, cells, parts, solution and marks."""

import re
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from markdown_it.renderer import RendererHTML
from markdown_it.tree import SyntaxTreeNode
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.mdit import create_md_parser

from likelihood_book.project.errors import BookError
from likelihood_book.translation.splicing import Translation

VERSION = 2  # which added the table of marks
FOLDER = "problems"
MYST = MdParserConfig(enable_extensions={"dollarmath", "smartquotes"}, dmath_double_inline=True)
# What both a sheet and a quiz can show.
PRINTABLE = {
    *("paragraph", "inline", "text", "softbreak", "em", "strong", "code_inline", "blockquote"),
    *("bullet_list", "ordered_list", "list_item", "table", "thead", "tbody", "tr", "th", "td"),
    *("math_inline", "math_inline_double", "math_block", "myst_line_comment", "fence", "{eval}"),
}
MARK = re.compile(r" *\|? *(?P<part>\d+) *\| *(?P<points>[1-9]\d*) *\| *(?P<text>[^|\s].*?)[ |]*")


@dataclass(frozen=True)
class Passage:
    text: str
    line: int  # on which it begins


@dataclass(frozen=True)
class Mark:
    """A row of the table of marks."""

    part: int  # its place in `Source.parts`
    points: int
    earned_by: Passage


@dataclass(frozen=True)
class Source:
    file: Path
    title: str
    cells: list[Passage]
    parts: list[Passage]  # the opening, and then each item of the numbered list
    solution: Passage
    marks: list[Mark]

    @property
    def name(self) -> str:
        return normalize("NFC", self.file.stem)


def select(book: Path, wanted: list[str], *, exam: bool = False) -> list[Path]:
    """The files of chapters such as "02", of single problems by name, or at a path to a .md.

    A chapter stands for its homework, or with `exam` for the problems that it keeps for exams.
    """
    files = sorted((book / FOLDER).glob("[!.]*.md"))
    chapter_of = {file: _chapter(file) for file in files if _is_for_exams(file) == exam}
    chosen: dict[str, Path] = {}
    for entry in wanted:
        if entry.endswith(".md") and Path(entry).is_file():
            found = [Path(entry).resolve()]
        else:
            found = [file for file in files if entry.zfill(2) in (chapter_of.get(file), file.stem)]
        if not found:
            chapters = ", ".join(sorted(set(chapter_of.values()))) or "none"
            raise BookError(
                f"{entry!r} is no chapter, problem or .md file. "
                f"The chapters with {'exam ' * exam}problems in {book / FOLDER} are: {chapters}"
            )
        for file in found:
            if chosen.setdefault(file.stem, file).resolve() != file.resolve():
                raise BookError(f"{file} and {chosen[file.stem]} have one name; rename one of them")
    return list(chosen.values())


def _chapter(file: Path) -> str:
    """A problem's name seeds its numbers, so one that moves keeps it and states its chapter."""
    stated = re.search(rb"\A[^#]*^chapter: *(\d+)", file.read_bytes(), re.MULTILINE)
    return stated[1].decode().zfill(2) if stated else file.stem.partition("-")[0]


def _is_for_exams(file: Path) -> bool:
    return bool(re.search(rb"(?im)\A[^#]*^exam: *(true|yes)\b", file.read_bytes()))


def read(file: Path) -> Source:
    try:
        text = file.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise BookError(f"{file}: save it as UTF-8") from None
    text = Translation(file).spliced(text)
    lines = text.split("\n")
    blocks = SyntaxTreeNode(create_md_parser(MYST, RendererHTML).parse(text)).children
    version = _version(file, blocks)
    headings = [block for block in blocks if block.type == "heading"]
    # They are known by their order, since their words may have been translated.
    levels = [heading.tag for heading in headings]
    if levels != ["h1", "h2"] and (version < 2 or levels != ["h1", "h2", "h2"]):
        raise BookError(
            f"{file}: a problem has two headings, '# Its title' and '## Solution'. "
            "With 'problem_format: 2', '## Marks' may follow"
        )
    cells = [b for b in blocks if b.type == "fence" and b.info.startswith("{code-cell}")]
    if not cells:
        raise BookError(f"{file}: a problem needs a {{code-cell}} that draws its numbers")
    for block in blocks:
        if block in [blocks[0], *headings, *cells]:
            lines[_span(block)] = [""] * len(lines[_span(block)])
        else:
            _check_printable(file, block)

    end, last, *_ = [*(_span(heading).start for heading in headings[1:]), len(lines)]
    lists = [b for b in blocks if b.type == "ordered_list" and _span(b).start < end]
    if len(lists) > 1:
        raise BookError(
            f"{file}:{_span(lists[1]).start + 1}: a problem's parts are one numbered list; "
            "indent what belongs to a part"
        )
    starts = [0, *(_span(item).start for parts in lists for item in parts.children), end]
    *parts, solution = (
        Passage("\n".join(lines[start:stop]), start + 1)
        for start, stop in zip(starts, [*starts[1:], last], strict=True)
    )
    code = [Passage(cell.content, _span(cell).start + 2) for cell in cells]
    marks = _marks(file, lines, last, len(parts)) if headings[2:] else []
    return Source(file, headings[0].children[0].content, code, parts, solution, marks)


def _marks(file: Path, lines: list[str], start: int, parts: int) -> list[Mark]:
    rows = [(line, text) for line, text in enumerate(lines[start:], start + 1) if text.strip()]
    advice = "the marks are one table, with rows such as '| 1 | 2 | What earns part 1 two points |'"
    if len(rows) < 3 or not re.fullmatch(r"[-:| ]+", rows[1][1]):
        raise BookError(f"{file}:{start + 1}: {advice}")
    marks = []
    for line, text in rows[2:]:
        if not (row := MARK.fullmatch(text)):
            raise BookError(f"{file}:{line}: {advice}. Points are whole numbers, from 1")
        if int(row["part"]) >= parts:
            raise BookError(f"{file}:{line}: there is no part {row['part']}")
        marks.append(Mark(int(row["part"]), int(row["points"]), Passage(row["text"], line)))
    return marks


def _span(block: SyntaxTreeNode) -> slice:
    return slice(*block.map or (0, 0))


def _version(file: Path, blocks: list[SyntaxTreeNode]) -> int:
    front = blocks[0].content if blocks and blocks[0].type == "front_matter" else ""
    if not (version := re.search(r"^problem_format: *(\d+) *$", front, re.MULTILINE)):
        raise BookError(f"{file}: a problem begins with 'problem_format: {VERSION}' between ---")
    if int(version[1]) > VERSION:
        raise BookError(f"{file}: its problem_format, {version[1]}, needs a newer likelihood-book")
    return int(version[1])


def _check_printable(file: Path, block: SyntaxTreeNode) -> None:
    for node in block.walk():
        kind = node.type
        if kind == "myst_role":
            kind = f"{{{node.meta['name']}}}"
        elif kind == "fence" and node.info.startswith("{"):
            kind = node.info.split()[0]
        if kind not in PRINTABLE:
            raise BookError(
                f"{file}:{_span(block).start + 1}: a problem cannot hold {kind}, only text, "
                "lists, quotations, tables, code, mathematics and {eval}"
            )
