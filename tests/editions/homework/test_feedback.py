"""The feedback pages and the report that `mark` writes, for a class whose marks are known."""

import json
import re
import zipfile
from dataclasses import replace
from decimal import Decimal

import openpyxl
import pytest
from bs4 import BeautifulSoup
from forms import HOSTILE, PHONE, faults, week_of

from likelihood_book.build.marking import mark
from likelihood_book.editions.homework import week as record
from likelihood_book.editions.homework.pages.report import spread
from likelihood_book.editions.homework.students import Hints, Student

NAMES = ["Right", "Mistaken", "Garbled", "Copier", "Absent"]


def egg_of(handout):
    return int(re.search(r"weighs (\d+) g", handout.problems[0].passages[0])[1])


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    students = (Student(f"s{number}", name) for number, name in enumerate(NAMES))
    return week_of(tmp_path_factory.mktemp("week"), *students)


def marked(week, folder):
    """Each student's answers are in a folder of Moodle's, numbered from 70."""
    eggs = list(map(egg_of, week.handouts))
    answers = [
        {"1a": {"box": f"37*{eggs[0]}"}, "1b": {"box": "ybar n"}},
        {"1a": {"box": str(eggs[1])}, "1b": {"box": "ybar"}, "1c": {"words": HOSTILE}},
        {"1a": {"box": HOSTILE}, "1b": {"box": "ybar"}},
        {"1a": {"box": f"37*{eggs[0]}"}},
    ]
    record.write(folder / "week.json", week)
    with zipfile.ZipFile(folder / "moodle.zip", "w") as archive:
        for number, given in enumerate(answers):
            file = {"format": 1, "week": week.code, "identifier": f"s{number}", "answers": given}
            place = f"{NAMES[number]}_{70 + number}_assignsubmission_file/x_99_assignsubmission_"
            archive.writestr(place, json.dumps(file | {"saved": "2027-01-01T00:00:00Z"}))
        archive.writestr("<img src=x>.pdf", "%PDF")
    mark(folder, [folder / "moodle.zip"], Hints(), folder / "out")
    return folder / "out"


@pytest.fixture(scope="module")
def out(week, tmp_path_factory):
    return marked(week, tmp_path_factory.mktemp("marking"))


def texts(file, selector):
    page = BeautifulSoup(file.read_text("utf-8"), "html.parser")
    for drawn in page.select(".katex-html"):
        drawn.decompose()
    return [" ".join(found.get_text(" ").split()) for found in page.select(selector)]


def test_feedback_has_the_students_own_answers_points_and_solution(week, out):
    assert len(list((out / "feedback").iterdir())) == 4
    right, mistaken = (out / "feedback" / f"s{n} {NAMES[n]}.html" for n in (0, 1))
    first, second = map(egg_of, week.handouts[:2])
    assert texts(right, ".total, h3") == ["Points: 3 of 8", "1a 2 of 2", "1b 1 of 4", "1c 0 of 2"]
    assert texts(right, "dd")[:2] == [f"37*{first}", f"37*{first} = {37 * first}"]
    assert texts(mistaken, ".total, .notice") == [
        "Points: 0 of 8 so far",
        "Still to be marked: 1c.",
    ]
    assert texts(mistaken, ".verdict")[0] == "✗ Not right."
    assert texts(mistaken, "dd")[3] == "That forgets the others."
    solutions = texts(mistaken, ".solution")
    assert solutions[0] == f"Solution Evidently it is {37 * second} ."
    assert "multiply out" in solutions[2]
    assert "forgets" not in right.read_text("utf-8")


def test_feedback_says_nothing_of_any_other_student(out):
    for number, name in enumerate(NAMES[:4]):
        (text,) = texts(out / "feedback" / f"s{number} {name}.html", "main")
        assert re.findall(r"\bs\d\b", text) == [f"s{number}"]


def test_the_report_puts_the_worst_first_and_names_what_is_left(out):
    report = out / "report.html"
    assert texts(report, ".total") == ["Answered: 4 of 5. Mean 0.8 and median 0, out of 8."]
    assert texts(report, ".heading") == ["1b Eggs 25% right", "1a Eggs 33% right"]
    assert texts(report, ".tally .key")[0] == "Right 1 Likely mistake 2 Blank 1"
    assert texts(report, "tr")[1:3] == ["1b 2 That forgets n.", "1a 1 That forgets the others."]
    assert texts(report, ".notice")[0].endswith("1a (1) · 1c (1)")
    assert texts(report, "tr")[4] == "1b Eggs 6%"
    refused, copied, absent = texts(report, "li")
    assert "<img src=x>.pdf" in refused
    assert (copied, absent) == ("s3 Copier · 1a (s0)", "s4 Absent")


@pytest.mark.parametrize("possible", [1, 8, 10, 11, 48, 100])
def test_every_total_is_in_one_band(possible):
    totals = [Decimal(halves) / 2 for halves in range(2 * possible + 1)]
    bands = spread(totals, possible)
    ends = [start for start, _ in bands[1:]] + [possible + 1]
    for (start, count), end in zip(bands, ends, strict=True):
        assert count == sum(start <= total < end for total in totals)
    assert sum(count for _, count in bands) == len(totals)


def test_the_markers_word_reaches_the_student_and_goes_back_to_moodle(week, tmp_path):
    out = marked(week, tmp_path)
    book = openpyxl.load_workbook(out / "marking.xlsx")
    headings, *rows = book.active.rows
    for row in rows:
        cells = {heading.value: cell for heading, cell in zip(headings, row, strict=True)}
        if cells["answer"].value == HOSTILE:
            cells["points"].value, cells["comment"].value = 1.5, HOSTILE
    book.save(out / "marking.xlsx")
    mark(tmp_path, [], Hints(), out)
    garbled = out / "feedback" / "s2 Garbled.html"
    assert texts(garbled, ".total, .notice") == ["Points: 1.5 of 8"]
    assert texts(garbled, ".verdict")[0] == "The marker decided what this answer earns."
    assert texts(garbled, ".comment .typed") == [HOSTILE]
    assert "<img src=x>.pdf" in texts(out / "report.html", "li")[0]
    with zipfile.ZipFile(out / "moodle-feedback.zip") as archive:
        # As Moodle's importer cuts a name: anything, participant, plugin's type, plugin, file.
        returned = {
            tuple(name.split("_", 4)[1:]): archive.read(name) for name in archive.namelist()
        }
    assert len(returned) == 4
    assert returned["72", "assignsubmission", "file", "feedback.html"] == garbled.read_bytes()


def test_a_week_with_no_text_has_feedback_without_solutions(week, tmp_path):
    """As key.csv tells of it: a problem's name, and those parts that have a box."""
    (problem,) = week.handouts[0].problems
    boxes = [replace(part, rubric=[]) for part in problem.parts[1:2]]
    bare = [replace(each, problems=[record.SetProblem("01-eggs", boxes)]) for each in week.handouts]
    record.write(tmp_path / "week.json", replace(week, handouts=bare))
    (tmp_path / "table.csv").write_text("ID,1b\ns0,ybar\n")
    mark(tmp_path, [tmp_path / "table.csv"], Hints(), tmp_path / "out")
    page = tmp_path / "out" / "feedback" / "s0 Right.html"
    assert texts(page, "h2, h3, .solution") == ["Problem 1", "1b 0 of 1"]
    assert texts(page, "dd")[-2:] == ["n*ybar", "That forgets n."]
    assert not (tmp_path / "out" / "moodle-feedback.zip").exists()


def test_the_pages_fit_a_phone_and_a_students_text_stays_text(out, new_page):
    page = new_page(**PHONE)
    for name in ("report.html", "feedback/s1 Mistaken.html", "feedback/s2 Garbled.html"):
        page.goto((out / name).as_uri())
        assert not page.locator("img, script, .typed .katex").count()
        assert not faults(page)
        assert "report" in name or HOSTILE in page.locator(".typed").all_text_contents()
        policy = page.locator("meta[http-equiv]").get_attribute("content")
        assert policy.startswith("default-src 'none';") and "script" not in policy
