"""A problem's Markdown as HTML. Each user of it has its own way of writing a formula."""

from collections.abc import Callable, Sequence

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from myst_parser.parsers.mdit import create_md_parser

from helpers.derivations import Derivation
from helpers.questions import Question
from likelihood_book.editions.homework.problem import Variant
from likelihood_book.editions.homework.source import MYST

Writing = Callable[[str], str]  # from TeX to HTML


class Markup:
    def __init__(self, inline: Writing, display: Writing) -> None:
        self._inline = inline
        self._parser = create_md_parser(MYST, RendererHTML)
        rules = {
            "math_inline": lambda _, tokens, i, *__: inline(tokens[i].content),
            "math_block": lambda _, tokens, i, *__: display(tokens[i].content.strip()),
            "math_inline_double": lambda _, tokens, i, *__: display(tokens[i].content.strip()),
            "myst_role": lambda _, tokens, i, __, env: env["shown"][int(tokens[i].content)],
            "myst_line_comment": lambda *_: "",
        }
        for kind, rule in rules.items():
            self._parser.add_render_rule(kind, rule)

    def html(self, markdown: str, shown: Sequence[str] = ()) -> str:
        """{eval}`0` stands for the first of `shown`, which is HTML."""
        return self._parser.render(markdown, {"shown": shown})

    def sections(self, markdown: str, shown: Sequence[str] = ()) -> list[str]:
        """What stands before the numbered list, and then each item, with what follows the last."""
        env = {"shown": shown}
        sections: list[list[Token]] = [[]]
        is_in_list = False
        for token in self._parser.parse(markdown, env):
            if token.type.startswith("ordered_list") and token.level == 0:
                is_in_list = token.nesting > 0
            elif not (is_in_list and token.level == 1):
                token.hidden = False  # an item of a tight list would have no paragraph
                sections[-1].append(token)
            elif token.type == "list_item_open":
                sections.append([])
        return [self._parser.renderer.render(each, self._parser.options, env) for each in sections]

    def line(self, markdown: str) -> str:
        """A title, say, with no paragraph round it."""
        return self._parser.renderInline(markdown)

    def shown(self, variant: Variant, box: Callable[[Question], str] = lambda _: "") -> list[str]:
        """The variant's derivations, and a `box` for each of its questions."""
        return [
            self._derivation(item) if isinstance(item, Derivation) else box(item)
            for item in variant.shown
        ]

    def standalone(self, markdown: str, shown: Sequence[str] = ()) -> str:
        """For a learning platform, which has no style sheet of ours."""
        text = self.html(markdown, shown)
        text = text.replace("<table>", '<table border="1" cellpadding="6">')
        return text.replace("<ol>", '<ol style="list-style-type: lower-alpha">')

    def _derivation(self, derivation: Derivation) -> str:
        rows = r" \\ ".join(f"{row['left']} &{row['right']}" for row in derivation.rows())
        return self._inline(rf"\begin{{aligned}} {rows} \end{{aligned}}")
