"""A small week, set without TeX, for the tests of its forms, feedback and report."""

from dataclasses import replace

from built_book import ROOT

from likelihood_book.editions.homework.paper import Sheet
from likelihood_book.editions.homework.problem import Problem
from likelihood_book.editions.homework.recording import recorded
from likelihood_book.editions.homework.week import Week, code_of

SEED = "quixotic seed"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
HOSTILE = r"</head></textarea><img src=x onerror=alert(1)> $\frac{a}$ **b** {{7*7}} &amp;"
EGGS = r"""---
problem_format: 2
---
# Eggs

```{code-cell} python
from helpers.derivations import Algebra
from helpers.questions import FormulaQuestion, NumberQuestion

square = Algebra(real="a b").derive("(a + b)**2", ("a**2 + 2*a*b + b**2", "multiply out"))
total = FormulaQuestion(
    "total", "The total", answer="n*ybar", mistake="ybar", why="That forgets n.",
    symbols={"n": (1, 9), "ybar": (1, 9)},
)
```

```{code-cell} python
a = draw.integer(1000, 9999)
weight = NumberQuestion(
    "weight", "The weight", answer=a * 37, mistake=a, unit="g", why="That forgets the others."
)
```

An egg weighs {eval}`a` g, and $\hat\sigma = {eval}`a / 100`$.

1. Weigh 37 of them. {eval}`weight`
2. Weigh $n$ of them, and explain. {eval}`total`
3. Square a sum.

A last remark.

## Solution

1. Evidently it is ${eval}`weight.answer`$.
2. It is $n \bar y$.
3. Thus:

   {eval}`square`

## Marks

| Part | Points | For |
|---|---|---|
| 1 | 2 | {eval}`weight` |
| 2 | 3 | Names the mean, $\bar y$ |
| 3 | 2 | Names the middle term |
"""
VIOLATIONS = """async () => (await axe.run({preload: false, resultTypes: ["violations"]}))
    .violations.map(found => `${found.id}: ${found.nodes[0].html.slice(0, 200)}`)"""


def week_of(folder, *students):
    (folder / "01-eggs.md").write_text(EGGS)
    problem = Problem(folder / "01-eggs.md")
    sheets = [Sheet(student, [problem.variant(SEED, student.key)]) for student in students]
    return Week(code_of(SEED, ["01-eggs"]), "Week 4", "en", list(map(recorded, sheets)))


def handout_of(week, problem):
    return replace(week.handouts[0], problems=[problem])


def faults(page):
    """What axe finds in the light and in the dark, and whether the page is too wide."""
    page.evaluate((ROOT / "node_modules" / "axe-core" / "axe.min.js").read_text("utf-8"))
    found = ["too wide"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        found += page.evaluate(VIOLATIONS)
    return found
