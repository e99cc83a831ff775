"""Function questions, and the listings that their solutions show."""

import re

import numpy as np
import pytest

from helpers.questions import FunctionQuestion, listing


def centre(x):
    return x - x.mean()


def centre_in_place(x):
    x -= x.mean()
    return x


CENTRE = FunctionQuestion(
    "centring",
    "Centre x",
    answer=centre,
    mistake=lambda x: x - np.median(x),
    inputs=[(np.array([1.0, 2.0, 3.0]),), (np.array([0.0, 0.0, 21.0]),)],
)


def test_another_right_function_passes():
    assert CENTRE.check(lambda x: [value - sum(x) / len(x) for value in x])


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (CENTRE.mistake, "Given ([ 0., 0., 21.]), your function returns [ 0., 0., 21.], which"),
        (lambda x: centre(x)[:, None], "shape (3, 1), where (3,)"),
        (lambda x: x[7], "raises IndexError"),
        (lambda x, y: x, "raises TypeError"),
        (lambda x: None, "`return`"),
        (lambda x: "centred", "not a number"),
        (lambda x: x * np.nan, "which is wrong"),
        (centre_in_place, "changes argument 1"),
        (np.zeros(3), "function itself"),
    ],
)
def test_each_fault_is_named_and_spoils_no_later_check(attempt, words):
    feedback = CENTRE.check(attempt)
    assert not feedback
    assert words in feedback.message
    assert "14" not in feedback.message
    assert CENTRE.check(centre)


def test_a_hole_in_an_argument_is_a_change_only_if_it_is_filled():
    question = FunctionQuestion(
        "q", "It", answer=np.nansum, mistake=len, inputs=[(np.array([1, np.nan]),)]
    )
    assert question.check(lambda x: np.nan_to_num(x).sum())
    in_place = question.check(lambda x: np.nan_to_num(x, copy=False).sum())
    assert "changes argument 1" in in_place.message


def test_tuples_are_compared_part_by_part():
    question = FunctionQuestion(
        "q", "It", answer=lambda x: (x, [x, x]), mistake=lambda x: (x, [x, 0]), inputs=[(2,)]
    )
    assert question.check(lambda x: [2.0, np.array([2, 2])])
    assert "2 values" in question.check(lambda x: x).message


def test_no_tolerance_tells_a_tiny_loss_from_zero():
    arguments = {
        "answer": lambda z: np.logaddexp(0, z),
        "mistake": lambda z: np.log(1 + np.exp(z)),
        "inputs": [(-40.0,)],
    }
    assert not FunctionQuestion("q", "It", tolerance=0, **arguments).check(lambda z: 0)
    with pytest.raises(ValueError, match="cannot tell"):
        FunctionQuestion("q", "It", **arguments)


def test_a_listing_is_the_source():
    code = "def centre(x):\n    return x - x.mean()"
    assert listing(centre).for_book() == {"kind": "listing", "code": code}
    assert listing(centre).for_notebook()["text/markdown"] == f"```python\n{code}\n```"


@pytest.mark.parametrize(
    ("mistake", "same", "other"),
    [
        (lambda x: x / 3, lambda x: x * (1 / 3) + 1e-15, lambda x: x / 4),
        (lambda x: x / (x - 5), lambda x: 5 / (x - 5) + 1, lambda x: x / (x - 5) + 1),
        (lambda x: x * np.nan, lambda x: np.nan, lambda x: 0.0),
    ],
)
def test_only_the_mistake_is_told_why(mistake, same, other):
    question = FunctionQuestion(
        "q", "It", answer=abs, mistake=mistake, inputs=[(-2,), (5,)], why="Mind the sign."
    )
    assert question.check(same).message.endswith(". Mind the sign.")
    assert "sign" not in question.check(other).message


def varied_square(**options):
    return FunctionQuestion(
        "q", "It", answer=np.square, mistake=lambda x: 2 * x,
        vary=lambda draw: (draw.signed(0.01, 100, draw.count(1, 9)),), **options,
    )  # fmt: skip


@pytest.mark.parametrize(
    "wrong",
    [
        lambda x: x * abs(x),
        lambda x: np.minimum(x**2, 2500),
        lambda x: np.maximum(x**2, 0.001),
        lambda x: x**2 * (len(x) < 9),
    ],
)
def test_varied_inputs_reach_every_sign_size_and_shape(wrong):
    question = varied_square()
    assert question.check(lambda x: x * x)
    assert not question.check(wrong)


def test_a_student_is_shown_the_same_small_input_every_time():
    first, second = (varied_square().check(lambda x: x).message for _ in range(2))
    assert first == second
    assert re.match(r"Not yet\. Given \(\[-?[\d.]{1,7}\]\)", first)
