"""The command as a lecturer runs it, in a copy of the book that has a problem of their own."""

import csv
import hashlib
import json
import re
import shutil
import subprocess
import zlib

import pytest
from built_book import ROOT, build, likelihood_book
from publishing import tiny_book

pytestmark = pytest.mark.heavy
SEED = "quixotic seed"
MINE = """---
problem_format: 1
---
# A lecturer's own

```{code-cell} python
from helpers.questions import NumberQuestion

a = draw.integer(1000, 9999)
product = NumberQuestion("product", "The product", answer=a * 37, mistake=-1, tolerance=0)
```

1. Multiply {eval}`a` by 37. {eval}`product`

## Solution

1. Evidently it is ${eval}`product.answer`$.
"""
NAMES = {"007": r"A & B_/ 5% \input{x}--y", "8": "山﨑 髙子", "9": "=1+1", "10": "김민수"}


def text_of(pdf):
    return subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True).stdout


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def request(book, students, out="out", seed=SEED):
    with (book / "class.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("ID", "Name"), *students.items()])
    return ["homework", "--chapters", "01", "--students", "class.csv", "--seed", seed, "--out", out]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    book = tiny_book(tmp_path_factory.mktemp("私の book"), sums="# Sums\n")
    (book / "problems").mkdir()
    (book / "problems" / "01-mine.md").write_text(MINE)
    return book, build(*request(book, NAMES), cwd=book).stdout


@pytest.fixture
def copy(course, tmp_path):
    return shutil.copytree(course[0], tmp_path / "book")


def test_each_sheet_matches_its_key_and_holds_nothing_else(course):
    book, said = course
    assert (book / "out" / "key.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (book / "out" / "key.csv").open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["identifier"] for row in rows] == list(NAMES)
    assert rows[2]["name"] == "'=1+1"
    assert "cannot set '10 김민수'" in said
    key = text_of(book / "out" / "key.pdf")
    for row, name in zip(rows, NAMES.values(), strict=True):
        sheet = book / "out" / "sheets" / row["sheet"]
        text = text_of(sheet)
        assert ("Name:" if name == "김민수" else name.replace(" ", "")) in re.sub(r"\s", "", text)
        assert int(row["answer"]) == 37 * int(re.search(r"Multiply (\d+)", text)[1])
        assert f"Evidently it is {row['answer']}" in key
        assert f"{row['answer']}±0" in re.sub(r"\s", "", key)
        assert not re.search(f"Evidently|{row['answer']}|{SEED}", text)
        assert text.count("Multiply") == 1
        streams = re.findall(rb"stream\r?\n(.*?)endstream", sheet.read_bytes(), re.DOTALL)
        inside = b"".join(zlib.decompressobj().decompress(stream) for stream in streams)
        assert len(re.findall(rb"/Type\s*/Page\b", inside)) == 1
        assert (b"IPAex" in inside) == (name == "山﨑 髙子")
        assert SEED.encode() not in inside + sheet.read_bytes()


def test_rare_kanji_and_their_variants_are_set(copy):
    students = {"1": "𠮷田 髙子", "2": "葛\U000e0100西 一", "3": "葛西 一"}
    assert "cannot set" not in build(*request(copy, students, out="rare"), cwd=copy).stdout
    sheets = sorted((copy / "rare" / "sheets").glob("*.pdf"))
    assert "𠮷田髙子" in re.sub(r"\s", "", text_of(sheets[0]))
    fonts = [subprocess.run(["pdffonts", s], capture_output=True).stdout for s in sheets]
    assert [b"IPAmj" in listed for listed in fonts] == [True, True, False]


def test_a_late_student_changes_no_other_sheet(copy):
    before = contents(copy / "out" / "sheets")
    said = build(*request(copy, {"1": "Ωμέγα 遅刻", **dict(reversed(NAMES.items()))}), cwd=copy)
    after = contents(copy / "out" / "sheets")
    assert after.pop("1 Ωμέγα 遅刻.pdf") and after.pop("1 Ωμέγα 遅刻.html")
    assert after == before
    assert "4 unchanged, 1 new" in said.stdout
    assert not list(copy.glob("out/earlier*"))


def test_the_key_to_a_sheet_that_is_gone_is_kept(copy):
    before = contents(copy / "out")
    said = build(*request(copy, {"1": "Another Class"}), cwd=copy).stdout
    assert "earlier-key-1" in said
    assert contents(copy / "out/earlier-key-1") == {
        n: before[n] for n in ("key.csv", "key.pdf", "week.json")
    }


def to_first_version(out):
    """The records as version 0.2 wrote them."""
    seed = json.dumps({"version": 1, "sha256": hashlib.sha256(ascii(SEED).encode()).hexdigest()})
    (out / ".seed-check.json").write_text(seed)
    files = json.loads((out / ".likelihood-book-homework.json").read_text())["files"]
    files[".seed-check.json"] = hashlib.sha256(seed.encode()).hexdigest()
    (out / ".likelihood-book-homework.json").write_text(json.dumps(files))


@pytest.mark.parametrize("is_old", [False, True])
def test_another_week_cannot_replace_the_key(copy, is_old):
    if is_old:
        to_first_version(copy / "out")
    (copy / "problems" / "02-next.md").write_text(MINE)
    before = contents(copy / "out")
    done = likelihood_book(*request(copy, NAMES), "--chapters", "02", cwd=copy)
    assert done.returncode == 1 and "other problems (01-mine)" in done.stderr
    assert contents(copy / "out") == before
    if is_old:
        assert "sheets: 4 unchanged)" in build(*request(copy, NAMES), cwd=copy).stdout


@pytest.mark.parametrize(
    ("file", "old", "new", "seed", "cause"),
    [
        ("class.csv", "", "", "mistyped", "another seed"),
        ("class.csv", "", "", " ", "must not be empty"),
        ("class.csv", "", "", "homework", "would print the seed"),
        ("out/key.csv", "why", "marks", SEED, "key.csv is your own file"),
        ("problems/01-mine.md", "Evidently", r"$\oops$", SEED, r"mine.md: LaTeX: undefined"),
        ("problems/01-mine.md", "draw.integer", "__import__('random').randint", SEED, "each time"),
    ],
)
def test_a_failure_changes_nothing(copy, file, old, new, seed, cause):
    (copy / file).write_text((copy / file).read_text("utf-8").replace(old, new), "utf-8")
    before = contents(copy / "out")
    done = likelihood_book(*request(copy, NAMES, seed=seed), cwd=copy)
    assert done.returncode == 1 and cause in done.stderr
    assert contents(copy / "out") == before


def test_every_problem_of_the_book_fits_its_pages(tmp_path):
    files = sorted(ROOT.glob("problems/*.md"))
    arguments = ["--students", "2", "--seed", SEED, "--out", tmp_path]
    said = build("homework", "--chapters", *(file.stem for file in files), *arguments).stdout
    assert len(said.splitlines()) == 1, said
    assert f"Problem {len(files)}" in text_of(tmp_path / "sheets" / "002.pdf")
