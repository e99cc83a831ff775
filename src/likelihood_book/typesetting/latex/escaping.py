"""Text, code and addresses as LaTeX that prints exactly them."""

import re
from collections.abc import Callable

from pygments import highlight
from pygments.formatters.latex import LatexFormatter
from pygments.lexer import Lexer
from pygments.lexers import PythonConsoleLexer, PythonLexer, TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from likelihood_book.typesetting.latex import japanese

SPECIAL = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "[": "{[}",  # after \item or \\ it would open an option
    "]": "{]}",
    "<": "{<}",  # after \item or bold words, beamer would take it for a list of overlays
    "\N{NO-BREAK SPACE}": "~",
    "\N{NARROW NO-BREAK SPACE}": r"\,",
    "\N{THIN SPACE}": r"\,",
    "\n": " ",
}
# A run of Japanese, or any other character past Latin-1 that is not punctuation, with its accents.
FOREIGN = re.compile(
    f"({japanese.RUN.pattern})"
    r"|([A-Za-z][\u0300-\u036f]+|[^\x00-\xff\u2010-\u2026][\u0300-\u036f]*)"
)
# A number from `{eval}` is a node of its own, so the text that follows it begins with the space.
BEFORE_UNIT = re.compile(r"(?:(?<=\d)|^) (?=(?:°F|g|kg|mm)\b)")
ANSI_COLOUR = re.compile(r"\x1b\[[\d;]*m")
FORMATTER = LatexFormatter(style="default", nowrap=True)


def _choose_fonts(latex: str, command: str = "japanese") -> str:
    return FOREIGN.sub(lambda m: rf"\{command}{{{m[1]}}}" if m[1] else rf"\glyph{{{m[2]}}}", latex)


def _spaced(words: str, write: Callable[[str], str]) -> str:
    if not japanese.RUN.search(words):
        return write(words)
    pieces = japanese.pieces(words)
    pairs = zip([" ", *pieces], pieces, strict=False)
    return "".join(japanese.gap(before[-1], piece[0]) + write(piece) for before, piece in pairs)


def text(words: str) -> str:
    words = BEFORE_UNIT.sub("\N{NO-BREAK SPACE}", words)
    return _spaced(words, lambda piece: _choose_fonts(piece.translate(str.maketrans(SPECIAL))))


def formula(latex: str) -> str:
    """The fonts of mathematics have no Japanese."""

    def as_text(run: re.Match[str]) -> str:
        pause = r"\enspace{}" * run[0].endswith(("、", "。"))
        return rf"\text{{{text(run[0])}{pause}}}"

    return japanese.RUN.sub(as_text, latex)


def inline_code(code: str) -> str:
    """Long names may break after their punctuation, where otherwise they would enter the margin."""
    pieces = re.split(r"(?<=[_.(,/=])(?=\w\w)", code)
    return r"\code{" + r"\allowbreak{}".join(map(text, pieces)) + "}"


def code_block(code: str, language: str) -> str:
    lexer = PythonConsoleLexer() if code.startswith(">>>") else _lexer(language)
    coloured = highlight(ANSI_COLOUR.sub("", code).expandtabs(4), lexer, FORMATTER)
    return _choose_fonts(coloured, "japanesecode")


def _lexer(language: str) -> Lexer:
    if language in {"myst-ansi", "ipythontb"}:
        return TextLexer()  # what a cell prints
    try:
        return PythonLexer() if language == "ipython3" else get_lexer_by_name(language)
    except ClassNotFound:
        return TextLexer()


def address(url: str) -> str:
    return re.sub(r"[%#&]", r"\\\g<0>", re.sub(r"[\\{}\s^$]", lambda m: f"%{ord(m[0]):02X}", url))
