"""A passage of text, with each token shaded by a number."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
import sympy as sp

from helpers.figures import palette
from helpers.figures.expressions.data import Data
from helpers.figures.expressions.fields import Fields, Sweep
from helpers.figures.marks.layers import Layer, Style
from helpers.figures.marks.mark import Column, Mark, Plane, column
from helpers.language import N_, _

_COLUMNS, _MOST_LINES = 36, 11
# The darkest shade leaves a contrast of 4.5 to 1, with dark ink or with light.
_DARKEST = 0.57


@dataclass
class Words(Mark):
    """Tokens set as wrapped lines, in a `bare` panel whose axes run from 0 to 1.

    A token brings its own leading space. Its background is one step darker for each of the
    `levels` that its row of `shade` reaches, and `label` introduces those steps in the key.
    """

    words: Sequence[str]
    shade: Column
    _: KW_ONLY
    levels: Sequence[float] = (1, 2, 4, 8)
    colour: str = palette.LOSS
    label: str = N_("at least")

    def layers(self, plane: Plane) -> list[Layer]:
        shade = column(self.shade)
        row = Fields([shade]).row
        if row is None or row.length != len(self.words):
            raise ValueError(f"Words needs a column of {len(self.words)} shades, one for each.")
        if (plane.x.low, plane.x.high, plane.y.low, plane.y.high) != (0, 1, 0, 1):
            raise ValueError("Words needs a panel whose axes run from 0 to 1.")
        tokens = [word.replace("\n", "↵") if word.strip(" ") else "␣" for word in self.words]
        lines, starts = np.array(_places(tokens)).T
        texts = [token.strip() for token in tokens]
        ends = starts + [len(text) for text in texts]
        pitch = 1 / max(7, lines[-1] + 1)
        middles = 0.5 + pitch * (lines[-1] / 2 - lines)
        # Shading reaches into a space, and stops short of a token that it joins.
        joined = (starts[1:] == ends[:-1]) & (lines[1:] == lines[:-1])
        margins = np.r_[0.3, np.where(joined, -0.05, 0.3), 0.3]
        left, right, centres = (
            ((at + 0.3) / (_COLUMNS + 0.6)).round(4)
            for at in (starts - margins[:-1], ends + margins[1:], (starts + ends) / 2)
        )
        options = {"characters": _COLUMNS + 0.6}
        return self._shading(shade, (left, right), middles, 0.42 * pitch) + [
            Layer("label", Fields([x, y]), [Style(palette.DATA)], options | {"text": text})
            for x, y, text in zip(centres, middles, texts, strict=True)
        ]

    def _shading(
        self, shade: sp.Expr, sides: tuple[np.ndarray, np.ndarray], middles: np.ndarray, half: float
    ) -> list[Layer]:
        levels, t = sorted(map(float, self.levels)), sp.Dummy(real=True)
        if not levels:
            raise ValueError("Words needs at least one level.")
        x, y = (1 - t) * Data(sides[0]) + t * Data(sides[1]), Data(middles.round(4))
        fill = 1 - (1 - _DARKEST) ** (1 / len(levels))
        layers = []
        for level in levels:
            reached = sp.Piecewise((x, shade >= level), (sp.nan, True))
            fields = Fields([reached, y - half, y + half], [Sweep(t, 0, 1, 2)])
            layers.append(Layer("band", fields, [Style(self.colour, fill=fill)], {"length": 2}))
        # The key's scale, as that of a surface which reaches none of its levels.
        steps = [Style(self.colour, fill=fill, label=f"{k:g}".replace("-", "−")) for k in levels]
        flat = Fields([0], [Sweep(t, 0, 1, 2), Sweep(sp.Dummy(), 0, 1, 2)])
        never = {"grid": 2, "cuts": [(1, 1.0)] * len(levels), "fromPeak": False}
        title = _(self.label) if self.label == Words.label else self.label
        return [*layers, Layer("regions", flat, steps, never, scale_title=title or " ")]


def _places(tokens: Sequence[str]) -> list[tuple[int, int]]:
    """The line and column of each token's first letter. Lines break between words if they can."""
    places, line, at = [], 0, 0
    for k, token in enumerate(tokens):
        needed = len(token.rstrip())
        if needed > _COLUMNS:
            raise ValueError(f"A token has at most {_COLUMNS} characters, unlike {token!r}.")
        if token.startswith(" "):
            for following in tokens[k + 1 :]:
                if following.startswith(" "):
                    break
                needed += len(following)
        if at and at + needed > _COLUMNS:
            line, at = line + 1, 0
        token = token if at else token.lstrip()
        places.append((line, at + len(token) - len(token.lstrip())))
        at += len(token)
    if line >= _MOST_LINES:
        raise ValueError(f"Words has room for {_MOST_LINES} lines, and these take {line + 1}.")
    return places
