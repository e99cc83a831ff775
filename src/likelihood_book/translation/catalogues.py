"""The PO files in locale/: one for each file of the book, one for its settings, one for the
interface. They hold no dates or line numbers, so an edit changes only its own message."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import yaml
from babel.messages import Catalog, plurals, pofile

from likelihood_book.project.errors import BookError
from likelihood_book.project.sources import LOCALE, PACKAGE, write_whole
from likelihood_book.translation.messages import Message, messages

BOOK, INTERFACE = "book", "interface"
FOLDERS = ("chapters", "lectures", "problems")
FORMAT = "1"
# Babel would drop such a line's first or last character without a word.
UNQUOTED = re.compile(r'^(?:msg\S+ +(?! )|(?="))(?!".*"[ \t]*$)', re.MULTILINE)
HEADER = r"""msgid ""
msgstr ""
"Language: {language}\n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Content-Transfer-Encoding: 8bit\n"
"Plural-Forms: {plurals}\n"
"X-Catalogue-Format: {format}\n"
"""


def names(book: Path) -> list[str]:
    """Of all that can have a catalogue, such as "chapters/01-likelihood" and "book"."""
    files = [file for folder in FOLDERS for file in sorted((book / folder).glob("[!.]*.md"))]
    has_interface = (book / "src").resolve() == PACKAGE.parent.resolve()
    pages = [f"{file.parent.name}/{file.stem}" for file in files]
    return [BOOK, *pages, *[INTERFACE] * has_interface]


def path(book: Path, language: str, name: str) -> Path:
    return book / LOCALE / language / f"{name}.po"


def _text(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise BookError(f"{file} is not in UTF-8; save it so") from None


def load(file: Path, language: str) -> Catalog:
    """An empty catalogue if there is no such file."""
    text = _text(file) if file.is_file() else ""
    text = re.sub(r"(?m)^#~\|.*", "", text)  # Poedit writes these comments, and Babel refuses them
    version = re.search(r'^"X-Catalogue-Format: *(\w+)', text, re.MULTILINE)
    if version and version[1] != FORMAT:
        raise BookError(f"{file} has format {version[1]}, and this version reads format {FORMAT}")
    if unquoted := UNQUOTED.search(text):
        number = text.count("\n", 0, unquoted.start()) + 1
        raise BookError(f'{file}:{number}: the text must begin and end with a straight quote (")')
    try:
        catalogue = pofile.read_po(io.StringIO(text), locale=language, abort_invalid=True)
    except (pofile.PoFileError, ValueError) as error:
        line = f"; see line {error.lineno + 1}" if isinstance(error, pofile.PoFileError) else ""
        raise BookError(f"{file} is not a valid PO file{line or f': {error}'}") from None
    for entry in catalogue:  # Babel takes the English of a stale translation for a comment
        earlier = [line for line in entry.user_comments if line.startswith("| ")]
        entry.user_comments = [line for line in entry.user_comments if line not in earlier]
        parts = [pofile.unescape(part) for part in re.findall('".*"', "\n".join(earlier))]
        entry.previous_id = ["".join(parts)] if parts else []
    return catalogue


def save(file: Path, catalogue: Catalog) -> None:
    """A file that has a header keeps it."""
    language = str(catalogue.locale_identifier)
    header = _text(file).partition("\n\n")[0] + "\n" if file.is_file() else ""
    if "Content-Type:" not in header:
        forms = plurals.get_plural(language).plural_forms
        header = HEADER.format(language=language, plurals=forms, format=FORMAT)
    for entry in [*catalogue, *catalogue.obsolete.values()]:
        entry.flags &= {"fuzzy"}  # Babel takes "90% of" for a format, which editors then enforce
        entry.previous_id = entry.previous_id if entry.fuzzy else []
    catalogue.obsolete = {key: old for key, old in catalogue.obsolete.items() if old.string}
    body = io.BytesIO()
    pofile.write_po(body, catalogue, 0, no_location=True, omit_header=True, include_previous=True)
    write_whole(file, f"{header}\n{body.getvalue().decode()}".rstrip().encode() + b"\n")


def _settings(book: Path) -> list[Message]:
    config, toc = (yaml.safe_load(_text(book / name)) for name in ("_config.yml", "_toc.yml"))
    found = [
        (config.get("title"), "title of the book"),
        (config.get("sphinx", {}).get("config", {}).get("book_subtitle"), "subtitle of the book"),
        (config.get("author"), "author"),
        *((part.get("caption"), "part of the book") for part in toc.get("parts", [])),
    ]
    return [Message(str(text), kind) for text, kind in found if text]


def messages_of(book: Path, name: str) -> list[Message]:
    return _settings(book) if name == BOOK else messages(_text(book / f"{name}.md"))


def with_contexts(found: list[Message]) -> Iterator[tuple[Message, list[str | None]]]:
    """The contexts under which each may be translated, best first: "axis 2", "axis" or none."""
    seen: Counter[tuple[str, str]] = Counter()
    for message in found:
        seen[message.text, message.kind] += 1
        yield message, [f"{message.kind} {seen[message.text, message.kind]}", message.kind, None]


def updated(book: Path, language: str, name: str) -> Catalog:
    """The catalogue with today's English. A message that has changed is fuzzy."""
    catalogue, template = load(path(book, language, name), language), Catalog(language)
    if name == INTERFACE:
        from likelihood_book.project import interface_words  # it loads the whole library

        template = interface_words.template()
    else:
        for message, contexts in with_contexts(messages_of(book, name)):
            for context in reversed(contexts):
                if context is None or catalogue.get(message.text, context):
                    template.add(message.text, auto_comments=[message.kind], context=context)
    before = {(entry.id, entry.context): entry.previous_id for entry in catalogue if entry.fuzzy}
    catalogue.update(template)
    for entry in catalogue:
        entry.previous_id = before.get((entry.id, entry.context)) or entry.previous_id
    return catalogue
