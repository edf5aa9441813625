"""A verdict with its proof, against HiGHS on the feasibility problem Ya ≥ 1."""

from collections.abc import Iterator
from functools import partial

import measure
import numpy as np
import real
import sets
from measure import Comparison, best_of, duration, extra_memory, print_header, print_row
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer, load_digits

from rosenblatt import Perceptron, check_separable


def _problems() -> Iterator[tuple[str, sets.Data]]:
    yield "Breast cancer", load_breast_cancer(return_X_y=True)
    X, y = load_digits(return_X_y=True)
    yield "Digits, 3 against the rest", (X, y == 3)
    yield "Digits, 8 against the rest", (X, y == 8)
    yield "Gaussian", sets.gaussian(2000, 50)
    yield "Gaussian, 5% flipped", sets.gaussian(2000, 50, 0.05)
    yield "Gaussian", sets.gaussian(20_000, 100)
    yield "Gaussian, 5% flipped", sets.gaussian(20_000, 100, 0.05)
    yield "Fashion-MNIST, 1 and 8", sets.fashion_pair(1, 8)
    yield "Fashion-MNIST, 0 and 6", sets.fashion_pair(0, 6)
    yield "Embeddings", real.embeddings()
    yield "Coin flips", sets.coin_flips(4000, 1024)


def _highs(X: sets.Array, y: sets.Array, method: str, limit: float) -> bool | None:
    samples = np.where(y, 1.0, -1.0)[:, None] * np.column_stack([np.ones(len(X)), X])
    result = linprog(
        np.zeros(samples.shape[1]),
        A_ub=-samples,
        b_ub=-np.ones(len(X)),
        bounds=(None, None),
        method=method,
        options={"time_limit": limit},
    )
    return {0: True, 2: False}.get(result.status)


def verdicts() -> Iterator[Comparison]:
    """A verdict with proof"""
    for name, (X, y) in _problems():
        check = partial(check_separable, X, y)
        memory, ours = extra_memory(check), best_of(check)
        answered, silent = {}, {}
        for method in ("highs-ipm", "highs-ds"):
            limit = min([6.0 if measure.QUICK else 120.0, *answered.values()])
            theirs = best_of(partial(_highs, X, y, method, limit), budget=0.5)
            assert theirs.result in (None, ours.result.separable), (name, method)
            (silent if theirs.result is None else answered)[method] = theirs.seconds
            if measure.QUICK and not answered:
                break
        note = "separable" if ours.result.separable else "not separable"
        if X.size > 1e6:
            note += f", memory +{memory / X.nbytes:.0%}"
        if not answered:
            note += "; HiGHS was stopped, so it needs more than this"
        work = f"{name}, {X.shape[0]:,} × {X.shape[1]}"
        yield Comparison(work, ours.seconds, answered or silent, note)


def wide() -> None:
    """A verdict on wide data, and a whole default fit"""
    print_header("Data", "Shape", "Verdict", "`check_separable`", "`fit`", "Memory of the verdict")
    X, y = sets.fashion_pair(0, 6)
    problems = {
        "Embeddings": real.embeddings,
        "Fashion-MNIST, 0 and 6, over 255": lambda: (X / 255, y),
        "Coin flips": partial(sets.coin_flips, 4000, 1024),
        "More coin flips": partial(sets.coin_flips, 6000, 2048),
        "Yet more coin flips": partial(sets.coin_flips, 10_000, 4096),
        "IMDb, tf-idf": real.imdb,
    }
    for name, load in problems.items():
        data = load()
        check = partial(check_separable, *data)
        memory, verdict = extra_memory(check), best_of(check)
        times = (
            duration(it.seconds) for it in (verdict, best_of(partial(Perceptron().fit, *data)))
        )
        answer = "separable" if verdict.result else "not separable"
        shape = "{:,} × {:,}".format(*data[0].shape)
        print_row(name, shape, answer, *times, f"+{memory / 1e6:.0f} MB")


def smooth() -> None:
    """A default fit on tables that doubles cannot resolve, against a plain one of the same shape"""
    print_header("Table", "Shape", "Time", "Plain", "Ratio")
    shapes = [
        ("smooth", 200, 100),
        ("smooth", 300, 100),
        ("bumps", 300, 100),
        ("spectra", 600, 200),
    ]
    for kind, rows, columns in shapes:
        tables = (sets.coin_flips(rows, columns, each) for each in (kind, "plain"))
        hard, plain = (best_of(partial(Perceptron().fit, *table)).seconds for table in tables)
        ratio = f"{hard / plain:.0f}×"
        print_row(kind, f"{rows} × {columns}", duration(hard), duration(plain), ratio)
