"""An exam's two versions, and the command as a lecturer runs it."""

import csv
import re
import subprocess

import pytest
from built_book import build
from publishing import tiny_book

from likelihood_book.build.exam import set_exam
from likelihood_book.editions.homework import versions
from likelihood_book.editions.homework.problem import Problem
from likelihood_book.project.errors import BookError

PROBLEM = """---
problem_format: 2
exam: true
---
# Products

```{code-cell}
from helpers.questions import NumberQuestion

a, b = draw.integer(1, 4), draw.integer(1, 2)
near = NumberQuestion("near", "The sum", answer=a + 100, mistake=0, tolerance=1)
product = NumberQuestion("product", "The product", answer=b * 37, mistake=-1, tolerance=0)
```

1. Add {eval}`a` to a hundred. {eval}`near`
2. Multiply {eval}`b` by 37. {eval}`product`
3. Explain.

## Solution

Evidently it is {eval}`product.answer`.

## Marks

| Part | Points | For |
|---|---|---|
| 2 | 3 | {eval}`product` |
| 2 | 2 | Mentions {eval}`b` sevens. |
"""


def test_no_number_is_right_in_both_versions(tmp_path):
    (tmp_path / "mine.md").write_text(PROBLEM)
    problem = Problem(tmp_path / "mine.md")
    for seed in "abcdefgh":
        pair = versions.for_exam(problem, seed)
        assert {variant.questions["a"].answer for variant in pair} == {101, 104}
        assert {variant.questions["b"].answer for variant in pair} == {37, 74}


def test_a_part_whose_answer_never_changes_is_refused(tmp_path):
    (tmp_path / "mine.md").write_text(PROBLEM.replace("a + 100", "100"))
    with pytest.raises(BookError, match=r"mine\.md: .* different answers .*'The sum'"):
        versions.for_exam(Problem(tmp_path / "mine.md"), "seed")


def text_of(pdf, *options):
    return subprocess.run(["pdftotext", *options, pdf, "-"], capture_output=True, text=True).stdout


@pytest.mark.heavy
def test_each_version_has_its_points_its_room_and_its_key(tmp_path):
    book, out = tiny_book(tmp_path / "book"), tmp_path / "out"
    (book / "problems").mkdir()
    (book / "problems" / "01-exam.md").write_text(PROBLEM)
    (book / "problems" / "01-homework.md").write_text(PROBLEM.replace("exam: true\n", ""))
    build("exam", "--chapters", "01", "--seed", "quixotic", "--out", out, cwd=book)
    with (out / "key.csv").open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    assert {row["problem"] for row in rows} == {"01-exam"}
    keys = text_of(out / "key.pdf", "-layout").split("\f")
    for version, key in zip("AB", keys, strict=False):
        sheet = out / "sheets" / f"{version}.pdf"
        text = text_of(sheet, "-layout")
        b = int(re.search(r"\[5 points\] +Multiply (\d)", text)[1])
        assert re.search(rf"(?s)Version {version}.*Name:.*Student number:.*Total +7\b", text)
        assert not re.search("Evidently|Mentions|quixotic", text)
        assert re.search(rf"(?s)Version {version}.*1b +3 +The product +{37 * b} ?± ?0", key)
        assert re.search(rf"1b +2 +Mentions {b} sevens.\s+1c +1 +As in the solution", key)
        words = text_of(sheet, "-bbox")
        top = {w: float(y) for y, w in re.findall(r'yMin="([\d.]+)"[^>]*>(\w+)', words)}
        assert top["Explain"] - top["Multiply"] > 2.5 * (top["Multiply"] - top["Add"]) > 175

    before = {file: file.read_bytes() for file in out.rglob("*.*")}
    with pytest.raises(BookError, match="another seed"):
        set_exam([book / "problems" / "01-exam.md"], "mistyped", "Exam", out)
    assert {file: file.read_bytes() for file in out.rglob("*.*")} == before
