"""What the questions whose answers are typed have in common: the grammar, and a box on the site."""

import html
import json
import re
from abc import abstractmethod
from typing import Any

from helpers.language import _
from helpers.questions.assets import as_the_site_does
from helpers.questions.question import Feedback, Question

# In ordinary quotes, Python turns the start of \frac, \bar or \times into a control character.
_SWALLOWED = re.compile(r"[\a\b\f\v]|\t(?=imes|heta|a[un]|ilde|ext|frac)|\r(?=ight|ho)|\n(?=u\b)")
_LETTERS = dict(zip("\a\b\f\v\t\r\n", "abfvtrn", strict=True))


class TypedQuestion(Question):
    """A question that `runtime/judge.js` can mark."""

    @abstractmethod
    def for_script(self) -> dict[str, Any]:
        """The `Question` of `runtime/words.js`."""

    def _run(self, action: str, text: str) -> dict[str, Any]:
        text = _SWALLOWED.sub(lambda control: "\\" + _LETTERS[control[0]], text)
        return as_the_site_does(action, text, self.for_script())

    def _judge(self, text: str) -> Feedback:
        verdict = self._run("judge", text)
        return Feedback(verdict.get("correct", False), verdict["message"], "correct" in verdict)

    def _box(self, kind: str, unit: str = "") -> str:
        # Single quotes round the JSON spare it an entity for each of its own.
        data = json.dumps(self.for_script(), ensure_ascii=False, separators=(",", ":"))
        data = html.escape(data, quote=False).replace("'", "&#39;")
        check = html.escape(_("Check"))
        # The input sits inside its label, so that it needs no id that is unique on the page.
        return (
            f"<form class=\"answer-box answer-{kind}\" data-question='{data}'>"
            f'<label><span class="answer-task">{html.escape(self._task())}</span>'
            '<input type="text" autocomplete="off" autocapitalize="off" autocorrect="off"'
            ' spellcheck="false">'
            f"{unit and f'<span>{html.escape(unit)}</span>'}</label>"
            f'<button type="submit" disabled>{check}</button>'
            '<p class="answer-reading"></p><p class="answer-result" aria-live="polite"></p>'
            "</form>"
        )
