"""The perceptron, with fixed or absolute correction, or relaxation."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.linear_model._base import SparseCoefMixin

from . import _lacking
from ._estimator import ATTRIBUTES, COEF
from ._parameters import PerceptronParameters
from ._resumable import Resumable
from ._types import Fitted, Settings
from ._verbose import print_passes


class Perceptron(SparseCoefMixin, Resumable, PerceptronParameters):  # type: ignore[misc]
    __doc__ = f"""The perceptron: it matches the hand calculation, and ends with an answer.

    With no limit, :meth:`fit` ends with weights that separate the data or with proof that none do.
    With ``max_iter`` or ``max_updates``, the rule runs as written until a clean pass or the limit.
    With ``penalty``, ``tol`` or ``early_stopping`` it makes the run of scikit-learn's perceptron.
    {PerceptronParameters.__doc__}
    Attributes
    ----------
    {COEF}
    t_ : float
        As in scikit-learn: 1 plus ``n_iter_`` times the number of rows.
    {ATTRIBUTES}

    Examples
    --------
    >>> model = Perceptron().fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    >>> model.outcome_, model.n_updates_, model.coef_, model.intercept_
    ('separated', 7, array([[1., 1.]]), array([-3.]))
    """

    _trains_on_dask = True

    def set_params(self, **params: Any) -> Self:
        """Set parameters, as for any scikit-learn estimator."""
        _lacking.refuse_lacking(params, ValueError)
        super().set_params(**params)
        return self

    def _settings(self) -> Settings:
        if self.method not in ("perceptron", "absolute", "relaxation"):
            raise ValueError(
                f"method is {self.method!r}, but it must be one of 'perceptron', 'absolute', "
                "'relaxation'. The other methods are estimators of their own, such as Adaline."
            )
        if not isinstance(self.verbose, (int, Integral, np.bool_)) or self.verbose < 0:
            raise ValueError(f"verbose is {self.verbose!r}, but it must be a whole number from 0")
        settings = super()._settings()
        # The default equals 0, yet its sign tells it from a 0 that was asked for.
        if repr(self.margin) == "-0.0":
            del settings["margin"]
        return settings

    def _own_results(self, job: Any, fitted: Fitted, details: Fitted) -> Fitted:
        if self.verbose:
            print_passes(fitted["parts_"], details.get("logs"), job.classes)
        return super()._own_results(job, fitted, details)

    def _has_no_solver(self) -> bool:
        return bool(self.penalty or self.early_stopping or self.tol is not None)
