"""The perceptron, with fixed or absolute correction, or relaxation."""

from typing import Any, Self

from . import _lacking
from ._estimator import ATTRIBUTES, COEF
from ._parameters import PerceptronParameters
from ._resumable import Resumable
from ._types import Settings


class Perceptron(Resumable, PerceptronParameters):
    __doc__ = f"""The perceptron: it matches the hand calculation, and ends with an answer.

    With no limit, :meth:`fit` ends with weights that separate the data or with proof that none do.
    With ``max_iter`` or ``max_updates``, the rule runs as written until a clean pass or the limit.
    {PerceptronParameters.__doc__}
    Attributes
    ----------
    {COEF}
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
        super().set_params(**_lacking.without_lacking(params, ValueError))
        return self

    def _settings(self) -> Settings:
        if self.method not in ("perceptron", "absolute", "relaxation"):
            raise ValueError(
                f"method is {self.method!r}, but it must be one of 'perceptron', 'absolute', "
                "'relaxation'. The other methods are estimators of their own, such as Adaline."
            )
        settings = super()._settings()
        # The default equals 0, yet its sign tells it from a 0 that was asked for.
        if repr(self.margin) == "-0.0":
            del settings["margin"]
        return settings
