"""A figure in Jupyter: alive after it runs, and a picture wherever its widgets are not."""

import json
import sys

import nbformat
import pytest
from figures.samples import WORDS, sample
from IPython.core.formatters import DisplayFormatter
from playwright.sync_api import expect
from readers import SCRIPTABLE, Reader, run_all, save

from helpers.display import BOOK_MIME_TYPE, BUILD_VARIABLE
from helpers.figures import Diagram, Node, shown

LABEL = "the batch size, as a power of two"
CELL = f"""
from helpers.figures import *
w = Slider("{LABEL}", 0, 4, 1, unit="birds")
side = Switch("noise", ["Gaussian", "Student's t with three degrees of freedom"])
z = Slider("z", -6, 6, 1.4)
scale = Slider("scale", 0.3, 50, 4, log=True)
Figure(
    "fig-bowl",
    Panel(w, Axis("loss", 0, 17), Curve(w**2 + side, handle=True, readout="loss")),
    Readout("product", scale * z, digits=5),
    Challenge("Reach the top.", w > 3, solution={{w: 4}}),
    title="A bowl", caption="The loss is $w^2$.", alt="A parabola.",
)
"""


@pytest.fixture
def outputs(monkeypatch):
    """What IPython shows for a cell's last value."""

    def of(item):
        bundles = []
        monkeypatch.setattr(shown, "display", lambda *more, raw: bundles.extend(more))
        return bundles if not (bundle := DisplayFormatter().format(item)[0]) else [bundle]

    return of


@pytest.mark.heavy
def test_a_book_build_makes_no_widgets_and_a_notebook_does(outputs, monkeypatch):
    figure = sample()
    a = figure.control("a")
    monkeypatch.setenv(BUILD_VARIABLE, "1")
    (bundle,) = outputs(figure)
    assert BOOK_MIME_TYPE in bundle
    assert "widget" not in vars(a)
    monkeypatch.delenv(BUILD_VARIABLE)
    live, still, caption = outputs(figure)
    assert "application/vnd.jupyter.widget-view+json" in live
    assert still["image/png"] == bundle[BOOK_MIME_TYPE]["png"]
    assert caption["text/markdown"] == "**A title.** A caption."
    assert [set(item) for item in outputs(figure.uncaptioned())] == [set(live), set(still)]
    assert len(outputs(figure)) == 3
    a.value = 0.25
    assert a.widget.value == 0.25


def test_a_captions_references_read_without_the_book(outputs):
    caption = "See {numref}`fig-a`, {eq}`eq-b`, {ref}`the proof <c>` and {numref}`Chapter %s <d>`."
    words = WORDS | {"title": "Is w* <best>?", "caption": caption}
    picture, text = outputs(Diagram("fig-box", Node(9, 9, "box"), height=20, **words))
    assert 'alt="The point."' in picture["text/html"]
    assert text["text/markdown"] == (
        r"**Is w\* \<best>?** See `fig-a`, (`eq-b`), the proof and Chapter `d`."
    )


def assert_shows_the_picture(page):
    output = page.locator(".jp-OutputArea")
    expect(output.get_by_role("img", name="A parabola.")).to_be_visible(timeout=60_000)
    expect(output.locator(".live-figure")).to_have_count(0)
    expect(output.locator("mjx-container, .katex")).to_be_visible(timeout=60_000)
    assert "widget" not in output.inner_text().lower()


def test_in_jupyterlab_a_figure_is_live_and_reopens_as_its_picture(lab_page, tmp_path):
    page, path = lab_page, tmp_path / "one.ipynb"
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(CELL)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)
    command = [sys.executable, "-m", "jupyterlab", SCRIPTABLE]
    with Reader(tmp_path).jupyterlab(*command, cwd=tmp_path) as lab:
        lab.open(page, path.name)
        run_all(page)
        output = page.locator(".jp-OutputArea")
        sliders = output.locator(".widget-slider").get_by_role("slider")
        sliders.first.press("End", timeout=60_000)
        expect(output.locator("output")).to_have_text(["16.00", "5.60000"], timeout=60_000)
        sliders.nth(1).press("ArrowRight")
        expect(output.locator("output")).to_have_text(["16.00", "6.00000"])
        sliders.nth(2).press("ArrowRight")
        expect(output.locator(".widget-readout").last).to_have_text("4.02")
        expect(output.locator("output")).to_have_text(["16.00", "6.03000"])
        expect(output.locator("img")).to_be_hidden()
        expect(output.locator("mjx-container, .katex")).to_be_visible(timeout=60_000)
        labels = output.locator(".widget-label, .widget-toggle-button")
        assert f"{LABEL} (birds)" in labels.all_inner_texts()
        assert labels.evaluate_all("(all) => all.every((e) => e.scrollWidth <= e.clientWidth)")
        save(page)

        # With a new kernel, JupyterLab has given up on the widget once it says this.
        lab.stop_kernels(page)
        lab.open(page, path.name)
        expect(output.get_by_text("model not found")).to_be_attached(timeout=60_000)
        assert_shows_the_picture(page)

        # A changed file is no longer trusted, as one from somebody else is not.
        notebook = json.loads(path.read_text("utf-8"))
        notebook["cells"][0]["source"].append("# changed")
        (tmp_path / "untrusted.ipynb").write_text(json.dumps(notebook), "utf-8")
        lab.close_all(page)
        lab.open_beside(page, "untrusted.ipynb", with_kernel=True)
        assert_shows_the_picture(page)

        lab.close_all(page)
        page.locator(".jp-DirListing-item", has_text=path.name).click(
            button="right", timeout=60_000
        )
        page.get_by_text("Open With").click()
        page.get_by_text("Notebook (no kernel)").click()
        assert_shows_the_picture(page)
