"""Each notebook runs whole, once, and its kernel then takes every edit that the text invites."""

import builtins
import re
import symtable

import numpy as np
import pages
import pytest
from editions.notebooks.student import (
    WIDGET,
    answered,
    at_work,
    code,
    edited,
    faults,
    forms,
    holding,
    read,
    said,
    tagged,
)

from helpers import load_penguins


@pytest.mark.parametrize("name", pages.PAGES)
def test_a_student_runs_it_answers_and_edits(site, name, tmp_path):
    notebook = read(site, name)
    if not code(notebook):
        return
    with at_work(tmp_path) as student:
        answer_with_no_other_cell_run(student, notebook, name)
        first = run_all(student, notebook)
        rerun_the_lessons_backwards(student, first)
        follow_the_comments(student, notebook)
        if name in WORKBENCHES:
            WORKBENCHES[name](student, notebook, tmp_path)


def answer_with_no_other_cell_run(student, notebook, name):
    cells = tagged(notebook, "answer")
    for cell, question in zip(cells, pages.run(name).questions if cells else [], strict=True):
        for which, sign in [("answer", "✓"), ("mistake", "✗")]:
            student.forget_every_name()
            assert said(student.run(answered(cell.source, question, which))).startswith(sign)
    for cell in tagged(notebook, "solution"):
        student.forget_every_name()
        asked = student.run(edited(cell.source, "# show_solution", "show_solution"))
        assert forms(asked, "text/markdown")[0].startswith("**Solution to Exercise")
    student.forget_every_name()


def run_all(student, notebook):
    results = [(cell, student.run(cell.source)) for cell in code(notebook)]
    for cell, result in results:
        # No figure is lost or drawn twice, and each is the site's own.
        assert forms(result, "image/png") == forms(cell, "image/png"), cell.source
        assert len(forms(result, WIDGET)) == len(forms(cell, "image/png"))
        if cell in tagged(notebook, "answer"):
            assert "not answered yet" in said(result)
        elif not forms(cell, "text/markdown"):
            assert said(result).split() == said(cell).split(), cell.source
    return results


def rerun_the_lessons_backwards(student, results):
    """A failure usually means that the chapter binds a name twice."""
    for cell, result in reversed(results):
        if not cell.metadata and not forms(cell, "text/markdown"):
            assert said(student.run(cell.source)) == said(result), cell.source


def follow_the_comments(student, notebook):
    invitation = re.compile(r"= \w+(?=  # Try (\w+) here)")
    for cell in code(notebook):
        if invitation.search(cell.source):
            source = invitation.sub(r"= \1", cell.source).replace('title="', 'title="My ')
            result = student.run(source)
            assert forms(result, "image/png") not in ([], forms(cell, "image/png"))
            assert forms(result, "text/markdown")[0].startswith("**My ")


def assert_says_only(cell, message):
    ((line,),) = (fault.traceback for fault in faults(cell))
    assert re.search(message, line)


def use_their_own_data(student, notebook, folder):
    lesson = holding(notebook, "hill = likelihood_surface")
    student.run(edited(lesson, '"flipper_length"', '"bill_length"'))
    (figure,) = (cell for cell in code(notebook) if cell.source == "hill")
    redrawn = student.run(figure.source)
    assert forms(redrawn, "image/png") not in ([], forms(figure, "image/png"))
    assert "where the feature is 46" in said(redrawn)

    cells = code(notebook)
    names, *steps = (c.source for c in cells[cells.index(*tagged(notebook, "workbench")) :])
    load, fit = steps[:2]
    names = edited(names, '["flipper_length", "species"]', '["town", "area"]')
    names = edited(edited(names, '"mass"', '"staff"'), "= EXAMPLE_FILE", '= "shops.csv"')

    def assert_shows_no_old_result():
        for source in steps[1:]:
            assert_says_only(student.attempt(source), "a cell above has failed")

    student.run(names)
    assert_says_only(student.attempt(load), "shops.csv")
    assert_shows_no_old_result()

    random = np.random.default_rng(0)
    rows = (f"{k % 3},{random.uniform(1, 9):.2f},{random.poisson(3)}\n" for k in range(60))
    (folder / "shops.csv").write_text("town,area,staff\n" + "".join(rows) + "1,,2\n")
    assert_says_only(student.attempt(load), "drop_missing=True")
    load = edited(load, "drop_missing=False", "drop_missing=True")
    load = edited(load, "load_table(file)", 'load_table(file, categories=["town"])')
    for model in ("poisson", "linear"):
        assert "3 categories" in said(student.run(edited(load, "None", repr(model))))
        assert "area" in said(student.run(edited(fit, "ridge=0", "ridge=1")))
    *_, surface, surprises = map(student.run, steps[2:])
    assert forms(surface, WIDGET)
    assert "staff" in said(surprises)

    assert "SyntaxError" in said(student.attempt(edited(names, '"staff"', '"staff')))
    assert_shows_no_old_result()
    assert len(faults(student.attempt("int('their own slip')"))[0].traceback) > 1


def use_their_own_density(student, notebook, folder):
    # So ends a figure's cell in a notebook from version 0.2.
    assert forms(student.run("gumbel.uncaptioned()"), WIDGET)
    (density,) = (cell.source for cell in tagged(notebook, "workbench"))
    derive, fit = holding(notebook, "mine = "), holding(notebook, "mine.fit")
    student.run(re.sub(r"(?m)^density = .*", "density = -sp.exp(-t - eta**2 - k)", density))
    assert_says_only(student.attempt(derive), "negative")
    assert_says_only(student.attempt(fit), "a cell above has failed")

    logistic = (
        "from helpers.symbolic import phi\ndensity = k * phi(k * (t - eta)) * phi(k * (eta - t))"
    )
    density = re.sub(r"(?m)^density = .*", logistic, density)
    student.run(edited(density, "support = (0, sp.oo)", "support = None"))
    student.run(derive)
    assert "Proved" in said(student.run("mine"))
    load_penguins().head(40).to_csv(folder / "my-file.csv", index=False)
    assert "no fit" not in said(student.run(edited(fit, "load_penguins()  # or ", "")))
    assert forms(student.run("print(fitted.aic)\nfitted.diagnostics()"), WIDGET)


WORKBENCHES = {"your-own-data": use_their_own_data, "your-own-loss": use_their_own_density}


@pytest.mark.parametrize("name", pages.PAGES)
def test_a_figures_folded_cell_reads_no_name_of_the_students(site, name):
    def outer_names(scope):
        own = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global()}
        return own.union(*map(outer_names, scope.get_children()))

    for cell in tagged(read(site, name), "figure"):
        (function,) = symtable.symtable(cell.source, name, "exec").get_children()
        assert outer_names(function) <= set(dir(builtins)), cell.source
