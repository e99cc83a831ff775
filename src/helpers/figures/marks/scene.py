"""All that a live figure declares, apart from how it is shown."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

from helpers.figures.expressions.controls import Control, State
from helpers.figures.expressions.fields import Fields
from helpers.figures.marks.captioned import Captioned
from helpers.figures.marks.panel import Panel
from helpers.figures.marks.readouts import Challenge, Readout, Verdict
from helpers.language import sentences

# Values by control, or by a control's label. A switch also takes an option's name.
Settings = Mapping[Any, float | str]


class Scene(Captioned):
    """Panels, readouts and challenges, with the controls that move them."""

    def __init__(
        self,
        label: str,
        *parts: Panel | Readout,
        title: str,
        caption: str,
        alt: str,
        action: str = "",
        printed: Sequence[Settings] = ({},),
        stills: Sequence[str] = (),
    ) -> None:
        super().__init__(label, title, sentences(caption.strip(), action.strip()), alt)
        if strangers := [part for part in parts if not isinstance(part, Panel | Readout)]:
            raise TypeError(
                f"{label} holds panels and readouts, not {type(strangers[0]).__name__}."
            )
        self.panels = [part for part in parts if isinstance(part, Panel)]
        groups = (part.readouts if isinstance(part, Panel) else [part] for part in parts)
        declared = [item for group in groups for item in group]
        texts = [item.beside(declared) if isinstance(item, Verdict) else item for item in declared]
        self.challenges = [item for item in texts if isinstance(item, Challenge)]
        self.readouts = [item for item in texts if not isinstance(item, Challenge)]
        if not 1 <= len(self.panels) <= 4:
            raise ValueError(f"{label} has {len(self.panels)} panels, and a figure takes 1 to 4.")
        used = set().union(*(fields.controls for fields in self.moving_fields))
        self.controls: list[Control] = sorted(used, key=lambda control: control.dummy_index)
        self.start = {control: control.start for control in self.controls}
        self.states = [self.state(changes) for changes in printed]
        if not 1 <= len(self.states) * len(self.panel_rows) <= 3:
            raise ValueError(f"{label} must print one to three rows of panels, to fit on a page.")
        self.letters = [f"({letter})" for letter in "abcd"[: len(stills)]]
        pictures = len(self.states) if len(self.states) > 1 else len(self.panels)
        if stills and not len(stills) == pictures > 1:
            raise ValueError(
                f"{label} has {len(stills)} stills. Give one for each of several printed states,"
                " or else one for each of several panels."
            )
        lettered = map(" ".join, zip(self.letters, stills, strict=True))
        self.paper_caption = " ".join(" ".join([caption, *lettered]).split())

    def add_to_caption(self, *notes: str) -> None:
        """On screen and on paper alike."""
        self.caption = sentences(self.caption, *notes)
        self.paper_caption = sentences(self.paper_caption, *notes)

    @property
    def moving_fields(self) -> list[Fields]:
        """What the browser computes: the layers that a slider moves, and then the readouts."""
        layers = [layer.fields for panel in self.panels for layer in panel.layers]
        texts = [readout.fields for readout in (*self.readouts, *self.challenges)]
        return [fields for fields in layers if fields.controls] + texts

    @property
    def judged_controls(self) -> set[Control]:
        """Those that a verdict or a challenge depends on."""
        judges = [item for item in (*self.readouts, *self.challenges) if isinstance(item, Verdict)]
        return {control for judge in judges for control in judge.fields.controls}

    @property
    def panel_rows(self) -> list[list[Panel]]:
        return [self.panels[:2], self.panels[2:]] if len(self.panels) == 4 else [self.panels]

    def panel(self, name: str) -> Panel:
        """The panel with that title, or else with that label on its vertical axis."""
        titled = [panel for panel in self.panels if panel.title == name]
        found = titled or [panel for panel in self.panels if panel.y.label == name]
        if len(found) == 1:
            return found[0]
        known = ", ".join(repr(panel.title or panel.y.label) for panel in self.panels)
        raise LookupError(f"{len(found) or 'No'} panels are called {name!r}. There are {known}.")

    def control(self, name: Control | str) -> Control:
        """One of the figure's controls, given itself or its label."""
        found = [item for item in self.controls if name in (item, item.label)]
        if len(found) == 1:
            return found[0]
        known = ", ".join(item.label for item in self.controls)
        amount = "more than one" if found else "no"
        label = getattr(name, "label", name)
        raise ValueError(f"{self.label} has {amount} control {label}. Its controls are {known}.")

    def state(self, changes: Settings) -> State:
        """The starting state with some controls moved."""
        moved = {self.control(name): value for name, value in changes.items()}
        return self.start | {control: control.checked(value) for control, value in moved.items()}

    def query(self, changes: Settings | None = None) -> str:
        """What follows the ? in a link to that state."""
        values = self.state(changes or {}).values()
        return f"{self.label}={','.join(quote(repr(value)) for value in values)}"

    def read(self, changes: Settings | None = None) -> dict[str, float]:
        """The readouts' values, by label, with some controls moved from their start."""
        state = self.state(changes or {})
        return {readout.label: readout.value(state) for readout in self.readouts}
