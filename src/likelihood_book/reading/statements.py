"""Directives for definitions, theorems, proofs, exercises and solutions, and references to them."""

from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.domains import Domain
from sphinx.roles import XRefRole
from sphinx.util.docutils import SphinxDirective

from likelihood_book.reading import tree
from likelihood_book.reading.naming import named


class Proof(SphinxDirective):
    has_content = True
    option_spec: ClassVar = {"label": directives.unchanged, "class": directives.class_option}

    def filled(self, node: nodes.Element) -> list[nodes.Node]:
        self.set_source_info(node)
        node["classes"] += self.options.get("class", [])
        if "label" in self.options:
            node["names"].append(nodes.fully_normalize_name(self.options["label"]))
            self.state.document.note_explicit_target(node, node)
        self.state.nested_parse(self.content, self.content_offset, node)
        return [node]

    def run(self) -> list[nodes.Node]:
        return self.filled(tree.proof())


class Statement(Proof):
    optional_arguments = 1
    final_argument_whitespace = True
    option_spec: ClassVar = {**Proof.option_spec, "nonumber": directives.flag}

    def run(self) -> list[nodes.Node]:
        kind = self.name.removeprefix("prf:")
        title, _ = self.state.inline_text("".join(self.arguments), self.lineno)
        make = tree.STATEMENTS[kind]
        if "nonumber" in self.options:
            make = tree.unnumbered_exercise if make is tree.exercise else tree.unnumbered
        return self.filled(make("", tree.heading("", "", *title), kind=kind))


class Exercise(Statement):
    option_spec: ClassVar = {
        **Statement.option_spec,
        "difficulty": lambda text: directives.choice(text, tree.DIFFICULTIES),
    }

    def filled(self, node: nodes.Element) -> list[nodes.Node]:
        node["difficulty"] = self.options.get("difficulty", "")
        return super().filled(node)


class Solution(Proof):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        label = self.arguments[0]
        link = addnodes.pending_xref(
            "",
            nodes.inline("", label),
            refdomain="std",
            reftype="ref",
            reftarget=label.lower(),
            refdoc=self.env.docname,
            refexplicit=False,
            refwarn=True,
        )
        self.set_source_info(link)
        node = tree.solution("", tree.heading("", "", link), exercise=nodes.make_id(label))
        found = self.filled(node)
        node["ids"].append(f"solution-{node['exercise']}")
        return found


class ProofDomain(Domain):
    """Gives the directives their `prf:` prefix. Sphinx's standard domain keeps their labels."""

    name = "prf"
    label = "Statements"
    directives: dict[str, Any] = {"proof": Proof, **dict.fromkeys(tree.STATEMENTS, Statement)}  # noqa: RUF012
    roles: dict[str, Any] = {  # noqa: RUF012
        "ref": XRefRole(lowercase=True, innernodeclass=nodes.inline, warn_dangling=True)
    }

    def merge_domaindata(self, *_: Any) -> None:
        pass

    def resolve_any_xref(self, *_: Any) -> list[Any]:
        return []


def _title(node: nodes.Node) -> str:
    # Sphinx numbers only what has a title.
    assert isinstance(node, nodes.Element)
    return node[0].astext() or named(node["kind"])


def _name_the_numbers(_: Sphinx, config: Config) -> None:
    for kind in [*tree.STATEMENTS, "figure", "table", "section"]:
        config.numfig_format[kind] = named(kind, "%s")
    config.numfig_format["code-block"] = named("listing", "%s", " ")


def setup(app: Sphinx) -> None:
    app.add_domain(ProofDomain)
    app.add_directive("exercise", Exercise)
    app.add_directive("solution", Solution)
    for kind, node in tree.STATEMENTS.items():
        app.add_enumerable_node(node, kind, _title)
    for node in (tree.unnumbered, tree.unnumbered_exercise):
        app.add_enumerable_node(node, "unnumbered", _title)  # so that a reference finds its title
    app.add_enumerable_node(tree.derivation, "displaymath", lambda node: node.get("label"))
    app.connect("config-inited", _name_the_numbers)
