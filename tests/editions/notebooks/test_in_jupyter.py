"""The notebooks in a browser: under `likelihood-book lab`, and in a Jupyter of a student's own."""

import re
import shutil
import sys
from pathlib import Path

import nbformat
import pages
import pytest
from built_book import ROOT
from editions.notebooks import student
from nbformat.v4 import new_markdown_cell, new_notebook
from playwright.sync_api import expect
from readers import LONG, SCRIPTABLE, Reader, copy_of_repository, page_for_lab, run_all, save

from likelihood_book.editions.notebooks.edition import METADATA
from likelihood_book.editions.notebooks.install import install_cell
from likelihood_book.editions.notebooks.names import notebook_name
from likelihood_book.project import contents

CHAPTER = "02-linear-regression"
LAB = [sys.executable, "-m", "likelihood_book", "lab"]
# Not even a formula is left as it was typed.
UNRENDERED = re.compile(r"\$|\\[a-zA-Z]{2}|\*\*|\]\(|<a id")
PROSE = """(cells) => cells.map((cell) => {
  const copy = cell.cloneNode(true);
  copy.querySelectorAll("mjx-container, code").forEach((part) => part.remove());
  return copy.textContent;
}).join(" ")"""
MARKDOWN = ".jp-MarkdownCell .jp-RenderedMarkdown"
IS_TYPESET = f"""(selector) => [...document.querySelectorAll(selector)].reverse().every(
  (cell) => cell.firstChild && !({PROSE})([cell]).includes("$"))"""
READ_DOWN_TO = """async (link) => {
  for (const cell of link.closest(".jp-Notebook").querySelectorAll(".jp-Cell")) {
    cell.scrollIntoView({block: "nearest"});
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    if (cell.contains(link)) return link.scrollIntoView({block: "nearest"});
  }
}"""


@pytest.fixture(scope="session")
def folder(tmp_path_factory, site):
    """A student's directory. No notebook is missing from it, so `lab` builds nothing."""
    folder = tmp_path_factory.mktemp("私の notebooks")
    for name in pages.PAGES:
        built = site / "downloads" / f"{name}.ipynb"
        (folder / built.name).write_bytes(built.read_bytes() if built.exists() else b"")
    return folder


@pytest.fixture(scope="session")
def lab(folder, tmp_path_factory):
    reader = Reader(tmp_path_factory.mktemp("home"))
    with reader.jupyterlab(*LAB, folder, SCRIPTABLE, cwd=ROOT) as running:
        yield running


@pytest.fixture(scope="session")
def open_lab(lab, browser):
    """One tab for all the notebooks, since JupyterLab takes longer to load than any of them."""
    with page_for_lab(browser) as page:
        page.goto(f"{lab.url}lab/workspaces/reading?token={lab.token}&reset")
        expect(page.locator(".jp-Launcher")).to_be_visible(timeout=LONG)
        yield page


@pytest.fixture
def tab(lab, open_lab):
    yield open_lab
    lab.close_all(open_lab)


def assert_reads_whole(page, notebook):
    """Every formula is typeset and every picture shows."""
    prose = page.locator(MARKDOWN)
    expect(prose).to_have_count(sum(cell.cell_type == "markdown" for cell in notebook.cells))
    page.wait_for_function(IS_TYPESET, arg=MARKDOWN, polling=200, timeout=LONG)
    assert not UNRENDERED.findall(prose.evaluate_all(PROSE))
    expect(page.locator("mjx-merror")).to_have_count(0)
    pictures = page.locator(".jp-OutputArea img[src^='data:image/png']")
    stored = [
        picture for cell in student.code(notebook) for picture in student.forms(cell, "image/png")
    ]
    expect(pictures).to_have_count(len(stored), timeout=LONG)


@pytest.mark.parametrize("name", sorted({*pages.CHAPTERS, *pages.WITH_FIGURES}))
def test_it_reads_whole_before_it_is_run(name, site, lab, tab):
    notebook = student.read(site, name)
    assert notebook.metadata.kernelspec == METADATA["kernelspec"]  # which the tests below start
    # MathJax would remember a definition, and lend it to the next notebook.
    assert not re.search(r"\\(newcommand|def|let|require)\b", nbformat.writes(notebook))
    lab.open_beside(tab, f"{name}.ipynb")
    assert_reads_whole(tab, notebook)


@pytest.fixture(scope="module")
def own_jupyter(tmp_path_factory):
    """Someone who had JupyterLab and nothing else, and has run a notebook's first cell."""
    home = tmp_path_factory.mktemp("own home")
    reader = Reader.installing(home, "jupyterlab", "-c", ROOT / "requirements.txt")
    archive = Path(
        shutil.make_archive(home / "commit", "zip", home, copy_of_repository(home / "book").name)
    )
    reader.env["PIP_COMPILE"] = "no"  # most of each library is never imported
    before = set(reader.pip("freeze").splitlines())
    cell = install_cell(archive.as_uri())
    with_no_git = f"import os\nos.environ['PATH'] = ''\n{cell}"
    said = reader.run("python", "-c", f"{with_no_git}\nimport helpers.explore", at_home=False)
    archive.unlink()  # so that a second installation would fail
    assert "Installed" in said
    assert reader.run("python", "-c", cell) == ""
    after = set(reader.pip("freeze").splitlines())
    assert before < after
    assert not [line for line in after if re.match("sphinx|jupytext|.*myst", line, re.IGNORECASE)]
    return reader


def move_a_slider(page):
    figure = page.locator(".jp-OutputArea", has=page.locator(".live-figure")).first
    figure.scroll_into_view_if_needed()
    drawn = "figure => [...figure.querySelectorAll('svg path')].map(p => p.getAttribute('d'))"
    before, numbers = figure.evaluate(drawn), figure.locator("output").last.inner_text()
    figure.locator(".widget-slider").first.get_by_role("slider").press("End")
    expect(figure.locator("output").last).not_to_have_text(numbers)
    assert figure.evaluate(drawn) != before


def test_a_download_runs_in_a_students_own_jupyter(own_jupyter, site, lab_page, tmp_path):
    notebook, mine = student.read(site, CHAPTER), tmp_path / "mine.ipynb"
    answers = student.tagged(notebook, "answer")
    for cell, question in zip(answers, pages.run(CHAPTER).questions, strict=True):
        cell.source = student.answered(cell.source, question, "answer")
    nbformat.write(notebook, mine)
    with own_jupyter.jupyterlab("jupyter", "lab", cwd=tmp_path) as lab:
        lab.open(lab_page, mine.name)
        run_all(lab_page)
        live = lab_page.locator(".jp-OutputArea .live-figure")
        expect(live).to_have_count(len(student.tagged(notebook, "figure")), timeout=LONG)
        move_a_slider(lab_page)
        save(lab_page)
    saved = nbformat.read(mine, as_version=4)
    assert not any(map(student.faults, student.code(saved)))
    assert [student.said(cell) for cell in student.tagged(saved, "answer")] == ["✓ Correct."] * len(
        answers
    )


@pytest.mark.parametrize("name", [CHAPTER])
def test_a_link_leads_to_its_place_in_this_notebook_or_another(name, site, folder, lab, tab):
    page = tab
    place = next(
        c.id for c in student.read(site, name).cells if 'id="thm-least-squares"' in c.source
    )
    text = f"[the theorem]({name}.ipynb#cell-id={place})"
    nbformat.write(
        new_notebook(cells=[new_markdown_cell(text)], metadata=METADATA), folder / "notes.ipynb"
    )
    lab.open_beside(page, "notes.ipynb")
    page.get_by_role("link", name="the theorem").click()
    theorem = page.locator(".jp-RenderedMarkdown strong", has_text="Theorem 2.1")
    expect(theorem).to_be_in_viewport(timeout=LONG)
    cells = [new_markdown_cell(text), *student.read(site, name).cells]
    assert_reads_whole(page, new_notebook(cells=cells))
    # JupyterLab guesses the height of a cell until it has been shown, so read down to the link.
    link = page.locator(".jp-RenderedMarkdown a", has_text="Figure 2.3").last
    link.evaluate(READ_DOWN_TO)
    picture = page.locator(".jp-CodeCell:visible", has_text="move Figure 2.3").locator("img")
    expect(picture).not_to_be_in_viewport()
    link.click()
    expect(picture).to_be_in_viewport(ratio=0.9)


@pytest.mark.parametrize("name", [CHAPTER])
def test_it_reads_alike_with_the_myst_extension(name, site, lab_page, tmp_path):
    page, notebook = lab_page, student.read(site, name)
    # A few cells, since the extension draws them all again, and closes them, as each one loads.
    wanted = re.compile(r"Make a guess|Show the answer|tag\{2\.1\}|### Exercise 2\.1")
    notebook.cells = [cell for cell in notebook.cells if wanted.search(cell.source)]
    nbformat.write(notebook, tmp_path / "short.ipynb")
    with Reader(tmp_path).jupyterlab(sys.executable, "-m", "jupyterlab", cwd=tmp_path) as lab:
        lab.open(page, "short.ipynb")
        expect(page.locator(".myst h3")).to_contain_text("Exercise 2.1")
        guess = page.locator(".myst blockquote", has_text="Make a guess").first
        expect(guess).to_contain_text(re.compile("A. The one.*B. The one.*C. Neither"))
        answer = page.locator(".myst blockquote details", has_text="They differ only")
        expect(answer.get_by_text("C. Neither")).to_be_hidden()
        equation = page.locator(".myst .katex-display", has_text="(2.1)").locator("xpath=../..")
        assert re.findall(r"\([\d.]+\)$", equation.text_content()) == ["(2.1)"]
        answer.get_by_text("Show the answer").click()
        expect(answer.get_by_text("C. Neither")).to_be_visible()


def test_a_directory_of_version_one_still_opens_and_runs(site, lab_page, tmp_path):
    old = shutil.copytree(Path(__file__).with_name("version_1"), tmp_path / "old")
    (chapter,) = old.iterdir()
    text, own = chapter.read_bytes(), old / "01-likelihood.ipynb"
    own.write_text("my work")
    with Reader(tmp_path).jupyterlab(*LAB, old, cwd=ROOT) as lab:
        lab.open(lab_page, chapter.name)
        run_all(lab_page)
        expect(lab_page.locator(".jp-OutputArea .live-figure")).to_have_count(6, timeout=LONG)
        errors = lab_page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        expect(errors).to_have_count(0)
        sentence = lab_page.locator(".jp-MarkdownCell .myst", has_text="flipper weighs about")
        expect(sentence).to_contain_text("about 4,202 g", timeout=60_000)
        move_a_slider(lab_page)
        assert chapter.read_bytes() == text
    assert own.read_text() == "my work"
    assert {file.stem for file in old.glob("*.ipynb")} == set(pages.PAGES)


def test_lab_in_japanese_has_japanese_menus(tmp_path, lab_page):
    (folder := tmp_path / "mine").mkdir()
    for page in contents.pages(ROOT):  # so that nothing needs building
        nbformat.write(nbformat.v4.new_notebook(), folder / notebook_name(page.name))
    with Reader(tmp_path).jupyterlab(*LAB, folder, "--language", "ja", cwd=ROOT) as lab:
        lab_page.goto(f"{lab.url}lab?token={lab.token}")
        expect(lab_page.get_by_role("menuitem", name="ファイル", exact=True)).to_be_visible()
