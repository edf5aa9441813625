"""Held-out accuracy and the time of a fit on real sets, against scaled logistic regression."""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import dask.array as da
import measure
import numpy as np
import real
import scipy.sparse
from measure import duration, print_header, print_row, within
from sets import Array, Data
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from rosenblatt import Perceptron, SoftMargin


def _splits(data: Data, most: int) -> list[tuple[Array, Array]]:
    """Splits of 70:30. Small sets get more, so that about 3,000 rows are held out in all."""
    count = min(most, -(-10_000 // len(data[1])))
    return list(StratifiedShuffleSplit(count, test_size=0.3, random_state=0).split(*data))


def _trial(model: Any, data: Data, splits: list[tuple[Array, Array]]) -> tuple[float, float]:
    """The mean accuracy in percent, and the median time of a fit."""
    (X, y), scores, times = data, [], []
    for train, test in splits:
        rows, labels = X[train], y[train]
        start = time.perf_counter()
        model.fit(rows, labels)
        times.append(time.perf_counter() - start)
        scores.append(100 * model.score(X[test], y[test]))
    return statistics.mean(scores), statistics.median(times)


def _compare(ours: Callable[[], Any], peer: Callable[[], Any], most: int, limit: float) -> None:
    print_header("Data", "Shape", "Rosenblatt", "Time", "Peer", "Time", "Ratio")
    scores, ratios = defaultdict(list), []
    for family, name, data in real.every_set():
        scaler = StandardScaler(with_mean=not scipy.sparse.issparse(data[0]))
        splits = _splits(data, most)
        theirs = within(limit, partial(_trial, make_pipeline(scaler, peer()), data, splits))
        # The peer's idle threads can keep a core spinning for a moment.
        time.sleep(0.15)
        score, seconds = _trial(ours(), data, splits)
        shape = f"{data[0].shape[0]:,} × {data[0].shape[1]:,}"
        if theirs is None:
            ratios.append(limit / len(splits) / seconds)
            rest = "", f"more than {duration(limit / len(splits))}", f"more than {ratios[-1]:.1f}×"
        else:
            ratios.append(theirs[1] / seconds)
            rest = f"{theirs[0]:.1f}", duration(theirs[1]), f"{ratios[-1]:.1f}×"
            scores[family].append((score, theirs[0]))
        print_row(name, shape, f"{score:.1f}", duration(seconds), *rest)
    scores["sets"] = [pair for pairs in scores.values() for pair in pairs]
    for family, pairs in filter(lambda item: item[1], scores.items()):
        means = [f"**{mean:.2f}**" for mean in np.mean(pairs, axis=0)]
        print_row(f"Mean of {len(pairs)} {family}", "", means[0], "", means[1], "", "")
    print_row("Geometric mean", *[""] * 5, f"**{statistics.geometric_mean(ratios):.1f}×**")


def accuracy() -> None:
    """The default fit, verdict included, against `StandardScaler` and `LogisticRegression`"""
    _compare(Perceptron, LogisticRegression, 5 if measure.QUICK else 20, limit=120)


def tuned() -> None:
    """`SoftMargin` against `StandardScaler` and `LogisticRegressionCV`"""
    _compare(SoftMargin, LogisticRegressionCV, *((2, 4) if measure.QUICK else (10, 300)))


def blocks() -> None:
    """The default fit on four Dask blocks, against the same in memory"""
    print_header("Data", "Outcome", "In memory", "On Dask", "Time on Dask")
    chosen = {"spambase", "breast_cancer", "ada", "segment", "musk", "embeddings"}
    for _, name, (X, y) in real.every_set():
        if name in chosen:
            ((train, test),) = _splits((X, y), 1)
            size, start = len(train) // 4 + 1, time.perf_counter()
            rows, labels = da.from_array(X[train], (size, -1)), da.from_array(y[train], size)
            spread = Perceptron().fit(rows, labels)
            seconds = time.perf_counter() - start
            local = Perceptron().fit(X[train], y[train])
            assert spread.outcome_ == local.outcome_, name
            both = (f"{100 * model.score(X[test], y[test]):.1f}" for model in (local, spread))
            print_row(name, local.outcome_, *both, duration(seconds))
