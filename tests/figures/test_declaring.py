"""What an author, or a student editing a figure, is told about a mistake."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest
import sympy as sp
from nbclient.exceptions import CellExecutionError

from helpers.figures import (
    Axis,
    Curve,
    Data,
    Figure,
    Panel,
    Points,
    Readout,
    Slider,
    Surface,
    total,
)
from helpers.figures.render.markup import figure_html
from helpers.numbers import format_number
from likelihood_book.reading.execution import _cause

w = Slider("w", -1, 1, 0)
WORDS = {"title": "A title", "caption": "A caption.", "alt": "The point."}


def one_panel(*marks, **changes):
    return Figure("fig-test", Panel(w, Axis("y", 0, 1), *marks), **WORDS | changes)


@pytest.mark.parametrize(
    ("declare", "cause"),
    [
        (lambda: one_panel(Curve(sp.zeta(w), over=w)), "cannot compute zeta"),
        (lambda: one_panel(Curve(sp.I * w, over=w)), "cannot compute ImaginaryUnit"),
        (lambda: one_panel(Curve(sp.Symbol("v") * w, over=w)), "v has no value"),
        (lambda: one_panel(Curve(np.arange(3), over=w)), r"Data\(\)"),
        (lambda: one_panel(Points(Data([1, 2]), Data([1, 2, 3]))), "2 rows and 3 rows"),
        (lambda: one_panel(Points(2 * w, 0, drag=True)), "a slider as x or y"),
        (lambda: one_panel(Points(w, 0), alt=" "), "no alt text"),
        (lambda: one_panel(Points(w, 0), printed=[{w: 5}]), "w runs from"),
        (lambda: Data([1, np.nan]), r"missing or infinite at \[1\]"),
        (lambda: Data(np.ma.array([1, 2], mask=[True, False])), r"missing or infinite at \[0\]"),
        (lambda: Data([[1, 2], [3, 4]]), "one column"),
        (lambda: Readout("each", Data([1, 2])), r"total\(\)"),
        (lambda: total(w), "there is none"),
        (lambda: Slider("σ", 0, 1, 0.5, log=True), "positive"),
        (lambda: np.exp(w), r"np\.exp takes numbers, and w .* sympy's .* sp\.exp"),
        (lambda: np.log(w), r"np\.log takes numbers"),
        (lambda: np.maximum(0, w), r"np\.maximum takes numbers.* sp\.Max"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(declare, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        declare()


def test_numpys_numbers_do_arithmetic_with_a_slider():
    assert np.float64(2) * w - np.int64(1) == 2.0 * w - 1
    assert (np.float64(0.5) < w) == (w > 0.5)
    assert list(np.array([1, 2]) / w) == [1 / w, 2 / w]


def test_importing_figures_leaves_sympy_as_it_was():
    assert not hasattr(sp.Symbol("t"), "exp")


@pytest.mark.filterwarnings("error")
def test_a_label_in_japanese_reaches_the_page_without_a_warning():
    figure = one_panel(Points(w, 0, label="体重"))
    assert "体重" in figure_html(figure, "test")


def test_the_spec_survives_inside_html():
    name = "</script><!--"
    html = one_panel(Points(Slider(name, 0, 1, 0), 0)).for_book()["html"]
    (spec,) = re.findall(r'<script type="application/json">([^<]*)</script>', html)
    assert json.loads(spec)["controls"][0]["label"] == name


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ((-1234.567, 1), "−1,234.6"),
        ((-0.004, 2), "0.00"),
        ((0.125, 2), "0.13"),
        ((2.5, 0), "3"),
        ((0.000996, 1, True), "1.0 × 10⁻³"),
        ((3e15, 0), "3 × 10¹⁵"),
        ((float("-inf"), 2), "−∞"),
    ],
)
def test_numbers_read_as_in_print(arguments, text):
    assert format_number(*arguments) == text


def test_a_notebook_says_what_to_use_where_numpy_refuses_an_expression():
    cells = ["import numpy as np; from helpers.figures import Slider", "1 / 0"]
    cells += ["np.exp(-Slider('w', 0, 1, 0))"]
    program = "from IPython import InteractiveShell\n" + "".join(
        f"InteractiveShell.instance().run_cell({cell!r})\n" for cell in cells
    )
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "no callable exp" in run.stdout
    assert run.stderr.count("use sympy's functions, such as sp.exp") == 1


def test_a_build_says_what_to_use_where_numpy_refuses_an_expression():
    with pytest.raises(TypeError) as refusal:
        np.exp(-w)
    assert "such as sp.exp" in _cause(CellExecutionError("", "TypeError", str(refusal.value)))


def test_a_surface_with_no_label_has_no_lines_and_no_key():
    v = Slider("v", -1, 1, 0)
    picture, contours = Panel(w, v, Surface(w * v, label=""), Surface(w * v)).layers
    assert not picture.scale_title
    assert all(style.fill and not style.width and not style.label for style in picture.styles)
    assert all(style.width and style.label for style in contours.styles)
