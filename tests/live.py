"""Fixtures that put a figure in a browser beside the Python object that it came from."""

import base64

import numpy as np
import pages
import pytest
from built_book import guarded_page

from helpers.figures.marks.layers import layer_called
from helpers.figures.render import assets
from helpers.figures.render.markup import figure_html

COMPUTE = """(root, [positions, values]) => positions.map((k) => root.liveFigure.compute[k](values)
  .map((field) => new Uint8Array(field.buffer).toBase64()))"""
MOVE = """(root, moves) => moves.forEach(([row, value]) => {
  const inputs = root.querySelectorAll(".figure-control")[row].querySelectorAll("input");
  if (inputs[0].type === "radio") return inputs[Math.trunc(value)].click();
  inputs[0].value = value;
  inputs[0].dispatchEvent(new Event("input", {bubbles: true}));
})"""


def selector_of(label):
    return f'.live-figure[data-label="{label}"]'


def ask(page, label, function, argument=None):
    """As a figure's `locator.evaluate`, in one trip to the browser where that makes three."""
    script = f"([selector, given]) => ({function})(document.querySelector(selector), given)"
    return page.evaluate(script, [selector_of(label), argument])


class Live:
    """A figure on a page. Settings are dicts from a control's label to its value."""

    def __init__(self, page, figure):
        self.page, self.figure = page, figure
        self.selector = selector_of(figure.label)
        self.root = page.locator(self.selector)
        self.root.scroll_into_view_if_needed()
        page.wait_for_function("(root) => root.liveFigure", arg=self.root.element_handle())
        self.controls = {control.label: control for control in figure.controls}

    def state(self, settings=None):
        return self.figure.state({self.controls[name]: v for name, v in (settings or {}).items()})

    def ask(self, function, argument=None):
        return ask(self.page, self.figure.label, function, argument)

    def reset(self):
        self.ask("(root) => root.querySelector('[data-tool=reset]').click()")

    def row(self, label):
        return self.root.locator(".figure-control").nth(list(self.controls).index(label))

    def move(self, settings):
        """Move the real inputs."""
        rows = [list(self.controls).index(label) for label in settings]
        values = [np.log10(v) if self.controls[label].log else v for label, v in settings.items()]
        self.ask(MOVE, list(zip(rows, map(float, values), strict=True)))

    def values(self):
        numbers = self.ask("(root) => root.liveFigure.values")
        return dict(zip(self.controls, numbers, strict=True))

    def picture(self):
        return self.ask(
            "(root) => [...root.querySelectorAll('svg')].map((svg) => svg.innerHTML).join()"
        )

    def texts(self):
        return self.ask("(root) => [...root.querySelectorAll('output')].map((e) => e.textContent)")

    def compute(self, fields, state):
        """The browser's numbers for a layer or a readout; NumPy's for a layer that never moves."""
        positions = [k for k, item in enumerate(self.figure.moving_fields) if item is fields]
        if not positions:
            return [array.ravel() for array in fields.at(state)]
        return self.computed(positions[:1], state)[0]

    def computed(self, positions, state):
        """The browser's numbers for those of the figure's `moving_fields`."""
        values = [state[control] for control in self.figure.controls]
        encoded = self.ask(COMPUTE, [list(positions), values])
        return [[np.frombuffer(base64.b64decode(text)) for text in texts] for texts in encoded]

    def read(self, label, settings=None):
        """A readout's unrounded value, or a verdict's words."""
        (readout,) = (item for item in self.figure.readouts if item.label == label)
        value = self.compute(readout.fields, self.state(settings))[0][0]
        return readout.format["options"][int(value)] if "options" in readout.format else value

    def sweep(self, label, control, values, settings=None):
        return np.array([self.read(label, {**(settings or {}), control: v}) for v in values])

    @property
    def panels(self):
        """In order. Unlike a title, a panel's place outlasts a rewording."""
        return [LivePanels(self, [panel]) for panel in self.figure.panels]

    def panel(self, name):
        """A panel, by its title or the label of its vertical axis."""
        return LivePanels(self, [self.figure.panel(name)])

    def layer(self, name, settings=None):
        """A mark's coordinates, if no other in the figure has its name."""
        return LivePanels(self, self.figure.panels).layer(name, settings)

    def surface(self, settings=None, *, name="surface"):
        """The grids of x, y and height of the figure's one Surface."""
        return LivePanels(self, self.figure.panels).surface(settings, name=name)

    def grids(self, fields, settings):
        up, across = fields.sweeps
        x, y = np.meshgrid(across.values(), up.values())
        return x, y, self.compute(fields, self.state(settings))[0].reshape(x.shape)


class LivePanels:
    """Finds marks by `name`, label or readout, or by kind: "curve", "points", "sign map"."""

    def __init__(self, live, panels):
        self.live, self.layers = live, [layer for panel in panels for layer in panel.layers]

    def layer(self, name, settings=None):
        return self.live.compute(layer_called(name, self.layers).fields, self.live.state(settings))

    def surface(self, settings=None, *, name="surface"):
        return self.live.grids(layer_called(name, self.layers).fields, settings)


@pytest.fixture(scope="session")
def on_site(site, browser):
    """Find a figure of the built site. One tab serves all the tests, a page at a time."""
    problems, started = [], {}
    tab = guarded_page(browser, problems)

    def find(name, label):
        address = (site / pages.address(name)).as_uri()
        if tab.url != address:
            tab.goto(address)
            started.clear()
        (figure,) = (item for item in pages.run(name).figures if item.label == label)
        if label not in started:
            started[label] = Live(tab, figure)
        live = started[label]
        live.reset()
        return live

    yield find
    tab.context.close()
    assert not problems, "\n".join(problems)


@pytest.fixture
def figure(request, on_site):
    """The figure that the test is named after: test_fig_one_idea gets fig-one-idea."""
    label = request.node.originalname.removeprefix("test_").replace("_", "-")
    (name,) = (name for name in pages.WITH_FIGURES if label in pages.declared_labels(name))
    return on_site(name, label)


def with_runtime(body):
    """A page with nothing but that body and the figures' runtime."""
    return (
        '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"<style>{assets.stylesheet()}</style>{body}<script>{assets.script()}</script>"
    )


@pytest.fixture
def alone(new_page, tmp_path):
    """Show a figure on a page of its own, with Playwright's context options."""

    def show(figure, query="", wrap=lambda html: html, **options):
        path = tmp_path / f"{figure.label}.html"
        path.write_text(with_runtime(wrap(figure_html(figure, figure.label))), "utf-8")
        page = new_page(**options)
        page.goto(path.as_uri() + query)
        return Live(page, figure)

    return show
