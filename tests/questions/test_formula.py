"""Formula questions accept every equivalent form, and point at where a wrong one differs."""

import math
import re

import pytest
import sympy as sp

from helpers.questions import FormulaQuestion
from helpers.symbolic import softplus

LOSS = FormulaQuestion(
    "loss",
    "The loss",
    answer="log(1 + exp(z)) - y*z",
    mistake="y*z - log(1 + exp(z))",
    symbols={"y": [0, 1], "z": (-5, 5)},
)
y, z = sp.Symbol("y", integer=True), sp.Symbol("z", real=True)


@pytest.mark.parametrize(
    "attempt",
    [
        "-y log(φ(z)) − (1 - y) ln(1 - sigmoid(z))",
        "softplus((1 - 2y) z)",
        "-log(phi(z)^y * phi(-z)**(1 - y))",
        "max(z, 0) - y*z + log(1 + e^(-abs(z)))",
        "logsumexp(0, z) - 1e0*y(z)",
        "Piecewise((softplus(z), y < 0.5), (softplus(-z), True))",
        softplus(z) - y * z,
        sp.log(1 + sp.exp(z)) - 1.0 * sp.Symbol("y") * z,
    ],
)
def test_equivalent_forms_pass(attempt):
    assert LOSS.check(attempt)


@pytest.mark.parametrize(
    "attempt",
    [
        "softplus(z)",
        "softplus(z) - y*abs(z)",
        "softplus(z) - y*z + 1e-6",
        "softplus(z) - y*min(z, 4.7)",
        0,
    ],
)
def test_wrong_forms_fail_at_an_input_where_they_differ(attempt):
    message = LOSS.check(attempt).message
    shown, at_y, at_z = map(float, re.findall(r"-?\d[\d.e-]*", message))
    names = {"y": at_y, "z": at_z, "softplus": lambda z: math.log1p(math.exp(z))}
    value = eval(str(attempt), names)
    assert shown == pytest.approx(value, rel=1e-5)
    assert abs(value - eval("softplus(z) - y*z", names)) > 1e-7


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        ("w*x - y", "may use y, z, but not w, x"),
        (sp.Symbol("q") + z, "but not q"),
        (sp.Function("f")(z), "but not f"),
        ("print(z)", "but not print"),
        ("9^9^9", "too large"),
        ("polygamma(1e9, z)", "too large"),
        ("softplus(z)/y - z", "no finite real value at y = 0"),
        ("sqrt(-1 - z^2)", "no finite real value"),
        (None, "Write one formula"),
        ([z], "Write one formula"),
    ],
)
def test_bad_input_is_named(attempt, words):
    feedback = LOSS.check(attempt)
    assert not feedback
    assert not feedback.marked
    assert words in feedback.message


x = sp.Symbol("x")


@pytest.mark.parametrize(
    ("answer", "attempt", "right"),
    [
        ("(x-3)/10", "0.1*x-0.3", True),
        ("(x-3)/10", 0.1 * x - 0.3, True),
        ("0.1*x-0.3", "(x-3)/10", True),
        ("x/3.0 - 1", "(x-3)/3", True),
        ("(x-3)/3", x / 3.0 - 1, True),
        ("sqrt(x) - sqrt(2)", sp.sqrt(x) - math.sqrt(2), True),
        ("(x-2)^2", "(x-2.0)^2.0", True),
        ("0", "log(x + 1) + log(x + 2) - log(x^2 + 3x + 2)", True),
        ("(x-3)/10", "0.1*x-0.3000001", False),
        ("x*1e-30", "x*1e-20", False),
        ("x*1e-30", "x*1.5e-30", False),
        ("10^-30", "1e-20", False),
        ("x", "1e20*(sin(x)^2 + cos(x)^2) - 1e20", False),
    ],
)
def test_rounded_decimals_are_forgiven_and_small_errors_are_not(answer, attempt, right):
    question = FormulaQuestion("q", "It", answer=answer, mistake="7", symbols={"x": [1, 2, 3]})
    assert question.check(attempt).correct is right
    if isinstance(attempt, str):
        in_doubles = question._judge(attempt)
        assert in_doubles.correct is right
        assert in_doubles.marked or "1e20" in attempt


@pytest.mark.parametrize(
    ("attempt", "place"),
    [
        ("(100x^2 - 1) / (10x - 1)", 0.1),
        ("log(10x) * (10x + 1) / (log(10) + log(x))", 0.1),
        ("10x + 1 + sqrt(x - 1/5) / 10^20", 0.1),
        ("10x + 1 + exp(1000 * (x + 1) * log(x))", 0),
    ],
)
def test_rounding_hides_no_point_at_which_a_formula_lacks_a_value(attempt, place):
    symbols = {"x": [0.3, place]}
    question = FormulaQuestion("q", "It", answer="10x + 1", mistake="7", symbols=symbols)
    assert f"no finite real value at x = {place}." in question.check(attempt).message


def test_an_answer_that_no_student_could_have_checked_is_refused(monkeypatch):
    monkeypatch.setattr("helpers.questions.formula.MOST_STEPS", 100)
    with pytest.raises(ValueError, match="more work than a check allows"):
        FormulaQuestion("q", "It", answer="exp(x)", mistake="7", symbols={"x": (1, 2)})


@pytest.mark.parametrize("attempt", ["", " ", "...", ...])
def test_an_untouched_stub_is_not_a_wrong_answer(attempt):
    assert "not answered" in LOSS.check(attempt).message


def test_symbols_may_be_spelt_as_in_the_text():
    ranges = dict.fromkeys(["lambda", "sigma", "y_hat", "w1", "gamma"], (1, 2))
    question = FormulaQuestion(
        "q", "It", answer="lambda*sigma**2 + y_hat/w1 - gamma", mistake="sigma", symbols=ranges
    )
    assert question.check("λ σ² + ŷ / w₁ - γ")
    assert question.check("λ·σ^2 + yhat / w_1 - gamma")


@pytest.mark.parametrize(
    ("answer", "mistake", "words"),
    [("2*x", "x + x", "cannot tell"), ("log(x)", "x", "no real value"), ("x", "t", "but not t")],
)
def test_unfair_questions_are_refused(answer, mistake, words):
    with pytest.raises(ValueError, match=words):
        FormulaQuestion("q", "It", answer=answer, mistake=mistake, symbols={"x": (-1, 1)})


def test_the_notebook_does_not_show_the_answer():
    assert "exp" not in str(LOSS.for_notebook())


def test_a_question_that_needs_more_digits_than_a_browser_has_gets_no_box():
    answer = "log(1 + exp(x)) - x"
    question = FormulaQuestion("q", "It", answer=answer, mistake="0", symbols={"x": (40, 50)})
    assert question.check("softplus(-x)")
    assert "notebook" in question.for_book()["html"]
    assert "<form" in LOSS.for_book()["html"]


@pytest.mark.parametrize(
    ("typed", "value"), [("x^400", "1.00000e+400"), ("x^-400", "1.00000e-400")]
)
def test_a_value_beyond_floats_is_told_as_it_is(typed, value):
    question = FormulaQuestion("a", "Square it.", answer="x^2", mistake="2*x", symbols={"x": [10]})
    assert f"gives {value} at x = 10" in str(question.check(typed))
