"""Checked training data, wherever it lives."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from . import _labels, _native, _parameters, _prediction
from ._results import Result, Trace
from ._rows import as_rows
from ._types import Array, ColumnLike, Data, Floats, MatrixLike, Settings, Weights


class View(NamedTuple):
    """How a run sees the labels: with class weights, and perhaps one class against the rest."""

    by_class: Floats | None
    against_rest: int | None = None

    def of(self, data: Data) -> Data:
        rows, codes, n_classes, weights = data
        if self.by_class is None:
            return data
        by_class = self.by_class
        if self.against_rest is not None:
            codes, n_classes = (codes == self.against_rest).astype(np.uint32), 2
            by_class = np.array([1.0, by_class[self.against_rest]])
        factors = by_class[codes]
        return Data(rows, codes, n_classes, factors if weights is None else factors * weights)


def count_errors(data: Data, weights: Weights, n_jobs: int | None) -> int:
    wrong = _native.classify(data.rows, weights, n_jobs) != data.codes
    return int(np.count_nonzero(wrong if data.weights is None else wrong & (data.weights > 0)))


class Job(ABC):
    """Rows, labels and weights that are ready to be trained on."""

    #: Why a run with no limit can end at one all the same.
    why_no_answer: str
    classes: Array
    n_features: int
    by_class: Floats | None

    @abstractmethod
    def run(self, settings: Settings, view: View, trace: bool) -> Result:
        """Make one run of the library."""

    @abstractmethod
    def errors(self, weights: Weights) -> int:
        """Count the rows that these weights get wrong."""

    def trains_classes_apart(self, settings: Settings) -> bool:
        """Whether to follow scikit-learn, where a class's weight acts on its own line alone.

        The library weighs a row alike for every line, so each class then needs a run of its own.
        """
        limited = settings["max_iter"] is not None or settings["max_updates"] is not None
        against_rest = len(self.classes) > 2 and settings["multiclass"] == "rest"
        return limited and against_rest and self.by_class is not None

    def train(self, settings: Settings, trace: bool) -> Result:
        if not self.trains_classes_apart(settings):
            return self.run(settings, View(self.by_class), trace)
        starts = _parameters.start_of_each(settings, len(self.classes), self.n_features)
        result = Result.joined(
            self.run(settings | {"init": start}, View(self.by_class, index), trace)
            for index, start in enumerate(starts)
        )
        return result._replace(errors=self.errors(_prediction.split(result.weights, settings)))


class LocalJob(Job):
    """Data in this process's memory."""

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
        self.by_class = None
        if class_weight is not None:
            self.by_class = _labels.class_weights(class_weight, self.classes, np.bincount(codes))
        self.data = Data(_native.in_row_order(rows, n_jobs), codes, len(self.classes), weights)
        self.n_jobs = n_jobs

    def run(self, settings: Settings, view: View, trace: bool) -> Result:
        fitted, arrays = _native.train(self._seen(view), settings, self.n_jobs, trace)
        return Result.from_native(fitted, Trace._from_native(arrays))

    def record(
        self, settings: Settings, trace: bool, features: list[str], updates: tuple[int, int] | None
    ) -> tuple[Result, _native.Recorded]:
        subject = features, [str(label) for label in self.classes], updates
        data = self._seen(View(self.by_class))
        fitted, arrays, recorded = _native.record(data, settings, self.n_jobs, trace, subject)
        return Result.from_native(fitted, Trace._from_native(arrays)), recorded

    def errors(self, weights: Weights) -> int:
        return count_errors(self.data, weights, self.n_jobs)

    def _seen(self, view: View) -> Data:
        data = view.of(self.data)
        _labels.require_some_weight(data.has_weight)
        return data
