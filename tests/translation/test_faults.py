"""What a translation must keep, and what it is free to change."""

import pytest

from likelihood_book.translation.pieces import faults


@pytest.mark.parametrize(
    ("english", "japanese"),
    [
        ("Put $x$ in {eq}`eq-a`, to get {eval}`f(2)`.", "{eq}`eq-a`で{eval}`f(2)`を得る$x$です。"),
        (r"$P(\text{ill})$", r"$P(\text{病気})$"),
        ("the {term}`learning rate`", "{term}`学習率 <learning rate>`"),
        ("the {ref}`variance <primer>`", "{ref}`分散 <primer>`"),
        ("[start here](start-here.md)", "[はじめに](start-here.md)"),
        ("See https://example.org/a.", "https://example.org/aを見ます。"),
        ("loss {loss:.2f} after {n} steps", "{n}ステップ後の損失{loss:.2f}"),
        ("Of 23 flights, the 23 were cold", "23回の飛行"),
        ("Seven flights, on 28 January 1986", "1986年1月28日の7回"),
        ("a million, 2.5 million, 10,000 and 35,000", "100万、250万、1万、3万5000"),
        ("twenty-three, two hundred and fifty, ten thousand", "23、250、1万"),
        ("twice, tenfold, a dozen", "2倍、10倍、12個"),
        ("two thirds", "3分の2"),
        ("shrinks tenfold in half a minute", "30秒で10分の1になる"),
        ("the fifth and the twentieth", "5番目と20番目"),
        ("0–1 loss at −8", "-8での0-1損失"),
        ("90% at 1e-3", "1e-3で９０％"),
        ("53 °F", "５３ °F"),
        ("with $p = {eval}`p`$", "$p = {eval}`p`$で"),
    ],
)
def test_a_faithful_translation_has_no_fault(english, japanese):
    assert faults(english, japanese) == []


@pytest.mark.parametrize(
    ("english", "japanese", "expected"),
    [
        ("so $x > 0$", "$x < 0$", ["loses the formula $x > 0$", "adds the formula $x < 0$"]),
        ("$x$ and $x$", "$x$", ["loses the formula $x$"]),
        ("is {eval}`f(2)`", "です", ["loses the role {eval}`f(2)`"]),
        ("see", "{cite:p}`cox`", ["adds the role {cite:p}`cox`"]),
        (
            "{term}`odds`",
            "{term}`オッズ`",
            ["loses the role {term}`odds`", "adds the role {term}`オッズ`"],
        ),
        ("[here](a.md)", "ここ", ["loses the link […](a.md)"]),
        ("[all 3](a.md)", "[全部](a.md)", ["loses the number 3"]),
        ("call `fit`", "fitを呼ぶ", ["loses the code `fit`"]),
        ("loss {loss:.2f}", "損失", ["loses the field {loss:.2f}"]),
        ("cost", "$5", ["adds the mark $", "adds the number 5"]),
        ("bold", "<b>太字", ["adds the tag <b>"]),
        ("**odds**", "**オッズ", ["leaves a * or ** open"]),
        (
            "**Ask.** *Why?*",
            "**問い：***なぜ*",
            ["runs bold into an emphasis, which may not close; put a word between them"],
        ),
        ("at 31 °F", "13 °F", ["loses the number 31", "adds the number 13"]),
        ("at −8", "8で", ["loses the number −8", "adds the number 8"]),
        ("is 1e-3", "1e3", ["loses the number 1e-3", "adds the number 1e3"]),
        ("is 10⁻³", "10³", ["loses the number 10−3", "adds the number 103"]),
        ("is −{eval}`a`", "{eval}`a`", ["loses the sign −"]),
        ("in 90% of cases", "90回", ["loses the sign %"]),
        ("p < 0.05", "p > 0.05", ["loses the sign <"]),
        ("is 0.10", "0.1", ["loses the number 0.10", "adds the number 0.1"]),
        ("seven flights", "8回", ["adds the number 8"]),
        ("a million", "10万", ["adds the number 100000"]),
        ("with both months", "1つ", ["adds the number 1"]),
    ],
)
def test_each_fault_is_named(english, japanese, expected):
    assert faults(english, japanese) == expected
