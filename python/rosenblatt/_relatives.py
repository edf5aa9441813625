"""The perceptron's relatives, which all minimise a squared error of some kind."""

from typing import Any

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from ._estimator import ATTRIBUTES, COEF
from ._parameters import (
    AdalineParameters,
    FisherParameters,
    HoKashyapParameters,
    LeastSquaresParameters,
    SoftMarginParameters,
)
from ._resumable import Resumable
from ._types import Fitted, Floats, MatrixLike


class Adaline(Resumable, AdalineParameters):
    __doc__ = f"""Widrow and Hoff's least mean squares: every row moves its score toward its target.

    It heads for the weights of :class:`LeastSquares`, whether or not those separate the data. Too
    large a step diverges, and :meth:`fit` then warns with ``ConvergenceWarning``.
    {AdalineParameters.__doc__}
    Attributes
    ----------
    {COEF}
    eta0_ : float or ndarray
        The step that was given or chosen.
    {ATTRIBUTES}
    """

    _why_no_answer = "The weights still move: raise tol, set standardize=True, or set max_iter."

    eta0_: float | Floats

    def _own_results(self, job: Any, fitted: Fitted, details: Fitted) -> Fitted:
        step = details["step"]
        chosen = {"eta0_": step[0] if len(step) == 1 else np.array(step)}
        return super()._own_results(job, fitted, details) | chosen


class LeastSquares(LeastSquaresParameters):
    __doc__ = f"""The pseudo-inverse: the shortest weights with the least squared error.

    With several classes, each one's scores are fitted to 1 on its rows and 0 on the others.
    {LeastSquaresParameters.__doc__}
    Attributes
    ----------
    {COEF}
    {ATTRIBUTES}

    Examples
    --------
    >>> model = LeastSquares().fit([[1, 2], [2, 0], [3, 1], [2, 3]], [1, 1, -1, -1])
    >>> model.outcome_, [str(weight) for weight in model.working_["weights"]]
    ('separated', ['11/3', '-4/3', '-2/3'])
    """


class HoKashyap(HoKashyapParameters):
    __doc__ = f"""Least squares with targets that rise until the data is separated, or cannot be.
    {HoKashyapParameters.__doc__}
    Attributes
    ----------
    {COEF}
    {ATTRIBUTES}
    """


class Fisher(ClassNamePrefixFeaturesOutMixin, TransformerMixin, FisherParameters):  # type: ignore[misc]
    __doc__ = f"""Fisher's discriminant, with the boundary midway between the classes' means.

    Several classes are each set against the rest.
    {FisherParameters.__doc__}
    Attributes
    ----------
    {COEF}
    {ATTRIBUTES}
    """

    def transform(self, X: MatrixLike) -> Floats:
        """Return each row's projection w·x, in one column for each row w of ``coef_``."""
        engine, rows, weights = self._ready(X)
        projections: Floats = engine.scores(rows, weights._replace(intercept=0 * weights.intercept))
        if hasattr(projections, "to_frame"):
            projections = projections.to_frame()
        return projections[:, None] if projections.ndim == 1 else projections

    @property
    def _n_features_out(self) -> int:
        return len(self.coef_)


class SoftMargin(SoftMarginParameters):
    __doc__ = f"""A regularised linear fit, for when accuracy is all that matters.

    It chooses its own penalty, and whether to scale the columns, by cross-validation. It looks for
    no proof, and need not pass every row even if some line does.
    {SoftMarginParameters.__doc__}
    Attributes
    ----------
    {COEF}
    penalty_ : float
        The factor on the squared length of the weights, for rows of mean squared length 1.
    scaled_ : bool
        Whether each column was scaled by its own spread. ``coef_`` is in X's units either way.
    {ATTRIBUTES}
    """

    penalty_: float
    scaled_: bool

    def _own_results(self, job: Any, fitted: Fitted, details: Fitted) -> Fitted:
        return dict(zip(("penalty_", "scaled_"), details["tuning"], strict=True))
