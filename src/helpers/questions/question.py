"""What the three kinds of question have in common."""

import html
import re
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

from helpers.display import Displayed
from helpers.language import N_, _, filled

HOW_TO_CHECK = N_("{task}. Check your answer with {call}.")


def in_the_notebook() -> str:
    """The notebooks' edition turns this into links."""
    note = _("This chapter’s notebook can check your answer.")
    return f'<p class="answer-note">{html.escape(note)}</p>'


@dataclass(frozen=True, repr=False)
class Feedback:
    """What a check says. It is true when the answer is right, and never holds the answer.

    An attempt that is blank, or cannot be read, is not `marked`: it is neither right nor wrong.

    >>> feedback = Feedback(False, "Not yet.")
    >>> feedback, bool(feedback)
    (✗ Not yet., False)
    """

    correct: bool
    message: str
    marked: bool = True

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        sign = "✓" if self.correct else "✗" if self.marked else "○"
        return f"{sign} {self.message}"


def not_marked(message: str) -> Feedback:
    return Feedback(False, message, marked=False)


def correct() -> Feedback:
    return Feedback(True, _("Correct."))


def unanswered() -> Feedback:
    return not_marked(_("You have not answered yet."))


def is_blank(attempt: object) -> bool:
    """Whether it is nothing, or still the three dots of a stub."""
    return attempt is ... or (isinstance(attempt, str) and attempt.strip() in {"", "..."})


class Question(Displayed):
    """An exercise's self-check, with its right `answer` and one plausible `mistake`.

    `name` is the variable that holds the question, so that the notebook can say what to call.
    `prompt` is plain text. So is `why`, which is said to a student who makes the mistake, and must
    not give the answer away.

    >>> from helpers.questions import NumberQuestion
    >>> half = NumberQuestion("half", "The probability of heads", answer=0.5, mistake=1)
    >>> isinstance(half, Question), half.check(half.answer)
    (True, ✓ Correct.)
    """

    answer: Any
    mistake: Any

    def __init__(self, name: str, prompt: str, why: str = "") -> None:
        if not name.isidentifier():
            raise ValueError(f"A question's name is that of its variable, and {name!r} cannot be.")
        for part, text in {"prompt": prompt, "why": why}.items():
            if re.search(r"\$.+\$", text):
                raise ValueError(f"The {part} of {name} is plain text: write σ², and not TeX.")
        self.name, self.why = name, why
        self.prompt = prompt.rstrip(".。")

    @abstractmethod
    def check(self, attempt: Any) -> Feedback:
        """Say whether `attempt` is right."""

    @abstractmethod
    def _task(self) -> str:
        """The prompt, with the form that the answer should take."""

    @abstractmethod
    def _call(self) -> str:
        """The line of Python that checks an answer."""

    def _stub(self) -> tuple[str, str]:
        """The name that a student's answer takes, and the code that they fill in."""
        return "answer", "answer = ..."

    def for_book(self) -> dict[str, Any]:
        attempt, stub = self._stub()
        return {
            "kind": "question",
            "html": in_the_notebook(),
            "variable": self.name,
            "task": self._task(),
            "attempt": attempt,
            "stub": stub,
        }

    def for_notebook(self) -> dict[str, Any]:
        call = f"<code>{html.escape(self._call())}</code>"
        words = filled(_(HOW_TO_CHECK), html.escape, task=html.escape(self._task()), call=call)
        return {
            "text/html": f"<p>{words}</p>",
            "text/plain": repr(self),
        }

    def __repr__(self) -> str:
        return _(HOW_TO_CHECK).format(task=self._task(), call=self._call())

    def _require_a_fair_check(self) -> None:
        if not (feedback := self.check(self.answer)):
            raise ValueError(f"{self.name} refuses its own answer: {feedback.message}")
        if self.check(self.mistake):
            raise ValueError(f"{self.name} cannot tell its mistake from its answer.")
