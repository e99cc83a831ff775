"""--solutions-through on a small book: every file of each edition is searched for every secret."""

import json
import re
import zipfile

import pytest
from built_book import build, likelihood_book
from publishing import pdf_text, tiny_book

from helpers.questions.exercises import unseal
from likelihood_book.build.delivery import Delivery
from likelihood_book.lab import add_notebooks
from likelihood_book.project import contents
from likelihood_book.project.errors import BookError

PAGE = """---
file_format: mystnb
---
# Chapter NAME

```{exercise}
:label: ex-NAME
Add. See {ref}`ex-two`.
```

CHECK

```{solution} ex-NAME
Secretsolution NAME, with {download}`a file <NAME.txt>`.
```

:::{frame} Worked
:minutes: 1
:kind: solution

Secretframe NAME.
:::

::::{frame} Borrowed
:minutes: 1

```{show} solution ex-two
```
::::

::::{frame} Plain
:minutes: 1

Words.

???
Secretnote NAME.
::::
"""
CHECK = """```{code-cell}
from helpers.questions import NumberQuestion

question = NumberQuestion("question", "It", answer=2, mistake=1, why="Secretcheck NAME.")
question
```"""
KINDS = ("solution", "file", "frame", "check")


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    def page(name, check=CHECK):
        return PAGE.replace("CHECK", check).replace("NAME", name)

    appendix = "# Extra\n\n```{exercise}\n:label: ex\nA.\n```\n\n"
    appendix += "```{solution} ex\nSecretsolution extra.\n```\n"
    pages = {"01-one": page("one"), "02-two": page("two"), "extra": appendix}
    teaching = "(instructors)=\n# Teaching\n\nSecretadvice all. {download}`all.txt`\n"
    book = tiny_book(tmp_path_factory.mktemp("book"), **pages, teaching=teaching)
    for name in ("one", "two", "all"):
        (book / "chapters" / f"{name}.txt").write_text(f"Secretfile {name}.")
    return book


def secrets_in(*places):
    found = set()
    for file in (f for place in places for f in (place, *place.rglob("*")) if f.is_file()):
        text = pdf_text(file) if file.suffix == ".pdf" else file.read_text("utf-8", "ignore")
        if file.suffix == ".zip":
            with zipfile.ZipFile(file) as archive:
                text = " ".join(archive.read(name).decode() for name in archive.namelist())
        text += "".join(str(unseal(sealed)) for sealed in re.findall(r'"(eN[\w+/=]{40,})', text))
        found |= set(re.findall(r"secret(\w+)\s+(one|two|extra|all)", text.lower()))
    return found


def secrets_of(*names, kinds=KINDS):
    return {(kind, name) for kind in kinds for name in names}


@pytest.mark.heavy
def test_an_earlier_number_leaves_nothing_of_a_later_one(book, tmp_path):
    build("site", "--solutions-through", "02", "--out", tmp_path, cwd=book)
    assert secrets_in(tmp_path) == secrets_of("one", "two")
    for command in ("pdf", "slides"):
        build(command, "--solutions-through", "1", cwd=book)
    build("site", "--solutions-through", "1", "--out", tmp_path, cwd=book)
    assert secrets_in(tmp_path, *book.glob("_build/[hp]*-01")) == secrets_of("one")
    assert secrets_in(tmp_path / "downloads" / "book-class.pdf") == {("solution", "one")}
    assert secrets_in(tmp_path / "downloads" / "slides-01.pdf") == {("frame", "one")}
    assert "book-class.pdf" in (tmp_path / "chapters" / "index.html").read_text("utf-8")


@pytest.mark.heavy
def test_lab_puts_new_solutions_beside_a_students_work(book, tmp_path, monkeypatch):
    monkeypatch.chdir(book)
    add_notebooks(book, tmp_path, through="01")
    assert secrets_in(tmp_path) == secrets_of("one", kinds=["solution", "check"])
    worked = tmp_path / "02-two.ipynb"
    worked.write_bytes(worked.read_bytes().replace(b"Write your answer here", b"It is 2"))
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for _ in range(2):
        add_notebooks(book, tmp_path, through="02")
    (added,) = set(tmp_path.iterdir()) - set(before)
    assert added.name == "02-two-with-solutions.ipynb"
    assert secrets_in(added) == secrets_of("two", kinds=["solution", "check"])
    assert {file: file.read_bytes() for file in before} == before


@pytest.mark.parametrize(
    ("held", "may_stay"),
    [(False, True), (["a"], True), (["a", "b", "c"], False), (True, False), (None, False)],
)
def test_the_files_of_other_pages_stay_only_if_their_solutions_are_out(tmp_path, held, may_stay):
    source, out = tmp_path / "source", tmp_path / "out"
    source.write_text("words")
    first = Delivery(out, "notebooks", solutions=held)
    first.add({"c": source})
    if held is None:  # as the first version recorded it
        first.record.write_text(json.dumps(first.delivered))
    delivery = Delivery(out, "notebooks", ["b"], solutions=["a", "b"])
    if may_stay:
        delivery.add({"b": source})
    else:
        with pytest.raises(BookError, match="may hold solutions"):
            delivery.add({"b": source})
    assert (out / "b").exists() == may_stay


def test_a_chapter_is_released_with_its_sections(tmp_path):
    chapters = "[{file: 01-a, sections: [{file: more}]}, {file: 10-b}]"
    (tmp_path / "_toc.yml").write_text(f"format: jb-book\nroot: front\nchapters: {chapters}\n")
    assert contents.through(tmp_path, "01") == ["front", "01-a", "more"]
    assert contents.through(tmp_path, "front") == ["front"]


@pytest.mark.parametrize(
    ("options", "cause"), [([""], "such as 04"), (["04", "--without-solutions"], "not allowed")]
)
def test_an_unclear_release_is_refused(tmp_path, options, cause):
    done = likelihood_book("site", "--solutions-through", *options, cwd=tmp_path)
    assert done.returncode and cause in done.stderr
