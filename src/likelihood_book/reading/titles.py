"""The labels that a page defines and the titles that go with them, read without running it."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import nbformat

from likelihood_book.reading.naming import in_quotes, somewhere_in
from likelihood_book.translation.splicing import Translation

LABELLED_HEADING = re.compile(r"^\((\S+)\)=\s*(?=(?:\(\S+\)=\s*)*(?:#+ (.+))?)", re.MULTILINE)
DIRECTIVE = re.compile(r"^ *(?:`{3,}|:{3,})\{(?:\w+:)?([\w-]+)\} *(.*)", re.MULTILINE)
LABEL_OPTION = re.compile(r"^ *:?(?:label|name): *[\"']?([^\s\"']+)", re.MULTILINE)
EQUATION = re.compile(r"\$\$ *\((\S+)\)")
CELL = re.compile(r"^```\{code-cell\}.*?\n(.*?)^```", re.MULTILINE | re.DOTALL)
GLOSSARY = re.compile(r"\{glossary\}\n(.*?)^(?:```|:::)", re.MULTILINE | re.DOTALL)
RST_TITLE = re.compile(r"^(\S.*)\n([=*#~^-])\2{2,}$", re.MULTILINE)
RST_LABEL = re.compile(r"^\.\. _(\S+):$", re.MULTILINE)
# Directives whose argument is not a title, and what to call them.
UNTITLED = {"figure": "figure", "image": "picture", "math": "equation", "code-block": "listing"}
UNTITLED |= {"figure-md": "figure", "literalinclude": "listing", "solution": "solution"}


def markdown(file: Path) -> str:
    """The page as MyST. Of reStructuredText, only the titles and labels are translated."""
    text = file.read_text("utf-8-sig")
    if file.suffix == ".rst":
        return RST_LABEL.sub(r"(\1)=", RST_TITLE.sub(r"# \1", text))
    if file.suffix == ".ipynb":
        return "\n\n".join(
            f"```{{code-cell}}\n{cell.source}\n```" if cell.cell_type == "code" else cell.source
            for cell in nbformat.reads(text, as_version=4).cells
        )
    return text


def heading(file: Path) -> tuple[list[str], str]:
    """The labels and the title at the head of the page."""
    found = re.search(r"^((?:\(\S+\)=\s*\n)*)# (.*)", CELL.sub("", markdown(file)), re.MULTILINE)
    if not found:
        return [], file.stem
    return re.findall(r"\((\S+)\)=", found[1]), Translation(file).words(found[2].strip())


def names_for_labels(file: Path) -> dict[str, str]:
    """For each label, its title in quotation marks, or else such as 'an equation in “Ridge”'."""
    page, words = heading(file)[1], Translation(file).words
    return {
        label.lower(): in_quotes(words(title.strip())) if title else somewhere_in(page, kind)
        for label, kind, title in _labels(markdown(file))
    }


def terms(file: Path) -> set[str]:
    glossaries = "\n".join(GLOSSARY.findall(markdown(file)))
    return {line.strip().lower() for line in re.findall(r"^[^\s:].*", glossaries, re.MULTILINE)}


def _labels(text: str) -> Iterator[tuple[str, str, str]]:
    """Each label, with the kind and the title of what bears it."""
    for label, title in LABELLED_HEADING.findall(text):
        yield label, "passage", title
    for label in EQUATION.findall(text):
        yield label, "equation", ""
    for option in LABEL_OPTION.finditer(text):
        for kind, argument in DIRECTIVE.findall(text, 0, option.start())[-1:]:
            kind = "figure" if kind == "code-cell" else kind
            yield option[1], UNTITLED.get(kind, kind), "" if kind in UNTITLED else argument
    for cell in CELL.findall(text):
        yield from _labels_in_code(re.sub(r"(?m)^[:%!].*|^---$", "", cell))


def _labels_in_code(code: str) -> Iterator[tuple[str, str, str]]:
    """A figure or a derivation is a call that is given its label, and perhaps `title=`."""
    try:
        calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    except SyntaxError:
        return  # a reference into this cell then fails as any broken one does
    for call in calls:
        given = [*enumerate(call.args), *((word.arg, word.value) for word in call.keywords)]
        texts = {key: str(n.value) for key, n in given if isinstance(n, ast.Constant)}
        for text in texts.values():
            if text.startswith(("fig-", "eq-")):
                yield text, "figure" if text[0] == "f" else "equation", texts.get("title", "")
