"""A pandas frame's columns, read where they are instead of being joined into one array first."""

from typing import NamedTuple, Self

import numpy as np

from . import _native
from ._exact import are_short
from ._rows import as_rows, is_pandas
from ._types import Array, MatrixLike, Rows, Weights

#: With fewer rows, going through the columns costs more than it saves.
_FEWEST_ROWS = 1000
#: With more lines, scoring takes far longer than putting the values in row order.
_MOST_LINES = 8
_READ_IN_PLACE = frozenset(map(np.dtype, ["float64", "float32", "int64"]))


class Frame(NamedTuple):
    given: MatrixLike
    columns: list[Array]
    shape: tuple[int, int]

    @classmethod
    def of(cls, X: MatrixLike) -> Self | None:
        """Return X's columns, if it is a long frame of plain numbers that is stored by columns."""
        # pandas has no public way to its arrays that is quick.
        if not (is_pandas(X) and len(X) >= _FEWEST_ROWS and hasattr(X, "_iter_column_arrays")):
            return None
        columns = []
        for column in X._iter_column_arrays():
            if type(column) is not np.ndarray or not column.flags.c_contiguous:
                return None
            if column.dtype not in _READ_IN_PLACE:
                if column.dtype.kind not in "fiub" or column.itemsize > 4:
                    return None
                column = column.astype(np.float32 if column.itemsize < 4 else np.float64)
            columns.append(column if column.flags.aligned else column.copy())
        return cls(X, columns, X.shape) if columns else None

    def in_row_order(self, n_jobs: int | None) -> Rows:
        """Return a copy, unless it is to be of singles or some integer needs checking."""
        wholes = (column for column in self.columns if column.dtype.kind == "i")
        if all(column.itemsize == 4 for column in self.columns) or not all(map(are_short, wholes)):
            return as_rows(self.given)
        rows = np.empty(self.shape)
        _native.copy_columns(self.columns, rows, n_jobs)
        return rows

    def classify(self, weights: Weights) -> Array:
        coef, intercept, settings, support = weights
        is_linear = support is None and settings.get("degree", 1) == 1
        fits = len(coef) != 2 and coef.shape[1] == self.shape[1] and np.isfinite(coef).all()
        if is_linear and fits and len(coef) <= _MOST_LINES:
            n_jobs = settings["n_jobs"]
            classes = _native.plain_classes(self.columns, self.shape[0], coef, intercept, n_jobs)
            close = np.flatnonzero(classes < 0)
            if not len(close):
                return classes
            try:
                classes[close] = _native.classify(as_rows(self.given.take(close)), weights)
                return classes
            except ValueError:
                pass  # It is raised again below, with the row's number in X.
        return _native.classify(as_rows(self.given), weights)
