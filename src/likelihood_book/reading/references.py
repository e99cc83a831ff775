"""Words a reference by what it leads to: "Chapter 2", "Theorem 2.1", or a title if it is absent."""

import re
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import docname_join, logging

from likelihood_book.project import contents
from likelihood_book.reading import titles, tree
from likelihood_book.reading.listed_pages import omitted_files
from likelihood_book.reading.naming import in_quotes, named
from likelihood_book.reading.partial import is_left_out

logger = logging.getLogger(__name__)
MISTYPED = "mistyped"  # the type of a warning that fails even a build of a few pages
Link = addnodes.pending_xref


def _note_title(app: Sphinx, document: nodes.document) -> None:
    top = document.next_node(nodes.section)
    app.env.metadata[app.env.docname]["title_ids"] = top["ids"] if top else []


def _inline(title: str) -> list[nodes.Node]:
    """A title's mathematics and code, without any other markup."""
    parts: list[nodes.Node] = []
    for position, piece in enumerate(re.split(r"(\$[^$]+\$|`[^`]+`)", title)):
        kind = nodes.math if piece.startswith("$") else nodes.literal
        parts.append(kind("", piece[1:-1]) if position % 2 else nodes.Text(piece.replace("*", "")))
    return parts


class WordReferences(SphinxPostTransform):
    """A reference that gives its own text keeps it, unless that needs a number which is gone."""

    default_priority = 5

    def run(self, **_: Any) -> None:
        self.labels = self.env.domaindata["std"]["anonlabels"]
        for link in list(self.document.findall(Link)):
            if link.get("refdomain") == "prf":
                link["refdomain"] = "std"
            if link["reftype"] in {"ref", "numref"} and link["reftarget"] in self.labels:
                self._word(link, *self.labels[link["reftarget"]])
            elif self._omitted and (name := self._name_if_omitted(link)):
                keeps_text = link["refexplicit"] and link["reftype"] != "numref"
                words = (
                    link[0].children if keeps_text or link["reftype"] == "term" else _inline(name)
                )
                link.replace_self(nodes.inline("", "", *words))

    def _word(self, link: Link, page: str, anchor: str) -> None:
        if link["reftype"] == "ref":
            if not link["refexplicit"] and tree.number_at(self.env, page, anchor):
                link["reftype"] = "numref"
        elif anchor in self.env.metadata.get(page, {}).get("title_ids", []):
            if not tree.chapter_number(self.env, page):
                link["reftype"], link["refexplicit"] = "ref", True
                link[:] = [nodes.inline("", in_quotes(self.env.titles[page].astext()))]
            elif not link["refexplicit"]:
                link["refexplicit"] = True
                link[:] = [nodes.inline("", named(self._pages[page].kind, "%s", " "))]

    def _name_if_omitted(self, link: Link) -> str | None:
        target, known = link["reftarget"], self.env.domaindata
        page = target if link.get("refdomain") == "doc" else docname_join(self.env.docname, target)
        if link["reftype"] in {"doc", "myst"} and page in self._omitted:
            return in_quotes(titles.heading(self._omitted[page])[1])
        label = target.lower().removeprefix("#")
        if link["reftype"] == "term":
            elsewhere = [] if label in known["std"].get("terms", {}) else self._omitted.values()
            return target if any(label in titles.terms(file) for file in elsewhere) else None
        is_here = label in self.labels or target in known["math"]["objects"]
        return None if is_here or link.get("refdomain") == "cite" else self._names.get(label)

    @cached_property
    def _pages(self) -> dict[str, contents.Page]:
        return {page.name: page for page in contents.pages(Path(self.env.srcdir))}

    @cached_property
    def _omitted(self) -> dict[str, Path]:
        return omitted_files(self.env)

    @cached_property
    def _names(self) -> dict[str, str]:
        files = self._omitted.values()
        return {label: name for f in files for label, name in titles.names_for_labels(f).items()}


@cache
def _labels_left_out(app: Sphinx) -> set[str]:
    files = (app.env.doc2path(page) for page in app.env.found_docs if is_left_out(app.env, page))
    return {label for file in files for label in titles.names_for_labels(Path(file))}


def _refuse_unknown_label(app: Sphinx, _: object, link: Link) -> bool | None:
    """One that only a page outside this build defines is left to Sphinx's own warning."""
    env, label, is_equation = app.env, link["reftarget"], link["reftype"] == "eq"
    if link["reftype"] not in {"ref", "numref", "eq"}:
        return None
    elsewhere = _labels_left_out(app)
    labels, equations = env.domaindata["std"]["anonlabels"], env.domaindata["math"]["objects"]
    here, others = (equations, labels) if is_equation else (labels, equations)
    if label in here or label.lower() in elsewhere:
        return None
    nearest = get_close_matches(label, [*here, *elsewhere], 1)
    hint = f"; the nearest is {nearest[0]!r}" if nearest else ""
    if label in others:
        hint = f"; refer to that with {'{numref}' if is_equation else '{eq}'}"
    cause = "equation not found" if is_equation else "undefined label"
    logger.warning(f"{cause}: {label!r}{hint}", location=link, type=MISTYPED)
    return True


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _note_title)
    app.connect("warn-missing-reference", _refuse_unknown_label, priority=400)
    app.add_post_transform(WordReferences)
