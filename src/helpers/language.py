"""The language of what readers see, and the words of the interface in it."""

import io
import os
from collections.abc import Callable, Iterable
from functools import cache, reduce, wraps
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from string import Formatter
from typing import TypeVar

Result = TypeVar("Result")

ENGLISH = "en"
# The language is kept in the environment, so that kernels and other child processes inherit it.
LANGUAGE_VARIABLE = "LIKELIHOOD_BOOK_LANGUAGE"
_IN_A_WHEEL = Path(__file__).parents[1] / "likelihood_book" / "book" / "locale"
LOCALE = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else Path(__file__).parents[2] / "locale"


def translations_in(locale: Path) -> list[str]:
    """The codes of the folders that hold a catalogue."""
    return sorted(folder.name for folder in locale.glob("[!.]*") if any(folder.rglob("*.po")))


def languages() -> list[str]:
    """The codes of the book's languages, English first."""
    return [ENGLISH, *translations_in(LOCALE)]


def current() -> str:
    """The code of the language in use, such as "ja"."""
    return os.environ.get(LANGUAGE_VARIABLE) or ENGLISH


def catalogue() -> Path:
    """The file of the current language's words. English has none, so its path leads nowhere."""
    return LOCALE / current() / "interface.po"


def set_language(code: str) -> None:
    """Show figures, verdicts and summaries in this language: "en" or "ja".

    Code and error messages stay English.

    >>> set_language("en")
    """
    _translations(code)
    os.environ[LANGUAGE_VARIABLE] = code


def gettext(message: str) -> str:
    """The message in the current language, or in English if it has no settled translation."""
    return _translations(current()).gettext(message) if message else message


def ngettext(singular: str, plural: str, count: int) -> str:
    return _translations(current()).ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    """For an English word that is translated differently in different places."""
    return _translations(current()).pgettext(context, message)


_ = gettext


def N_(message: str) -> str:
    """Marks a message in a table for the catalogue. Pass it through `_` where it is shown."""
    return message


def listed(items: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    items = list(items)
    if current() == ENGLISH:  # which does without Babel
        return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
    from babel.lists import format_list

    return format_list(items, locale=current())


def sentences(*parts: str) -> str:
    """One after another. Not every language puts a space between them."""
    pair = pgettext("two sentences", "{first} {second}")
    return reduce(lambda a, b: pair.format(first=a, second=b) if a and b else a + b, parts, "")


def filled(message: str, escape: Callable[[str], str], **markup: str) -> str:
    """The message as markup: its own words are escaped, and its fields are markup already."""
    pieces = Formatter().parse(message)
    return "".join(escape(words) + (markup[name] if name else "") for words, name, *_ in pieces)


def tag() -> str:
    """What a page or a PDF declares as its language."""
    return "en-GB" if current() == ENGLISH else current().replace("_", "-")


def own_name(code: str) -> str:
    """What a language calls itself."""
    from babel import Locale

    return Locale.parse(code).display_name or code


def per_language(function: Callable[..., Result]) -> Callable[..., Result]:
    """As `functools.cache`, for a result that has words in it."""
    kept = cache(lambda _language, *arguments: function(*arguments))
    return wraps(function)(lambda *arguments: kept(current(), *arguments))


@cache
def _translations(code: str) -> NullTranslations:
    if code != ENGLISH and code not in languages():
        raise ValueError(f"The book has no language {code!r}. It has {', '.join(languages())}.")
    if not (words := LOCALE / code / "interface.po").exists():
        return NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with words.open(encoding="utf-8-sig") as file:
        mofile.write_mo(compiled, pofile.read_po(file, locale=code), use_fuzzy=False)
    compiled.seek(0)
    return GNUTranslations(compiled)
