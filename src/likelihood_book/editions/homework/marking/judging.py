"""The site's own judge, on what a student typed in a box."""

import re

from py_mini_racer import JSEvalException

from helpers.language import _
from helpers.questions.assets import as_the_site_does
from helpers.questions.question import is_blank
from likelihood_book.editions.homework.marking.results import Judgement, Verdict
from likelihood_book.editions.homework.week import Box

# What a spreadsheet makes of 1/2. The judge would take it for arithmetic, and find it wrong.
DATE = re.compile(
    r"(19|20)\d\d([-/])\d\d?\2\d\d?|\d\d?([-/])\d\d?\3(19|20)?\d\d|\d\d?-[A-Z][a-z]{2}"
)
NO_RANGES = "hasNoRanges"  # marks a formula whose symbols' ranges are unknown


class Judge:
    """A formula is the same for everyone, and so each way of typing it is judged once."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str, str], tuple[Box, Judgement]] = {}

    def __call__(self, text: str, box: Box | None) -> Judgement:
        if box is None or is_blank(text):
            return Judgement(Verdict.BLANK)
        key = text, box.asked, box.answer
        if key not in self._known or self._known[key][0] != box:
            self._known[key] = box, _judgement(text, box)
        return self._known[key][1]


def _judgement(text: str, box: Box) -> Judgement:
    try:
        found = as_the_site_does("mark", text, box.question)
    except JSEvalException:
        return Judgement(Verdict.UNREAD, doubt=_("It cannot be read."))
    reading = " | ".join(found["readings"])
    if "correct" not in found:
        return Judgement(Verdict.UNREAD, reading, found["message"])
    if found["correct"]:
        return Judgement(Verdict.RIGHT, reading)
    if DATE.fullmatch(text.strip()):
        return Judgement(Verdict.UNREAD, doubt=_("A spreadsheet may have made this into a date."))
    if NO_RANGES in box.question:
        doubt = _("It differs from the key, though perhaps not for the values that are allowed.")
        return Judgement(Verdict.UNREAD, reading, doubt)
    return Judgement(Verdict.WRONG, reading, is_the_mistake=found["isTheMistake"])
