"""Dask arrays: the library's rounds, sent to where the blocks are. Only weights travel.

Every task is a pure function of its block, so Dask can redo those of a worker that is lost.
"""

import copy
import dataclasses
from collections.abc import Callable
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.base import get_scheduler

from . import _labels, _native, _prediction
from ._job import Job, View, count_errors
from ._results import Result, Witness
from ._rows import as_rows, is_dask
from ._types import Array, ColumnLike, Data, MatrixLike, Settings, Weights


class DaskJob(Job):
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
        class_weight: Any,
        n_jobs: int | None,
    ) -> None:
        X = row_blocks(X)
        self.n_rows, self.n_features = X.shape
        self.n_jobs = _threads(n_jobs)
        labels = _beside(X, "y", y if is_dask(y) else _labels.as_labels(y))
        if not is_dask(sample_weight):
            sample_weight = _labels.as_sample_weights(sample_weight, self.n_rows)
        weights = [None] * len(labels)
        if sample_weight is not None:
            weights = _beside(X, "sample_weight", sample_weight)

        sizes = X.chunks[0]
        filled = np.flatnonzero(sizes)
        if classes is None:
            found = dask.compute(*(dask.delayed(_classes_of)(labels[at]) for at in filled))
            classes = _labels.sorted_classes(np.concatenate(found) if found else np.array([]))
        _labels.require_two(classes)
        self.classes = classes

        rows, prepare = X.to_delayed().ravel(), dask.delayed(_prepare)
        self.firsts = (np.cumsum(sizes) - sizes)[filled].tolist()
        self.blocks = [
            prepare(rows[at], labels[at], weights[at], classes, self.n_jobs) for at in filled
        ]
        # Without a cluster this would gather an array that may not fit in memory.
        if _has_cluster():
            self.blocks = list(dask.persist(*self.blocks))
        self.by_class = None
        if class_weight is not None:
            counts = np.sum(self._map(_class_counts), axis=0)
            self.by_class = _labels.class_weights(class_weight, classes, counts)

    def run(self, settings: Settings, view: View, trace: bool) -> Result:
        if trace:
            raise ValueError("trace cannot be used with Dask arrays: the updates stay on workers.")
        n_classes = len(self.classes) if view.against_rest is None else 2
        coordinator = _native.Coordinator(settings, self.n_rows, self.n_features, n_classes)
        witnesses: dict[int, Witness] = {}
        while (round := coordinator.round()) is not None:
            replies = [reply for reply in self._map(_reply, view, round, self.n_jobs) if reply]
            _labels.require_some_weight(bool(replies))
            coordinator.combine(replies)
            if coordinator.wants_witness():
                for found in self._map(_witnesses, view, settings, self.n_jobs):
                    witnesses = found | witnesses
                for part in witnesses:
                    coordinator.rule_out(part)

        errors = 0
        if view.against_rest is None:
            weights = _prediction.split(coordinator.weights(), settings)
            errors = sum(self._map(_errors, view, weights, self.n_jobs))
        result = Result.from_native(coordinator.finish(errors), None)
        for index, witness in witnesses.items():
            result.parts[index] = dataclasses.replace(result.parts[index], witness=witness)
        return result

    def errors(self, weights: Weights) -> int:
        return sum(self._map(_errors, View(None), weights, self.n_jobs))

    def _map(self, task: Callable[..., Any], *shared: Any) -> tuple[Any, ...]:
        """Call `task(block, its index, its first row, *shared)` on every block."""
        arguments = dask.delayed(shared, traverse=False)
        call = dask.delayed(_call)
        blocks = enumerate(zip(self.blocks, self.firsts, strict=True))
        calls = [call(task, block, index, first, arguments) for index, (block, first) in blocks]
        results: tuple[Any, ...] = dask.compute(*calls)
        return results


def row_blocks(X: MatrixLike) -> Any:
    """Return X as a Dask array whose blocks hold whole rows, in known numbers."""
    X = _sized(X)
    if X.ndim != 2 or not X.shape[1]:
        raise ValueError(f"Expected a 2D array with at least one feature, got shape {X.shape}.")
    return X.rechunk({1: -1})


def scores(X: MatrixLike, weights: Weights, n_jobs: int | None) -> Any:
    lines = len(weights.coef)
    empty = np.empty((0,) if lines == 1 else (0, lines))
    return _map_rows(X, empty, _prediction.scores, weights, _threads(n_jobs))


def labels(X: MatrixLike, weights: Weights, classes: Array, n_jobs: int | None) -> Any:
    empty = np.asarray(classes)[:0]
    return _map_rows(X, empty, _prediction.labels, weights, classes, _threads(n_jobs))


def accuracy(predicted: Any, y: ColumnLike, sample_weight: ColumnLike) -> float:
    right = predicted == _aligned(predicted, "y", y)
    if sample_weight is None:
        return float(right.mean())
    return float(da.average(right, weights=_aligned(predicted, "sample_weight", sample_weight)))


def _map_rows(X: MatrixLike, empty: Array, task: Callable[..., Array], *shared: Any) -> Any:
    """Map blocks of rows, lazily, to arrays that are shaped like `empty` but for their length."""
    # The estimator's arrays may change before the result is computed.
    arguments = dask.delayed(copy.deepcopy((empty, task, shared)), traverse=False)
    chunks = X.chunks[:1] + tuple((size,) for size in empty.shape[1:])
    drop_axis = [1] if empty.ndim == 1 else []
    return X.map_blocks(_predict, arguments, chunks=chunks, drop_axis=drop_axis, meta=empty)


def _threads(n_jobs: int | None) -> int:
    """Dask already runs a task on every core."""
    return 1 if n_jobs is None else n_jobs


def _has_cluster() -> bool:
    scheduler = getattr(get_scheduler(), "__self__", None)
    return hasattr(scheduler, "scheduler_info")


def _sized(collection: Any) -> Any:
    if hasattr(collection, "to_dask_array"):
        return collection.to_dask_array(lengths=True)
    return collection.copy().compute_chunk_sizes() if np.isnan(collection.size) else collection


def _aligned(X: Any, name: str, column: ColumnLike) -> Any:
    """Return one value for each row of X, in the same blocks."""
    column = _sized(column) if is_dask(column) else np.asarray(column)
    if column.shape[1:] not in ((), (1,)) or not column.ndim:
        raise ValueError(f"{name} should be a 1d array, got an array of shape {column.shape}.")
    _labels.require_length(name, len(column), len(X))
    column = column if column.ndim == 1 else column[:, 0]
    return column.rechunk(X.chunks[:1]) if is_dask(column) else da.from_array(column, X.chunks[:1])


def _beside(X: Any, name: str, column: ColumnLike) -> list[Any]:
    return list(_aligned(X, name, column).to_delayed())


# What follows runs on the workers.


def _classes_of(y: ColumnLike) -> Array:
    return _labels.encode(_labels.as_labels(y))[0]


def _prepare(X: MatrixLike, y: ColumnLike, weights: Any, classes: Array, n_jobs: int) -> Data:
    rows = _native.in_row_order(as_rows(X), n_jobs)
    codes = _labels.encode(_labels.as_labels(y), classes)[1]
    return Data(rows, codes, len(classes), _labels.as_sample_weights(weights, len(codes)))


def _call(task: Callable[..., Any], block: Data, index: int, first: int, shared: Any) -> Any:
    try:
        return task(block, index, first, *shared)
    except ValueError as error:
        raise ValueError(f"In the block that starts at row {first}: {error}") from None


def _class_counts(block: Data, index: int, first: int) -> Array:
    return np.bincount(block.codes, minlength=block.n_classes)


def _reply(block: Data, index: int, first: int, view: View, round: bytes, n_jobs: int) -> bytes:
    data = view.of(block)
    return _native.run_round(data, round, index, n_jobs) if data.has_weight else b""


def _witnesses(
    block: Data, index: int, first: int, view: View, settings: Settings, n_jobs: int
) -> dict[int, Witness]:
    """Return a witness for each part that this block alone rules out."""
    data = view.of(block)
    if not data.has_weight:
        return {}
    question = {name: settings[name] for name in ("fit_intercept", "degree", "multiclass", "ties")}
    fitted, _ = _native.train(data, question | {"keep": "last"}, n_jobs, False)
    found = enumerate(part.witness for part in Result.from_native(fitted, None).parts)
    return {at: dataclasses.replace(each, rows=each.rows + first) for at, each in found if each}


def _errors(block: Data, index: int, first: int, view: View, weights: Weights, n_jobs: int) -> int:
    return count_errors(view.of(block), weights, n_jobs)


def _predict(X: MatrixLike, arguments: tuple[Array, Callable[..., Array], Any]) -> Array:
    empty, task, shared = arguments
    return task(as_rows(X), *shared) if X.shape[0] else empty
