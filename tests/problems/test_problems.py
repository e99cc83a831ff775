"""Every problem in problems/, against the function of its name in answers_NN.py."""

import importlib
import re
from collections import Counter, defaultdict
from functools import cache

import numpy as np
import pytest
import sympy as sp
from built_book import ROOT
from problems.printed import NUMBER, At, Printed, numbers_in

from helpers.derivations import derivation
from helpers.formulas import BY_NAME
from helpers.questions import NumberQuestion
from likelihood_book.editions.homework.pages.screen import Screen
from likelihood_book.editions.homework.paper import Sheet
from likelihood_book.editions.homework.problem import Problem
from likelihood_book.editions.homework.recording import recorded
from likelihood_book.editions.homework.source import _chapter, read, select
from likelihood_book.editions.homework.students import Student
from likelihood_book.editions.homework.values import decimal

FILES = sorted((ROOT / "problems").glob("*.md"))
SEEDS = 200
MOST_FIGURES = 4  # in a number on the sheet
MOST_IN_WORDS = 3  # parts of one problem that the marker must read
EXAM_POINTS = 10
each_problem = pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)


def solver_of(file):
    chapter, name = _chapter(file), file.stem.partition("-")[2]
    return getattr(importlib.import_module(f"problems.answers_{chapter}"), name.replace("-", "_"))


@cache
def as_function(formula, symbols):
    names = {name: function.sympy for name, function in BY_NAME.items()}
    expression = sp.sympify(formula, names | {name: sp.Symbol(name) for name in symbols})
    # With a value for each symbol, the book's functions become ordinary ones.
    return lambda *values: expression.xreplace(
        {sp.Symbol(name): sp.Float(value) for name, value in zip(symbols, values, strict=True)}
    ).evalf()


def check_variant(file, variant):
    sheet = Printed(variant)
    expected = solver_of(file)(sheet)
    assert sorted(expected) == sorted(question.name for question in variant.questions.values())
    for question in variant.questions.values():
        wanted = expected[question.name]
        assert question.why, f"{question.name} must tell the marker what its mistake is"
        if isinstance(wanted, At):
            value = as_function(question.answer, tuple(wanted.symbols))(*wanted.symbols.values())
            assert float(value) == pytest.approx(wanted.value, rel=1e-5, abs=1e-7), sheet.text
            continue
        close = max(question.tolerance / 20, 1e-9)
        assert abs(question.answer - wanted) <= close, f"{question.name} in {sheet.text}"
        assert abs(question.mistake - wanted) > 4 * question.tolerance
        assert abs(wanted) < 1e6 and (abs(wanted) >= 0.01 or question.tolerance >= 1e-4)
        worked = np.array(numbers_in(variant.solution))
        assert np.abs(worked - wanted).min() <= question.tolerance + 1e-9, "not in the solution"
    for number in numbers_in(sheet.text):
        assert len(decimal(number).replace(".", "").strip("-0")) <= MOST_FIGURES, sheet.text
    criteria = [criterion for part in variant.marks.values() for criterion in part.rubric]
    for text in [variant.solution, *(criterion.text for criterion in criteria)]:
        assert not re.search(r"\d\.\d{7}|\bnan\b|\binf\b|undefined", text), "use rounded"
    assert sum(mark.points for mark in variant.source.marks) == variant.points, "list every mark"
    assert 1 <= sum(bool(part.rubric) for part in variant.marks.values()) <= MOST_IN_WORDS


@pytest.fixture(scope="module")
def screen():
    return Screen()


def check_on_screen(variant, screen):
    """KaTeX knows every formula, and feedback can put each part's solution under it."""
    (problem,) = recorded(Sheet(Student("1"), [variant])).problems
    screen.unset.clear()
    for section in screen.problem(problem, with_solution=True).sections[1:]:
        assert section.statement and section.solution
        for _points, text in section.part.rubric:
            assert screen.text(text, problem)
    assert not screen.unset


@each_problem
def test_a_few_variants_have_the_right_answers(file, monkeypatch, screen):
    monkeypatch.setattr(derivation, "check_step", lambda *_: None)  # the next test checks them
    problem = Problem(file)
    for seed in range(3):
        check_variant(file, variant := problem.variant(f"quick {seed}", "1"))
    check_on_screen(variant, screen)


@pytest.mark.heavy
@each_problem
def test_many_variants_are_right_different_and_equally_hard(file, monkeypatch):
    # This would take most of the time, and check_variant asks more of a mistake than it does.
    monkeypatch.setattr(NumberQuestion, "_require_a_fair_check", lambda _: None)
    problem = Problem(file)
    variants = [problem.variant(f"seed {seed}", "1") for seed in range(SEEDS)]
    assert problem.variant("seed 0", "1").statement == variants[0].statement
    assert any(isinstance(item, derivation.Derivation) for item in variants[0].shown)
    asked = defaultdict(list)
    for variant in variants:
        check_variant(file, variant)
        for question in variant.questions.values():
            if isinstance(question, NumberQuestion):
                asked[question.name].append(question)
    sheets = [Printed(variant).text for variant in variants]
    assert len(set(sheets)) >= 0.75 * SEEDS

    # Equally hard: the same words round as many numbers, and answers of like size.
    wordings = Counter(re.sub(rf"[+\s]*{NUMBER}|[()]", "", text) for text in sheets)
    assert len(wordings) <= 4
    assert len({len(numbers_in(text)) for text in sheets}) == 1
    assert asked, "a problem needs a NumberQuestion"
    for name, questions in asked.items():
        answers, tolerances = np.array([(q.answer, q.tolerance) for q in questions]).T
        digits_needed = np.log10(np.maximum(np.abs(answers), 1e-9) / np.maximum(tolerances, 1e-9))
        assert digits_needed.max() <= 4 or not tolerances.any(), f"{name} asks for too many digits"
        sizes = np.maximum(np.abs(answers), 10 * tolerances)
        assert sizes.max() <= 100 * sizes.min(), f"the answers of {name} differ too much in size"
        passes = np.abs(answers[:, None] - answers) <= tolerances
        assert passes.mean() <= 0.1, f"a friend's answer to {name} passes too often"
        given_away = [
            np.abs(np.array(numbers_in(text)) - q.answer).min() <= q.tolerance
            for text, q in zip(sheets, questions, strict=True)
        ]
        assert np.mean(given_away) <= 0.25, f"the answer of {name} is often on the sheet"


def test_every_chapter_has_three_problems_for_homework_and_one_for_exams():
    chapters = {file.stem[:2] for file in (ROOT / "chapters").glob("[0-9]*.md")}
    assert set(map(_chapter, FILES)) == chapters
    for chapter in chapters:
        assert len(select(ROOT, [chapter])) >= 3
        for file in select(ROOT, [chapter], exam=True):
            assert sum(mark.points for mark in read(file).marks) == EXAM_POINTS, file.name
