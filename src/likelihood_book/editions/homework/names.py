"""A student's name as a file's name, and as LaTeX."""

import re
import subprocess
import unicodedata
from functools import cache

from fontTools.ttLib import TTFont

from likelihood_book.editions.homework.students import Student
from likelihood_book.project.sources import digest
from likelihood_book.typesetting.latex import escaping, japanese

LONGEST_STEM = 100  # bytes
UNSAFE = re.compile(r'[<>:"/\\|?*~]|^[.\-=+@]|\.$')
RESERVED = re.compile(r"(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)", re.IGNORECASE)  # on Windows
SELECTORS = re.compile(f"[{japanese.SELECTORS}]")
STRAY_SELECTORS = re.compile(f"(?<!{japanese.CHARACTER}){SELECTORS.pattern}")
# As common.tex has them.
JAPANESE_FONT, FONT_OF_NAMES = "ipaexg.ttf", "ipamjm.ttf"
OTHER_FONTS = ("FreeSerif.otf", "DejaVuSans.ttf")


def tag(student: Student) -> str:
    """A few characters that stand for the identifier where it cannot be written."""
    return digest(student.key.encode())[:8]


def file_name(student: Student) -> str:
    """One that every system takes. No other student has a say in it, so it never changes."""
    stem = UNSAFE.sub("_", str(student))
    stem = f"_{stem}" if RESERVED.match(stem) else stem
    stem = stem.encode()[:LONGEST_STEM].decode(errors="ignore")
    return f"{stem}.pdf" if stem == str(student) else f"{stem}~{tag(student)}.pdf"


def latex(name: str) -> str | None:
    """None if a character is in none of the book's fonts, or its script needs shaping."""
    bare = SELECTORS.sub("", name)
    kanji = set(map(ord, "".join(japanese.RUN.findall(bare))))
    if not all(map(_can_be_set, japanese.RUN.sub("", bare))):
        return None
    is_common = not kanji or kanji <= _characters_of(JAPANESE_FONT)
    if kanji and (not is_common or name != bare) and kanji <= _characters_of(FONT_OF_NAMES):
        return rf"\rarekanji{{{_escaped(STRAY_SELECTORS.sub('', name))}}}"
    return _escaped(bare) if is_common else None


def _escaped(name: str) -> str:
    return re.sub(r"([-'`,<>!?])(?=[-'`,<>])", r"\1{}", escaping.text(name))  # -- is not a dash


def _can_be_set(character: str) -> bool:
    if character <= "\xff":
        return True
    is_right_to_left = unicodedata.bidirectional(character) in {"R", "AL"}
    is_vowel_sign = unicodedata.category(character).startswith("M") and character > "\u036f"
    if is_right_to_left or is_vowel_sign or r"\glyph" not in escaping.text(character):
        return character in "–—‘’“”"
    return any(ord(character) in _characters_of(font) for font in OTHER_FONTS)


@cache
def _characters_of(font: str) -> frozenset[int]:
    path = subprocess.run(["kpsewhich", font], capture_output=True, text=True).stdout.strip()
    if not path:
        return frozenset()
    with TTFont(path, lazy=True) as opened:
        return frozenset(opened.getBestCmap())
