"""Typesets each formula once, and keeps the result for later builds."""

import json
import re
import sqlite3
from collections import defaultdict
from functools import cached_property
from html import escape, unescape
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from likelihood_book.project import sources
from likelihood_book.typesetting.katex.engine import Engine
from likelihood_book.typesetting.katex.measuring import Font, Ruler

SCALE = 1.06  # of a formula to the text around it, as overrides.css has it
NARROWEST_LINE = 13  # ems, in a list in a box on a small phone
ANNOTATION = re.compile(r"</?semantics>|<annotation .*?</annotation>", re.DOTALL)
SOURCE = re.compile(r'<span class="katex(-display)?" data-tex="([^"]*)"')


class Formula(NamedTuple):
    """Widths are in ems of the surrounding text."""

    html: str
    width: float = 0
    widest_part: float = 0  # a line can break between parts

    @property
    def classes(self) -> str:
        """Those that fit it into a sentence."""
        long, too_wide = self.width > NARROWEST_LINE, self.widest_part > NARROWEST_LINE
        return "math" + " long" * long + " too-wide" * too_wide


class Typesetter:
    def __init__(self, folder: Path | None, macros: dict[str, Any]) -> None:
        """With no folder, nothing is kept for a later build."""
        self.macros = macros
        self.store = self._store_in(folder) if folder else ":memory:"

    def _store_in(self, folder: Path) -> Path:
        code = sources.fingerprint(sources.files_in(Path(__file__).parent))
        makers = [self.macros, code, version("jupyterlab-myst")]
        store = folder / f"formulas-{sources.digest(repr(makers).encode())[:16]}.sqlite"
        folder.mkdir(parents=True, exist_ok=True)
        for outdated in set(folder.glob("formulas-*.sqlite")) - {store}:
            outdated.unlink()
        return store

    def formula(self, tex: str, display: bool) -> Formula:
        return Formula(*self._result(tex, display)["formula"])

    def glyphs_in(self, page: str) -> dict[str, set[str]]:
        """The characters that the formulas of an HTML page take from each font."""
        glyphs: dict[str, set[str]] = defaultdict(set)
        for display, tex in set(SOURCE.findall(page)):
            for face, characters in self._result(unescape(tex), bool(display))["glyphs"].items():
                glyphs[face].update(characters)
        return glyphs

    @cached_property
    def _engine(self) -> Engine:
        return Engine(self.macros)

    @cached_property
    def _database(self) -> sqlite3.Connection:
        database = sqlite3.connect(self.store, timeout=60, isolation_level=None)
        database.execute("PRAGMA synchronous = OFF")
        database.execute("CREATE TABLE IF NOT EXISTS formulas (key PRIMARY KEY, result)")
        return database

    def _result(self, tex: str, display: bool) -> dict[str, Any]:
        database, key = self._database, json.dumps([tex, display])
        for (kept,) in database.execute("SELECT result FROM formulas WHERE key = ?", [key]):
            return json.loads(kept)
        result = self._typeset(tex, display)
        database.execute("REPLACE INTO formulas VALUES (?, ?)", [key, json.dumps(result)])
        return result

    def _typeset(self, tex: str, display: bool) -> dict[str, Any]:
        # The source goes in an attribute, where it is not taken for the page's text.
        html = ANNOTATION.sub("", self._engine.html(tex, display))
        html = html.replace(">", f' data-tex="{escape(tex)}">', 1)
        (drawn,) = ElementTree.fromstring(html).iterfind(".//*[@class='katex-html']")
        ruler = Ruler()
        parts = [SCALE * ruler.width(part, Font()) for part in drawn]
        return {
            "formula": Formula(html, sum(parts), max(parts, default=0)),
            "glyphs": {face: "".join(characters) for face, characters in ruler.glyphs.items()},
        }
