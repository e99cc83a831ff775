"""The command's messages, its care for readers' files, and the addresses that it derives."""

import hashlib
import json
import os
import subprocess

import pytest
from built_book import ROOT, build, likelihood_book
from publishing import tiny_book

from likelihood_book.build.delivery import Delivery
from likelihood_book.lab import add_notebooks, check_options
from likelihood_book.project import addresses
from likelihood_book.project.errors import BookError


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["site", "--only", "01"], "needs --out"),
        (["site", "--only", "99", "--out", "new"], "begins with '99'"),
        (["site", "--out", "index.html"], "is a file"),
        (["lab", "index.html"], "is a file"),
        (["lab", str(ROOT / "chapters")], "lab --source"),
        (["lab", "new", "--no-solutions"], "has the option --no-solutions"),
        (["lab", "--port", "9999"], "--port=VALUE"),
        (["lab", "--source", "--without-solutions"], "hold their solutions"),
        (["lab", "--source", "--solutions-through", "04"], "hold their solutions"),
        (["site", "--solutions-through", "99"], "no pages in _toc.yml are called '99'"),
        (["lab", "new", "--solutions-through", "your"], "2 pages in _toc.yml are called 'your'"),
        (["site", "--out", "."], "index.html is your own file"),
        (["pdf", "--out", "new"], "apt-get install --no-install-recommends texlive-xetex"),
    ],
)
def test_an_expected_failure_is_one_line_and_changes_nothing(tmp_path, arguments, cause):
    (tmp_path / "index.html").write_text("mine")
    done = likelihood_book(*arguments, cwd=tmp_path, env={**os.environ, "PATH": ""})
    assert done.returncode == 1
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"index.html": "mine"}


def test_a_delivery_replaces_and_removes_only_its_own_unchanged_files(tmp_path):
    source, out = tmp_path / "source", tmp_path / "out"

    def deliver(text, *names):
        source.write_text(text)
        Delivery(out, "site").replace_with(dict.fromkeys(names, source))

    def contents():
        return {file.name: file.read_text() for file in out.glob("[!.]*")}

    deliver("first", "kept", "dropped", "edited")
    (out / "edited").write_text("mine")
    (out / "notes").write_text("mine")
    deliver("second", "kept")
    expected = {"kept": "second", "edited": "mine", "notes": "mine"}
    assert contents() == expected
    for name in ("edited", "notes"):
        with pytest.raises(BookError, match=f"{name} is your own file"):
            deliver("third", "kept", name)
        assert contents() == expected


def everything_in(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_record_without_a_version_still_tells_whose_files_they_are(tmp_path):
    out, cache = tmp_path / "out", tmp_path / "cache"
    for folder in (out, cache):
        folder.mkdir()
        (folder / "book.pdf").write_text("five")
    record = {"book.pdf": hashlib.sha256(b"five").hexdigest()}
    (out / ".likelihood-book-pdf.json").write_text(json.dumps(record))
    delivery = Delivery(out, "pdf", only=["05"])
    assert not delivery.is_readers("book.pdf")
    delivery.refuse_to_drop_pages(cache)
    (cache / "book.pdf").write_text("not what is there")
    with pytest.raises(BookError, match="other pages"):
        delivery.refuse_to_drop_pages(cache)


@pytest.mark.heavy
@pytest.mark.parametrize(("command", "suffix"), [("notebooks", "ipynb"), ("slides", "pdf")])
def test_a_few_pages_leave_the_files_of_the_others(tmp_path, command, suffix):
    pages = dict.fromkeys(("01-a", "02-b"), "# Sums\n\n:::{frame} A\n:minutes: 1\n\nB\n:::\n")
    book, out = tiny_book(tmp_path / "book", **pages), tmp_path / "out"
    env = {**os.environ, "XDG_CACHE_HOME": str(tmp_path)}
    for page in pages:
        build(command, "--only", page, "--out", out, cwd=book, env=env)
    assert [len(list(out.glob(f"*{number}*.{suffix}"))) for number in ("01", "02")] == [1, 1]
    before = everything_in(out)
    arguments = ["--only", "01", "--without-solutions", "--out", out]
    assert "may hold solutions" in likelihood_book(command, *arguments, cwd=book, env=env).stderr
    assert everything_in(out) == before


@pytest.mark.heavy
@pytest.mark.parametrize("command", ["site", "pdf"])
def test_a_few_pages_replace_no_build_that_has_others(tmp_path, command):
    book, out = tiny_book(tmp_path / "book", a="# A\n", b="# B\n"), tmp_path / "out"
    env = {**os.environ, "XDG_CACHE_HOME": str(tmp_path)}
    for wider, named in [(["--only", "a", "b"], "a, b"), ([], "other pages")]:
        build(command, *wider, "--out", out, cwd=book, env=env)
        before = everything_in(out)
        done = likelihood_book(command, "--only", "a", "--out", out, cwd=book, env=env)
        assert done.returncode == 1 and f"holds a build with {named}," in done.stderr
        assert everything_in(out) == before


def test_jupyterlabs_own_options_pass():
    check_options(["--no-browser", "--port", "9999", "--ip=127.0.0.1", "--LabApp.news_url=None"])


@pytest.mark.heavy
def test_lab_can_add_notebooks_without_solutions(tmp_path, monkeypatch):
    sums = "# Sums\n\n```{exercise}\n:label: ex\nAdd.\n```\n\n```{solution} ex\nSecret.\n```\n"
    book = tiny_book(tmp_path / "book", sums=sums, teaching="(instructors)=\n# Teaching\n")
    monkeypatch.chdir(book)
    add_notebooks(book, tmp_path / "copies", without_solutions=True)
    copies = {file.name: file.read_text("utf-8") for file in tmp_path.glob("copies/*")}
    assert set(copies) == {"index.ipynb", "sums.ipynb"}
    assert "Add." in copies["sums.ipynb"] and "Secret" not in copies["sums.ipynb"]


@pytest.mark.heavy
def test_lab_leaves_a_students_edits_alone(tmp_path, monkeypatch):
    book, copies = tiny_book(tmp_path / "book", sums="# Sums\n"), tmp_path / "copies"
    copies.mkdir()
    (copies / "index.ipynb").write_text("mine")
    monkeypatch.chdir(book)
    add_notebooks(book, copies)
    assert (copies / "index.ipynb").read_text() == "mine"
    assert "Sums" in (copies / "sums.ipynb").read_text("utf-8")


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("git@github.com:owner/book.git", "https://github.com/owner/book"),
        ("ssh://git@git.example:2222/owner/book.git", "https://git.example/owner/book"),
        ("https://name:token@git.example:8443/a/b/", "https://git.example:8443/a/b"),
        ("https://github.com/owner/book?token=secret", "https://github.com/owner/book"),
        ("/srv/book.git", None),
        ("file:///srv/book.git", None),
    ],
)
def test_the_repository_comes_from_the_git_remote(tmp_path, monkeypatch, remote, address):
    monkeypatch.delenv("BOOK_REPO_URL", raising=False)
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    subprocess.run(["git", "remote", "add", "origin", remote], cwd=tmp_path, check=True)
    assert addresses.repository(tmp_path) == address
    (tmp_path / "installed").mkdir()
    assert addresses.repository(tmp_path / "installed") is None


def test_binder_takes_a_repository_on_any_host():
    assert addresses.binder("https://hub.example", "https://git.example/a/b", "c.md") == (
        "https://hub.example/v2/git/https%3A%2F%2Fgit.example%2Fa%2Fb/HEAD?urlpath=lab%2Ftree%2Fc.md"
    )
