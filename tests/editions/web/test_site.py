"""Every page of the real site, in a browser."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urldefrag, urljoin

import pytest
from built_book import ROOT
from editions.web.visiting import (
    PHONE,
    PROSE,
    UNRENDERED,
    address,
    first_load,
    local_file,
    unfold,
    visit,
)
from pages import CHAPTERS, PAGES
from playwright.sync_api import expect
from publishing import start_tags

LAPTOP = {"width": 1400, "height": 900}
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
VIOLATIONS = Path(__file__).with_name("violations.js").read_text("utf-8")
LINKS = {"a": "href", "link": "href", "script": "src", "img": "src"}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_light_typeset_and_accessible_on_a_dark_phone_and_a_laptop(site, new_page, name):
    page = new_page(viewport=PHONE, color_scheme="dark")
    assert first_load(page, address(site, name)) <= 250_000
    unfold(page)
    assert not UNRENDERED.findall(page.evaluate(PROSE))
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.add_script_tag(path=AXE)
    assert not page.evaluate(VIOLATIONS)

    # Loading is most of a page's cost, so the same page becomes the laptop's.
    page.set_viewport_size(LAPTOP)
    page.emulate_media(color_scheme="light")
    page.wait_for_selector("html[data-theme=light]", state="attached")
    unfold(page)
    assert not page.evaluate(VIOLATIONS)


@pytest.mark.parametrize(
    "faint",
    [
        '<span style="color: #bbb">faint</span>',
        '<span style="background: #222"><span>faint</span></span>',
        '<span style="color: #0003">faint</span>',
        '<span style="opacity: 0.2"><span>faint</span></span>',
    ],
)
def test_one_faint_word_among_many_sound_ones_is_noticed(page, faint):
    code = "<span>sound</span> " * 5
    page.set_content(f'<html lang="en"><title>Code</title><pre>{code}{faint} {code}</pre>')
    page.add_script_tag(path=AXE)
    (found,) = page.evaluate(VIOLATIONS)
    assert re.fullmatch("color-contrast: <span[^>]*>faint</span>", found)


@pytest.mark.parametrize(
    ("rule", "box", "token"),
    [
        ("scrollable-region-focusable", "", "<span>wide</span>" * 200),
        ("aria-valid-attr", "", '<span aria-lable="x">sound</span>'),
        ("aria-hidden-focus", 'aria-hidden="true"', '<span tabindex="0">sound</span>'),
        ("avoid-inline-spacing", "", '<span style="word-spacing: 0 !important">a b</span>'),
        ("link-name", "", '<span><a href="#" style="padding: 1em"></a></span>'),
    ],
    ids=lambda value: value[:20],
)
def test_any_other_fault_among_many_sound_words_is_noticed(page, rule, box, token):
    code = "<span>sound</span> " * 5
    listing = f'<pre style="overflow: auto" {box}>{code}{token} {code}</pre>'
    page.set_content(f'<html lang="en"><title>Code</title>{listing}')
    page.add_script_tag(path=AXE)
    assert [found.partition(":")[0] for found in page.evaluate(VIOLATIONS)] == [rule]


def test_every_link_within_the_site_leads_somewhere(site):
    pages = {file: start_tags(file) for file in site.rglob("*.html")}
    ids = {file: [tag["id"] for _, tag in page if "id" in tag] for file, page in pages.items()}
    broken = []
    for file, page in pages.items():
        assert len(ids[file]) == len(set(ids[file])), f"{file.name} repeats an id"
        for link in {tag[LINKS[kind]] for kind, tag in page if LINKS.get(kind) in tag}:
            url, anchor = urldefrag(urljoin(file.as_uri(), link))
            target = local_file(url)
            found = target.is_file() and (not anchor or anchor in ids[target])
            if url.startswith("file:") and not (found and target.is_relative_to(site)):
                broken.append(f"{file.name}: {url}#{anchor}")
    assert not broken


def test_the_site_has_no_static_file_that_nothing_loads(site):
    readers = [file for file in site.rglob("*") if file.suffix in {".html", ".js"}]
    text = "".join(file.read_text("utf-8") for file in readers)
    assert not [file.name for file in site.glob("_static/*.*") if file.name not in text]


def test_the_phone_menu_opens_and_search_works_from_a_file(site, new_page):
    page = new_page(viewport=PHONE)
    visit(page, (site / "index.html").as_uri())
    expect(page.locator("#menu")).to_be_hidden()
    page.get_by_role("button", name="Contents").click()
    page.get_by_role("searchbox").fill("likelihood")
    page.keyboard.press("Enter")
    expect(page.locator(f"ul.search a[href*='{CHAPTERS[0]}']").first).to_be_visible()
    page.add_script_tag(path=AXE)
    assert not page.evaluate(VIOLATIONS)


@pytest.fixture
def sub_path(site):
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


def test_the_site_works_under_a_sub_path_and_remembers_the_theme(sub_path, page):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    visit(page, sub_path)
    light = background()
    page.get_by_role("button", name="Dark theme").click()
    dark = background()
    page.get_by_role("searchbox").fill("likelihood")
    page.keyboard.press("Enter")
    expect(page.locator("ul.search .context").first).to_be_visible()
    page.locator(f"#menu a[href*='{CHAPTERS[0]}']").click()
    expect(page.locator(".katex").first).to_be_visible()
    assert background() == dark != light


def test_figures_and_solutions_show_without_javascript(site, new_page):
    page = new_page(java_script_enabled=False)
    page.goto(address(site, CHAPTERS[0]))
    expect(page.locator("figure svg").first).to_be_visible()
    solution = page.locator("details.solution").first
    expect(solution.locator("p").first).to_be_hidden()
    solution.locator("summary").first.click()
    expect(solution.locator("p").first).to_be_visible()


@pytest.mark.parametrize("name", ["02-linear-regression"])
def test_a_slider_that_was_moved_before_the_script_arrived_counts(site, page, name):
    page.add_init_script(
        """document.addEventListener("readystatechange", () => {
            document.querySelector("#fig-three-scores input").value = 4321;
        }, {once: true})"""
    )
    page.goto((site / "chapters" / f"{name}.html").as_uri())
    assert page.locator("#fig-three-scores .figure-value").first.text_content() == "4,321\u00a0g"
