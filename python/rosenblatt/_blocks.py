"""Cutting Dask collections into blocks of whole rows, each with its own labels and weights."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import dask
import dask.array as da
import numpy as np

from . import _labels
from ._pairing import Blocks, is_frame, partitions, require_same_shuffles
from ._rows import is_dask
from ._types import ColumnLike, MatrixLike


def cut(X: MatrixLike) -> Blocks:
    """Return every block of X's rows."""
    pieces, sizes = _pieces(X)
    return list(zip(_spans(dask.compute(*sizes)), zip(pieces), strict=True))


def cut_labelled(X: MatrixLike, y: ColumnLike, sample_weight: ColumnLike) -> Blocks:
    """Return the rows, labels and weights of each block that is not empty."""
    require_same_shuffles(X, y, sample_weight)
    pieces, sizes = zip(*map(_pieces, [X, y, sample_weight]), strict=True)
    # Counted in one computation, so that the counts agree.
    spans = list(map(_spans, dask.compute(*sizes)))
    n_rows = spans[0][-1].stop
    if not is_dask(y):
        y = _labels.as_labels(y)
    if not is_dask(sample_weight):
        sample_weight = _labels.as_sample_weights(sample_weight, n_rows)
    labels = _beside(spans[0], "y", y, pieces[1], spans[1])
    weights = _beside(spans[0], "sample_weight", sample_weight, pieces[2], spans[2])
    blocks = zip(spans[0], zip(pieces[0], labels, weights, strict=True), strict=True)
    return [(rows, content) for rows, content in blocks if rows]


def _pieces(collection: Any) -> tuple[list[Any], list[Any]]:
    """Return its pieces of whole rows and their lengths, which may be still to compute."""
    if not is_dask(collection):
        return [], []
    if is_frame(collection):
        pieces, sizes = partitions(collection, "tasks"), [np.nan]
    else:
        array = da.asarray(collection)
        array = array.rechunk({1: -1}) if array.ndim == 2 else array
        pieces, sizes = list(array.to_delayed(optimize_graph=False).ravel()), list(array.chunks[0])
    return pieces, [piece.shape[0] for piece in pieces] if np.isnan(sizes).any() else sizes


def _spans(sizes: Sequence[int]) -> list[range]:
    return [range(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


def _beside(
    wanted: list[range], name: str, column: Any, pieces: list[Any], spans: list[range]
) -> list[Any]:
    """Return a column cut into the wanted rows, given its own pieces if it has any."""
    if column is None:
        return [None] * len(wanted)
    _labels.require_length(name, spans[-1].stop if spans else len(column), wanted[-1].stop)
    if not pieces:
        return [column[rows.start : rows.stop] for rows in wanted]
    if spans == wanted:
        return pieces
    arrays = list(zip(map(dask.delayed(np.asarray), pieces), spans, strict=True))
    return [
        dask.delayed(np.concatenate)(
            [
                array[max(rows.start - span.start, 0) : rows.stop - span.start]
                for array, span in arrays
                if span.start < rows.stop and rows.start < span.stop
            ]
        )
        for rows in wanted
    ]
