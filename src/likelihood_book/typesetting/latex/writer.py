"""LaTeX for one page's tree, in the vocabulary of common.tex, which book and slides share.

Every number is Sphinx's, written out, so that paper agrees with the site by construction.
Sphinx's own LaTeX writer would have LaTeX count afresh, and its macros do not load in beamer.
"""

import re
from collections.abc import Container, Iterable
from functools import singledispatchmethod
from pathlib import Path

from docutils import nodes
from docutils.utils import column_width
from sphinx import addnodes
from sphinx.environment import BuildEnvironment
from sphinx.locale import admonitionlabels
from sphinx.util import logging
from sphinx_design.shared import PassthroughTextElement

from helpers.language import _, filled
from likelihood_book.project import addresses, sources
from likelihood_book.reading import tree
from likelihood_book.reading.mathematics import BLANK_LINE
from likelihood_book.reading.naming import named
from likelihood_book.typesetting.latex import escaping, japanese, pictures, raw_html, tables
from likelihood_book.typesetting.latex.lists import marker
from likelihood_book.typesetting.latex.refusal import Unprintable, unprintable
from likelihood_book.typesetting.latex.typeset import SOURCE_MARK

logger = logging.getLogger(__name__)
LONG_BOX = 30  # lines; a longer box may break across pages
LONG_TABLE = 12  # rows; a longer table may break across pages
SHORT_CELL = 18  # lines
ANCHOR = re.compile(r"\\anchor\{[^}]*\}")
BOX_COLOURS = {"question": "blue", "key-points": "blue", "guess": "amber", "pitfall": "red"}
# Nodes that only wrap their children, and what they wrap them in.
WRAPPERS: dict[type, tuple[str, str]] = {
    nodes.emphasis: (r"\emph{", "}"),
    nodes.strong: (r"\textbf{", "}"),
    nodes.subscript: (r"\textsubscript{", "}"),
    nodes.superscript: (r"\textsuperscript{", "}"),
    nodes.title_reference: (r"\emph{", "}"),
    nodes.classifier: (r"\emph{", "}\\par\n"),
    nodes.attribution: (r"\attribution{", "}\n"),
    nodes.line: (r"\leavevmode{}", "\\par\n"),
    nodes.line_block: ("\\begin{verselines}\n", "\\end{verselines}\n"),
    nodes.legend: ("\\par\\smallskip\n", ""),
    nodes.subtitle: (r"\emph{", "}\\par\n"),
    addnodes.centered: (r"{\centering\bfseries{}", "\\par}\n"),
    nodes.block_quote: ("\\begin{quote}\n", "\\end{quote}\n"),
    nodes.list_item: (r"\item ", "\n"),
    nodes.title: (r"\term{", "}\n"),
    nodes.term: (r"\term{", "}\n"),
    nodes.field_name: (r"\term{", "}\n"),
    nodes.definition: ("\\begin{indented}\n", "\\end{indented}\n"),
    nodes.field_body: ("\\begin{indented}\n", "\\end{indented}\n"),
    addnodes.desc_content: ("\\begin{indented}\n", "\\end{indented}\n"),
    tree.proof: ("\\begin{bookproof}\n", "\\end{bookproof}\n"),
    **dict.fromkeys(
        (
            *(nodes.document, nodes.compound, nodes.inline),
            *(nodes.definition_list, nodes.definition_list_item, nodes.field_list, nodes.field),
            *(nodes.target, addnodes.glossary, addnodes.desc, tree.heading),
            *(addnodes.hlist, addnodes.hlistcol, addnodes.download_reference),
            PassthroughTextElement,
        ),
        ("", ""),
    ),
}
NOT_ON_PAPER = (
    *(nodes.comment, nodes.footnote, nodes.system_message, nodes.problematic),
    *(addnodes.index, addnodes.toctree, tree.folded_code, tree.question, tree.solution),
    *(nodes.meta, nodes.substitution_definition, addnodes.tabular_col_spec, tree.exercise_hint),
)
# LaTeX sets these in a box or reads them as an argument, where it loses footnotes and refuses code.
SEALED = (
    *(nodes.table, nodes.figure, nodes.footnote, nodes.title, nodes.rubric, nodes.term),
    *(tree.derivation, tree.heading),
)


class Writer:
    def __init__(
        self,
        env: BuildEnvironment,
        page: str,
        outdir: Path,
        anchors: Container[str] = (),
        depth: int = 0,
    ) -> None:
        """`anchors` are the places, as "page:id", that this document has and so can link to.

        `depth` is 0 if the page is a chapter, 1 if it is a section of one, and so on.
        """
        self.env = env
        self.page = page
        self.outdir = outdir
        self.anchors = anchors
        self.depth = depth
        self.held_footnotes = ""

    def all(self, children: Iterable[nodes.Node]) -> str:
        siblings = list(children)
        if html := [node for node in siblings if raw_html.is_html(node)]:
            try:
                return raw_html.latex(siblings, self.one)
            except Unprintable as error:
                # The fault lies in the first piece that has it alone.
                place = (node for node in html if raw_html.fault(node.astext()) == str(error))
                return self.refuse(next(place, html[0]), f"{error}; keep it in {{only}} html")
        latex, before = [], " "
        for node in siblings:
            if seen := _as_seen(node):
                latex.append(japanese.gap(before, seen[0]))
                before = seen[-1]
            latex.append(self.one(node))
        return "".join(latex)

    def one(self, node: nodes.Node) -> str:
        if not isinstance(node, nodes.Element):
            return escaping.text(node.astext())
        if not is_printed(node):
            return ""
        has_own_anchor = isinstance(node, (nodes.section, nodes.figure, nodes.term, tree.statement))
        try:
            latex = (
                self.mark(node) + ("" if has_own_anchor else self.anchor(node)) + self.latex(node)
            )
        except Unprintable as error:
            return self.refuse(node, str(error))
        if self.held_footnotes and not isinstance(node, nodes.Inline) and not _is_sealed(node):
            latex, self.held_footnotes = latex + self.held_footnotes, ""
        return latex

    def refuse(self, node: nodes.Node, what: str) -> str:
        """A warning fails the build, but only once all the others have been found."""
        logger.warning(f"the PDF cannot show {what}", location=node)
        return ""

    def mark(self, node: nodes.Element) -> str:
        if isinstance(node, nodes.Inline) or not node.line:
            return ""
        source = Path(node.source or "")  # another file, if the page includes one
        file = source if source.is_relative_to(self.env.srcdir) else self.env.doc2path(self.page)
        return f"{SOURCE_MARK}{Path(file).relative_to(self.env.srcdir)}:{node.line}\n"

    def anchor(self, node: nodes.Element) -> str:
        names = (f"{self.page}:{name}" for name in node["ids"])
        return "".join(rf"\anchor{{{name}}}" for name in names if name in self.anchors)

    def number(self, node: nodes.Element) -> str:
        return tree.number(self.env, self.page, node)

    def name(self, node: nodes.Element) -> str:
        return escaping.text(named(node["kind"], self.number(node)))

    def picture(self, content: bytes, suffix: str = ".pdf") -> str:
        """Save a picture under a name that LaTeX can read, whatever the book's own path is."""
        name = f"pictures/{sources.digest(content)[:16]}{suffix}"
        (self.outdir / "pictures").mkdir(exist_ok=True)
        (self.outdir / name).write_bytes(content)
        return name

    def drawing(self, figure: nodes.Element) -> str:
        """The name of the file for a figure's "pdf", which is drawn once and then kept."""
        key = sources.digest((self.env.config.book_code + figure["pdf"]).encode())
        if not (kept := Path(self.env.doctreedir, "drawings", f"{key[:16]}.pdf")).exists():
            try:
                sources.write_whole(kept, pictures.drawn(figure["pdf"]))
            except Unprintable as error:
                return self.refuse(figure, str(error))
        return self.picture(kept.read_bytes())

    @singledispatchmethod
    def latex(self, node: nodes.Element) -> str:
        for kind in type(node).__mro__:
            if kind in WRAPPERS:
                before, after = WRAPPERS[kind]
                anchor = self.anchor(node) if kind is nodes.term else ""
                return before + anchor + self.all(node.children) + after
        raise Unprintable(node["what"] if isinstance(node, unprintable) else f"a {node.tagname}")

    @latex.register
    def _section(self, node: nodes.section) -> str:
        depth = self.depth + sum(isinstance(parent, nodes.section) for parent in _ancestors(node))
        is_first = node is _ancestors(node)[-1].next_node(nodes.section)
        numbers = self.env.toc_secnumbers.get(self.page, {})
        number = ".".join(map(str, numbers.get("" if is_first else f"#{node['ids'][0]}") or ()))
        command = ["chapter", "section", "subsection", "subsubsection"][min(depth, 3)]
        words = self.all(node[0].children)
        title = f"\\book{command}{{{number}}}{{{ANCHOR.sub('', words)}}}"  # it is set several times
        top = rf"\label{{{self.page}:}}" if is_first else ""
        labels = "".join([self.anchor(node), *ANCHOR.findall(words)]).replace(r"\anchor", r"\label")
        return f"{title}{top}{labels}\n{self.all(node[1:])}"

    @latex.register
    def _paragraph(self, node: nodes.paragraph) -> str:
        words = self.all(node.children)
        if "table-note" in node["classes"]:
            is_title = isinstance(node.next_node(descend=False, siblings=True), nodes.table)
            return f"\\table{'title' if is_title else 'note'}{{{words}}}\n"
        parts = [part for part in node.findall(nodes.Text) if part.strip()]
        only_code = all(isinstance(part.parent, nodes.literal) for part in parts)
        if only_code and node.next_node(nodes.strong):  # a function's name and its parameters
            return f"\\signature{{{words}}}\n"
        later = node.parent[node.parent.index(node) + 1 :]
        following = next((other for other in later if not isinstance(other, nodes.target)), None)
        leads_in = isinstance(following, (nodes.math_block, tree.derivation))
        ends_proof = following is None and isinstance(node.parent, tree.proof)
        return words + ("%\n" if leads_in or ends_proof else "\n\n")

    @latex.register
    def _container(self, node: nodes.container) -> str:
        if node.get("design_component") in {"dropdown", "card", "tab-item"}:
            titled = node.children and isinstance(node[0], nodes.rubric)
            return self._aside(node, node[0] if titled else None)
        if node.get("design_component") == "card-title":
            return f"\\term{{{self.all(node.children)}}}\n"
        # A short cell stays on one page with its output.
        latex = self.all(node.children)
        lines = latex.count("\n") - latex.count(SOURCE_MARK)
        if (
            "cell" in node["classes"]
            and 0 < lines <= SHORT_CELL
            and not re.search(r"\\longrows|(\\artwork.*){2}", latex, re.DOTALL)
        ):
            return f"\\begin{{together}}\n{latex}\\end{{together}}\n"
        return latex

    @latex.register
    def _bullets(self, node: nodes.bullet_list) -> str:
        items = self.all(node.children)  # a table of contents can have none
        return items and f"\\begin{{itemize}}\n{items}\\end{{itemize}}\n"

    @latex.register
    def _list(self, node: nodes.enumerated_list) -> str:
        items = ""
        for count, item in enumerate(node.children, int(node.get("start", 1))):
            assert isinstance(item, nodes.Element)
            sign = marker(node.get("enumtype", ""), count)
            items += f"\\item[{sign}] {self.anchor(item)}{self.all(item.children)}\n"
        return f"\\begin{{enumerate}}\n{items}\\end{{enumerate}}\n"

    @latex.register
    def _transition(self, node: nodes.transition) -> str:
        return "" if "footnotes" in node["classes"] else "\\separator\n"

    @latex.register
    def _abbreviation(self, node: nodes.abbreviation) -> str:
        meaning = f" ({node['explanation']})" if node.get("explanation") else ""
        return self.all(node.children) + escaping.text(meaning)

    @latex.register
    def _rubric(self, node: nodes.rubric) -> str:
        command = "initial" if "initial" in node["classes"] else "term"
        return f"\\{command}{{{self.all(node.children)}}}\n"

    @latex.register
    def _caption(self, node: nodes.caption) -> str:
        words = self.all(node.children)
        is_figures = isinstance(node.parent, nodes.figure)
        return words if is_figures else self._title_above("listing", node.parent, words)

    @latex.register
    def _inline_code(self, node: nodes.literal) -> str:
        return escaping.inline_code(node.astext())

    @latex.register(nodes.literal_block)
    @latex.register(nodes.doctest_block)
    def _code(self, node: nodes.Element) -> str:
        if _is_sealed(node):
            lines = node.astext().replace(" ", "\N{NO-BREAK SPACE}").splitlines()
            return "".join(f"{escaping.inline_code(line)}\\newline\n" for line in lines)
        kind = "printed" if "output" in node["classes"] else "listing"
        code = escaping.code_block(node.astext(), node.get("language", ""))
        asked = node.get("highlight_args", {})
        options = []
        if node.get("linenos"):
            options += [
                f"numbers=left, xleftmargin=1.5em, firstnumber={asked.get('linenostart', 1)}"
            ]
        if marked := asked.get("hl_lines"):
            lines = [str(line + asked.get("linenostart", 1) - 1) for line in marked]
            options += [f"highlightlines={{{','.join(lines)}}}"]
        begin = f"\\begin{{{kind}}}" + (f"[{', '.join(options)}]" if options else "")
        return f"{begin}\n{code.rstrip()}\n\\end{{{kind}}}\n"

    @latex.register
    def _signature(self, node: addnodes.desc_signature) -> str:
        return f"\\term{{{escaping.inline_code(node.astext())}}}\n"

    @latex.register
    def _raw(self, node: nodes.raw) -> str:
        if raw_html.is_html(node):
            return self.all([node])
        return node.astext().rstrip() + "\n" if "latex" in node["format"].split() else ""

    @latex.register
    def _math(self, node: nodes.math) -> str:
        return f"${escaping.formula(node.astext())}$"

    @latex.register
    def _equation(self, node: nodes.math_block) -> str:
        whole = escaping.formula(node.astext())
        parts = [part.strip() for part in BLANK_LINE.split(whole) if part.strip()]
        formula, number = "\\\\\n".join(parts), self.number(node)
        if node.get("nowrap"):  # a whole environment
            rows, end, name = "\n".join(parts).rpartition(r"\end{")
            tag = rf"\tag{{{number}}}" if number and r"\tag" not in rows else ""
            return f"{rows}{tag}{end}{name}\n"
        if r"\tag" in formula:
            return f"\\begin{{align*}}{formula}\n\\end{{align*}}\n"
        return f"\\display{{{number}}}{{{formula}\n}}\n"

    @latex.register
    def _derivation(self, node: tree.derivation) -> str:
        steps = ""
        for step in node.children:
            left, right, reason = step.children
            number = self.number(node) if step is node[-1] else ""
            sides = (escaping.formula(side.astext()) for side in (left, right))
            parts = (*sides, self.all(reason.children), number)
            steps += "\\step" + "".join(f"{{{part}}}" for part in parts) + "%\n"
        return f"\\derivation{{%\n{steps}}}\n"

    @latex.register
    def _reference(self, node: nodes.reference) -> str:
        words = re.sub(r" (?=(\d+|[A-Z])$)", "~", self.all(node.children))  # as in "Chapter 2"
        target = node.get("refuri") or f"{self.page}#{node.get('refid', '')}"
        if ":" in target.partition("#")[0]:
            return rf"\href{{{escaping.address(target)}}}{{{words}}}"
        page, _, name = target.partition("#")
        anchor = f"{page or self.page}:{name}"
        if anchor not in self.anchors:
            return words
        # Paper cannot be clicked, and words such as "the density" do not say where to look.
        # A heading or a table's cell has no room for the page.
        is_label = any("std-ref" in part["classes"] for part in node.findall(nodes.inline))
        is_lost = is_label and page not in {"", self.page} and not re.search(r"\d", node.astext())
        place = rf"\onpage{{{anchor}}}" if is_lost and not _is_sealed(node) else ""
        return rf"\hyperref[{anchor}]{{{words}}}{place}"

    @latex.register
    def _footnote(self, node: nodes.footnote_reference) -> str:
        notes = _ancestors(node)[-1].findall(nodes.footnote)
        note = next(note for note in notes if node["refid"] in note["ids"])
        number, words = note[0].astext(), self.all(note[1:]).strip()
        if _is_sealed(node):
            self.held_footnotes += f"\\footnotetext[{number}]{{{words}}}%\n"
            return rf"\textsuperscript{{{number}}}"
        return rf"\footnote[{number}]{{{words}}}"

    @latex.register
    def _citation(self, node: nodes.citation) -> str:
        return f"\\entry{{{self.all(node[-1].children)}}}\n"

    @latex.register
    def _statement(self, node: tree.statement) -> str:
        title = f"{{{self.anchor(node)}{self.name(node)}}}{{{self.one(node[0])}}}"
        body = self.all(node[1:])
        if isinstance(node, tree.exercise):
            anchor = f"{self.page}:solution-{node['ids'][0]}"
            link = rf"\tosolution{{{anchor}}}" if anchor in self.anchors else ""
            level = escaping.text(tree.difficulty(node))
            remarks = r"\quad{}".join(filter(None, [level and rf"\textup{{{level}}}", link]))
            return f"\\exercise{title}{{{remarks}}}\n{body}"
        colour = "green" if node["kind"] == "definition" else "blue"
        return (
            f"\\begin{{statement}}{_breaking(node)}{{{colour}}}{title}\n{body}\\end{{statement}}\n"
        )

    @latex.register(nodes.Admonition)
    @latex.register(nodes.sidebar)
    @latex.register(nodes.topic)
    def _box(self, node: nodes.Element) -> str:
        titled = node.children and isinstance(node[0], nodes.title)
        return self._aside(node, node[0] if titled else None)

    @latex.register
    def _guess_answer(self, node: tree.guess_answer) -> str:
        """Its figure may float past it, so the answer itself is at the back, with the hints."""
        return f"\\toguess{{{self.guess_label(node)}}}\n"

    def guess_label(self, node: tree.guess_answer) -> str:
        answers = list(_ancestors(node)[-1].findall(tree.guess_answer))
        return f"{self.page}:guess-{answers.index(node)}"

    def _aside(self, node: nodes.Element, title: nodes.Element | None) -> str:
        name = escaping.text(str(admonitionlabels.get(node.tagname, "")))
        words = self.anchor(title) + self.all(title.children) if title else name
        colour = next((BOX_COLOURS[c] for c in node["classes"] if c in BOX_COLOURS), "grey")
        body = self.all(node[1:] if title else node.children)
        return f"\\begin{{aside}}{_breaking(node)}{{{colour}}}{{{words}}}\n{body}\\end{{aside}}\n"

    @latex.register
    def _figure(self, node: nodes.figure) -> str:
        kind = "floatingfigure" if isinstance(node.parent, nodes.section) else "fixedfigure"
        words = [part for part in node.children if isinstance(part, (nodes.caption, nodes.legend))]
        shown = self.all(part for part in node.children if part not in words)
        name = (number := self.number(node)) and escaping.text(named("figure", number))
        caption = rf"\figurecaption{{{name}}}{{{self.all(words)}}}" if words else ""
        if any(artwork["live"] for artwork in node.findall(tree.artwork)):
            caption += _live_address(node["ids"][0])
        return f"\\begin{{{kind}}}{self.anchor(node)}{shown}{caption}\\end{{{kind}}}\n"

    @latex.register
    def _artwork(self, node: tree.artwork) -> str:
        return f"\\artwork{{{self.drawing(node)}}}\n"

    @latex.register
    def _image(self, node: nodes.image) -> str:
        if "://" in node["uri"]:
            raise Unprintable(f"a picture from the web; save {node['uri']} beside the chapter")
        file = Path(self.env.srcdir, node["uri"])
        if not file.is_file():
            raise Unprintable(f"{node['uri']}, which is not there")
        line = node.parent.parent if isinstance(node.parent, nodes.reference) else node.parent
        is_among_words = isinstance(line, nodes.TextElement) and any(
            words.strip() for words in line.findall(nodes.Text)
        )
        is_inline = is_among_words or isinstance(line.parent, nodes.entry)
        name = self.picture(*pictures.printable(file))
        return f"\\{'inlineart' if is_inline else 'artwork'}[{pictures.size(node)}]{{{name}}}"

    @latex.register
    def _table(self, node: nodes.table) -> str:
        rows = tables.grid(node)
        types = "".join(tables.column_types(rows, "computed" in node["classes"]))
        headings = sum(
            len(part) for part in next(node.findall(nodes.tgroup)) if isinstance(part, nodes.thead)
        )
        head = "".join(tables.row_latex(row, True, self._entry) for row in rows[:headings])
        head += head and "\\midrule\n"
        body = "".join(tables.row_latex(row, False, self._entry) for row in rows[headings:])
        # A cell's output is in plain containers; anything else around a table is a box.
        can_break = all(
            isinstance(parent, (nodes.section, nodes.document)) or "nb_element" in parent
            for parent in _ancestors(node)
        )
        kind = (
            "long"
            if len(rows) > LONG_TABLE and can_break
            else "wrapping"
            if "W" in types
            else "natural"
        )
        title = self.all(node[0].children) if isinstance(node[0], nodes.title) else ""
        caption = title and self._title_above("table", node, title)
        return f"{caption}\\{kind}rows{{{types}}}{{{head}}}{{%\n{body}}}\n"

    def _entry(self, cell: nodes.Element) -> str:
        if len(cell) == 1 and isinstance(cell[0], nodes.paragraph):
            return self.anchor(cell[0]) + self.all(cell[0].children)
        blocks = self.all(cell.children).replace("\n\n", "\\endgraf\n")
        return blocks and f"\\cellblocks{{{blocks}}}"

    def _title_above(self, kind: str, node: nodes.Element, words: str) -> str:
        name = escaping.text(named(kind, self.number(node)))
        return rf"\tabletitle{{\textbf{{{name}}}\enspace {words}}}"


def is_printed(node: nodes.Element) -> bool:
    """Whether it is printed where it stands."""
    return not isinstance(node, NOT_ON_PAPER) and "site-only" not in node["classes"]


def _live_address(label: str) -> str:
    path = addresses.figure_page(label)
    words = _("Live on the book's website, at {place}")
    place = escaping.inline_code(addresses.folder() + path)
    if site := addresses.site():
        url = f"{site}/{path}"
        words = _("Live at {place}")
        place = rf"\href{{{escaping.address(url)}}}{{{escaping.inline_code(url)}}}"
    return rf"\liveat{{{filled(words, escaping.text, place=place)}}}"


def _as_seen(node: nodes.Node) -> str:
    """Text that begins and ends as `node` does. A formula is a letter, a block a space."""
    if isinstance(node, nodes.math):
        return "x"
    if isinstance(node, nodes.Text):
        return node.astext()
    if isinstance(node, nodes.raw | nodes.footnote_reference) or not isinstance(node, nodes.Inline):
        return " "
    return "".join(map(_as_seen, node.children))


def _breaking(box: nodes.Element) -> str:
    lines = sum(1 + column_width(line) // tables.LINE for line in box.astext().splitlines() if line)
    drawings = [n for n in box.findall() if isinstance(n, (nodes.image, tree.artwork))]
    return "[breakable]" if lines + 16 * len(drawings) > LONG_BOX else ""


def _is_sealed(node: nodes.Element) -> bool:
    return any(isinstance(parent, SEALED) for parent in _ancestors(node))


def _ancestors(node: nodes.Element) -> list[nodes.Element]:
    return [] if node.parent is None else [node.parent, *_ancestors(node.parent)]
