"""The Sphinx builder that writes book.tex and book-student.tex, or else book-class.tex."""

from pathlib import Path

from sphinx.application import Sphinx

from likelihood_book.editions.pdf.book import edition
from likelihood_book.editions.pdf.index import mark_terms
from likelihood_book.typesetting.latex.builder import Pages, PaperBuilder


class BookBuilder(PaperBuilder):
    name = "tex"
    preambles = (Path(__file__).with_name("for-book.tex"),)
    pattern = "book*.tex"

    def documents(self, pages: Pages) -> dict[str, str]:
        terms = mark_terms(self.env, pages)
        if self.config.book_solutions_through:
            return {
                "book-class": edition(self.env, pages, Path(self.outdir), terms, solutions=True)
            }
        return {
            "book": edition(self.env, pages, Path(self.outdir), terms, solutions=True),
            "book-student": edition(self.env, pages, Path(self.outdir), terms, solutions=False),
        }


def _name_our_command(app: Sphinx) -> None:
    """Jupyter Book would answer any error with a traceback, but it lets an exit through."""
    if app.builder.name == "latex":
        raise SystemExit("Sphinx's own LaTeX cannot set this book. Run `likelihood-book pdf`.")


def setup(app: Sphinx) -> None:
    app.add_builder(BookBuilder)
    app.connect("builder-inited", _name_our_command, priority=100)
