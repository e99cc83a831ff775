"""A reader's work on the site: kept, counted, exported, imported and cleared."""

import json
from pathlib import Path
from urllib.parse import urlsplit

import pages
import pytest
from playwright.sync_api import expect

KEY = "likelihood-book-progress"
CHAPTER = "02-linear-regression"
# Version 0.2.0 stored this text under KEY, and exported the same.
OLD_WORK = Path(__file__).with_name("work_from_0.2.json").read_text("utf-8")
SAFARI = "Mozilla/5.0 (iPhone) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.4 Safari/604.1"
this_chapter = pytest.mark.parametrize("name", [CHAPTER])


def record(work, version=1):
    return json.dumps({"format": KEY, "version": version, "work": work})


def visit(page, site, name=CHAPTER):
    page.goto((site / pages.address(name)).as_uri())


def answer(page, label, text):
    page.locator(f"#{label} input").fill(text)
    page.locator(f"#{label} input").press("Enter")


def key_of(site, kind=""):
    return f"{KEY}{kind}:{urlsplit(site.as_uri()).path}/"


def stored(page, key):
    return page.evaluate("(key) => localStorage.getItem(key)", key)


def store(page, key, content):
    page.evaluate("([key, content]) => localStorage.setItem(key, content)", [key, content])


def clear(page):
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear").click()


def exported(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).click()
    return download.value.path().read_text("utf-8")


def import_file(page, content):
    file = {"name": "work.json", "mimeType": "application/json", "buffer": content.encode()}
    page.locator(".work-tools input").set_input_files(file)


@this_chapter
def test_work_survives_a_reload_and_moves_to_another_browser(name, site, new_page):
    page = new_page()
    visit(page, site)
    answer(page, "ex-four-points", "0.45")
    answer(page, "ex-lost-constant", "3")
    page.locator("#ex-centring input").fill("-0.9")
    page.locator("#ex-weighted .mark-done input").check()
    page.locator(".guess-options input").first.check()
    figure = page.locator("#fig-regression-surface .live-figure")
    figure.scroll_into_view_if_needed()
    page.wait_for_function("(root) => root.liveFigure", arg=figure.element_handle())
    figure.evaluate("(root) => root.liveFigure.set([4200, 70, 485].entries())")
    tasks = pages.source(name).count("```{exercise}") + pages.source(name).count("Challenge(")

    def assert_all_is_there(page):
        expect(page.locator("#menu .progress")).to_have_text(f" 3 of {tasks} done")
        expect(page.locator("#ex-four-points form")).to_have_attribute("data-correct", "true")
        expect(page.locator("#ex-lost-constant form")).to_have_attribute("data-correct", "false")
        expect(page.locator("#ex-centring input")).to_have_value("-0.9")
        assert page.locator("#ex-centring form").get_attribute("data-correct") is None
        expect(page.locator("#ex-weighted .mark-done input")).to_be_checked()
        expect(page.locator(".guess-verdict")).to_contain_text("You guessed A")
        verdicts = page.locator(".figure-challenge > :is(span, b):visible")
        expect(verdicts).to_have_text(["✓ Solved before"])

    page.reload()
    assert_all_is_there(page)

    other = new_page()
    visit(other, site)
    answer(other, "ex-four-points", "9")
    import_file(other, exported(page, "Export"))
    assert_all_is_there(other)

    other.once("dialog", lambda dialog: dialog.dismiss())
    other.get_by_role("button", name="Clear").click()
    assert_all_is_there(other)
    clear(other)
    expect(other.locator(".figure-challenge > :is(span, b):visible")).to_have_text(["Not yet"])
    expect(other.locator("#ex-four-points input")).to_have_value("")
    expect(other.locator("#menu .progress, .was-solved, .guess-options :checked")).to_have_count(0)


@this_chapter
def test_a_file_that_is_not_a_readers_work_changes_nothing(name, site, page):
    visit(page, site)
    answer(page, "ex-four-points", "0.45")
    before = stored(page, key_of(site))
    for content, cause in [
        (before[:-9], "cut short"),
        ("[1, 2]", "not a file of work"),
        (record({}, version=2), "later edition"),
        (record({"ex-origin": {"typed": 3}}), "ex-origin is damaged"),
        (" " * 1_000_001, "over 1 MB"),
    ]:
        import_file(page, content)
        expect(page.locator(".work-notice")).to_contain_text(cause)
        assert stored(page, key_of(site)) == before
    # A claim to be done is checked again, and what was typed stays text.
    claimed = {"typed": ["<b>7270</b>"], "checked": [True], "done": True}
    import_file(page, "\ufeff" + record({"ex-lost-constant": claimed}))
    expect(page.locator("#ex-lost-constant input")).to_have_value("<b>7270</b>")
    expect(page.locator("#ex-lost-constant b")).to_have_count(0)
    expect(page.locator("#menu .progress")).to_contain_text(" 1 of")


@this_chapter
def test_the_page_works_when_storage_is_damaged_newer_or_blocked(name, site, page):
    def answer_after(content):
        store(page, key_of(site), content)
        page.reload()
        answer(page, "ex-four-points", "0.45")
        expect(page.locator("#menu .progress")).to_contain_text(" 1 of")

    visit(page, site)
    answer_after("{broken")
    assert stored(page, key_of(site, "-damaged")) == "{broken"
    assert json.loads(stored(page, key_of(site)))["work"]["ex-four-points"]["done"]
    answer_after(record({}, version=2))
    assert stored(page, key_of(site)) == record({}, version=2)
    page.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked'); }})"
    )
    page.reload()
    answer(page, "ex-four-points", "0.45")
    expect(page.locator("#menu .progress")).to_contain_text(" 1 of")
    expect(page.locator(".work-notice")).to_contain_text("not keeping your work")
    expect(page.locator(".work-offer")).to_contain_text("not keeping your work")


@this_chapter
def test_a_guess_is_final_once_its_answer_has_shown(name, site, page):
    visit(page, site)
    options = page.locator(".guess-options input")
    options.nth(1).check()
    options.nth(0).check()
    page.get_by_text("The answer to the guess").click()
    expect(options.nth(2)).to_be_disabled()
    page.get_by_text("The answer to the guess").click()
    page.reload()
    expect(options.nth(2)).to_be_disabled()
    import_file(page, record({f"guess-{name}-1": {"choice": 2}}))
    expect(page.locator(".work-notice")).to_contain_text("Added")
    expect(page.locator(".guess-verdict")).to_contain_text("You guessed A. The answer is")
    clear(page)
    options.nth(2).check()
    expect(page.locator(".guess-verdict")).to_contain_text("you were right")


@this_chapter
def test_a_draft_is_lost_neither_to_a_slow_script_nor_to_an_emptied_box(name, site, page):
    held = []
    page.route("**/progress.js*", lambda route: held.append(route))
    with page.expect_request("**/progress.js*"):
        page.goto((site / pages.address(name)).as_uri(), wait_until="commit")
    page.locator("#ex-lost-constant input").fill("72")
    held[0].continue_()
    expect(page.locator(".work-tools")).to_be_attached()
    for text in ("0.9", ""):
        page.locator("#ex-centring input").fill(text)
    import_file(
        page, record({"ex-centring": {"typed": ["-0.9"]}, "ex-lost-constant": {"typed": ["3"]}})
    )
    expect(page.locator("#ex-centring input")).to_have_value("-0.9")
    expect(page.locator("#ex-lost-constant input")).to_have_value("72")


def assert_the_old_work_is_there(page):
    expect(page.locator("#menu .progress")).to_contain_text(" 4 of")
    for label, text in [("origin", "w = Sxy/Sxx"), ("lost-constant", "3"), ("centring", "-0.9")]:
        expect(page.locator(f"#ex-{label} input")).to_have_value(text)
    expect(page.locator(".guess-options input").first).to_be_checked()


@this_chapter
def test_each_copy_on_an_origin_keeps_its_own_work_and_starts_from_the_old(name, site, page):
    def serve(route):
        """The site in any folder, and in that folder's ja/ as a translation."""
        _, _, path = urlsplit(route.request.url).path.split("/", 2)
        file = site / path.removeprefix("ja/")
        if path.startswith("ja/") and file.suffix == ".html":
            text = file.read_text("utf-8").replace('<html lang="en-GB"', '<html lang="ja"')
            route.fulfill(body=text, content_type="text/html")
        else:
            route.fulfill(path=file)

    def go(folder):
        page.goto(f"http://127.0.0.1/{folder}/{pages.address(name)}")

    page.route("http://127.0.0.1/**", serve)
    page.goto("http://127.0.0.1/autumn/_static/icon.svg")
    store(page, KEY, OLD_WORK)
    go("autumn")
    assert_the_old_work_is_there(page)
    assert json.loads(exported(page, "Export")) == json.loads(OLD_WORK)
    answer(page, "ex-two-models", "4.48")

    go("spring")
    assert_the_old_work_is_there(page)
    clear(page)
    page.reload()
    expect(page.locator("#menu .progress")).to_have_count(0)
    import_file(page, OLD_WORK)
    assert_the_old_work_is_there(page)

    go("autumn/ja")
    expect(page.locator("#menu .progress")).to_contain_text(" 5 of")
    answer(page, "ex-lost-constant", "7270")
    expect(page.get_by_role("button", name="Import from")).to_have_count(0)

    go("spring")  # which may be the same book, moved
    assert_the_old_work_is_there(page)
    page.get_by_role("button", name="Import from the copy in /autumn/", exact=True).click()
    expect(page.locator("#menu .progress")).to_contain_text(" 6 of")


@this_chapter
def test_safari_offers_a_copy_when_a_task_is_finished(name, site, page, new_page):
    safari = new_page(user_agent=SAFARI)
    for reader in (page, safari):
        visit(reader, site)
        answer(reader, "ex-four-points", "0.9")
        expect(reader.locator(".work-offer")).to_have_count(0)
        answer(reader, "ex-four-points", "0.45")
    expect(page.locator(".work-offer")).to_have_count(0)
    expect(safari.locator("#ex-four-points + .work-offer")).to_contain_text("seven days")
    assert json.loads(exported(safari, "Export a copy"))["work"]["ex-four-points"]["done"]


@pytest.mark.parametrize("name", ["14-preferences"])
def test_work_follows_an_exercise_to_another_chapter(name, site, page):
    """Version 0.2.0 wrote this record, when chapter 13 had all of these exercises."""
    page.goto((site / "_static/icon.svg").as_uri())
    store(page, KEY, Path(__file__).with_name("chapter_13_from_0.2.json").read_text("utf-8"))
    visit(page, site, name)
    for label, verdict in {
        "three-teams": "true",
        "both-fall": "true",
        "two-answers": "false",
    }.items():
        expect(page.locator(f"#ex-{label} form")).to_have_attribute("data-correct", verdict)
    expect(page.locator("#ex-write-contrastive .mark-done input")).to_be_checked()
    expect(page.locator("#menu .progress")).to_contain_text([" 2 of", " 3 of"])
    expect(page.locator(".guess-options :checked")).to_have_count(0)
    visit(page, site, "13-language-models")
    expect(page.locator("#ex-banana input")).to_have_value("0.6")
    expect(page.locator("#fig-smoothing .figure-challenge")).to_contain_class("was-solved")
    expect(page.locator(".guess-options input").first).to_be_checked()
