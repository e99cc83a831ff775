"""Finds the part of the book that a frame asks for."""

import posixpath
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from docutils import nodes
from sphinx.builders import Builder

from likelihood_book.reading import lecture, titles, tree
from likelihood_book.reading.code_cells import code_cells
from likelihood_book.reading.listed_pages import absent_files
from likelihood_book.reading.patches import in_sphinx
from likelihood_book.translation.splicing import Translation

SHOWABLE = (
    *(nodes.figure, nodes.math_block, nodes.table, nodes.Admonition, nodes.literal_block),
    *(nodes.container, nodes.paragraph, nodes.Sequential, tree.block),
)


class FrameError(Exception):
    """A frame asks for something that cannot be given."""


class LeftOut(Exception):
    """A frame asks for something from a page that this build lacks, and whose title this gives."""


class Library:
    """The book's pages with their frames put back, resolved for one builder as they are needed."""

    def __init__(self, builder: Builder) -> None:
        self.builder, self.env = builder, builder.env
        self._pages: dict[str, tuple[nodes.document, list[lecture.frame]]] = {}
        self._blocks: dict[str, list[nodes.Element]] = {}
        self.consulted: set[str] = set()

    def text(self, page: str) -> nodes.document:
        return self._resolved(page)[0]

    def frames(self, page: str) -> list[lecture.frame]:
        return self._resolved(page)[1]

    def find(self, target: str, page: str, start: str = "") -> tuple[str, list[nodes.Element]]:
        """The page that has `target`, and its blocks. `start` begins the name of another page."""
        page = self._page_named(start) if start else page
        word, _, rest = target.partition(" ")
        if word in {"cell", "code", "output"} and rest:
            return page, self._cell(page, word, rest.strip())
        if word in {"solution", "proof"} and rest:
            page, owner = self._labelled(rest.strip())
            return page, [self._going_with(owner, word, page)]
        if word in lecture.BOXES and (not rest or rest.isdecimal()):
            boxes = self.text(page).findall(nodes.admonition)
            return page, [_chosen([box for box in boxes if word in box["classes"]], word, rest)]
        wanted = _plain(Translation(Path(self.env.doc2path(page))).words(target))
        if titled := [node for title, node in self._titled(page) if title == wanted]:
            if len(titled) > 1:
                raise FrameError(f"{len(titled)} things have the title {target!r}; use a label")
            return page, titled
        page, node = self._labelled(target, [title for title, _ in self._titled(page)])
        return page, [node]

    def _resolved(self, page: str) -> tuple[nodes.document, list[lecture.frame]]:
        self.consulted.add(page)
        if page not in self._pages:
            document = self.env.get_doctree(page)
            document.extend(frames := lecture.frames(document))
            in_sphinx.apply_post_transforms(self.builder, document, page)
            Builder.post_process_images(self.builder, document)
            for link in document.findall(nodes.reference):
                _address_from_deck(link, page)
            for frame in frames:
                document.remove(frame)
            self._pages[page] = document, frames
        return self._pages[page]

    def _showable(self, page: str) -> list[nodes.Element]:
        document = self.text(page)
        if page not in self._blocks:
            self._blocks[page] = [node for node in document.findall() if isinstance(node, SHOWABLE)]
        return self._blocks[page]

    @cached_property
    def _places(self) -> dict[str, tuple[str, str]]:
        places = dict(self.env.domaindata["std"]["anonlabels"])
        for name, (page, _) in self.env.domaindata["math"]["objects"].items():
            places[name.lower()] = page, nodes.make_id(f"equation-{name}")
        return places

    def _page_named(self, start: str) -> str:
        absent = absent_files(self.env)
        pages = [p for p in {*self.env.found_docs, *absent} if Path(p).name.startswith(start)]
        if len(pages) != 1:
            raise FrameError(f"{len(pages) or 'no'} pages have a name that begins with {start!r}")
        if pages[0] in absent:
            raise LeftOut(titles.heading(absent[pages[0]])[1])
        return pages[0]

    def _labelled(self, label: str, others: list[str] | None = None) -> tuple[str, nodes.Element]:
        places = self._places
        if label.lower() not in places:
            for file in absent_files(self.env).values():
                if label.lower() in titles.names_for_labels(file):
                    raise LeftOut(titles.heading(file)[1])
            near = get_close_matches(label.lower(), [*places, *(others or [])], 1)
            hint = f"; the nearest is {near[0]!r}" if near else ""
            raise FrameError(f"nothing has the label or title {label!r}{hint}")
        page, anchor = places[label.lower()]
        if page in self.env.found_docs:
            for node in self._showable(page):
                if anchor in node["ids"]:
                    return page, node
        raise FrameError(f"{label} labels a heading or a place, which a frame cannot show")

    def _titled(self, page: str) -> Iterator[tuple[str, nodes.Element]]:
        for node in self._showable(page):
            if isinstance(node, tree.derivation | nodes.math_block) and node.get("title"):
                yield _plain(node["title"]), node
            elif isinstance(node, nodes.admonition):
                yield _plain(node[0].astext()), node

    def _going_with(self, owner: nodes.Element, kind: str, page: str) -> nodes.Element:
        if kind == "solution":
            for solution in self.text(page).findall(tree.solution):
                if solution["exercise"] in owner["ids"]:
                    return solution
        else:
            for node in owner.findall(include_self=False, descend=False, siblings=True):
                if isinstance(node, tree.proof):
                    return node
                if isinstance(node, tree.statement):
                    break
        raise FrameError(f"{owner['ids'][0]} has no {kind}")

    def _cell(self, page: str, part: str, words: str) -> list[nodes.Element]:
        document = self.text(page)
        cells = {k: cell for k, cell in code_cells(document).items() if words in cell.source}
        if len(cells) != 1:
            advice = "; quote more of the one that you mean" if cells else ""
            raise FrameError(f"{len(cells) or 'no'} cells contain {words!r}{advice}")
        ((index, cell),) = cells.items()
        code = nodes.literal_block(cell.source, cell.source, language="python")
        outputs = [
            block
            for node in document.findall(nodes.container)
            if node.get("nb_element") == "cell_code_output"
            and node.parent.get("cell_index") == index
            for block in node.children
            if isinstance(block, nodes.Element)
        ]
        if part != "code" and not outputs:
            raise FrameError(f"the cell with {words!r} shows no output of its own; show its `code`")
        return [code] * (part != "output") + outputs * (part != "code")


def _plain(title: str) -> str:
    """Sphinx curls the quotation marks in some titles."""
    return " ".join(title.lower().translate(str.maketrans("‘’“”", "''\"\"", "$")).split())


def _chosen(boxes: list[nodes.admonition], kind: str, position: str) -> nodes.Element:
    if len(boxes) > 1 and not position:
        raise FrameError(f"there are {len(boxes)} boxes of class {kind}; say which: `{kind} 1`")
    if not 1 <= int(position or 1) <= len(boxes):
        raise FrameError(f"the page has {len(boxes) or 'no'} boxes of class {kind}")
    return boxes[int(position or 1) - 1]


def _address_from_deck(link: nodes.Element, page: str) -> None:
    address = link.get("refuri", f"#{link.get('refid', '')}")
    if ":" not in address.partition("#")[0]:
        own_page = f"{posixpath.basename(page)}.html" if address[:1] in {"", "#"} else ""
        folder = posixpath.dirname(page)
        link["refuri"] = "../" + posixpath.normpath(posixpath.join(folder, own_page + address))
        link.attributes.pop("refid", None)
