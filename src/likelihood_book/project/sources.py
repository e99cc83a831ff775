"""Where the book's sources are, and fingerprints that tell when they have changed."""

import hashlib
import os
import sysconfig
from collections.abc import Iterable
from pathlib import Path

from sphinx.util.matching import get_matching_files

from helpers import language
from likelihood_book.project import addresses, contents

PACKAGE = Path(__file__).parents[1]
HELPERS = PACKAGE.parent / "helpers"
PACKAGED_BOOK = PACKAGE / "book"  # exists in a wheel; see pyproject.toml
LECTURES, LOCALE = "lectures", "locale"
ENVIRONMENT = "environment.pickle"  # what Sphinx knows of the book, beside the pages' trees
PATH_SETTINGS = ["bibtex_bibfiles", "html_extra_path", "html_static_path", "templates_path"]
FOR_THE_BROWSER = {".css", ".js"}
PICTURES = {".gif", ".jpeg", ".jpg", ".pdf", ".png", ".svg", ".webp"}


def find_book() -> Path:
    """The working directory if it holds this book, else the copy that came with the command."""
    config = Path("_config.yml")
    if config.is_file() and b"likelihood_book" in config.read_bytes():
        return Path.cwd()
    return PACKAGED_BOOK if PACKAGED_BOOK.is_dir() else PACKAGE.parents[1]


def files_in(*folders: Path) -> list[Path]:
    """Those at any depth, less hidden files and what has been built."""
    return [
        folder / name
        for folder in folders
        for name in get_matching_files(folder, ["**"], contents.NOT_SOURCES)
    ]


def files_beside(page: Path) -> list[Path]:
    """The data and modules that the cells of `page` can open, in its folder or below."""
    text = page.read_text("utf-8-sig", "replace")
    only_if_named = {*contents.SUFFIXES, ".bib", *PICTURES, *FOR_THE_BROWSER}
    files = files_in(page.parent)
    return [file for file in files if file.suffix not in only_if_named or _is_named(file, text)]


def lecture_file(book: Path, page: str) -> Path:
    """Where the frames of a page such as "chapters/01-likelihood" are, if it has such a file."""
    return book / LECTURES / f"{page.removeprefix('chapters/')}.md"


def translations_of(book: Path) -> list[str]:
    """The codes of the languages in which the book has any catalogue."""
    return language.translations_in(book / LOCALE)


def catalogues_of(book: Path, *paths: Path) -> list[Path]:
    """Where the book's files or folders have their translations into the current language."""
    home = book / LOCALE / language.current()
    places = (home / path.relative_to(book) for path in paths if path.is_relative_to(book))
    return [place.with_suffix(".po") if place.suffix == ".md" else place for place in places]


def language_files(book: Path) -> list[Path]:
    """The words and the type settings that the current language has for the book as a whole."""
    homes = {book / LOCALE / language.current(), language.LOCALE / language.current()}
    return sorted(file for home in homes for file in home.glob("[!.]*.*") if file.suffix != ".mo")


def _is_named(file: Path, text: str) -> bool:
    return any(file.name + quote in text for quote in ('"', "'", '\\"'))


def write_whole(file: Path, content: bytes) -> None:
    """An interrupted build must not leave half a file for the next one to trust."""
    file.parent.mkdir(parents=True, exist_ok=True)
    (draft := file.with_name(f".{file.name}")).write_bytes(content)
    draft.replace(file)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def fingerprint(files: Iterable[Path]) -> str:
    """One digest of the names and contents of `files`. Dates would miss a restored file."""
    kept = sorted({file for file in files if file.is_file()})
    return digest("".join(file.name + digest(file.read_bytes()) for file in kept).encode())


def code_fingerprint() -> str:
    """Changes with any code or data that takes part in running and reading a page."""
    files = files_in(HELPERS, PACKAGE / "extension", PACKAGE / "reading", PACKAGE / "translation")
    files.append(language.catalogue())
    return fingerprint(file for file in files if file.suffix not in FOR_THE_BROWSER)


def packages_fingerprint() -> str:
    """Changes when a package is installed, upgraded or removed."""
    records = Path(sysconfig.get_path("purelib")).glob("*.dist-info")
    return digest(repr(sorted(path.name for path in records)).encode())


def book_folders(book: Path) -> set[Path]:
    folders = {page.file.parent for page in contents.pages(book)} | {book / LECTURES}
    return {*folders, *catalogues_of(book, *folders)}


def book_files(book: Path) -> list[Path]:
    """The settings, the pages, what lies in their folders, their lectures and translations."""
    settings = [book / "_config.yml", book / "_toc.yml", *language_files(book)]
    return [*settings, *files_in(*book_folders(book))]


def book_fingerprint(book: Path) -> str:
    """Changes with anything that the book says."""
    text = (file for file in book_files(book) if file.suffix not in FOR_THE_BROWSER)
    return fingerprint(text) + code_fingerprint()


def circumstances(book: Path, files: list[Path]) -> str:
    """Changes with `files`, with any of the code, and with where and how the book is built."""
    files = [*files, *files_in(HELPERS, PACKAGE), *language_files(book)]
    facts = [
        str(book),
        addresses.package(book),
        sorted(item for item in os.environ.items() if item[0].startswith("BOOK_")),
        packages_fingerprint(),
        sorted(map(str, files)),
        fingerprint(files),
    ]
    return digest(repr(facts).encode())


def sign(file: Path) -> list[int]:
    status = file.stat()
    return [status.st_size, status.st_mtime_ns]
