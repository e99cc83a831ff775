"""A small table of text, as HTML for a notebook and as aligned plain text for paper."""

from dataclasses import dataclass
from html import escape
from textwrap import wrap

from helpers.display import columns_taken

LINE_WIDTH = 72


@dataclass(frozen=True, repr=False)
class TextTable:
    """A title, rows of which the first is the heading, and notes. No cell is ever markup."""

    title: str
    rows: list[list[str]]
    notes: list[str]

    def __repr__(self) -> str:
        rows = [[printable(cell) for cell in row] for row in self.rows]
        widths = [max(map(columns_taken, column)) for column in zip(*rows, strict=True)]
        body = [_line(row, widths) for row in rows]
        notes = [line for note in self.notes for line in wrap(printable(note), LINE_WIDTH)]
        return "\n".join([*wrap(printable(self.title), LINE_WIDTH), *body, *notes])

    def _repr_html_(self) -> str:
        # The two "ignore" classes stop MathJax from reading a name with dollar signs as a formula.
        return (
            '<div class="fit-table tex2jax_ignore mathjax_ignore">'
            f"<p>{_html(self.title)}</p>{self._grid() if self.rows else ''}"
            f"<p>{'<br>'.join(map(_html, self.notes))}</p></div>"
        )

    def _grid(self) -> str:
        heading, *rows = ([_html(cell) for cell in row] for row in self.rows)
        head = "".join(f'<th scope="col">{cell}</th>' if cell else "<td></td>" for cell in heading)
        body = "".join(
            f'<tr><th scope="row">{name}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
            for name, *cells in rows
        )
        return (
            f'<table class="dataframe"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
        )


class ShownAsTable:
    def _table(self) -> TextTable:
        raise NotImplementedError

    def __repr__(self) -> str:
        return repr(self._table())

    def _repr_html_(self) -> str:
        return self._table()._repr_html_()


def _line(row: list[str], widths: list[int]) -> str:
    """The first cell is set to the left, and the others to the right."""
    gaps = [" " * (width - columns_taken(cell)) for cell, width in zip(row, widths, strict=True)]
    return "  ".join([row[0] + gaps[0], *map(str.__add__, gaps[1:], row[1:])]).rstrip()


def printable(text: str) -> str:
    """The text, with line breaks and other control characters spelt out."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def _html(text: str) -> str:
    return escape(printable(text))
