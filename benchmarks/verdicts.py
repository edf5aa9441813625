"""A verdict with its proof, against HiGHS on the feasibility problem Ya ≥ 1."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import sets
from measure import Comparison, best_of, extra_memory
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer, load_digits

from rosenblatt import check_separable

TIME_LIMIT = 60.0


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
            limit = min([TIME_LIMIT, *answered.values()])
            theirs = best_of(partial(_highs, X, y, method, limit), budget=0.5)
            assert theirs.result in (None, ours.result.separable), (name, method)
            (silent if theirs.result is None else answered)[method] = theirs.seconds
        note = "separable" if ours.result.separable else "not separable"
        if X.size > 1e6:
            note += f", memory +{memory / X.nbytes:.0%}"
        if not answered:
            note += "; HiGHS stopped with no verdict"
        work = f"{name}, {X.shape[0]:,} × {X.shape[1]}"
        yield Comparison(work, ours.seconds, answered or silent, note)
