"""What `partial_fit` needs for a sparse batch to cost what its values do, however many weights
there are: it trains on the batch's columns alone, and writes those weights back in place."""

import math
import sys
from typing import Any

import numpy as np

from . import _native
from ._types import Array, Csr, Floats, Rows, Weights

#: Below this many columns to a value, picking them out costs more than it saves.
_FEW_VALUES = 2
_ROWS_AT_ONCE = 4096
#: Some columns in rising order, or None for all.
Columns = Array | None


def narrowed(rows: Rows) -> tuple[Rows, Columns]:
    """Return the rows with only the columns in use, and those, if that pays."""
    # Faulty rows are left whole, so that the error names the right column.
    if (
        isinstance(rows, Csr)
        and 0 < len(rows.values) < rows.columns / _FEW_VALUES
        and math.isfinite(rows.values.sum())
        and (found := _native.columns_in_use(rows))
    ):
        columns, places = found
        return rows._replace(indices=places, columns=len(columns)), columns
    return rows, None


def picked(weights: Weights, columns: Columns) -> Weights:
    return weights if columns is None else weights._replace(coef=weights.coef.take(columns, axis=1))


def is_ours_alone(attributes: dict[str, Any], name: str) -> bool:
    """Whether an attribute is an array of floats that can be written to with nobody else seeing.

    Whoever holds it, or a view of it, has a reference to it.
    """
    # One is the dictionary's, and one the argument's.
    if sys.getrefcount(attributes[name]) > 2:
        return False
    array = attributes[name]
    is_plain = type(array) is np.ndarray and array.dtype == np.float64 and array.ndim == 2
    return is_plain and array.flags.owndata and array.flags.carray


class RunningMean:
    """A view of the mean weights over all batches, and of the last weights, which training goes on
    from.

    The table has a row for each column and then one for the intercept. Each holds the last weights
    and their mean when a batch last used the column, and the visits made by then. The last weights
    have stood ever since, so the mean follows at any time.
    """

    def __init__(self, table: Floats) -> None:
        self.table, self.lines, self.visits = table, table.shape[1] // 2, int(table[-1, -1])

    @staticmethod
    def entries(last: Floats, mean: Weights, visits: int) -> Floats:
        """Return rows of the table. `last` has each line in turn, with any intercept first."""
        lines, width = mean.coef.shape
        last, rows = last.reshape(lines, -1), np.empty((width + 1, 2 * lines + 1))
        rows[:-1, :lines], rows[:-1, lines:-1] = last[:, -width:].T, mean.coef.T
        rows[-1, :lines] = last[:, 0] if last.shape[1] > width else 0
        rows[-1, lines:-1], rows[:, -1] = mean.intercept, visits
        return rows

    def store(self, columns: Array, entries: Floats) -> None:
        # NumPy moves a row far faster if it is one item.
        row = np.dtype((np.void, entries.strides[0]))
        self.table.view(row).put(np.append(columns, -1), entries.view(row))

    def at(self, columns: Columns) -> tuple[Weights, Weights]:
        """Return the last weights and the mean ones."""
        rows = self.table if columns is None else self.table.take(np.append(columns, -1), axis=0)
        last, mean = rows.T[: self.lines], self._mean(rows)
        return Weights.of(last[:, :-1], last[:, -1], {}), Weights.of(mean[:, :-1], mean[:, -1], {})

    def coef(self) -> Floats:
        """Return the mean weights of all columns, worked out in pieces that stay in the cache."""
        rows = self.table[:-1]
        coef = np.empty((self.lines, len(rows)))
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            piece = slice(first, first + _ROWS_AT_ONCE)
            coef[:, piece] = self._mean(rows[piece])
        return coef

    def _mean(self, rows: Floats) -> Floats:
        last, earlier = rows.T[: self.lines].copy(), rows.T[self.lines : -1].copy()
        mean: Floats = earlier + (1 - rows[:, -1] / self.visits) * (last - earlier)
        return mean
