"""What a translation must keep: formulas, roles, links, code, fields and numbers."""

import re
import textwrap
from collections import Counter

from likelihood_book.translation.numerals import number_faults

ROLE = re.compile(r"\{(?P<name>[\w:-]+)\}(?P<ticks>`+)(?P<content>.+?)(?P=ticks)(?!`)", re.DOTALL)
PIECE = re.compile(
    rf"(?P<role>{ROLE.pattern})"
    r"|(?P<code>(?P<fence>`+).+?(?P=fence))"
    r"|(?P<escape>\\[$*`])"
    r"|(?P<formula>\$\$.+?\$\$|\$[^$]+\$)"
    r"|(?P<link>\[(?P<words>[^][]*)\](?P<target>\([^()]*(?:\([^()]*\)[^()]*)*\)))"
    r"|(?P<address>https?://[!-~]*[\w/]|\[\^[\w-]+\])"
    r"|(?P<tag></?[A-Za-z][^<>]*>)"
    r"|(?P<field>\{(?:[^{}]|\{[^{}]*\})*\}|%\(\w+\)[sd])"
    r"|(?P<mark>[$`{}])",
    re.DOTALL | re.ASCII,
)
WORDS_IN_FORMULA = re.compile(r"\\text\{([^{}]*)\}")
REFERENCES = {"term", "ref", "numref", "prf:ref", "doc"}
TITLED = re.compile(r"(.*?)\s*<([^<>]+)>", re.DOTALL)


def _split(text: str) -> tuple[Counter[str], str]:
    """The pieces, each with its name, and the words that are left."""
    pieces: Counter[str] = Counter()

    def words_of(found: re.Match[str]) -> str:
        kind, piece, words = found.lastgroup, found[0], ""
        if kind == "escape":
            return " "
        if kind == "formula":
            words = " ".join(WORDS_IN_FORMULA.findall(piece))
            piece = WORDS_IN_FORMULA.sub(r"\\text{…}", piece)
        elif kind == "link":
            words, piece = found["words"], f"[…]{found['target']}"
        elif found["name"] in REFERENCES and (titled := TITLED.fullmatch(found["content"])):
            words, piece = titled[1], f"{{{found['name']}}}`{titled[2]}`"
        pieces[f"the {kind} {' '.join(piece.split())}"] += 1
        return f" \0 {PIECE.sub(words_of, words)} \0 "

    return pieces, PIECE.sub(words_of, text)


def has_words(text: str) -> bool:
    """False of a number, a symbol or a formula, which are the same in every language."""
    return bool(re.search(r"[A-Za-z]{2}", _split(text)[1]) or "{term}" in text)


def faults(english: str, translated: str) -> list[str]:
    """What `translated` has lost or added. A changed piece is one of each."""
    (wanted, words), (given, new_words) = _split(english), _split(translated)
    found = [f"loses {piece}" for piece in wanted - given]
    found += [f"adds {piece}" for piece in given - wanted]
    if _unclosed(new_words) - _unclosed(words):
        found.append("leaves a * or ** open")
    if "***" in new_words and "***" not in words:
        found.append("runs bold into an emphasis, which may not close; put a word between them")
    return found + number_faults(words, new_words)


def _unclosed(words: str) -> set[int]:
    runs = Counter(len(run) for run in re.findall(r"\*\*?", words))
    return {length for length, count in runs.items() if count % 2}


def shortened(english: str) -> str:
    """Enough of a message to find it by."""
    return f'"{textwrap.shorten(english, 70, placeholder=" ...")}"'
