"""Training and prediction on data in this process's memory. `_dask` has the same names."""

from typing import Any

import numpy as np

from . import _labels, _native
from ._frames import Frame
from ._rows import as_rows, is_dask
from ._types import Array, ColumnLike, Data, Fitted, Floats, MatrixLike, Rows, Settings, Weights


class Job:
    """Rows, labels and weights that are ready to be trained on."""

    def __init__(
        self,
        X: MatrixLike,
        y: ColumnLike,
        sample_weight: ColumnLike,
        classes: Array | None,
        settings: Settings,
    ) -> None:
        _require_paired(X, y, sample_weight)
        rows = rows_of(X)
        self.n_rows, self.n_features = rows.shape
        self.classes, codes = _labels.encode(_labels.as_labels(y), classes)
        _labels.require_length("y", len(codes), self.n_rows)
        if (n_targets := np.size(settings.get("targets", 1))) > 1:
            _labels.require_length("targets", n_targets, self.n_rows)
        _labels.require_two(self.classes)
        weights = _labels.as_sample_weights(sample_weight, self.n_rows)
        rows = rows.in_row_order(settings["n_jobs"]) if isinstance(rows, Frame) else rows
        rows = _native.in_row_order(rows, settings["n_jobs"])
        self.data = Data(rows, codes, len(self.classes), weights)

    def class_counts(self) -> Array:
        return np.bincount(self.data.codes, minlength=len(self.classes))

    def train(self, settings: Settings) -> Fitted:
        return _native.train(self.data, settings)

    def check(self, settings: Settings, widest: bool) -> list[Any]:
        return _native.check(self.data, settings, self.classes, widest)


def rows_of(X: MatrixLike) -> Rows | Frame:
    """Return X in the form that `scores` and `labels` take."""
    return Frame.of(X) or as_rows(X)


def scores(rows: Rows | Frame, weights: Weights) -> Floats:
    flat = _native.scores(as_rows(rows.given) if isinstance(rows, Frame) else rows, weights)
    return flat if len(weights.coef) == 1 else flat.reshape(-1, len(weights.coef))


def labels(rows: Rows | Frame, weights: Weights, classes: Array) -> Array:
    if len(classes) != max(len(weights.coef), 2):
        raise ValueError(f"coef_ has {len(weights.coef)} rows, but classes_ is {classes}.")
    codes = rows.classify(weights) if isinstance(rows, Frame) else _native.classify(rows, weights)
    return np.asarray(classes).take(codes)


def tally(estimator: Any, X: MatrixLike, y: ColumnLike, sample_weight: ColumnLike) -> Floats:
    _require_paired(X, y, sample_weight)
    return _labels.tally(estimator.predict(X), y, sample_weight)


def _require_paired(X: MatrixLike, *columns: ColumnLike) -> None:
    if any(map(is_dask, columns)):
        from ._pairing import require_same_shuffles

        require_same_shuffles(X, *columns)
