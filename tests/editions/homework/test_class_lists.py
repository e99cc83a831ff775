"""Class lists as platforms and spreadsheets save them, and names as files and as LaTeX."""

import openpyxl
import pytest

from likelihood_book.editions.homework import names
from likelihood_book.editions.homework.draw import Draw
from likelihood_book.editions.homework.students import Hints, Student, enrol, read_listing
from likelihood_book.project.errors import BookError

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (12)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"Roe, Ann",007,,ar,A,3
Date,8,s8,d,A,
"Student, Test",99,,x,A,
"""
MOODLE = '"First name",Surname,"ID number","Email address",Groups\nAnn,Roe,,a@x.example,"A, B"\n'
CLASSROOM = """Last Name,First Name,Email Address,Essay
Date,,,1 May
Points,,,100
Class average,,,80
Roe,Ann,a@x.example,80
"""
JAPANESE = "学籍番号,氏名\r\n001,山田 太郎\r\n002,髙橋 花子\r\n"
BRIGHTSPACE = (
    "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#007,#ar,Roe,Ann,#\n"
)
WESTERN = "Nr;Vorname;Name;Matrikelnummer\r\n1;Jürgen;Müller;01\r\n2;Zoë;Weiß;02\r\n"


def read(tmp_path, content, **hints):
    file = tmp_path / "class.csv"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return [(s.identifier, s.name) for s in enrol(str(file), Hints(**hints))[0]]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (CANVAS, [("007", "Roe, Ann"), ("8", "Date")]),
        (MOODLE, [("a@x.example", "Ann Roe")]),
        (CLASSROOM, [("a@x.example", "Ann Roe")]),
        ("Ann Roe\n\nA & B_/\n", [("Ann Roe", "Ann Roe"), ("A & B_/", "A & B_/")]),
        ("\ufeffAnn\rBo\r", [("Ann", "Ann"), ("Bo", "Bo")]),
        ('Students\n\nID\tName\n="01"\t"Ann\nRoe"\n', [("01", "Ann Roe")]),
        *(
            (JAPANESE.encode(encoding), [("001", "山田 太郎"), ("002", "髙橋 花子")])
            for encoding in ("utf-8-sig", "utf-16", "cp932")
        ),
        (WESTERN.encode("cp1252"), [("01", "Jürgen Müller"), ("02", "Zoë Weiß")]),
        ("Müller\nJosé\n".encode("cp1252"), [("Müller", "Müller"), ("José", "José")]),
        ("山田\n佐藤\n".encode("cp932"), [("山田", "山田"), ("佐藤", "佐藤")]),
        *(
            (content, [("007", "Ann Roe")])
            for content in [
                "ID,Name,Surname\n007,Ann,Roe",
                "ID,Name,Surname\n007,Ann Roe,ROE",
                "ID,Name,First name\n007,Roe,Ann",
                "ID,First,Last\n007,Ann,Roe",
                "ID,Family name,Given names\n007,Roe,Ann",
                "ID,First,Middle,Last\n007,Ann,,Roe",
                '\ufeff"Name, in full",ID,Name\nx,007,Ann Roe',
                "sep=;\nID;Name\n007;Ann Roe",
                "OrgDefinedId,Last Name,First Name\n#007,Roe,Ann",
                "学生証番号,学生氏名\n007,Ann Roe",
                "学籍番号,氏名（カナ）,氏名（漢字）\n007,アン,Ann Roe",
                "ID,Name,Mark\n007,Ann Roe,3\nAverage,,3\nSD,,0",
                "ID,Name,Mark\n007,Ann Roe,3\n,Max,3\n,Min,3\n,Mean,3\n,Std. Dev.,0",
                "ID,Name,Mark\n007,Ann Roe,3\n8,Average,3\n9,SD,0",
            ]
        ),
        (BRIGHTSPACE, [("ar", "Ann Roe")]),
        ('\ufeff"Roe, Ann"\nBo', [("Roe, Ann", "Roe, Ann"), ("Bo", "Bo")]),
        ("Sum\nBo", [("Sum", "Sum"), ("Bo", "Bo")]),
        ("ID;Name\n1;ﾀﾛｳ髙Łü\u3000ë".encode("utf-16"), [("1", "ﾀﾛｳ髙Łü ë")]),
        ("Åsa\nAnn".encode("cp1252"), [("Åsa", "Åsa"), ("Ann", "Ann")]),
        ("First,Last\nAnn,Roe", [("Ann Roe", "Ann Roe")]),
        ("ID,First name,Middle name,Last name\n1,Ann,Bo,Roe", [("1", "Ann Bo Roe")]),
        ("ID,Name,Surname\n1,Ali,Ali", [("1", "Ali Ali")]),
        ("Week 4\nID,Name\n1,Sum\nWeek 4\nid,name\n2,Na", [("1", "Sum"), ("2", "Na")]),
        ("Min\nAnn\nMax\nAverage\nSD", [("Min", "Min"), ("Ann", "Ann"), ("Max", "Max")]),
    ],
)
def test_a_list_is_read_as_it_was_saved(tmp_path, content, expected):
    assert read(tmp_path, content) == expected


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("ID,First name,Last name\n1,太郎,山田", "山田 太郎"),
        ("ID,Surname,Given names\n1,𠮷田,さくら", "𠮷田 さくら"),
        ("ID,First,Middle,Last\n1,太郎,,山田", "山田 太郎"),
        ("ID,Name,Surname\n1,太郎,山田", "山田 太郎"),
        ("ID,Name,Surname\n1,山田 太郎,山田", "山田 太郎"),
        ("ID,First name,Name\n1,太郎,山田", "山田 太郎"),
        ("ID,First name,Name\n1,太郎,山田 太郎", "山田 太郎"),
        ("Matrikelnummer,Vorname,Name\n1,太郎,佐々木", "佐々木 太郎"),
        ("ID,Prénom,Nom\n1,민수,김", "김 민수"),
        ("ID,名,姓\n1,太郎,山田", "山田 太郎"),
        ("ID,名前,名字\n1,太郎,山田", "山田 太郎"),
        ("ID,氏,名\n1,山田,太郎", "山田 太郎"),
        ("ID,First name,Last name\n1,マリア,葛\U000e0100西", "葛\U000e0100西 マリア"),
        ("ID,First name,Last name\n1,ジョン,スミス", "ジョン スミス"),
        ("ID,First name,Last name\n1,Taro,Yamada", "Taro Yamada"),
    ],
)
def test_an_east_asian_name_has_its_family_name_first(tmp_path, content, name):
    assert read(tmp_path, content) == [("1", name)]


def test_a_name_that_is_the_identifier_still_draws_by_its_columns(tmp_path):
    (file := tmp_path / "class.csv").write_text("First name,Last name\n太郎,山田", "utf-8")
    (student,) = enrol(str(file), Hints())[0]
    assert (student.key, student.name) == ("太郎 山田", "山田 太郎")
    assert names.file_name(student) == "山田 太郎.pdf"


def test_a_workbook_is_a_class_list(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Week 4"], [], ["ID", "Name"], [202400000001, "Ann"], ["007", "Bo"]):
        book.active.append(row)
    book.save(file := tmp_path / "class.xlsx")
    assert read(tmp_path, file.read_bytes()) == [("202400000001", "Ann"), ("007", "Bo")]


def test_every_row_that_is_left_out_is_reported(tmp_path):
    (file := tmp_path / "class.csv").write_text("Week 4\nID,Name\n1,Ann\nID,Name\n2,Bo\nMean,\nSD,")
    notes = enrol(str(file), Hints())[1]
    assert [note.split(":")[0] for note in notes[1:]] == [f"Left out row {n}" for n in (1, 4, 6, 7)]


def test_a_table_of_answers_keeps_its_cells_and_its_doubtful_rows(tmp_path):
    (file := tmp_path / "form.csv").write_text('Student ID;1a;1b\n7;1,250;"a\nb"\n007;NA\n;=1;')
    listing = read_listing(file, Hints())
    assert listing.headings == ["Student ID", "1a", "1b"]
    assert listing.cells == {2: ["7", "1,250", "a\nb"], 3: ["007", "NA", ""], 4: ["", "=1", ""]}
    assert [student.key for student in listing.students.values()] == ["7", "7", ""]


# Each list, with the first number that version 0.2.0 drew for its first student.
RELEASED = [
    (CANVAS, {}, 836515),
    (MOODLE, {}, 849664),
    (CLASSROOM, {}, 849664),
    (JAPANESE, {}, 868681),
    (WESTERN, {}, 868681),
    (BRIGHTSPACE, {}, 707127),
    (BRIGHTSPACE, {"id_column": "OrgDefinedId"}, 784057),
    ("ID,Name\n#12,Ann", {}, 904758),
    ("ID\nＡＢ０７", {}, 706376),
    ("Zoë  Weiß\nBo", {}, 740021),
    ('ID,Name\n="007",Ann', {}, 836515),
    ("学生証番号,メールアドレス\n1,a@x.example", {}, 849664),
    ("OrgDefinedId,Email\n#1,a@x.example", {}, 849664),
    ("Name,Surname\nAnn Roe,Roe", {}, 260912),
    ("Name,First,Last\nA. Roe,Ann,Roe", {}, 881911),
    ("Name,Role,Year\nAnn,Student,First", {}, 269322),
    ("Name,Last\nAnn,1 May", {}, 269322),
    ("First name,Middle name,Last name\nAnn,Bo,Roe", {}, 260912),
    ("Vorname,Name\nMaria,de Maria", {}, 398791),
    ("A,B,C\nAnn,,Roe", {"name_columns": ("A", "B", "C")}, 883757),
]


@pytest.mark.parametrize(("content", "hints", "drawn"), RELEASED)
def test_a_seed_draws_what_it_drew_for_sheets_that_are_handed_out(tmp_path, content, hints, drawn):
    (file := tmp_path / "class.csv").write_text(content, encoding="utf-8")
    student = enrol(str(file), Hints(**hints))[0][0]
    assert Draw("seed", student.key, "problem").integer(0, 999_999) == drawn


def test_hints_settle_an_unclear_list(tmp_path):
    content = "Kod,Imię,Nazwisko\nx1,Łucja,Żak\n".encode("cp1250")
    hints = {"id_column": "kod", "name_columns": ("Imię", "Nazwisko"), "encoding": "cp1250"}
    assert read(tmp_path, content, **hints) == [("x1", "Łucja Żak")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Ann\nBo\nann\n", "rows 1 and 3 both have 'ann'"),
        ("ID,Name\n007,Ann\n７,Bo\n", "rows 2 and 3"),
        ("ID,Name\n1,Ann\n,Bo\n", r"row 3 \('Bo'\) has nothing under 'ID'"),
        ("Kod,Osoba\n1,Ann\n", "unclear which column.*'Kod', 'Osoba'"),
        ("ID,ID\n1,2\n", "2 columns are headed"),
        ("Name\nRoe, Ann\n", "row 2 has more cells"),
        ("ID,Name\n1.23457E+11,Ann\n", "Save that column as text"),
        ("ID,Name\n", "no students"),
        ("\n", "empty"),
        ("x" * 201, "more than 200 characters"),
        ("\n".join(map(str, range(1001))), "and not 1,001"),
        (b"PK\x03\x04", "workbook"),
        ("Ann\nBo".encode("utf-16-le"), "not plain text"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_fault_is_named(tmp_path, content, cause):
    with pytest.raises(BookError, match=cause):
        read(tmp_path, content)


def test_file_names_are_safe_everywhere_and_stay_apart():
    given = ["A/B", "A_B", "A\\B", "..", ".hidden", "CON", "nul.x", "-rf", "山" * 99, "山" * 98]
    files = [names.file_name(Student(identifier)) for identifier in given]
    assert len({file.casefold() for file in files}) == len(given)
    for file in files:
        assert not set(file) & set('<>:"/\\|?*') and file[0] not in ".-"
        assert file.split(".")[0].upper() not in {"CON", "NUL"} and len(file.encode()) < 120
    assert names.file_name(Student("007", "山田 & Roe")) == "007 山田 & Roe.pdf"
