"""Jupyter Book's blocks that come from its theme, and lists lettered by hand."""

import re
from string import ascii_lowercase
from typing import Any

from docutils import nodes
from docutils.parsers.rst import directives
from docutils.parsers.rst.directives.body import Sidebar
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx_design.dropdown import DropdownDirective

from helpers.language import _

LETTER = re.compile(r"([a-z])[.)] +")


class Margin(Sidebar):
    def run(self) -> list[nodes.Node]:
        self.options["class"] = [*self.options.get("class", []), "margin"]
        return list(super().run())


class Toggle(DropdownDirective):
    """A dropdown, which unlike sphinx-togglebutton needs no script."""

    option_spec = {"show": directives.flag}  # noqa: RUF012

    def run_with_defaults(self) -> list[nodes.Node]:
        self.arguments = self.arguments or [_("Details")]
        if "show" in self.options:
            self.options["open"] = None
        return super().run_with_defaults()


def _lettered_items(paragraph: nodes.paragraph) -> list[list[nodes.Node]]:
    """The parts of each item, if the lines of `paragraph` begin "a.", "b." and so on."""
    items: list[list[nodes.Node]] = []
    starts_line = True
    for part in paragraph.children:
        letter = LETTER.match(part) if starts_line and isinstance(part, nodes.Text) else None
        if letter and ascii_lowercase.index(letter[1]) == len(items):
            items.append([nodes.Text(letter.string[letter.end() :])])
        elif items:
            items[-1].append(part)
        else:
            break
        starts_line = part == "\n"
    return items


class LetterLists(SphinxTransform):
    """Markdown knows only numbered lists, and would run lettered items into one paragraph."""

    default_priority = 210

    def apply(self, **_: Any) -> None:
        for paragraph in list(self.document.findall(nodes.paragraph)):
            if len(items := _lettered_items(paragraph)) > 1:
                rows = (nodes.list_item("", nodes.paragraph("", "", *item)) for item in items)
                paragraph.replace_self(nodes.enumerated_list("", *rows, enumtype="loweralpha"))


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx_design")
    app.add_directive("margin", Margin)
    app.add_directive("toggle", Toggle)
    app.add_transform(LetterLists)
