"""A figure, an answer, the search and a deck, in Firefox and in WebKit, from local files."""

import other_browsers
import pytest
from ports import until
from selenium.webdriver import Keys

pytestmark = [pytest.mark.heavy, pytest.mark.parametrize("name", ["02-linear-regression"])]
FIGURE = ".live-figure[data-label=fig-regression-surface]"
READOUTS = f"[...document.querySelectorAll('{FIGURE} .figure-readouts label output')]"
DRAWN = "[...document.querySelectorAll('{} path')].map((path) => path.getAttribute('d')).join()"
# How far each value's text stands above the end of its label's.
RAISED = f"""{READOUTS}.map((output) => {{
  const [label, value] = [output.previousSibling, output.firstChild].map((text) => {{
    const range = new Range();
    range.selectNodeContents(text);
    return [...range.getClientRects()].at(-1).bottom;
  }});
  return label - value;
}})"""


@pytest.fixture(scope="module")
def proxy():
    with other_browsers.refusing_proxy() as running:
        yield running


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def tab(request, site, proxy, tmp_path_factory):
    start = getattr(other_browsers, request.param)
    with start(tmp_path_factory.mktemp(request.param), proxy.server_port) as opened:
        # Only a proxy is told the whole address, so this shows that requests go through it.
        address = f"http://127.0.0.1:{proxy.server_port}/{request.param}"
        opened.go(address)
        assert address in proxy.refused
        yield opened


def move_a_slider(tab, figure):
    slider = tab.find(f"{figure} input[type=range]")
    tab.wait_for(f"Boolean(document.querySelector('{figure}').liveFigure)")
    before = tab.value(DRAWN.format(figure))
    slider.send_keys(Keys.END)
    until(lambda: tab.value(DRAWN.format(figure)) != before)
    assert "NaN" not in tab.value(DRAWN.format(figure))


def test_a_figure_moves_to_the_numbers_that_chromium_shows(tab, page, site, name):
    address = (site / "chapters" / f"{name}.html").as_uri()
    texts = f"{READOUTS}.map((output) => output.textContent)"
    page.goto(address)
    page.locator(FIGURE).scroll_into_view_if_needed()
    page.wait_for_function(f"document.querySelector('{FIGURE}').liveFigure")
    at_first = page.evaluate(texts)
    page.locator(f"{FIGURE} input[type=range]").first.press("End")
    moved = until(lambda: (now := page.evaluate(texts)) != at_first and now)

    tab.go(address)
    move_a_slider(tab, FIGURE)
    assert tab.value(texts) == moved
    assert tab.value(RAISED) == pytest.approx([0] * len(moved), abs=1.5)


def test_an_answer_is_marked(tab, site, name):
    tab.go((site / "chapters" / f"{name}.html").as_uri())
    box = ".answer-box[data-question*='You divided by n']"
    tab.find(f"{box} button:enabled")
    for typed, correct in [("0.9", "false"), ("1.8/4", "true")]:
        field = tab.find(f"{box} input")
        field.clear()
        field.send_keys(typed, Keys.RETURN)
        assert tab.wait_for(f"document.querySelector({box!r}).dataset.correct") == correct


def test_a_search_leads_to_its_chapter(tab, site, name):
    tab.go((site / "search.html").as_uri())
    tab.find("#search-form input").send_keys("normal equations", Keys.RETURN)
    tab.find(f"#search-results a[href*='{name}.html#']").click()
    tab.wait_for(f"location.href.includes('{name}.html#')")


def test_a_deck_turns_and_its_figure_moves(tab, site, name):
    tab.go((site / "slides" / f"{name}.html").as_uri())
    tab.find("body.started").send_keys(Keys.ARROW_RIGHT)
    tab.wait_for("Reveal.getIndices().h === 1")
    tab.value(f"Reveal.slide(Reveal.getSlides().findIndex((s) => s.querySelector('{FIGURE}')))")
    move_a_slider(tab, f".present {FIGURE}")
