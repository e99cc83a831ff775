"""The base of the Sphinx builders that write LaTeX. They share one directory."""

import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders import Builder

from likelihood_book.reading.mathematics import macro_definition, macros
from likelihood_book.reading.partial import is_left_out
from likelihood_book.typesetting.latex import escaping, typeset
from likelihood_book.typesetting.latex.cell_outputs import KeepPrintableForms

Pages = dict[str, nodes.document]


class PaperBuilder(Builder):
    format = "tex"  # "latex" would bring in the transforms that prepare for sphinx.sty
    supported_image_types = [  # noqa: RUF012
        *("application/pdf", "image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp")
    ]
    # So that Sphinx leaves the network alone. The writer refuses them.
    supported_remote_images = True
    preambles: tuple[Path, ...]
    pattern: str  # matches the files that it writes

    def documents(self, pages: Pages) -> dict[str, str]:
        """The LaTeX of each document, by the stem of its file."""
        raise NotImplementedError

    def init(self) -> None:
        self.tags.add("latex")  # for {only}

    def get_outdated_docs(self) -> str:
        return "all pages"

    def get_target_uri(self, docname: str, typ: str | None = None) -> str:
        return docname

    def get_relative_uri(self, from_: str, to: str, typ: str | None = None) -> str:
        return to

    def write(self, *_: Any, **__: Any) -> None:
        outdir = Path(self.outdir)
        shutil.rmtree(outdir / "pictures", ignore_errors=True)
        for old in outdir.glob(self.pattern):
            old.unlink()
        typeset.copy_preambles(self.preambles, outdir)
        pages = {
            page: self.env.get_and_resolve_doctree(page, self)
            for page in sorted(self.env.found_docs)
            if not is_left_out(self.env, page)
        }
        for document in pages.values():
            self.post_process_images(document)
        defined = "\n".join(macro_definition(*macro) for macro in macros(self.config).items())
        files = {
            "highlighting": escaping.FORMATTER.get_style_defs(),
            "macros": f"\\makeatletter\n{defined}\n\\makeatother\n",
            **self.documents(pages),
        }
        for name, latex in files.items():
            (outdir / f"{name}.tex").write_text(latex, "utf-8")


def setup(app: Sphinx) -> None:
    app.add_post_transform(KeepPrintableForms)
