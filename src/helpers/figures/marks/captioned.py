"""What live figures and diagrams share: a label, a title, a caption and alt text."""

import re
from typing import Any

from helpers.language import _


def with_full_stop(title: str) -> str:
    """A title as it leads its caption."""
    return title if title[-1] in ".?!。？！" else _("{title}.").format(title=title)


class Captioned:
    """A numbered figure of the book."""

    def __init__(self, label: str, title: str, caption: str, alt: str) -> None:
        if not re.fullmatch(r"fig(-[a-z0-9]+)+", label):
            raise ValueError(f"A figure's label looks like 'fig-one-point', not {label!r}.")
        for name, text in {"title": title, "caption": caption, "alt text": alt}.items():
            if not text.strip():
                raise ValueError(f"The figure {label} has no {name}.")
        self.label, self.title = label, title
        self.caption, self.alt = " ".join(caption.split()), " ".join(alt.split())

    def __repr__(self) -> str:
        return _("{title}. {alt}").format(title=self.title, alt=self.alt)

    def description(self) -> dict[str, Any]:
        """The part of the builder's data that every figure has."""
        names = ("label", "title", "caption", "alt")
        return {"kind": "figure"} | {name: getattr(self, name) for name in names}
