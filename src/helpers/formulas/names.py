"""The names of symbols: as they are typed, in TeX, and in plain text."""

import re
import unicodedata
from itertools import product

from sympy.core.alphabets import greeks

_SMALL = dict(zip(greeks, "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
_CHARACTERS = _SMALL | {name.capitalize(): letter.upper() for name, letter in _SMALL.items()}
_NAMES = {letter: name for name, letter in _CHARACTERS.items()}
# Python reserves lambda, and sympy spells it lamda.
_SHORT = {"lam": "lambda", "lamda": "lambda", "eps": "epsilon"}
# TeX has no command for a Greek letter that looks like a Latin one.
_LOOKALIKES = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
_TEX = {name: _LOOKALIKES.get(letter, "\\" + name) for name, letter in _CHARACTERS.items()}
_TEX |= {"epsilon": r"\varepsilon", "phi": r"\varphi", "ell": r"\ell"}

_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_PARTS = re.compile(
    r"(?P<letter>[A-Za-z]+?)(?:_?(?P<accent>hat|bar|tilde))?(?P<digits>\d*)"
    r"(?:_(?P<words>[A-Za-z0-9_]+))?"
)


def letter_tex(word: str) -> str | None:
    """The TeX of the letter that `word` names, such as omega, Sigma, lam or ell; else None."""
    return _TEX.get(_SHORT.get(word, word))


def symbol_tex(name: str, *, bold: bool = False, indices: str = "") -> str:
    r"""A symbol in TeX. Raises ValueError unless it is letters, an accent and subscripts.

    >>> print(*map(symbol_tex, ["omega", "yhat", "w0", "J_se"]))
    \omega \hat{y} w_{0} J_{\mathrm{se}}
    """
    parts = _PARTS.fullmatch(_in_ascii(name))
    if parts is None:
        raise ValueError(f"There is no rule for typesetting the name {name}.")
    letter, accent, digits, words = parts.groups()
    if command := letter_tex(letter):
        text = rf"\boldsymbol{{{command}}}" if bold else command
    else:
        text = rf"\mathbf{{{letter}}}" if bold else _word(letter)
    text = f"\\{accent}{{{text}}}" if accent else text
    subscripts = [digits, *(letter_tex(w) or _word(w) for w in (words or "").split("_")), indices]
    below = ",".join(filter(None, subscripts))
    return f"{text}_{{{below}}}" if below else text


def symbol_text(name: str) -> str:
    """A symbol as it is written on a slider or an axis.

    >>> print(*map(symbol_text, ["omega", "yhat", "w0", "rate"]))
    ω ŷ w₀ rate
    """
    parts = _PARTS.fullmatch(_in_ascii(name))
    if parts is None:
        return name
    letter, accent, digits, words = parts.groups(default="")
    letter = (_CHARACTERS | {"ell": "ℓ"}).get(_SHORT.get(letter, letter), letter)
    below = words.translate(_LOWERED) if words.isdigit() and not digits else words and f"_{words}"
    text = letter + _ACCENTS.get(accent, "") + digits.translate(_LOWERED) + below
    return unicodedata.normalize("NFC", text)


def spellings(name: str) -> list[str]:
    """The ways to type a name, itself first, in Unicode's form NFKD and without underscores.

    >>> spellings("lam")
    ['lam', 'lambda', 'lamda', 'λ']
    """
    found = [name, _in_ascii(name)]
    if parts := _PARTS.fullmatch(_in_ascii(name)):
        letter, accent, digits, words = parts.groups(default="")
        below = product([digits], *map(_ways_to_type, words.split("_")))
        for base, lower in product(_ways_to_type(letter), map("".join, below)):
            found += [base + mark + lower for mark in (accent, _ACCENTS.get(accent, ""))]
            found.append(base + lower + accent)
    typed = (unicodedata.normalize("NFKD", text).replace("_", "") for text in found)
    return list(dict.fromkeys(typed))


def _ways_to_type(word: str) -> list[str]:
    full = _SHORT.get(word, word)
    short = [short for short, meaning in _SHORT.items() if meaning == full]
    return [full, *short, (_CHARACTERS | {"ell": "ℓ"}).get(full, full)]


def _in_ascii(name: str) -> str:
    """σ̂₁ as sigmahat1."""
    words = _NAMES | {mark: accent for accent, mark in _ACCENTS.items()}
    characters = unicodedata.normalize("NFKD", name.replace("ℓ", "ell"))
    return "".join(words.get(character, character) for character in characters)


def _word(text: str) -> str:
    return rf"\mathrm{{{text}}}" if len(text) > 1 else text
