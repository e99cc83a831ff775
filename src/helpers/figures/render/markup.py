"""A live figure as HTML: matplotlib's panels, the controls, and what the runtime needs."""

import json
import math
from html import escape
from typing import Any

from helpers.display import columns_taken
from helpers.figures.expressions.controls import Control, Slider, Switch
from helpers.figures.expressions.javascript import Program
from helpers.figures.marks.panel import Panel
from helpers.figures.marks.readouts import Challenge, Readout
from helpers.figures.marks.scene import Scene
from helpers.figures.render.canvas import as_svg, canvas
from helpers.figures.render.drawing import Layout, draw_panel, screen_layouts
from helpers.language import N_, _

_TOOLS = {
    "reset": N_("Reset"),
    "full-screen": N_("Full screen"),
    "link": N_("Link to this state"),
    "svg": N_("Save SVG"),
    "png": N_("Save PNG"),
    "embed": N_("Embed"),
}
# Safari 16 has no media query for this.
_WITHOUT_SCRIPTS = (
    ".live-figure :is(.figure-footer,.figure-status){display:none!important}"
    ".figure-controls{pointer-events:none}.figure-control :is([type=range],button){opacity:.3}"
)


def figure_html(figure: Scene, prefix: str) -> str:
    """The figure at its starting state. Every id in it begins with `prefix`."""
    layouts = [layout for layout in screen_layouts(figure) for _column in figure.panel_rows[0]]
    panels = "".join(
        _panel(figure, panel, layout, f"{prefix}-{k}")
        for k, (panel, layout) in enumerate(zip(figure.panels, layouts, strict=True))
    )
    controls = "".join(_control(item, f"{prefix}-c{k}") for k, item in enumerate(figure.controls))
    readouts = "".join(_readout(figure, readout) for readout in figure.readouts)
    readouts += "".join(_status(figure, challenge) for challenge in figure.challenges)
    challenges = "".join(_challenge(figure, challenge) for challenge in figure.challenges)
    spec = json.dumps(_spec(figure, layouts), separators=(",", ":")).replace("<", "\\u003c")
    shape = {
        "panels": len(figure.panels),
        "columns": len(figure.panel_rows[0]),
        "rows": len(figure.panel_rows),
        "controls": len(figure.controls),
        "points": round(layouts[0].width),
        "aspect": math.floor(1000 * min(item.width / item.height for item in layouts)) / 1000,
    }
    style = ";".join(f"--{name}:{value}" for name, value in shape.items())
    to_copy = escape(_("Text to copy"))
    buttons = "".join(
        f'<button type="button" data-tool="{tool}">{escape(_(text))}</button>'
        for tool, text in _TOOLS.items()
    )
    return (
        f'<div class="live-figure" data-label="{figure.label}" '
        f'data-panels="{len(figure.panels)}" style="{style}"><div class="figure-body">'
        f'<p class="figure-heading" aria-hidden="true">{escape(figure.title)}</p>'
        f'<div class="figure-panels" role="img" aria-label="{escape(figure.alt)}">{panels}</div>'
        f'<div class="figure-console"><div><div class="figure-readouts">{readouts}</div>'
        f'<div class="figure-controls">{controls}</div></div></div>'
        '<span class="figure-spoken" aria-live="polite" aria-atomic="true"></span>'
        f'<div class="figure-footer">{challenges}<div class="figure-tools">{buttons}'
        '<span class="figure-notice" aria-live="polite"></span>'
        f'<input class="figure-link" readonly hidden aria-label="{to_copy}"></div></div></div>'
        f"<noscript><style>{_WITHOUT_SCRIPTS}</style></noscript>"
        f'<script type="application/json">{spec}</script></div>'
    )


def _panel(figure: Scene, panel: Panel, layout: Layout, prefix: str) -> str:
    with canvas(layout.width, layout.height) as drawing:
        draw_panel(drawing, panel, figure.start, layout)
        return f'<div class="figure-panel">{as_svg(drawing, prefix)}</div>'


def _control(control: Control, name: str) -> str:
    label = escape(control.label)
    if isinstance(control, Switch):
        options = "".join(
            f'<label><input type="radio" name="{name}" value="{k}" autocomplete="off"'
            f"{' checked' * (k == control.start)}> {escape(option)}</label>"
            for k, option in enumerate(control.options)
        )
        return (
            f'<div class="figure-control" role="radiogroup" aria-label="{label}">'
            f'<span>{label}</span><span class="figure-options">{options}</span></div>'
        )
    ends = (control.low, control.high, control.start)
    low, high, start = map(math.log10, ends) if control.log else ends
    text = escape(control.text(control.start))
    play = escape(_("Play a sweep of {control}").format(control=control.label))
    hint = escape(_("Play a sweep"))
    return (
        f'<div class="figure-control"><label for="{name}">{label}</label>'
        f'<input id="{name}" type="range" min="{low!r}" max="{high!r}" value="{start!r}" '
        f'step="{1 if control.whole else "any"}" aria-valuetext="{text}" autocomplete="off">'
        f'<span class="figure-value">{text}</span>'
        f'<button type="button" class="figure-play" aria-pressed="false" '
        f'aria-label="{play}" title="{hint}"></button></div>'
    )


def _readout(figure: Scene, readout: Readout) -> str:
    # Announcing every frame of a sweep would drown the slider's own value: see speaking.js.
    return (
        f'<label>{escape(readout.label)}: <output aria-live="off" '
        f'style="min-width:{_room(figure, readout)}ch">'
        f"{escape(readout.text(figure.start))}</output></label>"
    )


def _room(figure: Scene, readout: Readout) -> float:
    """Room for its longest text, or a change of line breaks would move a slider in mid-drag."""
    texts = readout.format.get("options") or [readout.text(figure.start) + "−"]
    return round(0.95 * max(map(columns_taken, texts)), 1)


def _challenge(figure: Scene, challenge: Challenge) -> str:
    name = escape(_("Challenge."))
    return (
        f'<p class="figure-challenge"><strong>{name}</strong> {escape(challenge.label)} '
        f'<span role="status">{challenge.text(figure.start)}</span></p>'
    )


def _status(figure: Scene, challenge: Challenge) -> str:
    """The challenge's verdict again, by the sliders, for when its words are off the screen."""
    name = _("Challenge {number}") if len(figure.challenges) > 1 else _("Challenge")
    name = escape(name.format(number=figure.challenges.index(challenge) + 1))
    return (
        f'<span class="figure-status" aria-hidden="true">{name}: '
        f"<span>{challenge.text(figure.start)}</span></span>"
    )


def _spec(figure: Scene, layouts: list[Layout]) -> dict[str, Any]:
    """Matches the typedefs in runtime/spec.js. The program has one function for each part."""
    program = Program(figure.controls)
    for fields in figure.moving_fields:
        program.add(fields.formulas, fields.sweeps)
    position: dict[Control | None, int] = {control: k for k, control in enumerate(figure.controls)}
    layers = [
        {
            "panel": p,
            "index": j,
            "kind": layer.kind,
            "options": layer.options,
            "controls": sorted(position[control] for control in layer.fields.controls),
            "dragged": layer.dragged and [position.get(item) for item in layer.dragged],
        }
        for p, panel in enumerate(figure.panels)
        for j, layer in enumerate(panel.layers)
        if layer.fields.controls
    ]
    return {
        "program": program.source(),
        "controls": [
            _control_spec(control) | {"judged": control in figure.judged_controls}
            for control in figure.controls
        ],
        "printed": [list(state.values()) for state in figure.states],
        "panels": [_panel_spec(*pair) for pair in zip(figure.panels, layouts, strict=True)],
        "layers": layers,
        "readouts": [
            readout.format | {"controls": sorted(position[c] for c in readout.fields.controls)}
            for readout in (*figure.readouts, *figure.challenges)
        ],
    }


def _control_spec(control: Control) -> dict[str, Any]:
    names = ["label", "low", "high", "start", "whole", "log", "unit"]
    names += ["digits", "scientific"] if isinstance(control, Slider) else ["options"]
    return {name: getattr(control, name) for name in names}


def _panel_spec(panel: Panel, layout: Layout) -> dict[str, Any]:
    """Each axis's range, and where its two ends are in the SVG, whose y runs downwards."""
    frame = layout.frame(panel)
    base = layout.height - frame.bottom
    ends = {"x": (frame.left, frame.left + frame.width), "y": (base, base - frame.height)}
    return {"width": layout.width, "height": layout.height} | {
        name: {"low": float(axis.low), "high": float(axis.high), "log": axis.log}
        | {"from": ends[name][0], "to": ends[name][1]}
        for name, axis in (("x", panel.x), ("y", panel.y))
    }
