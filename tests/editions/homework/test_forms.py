"""The answer form, as a file and in a student's browser."""

import json
import re
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from forms import HOSTILE, PHONE, faults, handout_of, week_of
from playwright.sync_api import expect

from likelihood_book.editions.homework.marking import answer_file
from likelihood_book.editions.homework.marking.answer_file import Answer
from likelihood_book.editions.homework.pages.form import Forms
from likelihood_book.editions.homework.students import Student

NO_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("", "SecurityError"); }
})"""
FULL_STORAGE = 'Storage.prototype.setItem = () => { throw new DOMException("", "Quota"); }'


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    return week_of(tmp_path_factory.mktemp("week"), Student("007", HOSTILE), Student("8", "山田"))


def written(week, file, place=0):
    Forms(week).write(file, week.handouts[place])
    return file


@pytest.fixture
def form(week, tmp_path, new_page):
    page = new_page(**PHONE)
    page.goto(written(week, tmp_path / "form.html").as_uri())
    return page


def saved(page, file):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my answers").click()
    download.value.save_as(file)
    return download.value.suggested_filename


def test_no_secret_has_any_effect_on_a_form(week, tmp_path):
    """So none can be in it, however it might be written."""
    secrets = {"answer", "mistake", "why", "tolerances", "points", "scale"}
    (problem,) = week.handouts[0].problems
    parts, found = [], set()
    for part in problem.parts:
        if box := part.box:
            found |= box.question.keys()
            question = {key: box.question[key] for key in box.question if key not in secrets}
            box = replace(box, question=question, answer="", mistake="", why="")
        parts.append(replace(part, box=box, rubric=[(points, "") for points, _ in part.rubric]))
    assert found == secrets | {"symbols", "spellings", "units"}
    shown = [item if isinstance(item, str) else [] for item in problem.shown]
    bare = replace(problem, parts=parts, solution="", shown=shown)
    ignorant = replace(week, handouts=[replace(week.handouts[0], problems=[bare])])
    first, second = written(week, tmp_path / "a"), written(ignorant, tmp_path / "b")
    assert first.read_bytes() == second.read_bytes()


def test_a_form_has_the_problem_and_no_judge(week, tmp_path):
    text = written(week, tmp_path / "form.html").read_text("utf-8")
    page = BeautifulSoup(text, "html.parser")
    weight = int(re.search(r"weighs (\d+) g", page.main.text)[1])
    assert not re.search(f"{weight * 37}|quixotic|Evidently|Names the|forgets", text)
    assert not re.search("judge|tolerance|mistake|correct", page.script.text, re.IGNORECASE)
    headings = [" ".join(heading.text.split()) for heading in page.select("h2, h3")]
    assert headings[:4] == ["1. Eggs 8 points", "1a 2 points", "1b 4 points", "1c 2 points"]
    fields = [field["id"] for field in page.select("[data-part]")]
    assert fields == ["box-1a", "box-1b", "words-1b", "words-1c"]
    assert "A last remark" in page.main.text


def test_a_form_does_not_depend_on_those_made_before_it(week, tmp_path):
    forms = Forms(week)
    for handout in week.handouts:
        forms.write(tmp_path / "last", handout)
    assert (tmp_path / "last").read_bytes() == written(week, tmp_path / "alone", 1).read_bytes()


def test_a_formula_that_only_latex_knows_is_shown_as_it_was_written(week, tmp_path):
    (problem,) = week.handouts[0].problems
    odd = replace(problem, passages=[r"$a<\textsc{b}$" + "\n", *problem.passages[1:]])
    forms = Forms(week)
    forms.write(tmp_path / "form", handout_of(week, odd))
    assert r"<code>a&lt;\textsc{b}</code>" in (tmp_path / "form").read_text("utf-8")
    assert r"\textsc" in forms.notes()[0]


def test_a_student_answers_by_keyboard_and_saves_what_marking_reads(form, week, tmp_path):
    expect(form.locator(".student")).to_have_text(f"007 {HOSTILE}")
    form.locator("#box-1a").focus()
    for text, reading in [("1,234", "Could mean 1234 g or 1.234 g"), ("exp(0)", "= 1 g")]:
        form.locator("#box-1a").fill(text)
        expect(form.locator("#about-box-1a")).to_contain_text(reading)
    form.keyboard.press("Enter")
    form.keyboard.type("ybar + ybar = 2 q")
    expect(form.locator("#remaining p").last).to_have_text(re.compile("readings: 1b$"))
    form.locator("#box-1b").fill("ybar + ybar = 2ybar")
    expect(form.locator("#about-box-1b")).to_have_text("Read as 2·ȳ")
    form.keyboard.press("Enter")
    form.keyboard.type(f"{HOSTILE}\n二")
    expect(form.locator("#remaining")).to_have_text("Still blank: 1c in words")
    assert saved(form, tmp_path / "saved") == "Week 4 007.json"
    expect(form.locator("#outcome")).to_contain_text("Blank answers: 1 of 4.")
    file = answer_file.read((tmp_path / "saved").read_bytes())
    assert (file.week, file.identifier) == (week.code, "007")
    typed = {"1a": Answer("exp(0)"), "1b": Answer("ybar + ybar = 2ybar", f"{HOSTILE}\n二")}
    assert file.answers == typed
    form.locator("#words-1c").fill("x" * (answer_file.LONGEST_WORDS + 1))
    expect(form.locator("#about-words-1c")).to_contain_text("too long")
    expect(form.locator("#outcome")).to_contain_text("save them again")
    assert not faults(form)


@pytest.mark.parametrize("sign", [{"isComposing": True}, {"keyCode": 229}])
def test_the_enter_that_ends_a_conversion_does_nothing(form, sign):
    form.locator("#box-1a").focus()
    form.locator("#box-1a").dispatch_event("keydown", {"key": "Enter", **sign})
    expect(form.locator("#box-1a")).to_be_focused()


def test_a_draft_belongs_to_one_week_and_one_student(form, week, tmp_path):
    address = form.url
    form.locator("#box-1a").fill("sqrt(4)")
    for other in (
        written(week, tmp_path / "b.html", 1),
        written(replace(week, code="0"), tmp_path / "c.html"),
    ):
        form.goto(other.as_uri())
        expect(form.locator("#box-1a")).to_be_empty()
        form.locator("#box-1a").fill("5")
    form.goto(address)
    expect(form.locator("#about-box-1a")).to_contain_text("= 2 g")
    twin = form.context.new_page()
    twin.goto(address)
    twin.locator("#words-1c").fill("From another tab")
    expect(form.locator("#words-1c")).to_have_value("From another tab")


@pytest.mark.parametrize("fault", [NO_STORAGE, FULL_STORAGE])
def test_a_browser_that_keeps_no_draft_says_so_and_still_saves(form, tmp_path, fault):
    form.add_init_script(fault)
    form.reload()
    form.locator("#words-1c").fill("Because")
    expect(form.locator("#draft")).to_contain_text("cannot keep a draft")
    expect(form.locator("#draft")).to_be_in_viewport()
    saved(form, tmp_path / "saved")
    assert answer_file.read((tmp_path / "saved").read_bytes()).answers["1c"].words == "Because"


def test_only_the_students_own_file_is_opened_and_only_with_their_consent(form, tmp_path):
    def choose(content):
        file = {"name": "a.json", "mimeType": "application/json", "buffer": content.encode()}
        with form.expect_file_chooser() as chooser:
            form.get_by_role("button", name="Open saved answers").click()
        chooser.value.set_files(file)

    form.locator("#box-1a").fill("12")
    saved(form, tmp_path / "saved")
    file = json.loads((tmp_path / "saved").read_bytes())
    form.locator("#box-1a").fill("13")
    for content, cause in [
        ("%PDF", "not an answer file"),
        (json.dumps(file | {"week": "0"}), "other homework"),
        (json.dumps(file | {"format": 2}), "not an answer file"),
        (json.dumps(file | {"identifier": "8"}), "another student"),
    ]:
        choose(content)
        expect(form.locator("#outcome")).to_contain_text(cause)
    for consent, kept in [("dismiss", "13"), ("accept", "12")]:
        with form.expect_event("dialog") as asked:
            choose("\ufeff" + json.dumps(file))
        getattr(asked.value, consent)()
        expect(form.locator("#box-1a")).to_have_value(kept)
    form.reload()
    expect(form.locator("#box-1a")).to_have_value("12")
