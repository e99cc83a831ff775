"""How the fits, with all their checks, compare with other libraries and grow with the rows."""

import os
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
import sympy as sp
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor
from threadpoolctl import threadpool_limits

from helpers import (
    SeparationError,
    design_matrix,
    fit_linear,
    fit_logistic,
    fit_poisson,
    fit_softmax,
    load_table,
    sigmoid,
)
from helpers.inputs import Array
from helpers.own_loss import derive_loss
from helpers.symbolic import Phi, bernoulli

Task = Callable[[], object]
NEWTON = {"solver": "newton-cholesky", "tol": 1e-8}


def report() -> None:
    """Print each ratio."""
    print("Elapsed time with a thread for each core, as by default: medians of alternating runs")
    with threadpool_limits(os.cpu_count()):
        against_libraries(time.perf_counter)
    print("Processor time with one thread, from here on")
    against_libraries(time.process_time)
    other_fits()
    from_densities()
    tables()
    growth()
    refusal()


def against_libraries(clock: Callable[[], float]) -> None:
    print("fit_logistic")
    newton = LogisticRegression(C=np.inf, **NEWTON)
    for rows, columns, repeats in ((100, 2, 300), (100_000, 20, 15)):
        X, y = _sample(rows, columns)
        rivals = {
            "statsmodels' Logit": partial(_fit_statsmodels, design_matrix(X), y),
            "scikit-learn's newton-cholesky": partial(newton.fit, X, y),
        }
        tasks = [partial(fit_logistic, X, y), *rivals.values()]
        ours, *others = _median_times(tasks, repeats, clock)
        for name, theirs in zip(rivals, others, strict=True):
            _print_ratio(f"{rows:,} x {columns}", ours, name, theirs)


def other_fits() -> None:
    print("Other fits and inputs, against the faster of statsmodels and scikit-learn")
    for rows, columns, repeats in ((100, 2, 50), (1500, 8, 15), (30_000, 10, 3)):
        for name, tasks in _other_cases(rows, columns).items():
            ours, *others = _median_times(tasks, repeats)
            _print_ratio(f"{name}, {rows:,} x {columns}", ours, "the faster", min(others))


def _other_cases(rows: int, columns: int) -> dict[str, list[Task]]:
    (X, y), random = _sample(rows, columns), np.random.default_rng(1)
    design, z = design_matrix(X), X @ random.normal(size=(columns, 4)) / np.sqrt(columns)
    amounts, counts = z[:, 0] + random.normal(size=rows), random.poisson(np.exp(z[:, 0] / 2))
    classes, sizes = (z + random.gumbel(size=z.shape)).argmax(axis=1), random.integers(1, 4, rows)
    frame = pd.DataFrame(X).add_prefix("x").assign(group=random.choice(list("abcde"), rows))
    dummies = partial(pd.get_dummies, frame, drop_first=True, dtype=float)
    newton = LogisticRegression(C=np.inf, **NEWTON)
    return {
        "linear": [
            partial(fit_linear, X, amounts),
            lambda: sm.OLS(amounts, design).fit().bse,
            partial(LinearRegression().fit, X, amounts),
        ],
        "Poisson": [
            partial(fit_poisson, X, counts),
            lambda: sm.Poisson(counts, design).fit(disp=False),
            partial(PoissonRegressor(alpha=0, **NEWTON).fit, X, counts),
        ],
        "softmax": [
            partial(fit_softmax, X, classes),
            lambda: sm.MNLogit(classes, design).fit(disp=False),
            partial(newton.fit, X, classes),
        ],
        "logistic with weights": [
            partial(fit_logistic, X, y, sample_weight=sizes),
            lambda: sm.GLM(y, design, sm.families.Binomial(), freq_weights=sizes).fit(),
            partial(newton.fit, X, y, sample_weight=sizes),
        ],
        "logistic on a frame with categories": [
            partial(fit_logistic, frame, y),
            lambda: _fit_statsmodels(sm.add_constant(dummies()), y),
            lambda: newton.fit(dummies(), y),
        ],
    }


def from_densities() -> None:
    print("derive_loss(...).fit on 100,000 x 20, once derived")
    y, z, k = sp.symbols("y z k")
    mu, random = sp.exp(z), np.random.default_rng(1)
    X, labels = _sample(100_000, 20)
    design, means = design_matrix(X), np.exp(0.5 + X @ random.normal(size=20) / 10)
    amounts = random.gamma(3, means / 3)
    counts = random.poisson(amounts).astype(float)
    links, glm = sm.families.links, lambda y, family: sm.GLM(y, design, family).fit()
    gamma = (k / mu) ** k * y ** (k - 1) * sp.exp(-k * y / mu) / sp.gamma(k)
    mixed = sp.binomial(y + k - 1, y) * (k / (k + mu)) ** k * (mu / (k + mu)) ** y
    cases = {
        "gamma": (gamma, (0, sp.oo), amounts, sm.families.Gamma(links.Log())),
        "probit": (bernoulli(y, Phi(z)), [0, 1], labels, sm.families.Binomial(links.Probit())),
        "negative binomial": (mixed, sp.Naturals0, counts, None),
    }
    for name, (density, support, targets, family) in cases.items():
        fit = partial(derive_loss(density, y, z, support=support).fit, X, targets)
        rival = partial(glm, targets, family) if family else partial(_fit_counts, design, targets)
        ours, theirs = _median_times([fit, rival], 3)
        _print_ratio(name, ours, f"statsmodels' {'GLM' if family else 'NegativeBinomial'}", theirs)


def tables() -> None:
    print("load_table on three columns of numbers, one of labels and one of dates")
    random = np.random.default_rng(0)
    for rows, repeats in ((342, 15), (10_000, 5), (200_000, 3)):
        table = pd.DataFrame(random.lognormal(5, 1, (rows, 2)), columns=["area", "rent"])
        table["rooms"] = random.integers(1, 9, rows)
        table["town"] = random.choice(["Bonn", "Kiel", "Ulm"], rows)
        table["day"] = np.datetime64("2020-01-01") + random.integers(0, 1500, rows)
        rounded = table.round({"area": 2, "rent": 2})
        for digits, saved in (("2 decimals", rounded), ("all digits", table)):
            with tempfile.TemporaryDirectory() as folder:
                saved.to_csv(file := Path(folder, "flats.csv"), index=False)
                tasks = [partial(load_table, file), partial(pd.read_csv, file, parse_dates=["day"])]
                ours, theirs = _median_times(tasks, repeats)
            _print_ratio(f"{rows:,} rows, {digits}", ours, "pandas.read_csv", theirs)


def refusal(repeats: int = 3) -> None:
    print("Refusing partly separated classes on 1,000,000 x 20, against an ordinary fit")
    X, y = _sample(1_000_000, 20)
    rare, slanting = X.copy(), X.copy()
    apart = (np.arange(len(y)) % 1000 == 7) & (y == 1)
    rare[:, -1] = apart
    slanting[:, -1] = X[:, 0] + X[:, 1] + apart
    ordinary = partial(fit_logistic, X, y)
    for name, features in (("by one column", rare), ("by three together", slanting)):
        refused = partial(_refuse, features, y)
        usual, taken = _median_times([ordinary, refused], repeats)
        memory = _peak_memory(refused) / _peak_memory(ordinary)
        print(f"  {name}: {taken / usual:.1f} times the time and {memory:.1f} times the memory")


def growth() -> None:
    print("fit_logistic as the rows grow")
    for rows in (10_000, 100_000):
        tasks = [partial(fit_logistic, *_sample(n, 20)) for n in (rows, 10 * rows)]
        short, long = _median_times(tasks, 5)
        small, large = map(_peak_memory, tasks)
        print(
            f"  {rows:,} to {10 * rows:,} rows of 20: {long / short:.1f} times the time and "
            f"{large / small:.1f} times the memory"
        )


def _sample(rows: int, columns: int) -> tuple[Array, Array]:
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, columns))
    probability = sigmoid(X @ random.normal(size=columns) / np.sqrt(columns))
    return X, (random.random(rows) < probability).astype(float)


def _fit_statsmodels(design: Array, y: Array) -> object:
    return sm.Logit(y, design).fit(disp=False)


def _fit_counts(design: Array, y: Array) -> object:
    return sm.NegativeBinomial(y, design).fit(disp=False)


def _refuse(X: Array, y: Array) -> None:
    try:
        fit_logistic(X, y)
    except SeparationError:
        return
    raise AssertionError("The separated classes were fitted.")


def _print_ratio(case: str, ours: float, rival: str, theirs: float) -> None:
    times = f"{ours * 1000:.2f} ms against {theirs * 1000:.2f} ms for {rival}"
    print(f"  {case}: {times}, ratio {ours / theirs:.2f}")


def _median_times(
    tasks: list[Task], repeats: int, clock: Callable[[], float] = time.process_time
) -> list[float]:
    """Take turns, so that a busy moment slows every task alike."""
    times: list[list[float]] = [[] for _ in tasks]
    for _ in range(repeats):
        for task, record in zip(tasks, times, strict=True):
            start = clock()
            task()
            record.append(clock() - start)
    return [statistics.median(record) for record in times]


def _peak_memory(task: Task) -> int:
    tracemalloc.start()
    task()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak
