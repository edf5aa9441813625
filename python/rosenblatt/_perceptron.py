"""The estimator."""

import importlib
import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from . import _labels, _parameters, _prediction
from ._figures import Recording
from ._job import Job, LocalJob
from ._results import Finisher, Outcome, Part, Result, Trace, Witness
from ._rows import as_rows, check_features, column_names, is_dask
from ._types import Array, ColumnLike, Floats, MatrixLike, Settings, Weights

#: A run's outcome is the first of these that any of its parts has.
_OUTCOMES: tuple[Outcome, ...] = ("not_separable", "limit", "separated")


class Perceptron(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The perceptron: it matches the hand calculation, and ends with an answer.

    With no limit, :meth:`fit` ends with weights that separate the data or with proof that none do.
    With ``max_iter`` or ``max_updates``, the rule runs as written until a clean pass or the limit.

    Parameters
    ----------
    rule : {"single", "batch"}, default="single"
        Correct at each mistake, or once a pass by the sum over all mistakes.
    eta0 : float or sequence of float, default=1.0
        The step, or one step for each weight with the intercept's first.
    max_iter : int, optional
        The most passes over the data.
    max_updates : int, optional
        The most corrections, for each class that is trained against the rest.
    fit_intercept : bool, default=True
        Whether the line may miss the origin.
    init : sequence of float, optional
        The starting weights, the intercept first; zero by default.
    shuffle : bool, default=False
        Shuffle the rows for each pass. The same as ``order="shuffle"``.
    order : {"forward", "reverse", "shuffle", "shuffle-once"}, default="forward"
        The order in which the single-sample rule visits the rows.
    restart : bool, default=False
        Go back to the first row after each update.
    random_state : int, RandomState or None, default=0
        The seed of the shuffles. An integer gives the run of the command's ``--seed``.
    ties : {"mistake", "positive", "negative"}, default="mistake"
        What a score of exactly 0 means in training. It predicts the negative class unless this is
        ``"positive"``.
    margin : float, default=0.0
        A row is a mistake until its score is further than this on the right side.
    decay : {"exp", "inverse"}, optional
        Shrink the step at update k to ``eta0 * exp(-decay_rate * k)`` or ``eta0 / k``.
    decay_rate : float, default=1.0
        The rate of ``decay="exp"``.
    min_step : float, default=0.0
        The floor under a decaying step.
    arithmetic : {"exact", "float"}, optional
        By default exact, so that 0.1 is one tenth, whenever all numbers are short decimals.
    multiclass : {"rest", "top", "rivals", "all"}, default="rest"
        Each class against the rest; or one score a class, where a mistake lowers the top scorer,
        the classes that score at least as high as the true one, or all others.
    keep : {"last", "best", "average"}, optional
        Return the last weights, those with the fewest errors (the pocket algorithm) or the mean.
        By default the last under a limit, and otherwise the best available.
    standardize : bool, default=False
        Train as if each feature had mean 0 and variance 1. ``coef_`` stays in the data's units.
    degree : int, default=1
        Train on every product of up to this many features, ordered as by ``PolynomialFeatures``.
    class_weight : dict or "balanced", optional
        A factor on the corrections for each class's rows.
    warm_start : bool, default=False
        Start :meth:`fit` from the weights of the last one.
    trace : bool, default=False
        Keep every update in ``trace_``.
    n_jobs : int, optional
        The most threads to use; by default, one for each core. The result does not depend on it.

    Attributes
    ----------
    coef_ : ndarray of shape (1, n_features) or (n_classes, n_features)
    intercept_ : ndarray of shape (1,) or (n_classes,)
    classes_ : ndarray
        The sorted labels. Of two, the second is the positive one.
    outcome_ : {"separated", "not_separable", "limit"}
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
    trace_ : Trace or None
    n_features_in_ : int
    feature_names_in_ : ndarray of str
        Only if X had column names.

    Examples
    --------
    >>> model = Perceptron().fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    >>> model.outcome_, model.n_updates_, model.coef_, model.intercept_
    ('separated', 7, array([[1., 1.]]), array([-3.]))
    """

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

    @_parameters.explains_lacking
    def __init__(
        self,
        *,
        rule: Literal["single", "batch"] = "single",
        eta0: float | Sequence[float] | Floats = 1.0,
        max_iter: int | None = None,
        max_updates: int | None = None,
        fit_intercept: bool = True,
        init: Sequence[float] | Floats | None = None,
        shuffle: bool = False,
        order: Literal["forward", "reverse", "shuffle", "shuffle-once"] = "forward",
        restart: bool = False,
        random_state: int | np.random.RandomState | None = 0,
        ties: Literal["mistake", "positive", "negative"] = "mistake",
        margin: float = 0.0,
        decay: Literal["exp", "inverse"] | None = None,
        decay_rate: float = 1.0,
        min_step: float = 0.0,
        arithmetic: Literal["exact", "float"] | None = None,
        multiclass: Literal["rest", "top", "rivals", "all"] = "rest",
        keep: Literal["last", "best", "average"] | None = None,
        standardize: bool = False,
        degree: int = 1,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
        warm_start: bool = False,
        trace: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.rule = rule
        self.eta0 = eta0
        self.max_iter = max_iter
        self.max_updates = max_updates
        self.fit_intercept = fit_intercept
        self.init = init
        self.shuffle = shuffle
        self.order = order
        self.restart = restart
        self.random_state = random_state
        self.ties = ties
        self.margin = margin
        self.decay = decay
        self.decay_rate = decay_rate
        self.min_step = min_step
        self.arithmetic = arithmetic
        self.multiclass = multiclass
        self.keep = keep
        self.standardize = standardize
        self.degree = degree
        self.class_weight = class_weight
        self.warm_start = warm_start
        self.trace = trace
        self.n_jobs = n_jobs

    def set_params(self, **params: Any) -> Self:
        """Set parameters, as for any scikit-learn estimator."""
        super().set_params(**_parameters.without_lacking(params, ValueError))
        return self

    def fit(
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
        job = self._job(X, y, sample_weight)
        settings = self._settings(X, job, coef_init, intercept_init, resume=self.warm_start)
        self._adopt(X, job, settings, job.train(settings, bool(self.trace)))
        self._warn_at_limit(job)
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
        _parameters.require_incremental(self)
        resume = hasattr(self, "coef_")
        if classes is None and not resume:
            raise ValueError("classes must be passed on the first call to partial_fit.")
        known = self.classes_ if classes is None else _labels.sorted_classes(np.asarray(classes))
        job = self._job(X, y, sample_weight, known)
        settings = self._settings(X, job, None, None, resume=resume)
        result = job.train(settings | {"max_iter": 1, "max_updates": None}, bool(self.trace))
        updates, checks = getattr(self, "n_updates_", 0), getattr(self, "n_checks_", 0)
        self._adopt(X, job, settings, result, reset=not resume)
        self.n_updates_ += updates
        self.n_checks_ += checks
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
        job = LocalJob(X, y, sample_weight, None, self.class_weight, self.n_jobs)
        settings = self._settings(X, job, None, None, resume=self.warm_start)
        if job.trains_classes_apart(settings):
            raise ValueError(
                "record cannot draw class_weight on several classes under a limit; "
                "weigh the rows with sample_weight instead."
            )
        result, recorded = job.record(settings, bool(self.trace), column_names(X), updates)
        self._adopt(X, job, settings, result)
        self._warn_at_limit(job)
        return Recording(recorded)

    def decision_function(self, X: MatrixLike) -> Floats:
        """Return each row's score, or with more than two classes its score for each.

        The sign is that of the hand calculation: a score that is 0 by hand is 0 here.
        """
        engine, rows, weights = self._ready(X)
        scores: Floats = engine.scores(rows, weights, self.n_jobs)
        return scores

    def predict(self, X: MatrixLike) -> Array:
        """Return each row's label: the side it is on, or the first class with the top score.

        Like :meth:`decision_function`, it answers a Dask array with a lazy Dask array.
        """
        engine, rows, weights = self._ready(X)
        labels: Array = engine.labels(rows, weights, self.classes_, self.n_jobs)
        return labels

    def score(self, X: MatrixLike, y: ColumnLike, sample_weight: ColumnLike | None = None) -> float:
        """Return the share of rows whose label is predicted."""
        if is_dask(X):
            return float(_dask().accuracy(self.predict(X), y, sample_weight))
        return float(super().score(X, y, sample_weight))

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A pickle lacks the parameters that were added after it was written.
        parameters = inspect.signature(Perceptron).parameters
        super().__setstate__({name: each.default for name, each in parameters.items()} | state)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "coef_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _job(
        self, X: MatrixLike, y: ColumnLike, sample_weight: ColumnLike, classes: Array | None = None
    ) -> Job:
        kind: Callable[..., Job] = _dask().DaskJob if is_dask(X) else LocalJob
        return kind(X, y, sample_weight, classes, self.class_weight, self.n_jobs)

    def _settings(
        self, X: MatrixLike, job: Job, coef: Any, intercept: Any, *, resume: bool
    ) -> Settings:
        settings = _parameters.settings_of(self)
        if resume and hasattr(self, "coef_"):
            if not np.array_equal(job.classes, self.classes_):
                raise ValueError(
                    f"The classes are {job.classes}, but training cannot continue unless they are "
                    f"the same as on the last call: {self.classes_}."
                )
            check_features(self, X, job.n_features, reset=False)
            coef = self.coef_ if coef is None else coef
            intercept = self.intercept_ if intercept is None else intercept
        if coef is not None or intercept is not None:
            shape = {"n_classes": len(job.classes), "n_features": job.n_features}
            settings["init"] = _parameters.start(settings, coef, intercept, **shape)
        return settings

    def _adopt(
        self, X: MatrixLike, job: Job, settings: Settings, result: Result, *, reset: bool = True
    ) -> None:
        """Take on a run's results. Until now a failed or interrupted fit has changed nothing."""
        if reset:
            check_features(self, X, job.n_features, reset=True)
        parts = self.parts_ = result.parts
        self.classes_ = job.classes
        self.coef_, self.intercept_, _ = _prediction.split(result.weights, settings)
        self.outcome_ = min((part.outcome for part in parts), key=_OUTCOMES.index)
        solved = any(part.finished_by == "solver" for part in parts)
        self.finished_by_ = "solver" if solved else "perceptron"
        self.arithmetic_ = "exact" if result.exact else "float"
        self.witness_ = next((part.witness for part in parts if part.witness), None)
        self.n_updates_ = sum(part.updates for part in parts)
        self.n_checks_ = sum(part.checks for part in parts)
        self.n_iter_ = max(part.passes for part in parts)
        self.n_errors_ = result.errors
        self.trace_ = result.trace

    def _warn_at_limit(self, job: Job) -> None:
        open_parts = [part for part in self.parts_ if part.outcome == "limit"]
        if not open_parts:
            return
        if self.max_iter is not None or self.max_updates is not None:
            why = "Raise max_iter or max_updates, or leave both at None to end with an answer."
        elif open_parts[0].finished_by == "solver":
            why = "Only weights longer than a float separate the data; check_separable gives them."
        else:
            why = job.why_no_answer
        warnings.warn(
            f"Training ended at its limit, after {self.n_iter_} passes and {self.n_updates_} "
            f"updates, with {self.n_errors_} training errors. {why}",
            ConvergenceWarning,
            stacklevel=3,
        )

    def _ready(self, X: MatrixLike) -> tuple[Any, Any, Weights]:
        """Return the module that predicts for this kind of X, its rows, and the weights."""
        if not hasattr(self, "coef_"):
            check_is_fitted(self)
        engine, rows = (_dask(), _dask().row_blocks(X)) if is_dask(X) else (_prediction, as_rows(X))
        check_features(self, X, rows.shape[1], reset=False)
        settings = {"ties": self.ties, "degree": self.degree}
        return engine, rows, _prediction.weights(self.coef_, self.intercept_, settings)


def _dask() -> Any:
    """Import the Dask layer on first use, since Dask is optional."""
    return importlib.import_module("._dask", __package__)
