"""The `translations` command: what is stale, missing or faulty in the catalogues."""

from collections.abc import Sequence
from pathlib import Path

from babel import localedata
from babel.messages import Catalog, Message

from helpers.language import ENGLISH, LOCALE
from likelihood_book.project.errors import BookError
from likelihood_book.project.sources import translations_of
from likelihood_book.translation import catalogues
from likelihood_book.translation.pieces import faults, shortened
from likelihood_book.translation.splicing import faults_of, paired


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
    found = translations_of(book)
    is_new = language and update and language != ENGLISH and localedata.exists(language)
    if language and (language in found or is_new):
        return [language]
    if language or not found:
        raise BookError(
            f"there is no translation into {repr(language) if language else 'any language'}; "
            "to start one, give --update and a code, such as --language fr"
        )
    return found


def _forms(text: str | Sequence[str] | None) -> Sequence[str]:
    """A message of the interface may have a singular and a plural."""
    return [text] if isinstance(text, str) else text or [""]


def _state(entry: Message) -> str:
    return "missing" if not all(map(str.strip, _forms(entry.string))) else "stale" * entry.fuzzy


def _interface_faults(catalogue: Catalog) -> list[str]:
    """Each form may follow the English singular or the plural."""
    return [
        f"{shortened(_forms(entry.id)[-1])} {cause}"
        for entry in catalogue
        if entry.id and not entry.fuzzy
        for words in filter(None, _forms(entry.string))
        for cause in min((faults(english, words) for english in _forms(entry.id)), key=len)
    ]


def _faults(book: Path, name: str, catalogue: Catalog) -> list[str]:
    if name == catalogues.INTERFACE:
        return _interface_faults(catalogue)
    return faults_of(paired(catalogues.messages_of(book, name), catalogue))


def refuse_faulty_interface(language: str) -> None:
    """A wrong field would otherwise fail far from its cause, or only before a student."""
    file = catalogues.path(LOCALE.parent, language, catalogues.INTERFACE)
    if found := _interface_faults(catalogues.load(file, language)):
        raise BookError("\n".join(f"{file}: {fault}" for fault in found))


def report(book: Path, language: str | None, wanted: list[str], update: bool) -> None:
    """Print what needs a translator. Only a fault is an error: the rest is shown in English."""
    faulty = 0
    for code in _languages(book, language, update):
        states: list[str] = []
        for name in _selected(book, wanted):
            file = catalogues.path(book, code, name)
            catalogue = catalogues.updated(book, code, name)
            if update:
                catalogues.save(file, catalogue)
            entries = [(_state(each), _forms(each.id)[-1]) for each in catalogue if each.id]
            states += [state for state, _ in entries]
            lines = [f"{state}: {shortened(english)}" for state, english in entries if state]
            if {state for state, _ in entries} == {"missing"}:
                lines = [f"missing: all {len(lines)} messages"]
            faulty += len(found := _faults(book, name, catalogue))
            for line in [*lines, *(f"fault: {fault}" for fault in found)]:
                print(f"{file.relative_to(book).as_posix()}: {line}")
        print(
            f"{code}: {states.count(''):,} of {len(states):,} messages are translated", flush=True
        )
    if faulty:
        raise BookError(f"the catalogues have {faulty} fault{'s' * (faulty > 1)}")
