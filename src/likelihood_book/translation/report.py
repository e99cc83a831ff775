"""The `translations` command: what is stale, missing or faulty in the catalogues."""

from pathlib import Path

from babel import localedata
from babel.messages import Message

from helpers.language import ENGLISH
from likelihood_book.project.errors import BookError
from likelihood_book.translation import catalogues
from likelihood_book.translation.pieces import faults, shortened


def _selected(book: Path, wanted: list[str]) -> list[str]:
    """A chapter, its lecture and its problems all begin with 03, and only one with lectures/03."""
    names = catalogues.names(book)
    selected = set()
    for start in wanted:
        stem = Path(start).as_posix().removesuffix(".md")
        matches = {n for n in names if n.startswith(stem) or Path(n).name.startswith(stem)}
        if not matches:
            raise BookError(f"nothing that is translated has a name that begins with {start!r}")
        selected |= matches
    return [name for name in names if name in selected or not wanted]


def _languages(book: Path, language: str | None, update: bool) -> list[str]:
    """An update can start a new language."""
    if language and update and language != ENGLISH and localedata.exists(language):
        return [language]
    if language:
        catalogues.require(book, language)
    found = [code for code in catalogues.languages(book)[1:] if language in {None, code}]
    if not found:
        raise BookError("there is no translation to check; start one with --update --language CODE")
    return found


def _findings(entry: Message) -> list[str]:
    english = entry.id if isinstance(entry.id, str) else entry.id[-1]
    forms = [entry.string] if isinstance(entry.string, str) else entry.string or [""]
    if not all(form.strip() for form in forms):
        return [f"missing: {shortened(english)}"]
    if entry.fuzzy:
        return [f"stale: {shortened(english)}"]
    return [f"fault: {shortened(english)} {fault}" for fault in faults(english, forms[-1])]


def report(book: Path, language: str | None, wanted: list[str], update: bool) -> None:
    """Print what needs a translator. Only a fault is an error: the rest is shown in English."""
    faulty = 0
    for code in _languages(book, language, update):
        total = done = 0
        for name in _selected(book, wanted):
            file = catalogues.path(book, code, name)
            catalogue = catalogues.updated(book, code, name)
            if update:
                catalogues.save(file, catalogue)
            findings = [_findings(entry) for entry in catalogue if entry.id]
            lines = [line for found in findings for line in found]
            total, done = total + len(findings), done + findings.count([])
            faulty += sum(line.startswith("fault") for line in lines)
            if findings and not any(entry.string for entry in catalogue if entry.id):
                lines = [f"missing: all {len(lines)} messages"]
            for line in lines:
                print(f"{file.relative_to(book).as_posix()}: {line}")
        print(f"{code}: {done:,} of {total:,} messages are translated")
    if faulty:
        raise BookError(f"the catalogues have {faulty} fault{'s' * (faulty > 1)}")
