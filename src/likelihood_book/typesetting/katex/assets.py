"""KaTeX's script, styles and fonts, which the book already installs as part of jupyterlab-myst."""

import json
import logging
import re
from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path

from fontTools.ttLib import TTFont

OVERRIDES = Path(__file__).with_name("overrides.css")
RULES_IN_BUNDLE = re.compile(r"\\n(\.katex \{.*?)(?<!\\)`")
# Its script is the only module in a chunk of webpack's, which exports through `r` and `d`.
UNPACK = """;const katex = {};
Object.values(webpackChunkjupyterlab_myst[0][1])[0]({}, katex, {
  r() {},
  d(target, getters) {
    for (const [name, get] of Object.entries(getters)) Object.defineProperty(target, name, { get });
  },
});"""
NAMES = (1, 3, 4, 6)  # the records of a font's name table that name it
NOTICES = (0, 13, 14)  # those that give its copyright and licence
# The fonts' licence keeps their names for unaltered copies.
THEIR_PREFIX, OUR_PREFIX = "KaTeX_", "Book_"

# It would remark on the date in every font.
logging.getLogger("fontTools.ttLib.tables._h_e_a_d").setLevel(logging.ERROR)


def _bundled(pattern: str) -> list[Path]:
    files = distribution("jupyterlab-myst").files or []
    return [
        Path(file.locate()) for file in files if file.match(f"jupyterlab-myst/static/{pattern}")
    ]


@cache
def faces() -> dict[str, Path]:
    """Each font's file, under a name such as "Main-Bold"."""
    names = {TTFont(file, lazy=True)["name"].getDebugName(6): file for file in _bundled("*.ttf")}
    return {name.removeprefix(THEIR_PREFIX): file for name, file in names.items()}


@cache
def advances(face: str) -> dict[str, float]:
    """The width of each character that the font has, in ems."""
    font = TTFont(faces()[face])
    em, metrics = font["head"].unitsPerEm, font["hmtx"]
    return {chr(code): metrics[name][0] / em for code, name in font.getBestCmap().items()}


def script() -> str:
    """Defines `katex`. The bundle also has an older KaTeX, which the styles do not fit."""
    (version,) = re.findall(r'katex-version::after \{ content: ("[\d.]+")', _rules())
    (chunk,) = (text for text in _scripts() if "KaTeX parse error" in text and version in text)
    return chunk + UNPACK


def stylesheet(glyphs: dict[str, set[str]]) -> str:
    """With `glyphs` of each face inside it, since a font that came later would move the text."""
    fonts = "".join(_font_face(face, frozenset(glyphs[face])) for face in sorted(glyphs))
    return f"/* KaTeX. {_licence()} */\n{_rules()}\n{OVERRIDES.read_text('utf-8')}{fonts}"


@cache
def _licence() -> str:
    (file,) = _bundled("third-party-licenses.json")
    packages = json.loads(file.read_bytes())["packages"]
    return next(package["extractedText"] for package in packages if package["name"] == "katex")


def _scripts() -> Iterable[str]:
    return (file.read_text("utf-8") for file in _bundled("[0-9]*.js"))


@cache
def _rules() -> str:
    """JupyterLab's bundler has put them in a string in one of the scripts."""
    (rules,) = (found[1] for text in _scripts() if (found := RULES_IN_BUNDLE.search(text)))
    rules = re.sub(r"/\*.*?\*/", "", rules.replace(r"\n", " "))
    return " ".join(rules.replace(THEIR_PREFIX, OUR_PREFIX).split())


@cache
def _font_face(face: str, characters: frozenset[str]) -> str:
    from fontTools.subset import Options, Subsetter  # slow, and most edits need no new glyph

    font = TTFont(faces()[face], recalcTimestamp=False)
    options = Options(hinting=False, name_IDs=[2, *NAMES, *NOTICES])
    options.drop_tables += ["FFTM"]
    subsetter = Subsetter(options)
    subsetter.populate(text=" " + "".join(characters))
    subsetter.subset(font)
    for record in font["name"].names:
        if record.nameID in NAMES:
            record.string = OUR_PREFIX + face
    font.flavor = "woff"
    font.save(packed := BytesIO())
    family, variant = face.split("-")
    weight = "bold" if "Bold" in variant else "normal"
    style = "italic" if "Italic" in variant else "normal"
    return (
        f"@font-face{{font-family:{OUR_PREFIX}{family};font-weight:{weight};font-style:{style};"
        f"src:url(data:font/woff;base64,{b64encode(packed.getvalue()).decode()})}}\n"
    )
