"""From what students hand in to the gradebook, by way of the marker."""

import csv
import re
import shutil
import zipfile
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
from simulated_class import answer_file, rows_of, set_week, simulate

from likelihood_book.build.marking import mark
from likelihood_book.editions.homework import week
from likelihood_book.editions.homework.marking.submissions import Collection
from likelihood_book.editions.homework.paper import Sheet
from likelihood_book.editions.homework.problem import Problem
from likelihood_book.editions.homework.recording import on_paper
from likelihood_book.editions.homework.students import Hints, Student, enrol
from likelihood_book.project.errors import BookError

CANVAS_LIST = """Student,ID,SIS User ID,SIS Login ID,Section
Points Possible,,,,
"Lovelace, Ada",007,s7,ada@example.org,A
"Müller, Jürgen",2,s2,jm@example.org,A
=Fisher,3,s3,rf@example.org,A
"""
WORDS = {"1b": {"box": "n/s", "words": "=1+1"}, "1c": {"words": "<b>1/2</b>"}}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("week")
    (folder / "class.csv").write_text(CANVAS_LIST, "utf-8")
    return folder, set_week(folder, enrol(str(folder / "class.csv"), Hints())[0])


@pytest.fixture
def desk(course, tmp_path, capsys):
    return Desk(*course, tmp_path, capsys)


class Desk:
    def __init__(self, set_in, record, folder, capsys):
        self.week, self.record, self.folder, self.capsys = set_in, record, folder, capsys
        self.out = folder / "marked"
        statements = {h.student.identifier: h.problems[0].passages[1] for h in record.handouts}
        self.right = {k: str(-int(re.search(r"\d{4}", s)[0]) / 8) for k, s in statements.items()}

    def file(self, name, content):
        (path := self.folder / name).parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def zip(self, members, **options):
        with zipfile.ZipFile(self.folder / "all.zip", "w", **options) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return self.folder / "all.zip"

    def collect(self, *paths):
        """What each student put in 1a, and the notes."""
        collection = Collection(self.record, Hints())
        for path in paths:
            collection.add(path)
        found = {key: answers["1a"].box for key, answers in collection.chosen({}).items()}
        return found, "\n".join(collection.notes)

    def mark(self, *paths):
        mark(self.week, list(paths), Hints(), self.out)
        self.said = self.capsys.readouterr().out
        rows = rows_of(self.out / "marks.csv")
        columns = ("1a", "1b", "1c", "total", "status")
        return {row["identifier"]: ",".join(row[c] for c in columns) for row in rows}

    def mark_ada(self, **changes):
        answers = {"1a": self.right["007"]} | WORDS | changes
        return self.mark(self.file("ada.json", answer_file("007", answers)))["007"]

    def sheet(self):
        headings, *rows = openpyxl.load_workbook(self.out / "marking.xlsx").active.values
        return [dict(zip(headings, row, strict=True)) for row in rows]

    def enter(self, question, points, comment=None, who="007"):
        book = openpyxl.load_workbook(self.out / "marking.xlsx")
        (row,) = (r for r in book.active if (r[0].value, r[1].value) == (question, who))
        row[8].value, row[9].value = points, comment
        book.save(self.out / "marking.xlsx")

    def save_as_csv(self, name, rows, encoding="cp1252"):
        """As Excel does where decimals have commas."""
        with (self.out / name).open("w", encoding=encoding, errors="replace", newline="") as stream:
            table = csv.DictWriter(stream, list(rows[0]), delimiter=";")
            table.writeheader()
            table.writerows(r | {"identifier": r["identifier"].lstrip("0")} for r in rows[::-1])

    def edit_marks(self, who, cells):
        rows = rows_of(self.out / "marks.csv")
        self.save_as_csv("marks.csv", [r | cells if r["identifier"] == who else r for r in rows])


def test_a_simulated_class_gets_its_true_marks(tmp_path):
    record = set_week(tmp_path / "week", [Student(f"{n:03}") for n in range(1, 41)])
    truth = simulate(record, tmp_path / "answers")
    (tmp_path / "answers" / "040.json").unlink()
    mark(tmp_path / "week", [tmp_path / "answers"], Hints(), out := tmp_path / "out")
    *present, absent = rows = rows_of(out / "marks.csv")
    assert {truth[row["identifier"]]["1a"] for row in present} == {0, 2, None}
    for row in present:
        points = truth[row["identifier"]]
        assert row["1a"] == {0: "0", 2: "2", None: ""}[points["1a"]]
        assert row["1b"] == ("1" if points["1b"] else "")
        assert row["status"] == f"pending {'1a ' * (points['1a'] is None)}1b 1c"
        assert Decimal(row["total"]) == sum(filter(None, points.values()))
    assert (absent["total"], absent["status"], absent["format"]) == ("0", "absent", "1")
    totals = [row["total"] for row in rows]
    assert [row["Week 4"] for row in rows_of(out / "gradebook-moodle.csv")] == totals
    assert [row["Week 4"] for row in rows_of(out / "gradebook-canvas.csv")] == ["8", *totals]
    assert len(list((out / "feedback").iterdir())) == 39
    assert "Mind the sign." in (out / "report.html").read_text("utf-8")


def test_a_copied_number_is_wrong_and_the_report_notes_it(desk):
    right = desk.right["007"]
    marks = desk.mark(desk.file("form.csv", f"ID,1a\n7,{right}\n2,{right}"))
    assert (marks["007"], marks["2"]) == ("2,0,0,2,marked", "0,0,0,0,marked")
    assert re.search(r"Müller.*\s*.*1a.*007", (desk.out / "report.html").read_text("utf-8"))


def test_the_marker_enters_points_and_overrules_and_no_run_loses_them(desk):
    assert desk.mark_ada() == "2,1,,3,pending 1b 1c"
    first, second, *_rest = desk.sheet()
    assert (first["question"], first["answer"]) == ("1b words", "=1+1")
    assert (second["rubric"], second["answer"]) == ("[3] Explains σ².", "<b>1/2</b>")
    assert second["asked"] == "Explain why ŷ < a/(b + 1)."
    assert b"<f>" not in zipfile.ZipFile(desk.out / "marking.xlsx").read("xl/worksheets/sheet1.xml")
    desk.enter("1b words", 0.1)
    desk.enter("1c", "0,2", "Say <i>more</i>.")
    desk.enter("1a", 0)
    expected = "0,1.1,0.2,1.3,marked"
    assert desk.mark_ada() == expected
    assert "Nothing is pending" in desk.said
    (page,) = (desk.out / "feedback").iterdir()
    assert "Say &lt;i&gt;more" in page.read_text("utf-8")
    assert desk.mark(desk.file("late.json", answer_file("2", {})))["007"] == expected
    assert "keep their answers from an earlier run: 007" in desk.said
    (desk.out / "marking.xlsx").unlink()
    assert desk.mark()["007"] == expected
    assert list(rows_of(desk.out / "gradebook-canvas.csv")[1].values()) == [
        *("Lovelace, Ada", "007", "s7", "ada@example.org", "", "1.3")
    ]
    assert rows_of(desk.out / "marks.csv")[2]["name"] == "'=Fisher"

    assert desk.mark_ada(**{"1c": {"words": "Other"}, "1a": "5"}) == ",1.1,,1.1,pending 1a 1c"
    assert any("Points then: 0.2. Say" in row["verdict"] for row in desk.sheet())
    assert desk.mark_ada() == expected
    desk.enter("1a", None)
    assert desk.mark()["007"] == "2,1.1,0.2,3.3,marked"


def test_the_zip_given_again_does_not_undo_a_later_submission(desk):
    first = answer_file("007", {"1a": "1"}, "2027-04-19T08:00:00Z")
    archive = desk.zip({"ada.json": first, "m.json": answer_file("2", {}), "fisher.pdf": "%PDF"})
    desk.mark(archive)
    later = answer_file("007", {"1a": desk.right["007"]}, "2027-04-20T08:00:00Z")
    assert desk.mark(desk.file("late.json", later))["007"] == "2,0,0,2,marked"
    assert "fisher.pdf" in (desk.out / "report.html").read_text("utf-8")
    assert desk.mark(archive)["007"] == "2,0,0,2,marked"
    assert "an earlier run had newer answers from '007" in desk.said
    assert desk.mark(desk.file("first.json", first))["007"] == "0,0,0,0,marked"


def test_a_strangers_clock_keeps_no_later_run_out(desk):
    forged = answer_file("007", {"1a": "1"}, "2030-01-01T00:00:00Z")
    desk.mark(desk.zip({"Nobody_83_assignsubmission_file/a.json": forged}))
    own = answer_file("007", {"1a": desk.right["007"]})
    assert desk.mark(desk.zip({"a.json": own}))["007"] == "2,0,0,2,marked"


def test_words_that_look_like_a_workbooks_own_xml_stay_words(desk):
    desk.mark_ada(**{"1c": {"words": "<r><t>a & b</r>"}})
    assert desk.sheet()[1]["answer"] == "<r><t>a & b</r>"


@pytest.mark.parametrize(
    ("encoding", "comment"), [("cp1252", "Très bien"), ("cp932", "よくできました")]
)
def test_a_copy_saved_as_csv_is_entered_once(desk, encoding, comment):
    desk.mark_ada()
    rows = [row | {"answer": "02. Jan"} for row in desk.sheet()]
    rows[1] |= {"points": "2,5", "comment": comment}
    desk.save_as_csv("marking-2.csv", rows, encoding)
    assert desk.mark()["007"] == "2,1,2.5,5.5,pending 1b"
    assert desk.sheet()[1]["comment"] == comment
    desk.enter("1c", 3)
    desk.mark()
    assert desk.mark()["007"] == "2,1,3,6,pending 1b"


def test_a_spreadsheet_left_open_over_a_run_undoes_nothing(desk):
    desk.mark_ada()
    stale = {name: (desk.out / name).read_bytes() for name in ("marks.csv", "marking.xlsx")}
    desk.enter("1b words", 2)
    desk.mark()
    for name, content in stale.items():
        (desk.out / name).write_bytes(content)
    assert desk.mark()["007"] == "2,3,,5,pending 1c"


@pytest.mark.parametrize("points", [4, -1, "1/2", datetime(2027, 1, 2), "0.125", "nan"])
def test_impossible_points_are_refused_by_their_row(desk, points):
    desk.mark_ada()
    desk.enter("1c", points)
    before = (desk.out / "marking.xlsx").read_bytes()
    with pytest.raises(BookError, match=r"marking.xlsx, row 3: .* from 0 to 3"):
        desk.mark()
    assert (desk.out / "marking.xlsx").read_bytes() == before


def test_paper_is_marked_in_marks_csv(desk):
    assert desk.mark()["007"] == ",,,0,absent"
    desk.edit_marks("007", {"1a": "0", "1b": "2,5"})
    assert desk.mark()["007"] == "0,2.5,,2.5,marked"
    assert ";2,5;" in (desk.out / "earlier" / "1-marks.csv").read_text("cp1252")
    desk.edit_marks("007", {"1b": "0,25"})
    desk.enter("1c", 1)
    assert desk.mark()["007"] == "0,0.25,1,1.25,marked"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"total": "7"}, "the total is the sum"),
        ({"1c": "2"}, "give 1c different points"),
        ({"identifier": "2"}, "another student's"),
        ({"code": ""}, "none that was written here"),
    ],
)
def test_an_edit_that_cannot_be_kept_stops_the_run(desk, cells, message):
    desk.mark()
    desk.enter("1c", 1)
    desk.edit_marks("007", cells)
    with pytest.raises(BookError, match=message):
        desk.mark()


@pytest.mark.parametrize(
    ("ada", "muller"),
    [
        ("Ada Lovelace_81_assignsubmission_file/", "Jürgen Müller_82_assignsubmission_file_/"),
        ("Ada Lovelace_81_assignsubmission_file_", "Jürgen Müller_82_assignsubmission_file_"),
        ("lovelaceada_LATE_007_5501_", "someone_2_5502_"),
    ],
)
def test_a_platforms_zip_and_a_classmates_file(desk, ada, muller):
    members = {
        f"{ada}answers-1.json.txt": b"\xef\xbb\xbf" + answer_file("7", {"1a": "own"}),
        f"{ada}sheet.pdf": b"%PDF-1.5",
        f"__MACOSX/{ada}._answers.json": b"\0",
        f"{muller}answers.json": answer_file("007", {"1a": "forged"}, "2030-01-01T00:00:00Z"),
        f"{muller}all.csv": "ID,1a\n3,forged",
        "Nobody_83_assignsubmission_file/a": answer_file("007", {"1a": ""}, "2030-01-01T00:00:00Z"),
    }
    found, notes = desk.collect(archive := desk.zip(members))
    assert found == {"7": "own"}
    assert "'2 Müller, Jürgen' handed in the answers of '007 Lovelace, Ada'" in notes
    assert "sheet.pdf': it is not an answer file" in notes
    assert "MACOSX" not in notes
    shutil.unpack_archive(archive, desk.folder / "unpacked")
    assert desk.collect(desk.folder / "unpacked")[0] == found


@pytest.mark.parametrize(
    ("name", "content", "note"),
    [
        ("a.json", answer_file("99", {}), "'99' is not in the class"),
        ("a.json", answer_file("2", {}, week="other"), "to another week"),
        ("a.json", answer_file("2", {}, format=2), "needs a newer"),
        ("a.json", answer_file("2", {"1a": {"box": 5}}), "damaged"),
        ("a.json", answer_file("2", {})[:-5], "damaged"),
        ("a.json", answer_file("2", {"1a": "X"}).replace(b"X", rb"\ud800"), "damaged"),
        ("a.json", b'{"a":' * 100_000, "damaged"),
        ("a.json", b" " * 1_000_001, "limit of 1 MB"),
        ("a.zip", b"PK", "zip within a zip"),
        ("a.json", answer_file("007", {"1a": "0"}, "2027-04-19T10:00:00+02:00"), "2 submissions"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_named_and_stops_nobody(desk, name, content, note):
    members = {"good.json": answer_file("007", {"1a": "1"}), name: content}
    found, notes = desk.collect(desk.zip(members, compression=zipfile.ZIP_DEFLATED))
    assert found == {"7": "1"}
    assert note in notes
    assert f"all.zip/{name}" in notes


def test_a_zip_past_its_limits_is_refused_unread(desk):
    assert "10,000 files" in desk.collect(desk.zip({str(n): "" for n in range(10_001)}))[1]
    packed = desk.zip({"a.json": answer_file("2", {})}, compression=zipfile.ZIP_BZIP2)
    assert "unusual way" in desk.collect(packed)[1]
    with zipfile.ZipFile(packed, "w") as archive:
        for number in range(201):
            archive.writestr(str(number), "")
            archive.filelist[-1].file_size = 1_000_000
    assert "limit of 200 MB" in desk.collect(packed)[1]
    with pytest.raises(BookError, match="no answers could be marked"):
        desk.mark(packed)
    assert not desk.out.exists()


@pytest.mark.parametrize(
    "table",
    [
        'identifier,1a\n007,"0,5"\n2,007\n3,1/2',
        "Results\n\nYour student ID;1(a);Age\n7;0,5;20\n2;007;21\n3;1/2;22",
        "Email Address\tQ1a: The debt\tQ1a: The debt [Score]\n"
        "ADA@example.org\t0,5\t0\njm@example.org\t007\t0\nrf@example.org\t1/2\t0",
        "ID;Start time;Completion time;Identifier;1 a.\n2;4/19/27 8:00:00;4/19/27 8:01:00;3;1/2\n"
        "3;4/19/27 8:00:00;4/19/27 8:02:00;2;007\n7;4/19/27 8:00:00;4/19/27 8:03:00;7;0,5",
        "Timestamp;学籍番号;問１（ａ）\n13/04/2027 09:00;7;0,5\n12/04/2027 09:00;7;old\n"
        ";2;old\n;2;007\n;3;1/2",
        "Response ID;Student ID;1a\n2;3;1/2\n3;7;0,5\n7;2;007",
    ],
    ids=["plain", "title", "google", "microsoft", "twice", "numbered"],
)
def test_a_tables_cells_arrive_as_typed(desk, table):
    found, notes = desk.collect(desk.file("form.csv", table))
    assert found == {"7": "0,5", "2": "007", "3": "1/2"}
    assert "score nothing: 1b, 1b words, 1c." in notes


@pytest.mark.parametrize("headings", ["Username,Student ID", "ユーザー名,学籍番号"])
def test_googles_verified_address_stops_an_answer_under_a_classmates_number(desk, headings):
    table = (
        f"Timestamp,{headings},1a\n2027/04/19 1:05:18 PM GMT+9,ada@example.org,7,own\n"
        "2027/04/19 2:05:18 PM GMT+9,jm@example.org,7,forged"
    )
    found, notes = desk.collect(desk.file("form.csv", table))
    assert found == {"7": "own"}
    assert "'2 Müller, Jürgen' handed in the answers of '007" in notes


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("2027/04/19 1:05:18 午後 GMT+9", "2027/04/19 11:05:18 午前 GMT+9"),
        ("2027/04/19 1:05:18 午前 GMT+9", "2027/04/19 12:05:18 午前 GMT+9"),
        ("2027/04/19 午後1:05:18", "2027/04/19 午前11:05:18"),
        ("2027年5月4日 9:05", "2027年4月5日 13:05"),
    ],
)
def test_a_japanese_forms_later_row_counts_wherever_it_stands(desk, later, earlier):
    table = f"タイムスタンプ,学籍番号,1a\n{later},7,new\n{earlier},7,old"
    assert desk.collect(desk.file("form.csv", table))[0] == {"7": "new"}


def test_a_workbook_of_answers(desk):
    book = openpyxl.Workbook()
    book.active.append(["Email", "Student ID", "1a", "1b", "1b (words)", "1c"])
    book.active.append(["ada@example.org", 7, float(desk.right["007"]), "n/(n+s)", None, "So"])
    book.active.append(["jm@example.org", 2, datetime(2027, 1, 2), "n" + "+n" * 9000])
    book.active.append(["jm@example.org", 3, desk.right["3"]])
    book.save(desk.folder / "form.xlsx")
    assert desk.mark(desk.folder / "form.xlsx") == {
        "007": "2,0,,2,pending 1c",
        "2": ",,0,0,pending 1a 1b",
        "3": ",,,0,absent",
    }


def test_two_columns_for_one_question_are_refused(desk):
    found, notes = desk.collect(desk.file("form.csv", "ID,1a,1(a)\n2,1,2"))
    assert not found
    assert "'1a', '1(a)' both head 1a" in notes


def test_an_exam_has_points_and_no_versions_numbers(desk):
    variant = Problem(desk.week / "debt.md").variant("seed", "A")
    handout = on_paper(Sheet(Student("007"), [variant]))
    desk.week = desk.folder
    week.write(desk.week / week.FILE, week.Week("exam", "Midterm", "en", [handout]))
    desk.mark()
    desk.edit_marks("007", {"1a": "2", "1b": "3", "1c": "0,5"})
    assert desk.mark() == {"007": "2,3,0.5,5.5,marked"}
    assert "Divide" not in (desk.out / "feedback" / "007.html").read_text("utf-8")


def test_a_week_that_has_only_a_key_is_marked_from_a_table(desk):
    desk.mark()
    desk.week = desk.folder / "old"
    desk.file("old/key.csv", Path(__file__).with_name("earlier-key.csv").read_bytes())
    table = (
        "Username;1a;1b;2a;2b;3a\n"
        # The third is right only because y is 0 or 1, which the key does not say.
        "7;sxy/syy;23,4 hours;(1-2y) z phi((1-2y) t z);−0.507;t/ln(n/(n-m))\n"
        "ar;Sxy/Sxx;24.8;phi(tz) - y;0.386;t/m"
    )
    with pytest.raises(BookError, match="marks of another week"):
        desk.mark(desk.file("form.csv", table))
    mark(desk.week, [desk.folder / "form.csv"], Hints(), desk.folder / "other")
    rows = [list(row.values())[:9] for row in rows_of(desk.folder / "other" / "marks.csv")]
    assert rows == [
        ["#007", "Ada Lovelace", "1", "1", "1", "1", "1", "5", "marked"],
        ["#ar", "Ronald =Fisher", "0", "0", "0", "0", "", "0", "pending 3a"],
    ]
