"""Spares Sphinx work that it would repeat. None of these changes a result."""

from collections.abc import Iterator
from copy import copy, deepcopy
from functools import cache
from importlib.metadata import entry_points
from types import SimpleNamespace
from typing import Any

import myst_nb.core.render
import pybtex.plugin
import sphinx.builders
import sphinx.theming
import sphinxcontrib.bibtex.plugin
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.domains.std import StandardDomain
from sphinx.environment.collectors.toctree import TocTreeCollector

from likelihood_book.reading import tree
from likelihood_book.reading.patches import replace

_resolve_numref = StandardDomain._resolve_numref_xref
_number_figures = TocTreeCollector.assign_figure_numbers
_all_plugins = cache(entry_points)


def _dealt_out(pages: list[str], workers: int) -> list[list[str]]:
    """Sphinx would give each worker a run of neighbours, and the longest pages come first."""
    return [pages[worker::workers] for worker in range(workers)]


def _note_targets(app: Sphinx, document: nodes.document) -> None:
    """For _numref_from_notes. Of a container, Sphinx also wants to know what it holds."""
    app.env.metadata[app.env.docname]["targets"] = {
        name: (type(node), node["ids"])
        for name, node in document.ids.items()
        if isinstance(node, nodes.section | nodes.figure | tree.statement)
    }


def _numref_from_notes(domain: StandardDomain, env: Any, *link: Any) -> nodes.Element | None:
    """Sphinx would load a whole page for each {numref}, to learn only the kind of its target."""
    page, anchor = domain.anonlabels.get(link[3], ("", ""))
    if noted := env.metadata.get(page, {}).get("targets", {}).get(anchor):
        kind, ids = noted
        env = copy(env)
        env.get_doctree = lambda _: SimpleNamespace(ids={anchor: kind(ids=ids)})
    return _resolve_numref(domain, env, *link)


def _note_outline(app: Sphinx, document: nodes.document) -> None:
    """All of a page that the numbers of figures, equations and statements depend on."""
    standard: Any = app.env.get_domain("std")
    app.env.metadata[app.env.docname]["outline"] = [
        (node.tagname, node["ids"], node.get("entries"), bool(standard.get_numfig_title(node)))
        for node in document.findall(nodes.Element)
        if node["ids"] or isinstance(node, addnodes.toctree)
    ]


def _number_unless_as_before(collector: TocTreeCollector, env: Any) -> list[str]:
    """Sphinx would load every page after any edit."""
    outlines = [env.metadata[page].get("outline") for page in sorted(env.found_docs)]
    facts = [outlines, env.toc_secnumbers, env.config.numfig, env.config.numfig_secnum_depth]
    known, numbers = getattr(env, "book_numbering", (None, None))
    if facts == known:
        env.toc_fignumbers = deepcopy(numbers)  # less a page's own, whenever it is read again
        return []
    renumbered = _number_figures(collector, env)
    env.book_numbering = deepcopy((facts, env.toc_fignumbers))
    return renumbered


def _nodes_of_kind(node: nodes.Node, kind: type = nodes.Node) -> Iterator[nodes.Node]:
    """docutils hands each node up through one generator for every level of the tree."""
    unfinished = [iter([node])]
    while unfinished:
        for each in unfinished[-1]:
            if isinstance(each, kind):
                yield each
            if each.children:
                unfinished.append(iter(each.children))
                break
        else:
            unfinished.pop()


@cache
def _plugins(**wanted: str) -> Any:
    """Each of these libraries would go through every installed package, for each question."""
    return _all_plugins().select(**wanted)


def setup(app: Sphinx) -> None:
    askers = myst_nb.core.render, pybtex.plugin, sphinx.theming, sphinxcontrib.bibtex.plugin
    replace(
        (sphinx.builders, "make_chunks", _dealt_out),
        (StandardDomain, "_resolve_numref_xref", _numref_from_notes),
        (TocTreeCollector, "assign_figure_numbers", _number_unless_as_before),
        (nodes.Node, "_fast_findall", _nodes_of_kind),
        (nodes.Node, "_superfast_findall", _nodes_of_kind),
        *((asker, "entry_points", _plugins) for asker in askers),
    )
    app.connect("doctree-read", _note_targets, priority=950)
    app.connect("doctree-read", _note_outline, priority=999)
    # It keeps nothing while pages are read, but does not say so, and pages would run one by one.
    numbering = app.extensions["sphinx_multitoc_numbering"]
    numbering.parallel_read_safe = numbering.parallel_write_safe = True
