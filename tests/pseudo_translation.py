"""A stand-in for a translator, which turns every English word into kana and keeps all else."""

import re

from likelihood_book.translation import catalogues
from likelihood_book.translation.pieces import PIECE, WORDS_IN_FORMULA

KANA = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "あいうえおかきくけこさしすせそたちつてとなにぬねのはアイウエオカキクケコサシスセソタチツテトナニヌネノハ",
)


def kana(words):
    return re.sub(r"\d (?:m|b|tr)illion|\d thousand|(?<=\w)-\d|[A-Za-z]+", _word, words)


def _word(found):
    text = found[0]
    return text.translate(KANA) if text.isalpha() else text.replace("-", " ")


def _piece(found):
    if found["formula"]:
        return WORDS_IN_FORMULA.sub(lambda text: rf"\text{{{kana(text[1])}}}", found[0])
    if found["link"]:
        return f"[{pseudo(found['words'])}]{found['target']}"
    if found["name"] == "ref" and "<" in found["content"]:
        words, _, target = found["content"].rpartition("<")
        return f"{{ref}}`{pseudo(words)}<{target}`"
    return found[0]


def pseudo(english):
    parts, start = [], 0
    for found in PIECE.finditer(english):
        parts += [kana(english[start : found.start()]), _piece(found)]
        start = found.end()
    return "".join(parts) + kana(english[start:])


def translate(book, name, words=pseudo):
    """Write the Japanese catalogue of `name`. `words` gives each message's translation, or None."""
    catalogue = catalogues.updated(book, "ja", name)
    for entry in catalogue:
        if entry.id:
            entry.string = words(entry.id) or ""
            entry.flags.discard("fuzzy")
    catalogues.save(file := catalogues.path(book, "ja", name), catalogue)
    return file
