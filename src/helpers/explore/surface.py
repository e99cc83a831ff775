"""From two columns to a live figure: the data with a curve, and the likelihood of every curve."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from helpers.explore.ruler import Ruler, short
from helpers.figures import (
    Axis,
    Curve,
    Data,
    Figure,
    Handle,
    Panel,
    Points,
    Readout,
    Slider,
    Surface,
    palette,
    total,
)
from helpers.fitting.design.features import read_features
from helpers.fitting.design.problem import read_labels, read_target
from helpers.fitting.fits import fit_linear, fit_logistic, fit_poisson
from helpers.inputs.columns import Array
from helpers.inputs.messages import counted, listed
from helpers.language import N_, _
from helpers.symbolic import gaussian, phi, softplus

MAX_ROWS = 20_000

# Where log L is a parabola, it falls by k²/2 at k standard errors from its peak.
LEVELS = (0.5, 2, 4.5, 8)
REACH = 4.5

FITS: dict[str, Callable[..., Any]] = {
    "linear": fit_linear,
    "logistic": fit_logistic,
    "poisson": fit_poisson,
}
MEANS = {"linear": sp.Id, "logistic": phi, "poisson": sp.exp}
LINEAR_PARTS = {
    "linear": N_("height of the line"),
    "logistic": N_("logit"),
    "poisson": N_("log rate"),
}
MODEL_NAMES = {
    "linear": N_("linear"),
    "logistic": N_("logistic"),
    "poisson": N_("Poisson"),
    "softmax": N_("softmax"),
}


class Target(NamedTuple):
    """y as it is drawn."""

    values: Array
    axis: Axis
    unit_size: float = 1.0


def likelihood_surface(
    x: Any, y: Any, model: str = "linear", *, ridge: float = 0.0, label: str = "fig-your-data"
) -> Figure:
    """A live figure of log L over the two weights of a one-feature model, beside the data.

    `model` is "linear", "logistic" or "poisson". `x`, `y` and `ridge` are as for the matching fit,
    with at most 20,000 rows; two categories in `x` count as 0 and 1. The model is drawn as
    w₀ + w₁(x - c), with a round centre c at which the two weights are nearly uncorrelated. Each
    runs 4.5 standard errors either side of the fit. With `ridge`, the surface is log L less the
    penalty. `label` names the figure in a book.

    >>> figure = likelihood_surface([1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1], "logistic")
    >>> round(figure.read()["log L"], 4)
    -2.478
    """
    if model not in FITS:
        raise ValueError(f"model must be 'linear', 'logistic' or 'poisson', not {model!r}.")
    if hasattr(x, "__len__"):
        _check_rows(len(x))
    feature, sources = read_features(x, intercept=True)
    _check_rows(len(feature.values))
    if len(sources) == 1 and len(sources[0].levels) > 2:
        levels = sources[0].levels
        raise ValueError(
            f"A surface has room for the bias and one slope, but x has {len(levels)} categories: "
            f"{listed(levels)}. Set one against the rest, as in x == {listed(levels[-1:])}."
        )
    if len(sources) != 1:
        raise ValueError(
            f"A surface has room for the bias and one slope, but x has "
            f"{counted(len(sources), 'column')}. Choose one."
        )
    as_given: Any = FITS[model](x, y, ridge=ridge)
    if model == "linear" and as_given.sigma == 0:
        raise ValueError(
            "The points lie exactly on a line, so the likelihood is infinite there and there is no "
            "surface to draw."
        )
    ruler, target = Ruler.of(feature, sources[0]), _read_target(y, model)
    return _draw(model, ruler, target, ridge / ruler.unit_size**2, label)


def _check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise ValueError(
            f"There are {count:,} rows, and a live figure takes at most {MAX_ROWS:,}, since each "
            f"goes into the page. Draw a sample, as in data.sample({MAX_ROWS}), whose peak will be "
            "wider than the whole set's. The fits themselves take any number of rows."
        )


def _read_target(y: Any, model: str) -> Target:
    if model == "logistic":
        classes, codes = read_labels(y)
        ticks = {0: short(classes[0], 10), 0.5: "0.5", 1: short(classes[1], 10)}
        axis = Axis(
            _("probability of {label}").format(label=short(classes[1], 14)),
            -0.06,
            1.06,
            ticks=ticks,
        )
        return Target(codes.astype(float), axis)
    table = read_target(y)
    ruler = Ruler.of(table)
    if model == "poisson":
        counts = table.values[:, 0] + table.origins
        ruler = Ruler(ruler.column, np.append(counts, 0), 0 * ruler.zero, "")
        return Target(counts, ruler.axis())
    return Target(ruler.values, ruler.axis(), ruler.unit_size)


def _centre(model: str, ruler: Ruler, fit: Any) -> float:
    """Near the mean of x, weighted by each point's curvature: there the Hessian is diagonal."""
    mean = fit.predict(ruler.values)
    curvatures = {"logistic": mean * (1 - mean), "poisson": mean}.get(model, np.ones_like(mean))
    weights = curvatures + np.finfo(float).tiny
    middle = float(np.average(ruler.values, weights=weights))
    spread = float(np.average(np.abs(ruler.values - middle), weights=weights))
    return ruler.near(middle, spread / 3) if spread else middle


def _visible(x: Array, y: Array) -> Array:
    """The points to draw. Of several that would cover one another, one is enough."""
    points = np.array([x, y])
    spans = np.ptp(points, axis=1, keepdims=True)
    cells = np.round(150 * (points - points[:, :1]) / np.where(spans, spans, 1))
    return points[:, np.unique(cells.astype(int), axis=1, return_index=True)[1]]


def _draw(model: str, ruler: Ruler, target: Target, ridge: float, label: str) -> Figure:
    centre = _centre(model, ruler, FITS[model](ruler.values, target.values, ridge=ridge))
    fit: Any = FITS[model](ruler.values - centre, target.values, ridge=ridge)
    best, errors = fit.weights, fit.standard_errors
    low, high = best - REACH * errors, best + REACH * errors
    w0 = Slider("w₀", low[0], high[0], best[0])
    w1 = Slider("w₁", low[1], high[1], best[1], unit=ruler.per_unit)

    xs, ys, n = Data(ruler.values), Data(target.values), len(target.values)
    z, penalty = w0 + w1 * (xs - centre), ridge * w1**2 / 2
    if model == "linear":
        sigma = Slider("σ", fit.sigma / 4, fit.sigma * 4, fit.sigma, log=True)
        # A density is per unit of y, and the fits count durations in seconds.
        log_likelihood = total(sp.log(gaussian(ys, z, sigma))) - n * np.log(target.unit_size)
        penalty /= sigma**2
    elif model == "logistic":
        log_likelihood = -total(softplus((1 - 2 * ys) * z))
    else:
        log_likelihood = total(ys * z - sp.exp(z) - sp.loggamma(ys + 1))

    t, mean = sp.Symbol("t", real=True), MEANS[model]
    height = _("log L − penalty") if ridge else "log L"
    seen = _visible(ruler.values, target.values)
    slope = _("slope {per_unit}").format(per_unit=ruler.per_unit) if ruler.unit else _("slope")
    crowding = min(1, (200 / n) ** 0.25)
    return Figure(
        label,
        Panel(
            ruler.axis(),
            target.axis,
            Points(*seen, size=4 * crowding, opacity=0.6),
            Curve(mean(w0 + w1 * (t - centre)), over=t, label=_("your curve")),
            Curve(
                mean(best[0] + best[1] * (t - centre)),
                over=t,
                colour=palette.LIKELIHOOD,
                line="dashed",
                label=_("the fit"),
            ),
            title=_("The data, {n:,} points").format(n=n),
        ),
        Panel(
            w0,
            w1,
            Surface(
                log_likelihood - penalty,
                levels=LEVELS,
                grid=81 if n <= 2000 else 41,
                label=_("{height} below peak").format(height=height),
            ),
            Points(*best, shape="cross", size=5, label=_("the fit")),
            Handle(label=_("your curve")),
            title=_("Every curve"),
        ),
        Readout("log L", log_likelihood),
        *([Readout(height, log_likelihood - penalty)] if ridge else []),
        title=_("The likelihood surface of a {model} regression").format(
            model=_(MODEL_NAMES[model])
        ),
        caption=_(
            "Each point of the surface stands for one curve. $w_0$ is the {part} where the "
            "feature is {centre}, and $w_1$ is the {slope}. The cross marks the peak, whose "
            "curve is dashed."
        ).format(part=_(LINEAR_PARTS[model]), centre=ruler.text(centre), slope=slope),
        action=_("Drag the point, and the curve follows."),
        alt=_(
            "The data with the fitted curve, beside contours that close around the fitted weights."
        ),
        printed=[{w0: best[0] + 2 * errors[0], w1: best[1] + 2 * errors[1]}],
    )
