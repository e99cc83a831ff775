"""The book's own lectures, in both forms."""

import ast
import re

import pages
import pytest
from editions.slides import looking, symbols
from publishing import letters, pdf_pages, poppler, shared_soup

from likelihood_book.build import publish
from likelihood_book.project import contents

WRITTEN = [
    name
    for name in pages.CHAPTERS
    if name in pages.OWN_CHAPTERS or "{frame}" in pages.source(name) + pages.lecture(name)
]
FRAME = re.compile(r"(?ms)^:::\{frame\}(.*?)^:::$")
OVERFLOW = re.compile(r"^(?:Overfull|Missing character).*", re.MULTILINE)


@pytest.mark.parametrize("name", WRITTEN)
def test_it_is_a_whole_lecture(site, name):
    assert not looking.missing_from_lecture(shared_soup(site / "slides" / f"{name}.html"))


@pytest.mark.parametrize("name", WRITTEN)
def test_every_symbol_is_defined_by_the_frame_that_first_uses_it(site, name):
    assert not symbols.undefined(shared_soup(site / "slides" / f"{name}.html"))


@pytest.mark.parametrize("name", WRITTEN)
def test_every_frame_fits_the_screen_and_can_be_read(site, page, name):
    frames = looking.each_frame(looking.open_deck(page, site, name))
    assert not {number: faults for number, faults in frames if faults}


@pytest.mark.parametrize("name", WRITTEN)
def test_the_handout_has_a_wide_page_for_each_frame_and_all_of_them_fit(
    site, pdfs, latex_folder, name
):
    pdf = pdfs / f"slides-{name[:2]}.pdf"
    width, height = re.search(r"([\d.]+) x ([\d.]+) pts", poppler("pdfinfo", pdf)).groups()
    assert float(width) / float(height) == pytest.approx(16 / 9, rel=1e-3)
    titles = shared_soup(site / "slides" / f"{name}.html").select(".frame h2")
    for title, text in zip(titles, pdf_pages(pdf)[1:-1], strict=True):
        for words in title.find_all(string=True, recursive=False):
            assert letters(words) in letters(text)
    log = (latex_folder / f"{pdf.stem}.log").read_text("utf-8", "replace")
    assert not OVERFLOW.findall(log)


@pytest.fixture
def latex_folder(request, pdfs):
    only = contents.select(pages.ROOT, request.config.getoption("only"))
    return publish.Job(pages.ROOT, pdfs.resolve(), only).work / "latex"


def names_in(code, context):
    nodes = ast.walk(ast.parse(code))
    return {
        node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, context)
    }


@pytest.mark.parametrize("name", WRITTEN)
def test_a_frame_that_uses_an_exercises_working_is_marked_as_a_solution(name):
    """Or it would stay in the editions without solutions. One that sets the exercise may help."""
    lesson, rest = re.split(r"\n(?:\(#exercises\)=|## Exercises)", pages.source(name), maxsplit=1)
    cells = re.compile(r"```\{code-cell\}.*\n(?::.*\n)*((?:.*\n)*?)```")
    taught, worked = (
        {found for code in cells.findall(text) for found in names_in(code, ast.Store)}
        for text in (lesson, rest.rpartition("```{solution}")[0])
    )
    leaks = []
    frames = FRAME.findall(rest + pages.lecture(name))
    assert frames
    for frame in frames:
        shown = frame.partition("\n???")[0]
        used = re.findall(r"\{eval\}`([^`]+)`", shown) + re.findall(r"\{show\} (\w+)\n", shown)
        names = {found for code in used for found in names_in(code, ast.Load)}
        if names & (worked - taught) and not re.search(
            r":kind: solution|\{show\} (solution|ex-)", shown
        ):
            leaks.append(frame.splitlines()[0])
    assert not leaks


@pytest.mark.parametrize("name", pages.OWN_CHAPTERS)
def test_the_room_never_waits_over_ten_minutes_for_a_picture(name):
    waits = [0]
    for frame in FRAME.findall(pages.lecture(name)):
        waits[-1] += float(re.search(r":minutes: (\S+)", frame)[1]) * ("{show} fig-" not in frame)
        waits += [0] * ("{show} fig-" in frame)
    assert 0 < max(waits) <= 10


@pytest.mark.parametrize("name", pages.OWN_CHAPTERS)
def test_the_notes_set_problems_and_not_solved_exercises(name):
    sentences = re.split(r"(?<=\.)\s", pages.lecture(name))
    setting = " ".join(sentence for sentence in sentences if "homework" in sentence.lower())
    named = re.findall(r"`(\d\d-[\w-]+)`", setting)
    assert named
    assert all((pages.ROOT / "problems" / f"{problem}.md").exists() for problem in named)
    assert "`ex-" not in setting
