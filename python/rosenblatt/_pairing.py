"""Keeping each row of a Dask collection with its own label and weight.

Dask optimises each collection by itself, so two that come from one frame would each get a shuffle
of their own, and a shuffle gives its rows in whatever order they arrive. So graphs are taken here
as they were written, which keeps what they share, and shuffles are planned in the repeatable way.
"""

from collections import defaultdict
from collections.abc import Hashable
from functools import partial
from graphlib import TopologicalSorter
from typing import Any, TypeAlias

import dask
import numpy as np
from dask.core import get_dependencies
from dask.delayed import Delayed

from ._rows import is_dask
from ._types import ColumnLike, MatrixLike

#: How the names begin of the tasks whose order of rows differs from one computation to the next.
_UNREPEATABLE = ("diskshuffle", "shuffle-transfer", "hash-join-transfer")
_REMEDY = (
    "Take X, y and sample_weight from one Dask frame, as in fit(d[columns], d.y); or call "
    "d = d.persist() on that frame before you take them from it."
)
#: The numbers of each block's rows, and the arguments that a task gets for it, not yet computed.
Blocks: TypeAlias = list[tuple[range, Any]]
#: Dask's tasks, by their keys.
Tasks: TypeAlias = dict[Hashable, Any]


def is_frame(collection: Any) -> bool:
    return hasattr(collection, "map_partitions")


def partitions(frame: Any, shuffle_method: str) -> list[Any]:
    with dask.config.set({"dataframe.shuffle.method": shuffle_method}):
        return list(frame.to_delayed(optimize_graph=False))


def shuffles(collection: Any) -> set[tuple[bool, str]]:
    """Return the shuffles that would give its rows in another order if it were computed again."""
    if not is_dask(collection):
        return set()
    # A frame's shuffles are still to be planned and an array's are fixed, so they are never shared.
    frame = is_frame(collection)
    graph = (partitions(collection, "disk")[0] if frame else collection).__dask_graph__()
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


def together(blocks: Blocks) -> Blocks:
    """Have a single task take each block's rows, labels and weights from what they share.

    Were they results of their own, a lost worker could leave one standing while another is taken
    from a partition that was computed anew, perhaps in another order.
    """
    lazy = [[part for part in content if isinstance(part, Delayed)] for _, content in blocks]
    graph = dict(dask.delayed(lazy).dask)

    def at_once(content: tuple[Any, ...], steps: Tasks) -> Any:
        inputs = list({need for key in steps for need in get_dependencies(graph, key)} - {*steps})
        keys = {at: it.key for at, it in enumerate(content) if isinstance(it, Delayed)}
        keys = {at: key for at, key in keys.items() if key in steps}
        others = [None if at in keys else part for at, part in enumerate(content)]
        take = dask.delayed(partial(_take, steps, inputs, keys), traverse=False)
        return take([Delayed(key, graph) for key in inputs], others)

    return [
        (rows, at_once(content, steps) if steps else content)
        for (rows, content), steps in zip(blocks, _steps_apart(graph, lazy), strict=True)
    ]


def _steps_apart(graph: Tasks, blocks: list[list[Delayed]]) -> list[Tasks]:
    """Return, for each block, the tasks that lead to its parts from a task that they share."""
    # A partition that was persisted is needed, yet may be no task of the graph.
    needs = defaultdict(set, {key: get_dependencies(graph, key) for key in graph})
    serves = defaultdict(set)
    for block, parts in enumerate(blocks):
        for at, part in enumerate(parts):
            serves[part.key].add((block, at))
    # Each part is traced back, until it meets all of its block's others or another block's.
    shared, traced = set(), []
    for key in reversed([*TopologicalSorter(needs).static_order()]):
        if len(owners := {block for block, _ in serves[key]}) != 1:
            continue
        if len(serves[key]) > 1:
            shared.add(key)
        if len(serves[key]) < len(blocks[owner := owners.pop()]):
            traced.append((key, owner))
            for need in needs[key]:
                serves[need] |= serves[key]
    steps: list[Tasks] = [{} for _ in blocks]
    for key, owner in reversed(traced):
        if any(need in shared or need in steps[owner] for need in needs[key]):
            steps[owner][key] = graph[key]
    return steps


def _take(steps: Tasks, inputs: Any, keys: dict[int, Any], values: Any, others: Any) -> list[Any]:
    """Run the steps on the inputs' values, and put each key's result at its place among others."""
    results = dask.core.get(steps, list(keys.values()), dict(zip(inputs, values, strict=True)))
    taken = dict(zip(keys, results, strict=True))
    return [taken.get(at, other) for at, other in enumerate(others)]
