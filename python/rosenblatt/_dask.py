"""Dask arrays and frames: the library's requests, sent to where the blocks are.

Every task is a pure function of its block, so Dask can redo those of a worker that is lost.
"""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.base import get_scheduler

from . import _labels, _local, _native
from ._blocks import cut, cut_labelled
from ._pairing import Blocks, is_frame, require_same_order, shuffles, together
from ._rows import as_rows
from ._types import Array, ColumnLike, Data, Fitted, Floats, MatrixLike, Settings, Weights

_JOINED_AT_ONCE = 16


class Job:
    """Data in blocks of whole rows."""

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
        self.n_rows = sum(len(rows) for rows, _ in blocks)

        prepared = _each(_prepare, together(blocks), classes, _for_workers(settings))
        # Without a cluster this would gather an array that may not fit in memory.
        if hasattr(getattr(get_scheduler(), "__self__", None), "scheduler_info"):
            prepared = dask.persist(*prepared)
        self.blocks: Blocks = [
            (rows, (index, rows.start, data))
            for index, ((rows, _), data) in enumerate(zip(blocks, prepared, strict=True))
        ]

    def class_counts(self) -> Array:
        return np.asarray(sum(dask.compute(*_each(_class_counts, self.blocks))))

    def train(self, settings: Settings) -> Fitted:
        if settings.get("trace"):
            raise ValueError("trace cannot be used with Dask arrays: the updates stay on workers.")
        shape = self.n_features, len(self.classes)
        return _native.train_in_blocks(settings, shape, partial(self._ask, settings))

    def check(self, settings: Settings, widest: bool) -> list[Any]:
        if widest:
            raise ValueError("widest needs all of X on one machine; pass X.compute().")
        shape = self.n_features, len(self.classes)
        return _native.check_in_blocks(settings, shape, partial(self._ask, settings), self.classes)

    def _ask(self, settings: Settings, request: bytes) -> bytes:
        """Return the blocks' responses, joined on the way so that few are held at once."""
        responses = _each(_native.respond, self.blocks, _for_workers(settings), request)
        while len(responses) > _JOINED_AT_ONCE:
            starts = range(0, len(responses), _JOINED_AT_ONCE)
            groups = (responses[start : start + _JOINED_AT_ONCE] for start in starts)
            responses = [dask.delayed(_native.joined)(group) for group in groups]
        if (response := _native.joined(dask.compute(*responses))) is None:
            raise _native.Weightless("Sample weights must contain at least one non-zero number.")
        return response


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
    blocks = together(cut_labelled(X, y, sample_weight))
    tallies = _each(_tally, blocks, weights, estimator.classes_)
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


def _class_counts(index: int, first: int, data: Data) -> Array:
    return np.bincount(data.codes, minlength=data.n_classes)


def _tally(X: MatrixLike, y: Any, sample_weight: Any, weights: Weights, classes: Array) -> Floats:
    require_same_order(X, y, sample_weight)
    return _labels.tally(_local.labels(as_rows(X), weights, classes), y, sample_weight)


def _predict(empty: Array, task: Callable[..., Array], weights: Weights, X: MatrixLike) -> Array:
    return task(as_rows(X), weights) if X.shape[0] else empty


def _indexed(X: Any, predict: Callable[[MatrixLike], Array]) -> Any:
    import pandas as pd

    answers = predict(X)
    return (pd.Series if answers.ndim == 1 else pd.DataFrame)(answers, index=X.index)
