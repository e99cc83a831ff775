"""How long a class takes to mark, and how that grows with the class."""

import os
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from built_book import ROOT, build
from simulated_class import set_week, simulate

from likelihood_book.editions.homework import source, week
from likelihood_book.editions.homework.students import Student

SMALL, CLASS = 20, 200


def seconds_for(record: week.Week, count: int, folder: Path) -> tuple[float, float]:
    """By the clock, and of all the processors."""
    record = replace(record, handouts=record.handouts[:count])
    week.write(folder / week.FILE, record)
    simulate(record, folder / f"answers-{count}")
    start, before = time.perf_counter(), os.times()
    build("mark", folder, folder / f"answers-{count}", "--out", folder / f"marked-{count}")
    after = os.times()
    spent = after.children_user + after.children_system
    return time.perf_counter() - start, spent - before.children_user - before.children_system


def report() -> None:
    students = [Student(f"{number:03}") for number in range(1, CLASS + 1)]
    with TemporaryDirectory() as directory:
        record = set_week(Path(directory), students, source.select(ROOT, ["02", "03"]))
        times = {count: seconds_for(record, count, Path(directory)) for count in (SMALL, CLASS)}
    for count, (clock, processors) in times.items():
        what = f"{len(record.labels)} parts for a class of {count}"
        print(f"Marking {what}: {clock:.0f} s, {processors:.0f} CPU s.")
    print(f"Ten times the answers cost {times[CLASS][1] / times[SMALL][1]:.1f} times as much.")
