"""Sets a student's problems as HTML, with their mathematics, and makes a whole page of them."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import ascii_lowercase

import markupsafe
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup as Html

from helpers import language
from likelihood_book.editions.homework.markup import Markup
from likelihood_book.editions.homework.week import SetPart, SetProblem, Steps
from likelihood_book.project import type_settings
from likelihood_book.typesetting.katex import assets
from likelihood_book.typesetting.katex.engine import FormulaError
from likelihood_book.typesetting.katex.typesetter import NARROWEST_LINE, Formula, Typesetter
from likelihood_book.typesetting.katex.writing import CLOSING_SIGNS

HERE = Path(__file__).parent
SITE = HERE.parents[1] / "web" / "theme" / "static"
STYLES = [SITE / "colours.css", SITE / "formulas.css", HERE / "static" / "pages.css"]
TEMPLATES = Environment(
    loader=FileSystemLoader(HERE / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals.update(
    _=language.gettext, ngettext=language.ngettext, listed=language.listed, language=language.tag
)
# With these in every page, most pages of a class can share their fonts, which are slow to cut.
NUMERALS = "0123456789.,+−()"
END_OF_FORMULA = "\0"  # which Markdown never passes on
# The keyboard must be able to reach what may scroll.
SCROLLS = ' tabindex="0"'


@dataclass(frozen=True)
class Section:
    """A problem's opening, or one item of its list."""

    part: SetPart | None
    statement: Html
    solution: Html


@dataclass(frozen=True)
class ShownProblem:
    number: str
    title: Html
    points: int
    sections: list[Section]
    solution: Html  # unless it could be shared among the sections


class Screen:
    def __init__(self) -> None:
        self.unset: dict[str, str] = {}  # formulas that are shown as TeX, and why
        self._typesetter = Typesetter(None, {})
        self._markup = Markup(cache(self._inline), cache(self._display))
        self.line = cache(self._line)

    def page(self, template: str, **context: object) -> str:
        """The fonts depend only on this page, so that no other student can change it."""
        body = TEMPLATES.get_template(template).render(context, screen=self)
        glyphs = self._typesetter.glyphs_in(body)
        if glyphs:
            glyphs["Main-Regular"].update(NUMERALS)
        styles = _styles(type_settings.text("css"))
        styles += assets.stylesheet(glyphs) if glyphs else ""
        return body.replace("</head>", f"<style>{styles}</style>\n</head>", 1)

    def problem(self, problem: SetProblem, with_solution: bool = False) -> ShownProblem:
        number = problem.parts[0].label.rstrip(ascii_lowercase)
        parts: list[SetPart | None] = [*problem.parts]
        if problem.parts[0].label != number:
            parts.insert(0, None)
        statements = self._sections("\n".join(problem.passages), problem)
        solution = problem.solution if with_solution else ""
        solutions, whole = self._sections(solution, problem), Html()
        if len(solutions) != len(parts):
            solutions, whole = [], self.text(solution, problem)
        nothing = [Html()] * len(parts)
        sections = list(map(Section, parts, statements + nothing, solutions + nothing))
        points = sum(part.points for part in problem.parts)
        return ShownProblem(number, self.line(problem.title), points, sections, whole)

    def text(self, markdown: str, problem: SetProblem) -> Html:
        return _finished(self._markup.html(markdown, self._shown(markdown, problem)))

    def _sections(self, markdown: str, problem: SetProblem) -> list[Html]:
        sections = self._markup.sections(markdown, self._shown(markdown, problem))
        return list(map(_finished, sections))

    def _line(self, markdown: str) -> Html:
        return _finished(self._markup.line(markdown))

    def _shown(self, markdown: str, problem: SetProblem) -> list[str]:
        """A box follows its part's text, and so leaves nothing where it was asked for."""
        return [
            self._derivation(item)
            if f"{{eval}}`{k}`" in markdown and isinstance(item, list)
            else ""
            for k, item in enumerate(problem.shown)
        ]

    def _formula(self, tex: str, display: bool = False) -> Formula:
        try:
            return self._typesetter.formula(tex, display)
        except FormulaError as error:
            self.unset[tex] = str(error)
            return Formula(f"<code>{markupsafe.escape(tex)}</code>")

    def _inline(self, tex: str) -> str:
        formula = self._formula(tex)
        inside = f'<span class="{formula.classes}">{formula.html}</span>'
        return f'<span class="unbroken">{inside}{END_OF_FORMULA}'

    def _display(self, tex: str) -> str:
        formula = self._formula(tex, display=True)
        width, scrolls = max(formula.width, 1), SCROLLS * (formula.width > NARROWEST_LINE)
        return f'<div class="math" style="--width:{width:.2f}"{scrolls}>{formula.html}</div>'

    def _derivation(self, steps: Steps) -> str:
        lefts = [self._formula(rf"\displaystyle {step['left']}") for step in steps]
        rights = [self._formula(rf"\displaystyle {{}}{step['right']}") for step in steps]
        rows = [
            (step["left"] and Html(left.html), Html(right.html), self.line(step["reason"]))
            for step, left, right in zip(steps, lefts, rights, strict=True)
        ]
        widths = [max(side.width for side in column) for column in (lefts, rights)]
        return TEMPLATES.get_template("derivation.html").render(rows=rows, widths=widths)


def _finished(html: str) -> Html:
    """Punctuation stays on the line of its formula, and a wide table scrolls."""
    html = re.sub(f"{END_OF_FORMULA}({CLOSING_SIGNS.pattern})?", r"\1</span>", html)
    return Html(html.replace("<table>", f"<table{SCROLLS}>").replace("<pre>", f"<pre{SCROLLS}>"))


@cache
def _styles(own: str) -> str:
    styles = "".join(file.read_text("utf-8") for file in STYLES) + own
    return " ".join(re.sub(r"(?s)/\*.*?\*/", "", styles).split())
