"""Editions that give nothing away. They are cut from the whole book's tree, so numbers agree."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform

from likelihood_book.project import contents
from likelihood_book.reading import tree

LABEL = "instructors"


def instructors_pages(env: BuildEnvironment) -> list[str]:
    """The page whose title bears the label, and any under its `sections:`."""
    page, anchor = env.domaindata["std"]["anonlabels"].get(LABEL, ("", ""))
    if not page or anchor not in env.metadata[page].get("title_ids", []):
        return []
    return contents.with_sections(contents.pages(Path(env.srcdir)), page)


def has_solutions(env: BuildEnvironment, page: str) -> bool:
    """Whether this edition gives the page's solutions and checks."""
    if last := env.config.book_solutions_through:
        return page in contents.through(Path(env.srcdir), last)
    return not env.config.book_without_solutions


def _forget_instructors_pages(app: Sphinx, env: BuildEnvironment) -> None:
    """The environment has been saved by now, so this lasts for one build."""
    for page in instructors_pages(env) if app.config.book_without_solutions else []:
        env.found_docs.discard(page)
        env.metadata[page].update(left_out=True, withheld=True)
        for children in env.toctree_includes.values():
            children[:] = [child for child in children if child != page]
        for root in (env.master_doctree, *env.tocs.values()):
            for listing in root.findall(addnodes.toctree):
                listing["entries"] = [entry for entry in listing["entries"] if entry[1] != page]


def withhold_solutions(env: BuildEnvironment, page: str, document: nodes.document) -> None:
    """The checks go too, since each carries its answer."""
    if has_solutions(env, page):
        return
    for node in [*document.findall(tree.solution), *document.findall(tree.question)]:
        node.parent.remove(node)


class Withhold(SphinxPostTransform):
    default_priority = 20  # once references are resolved

    def is_supported(self) -> bool:
        return bool(self.config.book_without_solutions)

    def run(self, **_: Any) -> None:
        withheld = [page for page, facts in self.env.metadata.items() if facts.get("withheld")]
        if self.env.docname in withheld:
            self.document.clear()  # Sphinx still writes it, and the site then removes the file
        withhold_solutions(self.env, self.env.docname, self.document)
        addresses = {self.app.builder.get_relative_uri(self.env.docname, page) for page in withheld}
        for link in list(self.document.findall(nodes.reference)):
            if link.get("refuri", "").partition("#")[0] in addresses:
                link.replace_self(nodes.inline("", "", *link.children))


def setup(app: Sphinx) -> None:
    app.add_config_value("book_without_solutions", False, "")
    app.add_config_value("book_solutions_through", "", "")  # exempts pages up to this from that
    app.connect("env-check-consistency", _forget_instructors_pages, priority=100)
    app.add_post_transform(Withhold)
