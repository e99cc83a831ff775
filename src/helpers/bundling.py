"""Joins ES modules into one script, since modules do not load from `file://`."""

import re
from pathlib import Path

from rjsmin import jsmin

from helpers.language import filled, gettext

# Words that a reader sees are written _`Copied ${name}.`, with only names for fields.
WORDS = re.compile(r"(?<![\w$])_`([^`\\]*)`")
_IMPORT = re.compile(r'^import\s[^;]*?"(\.[\w./-]+)";$', re.MULTILINE)
# The formatter leaves only what is at the top level without an indent.
_DECLARED = re.compile(
    r"^(?:async )?(?:function\*?|class|const|let|var) ([\w$]+|[{\[][^=]*)", re.MULTILINE
)
_UNSUPPORTED = re.compile(
    r'^import (?!\{)|^import [^;]*(?: as |from "[^.])|^export (?:[{*]|default)', re.MULTILINE
)


def bundle(entry: Path) -> str:
    """The entry and all that it imports, in one scope: top-level names must be unique."""
    sources: dict[Path, str] = {}

    def include(path: Path) -> None:
        if path not in sources:
            source = path.read_text("utf-8")
            if found := _UNSUPPORTED.search(source):
                raise ValueError(f"{path}: {found[0]!r} cannot be bundled; use plain names")
            for imported in _IMPORT.findall(source):
                include((path.parent / imported).resolve())
            sources[path] = re.sub(r"^export ", "", _IMPORT.sub("", source), flags=re.MULTILINE)

    include(entry.resolve())
    _refuse_shared_names(sources)
    return WORDS.sub(_translated, jsmin("\n".join(sources.values())))


def message_of(words: re.Match[str]) -> str:
    """As the catalogue has it."""
    return words[1].replace("${", "{")


def _translated(words: re.Match[str]) -> str:
    """In place, so that no page carries a table of messages or code to look them up."""
    fields = {name: f"${{{name}}}" for name in re.findall(r"\$\{(\w+)\}", words[1])}
    return f"`{filled(gettext(message_of(words)), _in_a_template, **fields)}`"


def _in_a_template(text: str) -> str:
    return re.sub(r"[\\`$]|(?<=<)[/!]", r"\\\g<0>", text)


def _refuse_shared_names(sources: dict[Path, str]) -> None:
    """In one scope, a second function of the same name would silently replace the first."""
    homes: dict[str, Path] = {}
    for path, source in sources.items():
        for name in re.findall(r"[\w$]+", " ".join(_DECLARED.findall(source))):
            if homes.setdefault(name, path) != path:
                raise ValueError(f"{homes[name]} and {path} both declare {name}; rename one")


def classic_script(entry: Path) -> str:
    """The bundle as a script that leaves no names behind in the page."""
    return f'(()=>{{"use strict";{bundle(entry)}}})();'
