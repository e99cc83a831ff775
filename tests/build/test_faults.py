"""A fault fails every build until it is mended, with its file, line and cause."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import psutil
import pytest
from built_book import build, likelihood_book, started
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from publishing import edit, notebook, soup, tiny_book

pytestmark = pytest.mark.heavy
SOUND = "# Sound\n"
FIGURE = """figure = dict(kind="figure", label="fig-line", title="A", caption="B", alt=ALT)
figure |= dict(live=False, html="<p>A picture</p>", pdf="", png="", slides=[], queries=[])
display({"application/vnd.likelihood-book+json": figure}, raw=True)"""
# Each has a page of its own, so that none is found again only because another is.
ON_THE_SITE = {
    "evaluated": (notebook("answer = 42", "{eval}`anser`"), "NameError: name 'anser'"),
    "undescribed": (notebook(FIGURE.replace("ALT", "''")), "fig-line has no alt text"),
    "dangling": ("# A\n\n{numref}`fig-lime`", "'fig-lime'; the nearest is 'fig-line'"),
    "miscalled": ("# A\n\n{numref}`eq-sign`", "'eq-sign'; refer to that with {eq}"),
    "noisy": (notebook("import sys\nprint('Mind the gap', file=sys.stderr)"), "Mind the gap"),
    "misspelt": ("# A\n\n```{theorm}\n```", ":3: Unknown directive type: 'theorm'"),
    "twin": ("# A\n\n$$a$$ (eq-sign)", "eq-sign"),
    "other-twin": ("# A\n\n$$b$$ (eq-sign)", "eq-sign"),
    "eqref": ("# A\n\n$$\n\\eqref{x}\n$$", ":3: \\eqref leads nowhere"),
    "mistyped": ("# A\n\nB\n\nSo $X^\\tpo$.", ":5: cannot typeset $X^\\tpo$: undefined command"),
    "unended": ("# A\n\n```{exercise-start}\n```\n## B", ":3: {exercise-start} needs its {exer"),
    "unstarted": ("# A\n\n```{solution-end}\n```", ":3: {solution-end} has no {solution-start}"),
    "unseen": ("# A\n\nB\n\n```{image} b.png\n```", ":5: image file not readable"),
    "unshown": ("# A\n\nB\n\n![C](c.png)", ":5: image file not readable"),
    "uncopied": ('# A\n\n<p><img src="a.png"></p>', ":3: a.png would not be copied"),
}
SCRIPT = "from IPython.display import Javascript\nJavascript('1')"
PLOTLY = "import plotly.graph_objects as go\ngo.Figure()"
ON_PAPER = {
    "unproved": ("# A\n\n{prf:ref}`thm-cube`", ":3: undefined label: 'thm-cube'"),
    "framed": ("# A\n\n<hr>\n\n<iframe></iframe>", ":5: the PDF cannot show the HTML element <if"),
    "styled": ('# A\n\nB <b style="opacity: 0">C</b>', ":3: the PDF cannot show the style opacity"),
    "remote": ("# A\n\n![B](https://a.example/b.png)", ":3: the PDF cannot show a picture from"),
    "scripted": (notebook(SCRIPT), "the PDF cannot show this cell's output: an output of type"),
    "plotted": (notebook(PLOTLY), ":8: the PDF cannot show this cell's output: a Plotly figure"),
    "grammar": ("# A\n\n```{productionlist} a: b\n```", ":3: the PDF cannot show a production"),
}


def failure(command, book):
    done = likelihood_book(command, cwd=book)
    assert done.returncode == 1, done.stdout
    assert "Traceback" not in done.stderr
    return done.stderr


def faulty_book(directory, command, faults):
    """A book with `faults`, which has been seen to name each of them, twice."""
    book = tiny_book(directory, **{name: text for name, (text, _) in faults.items()})
    for _ in range(2):
        lines = failure(command, book).splitlines()
        for name, (_, cause) in faults.items():
            assert any(f"{name}.md" in line and cause in line for line in lines), (name, lines)
        assert len(lines) <= len(faults) + 1
    for name in faults:
        (book / "chapters" / f"{name}.md").write_text(SOUND)
    return book


def test_faults_fail_the_site_until_they_are_mended(tmp_path):
    build("site", cwd=faulty_book(tmp_path, "site", ON_THE_SITE))


def test_faults_and_latex_errors_fail_the_pdf_until_they_are_mended(tmp_path):
    book = faulty_book(tmp_path, "pdf", ON_PAPER)
    page = book / "chapters" / "framed.md"
    page.write_text("# A\n\n$$\nX^\\tpo\n$$\n")
    for _ in range(2):
        (line,) = failure("pdf", book).splitlines()
        assert "chapters/framed.md:3: LaTeX: undefined command \\tpo" in line
    page.write_text("# A\n\nA dodo 🦤\n", "utf-8")
    assert "chapters/framed.md:3: LaTeX: Missing character" in failure("pdf", book)
    page.write_text(ON_THE_SITE["unseen"][0])
    assert "chapters/framed.md:5: image file not readable" in failure("pdf", book)
    page.write_text(SOUND)
    build("pdf", cwd=book)


def test_a_failing_cell_is_named_whether_or_not_pages_run_side_by_side(tmp_path):
    book = tiny_book(tmp_path, cells=notebook("1 / 0"), a=SOUND, b=SOUND, c=SOUND)
    said = "likelihood-book: chapters/cells.md:7: the cell failed: ZeroDivisionError: division by"
    assert failure("site", book) == f"{said} zero\n"
    (book / "chapters" / "sixth.md").write_text("# Sphinx uses workers for six pages or more")
    assert "chapters/sixth.md is not listed" in failure("site", book)
    edit(book / "_toc.yml", "chapters/c\n", "chapters/c\n  - file: chapters/sixth\n")
    assert failure("site", book) == f"{said} zero\n"
    edit(book / "chapters" / "cells.md", "1 / 0", "1 / 1")
    build("site", cwd=book)


def test_a_failure_inside_a_widget_is_named_by_its_notebooks_cell(tmp_path):
    book = tiny_book(tmp_path, widget=SOUND)
    (book / "chapters" / "widget.md").unlink()
    code = "from ipywidgets import interact\ninteract(lambda x: 1 / x, x=0)"
    cells = [new_markdown_cell("# A"), new_code_cell(code)]
    nbformat.write(new_notebook(cells=cells), book / "chapters" / "widget.ipynb")
    assert "widget.ipynb, cell 2, line 1: the cell failed: ZeroDivision" in failure("site", book)


def test_plain_jupyter_book_builds_the_site_and_fails_on_a_fault(tmp_path):
    theorem = "# A\n\n```{prf:theorem}\n:label: thm-square\nTrue.\n```"
    cells = notebook(FIGURE.replace("ALT", "'A line.'"), "{prf:ref}`thm-square`")
    book = tiny_book(tmp_path, theorem=theorem, cells=cells)
    command = [Path(sys.executable).with_name("jupyter-book"), "build", "."]
    assert subprocess.run(command, cwd=book, capture_output=True).returncode == 0
    assert soup(book / "_build" / "html", "cells").select("figure#fig-line")
    done = subprocess.run([*command, "--builder", "pdflatex"], cwd=book, capture_output=True)
    assert done.returncode == 1
    assert done.stderr.decode().strip().endswith("Run `likelihood-book pdf`.")
    assert b"Traceback" not in done.stderr
    edit(book / "chapters" / "theorem.md", "thm-square", "thm-renamed")
    for _ in range(2):
        done = subprocess.run(command, cwd=book, capture_output=True, text=True)
        assert done.returncode != 0
        assert "thm-square" in done.stderr


@pytest.mark.parametrize("others", ["", "abcde"], ids=["alone", "side by side"])
def test_ctrl_c_stops_a_build_and_its_kernel_without_a_word(tmp_path, others):
    sign = tmp_path / "kernel.txt"
    code = f"import os, time\nopen({str(sign)!r}, 'w').write(str(os.getpid()))\ntime.sleep(170)"
    beside = dict.fromkeys(others, notebook("1"))
    book = tiny_book(tmp_path / "book", cells=notebook(code), **beside)
    with started("site", cwd=book) as running:
        while not (sign.exists() and sign.read_text()):
            assert running.poll() is None, running.stderr.read()
            time.sleep(0.1)
        kernel = psutil.Process(int(sign.read_text()))
        os.killpg(running.pid, signal.SIGINT)  # as a terminal does
        assert running.stderr.read() == ""
        assert running.wait() == 130
    assert not kernel.is_running() or kernel.status() == psutil.STATUS_ZOMBIE
