"""Makes a translator's words safe to stand in Markdown, however the language is spaced."""

import re
import unicodedata

from likelihood_book.translation.pieces import PIECE

BLOCK_MARKER = re.compile(r"[-#>%:+~|=]|\* |___|\d+[.)]( |$)|\(.*\)=$|\[[^]]*\][: ]")
OPENS_HTML = re.compile(r"(?<!\\)<(?=[A-Za-z/!?])")
EMPHASIS = re.compile(r"(?<!\*)(\*{1,3})(?=[^\s*])(.+?)(?<=[^\s*])\1(?!\*)")


def one_line(text: str) -> str:
    """A line break becomes a space, but not in a script that has none."""

    def joint(found: re.Match[str]) -> str:
        beside = text[found.start() - 1] + text[found.end()]
        return "" if any(unicodedata.east_asian_width(each) in "WF" for each in beside) else " "

    text = text.strip()
    return re.sub(r"\s*[\n\r]\s*", joint, text)


def _is_mark(character: str) -> bool:
    """Parsers differ over symbols, such as °, so they count as whichever is the safer."""
    return unicodedata.category(character)[0] in "PS"


def _is_in_the_way(character: str) -> bool:
    is_plain_mark = character.isascii() and not character.isalnum()
    return not is_plain_mark and unicodedata.category(character)[0] not in "PZ"


def _with_entities(text: str, places: set[int]) -> str:
    return "".join(f"&#{ord(each)};" if k in places else each for k, each in enumerate(text))


def _beside_emphasis(masked: str, start: int, end: int) -> set[int]:
    places = set()
    for found in EMPHASIS.finditer(masked, start, end):
        places |= _beside_emphasis(masked, *found.span(2))
        for inside, k in [(found[2][0], found.start() - 1), (found[2][-1], found.end())]:
            if _is_mark(inside) and 0 <= k < len(masked) and _is_in_the_way(masked[k]):
                places.add(k)
    return places


def inline(text: str) -> str:
    """In **「尤度」**は the stars would not close, having a mark on one side and a letter on the
    other. They do once that letter is written as an entity. An address gets an end, likewise."""
    text = PIECE.sub(lambda p: f"<{p[0]}>" if p[0].startswith("http") else p[0], text)
    masked = PIECE.sub(lambda p: p[0] if p["link"] else "$" * len(p[0]), text)
    tags = {found.start() for found in OPENS_HTML.finditer(masked)}
    return _with_entities(text, tags | _beside_emphasis(masked, 0, len(masked)))


def block(text: str) -> str:
    """Words that begin like a list or a heading are still only words."""
    return _with_entities(inline(text), {0} if BLOCK_MARKER.match(text) else set())
