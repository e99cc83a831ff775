"""What `helpers` shows in another language, and that English is none the worse for it."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sympy as sp

import helpers
from helpers import datasets, language
from helpers.bundling import bundle
from helpers.display import columns_taken
from helpers.explore import Workbench
from helpers.figures.render import assets
from helpers.javascript import context_with
from helpers.language import _, ngettext
from helpers.own_loss import derive_loss
from helpers.questions import FormulaQuestion, FunctionQuestion, NumberQuestion
from helpers.reference import data_sources
from likelihood_book.reading.naming import named

ENGLISH_PROSE = re.compile(r"\b(the|is|of|and|at|in|to|for)\b", re.IGNORECASE)
PO = r"""
msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\n"

msgid "Settled {name}"
msgstr "{name} `${{x}}` \\ </script>"

#, fuzzy
msgid "Doubtful"
msgstr "Douteux"

msgid "Blank"
msgstr ""
"""


@pytest.fixture(autouse=True)
def english_again(monkeypatch):
    monkeypatch.setenv(language.LANGUAGE_VARIABLE, "en")


@pytest.fixture
def japanese():
    helpers.set_language("ja")


@pytest.fixture
def french(tmp_path, monkeypatch):
    (tmp_path / "fr").mkdir()
    (tmp_path / "fr" / "interface.po").write_text(PO)
    monkeypatch.setattr(language, "LOCALE", tmp_path)
    helpers.set_language("fr")


def assert_japanese(text):
    words = re.sub(r"\$\$.*?\$\$|\$.*?\$|`.*?`", "", text, flags=re.DOTALL)
    assert re.search("[ぁ-鿿]", words)
    assert not ENGLISH_PROSE.search(words), words


def test_english_does_not_load_babel():
    code = (
        "import sys, helpers; from helpers.language import listed; listed('ab');"
        "repr(helpers.fit_linear([1, 2, 3], [1, 3, 2])); assert 'babel' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_child_process_has_the_language(japanese):
    code = "from helpers.language import _; assert _('Contents') == '\\u76ee\\u6b21'"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_an_unknown_language_is_refused_and_changes_nothing():
    with pytest.raises(ValueError, match=r"no language 'jp'\. It has en, ja"):
        helpers.set_language("jp")
    assert language.current() == "en"


def test_what_is_not_settled_falls_back_to_english(french):
    assert [_("Doubtful"), _("Blank"), _("Absent"), _("")] == ["Doubtful", "Blank", "Absent", ""]
    assert [ngettext("row", "rows", n) for n in (1, 2)] == ["row", "rows"]


def test_a_translation_in_a_script_stays_text(french, tmp_path):
    (entry := tmp_path / "entry.js").write_text("var say = (name) => _`Settled ${name}`;")
    script = bundle(entry)
    assert "</script" not in script
    assert context_with(script).call("say", "A") == r"A `${x}` \ </script>"


def test_one_process_can_change_language_and_change_back():
    def said():
        question = NumberQuestion("q", "It", answer=2, mistake=1)
        return repr(question.check(2)), "Full screen" in assets.script() + assets.widget_module()

    before = said()
    helpers.set_language("ja")
    assert said() == ("✓ 正解です。", False)
    helpers.set_language("en")
    assert said() == before == ("✓ Correct.", True)


def test_numbers_stand_where_japanese_puts_them(japanese):
    parts = [("chapter", "3"), ("section", "3.1"), ("appendix", "A"), ("exercise", "3.1")]
    assert [named(*part, " ") for part in parts] == ["第3章", "3.1節", "付録A", "演習 3.1"]


def test_a_unit_may_be_typed_in_either_language(japanese):
    question = NumberQuestion("q", "期間", answer=3, mistake=1, unit="months")
    assert question.for_book()["task"] == "期間（単位はか月、有効数字3桁）"
    assert question.check("3か月") and question.check("3 months")
    assert not question.check("3週").marked


def test_verdicts(japanese):
    formula = FormulaQuestion("q", "式", answer="x^2", mistake="x", symbols={"x": (1, 2)})
    for attempt in ("x^2", "x^3", "y", "(x", "1/2x", "log(-x)", "x 2 2 +", ..., [1]):
        assert_japanese(formula.check(attempt).message)
    function = FunctionQuestion("q", "和", answer=sum, mistake=max, inputs=[([1, 2],)])
    for attempt in (max, lambda x: None, lambda x: x, lambda x: x.pop(), lambda x: "a", 3):
        assert_japanese(function.check(attempt).message)


def test_a_fit_has_japanese_words_in_straight_columns_and_english_names(japanese):
    fit = helpers.fit_linear(pd.DataFrame({"身長": [1, 2, 3, 4]}), [3, 5, 6, 10], ridge=1.0)
    assert_japanese(repr(fit))
    assert_japanese(fit.diagnostics().caption)
    assert len({columns_taken(line) for line in repr(fit).splitlines()[1:4]}) == 1
    assert fit.names == ["(bias)", "身長"]


def test_a_workbench_notes_in_japanese_and_refuses_in_english(japanese):
    days = pd.date_range("2024-01-01", periods=30)
    data = {"day": days, "y": np.r_[np.arange(20) % 7, [np.nan] * 10]}
    with pytest.raises(ValueError, match=r"missing values in 'y', at rows 20, .* and 2 more"):
        Workbench(data, "day", "y")
    bench = Workbench(data, "day", "y", drop_missing=True)
    fit = bench.fit()
    for text in (repr(bench), repr(fit), repr(bench.surprises(fit)), bench.surface(fit).caption):
        assert_japanese(text)


@pytest.mark.parametrize(
    ("code", "days", "shown"),
    [("en", 120, "Feb"), ("ja", 120, "2月"), ("ja", 4, "2024-01"), ("en", 4, "2024-Jan")],
)
def test_an_axis_of_dates_names_its_months(code, days, shown):
    helpers.set_language(code)
    data = {"day": pd.date_range("2024-01-10", periods=days), "y": np.arange(days) % 3 + 0.5}
    bench = Workbench(data, "day", "y")
    axis = bench.surface(bench.fit()).panels[0].x
    assert shown in " ".join([axis.label, *axis.ticks.values()])


y, mu = sp.symbols("y mu")


@pytest.mark.parametrize(
    ("density", "status"),
    [
        (sp.exp(-abs(y - mu)) / 2, "proved"),
        (sp.exp(-((y - mu) ** 2)), "proved"),
        (1 / (sp.pi * (1 + (y - mu) ** 2)), "refuted"),
    ],
)
def test_a_derived_loss(japanese, density, status):
    derived = derive_loss(density, y, mu)
    assert derived.verdict.status == status
    assert_japanese(derived.verdict.headline)
    assert_japanese(derived.markdown())
    assert_japanese(derived.figure.caption)


def test_the_data_sets_keep_their_sources(japanese):
    page = data_sources(datasets).data
    assert page.count("出典：") == page.count("**`load_") > 10
