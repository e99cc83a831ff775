"""A page's tree as Markdown that JupyterLab, VS Code, Colab and GitHub all read alike."""

import base64
import mimetypes
import posixpath
import re
import textwrap
from collections.abc import Iterable, Sequence
from functools import singledispatchmethod
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment
from sphinx.locale import admonitionlabels

from helpers.language import ENGLISH, _, current
from likelihood_book.editions.notebooks import mathematics, places
from likelihood_book.editions.notebooks.names import notebook_name
from likelihood_book.project.errors import BookError
from likelihood_book.reading import tree
from likelihood_book.reading.naming import named, solution_to
from likelihood_book.typesetting.latex.lists import marker
from likelihood_book.typesetting.latex.tables import grid

MARKS: dict[type, tuple[str, str]] = {
    nodes.emphasis: ("*", "*"),
    nodes.strong: ("**", "**"),
    nodes.subscript: ("<sub>", "</sub>"),
    nodes.superscript: ("<sup>", "</sup>"),
}
LEADS = (nodes.title, nodes.subtitle, nodes.rubric, nodes.term, nodes.field_name)
ANCHORED_ABOVE = (nodes.block_quote, nodes.bullet_list, nodes.enumerated_list, nodes.literal_block)
UNSEEN = (
    *(nodes.comment, nodes.system_message, nodes.substitution_definition, nodes.label),
    *(addnodes.index, addnodes.toctree, tree.folded_code, tree.question, tree.heading),
)
PUNCTUATION = re.compile(r"[\\`*_\[\]|~#]|!$")  # ! makes a picture of a link after it
WOULD_START_A_LIST = re.compile(r"^(\d*)(?=(?<=\d)[.)]( |$)|(?<!\d)(-+|[+=])( |$))")


def escaped(text: str) -> str:
    text = PUNCTUATION.sub(r"\\\g<0>", re.sub(r"\s*\n\s*", " ", text))
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace("$", r"<span>\$</span>")  # MathJax pairs no dollars across a tag


def quoted(markdown: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in markdown.splitlines())


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max(3, _longest_backticks(code) + 1)
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"


def _longest_backticks(code: str) -> int:
    return max(map(len, re.findall("`+", code)), default=0)


def _box_name(kind: str) -> str:
    return kind.title() if current() == ENGLISH else str(admonitionlabels.get(kind, kind.title()))


def _marked(node: nodes.Element, words: str) -> str:
    """Markdown opens no mark between a letter and punctuation, as where there are no spaces."""
    before, after = MARKS.get(type(node), ("", ""))
    if "*" in before and words and not _is_free(node, words):
        before, after = ("<strong>", "</strong>") if before == "**" else ("<em>", "</em>")
    return f"{before}{words}{after}"


def _is_free(node: nodes.Element, words: str) -> bool:
    place = node.parent.index(node)
    earlier = "".join(part.astext() for part in node.parent[:place])[-1:]
    later = "".join(part.astext() for part in node.parent[place + 1 :])[:1]
    edges = [(earlier, words[0]), (later, words[-1])]
    return not any(outside.isalnum() and not inside.isalnum() for outside, inside in edges)


def _item(sign: str, markdown: str) -> str:
    return sign + textwrap.indent(markdown, " " * len(sign))[len(sign) :]


class MarkdownWriter:
    """Collects, as it goes, the works `cited`."""

    def __init__(self, env: BuildEnvironment, page: str) -> None:
        self.env, self.page = env, page
        self.cited: dict[str, str] = {}

    def blocks(self, children: Iterable[nodes.Node]) -> str:
        return "\n\n".join(filter(None, map(self.one, children)))

    def _run_on(self, children: Sequence[nodes.Node]) -> str:
        """Only a paragraph can go on in the line of its label."""
        gap = " " if children and isinstance(children[0], nodes.paragraph) else "\n\n"
        return gap + self.blocks(children)

    def words(self, children: Iterable[nodes.Node]) -> str:
        return "".join(map(self.one, children)).strip()

    def one(self, node: nodes.Node) -> str:
        if not isinstance(node, nodes.Element):
            return escaped(node.astext())
        if isinstance(node, ANCHORED_ABOVE) and node["ids"]:
            return f"{self.anchors(node)}\n\n{self.markdown(node)}"
        return "" if isinstance(node, UNSEEN) else self.markdown(node)

    def anchors(self, node: nodes.Element) -> str:
        return "".join(f'<a id="{places.anchor(self.page, name)}"></a>' for name in node["ids"])

    def number(self, node: nodes.Element) -> str:
        return tree.number(self.env, self.page, node)

    def picture(self, content: str, mime_type: str, alt: str) -> str:
        """`content` is in base 64. It is written in place, since Colab shows no attachments."""
        return f"![{escaped(alt)}](data:{mime_type};base64,{content})"

    def heading(self, section: nodes.section) -> str:
        depth, parent = 0, section.parent
        while parent is not None:
            depth, parent = depth + isinstance(parent, nodes.section), parent.parent
        number = tree.section_number(self.env, self.page, section["ids"][0] if depth else "")
        title = f"{number} {self.words(section[0].children)}".strip()
        return f"{self.anchors(section)}\n\n{'#' * min(depth + 1, 6)} {title}"

    def figure_name(self, figure: nodes.Element) -> str:
        """It goes above the picture, so that a link to the figure scrolls that into view."""
        number = self.number(figure)
        return self.anchors(figure) + (f"**{named('figure', number, ' ')}**" if number else "")

    def caption(self, figure: nodes.Element) -> str:
        return self.blocks(
            part for part in figure if isinstance(part, nodes.caption | nodes.legend)
        )

    @singledispatchmethod
    def markdown(self, node: nodes.Element) -> str:
        """Whatever has no look of its own in Markdown shows its contents."""
        if isinstance(node, LEADS):
            return f"{self.anchors(node)}**{self.words(node.children)}**"
        if isinstance(node, nodes.Inline):
            return self.anchors(node) + _marked(node, "".join(map(self.one, node.children)))
        if isinstance(node, nodes.TextElement):
            text = self.words(node.children)
            if match := WOULD_START_A_LIST.match(text):
                text = f"{match[1]}\\{text[match.end() :]}"
            return self.anchors(node) + text
        return "\n\n".join(filter(None, [self.anchors(node), self.blocks(node.children)]))

    @markdown.register
    def _section(self, node: nodes.section) -> str:
        return f"{self.heading(node)}\n\n{self.blocks(node[1:])}"

    @markdown.register
    def _transition(self, _: nodes.transition) -> str:
        return "---"

    @markdown.register
    def _quotation(self, node: nodes.block_quote) -> str:
        return quoted(self.blocks(node.children))

    @markdown.register
    def _bullets(self, node: nodes.bullet_list) -> str:
        return "\n".join(_item("- ", self.one(item)) for item in node.children)

    @markdown.register
    def _numbered(self, node: nodes.enumerated_list) -> str:
        items = enumerate(node.children, int(node.get("start", 1)))
        kind = node.get("enumtype", "arabic")
        if kind == "arabic":
            return "\n".join(_item(f"{k}. ", self.one(item)) for k, item in items)
        # The text may speak of "part b", and JupyterLab counts even <ol type="a"> in digits.
        return "\n\n".join(
            f"**{marker(kind, k)}**{self._run_on(item.children)}" for k, item in items
        )

    @markdown.register
    def _inline_code(self, node: nodes.literal) -> str:
        code = " ".join(node.astext().split())
        ticks = "`" * (_longest_backticks(code) + 1)
        return f"`{code}`" if ticks == "`" else f"{ticks} {code} {ticks}"

    @markdown.register(nodes.literal_block)
    @markdown.register(nodes.doctest_block)
    def _code(self, node: nodes.Element) -> str:
        language = node.get("language", "")
        is_python = language in {"python", "pycon", "ipython3"}
        return fenced(node.astext(), "python" if is_python else "")

    @markdown.register
    def _raw(self, node: nodes.raw) -> str:
        return node.astext().strip() if "html" in node["format"].split() else ""

    @markdown.register
    def _math(self, node: nodes.math) -> str:
        return mathematics.inline(node.astext())

    @markdown.register
    def _equation(self, node: nodes.math_block) -> str:
        formula = mathematics.display(node.astext(), self.number(node))
        return f"{self.anchors(node)}\n\n{formula}".lstrip()

    @markdown.register
    def _derivation(self, node: tree.derivation) -> str:
        formula = mathematics.derivation(node, self.number(node))
        return f"{self.anchors(node)}\n\n{formula}".lstrip()

    @markdown.register
    def _reference(self, node: nodes.reference) -> str:
        words = self.words(node.children)
        target = node.get("refuri", f"#{node.get('refid', '')}")
        address = urlsplit(target)
        if self._is_citation(address.fragment) and node.get("reftitle"):
            entry = f"cited-{places.anchor(self.page, address.fragment)}"
            self.cited[entry], target = node["reftitle"], f"#{entry}"
        elif address.fragment and not address.path and not address.scheme:
            target = f"#{places.anchor(self.page, address.fragment)}"
        elif address.path and not address.scheme:
            here = posixpath.dirname(self.page)
            file = posixpath.normpath(posixpath.join(here, unquote(address.path)))
            page = file.removesuffix(".html")
            cell = places.cell_ids(self.env, page).get(address.fragment)
            target = quote(notebook_name(page)) + (f"#cell-id={cell}" if cell else "")
        return f"[{words}]({quote(target, safe='%/:#?&=+@,;')})" if target.strip("#") else words

    def _is_citation(self, anchor: str) -> bool:
        citations = self.env.domaindata.get("cite", {}).get("citations", [])
        return any(anchor == citation.citation_id for citation in citations)

    @markdown.register
    def _footnote_mark(self, node: nodes.footnote_reference) -> str:
        return f"<sup>[{escaped(node.astext())}](#{places.anchor(self.page, node['refid'])})</sup>"

    @markdown.register
    def _footnote(self, node: nodes.footnote) -> str:
        return f"{self.anchors(node)}<sup>{node[0].astext()}</sup>{self._run_on(node[1:])}"

    @markdown.register
    def _statement(self, node: tree.statement) -> str:
        name = tree.statement_name(self.env, self.page, node)
        title = ": ".join(filter(None, [name, self.words(node[0].children)]))
        if isinstance(node, tree.exercise):
            title += f" ({level})" if (level := tree.difficulty(node)) else ""
            return f"{self.anchors(node)}\n\n### {title}\n\n{self.blocks(node[1:])}"
        return quoted(f"{self.anchors(node)}**{title}**\n\n{self.blocks(node[1:])}")

    @markdown.register(tree.exercise_hint)
    @markdown.register(tree.guess_answer)
    def _folded(self, node: nodes.Element) -> str:
        """In a box, or the paragraph after a closed one would pass for what it holds."""
        is_hint = isinstance(node, tree.exercise_hint)
        what = _("Show a hint") if is_hint else _("Show the answer to the guess")
        body = self.blocks(node.children)
        return quoted(f"<details><summary>{what}</summary>\n\n{body}\n\n</details>")

    @markdown.register
    def _proof(self, node: tree.proof) -> str:
        end = " " if node.children and isinstance(node[-1], nodes.paragraph) else "\n\n"
        return f"{self.anchors(node)}*{_('Proof.')}*{self._run_on(node.children)}{end}∎"

    @markdown.register
    def _solution(self, node: tree.solution) -> str:
        return f"**{escaped(solution_to(node[0].astext()))}**\n\n{self.blocks(node[1:])}"

    @markdown.register(nodes.Admonition)
    @markdown.register(nodes.sidebar)
    @markdown.register(nodes.topic)
    def _box(self, node: nodes.Element) -> str:
        titled = isinstance(node[0], nodes.title) or not isinstance(node, nodes.Admonition)
        title = "" if titled else f"**{_box_name(node.tagname)}**\n\n"
        return quoted(self.anchors(node) + title + self.blocks(node.children))

    @markdown.register
    def _figure(self, node: nodes.figure) -> str:
        shown = (part for part in node if not isinstance(part, nodes.caption | nodes.legend))
        return "\n\n".join([self.figure_name(node), self.blocks(shown), self.caption(node)]).strip()

    @markdown.register
    def _artwork(self, node: tree.artwork) -> str:
        return self.picture(node["png"], "image/png", node["alt"])

    @markdown.register
    def _image(self, node: nodes.image) -> str:
        alt, file = node.get("alt", ""), Path(self.env.srcdir, node["uri"])
        if urlsplit(node["uri"]).scheme in {"http", "https", "data"}:
            return f"![{escaped(alt)}]({node['uri']})"
        if not file.is_file():
            return ""  # Sphinx has warned of it, which fails the build
        if not (mime_type := mimetypes.guess_type(file)[0]):
            raise BookError(f"{self.page}:{node.line}: a notebook cannot show {file.name}")
        return self.picture(base64.b64encode(file.read_bytes()).decode(), mime_type, alt)

    @markdown.register
    def _table(self, node: nodes.table) -> str:
        rows = [[self._entry(entry) for entry in row] for row in grid(node)]
        width = max(map(len, rows), default=1)
        head = rows.pop(0) if node.next_node(nodes.thead) else [""] * width
        lines = (f"| {' | '.join(row)} |" for row in [head, [":--"] * width, *rows])
        title = self.anchors(node)
        if isinstance(node[0], nodes.title):
            title += f"**{named('table', self.number(node), ' ')}** {self.words(node[0].children)}"
        return "\n".join([title, "", *lines]).lstrip()

    def _entry(self, entry: nodes.Element) -> str:
        text = re.sub(r"(?<!\\)\|", r"\\|", self.blocks(entry.children))  # as in `a | b`
        return re.sub(r"\n+", "<br>", text)
