"""A problem's table of marks, and the problems that are kept for exams."""

import re

import pytest

from likelihood_book.editions.homework import source
from likelihood_book.editions.homework.problem import Criterion, Problem
from likelihood_book.project.errors import BookError

PROBLEM = """# 題
```{code-cell}
from helpers.questions import NumberQuestion
p, q = (NumberQuestion(name, "It", answer=1, mistake=2) for name in "pq")
```
1. Show it. {eval}`p`
2. Say why.
3. Find it. {eval}`q`

## 解答
1. First.
2. Second, with {eval}`2 + 3`.

   And more.
3. Third.
"""
TABLE = "## 配点\n| 問 | 点 | 基準 |\n|---|--:|---|\n"


def variant(folder, marks="", version=2, text=PROBLEM):
    file = folder / "01-mine.md"
    file.write_text(f"---\nproblem_format: {version}\n---\n{text}{marks}")
    return Problem(file).variant("s", "1")


def test_a_part_has_points_for_its_box_and_for_its_words(tmp_path):
    rows = "| 1 | 3 | {eval}`p` |\n| 2 | 2 | $|x| = {eval}`-4`$ |\n1|1|Shows.\n| 2 | 4 | Says. |\n"
    made = variant(tmp_path, TABLE + rows)
    a, b, c = made.marks.values()
    assert (a.letter, a.question.name, a.question_points) == ("a", "p", 3)
    assert a.rubric == [Criterion(1, "Shows.")]
    assert (b.question, b.rubric) == (None, [Criterion(2, "$|x| = -4$"), Criterion(4, "Says.")])
    assert (a.points, b.points, c.points, c.rubric, made.points) == (4, 6, 1, [], 11)
    plain = variant(tmp_path, version=1)
    assert (made.parts, made.solution.strip()) == (plain.parts, plain.solution.strip())
    assert len(made.shown) == 2


def test_a_version_1_file_has_a_point_a_part_and_its_solution_as_the_guide(tmp_path):
    marks = variant(tmp_path, version=1).marks
    assert {letter: part.points for letter, part in marks.items()} == {"a": 1, "b": 1, "c": 1}
    assert marks["a"].rubric == marks["c"].rubric == []
    assert marks["b"].rubric == [Criterion(1, "Second, with 5.\n\nAnd more.")]


def test_a_problem_with_no_list_is_one_part(tmp_path):
    text = "# T\n```{code-cell}\n```\nWhy?\n## Solution\nBecause.\n"
    assert variant(tmp_path, text=text).marks[""].rubric == [Criterion(1, "Because.")]
    assert variant(tmp_path, TABLE + "| 0 | 3 | Says so. |", text=text).points == 3


@pytest.mark.parametrize(
    ("marks", "cause"),
    [
        (TABLE + "| 1 | 0 | Shows. |", "mine.md:22: the marks are one table"),
        (TABLE + "| 1 | 1.5 | Shows. |", "whole numbers"),
        (TABLE + "| 1 | 1 | |", "one table"),
        (TABLE + "| 4 | 1 | Shows. |", "there is no part 4"),
        (TABLE + "| 1 | 1 | {eval}`q` |", "its own part's question"),
        (TABLE + "| 1 | 1 | Finds {eval}`p` |", "either words or"),
        (TABLE + "| 1 | 1 | {eval}`r` |", "mine.md:22: NameError"),
        ("## Marks\nTwo points each.", "one table"),
    ],
)
def test_a_faulty_table_is_named(tmp_path, marks, cause):
    with pytest.raises(BookError, match=re.escape(cause)):
        variant(tmp_path, marks)


def test_marks_need_version_2(tmp_path):
    with pytest.raises(BookError, match="problem_format: 2"):
        variant(tmp_path, TABLE + "| 1 | 1 | Shows. |", version=1)


def test_a_chapter_stands_for_its_homework_or_its_exam_problem(tmp_path):
    (tmp_path / "problems").mkdir()
    for name, front in {"01-a": "", "01-b": "exam: true", "02-c": "exam: false"}.items():
        (tmp_path / "problems" / f"{name}.md").write_text(f"---\n{front}\n---\n# T\nexam: true")

    def chosen(*wanted, exam=False):
        return [file.stem for file in source.select(tmp_path, list(wanted), exam=exam)]

    assert chosen("01", "02") == ["01-a", "02-c"]
    assert chosen("01", "02-c", exam=True) == ["01-b", "02-c"]
    assert chosen("01-b") == ["01-b"]
    with pytest.raises(BookError, match=r"chapters with exam problems .* are: 01$"):
        chosen("02", exam=True)
