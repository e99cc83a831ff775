"""The real book's editions without solutions: every file is searched for every secret."""

import html
import re
import zipfile
from types import SimpleNamespace

import pages
import pytest
from built_book import ROOT, build
from editions.notebooks import student
from editions.slides import looking
from publishing import letters, pdf_text, soup

from helpers.questions import FormulaQuestion, NumberQuestion
from helpers.questions.exercises import _only_exercise

pytestmark = pytest.mark.heavy


def words_of(file):
    """What a file says, in whichever form it holds it."""
    if file.suffix == ".pdf":
        return pdf_text(file)
    if file.suffix == ".zip":
        with zipfile.ZipFile(file) as archive:
            raw = " ".join(archive.read(name).decode() for name in archive.namelist())
    else:
        raw = file.read_bytes().decode("utf-8", "ignore")
    return html.unescape(re.sub(r"\\u[0-9a-f]{4}|\\n", " ", raw))


def phrases(elements):
    found = {letters(words) for element in elements for words in element.stripped_strings}
    return {phrase for phrase in found if len(phrase) > 30}


@pytest.fixture(scope="module")
def editions(site, pdfs):
    for command in ("slides", "site", "notebooks"):
        assert "Running" not in build(command, "--without-solutions", "--language", "en").stdout
    folders = [ROOT / "_build" / f"{n}-without-solutions" for n in ("html", "pdf", "notebooks")]
    return {file: words_of(file) for f in folders for file in f.rglob("*") if file.is_file()}


def what_stays(page):
    kinds = (".exercise .statement-name", ".exercise-hint", "h1")
    return [[tag.text for tag in page.select(kind)] for kind in kinds]


@pytest.fixture(scope="module")
def whole_site(site):
    """Phrases that it has only in solutions, in notes, or for instructors; and what must stay."""
    public, kept, found = [], {}, {"solutions": set(), "notes": set(), "instructors": set()}
    for name in pages.PAGES:
        document = soup(site, name)
        page, kept[name] = document.article, what_stays(document)
        if name == "instructors":
            found["instructors"] |= phrases([page])
            continue
        found["solutions"] |= phrases(fold.extract() for fold in page.select("details.solution"))
        public.append(page.text)
    for name in pages.CHAPTERS:
        deck = looking.markup(site, name)
        found["notes"] |= phrases(notes.extract() for notes in deck.select(".notes"))
        solved = deck.select('section[data-kinds~="solution"]')
        found["solutions"] |= phrases(frame.extract() for frame in solved)
        public.append(deck.text)
    elsewhere = letters(" ".join(public))
    secrets = {kind: {p for p in each if p not in elsewhere} for kind, each in found.items()}
    return SimpleNamespace(secrets=secrets, kept=kept)


@pytest.fixture(scope="module")
def prose(editions):
    """Only runs of words can hide a phrase, and dropping the rest makes the search quick."""
    runs = (run for text in editions.values() for run in re.split("[<>]", text) if " " in run)
    return letters(" ".join(dict.fromkeys(runs)))


@pytest.mark.parametrize("kind", ["solutions", "notes", "instructors"])
def test_no_file_has_their_words(prose, whole_site, kind):
    assert len(whole_site.secrets[kind]) > 20
    assert not [phrase for phrase in whole_site.secrets[kind] if phrase in prose]


def questions_of(site, name):
    """From the page's notebook, which holds them all and, unlike the page, need not be run."""
    cells = student.tagged(student.read(site, name), "answer")
    return [_only_exercise(re.search(r'"(\S+)"\)$', cell.source)[1])._question for cell in cells]


def test_no_file_has_a_check_or_its_answer(editions, site):
    everything = "\n".join(text for file, text in editions.items() if "_static" not in file.parts)
    signs = r'class="answer-box|packed so that you do not see|data-answer|book\.pdf|mybinder'
    assert not re.findall(signs, everything)
    questions = [question for name in pages.CHAPTERS for question in questions_of(site, name)]
    numbers = [repr(q.answer) for q in questions if isinstance(q, NumberQuestion)]
    formulas = [q.answer for q in questions if isinstance(q, FormulaQuestion)]
    answers = [text for text in numbers + formulas if len(text) > 14]
    solved = "".join(words_of(site / pages.address(name)) for name in pages.CHAPTERS)
    assert sum(answer in solved for answer in answers) > len(pages.CHAPTERS)
    keys = [answer for answer in answers if f'"{answer}"' in solved or answer in numbers]
    assert not [key for key in keys if f'"{key}"' in everything]
    assert not [q.why for q in questions if q.why and q.why in everything]


def test_the_rest_is_there_and_every_link_leads_somewhere(editions, whole_site):
    students = ROOT / "_build" / "html-without-solutions"
    assert not [file for file in editions if "instructors" in file.name or file.name == "book.pdf"]
    assert not [file for file in editions if file.name.endswith("-notes.pdf")]
    assert {"book-student.pdf", "slides-02.pdf"} <= {f.name for f in students.glob("downloads/*")}
    for name in set(pages.PAGES) - {"instructors"}:
        page = soup(students, name)
        assert what_stays(page) == whole_site.kept[name], name
        for link in page.select("a[href]"):
            if (target := link["href"].partition("#")[0]) and ":" not in target:
                assert (students / "chapters" / target).exists(), (name, target)
