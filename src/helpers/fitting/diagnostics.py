"""The plots by which to judge whether a fit's distribution suits its data."""

import numpy as np
from scipy import special

from helpers.figures import Axis, Figure, Panel, Points, Rule, Segments, Trail, palette
from helpers.fitting.checks.peak import Peak
from helpers.fitting.checks.residuals import LARGEST, Groups, calibration, quantile_residuals
from helpers.fitting.families import Family
from helpers.inputs import Array
from helpers.language import N_, _, sentences

CALIBRATION = N_(
    "Points with similar predictions are grouped. If the probabilities are right, "
    "each group's observed share lies near the diagonal, and seldom beyond its bar of"
    " two standard errors."
)
RESIDUALS = N_(
    "A residual here is the standard Gaussian value with the same tail area as the "
    "observation has under the model. If the model is right, they form a level band, "
    "95% of it between the dotted lines: a bend points to the wrong mean, and a "
    "funnel to the wrong spread."
)
QUANTILES = N_("Sorted, they should follow the diagonal, which heavier tails leave at the ends.")


def draw(family: Family, peak: Peak, label: str) -> Figure:
    """Calibration for labels, a Q-Q plot for the rest, and for either its residuals."""
    if family.is_for_labels and "trials" not in peak.rows.given:
        groups = calibration(family, peak)
        panels = [_calibration_panel(groups), _group_panel(groups)]
        notes = [_(CALIBRATION), _("The second panel counts each gap in standard errors.")]
        notes += [_("Every point enters once for each class.")] * (peak.z.ndim == 2)
    else:
        z, residuals = quantile_residuals(family, peak)
        scatter = _residual_panel(_axis(_("linear prediction z"), z), z, residuals, _("Residuals"))
        if family.is_for_labels:
            panels = [_calibration_panel(calibration(family, peak)), scatter]
            notes = [_(CALIBRATION), _(RESIDUALS)]
        else:
            panels, notes = [scatter, _quantile_panel(residuals)], [_(RESIDUALS), _(QUANTILES)]
        notes += _caveats(family, peak, residuals)
    return Figure(
        label,
        *panels,
        title=_("Checking the fit"),
        caption=sentences(*notes),
        alt=_("Two plots for judging the fit: {first} and {second}.").format(
            first=panels[0].title, second=panels[1].title
        ),
    )


def _caveats(family: Family, peak: Peak, residuals: Array) -> list[str]:
    frequency, notes = peak.rows.frequency, []
    if family.is_discrete:
        notes.append(_("A count spans a range of tail areas, and is placed at random within it."))
    if len(residuals) != frequency.sum() or (frequency % 1).any():
        notes.append(
            _("The residuals are those of a random sample of {count:,} points.").format(
                count=len(residuals)
            )
        )
    if np.abs(residuals).max() == LARGEST:
        notes.append(_("Residuals beyond ±{limit:g} are drawn there.").format(limit=LARGEST))
    return notes


def _residual_panel(across: Axis, x: Array, residuals: Array, title: str) -> Panel:
    return Panel(
        across,
        _residual_axis(_("residual"), residuals),
        Rule(y=0),
        *(Rule(y=side * 1.96, line="dotted") for side in (-1, 1)),
        _points(x, residuals),
        title=title,
    )


def _quantile_panel(residuals: Array) -> Panel:
    expected = special.ndtri((np.arange(len(residuals)) + 0.5) / len(residuals))
    return Panel(
        _residual_axis(_("Gaussian quantile"), expected),
        _residual_axis(_("sorted residual"), residuals),
        Trail([-LARGEST, LARGEST], [-LARGEST, LARGEST], width=1),
        _points(expected, np.sort(residuals)),
        title=_("Q-Q plot"),
    )


def _calibration_panel(groups: Groups) -> Panel:
    predicted, observed, error = groups
    low, high = (np.clip(predicted + side * error, 0, 1) for side in (-2, 2))
    seen = np.concatenate([low, high, observed])
    return Panel(
        _axis(_("predicted probability"), seen),
        _axis(_("observed share"), seen),
        Trail([0, 1], [0, 1], width=1),
        Segments((predicted, low), (predicted, high), colour=palette.GUIDE, width=1),
        _points(predicted, observed),
        title=_("Calibration"),
    )


def _group_panel(groups: Groups) -> Panel:
    predicted, observed, error = groups
    gaps = (observed - predicted) / np.maximum(error, 1e-12)
    return _residual_panel(
        _axis(_("predicted probability"), predicted), predicted, gaps, _("Residuals by group")
    )


def _points(x: Array, y: Array) -> Points:
    crowding = min(1, (50 / len(x)) ** 0.2)
    return Points(x, y, size=4.5 * crowding, opacity=crowding)


def _residual_axis(label: str, residuals: Array) -> Axis:
    reach = 1.08 * max(2.5, np.abs(residuals).max())
    return Axis(label, -reach, reach)


def _axis(label: str, values: Array) -> Axis:
    size = np.abs(values).max()
    margin = 0.05 * (np.ptp(values) if np.ptp(values) > 1e-12 * size else size or 1)
    return Axis(label, values.min() - margin, values.max() + margin)
