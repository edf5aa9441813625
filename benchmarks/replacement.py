"""What a script for scikit-learn's perceptron does besides a plain `fit`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import sets
from measure import Comparison, Timing, best_of
from sets import Array
from sklearn.linear_model import Perceptron as Theirs
from sklearn.linear_model import SGDClassifier

from rosenblatt import Perceptron

SHAPES = [(20_000, 30), (100_000, 150)]
#: Rows, columns, and values in a row.
SPARSE_SHAPES = [(20_000, 2**18, 40), (60_000, 2**20, 90)]
PASSES, BATCH, BATCHES = 5, 100, 200
FIXED = {"max_iter": PASSES, "tol": None}
RUNS: dict[str, dict[str, Any]] = {
    f"`penalty={name!r}`, {PASSES} passes": FIXED | {"penalty": name}
    for name in ("l2", "l1", "elasticnet")
} | {"`tol=1e-3`": {"tol": 1e-3}, "`early_stopping=True`": {"tol": 1e-3, "early_stopping": True}}
#: scikit-learn's perceptron cannot average, but the class that it is made from can.
AVERAGED = {"loss": "perceptron", "learning_rate": "constant", "eta0": 1.0, "penalty": None}

timed = partial(best_of, budget=0.3)


def _compared(work: str, ours: Timing, theirs: Timing, note: str) -> Comparison:
    return Comparison(work, ours.seconds, {"scikit-learn": theirs.seconds}, note)


def _fit_both(X: Any, y: Any, **shared: Any) -> tuple[Timing, Timing]:
    ours, theirs = Perceptron(**shared), Theirs(shuffle=False, n_jobs=-1, **shared)
    return timed(lambda: ours.fit(X, y)), timed(lambda: theirs.fit(X, y))


def _same_weights(ours: Timing, theirs: Timing) -> str:
    np.testing.assert_allclose(ours.result.coef_, theirs.result.coef_, rtol=1e-9, atol=1e-9)
    return "same weights"


def _accuracies(ours: Timing, theirs: Timing, X: Any, y: Array) -> str:
    """On sparse rows scikit-learn moves the intercept less, and pays an L1 penalty late."""
    return "accuracy {:.3f} and {:.3f}".format(*(it.result.score(X, y) for it in (ours, theirs)))


def penalties() -> Iterator[Comparison]:
    """Penalties and stopping rules, with 1% of labels flipped"""
    for shape in SHAPES:
        X, y = sets.gaussian(*shape, 0.01)
        for work, parameters in RUNS.items():
            fits = _fit_both(X, y, **parameters)
            yield _compared("{}, {:,} × {}".format(work, *shape), *fits, _same_weights(*fits))
    for rows, columns, per_row in SPARSE_SHAPES:
        X, y = sets.sparse(rows, columns, per_row, 0.01)
        for name in "l2", "l1", "elasticnet":
            fits = _fit_both(X, y, penalty=name, alpha=1e-6, **FIXED)
            work = f"`penalty={name!r}`, {PASSES} passes, sparse {rows:,} × {columns:,}"
            yield _compared(work, *fits, _accuracies(*fits, X, y))


def _stream(make: Any, batches: list[tuple[Any, Array]], classes: int) -> Timing:
    def feed() -> Any:
        model = make()
        for X, y in batches:
            model.partial_fit(X, y, classes=np.arange(classes))
        # A mean is worked out when it is read.
        assert model.coef_.any()
        return model

    return timed(feed)


def batches() -> Iterator[Comparison]:
    """`partial_fit` on 200 batches of 100 sparse rows, with no intercept"""
    shared: dict[str, Any] = {"fit_intercept": False, "shuffle": False}
    for _, columns, per_row in SPARSE_SHAPES:
        X, sides = sets.sparse(BATCHES * BATCH, columns, per_row)
        for classes, keep in (2, None), (2, "average"), (6, None), (6, "average"):
            y = sides + 2 * (np.arange(len(sides)) % (classes // 2))
            cut = [(X[at : at + BATCH], y[at : at + BATCH]) for at in range(0, len(y), BATCH)]
            peer = partial(SGDClassifier, average=True, **AVERAGED) if keep else Theirs
            ours = _stream(partial(Perceptron, keep=keep, **shared), cut, classes)
            theirs = _stream(partial(peer, **shared), cut, classes)
            work = f"{columns:,} columns, {classes} classes" + (", averaged" if keep else "")
            yield _compared(work, ours, theirs, _same_weights(ours, theirs))


def frames() -> Iterator[Comparison]:
    """`fit` and `predict` on a pandas frame, with 1% of labels flipped"""
    for shape in SHAPES:
        X, y = sets.gaussian(*shape, 0.01)
        yield from _on_frame(pd.DataFrame(X).add_prefix("x").copy(), pd.Series(y))


def _on_frame(frame: pd.DataFrame, labels: pd.Series) -> Iterator[Comparison]:
    size, fits = "{:,} × {}".format(*frame.shape), _fit_both(frame, labels, **FIXED)
    yield _compared(f"`fit`, {PASSES} passes, {size}", *fits, _same_weights(*fits))
    ours, theirs = (timed(partial(fit.result.predict, frame)) for fit in fits)
    np.testing.assert_array_equal(ours.result, theirs.result)
    yield _compared(f"`predict`, {size}", ours, theirs, "same labels")
