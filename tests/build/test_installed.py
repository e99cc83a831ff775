"""A fresh environment outside the checkout, made from Binder's files and the wheel."""

import re
import subprocess
import sys
from urllib.parse import parse_qs, urlsplit

import pytest
from pages import PAGES, ROOT
from playwright.sync_api import expect
from publishing import pdf_text, soup
from readers import Reader, copy_of_repository

from likelihood_book.project.sources import fingerprint

pytestmark = pytest.mark.heavy
CHAPTER = "03-logistic-regression"


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    return copy_of_repository(tmp_path_factory.mktemp("binder") / "clone")


@pytest.fixture(scope="module")
def reader(tmp_path_factory, clone):
    subprocess.run([sys.executable, "-m", "build", clone], check=True, capture_output=True)
    home = tmp_path_factory.mktemp("読者 home")
    reader = Reader.installing(home, "-r", clone / "requirements.txt")
    reader.pip("install", "--no-deps", *clone.glob("dist/*.whl"))
    reader.pip("check")  # the pins satisfy pyproject.toml
    return reader


def test_repo2docker_reads_binders_files(clone):
    command = [sys.executable, "-m", "repo2docker", "--no-build", "--user-id=1000", "--user-name=a"]
    done = subprocess.run([*command, clone], capture_output=True, text=True, check=True)
    for step in ("python=3.11", "requirements.txt", "pip install --no-cache-dir .", "./postBuild"):
        assert step in done.stdout + done.stderr


def test_the_wheel_builds_every_edition_beside_the_readers_files(reader):
    package = next(reader.venv.glob("lib/*/site-packages/likelihood_book"))
    assert sorted(page.stem for page in package.glob("book/chapters/*.md")) == sorted(PAGES)
    carried, written = (sorted(b.glob("lectures/*.md")) for b in (package / "book", ROOT))
    assert [file.name for file in carried] == [file.name for file in written] != []
    before = fingerprint(package.rglob("*"))
    out = reader.home / "私の 本"
    out.mkdir()
    (out / "notes.txt").write_text("mine")
    assert re.fullmatch(r"likelihood-book [\d.]+\n", reader.run("likelihood-book", "--version"))
    for command in ("pdf", "slides", "site", "notebooks"):
        assert command in reader.run("likelihood-book", "--help")
        reader.run("likelihood-book", command, "--only", "index", CHAPTER, "--out", out)
    homework = ("--chapters", "03", "--students", "1", "--seed", "secret", "--out", out)
    reader.run("likelihood-book", "homework", *homework)
    assert "Problem 3" in pdf_text(out / "sheets" / "001.pdf")
    assert (out / "index.html").is_file()
    assert soup(out, CHAPTER).select(".live-figure input[type=range]")
    for name in ("book.pdf", "book-student.pdf", "slides-03.pdf"):
        assert "Figure 3.1" in pdf_text(out / name)
    assert "Figure 3.1" in (out / f"{CHAPTER}.ipynb").read_text("utf-8")
    assert (out / "notes.txt").read_text() == "mine"
    assert fingerprint(package.rglob("*")) == before


def test_the_wheel_builds_the_japanese_too(reader):
    out, japanese = reader.home / "日本語", ("--language", "ja")
    for command in ("pdf", "site"):
        reader.run("likelihood-book", command, "--only", "index", "--out", out, *japanese)
    assert "損失関数はどこから来るのか" in pdf_text(out / "book.pdf")
    front = soup(out / "ja", "index")
    assert front.select_one("[data-tool=reset]").text == "リセット"
    assert "二乗誤差" in front.article.text
    homework = ("--chapters", "03-two-groups", "--students", "1", "--seed", "secret", "--out", out)
    reader.run("likelihood-book", "homework", *homework, *japanese)
    assert "求めてください" in pdf_text(out / "sheets" / "001.pdf").replace(" ", "")


def test_on_binder_the_link_opens_a_notebook_that_is_ready(reader, clone, lab_page):
    """The book is cut down to one short page, since the others have been run already."""
    for page in (clone / "chapters").glob("*.md"):
        page.unlink()
    (clone / "_toc.yml").write_text("format: jb-book\nroot: chapters/index\n")
    (clone / "chapters" / "index.md").write_text(
        "---\njupytext: {text_representation: {extension: .md, format_name: myst}}\n"
        "kernelspec: {name: python3, display_name: Python 3}\n---\n"
        "# Sums\n\n```{code-cell}\nprint(6 * 7)\n```\n"
    )
    reader.env["BOOK_REPO_URL"] = "https://git.example/owner/book"
    reader.run("./postBuild", cwd=clone)
    link = soup(clone / "_build" / "html", "index").select_one(".launch-button")["href"]
    (path,) = parse_qs(urlsplit(link).query)["urlpath"]
    with reader.jupyterlab("jupyter", "lab", cwd=clone) as lab:
        lab.open(lab_page, path.removeprefix("lab/tree/"))
        expect(lab_page.locator(".jp-Notebook h1")).to_contain_text("Sums")
        expect(lab_page.locator(".jp-OutputArea-output")).to_contain_text("42")
