"""Author-year citations in round brackets: Fisher (1922), or (Fisher, 1922)."""

from dataclasses import dataclass, field

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinxcontrib.bibtex.plugin import register_plugin
from sphinxcontrib.bibtex.style.referencing import BracketStyle, PersonStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle

from helpers.language import ENGLISH, _, current, pgettext


def _round() -> BracketStyle:
    left, right = _("({citations})").split("{citations}")
    return BracketStyle(left=left, right=right, sep="; ")


def _people() -> PersonStyle:
    if current() == ENGLISH:  # whose "et al." is in italics
        return PersonStyle()
    both = pgettext("between two authors", " and ")
    return PersonStyle(sep2=both, last_sep=both, other=pgettext("after an author", " et al."))


@dataclass
class RoundAuthorYear(AuthorYearReferenceStyle):
    person: PersonStyle = field(default_factory=_people)
    bracket_parenthetical: BracketStyle = field(default_factory=_round)
    bracket_textual: BracketStyle = field(default_factory=lambda: BracketStyle(left="(", right=")"))


def _choose_styles(_app: Sphinx, config: Config) -> None:
    config.bibtex_reference_style = "round_author_year"
    config.bibtex_default_style = "plain"  # sorted by author, with no made-up keys to collide


def setup(app: Sphinx) -> None:
    register_plugin("sphinxcontrib.bibtex.style.referencing", "round_author_year", RoundAuthorYear)
    app.connect("config-inited", _choose_styles)
