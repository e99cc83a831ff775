"""A table as people save it is read as the clean one is, or the message names the cause."""

import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from helpers import fit_linear, load_table
from helpers.inputs import grid

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

CLEAN = "town,area,rent,day\nKöln,12.5,1234.5,2024-01-31\nUlm,8,980,2024-02-01\n"
EXPECTED = {
    "town": ["Köln", "Ulm"],
    "area": [12.5, 8],
    "rent": [1234.5, 980],
    "day": [pd.Timestamp(2024, 1, 31), pd.Timestamp(2024, 2, 1)],
}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def load(tmp_path):
    def read(text, **options):
        file = tmp_path / "table.csv"
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_table(file, **options)

    return read


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


CELLS = [
    list(EXPECTED),
    ["Köln", 12.5, 1234.5, datetime.date(2024, 1, 31)],
    ["Ulm", 8, 980, datetime.datetime(2024, 2, 1)],
]


def with_dates(first, second):
    return CLEAN.replace("2024-01-31", first).replace("2024-02-01", second)


SAME = {
    "clean": CLEAN,
    "from Excel": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1234", "1.234"),
    "thousands spaces": GERMAN.replace("1234", "1\u202f234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "quoted decimal commas": CLEAN.replace("12.5", '"12,5"').replace("1234.5", '"1234,5"'),
    "spaces": CLEAN.replace(",", " , "),
    "exponents": CLEAN.replace("12.5", "1.25E+01"),
    "empty rows": "\n" + CLEAN.replace("Ulm", ",,,\n  \nUlm") + ",,,\n",
    "an empty column": CLEAN.replace("\n", ",\n"),
    "separate accents": CLEAN.replace("ö", "o\u0308"),
    "day first": with_dates("31/01/2024", "01/02/2024"),
    "month first": with_dates("1/31/2024", "2/1/2024"),
    "dotted dates": with_dates("31.01.2024", "01.02.2024"),
    "month names": with_dates("31 Jan 2024", "1 Feb 2024"),
    "a line for Excel": "\ufeffsep=;\r\n" + GERMAN,
    "a mark before a quoted cell": "\ufeff" + CLEAN.replace("town", '"town"'),
    "full-width digits": CLEAN.replace("12.5", "１２．５"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "spaces and decimal commas": GERMAN.replace(";", " "),
    "a title": "Rents, 2024\n\n" + GERMAN,
    "a padded title": "Rents;;;\n" + GERMAN,
    "details of an export": "Rents\nExported,2024-03-01\nRows,2\n" + CLEAN,
    "names of groups": "Place,,Money,\n" + CLEAN,
    "a second page": "Rents\n" + CLEAN.replace("Ulm", "Rents\ntown,area,rent,day\nUlm"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "a workbook": workbook(flats=CELLS),
    "a workbook with margins": workbook(flats=[["Rents"], [], *([None, *row] for row in CELLS)]),
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_table(load, form):
    assert load(SAME[form]).to_dict("list") == EXPECTED


@pytest.mark.parametrize(
    ("text", "cause", "option"),
    [
        ("place,size,cost,time\n" + CLEAN, "Row 2.*has words.*header_row=2", {"header_row": 2}),
        (CLEAN.encode("utf-16-le"), "CSV UTF-8", {"encoding": "utf-16-le"}),
    ],
)
def test_the_option_that_a_message_names_gives_the_same_table(load, text, cause, option):
    with pytest.raises(ValueError, match=cause):
        load(text)
    assert load(text, **option).to_dict("list") == EXPECTED


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [
        ("a;b\n1;1,234\n2;980", 1234, 1.234),
        ("a;b\n1;1.234\n2;980", 1.234, 1234),
        ('a,b\n1,"1,234"\n2,980', 1234, 1.234),
        ("Zeit;b\n9.30;1.250\n10.15;980", 1.25, 1250),
        ("Zeit;b\n9.30;1.250\n10.15;1.100", 1.25, 1250),
        ("Tag\tb\n24.12\t1.250\n1.1\t1.100", 1.25, 1250),
        ("a;b\n145.5;1.250\n99.25;980", 1.25, 1250),
        (workbook(s=[["a", "b"], [145.5, "1.250"], [2, 980]]), 1.25, 1250),
        ('a,b\n"1,2",1.234\n2,980', 1.234, 1234),
    ],
    ids=lambda value: repr(value)[-40:] if isinstance(value, str) else type(value).__name__,
)
def test_a_number_with_two_readings_is_not_guessed(load, text, point, comma):
    with pytest.raises(ValueError, match=f"column 'b', at row 2, could be {point}.* or {comma}"):
        load(text)
    assert [load(text, decimal=mark).b[2] for mark in ".,"] == [point, comma]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a;b\n0,5;1,234", 1.234),
        ("a;b\n0,5;1.234", 1234),
        ("a;b\n1;1,234\n2;0,234", 1.234),
        ("a,b\n1,1.234", 1.234),
        ("a\tb\n145.5\t1.234", 1.234),
        ("a;b;c\n9.30;1.250;0,5\n10.15;980;1", 1250),
        ("a b\n1 200", 200),
        ("Rents\na b\n1 200\n2 300", 200),
        ("b\n1 200\n1 300", 1200),
        ("a,b\n1,7.1%\n2,100%", 0.071),
        ("a;b\n1;−7,1\u00a0%\n2;", -0.071),
        ("a,b\n1,Na\n2,K", "Na"),
        ("a,b\n1,old\u00a0flat", "old flat"),
        ("a,b\n1,Nan\n2,Nat", "Nan"),
        (workbook(s=[["a", "b"], [1, 1.234], [2, 980]]), 1.234),
        (workbook(s=[["a", "b"], [1, True], [2, False]]), True),
        ("a,b\n1,−2", -2),
        ("a,b\n1,9007199254740993", 9007199254740993),
        ("a,b\n1,FALSE\n2,true", False),
        ("a,b\n1,2024-01-31T12:00+09:00", pd.Timestamp("2024-01-31 03:00Z")),
    ],
    ids=lambda value: repr(value)[-40:] if isinstance(value, str) else type(value).__name__,
)
def test_the_rest_of_the_file_can_settle_a_reading(load, text, value):
    assert load(text).b.tolist()[0] == value


def test_a_date_with_two_readings_is_not_guessed(load):
    text = with_dates("01/02/2024", "03/04/2024")
    with pytest.raises(ValueError, match="row 2, could be 01 February or 02 January"):
        load(text)
    assert [load(text, day_first=first).day[2].month for first in (True, False)] == [2, 1]


def test_holes_stay_in_place_under_the_spreadsheets_row_numbers(load):
    table = load("a,b,c\n1,x,NA\n\n,n/a,true\n3,y,false\n")
    assert table.index.tolist() == [2, 4, 5]
    assert table.isna().to_numpy().tolist() == [[0, 0, 1], [1, 1, 0], [0, 0, 0]]


def test_columns_named_as_categories_are_left_as_they_are_written(load):
    table = load("code,land\n007,NA\n7,DE\n", categories=["code", "land"])
    assert table.to_dict("list") == {"code": ["007", "7"], "land": ["NA", "DE"]}
    assert (table.dtypes == "category").all()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("a,b\n", "no rows below"),
        ("a,a\n1,2", "duplicate columns named 'a'"),
        ("a,b\n1,2\n3\n4,5", "Row 3 has 1 cell"),
        ("a,b\n1,2\n3,4,5\n6,7", "Row 3 has more cells"),
        ("a,b\n1,5,2,5\n3,5,4,5", "quotation marks round values"),
        ('a,b\n1,"x\n2,y\n3,z', "quotation marks in row 2"),
        (CLEAN + "Total,20.5,2214.5,", "Row 4.*totals"),
        (CLEAN + "Average,10.25,1107.25,\nSD,3.18,180,", "Rows 4, 5, marked 'Average', 'SD'"),
        (CLEAN + "Min,8,980,\nMax,12.5,1234.5,\nMean (all),10,1107,", "Rows 4, 5, 6,"),
        (CLEAN + "Std. Dev.,3.18,180,\nSource: a survey,,,", "Row 4, marked 'Std. Dev.'"),
        (CLEAN + "SD,3.18,180,", "Row 4, marked 'SD'"),
        ("x,y\n1,2\n3,5\n平均,3.5", "Row 4, marked '平均'"),
        (CLEAN.replace("Köln", ",m²,€,\nKöln"), "Row 2.*If it holds units"),
        ("Title\n1,2\n3,4", "no name for column 2.*with header_row"),
        ("a,,c\n1,2,3\n4,5,6", "no name for column 2"),
        ("a,,c\nx,y,z\nu,v,w", "no name for column 2"),
        ("x y\n1 200\n2 300\n4", "Row 4 has 1 cell"),
        ("имя,x\nИван,1".encode("cp1251"), "give its encoding"),
        (workbook(flats=CELLS)[:900], "cannot be opened as a workbook"),
        (workbook(), "empty"),
        (CLEAN.replace("Köln", "TOTAL"), "Row 2.*totals"),
        (CLEAN + "Mean,10.25,1107.25,", "Row 4.*totals"),
        ("a,b\n1,2\n2,3\n3,5\n4,7\n10,17", "Row 6.*totals"),
    ],
    ids=lambda value: repr(value)[-40:] if isinstance(value, str) else type(value).__name__,
)
def test_a_broken_table_is_named(load, text, cause):
    with pytest.raises(ValueError, match=cause):
        load(text)


def test_a_missing_file_says_where_it_was_looked_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match=f"'mine.csv'.*{tmp_path.name}"):
        load_table("mine.csv")


@pytest.mark.parametrize(
    "text",
    ["1,2\n3,5\n4,9", "Ulm;1,5\nBonn;2\nKiel;3", "Ulm,new\nBonn,old\nUlm,old", "1 200\n2 300\n3 4"],
)
def test_a_file_with_no_header_keeps_its_first_row(load, text):
    with pytest.raises(ValueError, match=r"Row 1.*no header.*header_row=0"):
        load(text)
    table = load(text, header_row=0)
    assert list(table) == ["column1", "column2"] and list(table.index) == [1, 2, 3]


@pytest.mark.parametrize(
    "text",
    [
        "land,2019,2020\nPeru,3,4\nChad,5,6",
        ",0,1\n0,3,4\n1,5,6",
        "well,0,0.5,1,2,4,8\nA,3,1,4,1,5,9\nB,2,7,1,8,2,8",
        "state,n\nND,40\nMN,41\nSD,39",
        "name,age\nAnn,20\nMin,21\nMax,30",
        "grade,n\npoor,3\naverage,9\ngood,5",
        "name,town\nAnn Roe,Ulm\nBo Li,Bonn",
        "full name\nAnn Roe\nBo Li",
        "start time\n2024-01-31 10:00\n2024-02-01 11:00",
    ],
)
def test_data_that_resemble_a_title_or_a_summary_are_kept(load, text):
    header, *rows = text.split("\n")
    table = load(text)
    assert list(table) == header.split(",") and len(table) == len(rows)


@pytest.mark.parametrize(
    ("label", "encoding"),
    [("身長", "cp932"), ("t °C", "cp1252"), ("µg", "cp1252"), ("é", "utf-8"), ("℃㎡№✅", "utf-8")],
)
def test_an_encoding_is_found_from_a_few_letters(load, label, encoding):
    assert list(load(f"{label},x\n1,2".encode(encoding))) == [label, "x"]


def test_what_is_left_out_or_guessed_is_reported(load, caplog):
    load(CLEAN)
    assert not caplog.messages
    load("Survey\ntown,share\nKöln,5%\ntown,share\nUlm,7%".encode("cp1252"))
    for said in ("cp1252. If 'Köln'", "row 1: 'Survey'", "row 4: 'town'", "percentages in 'share'"):
        assert said in caplog.text


def test_a_sheet_can_be_chosen(load, caplog):
    book = workbook(flats=CELLS, other=[["x", "y"], [1.5, "2,5"]])
    with pytest.raises(ValueError, match=r"sheets 'flats', 'other'.*sheet="):
        load(book)
    covered = workbook(cover=[["Rents"], ["Exported in May"]], flats=CELLS)
    assert load(covered).to_dict("list") == EXPECTED and "sheet 'flats'" in caplog.text
    assert load(book, sheet="other", decimal=",").to_dict("list") == {"x": [1.5], "y": [2.5]}
    with pytest.raises(ValueError, match=r"no sheet 'third' among.*'other'"):
        load(book, sheet="third")


def test_na_is_missing_among_numbers_and_sodium_among_labels(load):
    table = load("ion,y\nNa,1\nK,2\nNa,3\nK,6\nK,Na").dropna()
    assert fit_linear(table[["ion"]], table.y).weights == pytest.approx([4, -2])


@pytest.mark.parametrize(
    "labels",
    [
        ["1. Never Married", "2. Married", "3. Widowed"],
        ["1 Male", "2 Female", "3 Other"],
        ["1=poor", "2=fair", "3=good"],
        ["1A", "2A", "3A"],
        ["10a", "10b", "11a"],
        ["<1l", "1-2l", ">2l"],
        ["<18", "18-64", "65+"],
    ],
)
def test_labels_with_numbers_in_them_are_labels(load, labels):
    table = load("g,y\n" + "".join(f"{labels[k % 3]},{k}\n" for k in range(6)))
    assert fit_linear(table[["g"]], table.y).predict({"g": labels}) == pytest.approx(
        [1.5, 2.5, 3.5]
    )


@pytest.mark.parametrize(
    "cells",
    [
        ["20C", "21C"],
        ["12 Euro", "5 Euro"],
        ["<0.1", "<0.2", "5", "7"],
        ["1e-5", "2e-5"],
        ["(3.5)", "4"],
    ],
)
def test_measurements_with_units_or_bounds_are_not_labels(cells):
    with pytest.raises(ValueError, match="numbers held as text"):
        fit_linear({"x": cells * 2}, range(2 * len(cells)))


def test_a_stray_full_stop_does_not_make_a_category():
    with pytest.raises(ValueError, match=r"'new', 'new\.'.*differ only"):
        fit_linear(["new", "old", "new.", "old", "new"], range(5))


def test_a_table_past_a_limit_is_refused(load, tmp_path):
    with (huge := tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(grid.MOST_BYTES + 1)
    with pytest.raises(ValueError, match="limit of 200 MB"):
        load_table(huge)
    with pytest.raises(ValueError, match="limit is 25,000,000"):
        load(("," * 4999 + "\n") * 5001)
    with zipfile.ZipFile(packed := tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 6_000_000)
    with pytest.raises(ValueError, match="unpacks to more than the limit of 5 MB"):
        grid.read_grid(packed, most_bytes=1_000_000)


def test_a_stray_cell_in_a_far_corner_is_refused(load):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(saved := io.BytesIO())
    with pytest.raises(ValueError, match="limit"):
        load(saved.getvalue())


def test_too_many_rows_times_categories_are_refused_by_name():
    shops = pd.Categorical(np.arange(300_000) % 4000)
    with pytest.raises(ValueError, match="300,000 rows and 4,000 categories, in 'shop'"):
        fit_linear({"shop": shops}, np.arange(300_000))
    fit = fit_linear({"shop": pd.Categorical(np.arange(500) % 250)}, np.arange(500))
    with pytest.raises(ValueError, match="900,000 rows and 250 categories"):
        fit.predict({"shop": np.zeros(900_000, int)})


@pytest.mark.parametrize("stray", ["1e", "e5", "1-2", "--1", "+", "1.2.3", "1_0", "inf"])
def test_a_cell_that_is_nearly_a_number_keeps_its_column_text(load, stray):
    assert load(f"x,y\n1.5,1\n2,5\n{stray},3\n")["x"].tolist() == ["1.5", "2", stray]


@pytest.mark.parametrize("huge", [2**63 - 1, 2**63 + 1, 2**64 + 1])
def test_a_huge_whole_number_keeps_its_digits(load, huge):
    assert load(f"x,y\n-1,1\n{huge},5\n")["x"].tolist() == [-1, huge]


@pytest.mark.parametrize("word", ["today", "now"])
def test_a_word_for_the_present_is_not_a_date(load, word):
    days = [f"{day}.01.2024" for day in range(1, 21)] + [word]
    assert load("end,y\n" + "".join(f"{day},1\n" for day in days)).end.tolist() == days


def test_texts_that_recur_in_and_across_columns_keep_their_places(load):
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "count": random.integers(0, 9, 500),
            "size": random.choice([1, 2.5, 7, np.nan], 500),
            "label": random.choice(["1", "2.5", "few"], 500),
            "exact": random.normal(size=500),
        },
        index=range(2, 502),
    )
    pd.testing.assert_frame_equal(load(table.to_csv(index=False)), table, check_exact=True)


def test_a_message_names_the_first_row_of_a_text_that_recurs(load):
    with pytest.raises(ValueError, match="column 'b', at row 5,"):
        load("a;b\nx;980\nx;980\n\nx;1,234\nx;5\nx;1,234")
