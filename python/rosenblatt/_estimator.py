"""What every estimator shares. Each adds its parameters, and names the method to train by."""

import importlib
import inspect
import warnings
from numbers import Integral
from typing import Any, ClassVar, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from . import _labels, _local, _native
from ._figures import Recording
from ._results import Finisher, Outcome, Part, Trace, Witness
from ._rows import check_features, column_names, is_dask
from ._types import Array, ColumnLike, Fitted, Floats, MatrixLike, Settings, Weights, Working

#: The attributes that every estimator documents, after its own.
ATTRIBUTES = """intercept_ : ndarray of shape (1,) or (n_classes,)
    classes_ : ndarray
        The sorted labels. Of two, the second is the positive one.
    outcome_ : {"separated", "fitted", "not_separable", "limit"}
    finished_by_ : {"perceptron", "solver"}
    arithmetic_ : {"exact", "float"}
    witness_ : Witness or None
        The proof, when the outcome is ``"not_separable"``.
    n_updates_, n_checks_ : int
        Corrections applied and scores called for, over all classes.
    n_iter_ : int
        Passes begun, the final clean one included; the most that any class took.
    n_errors_ : int
        Training rows that the weights get wrong.
    parts_ : list of Part
        How each class that was trained against the rest ended; otherwise a single entry.
    working_ : dict or None
        The ``working`` of the only part. With several, each has its own.
    trace_ : Trace or None
    n_features_in_ : int
    feature_names_in_ : ndarray of str
        Only if X had column names."""
#: How a linear estimator's list of attributes begins.
COEF = "coef_ : ndarray of shape (1, n_features) or (n_classes, n_features)"


class Estimator(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier that the library trains, on data in memory or in Dask's blocks."""

    #: The parameters and their defaults, from the first subclass that has any.
    _defaults: ClassVar[Settings] = {}
    #: Those that must be True or False.
    _switches: ClassVar[list[str]]
    #: The library's method, unless a parameter names it.
    _method: ClassVar[str] = "perceptron"
    _trains_on_dask: ClassVar[bool] = False
    #: Why a run with no limit can end at one all the same.
    _why_no_answer: ClassVar[str] = "The data is too large for a proof; SoftMargin needs none."

    coef_: Floats
    intercept_: Floats
    classes_: Array
    outcome_: Outcome
    finished_by_: Finisher
    arithmetic_: Literal["exact", "float"]
    witness_: Witness | None
    n_updates_: int
    n_checks_: int
    n_iter_: int
    n_errors_: int
    parts_: list[Part]
    trace_: Trace | None
    n_features_in_: int
    feature_names_in_: Array

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        parameters = inspect.signature(cls).parameters
        cls._defaults = cls._defaults or {name: each.default for name, each in parameters.items()}
        cls._switches = [name for name, default in cls._defaults.items() if type(default) is bool]

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A pickle lacks the parameters that were added after it was written.
        super().__setstate__(self._defaults | state)

    @property
    def working_(self) -> Working | None:
        return self.parts_[0].working if len(self.parts_) == 1 else None

    def fit(self, X: MatrixLike, y: ColumnLike, sample_weight: ColumnLike | None = None) -> Self:
        """Train, and warn with ``ConvergenceWarning`` if that ends at a limit."""
        job, settings = self._prepare(X, y, sample_weight)
        self._adopt(X, job, job.train(settings))
        return self

    def record(
        self,
        X: MatrixLike,
        y: ColumnLike,
        *,
        sample_weight: ColumnLike | None = None,
        updates: tuple[int, int] | None = None,
    ) -> Recording:
        """Train as :meth:`fit` does, and return the run's figures and replay.

        Parameters
        ----------
        X, y, sample_weight
            As for :meth:`fit`. The recording keeps a copy of X.
        updates : (int, int), optional
            The first and last update to draw. By default the whole run, thinned if it is long.
        """
        if is_dask(X):
            raise TypeError("record needs all of X on one machine; pass X.compute().")
        job, settings = self._prepare(X, y, sample_weight)
        subject = column_names(X), [str(label) for label in job.classes], updates
        fitted = _native.train(job.data, settings, subject)
        recording = Recording(fitted.pop("recorded"))
        self._adopt(X, job, fitted)
        return recording

    def decision_function(self, X: MatrixLike) -> Floats:
        """Return each row's score, or with more than two classes its score for each.

        The sign is that of the hand calculation: a score that is 0 by hand is 0 here.
        """
        engine, rows, weights = self._ready(X)
        scores: Floats = engine.scores(rows, weights)
        return scores

    def predict(self, X: MatrixLike) -> Array:
        """Return each row's label: the side it is on, or the first class with the top score.

        Like :meth:`decision_function`, it answers Dask's arrays and frames lazily.
        """
        engine, rows, weights = self._ready(X)
        labels: Array = engine.labels(rows, weights, self.classes_)
        return labels

    def score(self, X: MatrixLike, y: ColumnLike, sample_weight: ColumnLike | None = None) -> float:
        """Return the share of rows whose label is predicted."""
        right, total = _engine(X).tally(self, X, y, sample_weight)
        if not total:
            raise ValueError("There is nothing to score: no row has a weight above zero.")
        return float(right / total)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "intercept_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _settings(self) -> Settings:
        """Return the parameters as the native module reads them."""
        settings = {name: getattr(self, name) for name in self._defaults}
        for name in self._switches:
            if not isinstance(value := settings[name], (bool, np.bool_)):
                raise ValueError(f"{name} is {value!r}, but it must be True or False")
        if settings.get("shuffle"):
            if settings["order"] not in ("forward", "shuffle"):
                raise ValueError(f"shuffle=True contradicts order={self.order!r}; give only one.")
            settings["order"] = "shuffle"
        if not isinstance(seed := settings.get("random_state"), Integral):
            shuffles = settings.get("order") in ("shuffle", "shuffle-once")
            draws = (
                shuffles or isinstance(settings.get("init"), str) or settings.get("early_stopping")
            )
            settings["random_state"] = check_random_state(seed).randint(2**31 - 1) if draws else 0
        return {"method": self._method} | settings

    def _prepare(
        self, X: MatrixLike, y: ColumnLike, sample_weight: ColumnLike, classes: Array | None = None
    ) -> tuple[Any, Settings]:
        """Return the checked data, and the settings to train on it with."""
        if is_dask(X) and not self._trains_on_dask:
            raise ValueError(
                f"{type(self).__name__} cannot be trained on Dask's blocks: it needs all of X on "
                "one machine. Pass X.compute() and y.compute()."
            )
        settings = self._settings()
        job = _engine(X).Job(X, y, sample_weight, classes, settings)
        if (given := settings.get("class_weight")) is not None:
            settings["class_weight"] = _labels.class_weights(given, job.classes, job.class_counts)
        return job, settings

    def _adopt(self, X: MatrixLike, job: Any, fitted: Fitted, *, whole: bool = True) -> None:
        """Take on the results of a whole run, or of one pass in it.

        Until now a failed or interrupted fit has changed nothing.
        """
        fitted |= self._own_results(job, fitted, fitted.pop("details", {}))
        if whole or not hasattr(self, "intercept_"):
            check_features(self, X, job.n_features, reset=True)
        for weights in "coef_", "_running":
            self.__dict__.pop(weights, None)
        self.__dict__.update(fitted, classes_=job.classes)
        self.witness_ = next((part.witness for part in self.parts_ if part.witness), None)
        if warning := self._warning(whole=whole):
            warnings.warn(warning, ConvergenceWarning, stacklevel=3)

    def _own_results(self, job: Any, fitted: Fitted, details: Fitted) -> Fitted:
        """Return the attributes that only this estimator has."""
        return {}

    def _warning(self, *, whole: bool) -> str | None:
        work = f"{self.n_iter_} passes and {self.n_updates_} updates"
        if any(part.diverged for part in self.parts_):
            return f"Training diverged in {work}: the step is too large. Lower eta0."
        open_part = next((part for part in self.parts_ if part.outcome == "limit"), None)
        if not (whole and open_part):
            return None
        if open_part.stopped_by == "step":
            return f"Training ended after {work}: the step had died away. Set min_step."
        if self._has_no_solver():
            why = "Raise max_iter, or set a larger tol."
        elif any(getattr(self, limit, None) is not None for limit in ("max_iter", "max_updates")):
            why = "Raise max_iter or max_updates, or leave both at None to end with an answer."
        elif open_part.finished_by == "solver":
            why = "Only weights longer than a float separate the data; check_separable gives them."
        else:
            why = self._why_no_answer
        errors = f"{self.n_errors_} training errors"
        return f"Training ended at its limit, after {work}, with {errors}. {why}"

    def _has_no_solver(self) -> bool:
        """Whether a penalty or a stopping rule is in use, which no solver would honour."""
        return False

    def _ready(self, X: MatrixLike) -> tuple[Any, Any, Weights]:
        """Return the module that predicts for this kind of X, its rows, and the weights."""
        if not hasattr(self, "intercept_"):
            check_is_fitted(self)
        engine = _engine(X)
        rows = engine.rows_of(X)
        check_features(self, X, rows.shape[1], reset=False)
        return engine, *self._rows_and_weights(rows)

    def _rows_and_weights(self, rows: Any) -> tuple[Any, Weights]:
        return rows, self._weights()

    def _weights(self) -> Weights:
        return self._weights_of(self.coef_)

    def _weights_of(self, coef: Floats) -> Weights:
        ties = getattr(self, "ties", None)
        settings = {"ties": ties, "degree": self.degree, "n_jobs": self.n_jobs}
        return Weights.of(coef, self.intercept_, settings)


def _engine(X: MatrixLike) -> Any:
    """Return the module for this kind of X. Dask is optional, so its own is imported late."""
    return importlib.import_module("._dask", __package__) if is_dask(X) else _local
