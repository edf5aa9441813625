"""Training on this machine."""

from typing import Any

import numpy as np

from . import _labels, _native
from ._results import Trace
from ._rows import as_rows
from ._types import Array, ColumnLike, Data, MatrixLike, Settings


class Local:
    """Checked training data in this process's memory."""

    why_no_answer = "The data is too large for a proof within the allowance; try check_separable."

    def __init__(
        self,
        X: MatrixLike,
        y: ColumnLike,
        sample_weight: ColumnLike,
        classes: Array | None,
        class_weight: Any,
        n_jobs: int | None,
    ) -> None:
        rows = as_rows(X)
        n_rows, self.n_features = rows.shape
        self.classes, codes = _labels.encode(_labels.as_labels(y), classes)
        _labels.require_length("y", len(codes), n_rows)
        _labels.require_two(self.classes)
        weights = _labels.as_sample_weights(sample_weight, n_rows)
        if class_weight is not None:
            by_class = _labels.class_weights(class_weight, self.classes, np.bincount(codes))
            weights = _labels.row_weights(codes, by_class, weights)
        _labels.require_some_weight(weights is None or bool(weights.any()))
        self.X = X
        self.n_jobs = n_jobs
        self.data = Data(_native.in_row_order(rows, n_jobs), codes, len(self.classes), weights)

    def train(self, settings: Settings, trace: bool) -> tuple[dict[str, Any], Trace | None]:
        fitted, arrays = _native.train(self.data, settings, self.n_jobs, trace)
        return fitted, Trace._from_native(*arrays) if arrays else None
