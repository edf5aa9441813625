"""Cutting Dask collections into blocks of whole rows, each with its own labels and weights.

Dask optimises each collection by itself, so two that come from one frame would each get a shuffle
of their own, and a shuffle gives its rows in whatever order they arrive. So graphs are taken here
as they were written, which keeps what they share, and shuffles are planned in the repeatable way.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, TypeAlias

import dask
import dask.array as da
import numpy as np

from . import _labels
from ._rows import is_dask
from ._types import ColumnLike, MatrixLike

#: How the names begin of the tasks whose order of rows differs from one computation to the next.
_UNREPEATABLE = ("diskshuffle", "shuffle-transfer", "hash-join-transfer")
_REMEDY = (
    "Take X, y and sample_weight from one Dask frame, as in fit(d[columns], d.y); or call "
    "d = d.persist() on that frame before you take them from it."
)


#: The numbers of each block's rows, and the arguments that a task gets for it, not yet computed.
Blocks: TypeAlias = list[tuple[range, tuple[Any, ...]]]


def is_frame(collection: Any) -> bool:
    return hasattr(collection, "map_partitions")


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
        pieces, sizes = _partitions(collection, "tasks"), [np.nan]
    else:
        array = da.asarray(collection)
        array = array.rechunk({1: -1}) if array.ndim == 2 else array
        pieces, sizes = list(array.to_delayed(optimize_graph=False).ravel()), list(array.chunks[0])
    return pieces, [piece.shape[0] for piece in pieces] if np.isnan(sizes).any() else sizes


def _partitions(frame: Any, shuffle_method: str) -> list[Any]:
    with dask.config.set({"dataframe.shuffle.method": shuffle_method}):
        return list(frame.to_delayed(optimize_graph=False))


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


def shuffles(collection: Any) -> set[tuple[bool, str]]:
    """Return the shuffles that would give its rows in another order if it were computed again."""
    if not is_dask(collection):
        return set()
    # A frame's shuffles are still to be planned and an array's are fixed, so they are never shared.
    frame = is_frame(collection)
    graph = (_partitions(collection, "disk")[0] if frame else collection).__dask_graph__()
    names = {key[0] for key in graph if isinstance(key, tuple)}
    return {(frame, name) for name in names if str(name).startswith(_UNREPEATABLE)}


def require_same_shuffles(X: MatrixLike, *columns: ColumnLike) -> None:
    own = shuffles(X)
    if any(
        shuffles(column) != own
        for column in columns
        if column is not None and not np.isscalar(column)
    ):
        raise ValueError(
            "The rows of X cannot be paired with their labels or weights: a Dask shuffle (as in "
            f"sort_values, set_index or merge) orders them apart. {_REMEDY}"
        )


def require_same_order(X: MatrixLike, *columns: ColumnLike) -> None:
    """Catch, by their index, pieces of one frame that were shuffled and then persisted apart."""
    indexes = [part.index for part in (X, *columns) if hasattr(part, "iloc")]
    if any(not other.equals(indexes[0]) and set(other) == set(indexes[0]) for other in indexes):
        raise ValueError(f"X and its labels or weights have their rows in other orders. {_REMEDY}")
