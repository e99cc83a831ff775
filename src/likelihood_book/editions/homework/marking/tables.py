"""A form tool's table, with a row for each submission and a column for each question."""

import csv
import re
from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from unicodedata import normalize

import dateutil.parser

from helpers.inputs.grid import Rows, read_grid
from helpers.inputs.layout import plain, quoted
from helpers.inputs.spelling import is_date
from likelihood_book.editions.homework import students
from likelihood_book.editions.homework.marking.answer_file import Answer
from likelihood_book.editions.homework.marking.roll import Roll, Submission
from likelihood_book.editions.homework.students import Hints
from likelihood_book.editions.homework.week import Week

Columns = dict[tuple[str, str], int]  # the place of each, by a part's label and "box" or "words"

QUESTION = re.compile(
    r"(?:q|question|problem|part|問題?)?[\s.]*0?(\d+)(?:[\s._\-(]*([a-z])(?![a-z\d]))?(?![a-z\d])(.*)",
    re.DOTALL,
)
IN_WORDS = re.compile(r"[\W_]*(in )?words\s*([^\w\s]|$)")
QUIZ_RESULT = re.compile(r"\[(score|feedback|スコア|フィードバック)\]$")  # Google's own columns
IDENTIFYING = re.compile(r"\bid\b|identifi|student ?n|number|user|login|mail|番号|メール|matrikel")
STUDENTS_OWN = re.compile("student|identifier|学籍|学生|matrikel")
EMAIL = {"email", "emailaddress", "メールアドレス", "メール", "emailadresse"}
EMAIL |= {"username", "ユーザー名"}  # Google Forms, for the address that it has verified
KNOWN = {*students.IDENTIFIERS, *students.FULL_NAMES, *EMAIL}
TIME = re.compile(r"time|date|submitted|zeit|タイム|時刻|日時")
# Google Forms in Japanese writes "2027/04/19 1:05:18 午後 GMT+9".
CLOCK_WORDS = {"午前": " AM ", "午後": " PM ", "年": "/", "月": "/", "日": " "}


def read(file: Path, week: Week, roll: Roll, hints: Hints) -> tuple[list[Submission], list[str]]:
    csv.field_size_limit(students.MOST_BYTES)  # so that one long answer does not stop the class
    rows = read_grid(file, encoding=hints.encoding, most_bytes=students.MOST_BYTES).rows
    wanted = _wanted(week)
    top = next((n for n in islice(rows, students.LAST_HEADING_ROW) if _heads(rows[n], wanted)), 0)
    if not top:
        raise ValueError(f"no column is headed as a question is, such as {week.labels[0]}")
    if top == max(rows):
        raise ValueError("it has headings and no answers")
    heading = hints.id_column or _identifying(rows, top, wanted, roll)
    listing = students.read_listing(file, Hints(heading, (heading,), hints.encoding), top)
    columns = _columns(listing.headings, wanted)
    others = {k: plain(h) for k, h in enumerate(listing.headings) if k not in columns.values()}
    emails = [k for k, name in others.items() if name in EMAIL]
    clocks = [k for k, name in others.items() if TIME.search(name)]
    times = _times({n: row[clocks[-1]] for n, row in listing.cells.items()}) if clocks else {}
    found = []
    for number, row in listing.cells.items():
        cells = {column: row[place] for column, place in columns.items()}
        answers = {
            label: Answer(cells.get((label, "box"), ""), cells.get((label, "words"), ""))
            for label, _kind in columns
        }
        senders = [sender for k in emails if (sender := roll.find(row[k]))] or None
        place, identifier = f"{file}, row {number}", listing.students[number].identifier
        found.append(Submission(place, identifier, answers, times.get(number, ()), senders))
    notes = [f"Students are told apart by {heading!r}.", *listing.notes]
    if absent := [_heading(column, wanted) for column in wanted if column not in columns]:
        notes.append(f"These have no column, and score nothing: {', '.join(absent)}.")
    return found, notes


def _wanted(week: Week) -> list[tuple[str, str]]:
    parts = (part for handout in week.handouts for part in handout.parts.values())
    return list(dict.fromkeys((part.label, kind) for part in parts for kind in part.kinds))


def _heading(column: tuple[str, str], wanted: list[tuple[str, str]]) -> str:
    label, kind = column
    return f"{label} words" if kind == "words" and (label, "box") in wanted else label


def _column(heading: str, wanted: list[tuple[str, str]]) -> tuple[str, str] | None:
    text = normalize("NFKC", heading).casefold().strip()
    if not (found := QUESTION.fullmatch(text)) or QUIZ_RESULT.search(text):
        return None
    kinds = ["words"] if IN_WORDS.match(found[3]) else ["box", "words"]
    choices = ((label, kind) for label in (found[1] + (found[2] or ""), found[1]) for kind in kinds)
    return next((choice for choice in choices if choice in wanted), None)


def _heads(row: list[str], wanted: list[tuple[str, str]]) -> bool:
    return sum(map(bool, row)) > 1 and any(_column(cell, wanted) for cell in row)


def _columns(headings: list[str], wanted: list[tuple[str, str]]) -> Columns:
    columns: Columns = {}
    for place, heading in enumerate(headings):
        if (column := _column(heading, wanted)) and columns.setdefault(column, place) != place:
            raise ValueError(
                f"{quoted([headings[columns[column]], heading])} both head {column[0]}. Rename "
                f"one; if it is the part's answer in words, call it '{column[0]} words'"
            )
    return columns


def _identifying(rows: Rows, top: int, wanted: list[tuple[str, str]], roll: Roll) -> str:
    """The heading of the column that finds the most students. An address is the last choice."""
    body = [row for number, row in rows.items() if number > top]
    # Microsoft Forms numbers its rows under ID, before the times of starting and finishing.
    is_numbered = all(len(row) > 2 and all(map(is_date, row[1:3])) for row in body[:3])
    scores = {}
    for place, heading in enumerate(rows[top]):
        name = plain(heading)
        is_likely = name in KNOWN or IDENTIFYING.search(heading.casefold())
        is_counter = is_numbered and (place, name) == (0, "id")
        if is_likely and not is_counter and not _column(heading, wanted):
            found = {roll.find(row[place]) for row in body if place < len(row)} - {None}
            # A seat's or a response's number may find as many, in a class numbered from 1.
            weight = 2 if STUDENTS_OWN.search(name) else 1
            scores[heading] = weight * len(found), name not in EMAIL, name != "id"
    if not scores:
        raise ValueError(f"none of {quoted(rows[top], 8)} identifies a student; give --id-column")
    return max(scores, key=lambda heading: scores[heading])


def _times(cells: dict[int, str]) -> dict[int, tuple[datetime, ...]]:
    """Each reading that the column allows, in this computer's time zone."""
    starts = [re.match(r"(\d\d?)\D(\d\d?)\D", cell) for cell in cells.values()]
    pairs = [(int(start[1]), int(start[2])) for start in starts if start]
    day_first = [False] * all(first <= 12 for first, _second in pairs)
    day_first += [True] * (bool(pairs) and all(second <= 12 for _first, second in pairs))
    times = {}
    for number, cell in cells.items():
        with suppress(ValueError, OverflowError, OSError):
            text = re.sub(r"(午[前後]) ?([\d:]+)", r"\2\1", cell[:40])
            text = re.sub("|".join(CLOCK_WORDS), lambda word: CLOCK_WORDS[word[0]], text)
            readings = (dateutil.parser.parse(text, dayfirst=d, ignoretz=True) for d in day_first)
            times[number] = tuple(reading.astimezone() for reading in readings)
    return times
