"""A week with no TeX behind it, and students whose true marks are known without the judge."""

import csv
import json
import random

from likelihood_book.editions.homework import week
from likelihood_book.editions.homework.paper import Sheet
from likelihood_book.editions.homework.problem import Problem
from likelihood_book.editions.homework.recording import recorded

CODE = "0123abcd"
PROBLEM = """---
problem_format: 2
---
# A debt

```{code-cell} python
from helpers.questions import FormulaQuestion, NumberQuestion

rate = FormulaQuestion(
    "rate", "The rate", answer="n / s", mistake="n / (n + s)", why="That counts twice.",
    symbols={"n": (2, 9), "s": (10, 40)},
)
```

```{code-cell} python
a = draw.integer(1000, 9999)
debt = NumberQuestion(
    "debt", "The debt", answer=-a / 8, mistake=a / 8, tolerance=0.01, unit="g", why="Mind the sign."
)
```

1. Divide {eval}`a` by −8. {eval}`debt`
2. Find the rate, and say why. {eval}`rate`
3. Explain *why* $\\hat y < \\frac{a}{b + 1}$.

## Solution

1. It is {eval}`debt.answer`.
2. Divide.
3. Just so.

## Marks

| Part | Points | For |
|---|---|---|
| 1 | 2 | {eval}`debt` |
| 2 | 1 | {eval}`rate` |
| 2 | 2 | Gives the reason. |
| 3 | 3 | Explains $\\sigma^2$. |
"""


def set_week(folder, students, files=None):
    folder.mkdir(exist_ok=True)
    if not files:
        files = [folder / "debt.md"]
        files[0].write_text(PROBLEM, "utf-8")
    problems = list(map(Problem, files))
    sheets = (Sheet(s, [problem.variant("seed", s.key) for problem in problems]) for s in students)
    record = week.Week(CODE, "Week 4", "en", list(map(recorded, sheets)))
    week.write(folder / week.FILE, record)
    return record


def answer_file(identifier, answers, saved="2027-04-19T08:30:00.000Z", **changes):
    """An answer that is a string is in the box."""
    answers = {k: {"box": a} if isinstance(a, str) else a for k, a in answers.items()}
    saved = {"format": 1, "week": CODE, "identifier": identifier, "saved": saved}
    return json.dumps(saved | {"answers": answers} | changes, ensure_ascii=False).encode()


def rows_of(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def simulate(record, folder):
    """Save everyone's answers, and return the points of their boxes: None if unreadable."""
    chance, truth = random.Random(0), {}
    folder.mkdir()
    for handout in record.handouts:
        answers, points = {}, {}
        for label, part in handout.parts.items():
            answers[label] = {"words": "Because it is so. " * 20} if part.rubric else {}
            if part.box:
                other = chance.choice(record.handouts).parts[label].box.question
                text, is_right = chance.choice(_attempts(part.box.question, other))
                answers[label]["box"] = text
                points[label] = None if is_right is None else is_right * part.box.points
        identifier = handout.student.identifier
        (folder / f"{identifier}.json").write_bytes(answer_file(identifier, answers))
        truth[identifier] = points
    return truth


def _attempts(question, neighbours):
    right, copied = question["answer"], neighbours["answer"]
    usual = [(right, True), (question["mistake"], False), ("", False), (f"{right} +* (", None)]
    if "symbols" in question:
        return [*usual, (f"2*({right})/2", True), (f"1 + {right}", False)]
    as_in_paris = f"{float(right):.8f}".replace(".", ",").replace("-", "−")
    is_close = abs(float(copied) - float(right)) <= question["tolerances"][0]
    return [*usual, (f"{as_in_paris} {question.get('units', [''])[0]}", True), (copied, is_close)]
