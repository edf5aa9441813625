"""Sparse rows, such as texts make, against scikit-learn."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import sets
from measure import Comparison, best_of
from training import fit_both, like_accuracy, require_same_weights

from rosenblatt import Perceptron

PASSES = 5
#: Rows, columns, values a row and classes; first spread evenly, then as words are.
SETS = [
    (partial(sets.sparse, flipped=0.05), (60_000, 150_000, 60), 14),
    (sets.documents, (150_000, 2**18, 120), 20),
    (partial(sets.sparse, flipped=0.05), (300_000, 2**20, 40), 2),
    (sets.documents, (80_000, 2**20, 200), 2),
]


def _comparisons(X: Any, y: sets.Array, classes: int) -> Iterator[Comparison]:
    # With no bias, since scikit-learn damps the bias's updates on sparse data.
    ours, theirs = fit_both(X, y, PASSES, fit_intercept=False)
    require_same_weights(ours.result, theirs.result)
    peers = {"scikit-learn": theirs.seconds}
    yield Comparison("`fit`", ours.seconds, peers, "same weights")

    if classes > 2:
        top = best_of(partial(Perceptron(multiclass="top", max_iter=PASSES).fit, X, y))
        note = like_accuracy(top.result, theirs.result, X, y)
        yield Comparison('`multiclass="top"`', top.seconds, peers, note)
    else:
        own, other = fit_both(X.astype(np.float32), y, PASSES, fit_intercept=False)
        note = like_accuracy(own.result, other.result, X, y)
        yield Comparison("`fit` on float32", own.seconds, {"scikit-learn": other.seconds}, note)

    own, other = (best_of(partial(it.result.predict, X)) for it in (ours, theirs))
    # Rounding can tip scikit-learn at a tie.
    assert (own.result == other.result).mean() > 0.9999
    yield Comparison("`predict`", own.seconds, {"scikit-learn": other.seconds}, "same labels")


def sparse() -> Iterator[Comparison]:
    """Sparse rows, five passes"""
    for make, (rows, columns, values), classes in SETS:
        X, y = make(rows, columns, values, classes=classes)
        kind = "Words" if make is sets.documents else "Uniform"
        for row in _comparisons(X, y, classes):
            row.work = f"{kind} {rows:,} × {columns:,}, {classes} classes: {row.work}"
            yield row
