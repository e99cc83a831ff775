"""A table's rows, which of its columns wrap, and how they share the width of the page."""

import re
from collections.abc import Callable

from docutils import nodes
from docutils.utils import column_width

LINE = 92  # characters that fit across a table
GAP = 3  # characters between columns
ALIGNMENTS = {"text-right": "r", "text-center": "c"}


def _length(cell: nodes.Node) -> float:
    """Roughly how many letters wide `cell` prints."""
    total = 0.0
    for words in cell.findall(nodes.Text):
        if isinstance(words.parent, nodes.math):
            symbols = re.sub(r"\\(math\w+|left|right|hat|[dt]?frac|text|operatorname)", "", words)
            total += 1.3 * column_width(re.sub(r"[{}^_ ]", "", re.sub(r"\\\w+", "xx", symbols)))
        else:
            total += column_width(words) * (1.15 if isinstance(words.parent, nodes.literal) else 1)
    return total


def _holds_blocks(cell: nodes.Element) -> bool:
    """Whether it needs lines of its own, as a list, a second paragraph or a line break does."""
    is_a_line = len(cell) <= 1 and all(isinstance(part, nodes.paragraph) for part in cell)
    return not is_a_line or any("<br" in raw.astext() for raw in cell.findall(nodes.raw))


def grid(table: nodes.table) -> list[list[nodes.Element]]:
    """The cells of each row. A place that another cell spans has an empty one, marked "spanned"."""
    group = next(table.findall(nodes.tgroup))
    rows = [row for part in group for row in part.children if isinstance(row, nodes.row)]
    places: dict[tuple[int, int], nodes.Element] = {}
    for top, row in enumerate(rows):
        left = 0
        for cell in row.children:
            assert isinstance(cell, nodes.Element)
            while (top, left) in places:
                left += 1
            for down in range(cell.get("morerows", 0) + 1):
                for across in range(cell.get("morecols", 0) + 1):
                    places[top + down, left + across] = nodes.entry(spanned=across and not down)
            places[top, left] = cell
    width = 1 + max((left for _, left in places), default=0)
    return [[places.get((top, i), nodes.entry()) for i in range(width)] for top in range(len(rows))]


def row_latex(
    cells: list[nodes.Element], is_heading: bool, write: Callable[[nodes.Element], str]
) -> str:
    parts = []
    for cell in cells:
        words = rf"\textbf{{{write(cell)}}}" if is_heading else write(cell)
        if "morecols" in cell:
            words = rf"\multicolumn{{{cell['morecols'] + 1}}}{{c}}{{{words}}}"
        parts += [] if cell.get("spanned") else [words]
    return " & ".join(parts) + "\\tabularnewline\n"


def column_types(rows: list[list[nodes.Element]], computed: bool) -> list[str]:
    """One tabularx column type for each column. W{share} wraps; the shares average 1."""
    columns = list(zip(*rows, strict=True))
    if computed:
        return ["l"] + ["r"] * (len(columns) - 1)
    widths = [LINE if any(map(_holds_blocks, c)) else max(map(_length, c)) for c in columns]
    classes = (" ".join(column[0]["classes"]) for column in columns)
    types = [ALIGNMENTS.get(name, "l") for name in classes]
    if sum(widths) + GAP * len(widths) <= 0.9 * LINE:
        return types
    wrapping = [i for i, width in enumerate(widths) if width + GAP > 0.8 * LINE / len(widths)]
    # The power keeps a column of long cells from squeezing its neighbours.
    needs = {i: max(sum(map(_length, columns[i])), 1) ** 0.75 for i in wrapping}
    for i, need in needs.items():
        types[i] = f"W{{{need * len(needs) / sum(needs.values()):.4f}}}"
    return types
