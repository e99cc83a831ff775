"""Chapter 2's problems, solved by making data that agree with the printed sheet, and fitting it."""

import numpy as np
from problems.printed import At
from scipy.linalg import null_space


def columns_with(gram):
    """Three rows of two centred columns, whose sums of squares and products are `gram`."""
    return null_space(np.ones((1, 3))) @ np.linalg.cholesky(gram).T


def lost_residuals(sheet):
    x, known = sheet.row("$x$"), sheet.row("$r$")
    possible = null_space(np.vander(x, 2).T)
    residuals = possible @ np.linalg.solve(possible[:3], known)
    y = 3 - 2 * x + residuals
    assert np.allclose(np.polyfit(x, y, 1), [-2, 3])  # "take any line at all"
    return {"last": residuals[4], "noise": residuals.std()}


def backwards_line(sheet):
    mean_x, mean_y = sheet.read("have the mean #, and the marks $y$ have the mean #")
    xx, xy, yy = (sheet.read(f"{term} = #$") for term in ("u_i^2", "u_i v_i", "v_i^2"))
    x, y = (columns_with([[xx, xy], [xy, yy]]) + np.array([mean_x, mean_y])).T
    assert np.isclose(np.polyfit(x, y, 1)[0], sheet.read(r"\hat v = # u"))
    line = np.polyfit(y, x, 1)
    return {
        "slope": At({"Sxx": xx, "Sxy": xy, "Syy": yy}, line[0]),
        "hours": np.polyval(line, sheet.read("whose mark is #")),
    }


def narrow_valley(sheet):
    sigma, best = sheet.read(r"\sigma = #"), np.array(sheet.read(r"{pmatrix} # \\ # \end"))
    X = columns_with(np.reshape(sheet.read(r"# & # \\ # & #"), (2, 2)))
    y = X @ best + 1  # the columns are centred, so these residuals leave the fit at `best`
    a, b = sheet.read("the weights are …"), sheet.read("they are …")
    assert np.linalg.norm(b - best) < np.linalg.norm(a - best)
    loss_a, loss_b = (np.sum((y - X @ w) ** 2) / (2 * sigma**2) for w in (a, b))
    assert f"under theory {'A' if loss_a < loss_b else 'B'}" in sheet.solution
    return {"difference": loss_a - loss_b, "error": sigma * np.linalg.norm(np.linalg.pinv(X)[0])}


def three_weighings(sheet):
    y = np.array([sheet.read(f"y_{i} = #") for i in (1, 2, 3)])
    X = np.array([[1, 0], [0, 1], [1, 1]])
    w = np.linalg.lstsq(X, y)[0]
    trust = np.array([1, 1, 1e-4])
    assert np.isclose(np.linalg.lstsq(X * trust[:, None], y * trust)[0][0], y[0])
    return {
        "mass": w[0],
        "noise": np.sqrt(np.mean((y - X @ w) ** 2)),
        "error": sheet.read(r"\sigma = #") * np.linalg.norm(np.linalg.pinv(X)[0]),
    }
