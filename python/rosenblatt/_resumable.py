"""What an estimator adds if it can start from given weights, and go on from its own."""

import math
from functools import cached_property
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _labels, _native
from ._batches import Columns, RunningMean, is_ours_alone, narrowed, picked
from ._estimator import Estimator
from ._rows import check_features, is_dask
from ._types import Array, ColumnLike, Fitted, Floats, MatrixLike, Settings, Weights

#: Past this, the library has to see all the columns once, to say whether they fit in memory.
_SURELY_FEW_WEIGHTS = 2**25


class Resumable(Estimator):
    t_: float
    #: The table of a `RunningMean`, while `partial_fit` is averaging.
    _running: Floats

    @cached_property
    def coef_(self) -> Floats:  # type: ignore[override]
        """The weights. A mean over batches is worked out when it is read."""
        if "_running" not in vars(self):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute 'coef_'")
        return RunningMean(self._running).coef()

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "parts_" in state and "t_" not in state:
            state = state | {"t_": 1.0 + max(part.checks for part in state["parts_"])}
        super().__setstate__(state)

    def fit(  # type: ignore[override]
        self,
        X: MatrixLike,
        y: ColumnLike,
        coef_init: ArrayLike | None = None,
        intercept_init: ArrayLike | None = None,
        sample_weight: ColumnLike | None = None,
    ) -> Self:
        """Train, and warn with ``ConvergenceWarning`` if that ends at a limit.

        Parameters
        ----------
        X : array-like, data frame, sparse matrix or Dask array of shape (n_samples, n_features)
        y : array-like of shape (n_samples,)
        coef_init, intercept_init : array-like, optional
            The start, shaped like ``coef_`` and ``intercept_``. They take the place of ``init``.
        sample_weight : array-like of shape (n_samples,), optional
            A factor on each row's corrections. A row of weight 0 is left out.
        """
        job, settings = self._prepare(X, y, sample_weight, start=(coef_init, intercept_init))
        self._adopt(X, job, job.train(settings))
        return self

    def partial_fit(
        self,
        X: MatrixLike,
        y: ColumnLike,
        classes: ArrayLike | None = None,
        sample_weight: ColumnLike | None = None,
    ) -> Self:
        """Make one pass over these rows, from the present weights.

        ``n_updates_``, ``n_checks_`` and ``t_`` keep counting; the other results describe this pass
        alone. Under ``keep="average"`` the weights are the mean over all calls.

        Parameters
        ----------
        X, y, sample_weight
            As for :meth:`fit`.
        classes : array-like, optional
            Every label that will ever occur. The first call needs it.
        """
        resumes = self._has_weights()
        if classes is None and not resumes:
            raise ValueError("classes must be passed on the first call to partial_fit.")
        if isinstance(self.class_weight, str) and self.class_weight == "balanced":
            raise ValueError(
                "class_weight='balanced' cannot be used with partial_fit: give them as a dict."
            )
        if self.keep == "average" and is_dask(X):
            raise ValueError("keep='average' cannot be used with partial_fit on Dask's blocks.")
        known = self.classes_ if classes is None else _labels.sorted_classes(np.asarray(classes))
        job, settings = super()._prepare(X, y, sample_weight, known)
        settings["partial"] = True
        if resumes:
            self._require_as_before(X, job)
        columns, start = self._resume(job) if resumes else self._begin(job)
        fitted = job.train(settings | start)
        for count in "n_updates_", "n_checks_":
            fitted[count] += getattr(self, count, 0)
        fitted["t_"] = getattr(self, "t_", 1.0) + job.n_rows
        if self.keep == "average":
            fitted["_running"] = self._table_after(fitted, columns, job.n_features)
        elif columns is not None:
            fitted["coef_"] = self._coef_after(fitted, columns, job.n_features, settings)
        self._adopt(X, job, fitted, whole=False)
        return self

    def _own_results(self, job: Any, fitted: Fitted, details: Fitted) -> Fitted:
        return {"t_": fitted.get("t_", 1.0 + fitted["n_iter_"] * job.n_rows)}

    def _has_weights(self) -> bool:
        return "coef_" in vars(self) or "_running" in vars(self)

    def _narrow(self, job: Any) -> Columns:
        """Leave out the job's empty columns if that pays, and return the others."""
        by_column = self.degree == 1 and not hasattr(self.eta0, "__len__") and not self.trace
        # The other methods take a small table in fractions, and write out its every column.
        may_show_work = getattr(self, "method", None) != "perceptron" and job.n_features <= 10_000
        if may_show_work or not (by_column and hasattr(job, "data")):
            return None
        rows, columns = narrowed(job.data.rows)
        job.data = job.data._replace(rows=rows)
        return columns

    def _begin(self, job: Any) -> tuple[Columns, Settings]:
        is_small = len(job.classes) * job.n_features <= _SURELY_FEW_WEIGHTS
        return self._narrow(job) if self.init is None and is_small else None, {}

    def _resume(self, job: Any) -> tuple[Columns, Settings]:
        """Return the columns to train on, and their weights."""
        if self.keep == "average" and self._is_mean_as_left():
            columns, running = self._narrow(job), RunningMean(self._running)
            last, mean = running.at(columns)
            return columns, {"start": last, "mean": (mean, running.visits)}
        start = self._start(self.coef_, self.intercept_, len(job.classes), job.n_features)
        # A new mean needs every column.
        columns = None if self.keep == "average" else self._narrow(job)
        return columns, {"start": picked(start, columns)}

    def _is_mean_as_left(self) -> bool:
        """Whether there is a running mean, which the user has not replaced or written to."""
        if "_running" not in vars(self):
            return False
        running = RunningMean(self._running)
        if not np.array_equal(self.intercept_, running.table[-1, running.lines : -1]):
            return False
        return "coef_" not in vars(self) or np.array_equal(self._weights().coef, running.coef())

    def _table_after(self, fitted: Fitted, columns: Columns, width: int) -> Floats:
        mean, details = Weights(fitted.pop("coef_"), fitted["intercept_"], {}), fitted["details"]
        entries = RunningMean.entries(details["last"], mean, details["visits"])
        if columns is None:
            return entries
        if not self._has_weights():
            table = np.zeros((width + 1, entries.shape[1]))
        elif is_ours_alone(self.__dict__, "_running"):
            table = self._running
        else:
            table = np.array(self._running, order="C")
        RunningMean(table).store(columns, entries)
        return table

    def _coef_after(self, fitted: Fitted, columns: Array, width: int, settings: Settings) -> Floats:
        if not self._has_weights():
            coef = np.zeros((len(fitted["coef_"]), width))
        elif is_ours_alone(self.__dict__, "coef_"):
            coef = self.coef_
        else:
            coef = self._weights().coef.copy()
        if settings.get("penalty"):
            _native.penalise(coef, settings, fitted["details"]["visits"])
        for line, trained in zip(coef, fitted["coef_"], strict=True):
            line[columns] = trained
        return coef

    def _rows_and_weights(self, rows: Any) -> tuple[Any, Weights]:
        if "coef_" not in vars(self) and self.degree == 1:
            rows, columns = narrowed(rows)
            if columns is not None:
                return rows, self._weights_of(RunningMean(self._running).at(columns)[1].coef)
        return super()._rows_and_weights(rows)

    def _prepare(
        self,
        X: MatrixLike,
        y: ColumnLike,
        sample_weight: ColumnLike,
        classes: Array | None = None,
        start: tuple[Any, Any] = (None, None),
    ) -> tuple[Any, Settings]:
        """Add the start: the one given, or the present weights in a warm fit."""
        job, settings = super()._prepare(X, y, sample_weight, classes)
        coef, intercept = start
        if self.warm_start and self._has_weights():
            self._require_as_before(X, job)
            coef = self.coef_ if coef is None else coef
            intercept = self.intercept_ if intercept is None else intercept
        if coef is not None or intercept is not None:
            settings["start"] = self._start(coef, intercept, len(job.classes), job.n_features)
        return job, settings

    def _require_as_before(self, X: MatrixLike, job: Any) -> None:
        if job.classes is not self.classes_ and not np.array_equal(job.classes, self.classes_):
            raise ValueError(
                f"The classes are {job.classes}, but training cannot continue unless they are "
                f"the same as on the last call: {self.classes_}."
            )
        check_features(self, X, job.n_features, reset=False)

    def _start(self, coef: Any, intercept: Any, n_classes: int, n_features: int) -> Weights:
        if not isinstance(self.degree, Integral) or self.degree < 1:
            raise ValueError(f"degree is {self.degree!r}, but it must be a whole number from 1")
        lines = 1 if n_classes == 2 else n_classes
        width = math.comb(n_features + int(self.degree), n_features) - 1
        coef = coef.toarray() if hasattr(coef, "toarray") else coef
        coef = np.zeros((lines, width)) if coef is None else np.atleast_2d(coef)
        intercept = np.zeros(lines) if intercept is None else np.atleast_1d(intercept)
        needed = ("coef", coef, (lines, width)), ("intercept", intercept, (lines,))
        for name, given, shape in needed:
            if given.shape != shape:
                raise ValueError(
                    f"The starting {name} ({name}_init, or {name}_ when training continues) has "
                    f"shape {given.shape}, but this data needs {shape}."
                )
        if not self.fit_intercept and intercept.any():
            raise ValueError(f"The starting intercept is {intercept}, but fit_intercept is False.")
        return Weights.of(coef, intercept, {})
