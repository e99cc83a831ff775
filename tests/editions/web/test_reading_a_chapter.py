"""Getting about one real chapter, on a phone, on a laptop and on paper."""

import pytest
from editions.web.visiting import PHONE, unfold
from pages import CHAPTERS
from PIL import Image
from playwright.sync_api import expect
from publishing import letters, pdf_text, poppler

SETTLED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
SIZES = "boxes => boxes.map(box => [box.offsetHeight, box.scrollWidth])"
SHIFTS = """window.shifts = [];
    new PerformanceObserver(list => shifts.push(...list.getEntries().map(
        shift => shift.sources.map(source => source.node?.outerHTML?.slice(0, 80))
    ))).observe({type: "layout-shift"})"""
SCROLLERS = """() => [...document.querySelectorAll("article *")]
    .filter(box => /auto|scroll/.test(getComputedStyle(box).overflowX))
    .filter(box => box.scrollWidth > box.clientWidth)
    .map(box => ({
        name: box.className || box.tagName,
        hidden: box.scrollWidth - box.clientWidth,
        focusable: box.getAttribute("tabindex") === "0",
        shaded: getComputedStyle(box).boxShadow !== "none",
    }))"""


@pytest.fixture
def chapter(site):
    return (site / "chapters" / f"{CHAPTERS[0]}.html").as_uri()


def top(locator):
    return locator.evaluate("element => element.getBoundingClientRect().top")


def test_formulas_are_fitted_without_javascript_and_nothing_moves_with_it(chapter, new_page):
    still = new_page(viewport=PHONE, java_script_enabled=False)
    still.goto(chapter)
    boxes = ":is(.derivation, div.math):not(details *)"
    expect(still.locator(f"{boxes} .katex-html").first).to_be_visible()
    sizes = still.locator(boxes).evaluate_all(SIZES)
    label = still.locator(".derivation[id]").first.get_attribute("id")
    still.get_by_role("link", name="Contents").click()
    expect(still.locator("#menu")).to_be_visible()

    page = new_page(viewport=PHONE)
    page.add_init_script(SHIFTS)
    page.goto(f"{chapter}#{label}")
    page.evaluate(SETTLED)
    assert page.locator(boxes).evaluate_all(SIZES) == sizes
    assert page.evaluate("shifts") == []


def test_back_and_reload_keep_the_place(chapter, page):
    page.goto(f"{chapter}#main")
    for has_open_solution in (False, True):
        solution = page.locator("details.solution").nth(1)
        if has_open_solution:
            page.locator("details.solution > summary").first.click()
            solution.locator("summary").first.click()
        solution.evaluate("fold => fold.scrollIntoView()")
        place = top(solution)
        page.reload()
        page.evaluate(SETTLED)
        assert top(solution) == pytest.approx(place, abs=2)
        page.locator(".book-title").click()
        page.wait_for_url("**/index.html")
        page.go_back()
        page.evaluate(SETTLED)
        assert top(solution) == pytest.approx(place, abs=2)
        assert solution.evaluate("fold => fold.open") == has_open_solution


def test_the_sections_the_menu_and_search_are_in_reach_at_every_width(chapter, new_page):
    page = new_page(viewport=PHONE)
    page.goto(chapter)
    page.locator(".derivation").first.scroll_into_view_if_needed()
    expect(page.get_by_role("link", name="Search", exact=True)).to_be_in_viewport()
    button, place = page.get_by_role("button", name="Contents"), page.evaluate("scrollY")
    button.click()
    page.keyboard.press("Escape")
    expect(page.locator("#menu")).to_be_hidden()
    assert page.evaluate("scrollY") == place > 0

    button.click()
    link = page.get_by_role("navigation", name="On this page").get_by_role("link").last
    section = page.locator(link.get_attribute("href"))
    link.click()
    expect(page.locator("#menu")).to_be_hidden()
    assert 44 <= top(section.locator("h2")) <= 100
    for width in (1100, 1400):
        page.set_viewport_size({"width": width, "height": 800})
        expect(link).to_be_visible()


def test_whatever_scrolls_shows_it_and_can_be_focused(chapter, page):
    page.goto(chapter)
    unfold(page)
    for width in (1280, 768, 375, 280):
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate(SETTLED)
        scrollers = page.evaluate(SCROLLERS)
        assert not [box for box in scrollers if not box["focusable"]]
        assert not [box for box in scrollers if box["hidden"] > 2 and not box["shaded"]]
        assert width < 768 or not [box for box in scrollers if "derivation" in box["name"]]
    assert scrollers


def test_a_dark_page_prints_dark_on_light_with_its_code_whole(chapter, new_page, tmp_path):
    page = new_page(color_scheme="dark")
    page.goto(chapter)
    code = page.locator("article pre:not(details *)").first
    code.evaluate("listing => listing.prepend('word '.repeat(40) + 'lastword\\n')")
    page.pdf(path=tmp_path / "page.pdf", format="A4", page_ranges="1-3")
    assert "word" * 40 + "lastword" in letters(pdf_text(tmp_path / "page.pdf"))
    poppler(
        "pdftoppm", "-gray", "-r", "100", "-singlefile", tmp_path / "page.pdf", tmp_path / "top"
    )
    shades = Image.open(tmp_path / "top.pgm").histogram()
    assert sum(shades[:80]) > 0.005 * sum(shades)
    assert sum(shades[230:]) > 0.7 * sum(shades)


def test_a_copy_button_shows_that_it_has_the_focus(site, page):
    page.goto((site / "chapters" / "01-likelihood.html").as_uri())
    button = page.locator(".copybtn:visible").first
    button.focus()
    expect(button).to_have_css("outline-style", "solid")
    expect(button).to_have_css("opacity", "1")
