"""The catalogue of the interface has every message of the code, and nothing lost in translation."""

import ast
import re
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from helpers import language, reference
from likelihood_book.project import interface_words, sources

TRANSLATIONS = language.languages()[1:]
CALLS = {"_": 0, "N_": 0, "gettext": 0, "ngettext": 0, "pgettext": 1}
PYTHON = [f for f in sources.files_in(sources.HELPERS, sources.PACKAGE) if f.suffix == ".py"]
UPDATE = "run `likelihood-book translations --update interface`, and translate"


@pytest.fixture(scope="module")
def messages():
    return [message for message in interface_words.template() if message.id]


def catalogue(code):
    with (language.LOCALE / code / "interface.po").open(encoding="utf-8") as file:
        return read_po(file)


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def fields(text):
    return {tuple(field) for _, *field in Formatter().parse(text) if field[0] is not None}


@pytest.mark.parametrize("code", TRANSLATIONS)
def test_every_message_is_translated(messages, code):
    translated = catalogue(code)
    entries = [(message.id, translated.get(message.id, message.context)) for message in messages]
    missing = [text for text, e in entries if not e or e.fuzzy or not all(forms(e.string))]
    assert not missing, UPDATE


@pytest.mark.parametrize("code", TRANSLATIONS)
def test_a_translation_keeps_its_fields_code_and_formulas(code):
    for entry in list(catalogue(code))[1:]:
        english = forms(entry.id)[-1]
        for text in filter(None, forms(entry.string)):
            assert entry.context == reference.CONTEXT or fields(text) == fields(english), text
            for piece in ("`[^`]+`", r"\$[^$]+\$"):
                assert set(re.findall(piece, text)) == set(re.findall(piece, english)), text


def test_the_extractor_misses_no_call(messages):
    """Before Python 3.12, Babel does not look inside an f-string."""
    known = {forms(message.id)[0] for message in messages}
    for file in PYTHON:
        for call in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(call, ast.Call) and (name := getattr(call.func, "id", "")) in CALLS:
                text = call.args[CALLS[name]]
                assert not isinstance(text, ast.JoinedStr), f"{file}:{call.lineno}"
                assert not isinstance(text, ast.Constant) or text.value in known, file


def test_the_words_of_a_script_have_only_names_for_fields():
    scripts = [f for f in sources.files_in(sources.HELPERS, sources.PACKAGE) if f.suffix == ".js"]
    marked = [m for f in scripts for m in re.findall(r"\b_`(.*?)`", f.read_text("utf-8"), re.S)]
    assert len(marked) > 50
    assert not [words for words in marked if re.search(r"[\\{}]", re.sub(r"\$\{\w+\}", "", words))]


def test_the_docstrings_are_those_of_the_reference_page():
    page = (sources.find_book() / "chapters" / "reference.md").read_text("utf-8")
    shown = re.findall(r"^reference\((\w+)\)", page, re.MULTILINE)
    assert shown == [name.split(".")[-1] for name in reference.DOCUMENTED]
