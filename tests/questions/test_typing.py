"""What people type: one table of cases, run in Python and in a browser's answer boxes."""

import json
import math
import re

import pytest
import sympy as sp
from built_book import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.questions import FormulaQuestion, NumberQuestion, assets

RIGHT, WRONG, UNREAD = "✓ Correct", "✗ ", "○ "
WHY = "Mind the <b>sign</b> & 'the' \"rest\"."


def number(answer, **options):
    return NumberQuestion("q", "A <b>number</b>", answer=answer, mistake=-3, why=WHY, **options)


def formula(answer, symbols, low=0.5):
    ranges = dict.fromkeys(symbols.split(), (low, 3))
    return FormulaQuestion(
        "q", "It", answer=answer, mistake=f"-({answer})", why=WHY, symbols=ranges
    )


# Under the start of each verdict, the texts that get it, with two spaces between them.
TABLE = [
    (
        number(0.45),
        {
            RIGHT: r"""0.45  .45  +9 / 20  −9/−20  4.5E−1  ０．４５  ０。４５  0.4505  0.45.
                45%  45 %  45％
                45 per cent  45\%  0,45  0,450  4,5e-1  (1.8)/4  1,8/4  4.5×10^-1  4.5·10⁻¹
                4.5 x 10^(-1)  $\frac{9}{20}$  4.5\times10^{-1}  p = 0.45  ≈0.45  9/10/2  ½ 0.9
                9/20*100%  1½-1.05  max(0,0.45)  √0.2025  |−0.45|
                w* = 0.45  w^* = .45  w^{*}=.45  P(y = 1 | x) = 0.45  -log L = 0.45  J''(1) = 0.45
                standard error = 0.45  σ̂² = 0.45  1.8/4 = 0.45  1.8/4 == 45%  1.81/4 ≈ 0.45
                w = Sxy/Sxx = 1.8/4 = 0.45  sqrt(0.2025) = 0.45  0.45 nats  0.45 Nats per token
                0.45 times  0.45x  0.45×  0.45-fold  sigmoid(logit(0.45))  Logistic(LOGIT(.45))
                ceil(44.2)/100  ∛0.091125  pow(0.2025, 0.5)  3^2/20^1""",
            "○ The two sides of = are not": "1.8/3 = 0.45  1.8/4 = 0.54  sqrt(2) = 0.45  1 = 2 = 2",
            "○ Write the answer alone": "1/w = 0.45  2w = 0.45  w + 1 = 0.45  w <= 0.45",
            "✗ Close": "0.451  0.446",
            "✗ Not yet. Try": "-0.45  45  4.5%  0  2²  -2.9  2*0.45 = 0.9  2^2/4  e³/2",
            f"✗ Not yet. {WHY}": "-3  –3.00  -6/2",
            "○ You have not": "...",
            "○ That could mean 1234 or 1.234.": "1,234",
            "○ That could mean": "1 - 55%  ln 9/20  √2π  log(8,2)",
            "○ Write one number, without": "0.45 g  1 bit  nan  inf  0x1  constructor  alert(1)",
            "○ That has no real value": "1/0  0/0  ln(-1)  logit(1)  9^9^9  polygamma(1e15, 1)",
            "○ Too many digits cancel": "(1e20 + 0.45) - 1e20",
            "○ Put +, -, * or / between": "0 9/20  0.4.5  0.4 5",
            "○ The commas": "1,2,3  1.234,5",
            UNREAD: "(0.45  0.45)  0.45+  0.45 ± 0.01  0.45, 0.5  1e999999999  0.45 =  =  <b>",
        },
    ),
    (
        number(7270, unit="g"),
        {
            RIGHT: r"""7270  7 270  7270 g  7270g  7270 grams  7,270.0  7.27×10^3  7.27*10**3
                7.27e3 g  7.27×10³ g  7\,270\text{ g}  σ = 7270 g  7 270,0"""
            + "  7\u202f270",
            "✓ Correct, read as 7270.": "7,270  7,270 g  7{,}270",
            "○ That could mean": "7,370",
            "○ Write one number in g, without": "7.27 kg  7270 kg  7270mg  7270 m g  7270%  7270 x",
            WRONG: "7.270  7.27 g  7,270,000",
        },
    ),
    # The question is the same whichever reading is nearer the answer.
    (number(1.234), {"○ That could mean 1234 or 1.234.": "1,234", RIGHT: "1,2340"}),
    (number(45, unit="%"), {RIGHT: "45  45%  45 percent  9/20*100%", WRONG: "0.45  0.45%"}),
    (number(53, unit="°F"), {RIGHT: "53 °F  53℉  53°  53 F", UNREAD: "53 °C  53 K"}),
    (number(1, unit="weeks"), {RIGHT: "1 week  1 weeks", UNREAD: "7 days"}),
    (number(70.9, unit="min"), {RIGHT: "70.897 minutes  70.9 Mins", UNREAD: "70.9 h  70.9 nats"}),
    (number(2.15, unit="bits"), {RIGHT: "2.15 bits per character", UNREAD: "2.15 nats"}),
    (number(0.5, unit="per °F"), {RIGHT: "0.5 per °F  0.5/°F  0.5 °F⁻¹", UNREAD: "0.5 °F"}),
    (
        number(math.exp(1.5)),
        {
            RIGHT: "e^(3/2)  e^1.5  e^3/e^1.5",
            "○ That could mean e^3/2 or e^(3/2).": "e^3/2  e**3/2",
            "○ That could mean": "e^-3/2  e^6/4  3^11/2",
        },
    ),
    (number(math.exp(3) / 2), {"✓ Correct, read as e^3/2.": "e^3/2"}),
    (
        number(-0.45),
        {
            RIGHT: """－０．４５  ー０。４５  −０，４５  ｰ０、４５  ー４５％  －４５パーセント
                約ー０．４５
                －（９）÷２０  －９／２０  －４．５×１０＾（－１）  －４．５ｅ－１  －３・０．１５
                １．０５－１½  －３²／２０  \u3000－\u3000０．４５\u3000  ｗ＝－０．４５
                －「１＋８」／２０  ＬＮ（ＥＸＰ（－０．４５））  －９／２０≒－０．４５""",
            "✗ ": "０．４５  －３２／２０",
            "○ That could mean": "１、２３４",
        },
    ),
    (
        formula("x**2 + 2*x", "x"),
        {RIGHT: "ｘ²＋２ｘ  ｘ＾２＋２・ｘ  ｘ＊＊２＋２×ｘ  ｘ（ｘ＋２）"},
    ),
    (number(-0.998), {RIGHT: "–0.998  - 0.998  −.998  -0,998  ー０．９９８"}),
    (
        number(math.log(7 / 16)),
        {RIGHT: "ln(7/16)  Ln(7/16)  ln7-ln16  ln 7 - 4 ln 2  ln(0,4375)  log_2(7/16) ln2"},
    ),
    (number(0.7310586), {RIGHT: "1/(1+e^-1)  e/(1+e)  φ(1)  1/(1+np.exp(-1))  73.1%"}),
    (number(0.3, tolerance=0), {RIGHT: "0.1+0.2", WRONG: "0.3000001"}),
    (
        formula("a * h / (h + lam)", "a h lam"),
        {
            RIGHT: r"""a*h/(h+λ)  ah/(h+lambda)  a h/[h + lamda]  \frac{ah}{h+\lambda}  a/(1+λ/h)
                \hat w = a\,h\left(h+\lambda\right)^{-1}  ah(h+λ)⁻¹  a×h÷(h+λ)
                w* = AH/(H+Lambda)  w^*(λ) = ah/(h+λ) = a/(1+λ/h)  ∂J/∂a = ah/(h+λ)""",
            "○ The two sides of = are not": "w = a = ah/(h+λ)  1.001ah/(h+λ) = ah/(h+λ)",
            "✗ Not yet: your formula gives": "ah/h+λ  a  0",
            f"✗ Not yet. {WHY}": "-a/(1+λ/h)",
            "○ The formula may use a, h, lam, but not": "a_h  h2  l  __import__('os')  toString",
            "○ That could mean": "atanh(h)",
            UNREAD: r"""(a  a)  a +  a.h  a > 0  (a > 0)  log  a, h  (a, h)  'a'  2w = a  1/w = a
                |a  sin^-1(a)  exp(a, h)  Piecewise(a)  Piecewise((a, h))  True  a//h  a!!""",
        },
    ),
    (
        formula("1/ybar", "ybar"),
        {RIGHT: r"1/Ybar  1/Ȳ  1/ȳ  1/y̅  1/y_bar  1/\bar y  λ̂ = 1/\overline{y}"},
    ),
    (
        formula("sigmahat / sqrt(2*n)", "sigmahat n"),
        {
            RIGHT: r"""σ̂/sqrt(2n)  sigma_hat/√(2n)  \hat\sigma/\sqrt{2n}  σ̂/(√2√n)  σ̂(2n)^-0.5
                \dfrac{\widehat{\sigma}}{\sqrt[2]{2n}}""",
            WRONG: "σ̂/√n",
            "○ That could mean": "σ̂/√2n  σ̂/√2√n  σ̂(2n)^-1/2",
        },
    ),
    (
        formula("Abs(r)", "r", low=-3),
        {
            RIGHT: r"|r|  ||r||  2|r|/2  \lvert r\rvert  √r²  max(r,-r)  max(0,r)+max(0,-r)",
            WRONG: "r",
        },
    ),
    (
        formula("y*z - log(1 + exp(z))", "y z"),
        {
            RIGHT: """yz - log(1+e^z)  zy − ln(1 + eᶻ)  y*z - np.log1p(np.exp(z))
                yz - np.logaddexp(0,z)  y log φ(z) + (1-y) log φ(-z)  y(z) - log(1+E**z, e)""",
            "○ That could mean": "log(1+e^-yz)  log y z",
        },
    ),
    (formula("exp(-m)", "m"), {RIGHT: r"e^{-m}  e^-m  e⁻ᵐ  \exp(-m)  1/e^m", WRONG: "e-m"}),
    (
        formula("Sxy/Sxx", "Sxy Sxx"),
        {RIGHT: r"S_{xy}/S_{xx}  w = Sxy/Sxx  sxy/sxx  S_XY/S_xx  \frac{S_{xy}}{S_{xx}}"},
    ),
    (formula("log(x)", "x"), {RIGHT: "np.log(x)  log x  lnx  log10(x) log 10  log x^2 * 0.5"}),
    (formula("2*x", "x"), {RIGHT: "２ｘ  x·2  x 2  2e0x  x/½"}),
    (formula("x^2*y", "x y"), {RIGHT: "x^2y  x²y  yx^2  xxy"}),
    (formula("1 - tanh(x)^2", "x"), {RIGHT: r"1 - tanh^2(x)  1-\tanh^2 x  sech²(x)"}),
    # What Python's own reading makes right has always passed. Nothing else in doubt is marked.
    (formula("x/2", "x"), {"✓ Correct, read as (1/2)*x.": "1/2x  1/2 x", RIGHT: r"\frac12x"}),
    (formula("1/(2*x)", "x"), {"○ That could mean (1/2)*x or 1/(2*x).": "1/2x"}),
    (formula("x^(3/2)", "x"), {"○ That could mean": "x^3/2  x^1/x  e^-x/2", WRONG: "x^2/2  x^2/4"}),
    (
        formula("phi(2*x)", "x"),
        {RIGHT: "phi(2 logit(phi(x)))", WRONG: "Phi(2x)", UNREAD: "PHI(2x)"},
    ),
    # Case is overlooked only where it tells no two names apart.
    (formula("n/N", "n N"), {RIGHT: "n/N", WRONG: "N/n  n/n"}),
    (formula("sigma", "sigma"), {RIGHT: "Sigma", UNREAD: "Σ"}),
    (formula("e", "e"), {RIGHT: "e  e log(E)", WRONG: "E"}),
]
CASES = [
    (question, text, verdict)
    for question, groups in TABLE
    for verdict, texts in groups.items()
    for text in re.split(r"  +|\n *", texts)
]
CASES += [
    (question, text, verdict)
    for question in (TABLE[0][0], next(q for q, _ in TABLE if isinstance(q, FormulaQuestion)))
    for text, verdict in [
        (" ", "○ You have not"),
        ("1+" * 50_000, "○ It is too long"),
        ("(" * 200 + "1" + ")" * 200, "○ It is nested too deeply"),
        ("-" * 400 + "1", "○ It is nested too deeply"),
        ("√" * 400 + "1", "○ It is nested too deeply"),
        ("1+" * 249 + "1", "○ It has too many terms"),
        ("e" * 500, "○ It has too many terms"),
        ("1+" * 59 + "1", WRONG),
        ("1/" * 59 + "1", WRONG),
        ("sqrt(" * 28 + "1" + ")" * 28, WRONG),
        ("1+1*(" * 28 + "1" + ")" * 28, WRONG),
        ("1=" * 249 + "1", WRONG),
        ("logit(" * 28 + "1/2" + ")" * 28, UNREAD),
        ("\0", UNREAD),
    ]
]


def test_in_python():
    said = [(text[:50], repr(question.check(text)), verdict) for question, text, verdict in CASES]
    assert [case for case in said if not case[1].startswith(case[2])] == []


def test_tex_survives_ordinary_quotes():
    assert formula("ybar/2", "ybar").check("\frac{1}{2} \times \bar y")


@pytest.fixture
def boxes(new_page):
    page = new_page(viewport={"width": 320, "height": 640})
    forms = "".join(question.for_book()["html"] for question, _ in TABLE)
    page.set_content(f'<html lang="en"><title>Boxes</title><main><h1>Boxes</h1>{forms}</main>')
    page.add_style_tag(content=assets.stylesheet())
    page.add_script_tag(content=assets.script())
    return page


def test_in_a_browser(boxes):
    questions = [question for question, _ in TABLE]
    said = boxes.evaluate(
        """(cases) => JSON.parse(cases).map(([k, text]) => {
          const form = document.forms[k], input = form.querySelector("input");
          input.value = text;
          input.dispatchEvent(new Event("input"));
          const before = form.dataset.correct ?? form.querySelector("[aria-live]").textContent;
          form.requestSubmit();
          const after = form.querySelector("[aria-live]").textContent;
          return [before, after, form.dataset.correct ?? "", form.querySelectorAll("b").length];
        })""",
        json.dumps([[questions.index(question), text] for question, text, _ in CASES]),
    )
    for (_, text, verdict), (before, after, correct, markup) in zip(CASES, said, strict=True):
        assert after.startswith(verdict), text
        assert (before, markup) == ("", 0)
        assert correct == {"✓": "true", "✗": "false", "○": ""}[verdict[0]]


def test_a_box_shows_its_reading_and_suits_a_phone(boxes):
    box = boxes.get_by_label("in terms of a, h, λ; type lam for λ").first
    form = box.locator("xpath=ancestor::form")
    reading = form.locator("math")
    box.fill("-(a+h)^2/(h+lambda) - (a - h)")
    assert reading.locator("mfrac > *").all_text_contents() == ["−(a+h)2", "h+λ"]
    assert reading.text_content().endswith("−(a−h)")
    box.fill("1/2a")
    assert reading.all_text_contents() == ["12·a", "12·a"]
    assert reading.locator("mfrac > :last-child").all_text_contents() == ["2", "2·a"]
    box.fill("+".join(["a"] * 60))
    box.press("Enter")
    assert boxes.evaluate("document.documentElement.scrollWidth") <= 320
    for control in (box, form.get_by_role("button")):
        assert control.bounding_box()["height"] >= 44
        assert control.evaluate("(part) => parseFloat(getComputedStyle(part).fontSize)") >= 16
    boxes.add_script_tag(path=ROOT / "node_modules" / "axe-core" / "axe.min.js")
    assert boxes.evaluate("async () => (await axe.run()).violations.map((v) => v.id)") == []


x, y = sp.symbols("x y")
EXPRESSIONS = st.recursive(
    st.sampled_from([x, y, sp.S(2), sp.Rational(-1, 3), sp.pi]),
    lambda part: st.builds(
        lambda build, a, b: build(a, b),
        st.sampled_from(
            [
                lambda a, b: a - b,
                lambda a, b: a * b,
                lambda a, b: a / (1 + b**2),
                lambda a, b: a * sp.exp(-sp.tanh(b)),
                lambda a, b: a + sp.sqrt(1 + b**2),
                lambda a, b: a * sp.log(2 + b**2),
            ]
        ),
        part,
        part,
    ),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(EXPRESSIONS)
def test_sympys_own_text_and_tex_are_read_as_sympy_means_them(expression):
    value = float(expression.subs({x: 0.7, y: 1.3}))
    symbols = {"x": [0.7], "y": [1.3]}
    question = FormulaQuestion("q", "It", answer=repr(value), mistake="1e6", symbols=symbols)
    for text in (str(expression), sp.latex(expression)):
        assert question.check(text), text
        assert question._judge(text), text
