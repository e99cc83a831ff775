"""A figure in Jupyter: the site's own runtime, linked to real ipywidgets controls."""

import re
from html import escape
from typing import Any
from uuid import uuid4

import anywidget
import ipywidgets
import traitlets

from helpers.display import columns_taken
from helpers.figures.expressions.controls import Switch
from helpers.figures.marks.captioned import Captioned, with_full_stop
from helpers.figures.marks.scene import Scene
from helpers.figures.render import assets
from helpers.figures.render.markup import figure_html
from helpers.language import N_, _

Output = dict[str, Any]

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_ROLE = re.compile(r"\{([\w:]+)\}`([^`]*)`")
_STILL_NOTE = N_("A still picture. Run the cell to move it.")
# JupyterLab prefers a widget to a picture in the same output, even when the widget died with its
# kernel, and then shows an error. So the picture is the next output, and hides a dead widget.
_HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea-child:has(+ * .figure-stand-in):not(:has(.figure-widgets))"
    "{display:none}</style>"
)


class FigureView(anywidget.AnyWidget):
    """Has a number `value0`, `value1`, ... for each control."""

    # Read only for a widget, so that an edit to these files runs no page of a build again.
    _esm = property(lambda _: assets.widget_module())
    _css = property(lambda _: assets.widget_stylesheet())
    html = traitlets.Unicode().tag(sync=True)


def live_outputs(figure: Scene, png: str) -> list[Output]:
    """The widgets, and the picture that stands in for them wherever they are not alive."""
    name = f"{figure.label}-{uuid4().hex[:6]}"
    # Written out because ipywidgets 7, which Colab has, offers no bundle.
    view = {"version_major": 2, "version_minor": 0, "model_id": _widgets(figure, name).model_id}
    still = still_output(figure, png)
    still["text/html"] = (
        f'{_HIDE_DEAD_WIDGET}<div class="figure-stand-in {name}-still">{still["text/html"]}'
        f"<br><small>{escape(_(_STILL_NOTE))}</small></div>"
    )
    return [{_WIDGET_VIEW: view, "text/plain": ""}, still]


def still_output(figure: Captioned, png: str) -> Output:
    """The picture. It comes as HTML too, because JupyterLab gives a bare PNG no alt text."""
    image = (
        f'<img src="data:image/png;base64,{png}" alt="{escape(figure.alt)}" '
        'style="max-width:min(100%,46em)">'
    )
    return {"text/html": image, "image/png": png, "text/plain": repr(figure)}


def caption_output(figure: Captioned) -> Output:
    """As Markdown, whose mathematics every Jupyter typesets."""
    title = re.sub(r"[\\`*_<\[$]", r"\\\g<0>", figure.title)
    text = f"**{with_full_stop(title)}** {_ROLE.sub(_role_as_text, figure.caption)}"
    return {"text/markdown": text, "text/plain": text}


def _role_as_text(role: re.Match[str]) -> str:
    """A reference has no number outside the book, so it shows its own text or its label."""
    name, content = role.groups()
    if titled := re.fullmatch(r"(.+?)\s*<(.+)>", content):
        return re.sub(r"%s|\{number\}", lambda _: f"`{titled[2]}`", titled[1])
    return {"math": f"${content}$", "eq": f"(`{content}`)", "term": content}.get(
        name, f"`{content}`"
    )


def _widgets(figure: Scene, name: str) -> ipywidgets.VBox:
    """The figure above its controls. The links between them need no kernel."""
    widgets = [control.widget for control in figure.controls]
    longest = max((columns_taken(widget.description) for widget in widgets), default=0)
    style = f".{name}-still{{display:none}}.{name}{{--figure-label-width:{longest}ch}}"
    view = FigureView(html=f"{figure_html(figure, name)}<style>{style}</style>")
    for k, control in enumerate(figure.controls):
        view.add_traits(**{f"value{k}": traitlets.Float(float(control.value)).tag(sync=True)})
        ipywidgets.jslink(
            (control.widget, "index" if isinstance(control, Switch) else "value"),
            (view, f"value{k}"),
        )
    return ipywidgets.VBox([view, *widgets]).add_class("figure-widgets").add_class(name)
