"""The pages that _toc.yml lists, in whichever of Jupyter Book's shapes it is written."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from sphinx.util.matching import get_matching_files
from sphinx_external_toc.api import FileItem, GlobItem, SiteMap, TocTree
from sphinx_external_toc.parsing import MalformedError, parse_toc_yaml

from likelihood_book.project.errors import BookError

SUFFIXES = (".md", ".ipynb", ".rst")
NOT_SOURCES = [".*", "**/.*", "_build", "node_modules", "__pycache__", "**/__pycache__"]


@dataclass(frozen=True)
class Page:
    name: str  # as Sphinx knows it, such as "chapters/01-likelihood"
    file: Path
    depth: int = 0  # 0 for the front page, 1 for a chapter, more for a page under `sections:`
    part: str = ""  # the caption of the part that holds it
    lettered: bool = False

    @property
    def kind(self) -> str:
        """What it is called, with its number."""
        return "section" if self.depth > 1 else "appendix" if self.lettered else "chapter"


def pages(book: Path) -> list[Page]:
    """Every page, in the order of reading."""
    try:
        toc = parse_toc_yaml(book / "_toc.yml")
    except (MalformedError, TypeError, ValueError) as error:
        raise BookError(f"_toc.yml: {error}") from None
    front = Page(*_locate(book, toc.root.docname))
    listed = [front, *_under(front, toc.root.docname, toc, book)]
    return list({page.name: page for page in listed}.values())


def select(book: Path, wanted: list[str]) -> list[str]:
    """The pages whose file names begin with one of `wanted`, such as "05"."""
    selected = set()
    for start in wanted:
        matches = {p.name for p in pages(book) if p.file.name.startswith(Path(start).stem)}
        if not matches:
            raise BookError(f"no page in _toc.yml has a name that begins with {start!r}")
        selected |= matches
    return sorted(selected)


def through(book: Path, last: str) -> list[str]:
    """The pages from the front to the end of `last`, which is such as "04" or "primer"."""
    listed = pages(book)
    found = [page for page in listed if last in (page.file.stem, page.file.stem.partition("-")[0])]
    if len(found) != 1:
        raise BookError(
            f"{len(found) or 'no'} pages in _toc.yml are called {last!r}: give the number that "
            "begins a chapter's file name, such as 04, or a page's whole name"
        )
    before = listed[: listed.index(found[0])]
    return [page.name for page in before] + with_sections(listed, found[0].name)


def with_sections(listed: list[Page], name: str) -> list[str]:
    """A page, and any under its `sections:`. The front page has none."""
    first, *later = listed[[page.name for page in listed].index(name) :]
    under = takewhile(lambda page: page.depth > max(first.depth, 1), later)
    return [page.name for page in (first, *under)]


def _locate(book: Path, entry: str) -> tuple[str, Path]:
    if entry.endswith(SUFFIXES):
        return entry.rpartition(".")[0], book / entry
    files = [book / f"{entry}{suffix}" for suffix in SUFFIXES]
    return entry, next((file for file in files if file.is_file()), files[0])


def _entries(tree: TocTree, book: Path) -> list[str]:
    found: list[str] = []
    for item in tree.items:
        if isinstance(item, FileItem):
            found.append(item)
        elif isinstance(item, GlobItem):
            files = get_matching_files(book, [item + suffix for suffix in SUFFIXES], NOT_SOURCES)
            found += sorted({file.rpartition(".")[0] for file in files})
    return found[::-1] if tree.reversed else found


def _under(parent: Page, entry: str, toc: SiteMap, book: Path) -> Iterator[Page]:
    for tree in toc[entry].subtrees if entry in toc else []:
        style = tree.style if isinstance(tree.style, str) else tree.style[0]
        part = parent.part if parent.depth else tree.caption or ""
        for child in _entries(tree, book):
            page = Page(*_locate(book, str(child)), parent.depth + 1, part, "alpha" in style)
            if page.name != parent.name:
                yield page
                yield from _under(page, child, toc, book)
