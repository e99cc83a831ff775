"""From any table to a fit, a picture of its likelihood and the rows that it explains worst."""

from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.explore.choices import find_column, suggest_model
from helpers.explore.surface import MAX_ROWS, MODEL_NAMES, likelihood_surface
from helpers.figures import Figure
from helpers.fitting.design.features import Feature, read_features
from helpers.fitting.design.problem import read_labels, read_target
from helpers.fitting.fits import fit_linear, fit_logistic, fit_poisson, fit_softmax
from helpers.fitting.results import Fit
from helpers.fitting.table import ShownAsTable, TextTable
from helpers.inputs.categories import check_not_quantities, holds_labels, is_declared
from helpers.inputs.columns import Input
from helpers.inputs.frames import as_frame
from helpers.inputs.messages import listed, listed_in_a_note, rows
from helpers.language import _, ngettext, pgettext
from helpers.losses.classification import softmax_cross_entropy
from helpers.losses.regression import gaussian_loss, poisson_loss

EXAMPLE_FILE = Path(__file__).parents[1] / "data" / "penguins.csv"

FITS: dict[str, Callable[..., Fit]] = {
    "linear": fit_linear,
    "logistic": fit_logistic,
    "poisson": fit_poisson,
    "softmax": fit_softmax,
}


class Workbench(ShownAsTable):
    """The features `X` and target `y` of a table, which shows how each column was understood.

    `model` is "linear", "logistic", "poisson" or "softmax". If it is None, the target's values
    suggest one, and the table says why. A row with a hole in one of the chosen columns is an error
    unless `drop_missing` is True, and the table then counts the rows that were left out.

    >>> data = {"dose": [0, 0, 1, 1], "cases": [1, 3, 7, 9]}
    >>> Workbench(data, ["dose"], "cases").fit().predict([0, 1]).round(6)
    array([2., 8.])
    """

    def __init__(
        self,
        data: Input,
        features: str | Iterable[Hashable],
        target: Hashable,
        *,
        model: str | None = None,
        drop_missing: bool = False,
    ) -> None:
        if model is not None and model not in FITS:
            raise ValueError(f"model must be None or one of {listed(FITS)}, not {model!r}.")
        chosen = _choose(as_frame(data, "The table"), features, target)
        _check_text(chosen, has_classes=model in ("logistic", "softmax"))
        complete, self._notes = _complete_rows(chosen, drop_missing)
        self.X, self.y = complete.iloc[:, :-1], complete.iloc[:, -1]
        self._features = read_features(self.X, intercept=True)[1]
        for feature, (_name, entries) in zip(self._features, self.X.items(), strict=True):
            self._notes += _lone_labels(entries) if feature.levels else []
        if model is None:
            model, reason = suggest_model(self.y)
            self._notes.append(
                _(
                    "The target suggests model={model!r}, because {reason}. If you know better, "
                    "pass another model."
                ).format(model=model, reason=reason)
            )
        self.model = model

    def fit(self, ridge: float = 0.0) -> Fit:
        """What `fit_linear`, or the model's own fit, gives for `X` and `y`."""
        return FITS[self.model](self.X, self.y, ridge=ridge)

    def surface(self, fit: Fit, *, label: str = "fig-your-data") -> Figure | TextTable:
        """The likelihood surface of the first feature alone, with the fit's penalty.

        Of several categories or classes, the last is set against the rest. Of more than 20,000
        rows, a sample is drawn. The caption says what was done.
        """
        x, y, model, notes = self.X.iloc[:, 0], self.y, self.model, []
        if self.X.shape[1] > 1:
            notes.append(_("With only the first feature, the slope need not be the fit's."))
        if len(self._features[0].levels) > 2:
            x = _one_against_rest(x, self._features[0].levels[-1])
            notes.append(_("One of the feature's categories is set against the rest."))
        if model == "softmax":
            y, model = _one_against_rest(y, read_labels(y)[0][-1]), "logistic"
            notes.append(_("One of the target's classes is set against the rest."))
        if len(y) > MAX_ROWS:
            sample = np.random.default_rng(0).choice(len(y), MAX_ROWS, replace=False)
            x, y = x.iloc[sample], y.iloc[sample]
            notes.append(
                _("It uses a random {count:,} of the {total:,} rows.").format(
                    count=MAX_ROWS, total=len(self.y)
                )
            )
        try:
            figure = likelihood_surface(x, y, model, ridge=fit.ridge, label=label)
        except ValueError as error:
            # The smaller model can lack a peak, as when the sample misses a rare class.
            return TextTable(_("No surface can be drawn"), [], [*notes, str(error)])
        figure.add_to_caption(*notes)
        return figure

    def surprises(self, fit: Any, count: int = 5) -> TextTable:
        """The rows with the largest losses, -log p(y | x), beside what the fit expected."""
        z, expected, heading = fit.linear_prediction(self.X), fit.predict(self.X), _("predicted")
        if self.model in ("logistic", "softmax"):
            logits = np.column_stack([np.zeros(len(z)), z])
            losses = softmax_cross_entropy(logits, read_labels(self.y)[1])
            expected, heading = np.exp(-losses), _("its probability")
        elif self.model == "poisson":
            losses = poisson_loss(z, self.y)
        elif fit.sigma == 0:
            return TextTable(_("No row is a surprise"), [], [_("The fit is exact.")])
        else:
            losses = gaussian_loss(z, self.y, fit.sigma)
        cells = [[_("row"), str(self.y.name), heading, _("loss")]]
        for i in np.argsort(-losses, kind="stable")[:count]:
            row, observed = str(self.y.index[i]), str(self.y.iloc[i])
            cells.append([row, observed, f"{expected[i]:.6g}", f"{losses[i]:.2f}"])
        notes = [
            _("The mean loss over all {count:,} rows is {mean:.2f}.").format(
                count=len(losses), mean=losses.mean()
            )
        ]
        return TextTable(_("The rows that the fit finds least likely"), cells, notes)

    def _table(self) -> TextTable:
        cells = [["", _("read as"), pgettext("a range", "from"), pgettext("a range", "to")]]
        for feature, (_name, entries) in zip(self._features, self.X.items(), strict=True):
            cells.append([feature.column.name, *_describe(feature, entries)])
        if self.model in ("logistic", "softmax"):
            classes = read_labels(self.y)[0]
            target = [
                _("{count} classes").format(count=len(classes)),
                str(classes[0]),
                str(classes[-1]),
            ]
        else:
            target = _describe(Feature(read_target(self.y).columns[0]), self.y)
        cells.append([_("{name} (target)").format(name=self.y.name), *target])
        n = len(self.y)
        title = ngettext("A {model} model of {n:,} row", "A {model} model of {n:,} rows", n)
        return TextTable(title.format(model=_(MODEL_NAMES[self.model]), n=n), cells, self._notes)


def _choose(
    data: pd.DataFrame, features: str | Iterable[Hashable], target: Hashable
) -> pd.DataFrame:
    """The features' columns, and then the target's."""
    if isinstance(target, list):
        raise ValueError(f"target must be the name of one column, not the list {target!r}.")
    names = [features] if isinstance(features, str) else list(features)
    if not names:
        raise ValueError(f"features is empty. Choose from {listed(data.columns, 30)}.")
    labels = [find_column(data, name) for name in [*names, target]]
    if labels[-1] in labels[:-1]:
        raise ValueError(f"The target, {target!r}, is also a feature, and would predict itself.")
    if len(set(labels)) < len(labels):
        raise ValueError(f"features names a column twice: {listed(names)}.")
    return data[labels]


def _check_text(data: pd.DataFrame, has_classes: bool) -> None:
    """Find stray words among numbers first, since a row of units would pass for one with holes."""
    for j, (name, column) in enumerate(data.items(), start=1):
        entries = column.dropna()
        may_be_classes = j == data.shape[1] and (has_classes or entries.nunique() == 2)
        if holds_labels(entries) and not is_declared(entries) and not may_be_classes:
            check_not_quantities(entries, f"column {name!r}")


def _lone_labels(labels: pd.Series) -> list[str]:
    """A note on the categories that only one row has, since they are often slips of the pen."""
    lone = labels[~labels.duplicated(keep=False)]
    if len(lone) == 0:
        return []
    note = ngettext(
        "No other row shares the {column} of row {rows}: {labels}.",
        "No other row shares the {column} of rows {rows}: {labels}.",
        len(lone),
    )
    places = listed_in_a_note(lone.index)
    return [note.format(column=labels.name, rows=places, labels=listed_in_a_note(lone))]


def _complete_rows(data: pd.DataFrame, drop_missing: bool) -> tuple[pd.DataFrame, list[str]]:
    """The rows with no holes, and a note on the others."""
    holes = data.isna()
    is_holed = holes.any(axis=1).to_numpy()
    if not is_holed.any():
        return data, []
    if holes.all().any():
        raise ValueError(f"There are no values at all in {listed(data.columns[holes.all()])}.")
    columns, places = data.columns[holes.any()], data.index[is_holed]
    if not drop_missing:
        where = f"{listed(columns)}, at {rows(places)}"
        raise ValueError(
            f"There are missing values in {where}. Fill them in, or pass drop_missing=True to "
            f"leave out {is_holed.sum():,} of the {len(data):,} rows."
        )
    note = ngettext(
        "Left out {count:,} of the {total:,} rows, for missing values in {columns}, at row {rows}.",
        "Left out {count:,} of the {total:,} rows, for missing values in {columns}, at "
        "rows {rows}.",
        len(places),
    ).format(
        count=len(places),
        total=len(data),
        columns=listed_in_a_note(columns),
        rows=listed_in_a_note(places),
    )
    return data[~is_holed].infer_objects(), [note]


def _describe(feature: Feature, entries: pd.Series) -> list[str]:
    """What a column holds, and the two ends of its range."""
    if feature.levels:
        kind = _("{count} categories").format(count=len(feature.levels))
        return [kind, str(feature.levels[0]), str(feature.levels[-1])]
    ends = (str(end).removesuffix(" 00:00:00") for end in (entries.min(), entries.max()))
    return [_(feature.column.kind), *ends]


def _one_against_rest(labels: pd.Series, chosen: object) -> pd.Series:
    is_chosen = (labels == chosen).to_numpy(dtype=int)
    rest = _("the rest") if str(chosen) != _("the rest") else _("others")
    split = pd.Categorical.from_codes(is_chosen, [rest, str(chosen)])
    return pd.Series(split, labels.index, name=labels.name)
