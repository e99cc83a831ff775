"""How the current language is set: type.tex, type.css and type.toml, beside its catalogues."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from helpers import language

KANJI = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
KANA_AND_KANJI = f"\u3040-\u30ff\uff66-\uff9f{KANJI}"
_parsed = cache(tomllib.loads)


def file(suffix: str) -> Path:
    return language.LOCALE / language.current() / f"type.{suffix}"


def text(suffix: str) -> str:
    """English has none of these files, and another language need not have them all."""
    return file(suffix).read_text("utf-8-sig") if file(suffix).exists() else ""


def section(name: str) -> dict[str, Any]:
    return _parsed(text("toml")).get(name, {})
