"""Find the columns that the reader asked for, and the model that suits the target."""

from collections.abc import Hashable
from difflib import get_close_matches

import pandas as pd

from helpers.fitting.design.problem import read_target
from helpers.inputs.categories import holds_labels
from helpers.inputs.columns import NUMBERS
from helpers.inputs.messages import listed
from helpers.inputs.spelling import folded, is_number
from helpers.language import _

# Counts that never come this near to zero are hard to tell from rounded measurements.
SMALL_COUNT = 5


def find_column(data: pd.DataFrame, name: Hashable) -> Hashable:
    """The column with this name, give or take case and spaces, or else why there is none."""
    if name in data.columns:
        return name
    wanted, names = folded(str(name)), {label: folded(str(label)) for label in data.columns}
    alike = [label for label in names if names[label] == wanted]
    if len(alike) == 1:
        return alike[0]

    close = get_close_matches(wanted, names.values(), 1)
    cause = f" Did you mean {listed(k for k in names if names[k] in close)}?" if close else ""
    if any(mark in str(label) for label in names for mark in ";\t") and len(names) < 3:
        cause = " The file was not split at its separator: read it with load_table."
    elif all(map(is_number, names.values())):
        cause = " Those are numbers, so the file may have no header. Add a row of names."
    for row, cells in data.head(20).iterrows():
        if any(folded(str(cell)) == wanted for cell in cells):
            cause = (
                f" The name is in row {row}, so there may be a title above the header. Delete it, "
                "or pass the header's row to load_table as header_row."
            )
            break
    raise ValueError(f"There is no column {name!r}. The columns are {listed(names, 30)}.{cause}")


def suggest_model(y: pd.Series) -> tuple[str, str]:
    """The model that y's values suggest, and what it is about them that does."""
    distinct = y.nunique()
    if distinct == 2:
        return "logistic", _("it takes two values")
    if holds_labels(y):
        return "softmax", _("it holds {distinct} labels").format(distinct=distinct)
    target = read_target(y).from_zero()
    values = target.values[:, 0]
    if target.columns[0].kind != NUMBERS or (values % 1).any():
        return "linear", _("it looks like a measurement")
    if 0 <= values.min() <= SMALL_COUNT:
        return "poisson", _("it holds whole numbers from {least:.0f} up, as counts do").format(
            least=values.min()
        )
    return "linear", _("its whole numbers look more like measurements than counts")
