"""A rebuild does no more than a change calls for, and nothing stale survives it."""

import os
import re
import shutil

import pytest
from built_book import ROOT, build, likelihood_book
from publishing import copy_small_book, edit, notebook, plain, soup, tiny_book

pytestmark = pytest.mark.heavy
WRITING, RUNNING = "Writing the site", "Running chapters/"


def test_code_and_data_run_a_page_again_whatever_their_dates_but_styles_do_not(tmp_path):
    source = shutil.copytree(ROOT / "src", tmp_path / "src")
    env = {**os.environ, "PYTHONPATH": str(source)}
    code = "from helpers.figures import Figure\nfrom helpers.truth import answer\n"
    code += "answer += int(open('more.txt').read())"
    book = tiny_book(tmp_path / "book", cells=notebook(code, "It is {eval}`answer`."))
    site = book / "_build" / "html"
    module, data = source / "helpers" / "truth.py", book / "chapters" / "more.txt"
    for answer, more in [(1, 0), (22, 0), (22, 5)]:
        for file, text in {module: f"answer = {answer}", data: str(more)}.items():
            file.write_text(text)
            os.utime(file, (0, 0))
        build("site", cwd=book, env=env)
        assert f"It is {answer + more}." in soup(site, "cells").get_text()

    styles = {
        "likelihood_book/editions/web/theme/static/text.css": "text.css",
        "likelihood_book/editions/web/runtime/site.js": "book.js",
        "helpers/figures/runtime/figures.css": "figures.css",
        "helpers/figures/runtime/site.js": "figures.js",
        "helpers/questions/runtime/answers.css": "figures.css",
        "helpers/questions/runtime/answers.js": "figures.js",
    }
    for number, name in enumerate(styles):
        (source / name).write_bytes((source / name).read_bytes() + b"\nedit%d\n" % number)
    assert RUNNING not in build("site", cwd=book, env=env).stdout
    for number, name in enumerate(styles.values()):
        assert f"edit{number}" in (site / "_static" / name).read_text("utf-8")

    module.write_text("answer = 1 / 0")
    edit(book / "chapters" / "cells.md", "It is", "Still, it is")
    assert "ZeroDivisionError" in likelihood_book("site", cwd=book, env=env).stderr


def test_prose_runs_no_cell_but_an_eval_a_cell_or_a_file_that_it_read_does(tmp_path):
    far = tmp_path / "far.txt"
    far.write_text("near")
    code = f"import uuid\nrun = uuid.uuid4().hex\nprint(run, open({str(far)!r}).read(), 1 + 1)"
    prose = "$$a$$ (eq-a)\n\nRun {eval}`run` gave {eval}`6 * 7`."
    book = tiny_book(tmp_path / "book", cells=notebook(code, prose))
    source, runs = book / "chapters" / "cells.md", []

    def shown():
        build("site", cwd=book)
        page = soup(book / "_build" / "html", "cells")
        run, *printed = page.select_one(".output").get_text().split()
        assert f"Run {run} " in page.get_text()  # never half of one run and half of another
        runs.append(run)
        return " ".join(printed), page.get_text()

    shown()
    edit(source, " gave ", " has\n\n+++\n\n*given* ")
    assert "given 42" in shown()[1]
    assert runs[0] == runs[1]

    edit(source, "6 * 7", "6 * 8")
    assert "given 48" in shown()[1]
    edit(source, "1 + 1", "1 + 2")
    assert shown()[0] == "near 3"
    dates = far.stat().st_atime_ns, far.stat().st_mtime_ns
    far.write_text("afar")
    os.utime(far, ns=dates)
    assert shown()[0] == "afar 3"


def test_a_site_that_is_written_in_part_is_the_one_that_is_written_whole(tmp_path):
    theorem = "```{prf:theorem}\n:label: thm-a\nA square $x$ is *round*.\n```"
    frame = ":::{frame} Recall\n:minutes: 1\n```{show} thm-a\n```\n:::"
    book = tiny_book(
        tmp_path,
        first=notebook("1", f"{theorem}\n\n```{{code-cell}}\n2\n```"),
        second=f"# Second\n\nBy {{prf:ref}}`thm-a`, $y$.\n\n{frame}\n",
        third=notebook("1", "Apart, $z$."),
    )
    site = book / "_build" / "html"

    def written():
        build("site", cwd=book, afresh=True)  # each with its own order of sets
        files = (file for file in site.rglob("*") if file.is_file())
        return {file.relative_to(site).as_posix(): file.read_bytes() for file in files}

    written()
    untouched = [site / "chapters" / "third.html", site / "slides" / "third.html"]
    dates = [file.stat().st_mtime_ns for file in untouched]
    # A fault in a file of frames, whose removal leaves no later date behind.
    (lecture := book / "lectures" / "first.md").parent.mkdir()
    lecture.write_text(frame.replace("Recall", "Withdrawn {nonsense}`role`"))
    for _ in range(2):
        assert "nonsense" in likelihood_book("site", cwd=book).stderr
    lecture.unlink()
    assert b"Withdrawn" not in written()["slides/first.html"]
    edit(book / "chapters" / "first.md", "$x$ is *round*", "$\\mathbb{Q}$ is\n*oblong*")
    in_part = written()
    assert dates == [file.stat().st_mtime_ns for file in untouched]
    for name in (
        "slides/second.html",
        "searchindex.js",
        "_static/previews/chapters/first/thm-a.js",
    ):
        assert b"oblong" in in_part[name]
    shutil.rmtree(site)
    whole = written()
    assert [name for name in {*whole, *in_part} if whole.get(name) != in_part.get(name)] == []


def test_a_rebuild_does_nothing_unless_a_source_a_result_or_a_setting_has_changed(tmp_path):
    book = tiny_book(
        tmp_path,
        first="# A\n\n```{include} ../included.txt\n```\n\n$$a$$ (eq-a)\n",
        cells=notebook("1", "See {eq}`eq-a`."),
    )
    (book / "included.txt").write_text("Included words.\n")
    site = book / "_build" / "html"
    env = {name: value for name, value in os.environ.items() if not name.startswith("BOOK_")}

    def rebuild():
        said = build("site", cwd=book, env=env).stdout
        assert RUNNING not in said
        return said

    assert "No Binder buttons" in build("site", cwd=book, env=env).stdout
    assert WRITING not in rebuild()

    (site / "chapters" / "cells.html").unlink()
    rebuild()
    assert "See (1.1)" in soup(site, "cells").get_text()

    env["BOOK_REPO_URL"] = "https://git.example/owner/book"
    rebuild()
    assert soup(site, "cells").select(".launch-button")

    edit(book / "included.txt", "Included", "Other")
    rebuild()
    assert "Other words" in soup(site, "first").get_text()

    assert "Typesetting" in build("slides", cwd=book, env=env).stdout
    assert "Typesetting" not in build("slides", cwd=book, env=env).stdout
    rebuild()
    assert soup(site, "cells").select("[href$='slides-02.pdf']")

    # An edit renumbers the pages that it does not run, and withdraws the PDFs.
    edit(book / "chapters" / "first.md", "$$a$$", "$$b$$ (eq-b)\n\n$$a$$")
    rebuild()
    assert "See (1.2)" in soup(site, "cells").get_text()
    assert not soup(site, "cells").select("[href$=pdf]")
    assert not list(site.rglob("*.pdf"))


def test_only_runs_no_other_page_and_keeps_the_books_numbers(tmp_path):
    book = copy_small_book(tmp_path / "book")
    edit(book / "chapters" / "02-everything.md", "answer = 6 * 7", "1 / 0")
    env = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    said = build("site", "--only", "01", "words", "--out", tmp_path / "out", cwd=book, env=env)
    assert "fig-line" in said.stdout
    text = plain(soup(tmp_path / "out", "01-plain").get_text())
    assert "and (A.1), as Fisher (1922)" in text
    assert "Read Chapter 2, Appendix A" in text
    assert not (book / "_build").exists()

    edit(book / "chapters" / "01-plain.md", "`fig-line`", "`fig-lime`")
    done = likelihood_book("site", "--only", "01", "--out", tmp_path / "other", cwd=book, env=env)
    assert done.returncode == 1
    assert "undefined label: 'fig-lime'; the nearest is 'fig-line'" in done.stderr


def test_a_site_without_solutions_stays_so_when_it_is_written_in_part(tmp_path):
    exercise = "```{exercise}\n:label: ex-a\nAdd.\n```\n\n```{solution} ex-a\nHidden sum.\n```\n"
    book = tiny_book(tmp_path, first=f"# A\n\n{exercise}", notes="(instructors)=\n# B\n\nHidden.\n")
    site = book / "_build" / "html-without-solutions"
    build("site", "--without-solutions", cwd=book)
    edit(book / "chapters" / "first.md", "Add.", "Subtract.")
    edit(book / "chapters" / "notes.md", "Hidden.", "Hidden advice.")
    build("site", "--without-solutions", cwd=book)
    assert "Subtract." in soup(site, "first").get_text()
    files = [file for file in site.rglob("*") if file.is_file()]
    assert not [file for file in files if re.search(b"Hidden (sum|advice)", file.read_bytes())]
