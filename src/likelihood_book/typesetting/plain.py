"""A formula as one line of plain text, such as (y − ŷ)²/(2σ²), for a search or a spreadsheet."""

import re
import unicodedata

from docutils.utils.math import tex2unichar as tex

TOKEN = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\[a-zA-Z]+|\\.|\s+|.", re.DOTALL)
SIGNS = tex.mathalpha | tex.mathord | tex.mathop | tex.mathopen | tex.mathclose | tex.mathfence
SIGNS |= {"top": "T", "lvert": "|", "rvert": "|", "lVert": "‖", "rVert": "‖", "dots": "…"}
SIGNS |= {"\\": "; ", "!": "", "qquad": " "} | dict.fromkeys([*tex.space, ";", "\n"], " ")
SIGNS |= {name: f" {sign} " for name, sign in (tex.mathrel | tex.mathbin).items()}
SIGNS |= {"mid": " | ", "prime": "′"}
CHARACTERS = {"-": "−", "'": "′", "~": " ", "$": ""}
SIZE = re.compile(r"left|right|middle|[bB]igg?[lrm]?|\w+style|(?:no)?limits|no(?:number|tag)")
FONT = re.compile(r"math[a-z]+|text[a-z]*|boldsymbol|bm|operatorname|(?:under|over)brace|boxed")
SCRIPTS = {
    "^": dict(zip("0123456789+−()Tikntxyz∗*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵀⁱᵏⁿᵗˣʸᶻ**", strict=True)),
    "_": dict(zip("0123456789+−=ijkmntx", "₀₁₂₃₄₅₆₇₈₉₊₋₌ᵢⱼₖₘₙₜₓ", strict=True)),
}
_MARKS = "[\u0300-\u036f₀-ₜᵢⱼ⁰¹²³⁴-ⁿᵀ′]*"
ONE_THING = re.compile(rf"[\d.]+|[A-Z]+|[∂d]? ?\w{_MARKS}|\([^()]*\){_MARKS}")
ENDS_A_TERM = re.compile(r"\s*(?:$|[-+=<>,;.)\]}&]|\\(?:right|bigr|\\|end|[lg]eq?\b))")


def plain_formula(latex: str) -> str:
    latex = re.sub(r"\s+(?=\\r[vV]ert)", "", re.sub(r"(\\l[vV]ert)\s+", r"\1{}", latex))
    latex = re.sub(r"(?<=\\\\)\[[\d.]+\w\w\]", "", latex)  # the space after a row
    tokens, parts = TOKEN.findall(latex)[::-1], []
    while tokens:
        parts.append(_next(tokens))
    text = " ".join("".join(parts).replace("&", " ").split())
    text = re.sub(r"(?<=[(\[]) | (?=[)\],;.])", "", text)
    return unicodedata.normalize("NFC", text)


def symbol_names() -> dict[str, str]:
    """What a reader would type for each letter that is not on the keyboard."""
    signs = {sign: name for name, sign in tex.mathalpha.items() if "Α" <= sign <= "ϵ"}
    names = {sign: name.removeprefix("var").lower() for sign, name in signs.items()}
    return names | {"ℓ": "ell", "µ": "mu", "∇": "nabla", "∂": "partial"}


def _bracketed(text: str) -> str:
    return text if ONE_THING.fullmatch(text) else f"({text})"


def _until(end: str, tokens: list[str]) -> str:
    parts = []
    while tokens and tokens[-1] != end:
        parts.append(_next(tokens))
    del tokens[-1:]
    return "".join(parts)


def _argument(tokens: list[str]) -> str:
    while tokens and tokens[-1].isspace():
        tokens.pop()
    return " ".join(_next(tokens).split()) if tokens else ""


def _next(tokens: list[str]) -> str:
    """Take one thing from `tokens`, which are in reverse order, and return its text."""
    token = tokens.pop()
    if token == "{":
        return _until("}", tokens)
    if token in SCRIPTS:
        script, small = _argument(tokens), SCRIPTS[token]
        if set(tight := script.replace(" ", "")) <= set(small):
            return "".join(small[character] for character in tight)
        return token + _bracketed(script)
    if token.startswith("\\begin{"):
        rows = _until(token.replace("begin", "end", 1), tokens)
        return f"[{rows.replace('&', ', ')}]" if "matrix" in token else rows
    if token.startswith("\\") and len(token) > 1:
        return _command(token[1:], tokens)
    return CHARACTERS.get(token, token)


def _command(name: str, tokens: list[str]) -> str:
    if name in {"frac", "tfrac", "dfrac"}:
        fraction = f"{_bracketed(_argument(tokens))}/{_bracketed(_argument(tokens))}"
        return f" {fraction}" if ENDS_A_TERM.match("".join(tokens[::-1])) else f"({fraction})"
    if name == "binom":
        return f"({_argument(tokens)} choose {_argument(tokens)})"
    if name == "sqrt":
        is_higher = tokens[-1:] == ["["] and tokens.pop()
        order = _until("]", tokens) if is_higher else ""
        under = _bracketed(_argument(tokens))
        return f"{under}^(1/{order})" if order else f"√{under}"
    if name in tex.mathaccent:
        return _bracketed(_argument(tokens)) + tex.mathaccent[name]
    if FONT.fullmatch(name):
        return f" {_argument(tokens)} " if name.startswith("text") else _argument(tokens)
    if SIZE.fullmatch(name):
        if tokens[-1:] == ["."]:
            tokens.pop()
        return ""
    if name in SIGNS or not name.isalpha():
        return SIGNS.get(name, name)
    takes_fraction = re.match(r"\s*\\[dt]?frac", "".join(tokens[::-1]))
    return f" {name}{_bracketed(_argument(tokens))}" if takes_fraction else f" {name}"
