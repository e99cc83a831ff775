"""A student's marks, from the judge's verdicts and the marker's entries."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from decimal import Decimal

from likelihood_book.editions.homework.marking.answer_file import Answer
from likelihood_book.editions.homework.marking.judging import Judge
from likelihood_book.editions.homework.marking.ledger import Entry, Item, Ledger, short_digest
from likelihood_book.editions.homework.marking.results import Judgement, Mark, Result, Verdict
from likelihood_book.editions.homework.week import Handout, SetPart


@dataclass(frozen=True)
class Line:
    """An item, with what the marker should see of it."""

    item: Item
    text: str
    by_the_judge: Decimal | None  # None for words, and for what it cannot read
    entry: Entry
    earlier: Entry | None  # what was entered for another answer, if nothing has been for this

    @property
    def is_for_marker(self) -> bool:
        return self.by_the_judge is None or self.item.points is None


class Scorer:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self._judge = ledger, Judge()
        self.lines: dict[tuple[str, str], list[Line]] = {}  # by student's key and label

    def result(self, handout: Handout) -> Result:
        key = handout.student.key
        answers = self.ledger.answers.get(key, {})
        marks = {
            label: self._mark(key, part, answers.get(label, Answer()))
            for label, part in handout.parts.items()
        }
        has_entries = any(
            line.entry != Entry() for label in marks for line in self.lines[key, label]
        )
        return Result(handout, marks, key in self.ledger.answers or has_entries)

    def _mark(self, key: str, part: SetPart, answer: Answer) -> Mark:
        judgement = self._judge(answer.box, part.box)
        lines = [
            self._line(key, part, kind, getattr(answer, kind), judgement) for kind in part.kinds
        ]
        self.lines[key, part.label] = lines
        return Mark(
            part,
            answer,
            judgement,
            points=sum((line.item.points or Decimal() for line in lines), Decimal()),
            is_pending=any(line.item.points is None for line in lines),
            is_overruled=any(
                line.entry.points not in (None, line.by_the_judge)
                for line in lines
                if line.item.kind == "box"
            ),
            comment="\n".join(line.entry.comment for line in lines if line.entry.comment),
        )

    def _line(self, key: str, part: SetPart, kind: str, text: str, judgement: Judgement) -> Line:
        if kind == "box" and part.box:
            most, right = part.box.points, part.box.answer
            judged = Decimal(most * (judgement.verdict == Verdict.RIGHT))
            by_the_judge = None if judgement.verdict == Verdict.UNREAD else judged
        else:
            most, right = part.rubric_points, ""
            by_the_judge = None if text.strip() else Decimal()
        item = Item(key, part.label, kind, short_digest([text.split(), right, most]), most, None)
        entries = self.ledger.entries.get(item.slot, {})
        entry = entries.get(item.answer, Entry())
        others = [each for each in entries.values() if each != Entry()]
        earlier = others[-1] if others and item.answer not in entries else None
        is_returned = earlier is not None and earlier.points is not None
        points = by_the_judge if entry.points is None and not is_returned else entry.points
        return Line(replace(item, points=points), text, by_the_judge, entry, earlier)


def note_shared_answers(results: list[Result]) -> None:
    """Find the wrong numbers, of three figures or more, that others gave and were right to."""
    givers: dict[tuple[str, str], tuple[str, ...]] = defaultdict(tuple)
    marks = [(result, label, mark) for result in results for label, mark in result.marks.items()]
    for result, label, mark in marks:
        is_number = mark.part.box and "symbols" not in mark.part.box.question
        figures = re.sub(r"\D", "", mark.judgement.reading).strip("0")
        if mark.judgement.verdict == Verdict.RIGHT and is_number and len(figures) >= 3:
            givers[label, mark.judgement.reading] += (result.handout.student.identifier,)
    for result, label, mark in marks:
        if mark.judgement.verdict == Verdict.WRONG and not mark.judgement.is_the_mistake:
            result.marks[label] = replace(mark, right_for=givers[label, mark.judgement.reading])
