"""What marking finds. The marks, the feedback and the lecturer's report are written from this."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum

from likelihood_book.editions.homework.marking.answer_file import Answer
from likelihood_book.editions.homework.week import Handout, SetPart, Week


class Verdict(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    BLANK = "blank"
    UNREAD = "unread"  # neither right nor wrong, until the marker decides


@dataclass(frozen=True)
class Judgement:
    """What the judge makes of the text in a box."""

    verdict: Verdict
    reading: str = ""  # as plain text, such as "1/2 = 0.5"
    doubt: str = ""  # why it is unread
    is_the_mistake: bool = False  # the one that `Box.why` explains


@dataclass(frozen=True)
class Mark:
    """One student's result for one part."""

    part: SetPart
    answer: Answer
    judgement: Judgement  # blank if the part has no box
    points: Decimal  # so far, for the box and the words together
    is_pending: bool = False  # the marker has yet to decide on some of it
    is_overruled: bool = False  # the points do not follow from the judgement, but from the marker
    comment: str = ""
    right_for: tuple[str, ...] = ()  # identifiers of those whose right answer this wrong one is


@dataclass(frozen=True)
class Result:
    handout: Handout
    marks: dict[str, Mark]  # by label, for every part
    has_answered: bool  # they handed something in, or the marker gave them points

    @property
    def total(self) -> Decimal:
        return sum((mark.points for mark in self.marks.values()), Decimal())

    @property
    def pending(self) -> list[str]:
        return [label for label, mark in self.marks.items() if mark.is_pending]


@dataclass(frozen=True)
class Results:
    week: Week
    students: list[Result]  # all, in the order of the class list
    notes: list[str] = field(default_factory=list)  # on files left out and the like, in English


def shown(points: Decimal) -> str:
    """Points as every file and page gives them: 2, 1.5 or 0.25, and never rounded."""
    return f"{points.normalize():f}"
