"""A site in two languages, read from a disk: the switch, the alternates and the shared work."""

import json
import os
import subprocess
import sys
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from built_book import build
from playwright.sync_api import expect
from pseudo_translation import translate
from publishing import soup, tiny_book

pytestmark = pytest.mark.heavy
ADDRESSES = {
    "BOOK_REPO_URL": "https://github.com/owner/book",
    "BOOK_SITE_URL": "https://owner.example/book/",
}
FILLER = "Some words.\n\n" * 40
CHAPTER = f"""---
file_format: mystnb
---
# Bowls

## The first part

{FILLER}
```{{code-cell}}
:tags: [hide-input]
from helpers.figures import Axis, Curve, Figure, Panel, Slider
from helpers.questions import NumberQuestion

w = Slider("w", -2, 2, 1)
Figure(
    "fig-bowl", Panel(w, Axis("loss", 0, 4), Curve(w**2, readout="loss")),
    title="A bowl", caption="A parabola.", alt="A parabola.",
)
```

## The second part

{FILLER}
```{{exercise}} Waiting
:label: ex-wait
How long?
```

```{{code-cell}}
:tags: [hide-input]
wait = NumberQuestion("wait", "The wait", answer=3, mistake=1, unit="months")
wait
```

```{{solution}} ex-wait
Three.
```
"""
VALUES = "document.querySelector('{} .live-figure').liveFigure.values"


@pytest.fixture(scope="module")
def site_in_both(tmp_path_factory):
    book = tiny_book(tmp_path_factory.mktemp("two") / "本 1", bowls=CHAPTER)
    for name in ("book", "chapters/bowls"):
        translate(book, name)
    build("site", cwd=book, env=os.environ | ADDRESSES)
    return book / "_build" / "html"


def switch(page, to):
    page.locator(".language-switch").click()
    expect(page.locator("html")).to_have_attribute("lang", to)
    page.wait_for_load_state()


def answer(page, text):
    page.locator(".answer-box input").fill(text)
    page.locator(".answer-box button").click()


def test_a_site_in_one_language_has_no_switch(tmp_path):
    book = tiny_book(tmp_path / "book", plain="# Plain\n")
    build("site", "--language", "en", cwd=book)
    assert not soup(book / "_build" / "html", "plain").select(".language-switch, [hreflang]")


def test_a_page_declares_its_language_and_its_alternates(site_in_both):
    whole = {
        "en": "https://owner.example/book/chapters/bowls.html",
        "ja": "https://owner.example/book/ja/chapters/bowls.html",
    }
    for folder, tag, own in ((site_in_both, "en-GB", "en"), (site_in_both / "ja", "ja", "ja")):
        page = soup(folder, "bowls")
        assert page.html["lang"] == tag
        assert {link["hreflang"]: link["href"] for link in page.select("link[hreflang]")} == whole
        assert whole[own] in unquote(page.select_one(".report-link")["href"])


def test_the_switch_keeps_the_section_and_the_figure_there_and_back(site_in_both, page):
    page.goto((site_in_both / "chapters" / "bowls.html").as_uri())
    page.locator(".live-figure [type=range]").fill("-0.5")
    page.evaluate("document.getElementById('the-second-part').scrollIntoView()")
    for tag in ("ja", "en-GB"):
        switch(page, tag)
        expect(page.locator("#the-second-part > h2")).to_be_in_viewport()
        assert page.evaluate(VALUES.format("")) == [-0.5]
    page.locator("[data-tool=reset]").click()
    switch(page, "ja")
    assert not urlsplit(page.url).query


def test_the_switch_keeps_a_search(site_in_both, page):
    page.goto((site_in_both / "search.html").as_uri() + "?q=loss")
    switch(page, "ja")
    expect(page.locator("#search-form input")).to_have_value("loss")


def test_the_switch_fits_a_phone_and_needs_no_script(site_in_both, new_page):
    page = new_page(java_script_enabled=False, viewport={"width": 320, "height": 600})
    page.goto((site_in_both / "chapters" / "bowls.html").as_uri())
    for tag in ("ja", "en-GB"):
        expect(page.locator(".language-switch")).to_be_in_viewport(ratio=1)
        switch(page, tag)
        assert page.url.endswith("chapters/bowls.html")


def test_on_a_laptop_the_switch_ends_at_the_sidebars_margin(site_in_both, page):
    page.goto((site_in_both / "chapters" / "bowls.html").as_uri())
    for tag in ("ja", "en-GB"):
        link, box = (
            page.locator(part).bounding_box() for part in (".language-switch", "#menu form")
        )
        assert link["x"] + link["width"] == pytest.approx(box["x"] + box["width"], abs=0.5)
        switch(page, tag)


def test_the_switch_keeps_the_frame_of_a_deck_and_its_figure(site_in_both, page):
    page.goto((site_in_both / "slides" / "bowls.html").as_uri() + "#/3")
    page.locator("body.started .present [type=range]").fill("-0.5")
    switch(page, "ja")
    expect(page.locator("body.started .present .frame > footer")).to_contain_text("第1章")
    assert page.evaluate(VALUES.format(".present")) == [-0.5]
    assert page.url.endswith("ja/slides/bowls.html#/3")


def test_work_and_theme_are_shared_and_the_verdict_is_in_the_pages_language(site_in_both, page):
    page.goto((site_in_both / "chapters" / "bowls.html").as_uri())
    page.locator(".theme-button").click()
    answer(page, "3 months")
    switch(page, "ja")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator(".answer-result")).to_have_text("✓ 正解です。")
    answer(page, "3か月")
    switch(page, "en-GB")
    expect(page.locator("#menu .progress")).to_have_text("1 of 1 done")
    stored = page.evaluate("({...localStorage})")
    (record,) = (json.loads(text) for key, text in stored.items() if "progress" in key)
    work = {"ex-wait": {"typed": ["3か月"], "checked": [True], "done": True}}
    assert record == {"format": "likelihood-book-progress", "version": 1, "work": work}


def test_binder_opens_the_notebook_in_the_pages_language(site_in_both):
    for folder, notebooks in (("", "_build/notebooks"), ("ja", "_build/ja/notebooks")):
        link = soup(site_in_both / folder, "bowls").select_one(".launch-button")["href"]
        assert unquote(link).endswith(f"lab/tree/{notebooks}/bowls.ipynb")


def test_an_answer_cell_speaks_japanese_with_no_other_cell_run(site_in_both):
    notebook = nbformat.read(site_in_both / "ja" / "downloads" / "bowls.ipynb", 4)
    assert notebook.cells[0].source.endswith('set_language("ja")')
    (cell,) = (c for c in notebook.cells if "answer" in c.metadata.get("tags", []))
    *lines, check = cell.source.replace("answer = ...", "answer = 3").splitlines()
    code = "\n".join([*lines, f"assert {check}.message == '正解です。'"])
    subprocess.run([sys.executable, "-X", "utf8", "-"], input=code.encode(), check=True)
