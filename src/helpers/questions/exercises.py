"""A notebook's exercises, whose keys and solutions stay out of the student's way."""

import base64
import contextlib
import io
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from IPython.display import Markdown

from helpers.language import _
from helpers.questions.question import Feedback, Question

VERSION = 1


def seal(exercises: Mapping[str, Mapping[str, str]]) -> str:
    """One line that cannot be read by accident. It is compressed, and is no secret.

    By its number, an exercise has a "solution" in Markdown, and may have a "key": the chapter's
    own code for its question, which leaves that in the "variable".
    """
    content = json.dumps({"version": VERSION, "exercises": exercises})
    return base64.b64encode(zlib.compress(content.encode(), 9)).decode()


def unseal(sealed: str) -> dict[str, dict[str, str]]:
    try:
        content = json.loads(zlib.decompress(base64.b64decode(sealed)))
    except (ValueError, zlib.error):
        raise ValueError(
            "The packed text in this cell has been changed. Copy it from a fresh notebook."
        ) from None
    if content["version"] > VERSION:
        raise ValueError("This notebook needs a newer `helpers`: install the book again.")
    return content["exercises"]


@dataclass
class Exercise:
    """One exercise of a notebook."""

    number: str
    _parts: Mapping[str, str] = field(repr=False)

    def check(self, attempt: object) -> Feedback:
        """Say whether `attempt` is right."""
        return self._question.check(attempt)

    def solution(self) -> Markdown:
        """The worked solution."""
        absent = _("Exercise {number} has no solution.").format(number=self.number)
        return Markdown(self._parts.get("solution", absent))

    @cached_property
    def _question(self) -> Question:
        if "key" not in self._parts:
            raise ValueError(f"Exercise {self.number} has no check. Compare with its solution().")
        names: dict[str, Any] = {"__name__": "key"}  # the student's cannot reach these
        with contextlib.redirect_stdout(io.StringIO()):
            exec(self._parts["key"], names)
        return names[self._parts["variable"]]


class Exercises:
    """The exercises of a student's notebook, by number, each with `check` and `solution`.

    >>> exercises = Exercises(seal({"1.1": {"solution": "It is a half."}}))
    >>> exercises["1.1"].solution().data
    'It is a half.'
    """

    def __init__(self, sealed: str) -> None:
        self._all = {number: Exercise(number, parts) for number, parts in unseal(sealed).items()}

    def __getitem__(self, number: str) -> Exercise:
        if number not in self._all:
            raise LookupError(f"The exercises here are {', '.join(map(repr, self._all))}.")
        return self._all[number]

    def __repr__(self) -> str:
        return f"Exercises {', '.join(self._all)}"


def check_answer(attempt: object, sealed: str) -> Feedback:
    """Say whether `attempt` is right, by the key that a notebook's answer cell carries.

    >>> key = "from helpers.questions import *; q = NumberQuestion('q', 'It', answer=2, mistake=1)"
    >>> check_answer(2, seal({"1.1": {"key": key, "variable": "q"}}))
    ✓ Correct.
    """
    return _only_exercise(sealed).check(attempt)


def show_solution(sealed: str) -> Markdown:
    """The worked solution that a notebook's cell carries.

    >>> show_solution(seal({"1.1": {"solution": "It is a half."}})).data
    'It is a half.'
    """
    return _only_exercise(sealed).solution()


@cache
def _only_exercise(sealed: str) -> Exercise:
    ((number, parts),) = unseal(sealed).items()
    return Exercise(number, parts)
