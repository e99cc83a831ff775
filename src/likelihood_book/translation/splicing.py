"""Puts a catalogue's translations into a file's text. Every line keeps its number."""

import ast
import json
import re
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

from babel.messages import Catalog

from helpers import language
from likelihood_book.project.errors import BookError
from likelihood_book.project.sources import LOCALE, fingerprint
from likelihood_book.translation import catalogues, markdown
from likelihood_book.translation.literals import TABLE_WORD
from likelihood_book.translation.messages import Message, fields, messages, value
from likelihood_book.translation.pieces import ROLE, faults, shortened

Edit = tuple[int, int, str]
IN_MARKDOWN = {"caption", "caption of a still", "what to do with the figure", "reason for a step"}
IN_MARKDOWN |= {"words that an {eval} shows"}
WITH_LINES = {"label in a figure", "printed", "axis", "legend", "tick", "title of a panel"}
SPECIAL_IN_TEX = re.compile(r'[\\%#&_^~"]')


def _settled(catalogue: Catalog, english: str, contexts: list[str | None]) -> str:
    entries = (catalogue.get(english, context) for context in contexts)
    entry = next((each for each in entries if each and each.string), None)
    return str(entry.string).strip() if entry and not entry.fuzzy else ""


def paired(found: list[Message], catalogue: Catalog) -> list[tuple[Message, str]]:
    """Each message with its translation, which is empty if it is missing or stale."""
    pairs = []
    for message, contexts in catalogues.with_contexts(found):
        words = _settled(catalogue, message.text, contexts)
        pairs.append((message, words if message.kind in WITH_LINES else markdown.one_line(words)))
    return pairs


def faults_of(pairs: list[tuple[Message, str]]) -> list[str]:
    """Each names its message."""
    found = []
    taken: dict[tuple[object, str], str] = {}
    for message, words in (pair for pair in pairs if pair[1]):
        causes = faults(message.text, words)
        if message.form == "formula" and (special := SPECIAL_IN_TEX.search(words)):
            causes.append(f"has {special[0]}, which a formula would not take as text")
        other = taken.setdefault((message.among, words), message.text)
        if message.among and other != message.text:
            causes.append(f"has the translation of {shortened(other)}, from which it must differ")
        found += [f"{shortened(message.text)} {cause}" for cause in causes]
    return list(dict.fromkeys(found))


def _python(message: Message, words: str, written: str) -> str:
    """A literal. Only the fields that the English has are code."""
    assert message.literal
    whole = value(message.literal)
    words = markdown.inline(words) if message.kind in IN_MARKDOWN else words
    words = whole.replace(whole.strip(), words, 1)
    literal = json.dumps(words, ensure_ascii=False)
    if isinstance(message.literal, ast.JoinedStr):
        code = {t: p for t, p in fields(message.literal) if isinstance(p, ast.FormattedValue)}
        signs = "|".join(map(re.escape, ["{{", "}}", *code]))
        texts = (t[0] if t in {"{{", "}}"} else t for t in re.split(f"({signs})", words) if t)
        literal = ast.unparse(ast.JoinedStr([code.get(t) or ast.Constant(t) for t in texts]))
    ends = "".join(re.findall(r"\n *", written))
    return f"({literal}{ends})" if ends else literal


def _edited(text: str, edits: list[Edit], start: int, end: int) -> str:
    """Of text[start:end]. An edit that lies within an earlier one is passed over."""
    parts = []
    for first, last, new in edits:
        if start <= first and last <= end:
            parts += [text[start:first], new]
            start = last
    return "".join([*parts, text[start:end]])


@cache
def _loaded(file: Path, code: str, _content: str) -> Catalog:
    """A deck asks for its chapter's catalogue with each thing that it shows."""
    return catalogues.load(file, code)


class Translation:
    """Of one file of a book, into the current language."""

    def __init__(self, file: Path) -> None:
        self.file, self.language = file, language.current()
        homes = (book for book in file.parents if (book / LOCALE / self.language).is_dir())
        self.book = next(homes, file.parent)
        name = file.relative_to(self.book).with_suffix("").as_posix()
        self.catalogue_file = catalogues.path(self.book, self.language, name)
        self.headings: dict[str, str] = {}  # as spliced, with the English of each
        self.table_words: dict[str, str] = {}
        self.left_in_english: set[str] = set()

    @cached_property
    def _catalogue(self) -> Catalog:
        file = self.catalogue_file
        return _loaded(file, self.language, fingerprint([file]))

    def words(self, english: str) -> str:
        """One message, such as a title, without reading the file."""
        if self.language == language.ENGLISH:
            return english
        pair = paired([Message(english, "heading")], self._catalogue)
        self._refuse_faults(pair)
        return pair[0][1] or english

    def spliced(self, text: str) -> str:
        """`text` is the file's, with lines that end in \\n."""
        if self.language == language.ENGLISH or self.file.suffix != ".md":
            return text
        pairs = paired(messages(text), self._catalogue)
        self._refuse_faults(pairs)
        self.table_words = {m.text: words for m, words in pairs if words and m.kind == TABLE_WORD}
        in_code = [
            (start, end, _python(message, words, text[start:end]))
            for message, words in pairs
            for start, end in message.spans
            if words and message.form == "python"
        ]
        in_prose = [edit for pair in pairs for edit in self._prose(*pair, text, in_code)]
        return _edited(text, sorted(in_prose + in_code, key=lambda e: (e[0], -e[1])), 0, len(text))

    def _refuse_faults(self, pairs: list[tuple[Message, str]]) -> None:
        name = self.catalogue_file.relative_to(self.book).as_posix()
        if found := faults_of(pairs):
            raise BookError("\n".join(f"{name}: {fault}" for fault in found))

    def _prose(self, message: Message, words: str, text: str, code: list[Edit]) -> Iterator[Edit]:
        if message.form == "python" or not message.spans:
            return
        if not words:
            self.left_in_english.add(message.text)
            yield from ((start, end, text[start:end]) for start, end in message.spans)
            return
        for start, end in message.spans:
            for role in ROLE.finditer(text, start, end):
                words = words.replace(role[0], _edited(text, code, *role.span()))
        if message.form == "option":
            words = json.dumps(words, ensure_ascii=False)
        elif message.form == "cell":
            words = re.sub(r"(?<!\\)\|", r"\\|", markdown.inline(words))
        elif message.form == "markdown":
            words = markdown.block(words)
        if message.kind == "heading":
            self.headings[words] = message.text
        yield from ((*span, "" if k else words) for k, span in enumerate(message.spans))


def of_the_book(book: Path) -> Translation:
    """Its title, subtitle, author and parts."""
    return Translation(book / f"{catalogues.BOOK}.yml")
