"""Dask arrays and frames: the library's rounds, sent to where the blocks are. Only weights travel.

Every task is a pure function of its block, so Dask can redo those of a worker that is lost.
"""

import copy
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.base import get_scheduler

from . import _labels, _local, _native
from ._blocks import Blocks, cut, cut_labelled, is_frame, require_same_order, shuffles
from ._results import Witness
from ._rows import as_rows
from ._types import Array, ColumnLike, Data, Fitted, Floats, MatrixLike, Settings, Weights


class Job:
    """Data in blocks of whole rows."""

    why_no_answer = (
        "No single block proves the data inseparable, and the solver does not work across blocks. "
        "Set max_iter for more passes, or give check_separable rows that fit on one machine."
    )

    def __init__(
        self,
        X: MatrixLike,
        y: ColumnLike,
        sample_weight: ColumnLike,
        classes: Array | None,
        settings: Settings,
    ) -> None:
        X = rows_of(X)
        blocks = cut_labelled(X, y, sample_weight)
        if classes is None:
            found = dask.compute(*_each(_classes_of, [(rows, (y,)) for rows, (_, y, _) in blocks]))
            classes = _labels.sorted_classes(np.concatenate(found) if found else np.array([]))
        _labels.require_two(classes)
        self.classes, self.n_features = classes, X.shape[1]

        prepared = _each(_prepare, blocks, classes, _for_workers(settings))
        # Without a cluster this would gather an array that may not fit in memory.
        if hasattr(getattr(get_scheduler(), "__self__", None), "scheduler_info"):
            prepared = dask.persist(*prepared)
        spans = (rows for rows, _ in blocks)
        self.blocks: Blocks = list(zip(spans, enumerate(prepared), strict=True))

    def class_counts(self) -> Array:
        return np.asarray(sum(self._map(_class_counts).values()))

    def train(self, settings: Settings) -> Fitted:
        if settings.get("trace"):
            raise ValueError("trace cannot be used with Dask arrays: the updates stay on workers.")
        shared = _for_workers(settings)
        witnesses: dict[int, Witness] = {}

        def ask(round: bytes) -> list[bytes]:
            return list(self._map(_native.run_round, shared, round).values())

        def rule_out() -> list[int]:
            for first, found in self._map(_witnesses, shared).items():
                for part, witness in found.items():
                    witnesses.setdefault(part, replace(witness, rows=witness.rows + first))
            return list(witnesses)

        size = sum(len(rows) for rows, _ in self.blocks), self.n_features, len(self.classes)
        fitted = _native.train_in_blocks(settings, size, ask, rule_out)
        weights = Weights(fitted["coef_"], fitted["intercept_"], shared)
        fitted["n_errors_"] = sum(self._map(_errors, weights).values())
        for part, witness in witnesses.items():
            fitted["parts_"][part] = replace(fitted["parts_"][part], witness=witness)
        return fitted

    def _map(self, task: Callable[..., Any], *shared: Any) -> dict[int, Any]:
        """Return `task(index, data, *shared)` of each block that has weight, by its first row."""
        results = zip(self.blocks, dask.compute(*_each(task, self.blocks, *shared)), strict=True)
        answered = {rows.start: result for (rows, _), result in results if result is not None}
        if not answered:
            raise _native.Weightless("Sample weights must contain at least one non-zero number.")
        return answered


def rows_of(X: MatrixLike) -> Any:
    """Return a Dask frame, or a Dask array of known width, such as the one inside an xarray."""
    X = X if is_frame(X) else da.asarray(X)
    if np.isnan(X.shape[1:]).any():
        X = X.copy().compute_chunk_sizes()
    if X.ndim != 2 or not X.shape[1]:
        raise ValueError(f"Expected a 2D array with at least one feature, got shape {X.shape}.")
    return X


def scores(X: MatrixLike, weights: Weights) -> Any:
    lines = len(weights.coef)
    return _map_rows(X, np.empty((0,) if lines == 1 else (0, lines)), _local.scores, weights)


def labels(X: MatrixLike, weights: Weights, classes: Array) -> Any:
    return _map_rows(X, np.asarray(classes)[:0], partial(_local.labels, classes=classes), weights)


def tally(estimator: Any, X: MatrixLike, y: ColumnLike, sample_weight: ColumnLike) -> Floats:
    _, X, weights = estimator._ready(X)
    weights = weights._replace(settings=_for_workers(weights.settings))
    tallies = _each(_tally, cut_labelled(X, y, sample_weight), weights, estimator.classes_)
    return np.asarray(sum(dask.compute(*tallies), np.zeros(2)))


def _map_rows(X: MatrixLike, empty: Array, task: Callable[..., Array], weights: Weights) -> Any:
    """Map blocks of rows, lazily, to arrays that are shaped like `empty` but for their length."""
    weights = weights._replace(settings=_for_workers(weights.settings))
    # The estimator's arrays may change before the result is computed.
    predict = copy.deepcopy(partial(_predict, empty, task, weights))
    if is_frame(X) and shuffles(X):
        # Only a frame's index can tell which row each answer is for.
        return X.map_partitions(_indexed, predict, meta=_indexed(X._meta, predict))
    blocks = cut(X)
    answers = zip(blocks, _each(predict, blocks), strict=True)
    rest = empty.shape[1:]
    return da.concatenate(
        [da.from_delayed(answer, (len(rows), *rest), meta=empty) for (rows, _), answer in answers]
    )


def _each(task: Callable[..., Any], blocks: Blocks, *shared: Any) -> Any:
    """Return `task(*content, *shared)` for each block, not yet computed."""
    call, arguments = dask.delayed(_call), dask.delayed((task, shared), traverse=False)
    return [call(rows.start, content, arguments) for rows, content in blocks]


def _for_workers(settings: Settings) -> Settings:
    """Leave out the start, which each round holds. Dask already runs a task on every core."""
    n_jobs = 1 if settings["n_jobs"] is None else settings["n_jobs"]
    return settings | {"init": None, "start": None, "n_jobs": n_jobs}


# What follows runs on the workers.


def _call(first: int, content: Any, arguments: Any) -> Any:
    task, shared = arguments
    try:
        return task(*content, *shared)
    except _native.Weightless:
        return None
    except ValueError as error:
        raise ValueError(f"In the block that starts at row {first}: {error}") from None


def _classes_of(y: ColumnLike) -> Array:
    return _labels.encode(_labels.as_labels(y))[0]


def _prepare(X: MatrixLike, y: Any, weights: Any, classes: Array, settings: Settings) -> Data:
    require_same_order(X, y, weights)
    return _local.Job(X, y, weights, classes, settings).data


def _class_counts(index: int, data: Data) -> Array:
    return np.bincount(data.codes, minlength=data.n_classes)


def _witnesses(index: int, data: Data, settings: Settings) -> dict[int, Witness]:
    """Return a witness for each part that this block alone rules out."""
    asked = "fit_intercept", "degree", "multiclass", "ties", "class_weight", "n_jobs"
    question = {name: settings.get(name) for name in asked}
    parts = _native.train(data, question | {"keep": "last"})["parts_"]
    return {at: part.witness for at, part in enumerate(parts) if part.witness}


def _errors(index: int, data: Data, weights: Weights) -> int:
    return _native.count_errors(data, weights)


def _tally(X: MatrixLike, y: Any, sample_weight: Any, weights: Weights, classes: Array) -> Floats:
    require_same_order(X, y, sample_weight)
    return _labels.tally(_local.labels(as_rows(X), weights, classes), y, sample_weight)


def _predict(empty: Array, task: Callable[..., Array], weights: Weights, X: MatrixLike) -> Array:
    return task(as_rows(X), weights) if X.shape[0] else empty


def _indexed(X: Any, predict: Callable[[MatrixLike], Array]) -> Any:
    import pandas as pd

    answers = predict(X)
    return (pd.Series if answers.ndim == 1 else pd.DataFrame)(answers, index=X.index)
