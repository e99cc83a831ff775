"""Every live figure, wherever it is shown and at every size, can be seen and worked."""

import pages
import pytest
from book.figure_layout import LABELS, SIZES, each_size, faults
from figures.samples import sample
from live import ask, with_runtime
from publishing import shared_soup

from helpers.figures.render.embedding import in_slide, page_body

# A deck scales its slides of 1280 × 720 to the window.
SLIDE = """<style>.figure-slide {{
  position: fixed; top: 0; left: 0; width: 1280px; height: 560px;
  transform: scale({scale}); transform-origin: 0 0;
}}</style>"""
PIXELS = """(texts) => texts.map(
  (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a)"""
# A dialog restyles all that it covers, each time that it opens or closes.
NOTHING_BEHIND = """:is(p, pre, table, nav, .katex):not(.live-figure *),
  .live-figure:not(.full-screen) > * { display: none !important }"""
every_page = pytest.mark.parametrize("name", pages.WITH_FIGURES)


def test_a_broken_layout_is_noticed(alone):
    broken = "<style>.figure-console{height:0}.figure-panel{min-width:900px}</style>"
    live = alone(sample(), wrap=lambda html: broken + html)
    found = " ".join(faults(live.page, live.figure.label, "laptop", "full screen"))
    for fault in ("overlaps", "sticks out", "cannot be reached", "not on screen together"):
        assert fault in found
    cramped = "<style>.figure-panel svg{width:50%}input{max-height:30px}label{padding:99px}</style>"
    live = alone(sample(), wrap=lambda html: cramped + html, viewport={"width": 390, "height": 720})
    found = " ".join(faults(live.page, live.figure.label, "phone", "in the page"))
    for fault in ("text has", "by 30 pixels", "swallow the screen"):
        assert fault in found


@every_page
def test_in_the_page_and_full_screen(name, site, page):
    page.goto((site / pages.address(name)).as_uri())
    # As on an iPhone. The styles are the same, and this needs no real click.
    page.evaluate("delete Element.prototype.requestFullscreen")
    labels, found = page.locator(".live-figure").evaluate_all(LABELS), []
    assert labels
    behind = page.add_style_tag(content=NOTHING_BEHIND)
    for size in each_size(page):
        for label in labels:
            ask(page, label, "(root) => root.querySelector('[data-tool=full-screen]').click()")
            found += faults(page, label, size, "full screen")
            page.keyboard.press("Escape")
    behind.evaluate("(style) => style.remove()")
    for size in each_size(page):
        for label in labels:
            found += faults(page, label, size, "in the page")
        sizes = page.locator(".still-figure text").evaluate_all(PIXELS)
        found += [f"a diagram's text has {n:.1f} pixels on a {size}" for n in set(sizes) if n < 11]
    assert not found, "\n".join(found)


@every_page
def test_in_a_slide_and_on_its_own_page(name, site, page):
    chapter = shared_soup(site / pages.address(name))
    figures, found = {root["data-label"]: str(root) for root in chapter(class_="live-figure")}, []
    assert figures
    for size in each_size(page):
        width, height = SIZES[size]
        deck = SLIDE.format(scale=min(width / 1280, height / 720))
        for label, html in figures.items():
            bodies = {
                "in a slide": deck + in_slide(html, "one"),
                "on its own page": page_body(html, "The book", "index.html"),
            }
            for place, body in bodies.items():
                page.set_content(with_runtime(body))
                found += faults(page, label, size, place)
    assert not found, "\n".join(found)
