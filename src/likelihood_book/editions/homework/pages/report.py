"""The lecturer's report: what to return to, the spread of the totals, and what is left to do."""

import math
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from decimal import Decimal

from likelihood_book.editions.homework.marking.results import Mark, Result, Results, Verdict, shown
from likelihood_book.editions.homework.pages.screen import Screen

MOST_BARS = 11


@dataclass
class Tally:
    """One part, over those who answered the week."""

    label: str
    title: str  # of its problem
    marks: list[Mark] = field(default_factory=list)

    @property
    def outcomes(self) -> Counter[str]:
        return Counter(_outcome(mark) for mark in self.marks if mark.part.box)

    @property
    def share_right(self) -> float | None:
        """Of the boxes that have a verdict."""
        decided = self.outcomes.total() - self.outcomes["marker"]
        return self.outcomes["right"] / decided if decided else None

    @property
    def pending(self) -> int:
        return sum(mark.is_pending for mark in self.marks)

    @property
    def share_of_points(self) -> float:
        earned, possible = (sum(m.points for m in self.marks), self.marks[0].part.points)
        return float(earned) / (possible * len(self.marks))

    @property
    def why(self) -> str:
        """The commonest wording, since it may hold a student's own numbers."""
        boxes = (mark.part.box for mark in self.marks if _outcome(mark) == "mistake")
        return statistics.mode(box.why for box in boxes if box)


def _outcome(mark: Mark) -> str:
    if mark.is_overruled or mark.judgement.verdict == Verdict.UNREAD:
        return "marker"
    return "mistake" if mark.judgement.is_the_mistake else mark.judgement.verdict.value


def tallies(students: list[Result]) -> list[Tally]:
    found: dict[str, Tally] = {}
    for result in students:
        for problem in result.handout.problems:
            for part in problem.parts:
                new = Tally(part.label, problem.title or problem.name)
                found.setdefault(part.label, new).marks.append(result.marks[part.label])
    return list(found.values())


def spread(totals: list[Decimal], possible: int) -> list[tuple[int, int]]:
    """Equal bands from 0 to `possible`: where each begins, and how many totals it holds."""
    width = math.ceil((possible + 1) / MOST_BARS)
    counts = Counter(int(total // width) * width for total in totals)
    return [(start, counts[start]) for start in range(0, possible + 1, width)]


def page(results: Results, screen: Screen) -> str:
    present = [result for result in results.students if result.has_answered]
    parts, totals = tallies(present), [result.total for result in present]
    boxes = [part for part in parts if part.outcomes]
    # Until all are marked, the blank answers, which need no marker, would drag a part down.
    in_words = [part for part in parts if part.marks[0].part.rubric and not part.pending]
    mistakes = [part for part in parts if part.outcomes["mistake"]]
    matches = defaultdict(list)
    for result in present:
        for label, mark in result.marks.items():
            if mark.right_for:
                matches[result.handout.student].append((label, mark.right_for))
    return screen.page(
        "report.html",
        title=results.week.title,
        notes=results.notes,
        students=results.students,
        present=present,
        possible=results.week.points,
        shown=shown,
        mean=shown(round(statistics.mean(totals), 1)) if totals else "",
        median=shown(statistics.median(totals)) if totals else "",
        bands=spread(totals, results.week.points),
        pending=[part for part in parts if part.pending],
        boxes=sorted(boxes, key=lambda part: (part.share_right is None, part.share_right)),
        in_words=sorted(in_words, key=lambda part: part.share_of_points),
        mistakes=sorted(mistakes, key=lambda part: -part.outcomes["mistake"]),
        matches=matches,
    )
