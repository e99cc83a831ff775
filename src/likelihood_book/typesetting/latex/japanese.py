"""The spaces and line breaks of Japanese, after the W3C's Requirements for Japanese Text Layout.

The font sets punctuation at half its width, and the rest is glue, which vanishes at a line's end.
Between two kana or kanji, XeTeX's own rules of line breaking are enough.
"""

import re
from functools import cache

from likelihood_book.project.type_settings import KANA_AND_KANJI, KANJI

SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"  # each picks a form of the kanji before it
CHARACTER = f"[\u3000-\u303f\uff00-\uffef{KANA_AND_KANJI}]"
RUN = re.compile(f"(?:{CHARACTER}[{SELECTORS}]?)+")
OPENING, CLOSING, MIDDLE = "（「『［【〈《〔｛", "、。，．）」』］】〉》〕｝", "・：；"
PUNCTUATION = OPENING + CLOSING + MIDDLE
NEVER_FIRST = (
    f"{CLOSING}{MIDDLE}？！ー〜～々ゝゞヽヾぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ％"
    ")]},.:;?!%’”…-–/°"
)
NEVER_LAST = f"{OPENING}([{{‘“"
NUMBERED = re.compile(rf"[{KANJI}]\d|\d[{KANJI}つ]")  # as in 図3 and 23回
ENDING = re.compile("(?=[ぁ-ん]{1,2}。)")  # す。 alone would make a poor last line


@cache
def gap(before: str, after: str) -> str:
    """The LaTeX that goes between two characters: none, unless one of them is Japanese."""
    first, second = (bool(re.match(f"{CHARACTER}|[{SELECTORS}]", c)) for c in (before, after))
    if not (first or second) or not (before.strip() and after.strip()):
        return ""
    if before in OPENING or after in CLOSING:
        quarters = 0
    elif before in PUNCTUATION or after in PUNCTUATION:
        right = 2 * (before in CLOSING) + (before in MIDDLE)
        left = 2 * (after in OPENING) + (after in MIDDLE)
        quarters = right + left - bool(right and left)  # two blanks that meet are narrowed
    else:
        quarters = int(first != second and before not in NEVER_LAST and after not in ")]},.:;’”…")
    is_joined = before in NEVER_LAST or after in NEVER_FIRST or NUMBERED.match(before + after)
    # A title breaks at its colon, and an ending stays whole. Under 10, neither can add a line.
    preference = -5 if before == "：" else 9 if first and second and not quarters else 0
    penalty = 10000 if is_joined else preference
    return rf"\quarters{{{penalty}}}{{{quarters}}}"


def pieces(words: str) -> list[str]:
    """The words, cut wherever Japanese meets punctuation or another script, and in each ending."""
    cut = rf"([{PUNCTUATION}]|(?:(?![{PUNCTUATION}]){CHARACTER}[{SELECTORS}]?)+)"
    return [piece for part in ENDING.split(words) for piece in re.split(cut, part) if piece]
