"""The spreadsheets that marking writes: the marker's, the marks, and the gradebooks'."""

import csv
import html
import math
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import xlsxwriter
from markupsafe import Markup as Html

from helpers.language import _
from likelihood_book.editions.homework.marking.ledger import Ledger, Row
from likelihood_book.editions.homework.marking.results import Mark, Result, Results, Verdict, shown
from likelihood_book.editions.homework.marking.roll import canvas_id
from likelihood_book.editions.homework.marking.scoring import Line, Scorer
from likelihood_book.editions.homework.markup import Markup
from likelihood_book.editions.homework.spreadsheet import as_text
from likelihood_book.editions.homework.week import SetProblem
from likelihood_book.typesetting.plain import plain_formula

MARKING, MARKS = "marking.xlsx", "marks.csv"
MOODLE, CANVAS = "gradebook-moodle.csv", "gradebook-canvas.csv"
VERSION = 1
WIDTHS = {
    **{"question": 11, "identifier": 11, "name": 14, "asked": 30, "rubric": 45, "answer": 50},
    **{"verdict": 22, "out of": 8, "points": 8, "comment": 30, "code": 15},
}
MOODLE_ACCOUNTS = {"ID number": "idnumber", "Username": "username", "Email address": "emailaddress"}
UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]")
PLAIN = Markup(*[lambda latex: html.escape(plain_formula(latex))] * 2)


def write(folder: Path, results: Results, scorer: Scorer) -> None:
    _write_marking(folder / MARKING, results, scorer)
    headings = ["identifier", "name", *results.week.labels, "total", "status", "format", "code"]
    rows = (_marks(result, headings[2:-4], scorer) for result in results.students)
    _write_csv(folder / MARKS, [headings, *rows])
    _write_csv(folder / MOODLE, _for_moodle(results))
    _write_csv(folder / CANVAS, _for_canvas(results))


def _write_csv(file: Path, rows: Iterable[Sequence[str]]) -> None:
    with file.open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream).writerows(map(as_text, row) for row in rows)


def _marks(result: Result, labels: list[str], scorer: Scorer) -> list[str]:
    student, cells = result.handout.student, dict.fromkeys(labels, "")
    has_handed_in = student.key in scorer.ledger.answers
    for label, mark in result.marks.items():
        is_entered = any(line.entry.points is not None for line in scorer.lines[student.key, label])
        if mark.points or ((has_handed_in or is_entered) and not mark.is_pending):
            cells[label] = shown(mark.points)
    cells["total"] = shown(result.total)
    items = [line.item for label in result.marks for line in scorer.lines[student.key, label]]
    status = "marked" if result.has_answered else "absent"
    status = f"pending {' '.join(result.pending)}" if result.pending else status
    code = scorer.ledger.code_for(Row(items, cells))
    return [student.identifier, student.name, *cells.values(), status, str(VERSION), code]


def _for_moodle(results: Results) -> Iterable[list[str]]:
    listed = {name for result in results.students for name in result.handout.student.accounts}
    columns = {heading: name for heading, name in MOODLE_ACCOUNTS.items() if name in listed}
    yield ["identifier", "name", *columns, results.week.title]
    for result in results.students:
        student = result.handout.student
        accounts = (student.accounts.get(name, "") for name in columns.values())
        yield [student.identifier, student.name, *accounts, shown(result.total)]


def _for_canvas(results: Results) -> Iterable[list[str]]:
    """Canvas finds a student by ID, or else by SIS User ID, SIS Login ID or name."""
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", results.week.title]
    yield ["Points Possible", "", "", "", "", str(results.week.points)]
    for result in results.students:
        student = result.handout.student
        user = student.accounts.get("sisuserid", "" if canvas_id(student) else student.identifier)
        logins = map(student.accounts.get, ("sisloginid", "username", "emailaddress", "email"))
        login = next(filter(None, logins), "")
        yield [student.name, canvas_id(student), user, login, "", shown(result.total)]


def _write_marking(file: Path, results: Results, scorer: Scorer) -> None:
    """Question by question: first what only a marker can decide, and then all else."""
    rows = [
        (line, _marking_row(result, result.marks[label], line, scorer.ledger))
        for label in results.week.labels
        for result in results.students
        for line in scorer.lines.get((result.handout.student.key, label), [])
    ]
    order = {label: place for place, label in enumerate(results.week.labels)}
    rows.sort(
        key=lambda row: (not row[0].is_for_marker, order[row[0].item.label], row[0].item.kind)
    )
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet("marking")
        text = {"num_format": "@", "text_wrap": True, "valign": "top"}
        usual, to_fill = book.add_format(text), book.add_format(text | {"bg_color": "#FFF2CC"})
        for place, (heading, width) in enumerate(WIDTHS.items()):
            sheet.set_column(place, place, width, usual)
            sheet.write_string(0, place, heading, book.add_format({"bold": True}))
        for number, (line, cells) in enumerate(rows, 1):
            for place, cell in enumerate(cells):
                if cell:
                    sheet.write_string(number, place, UNPRINTABLE.sub("", cell))
            sheet.set_row(number, _height(cells))
            if line.item.points is None:
                sheet.write_blank(number, list(WIDTHS).index("points"), None, to_fill)
        sheet.freeze_panes(1, 2)
        sheet.autofilter(0, 0, len(rows), len(WIDTHS) - 1)


def _height(cells: list[str]) -> int:
    """In points, up to Excel's limit. LibreOffice would not fit a row to its text."""
    lines = (
        sum(math.ceil(1.1 * len(line.encode()) / width) or 1 for line in cell.split("\n"))
        for cell, width in zip(cells, WIDTHS.values(), strict=True)
    )
    return min(409, 15 * max(lines))


def _marking_row(result: Result, mark: Mark, line: Line, ledger: Ledger) -> list[str]:
    student, part, item = result.handout.student, mark.part, line.item
    if item.kind == "box" and part.box:
        question, asked, rubric = part.label, part.box.asked, part.box.answer
    else:
        question = f"{part.label} words" if part.box else part.label
        problem = next(each for each in result.handout.problems if part in each.parts)
        asked = _plain(_passage(problem, part.label))
        rubric = "\n".join(f"[{points}] {_plain(text)}" for points, text in part.rubric if text)
    points = "" if line.entry.points is None else shown(line.entry.points)
    code = ledger.code_for(Row([item], {"points": points, "comment": line.entry.comment}))
    return [
        *(question, student.identifier, student.name, asked, rubric, line.text),
        *(_verdict(mark, line), str(item.most), points, line.entry.comment, code),
    ]


def _passage(problem: SetProblem, label: str) -> str:
    place = ord(label[-1]) - ord("a") + 1 if label[-1].isalpha() else 0
    return "".join(problem.passages[place : place + 1])


@cache
def _plain(markdown: str) -> str:
    """As one line, with no TeX, and without the boxes and derivations that it shows."""
    return Html(PLAIN.html(re.sub(r"\{eval\}`\d+`", "", markdown))).striptags()


def _verdict(mark: Mark, line: Line) -> str:
    judgement, said = mark.judgement, []
    if line.item.kind == "words":
        said.append(_("To mark.") if line.by_the_judge is None else _("Blank."))
    else:
        words = {Verdict.RIGHT: _("Right."), Verdict.WRONG: _("Wrong."), Verdict.BLANK: _("Blank.")}
        said += [words.get(judgement.verdict, _("To mark.")), judgement.doubt]
        if judgement.reading not in ("", line.text):
            said.append(_("Read as {reading}.").format(reading=judgement.reading))
        if judgement.is_the_mistake and mark.part.box:
            said.append(mark.part.box.why)
    if line.earlier:
        points = "–" if line.earlier.points is None else shown(line.earlier.points)
        changed = _("This has changed since it was marked. Points then: {points}.")
        said += [changed.format(points=points), line.earlier.comment]
    return " ".join(filter(None, said))
