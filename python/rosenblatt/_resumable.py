"""What an estimator adds if it can start from given weights, and go on from its own."""

import math
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _labels
from ._estimator import Estimator
from ._rows import check_features
from ._types import Array, ColumnLike, MatrixLike, Settings, Weights


class Resumable(Estimator):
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

        ``n_updates_`` and ``n_checks_`` keep counting; the other results describe this pass alone.

        Parameters
        ----------
        X, y, sample_weight
            As for :meth:`fit`.
        classes : array-like, optional
            Every label that will ever occur. The first call needs it.
        """
        resumes = hasattr(self, "coef_")
        if classes is None and not resumes:
            raise ValueError("classes must be passed on the first call to partial_fit.")
        if isinstance(self.class_weight, str) and self.class_weight == "balanced":
            raise ValueError(
                "class_weight='balanced' cannot be used with partial_fit: give them as a dict."
            )
        known = self.classes_ if classes is None else _labels.sorted_classes(np.asarray(classes))
        job, settings = self._prepare(X, y, sample_weight, known)
        fitted = job.train(settings | {"partial": True})
        for count in "n_updates_", "n_checks_":
            fitted[count] += getattr(self, count, 0)
        self._adopt(X, job, fitted, whole=False)
        return self

    def _prepare(
        self,
        X: MatrixLike,
        y: ColumnLike,
        sample_weight: ColumnLike,
        classes: Array | None = None,
        start: tuple[Any, Any] = (None, None),
    ) -> tuple[Any, Settings]:
        """Add the start: the one given, or the present weights in a warm or a partial fit."""
        job, settings = super()._prepare(X, y, sample_weight, classes)
        coef, intercept = start
        if (self.warm_start or classes is not None) and hasattr(self, "coef_"):
            if not np.array_equal(job.classes, self.classes_):
                raise ValueError(
                    f"The classes are {job.classes}, but training cannot continue unless they are "
                    f"the same as on the last call: {self.classes_}."
                )
            check_features(self, X, job.n_features, reset=False)
            coef = self.coef_ if coef is None else coef
            intercept = self.intercept_ if intercept is None else intercept
        if coef is not None or intercept is not None:
            settings["start"] = self._start(coef, intercept, len(job.classes), job.n_features)
        return job, settings

    def _start(self, coef: Any, intercept: Any, n_classes: int, n_features: int) -> Weights:
        if not isinstance(self.degree, Integral) or self.degree < 1:
            raise ValueError(f"degree is {self.degree!r}, but it must be a whole number from 1")
        lines = 1 if n_classes == 2 else n_classes
        width = math.comb(n_features + int(self.degree), n_features) - 1
        coef = np.zeros((lines, width)) if coef is None else np.atleast_2d(coef)
        intercept = np.zeros(lines) if intercept is None else np.atleast_1d(intercept)
        for name, given, shape in (
            ("coef", coef, (lines, width)),
            ("intercept", intercept, (lines,)),
        ):
            if given.shape != shape:
                raise ValueError(
                    f"The starting {name} ({name}_init, or {name}_ when training continues) has "
                    f"shape {given.shape}, but this data needs {shape}."
                )
        if not self.fit_intercept and intercept.any():
            raise ValueError(f"The starting intercept is {intercept}, but fit_intercept is False.")
        return Weights.of(coef, intercept, {})
