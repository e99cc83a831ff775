"""moodle.xml, read back by the rules that Moodle documents for embedded answers."""

import html
import re
from xml.etree import ElementTree
from xml.parsers import expat

import pytest

from likelihood_book.editions.homework import moodle
from likelihood_book.editions.homework.problem import Problem

NUMBER = r"(-?[\d.]+(?:e[-+]\d+)?)"
BOX = re.compile(rf"\{{(\d+):NUMERICAL:={NUMBER}:{NUMBER}(?:~%0%{NUMBER}:{NUMBER}#([^~}}]*))?\}}")
TITLE = "Weeks 1/2 ]]> &c/"
WHY = r"""Not {1:NM:=2} ~ #3 \} \# "a/b" <b>&amp; it's \ """.strip()
PROBLEM = r"""---
problem_format: 2
---
# Two $x<y$

```{code-cell}
from helpers.questions import NumberQuestion

a = draw.integer(1, 9)
small = NumberQuestion("small", "A {#2}", answer=-a / 7e18, mistake=a / 7e18, why=WHY, unit="g/mm")
whole = NumberQuestion("whole", "It", answer=a * 10**12 + 1, mistake=0, tolerance=0)
```

Take {eval}`a`, $\frac{1:NM:=2}{#1} < x_{:SA:=y}$ and `{#1}`.

1. Explain.
2. Divide. {eval}`small`
3. Multiply. {eval}`whole`

## Solution

It was {eval}`a`.

## Marks

| Part | Points | For |
|---|---|---|
| 1 | 5 | Explains. |
| 2 | 3 | {eval}`small` |
| 2 | 4 | Shows how. |
""".replace("WHY", repr(WHY))


def written(folder, text):
    (folder / "01-mine.md").write_text(text)
    return moodle.write(folder, TITLE, [Problem(folder / "01-mine.md")], "seed")


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    folder = tmp_path_factory.mktemp("moodle")
    assert not written(folder, PROBLEM)
    return ElementTree.parse(folder / moodle.FILE).getroot()


def test_a_problem_has_a_category_of_its_own_and_no_variant_twice(quiz):
    category, *variants = quiz
    names = re.split("(?<!/)/(?!/)", category.findtext("category/text"))
    assert [n.replace("//", "/").strip() for n in names] == ["top", TITLE, "01-mine"]
    assert {variant.get("type") for variant in variants} == {"cloze"}
    assert len({v.findtext("questiontext/text") for v in variants}) == len(variants) > 5


def test_the_boxes_of_a_variant_are_marked_by_its_numbers(quiz):
    for variant in quiz[1:]:
        text = variant.findtext("questiontext/text")
        a = int(re.search(r"Take (\d)", text)[1])
        small, whole = BOX.findall(text)
        points, answer, tolerance, mistake, leeway = map(float, small[:5])
        assert points == 3
        assert abs(float(f"{-a / 7e18:.3g}") - answer) <= tolerance < 0.0051 * a / 7e18
        assert abs(float(f"{a / 7e18:.3g}") - mistake) <= leeway < 0.0051 * a / 7e18
        assert whole == ("1", f"{a}000000000001", "0", "", "", "")
        assert "} g/mm" in text and "It was" not in text
        assert f"It was {a}." in variant.findtext("generalfeedback/text")


def test_an_authors_text_stays_text(quiz):
    text = quiz[1].findtext("questiontext/text")
    assert not re.search(r"\{(\d*:|#)", BOX.sub("", text))
    assert r"\(\frac{1:NM:=2}{#1} < x_{:SA:=y}\)" in html.unescape(text)
    stored = html.unescape(BOX.search(text)[6]).replace(r"\}", "}").replace(r"\#", "#")
    assert "<" not in stored and html.unescape(stored) == WHY


def test_no_space_is_lost_to_a_parser_that_skips_blank_pieces_as_moodles_does(tmp_path):
    written(tmp_path, PROBLEM.replace("Explain.", "*Say* *why*."))
    parser, pieces = expat.ParserCreate(), []
    parser.CharacterDataHandler = pieces.append
    parser.Parse((tmp_path / moodle.FILE).read_bytes(), True)
    assert "<em>Say</em> <em>why</em>" in "".join(filter(str.strip, pieces))


def test_a_problem_without_a_number_is_named_and_left_out(tmp_path):
    in_words = re.sub(r"\{eval\}`(small|whole)`", "Words.", PROBLEM)
    assert written(tmp_path, in_words) == ["moodle.xml lacks 01-mine, which asks for no number."]
    assert not (tmp_path / moodle.FILE).exists()
