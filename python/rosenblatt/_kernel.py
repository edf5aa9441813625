"""The perceptron in its dual form, under the names that scikit-learn's SVC has."""

from typing import Any

import numpy as np
from scipy import sparse

from ._estimator import ATTRIBUTES
from ._parameters import KernelPerceptronParameters
from ._rows import as_rows
from ._types import Array, ColumnLike, Csr, Fitted, Floats, Indices, MatrixLike, Settings, Weights

#: The library's name for each kernel.
_KERNELS = {"rbf": "gauss"} | {name: name for name in ("gauss", "linear", "poly", "hermite")}


class KernelPerceptron(KernelPerceptronParameters):
    __doc__ = f"""The dual form: x scores the sum of ``dual_coef_`` times K(row, x), plus a bias.

    At each mistake, that row's alpha gains the step. Several classes are each set against the rest.
    {KernelPerceptronParameters.__doc__}
    Attributes
    ----------
    alpha_ : ndarray of shape (n_samples,) or (n_classes, n_samples)
        This and the next three are None if the solver found a line for the linear kernel.
    support_ : ndarray of int
        The positions in X of the rows whose alpha is not 0. The model keeps no others.
    support_vectors_ : ndarray or sparse array of shape (n_support, n_features)
    dual_coef_ : ndarray of shape (1, n_support) or (n_classes, n_support)
        Their alpha, negated in the negative class.
    gamma_ : float or None
        The gamma that was given or chosen.
    coef_ : ndarray of shape (1, n_features) or (n_classes, n_features)
        Only for the linear kernel.
    {ATTRIBUTES}

    Examples
    --------
    >>> model = KernelPerceptron(kernel="linear").fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    >>> model.alpha_, model.intercept_
    (array([2., 0., 5.]), array([-3.]))
    """

    _why_no_answer = "Neither a solution nor a proof was found within the allowance; set max_iter."

    alpha_: Floats | None
    support_: Indices | None
    support_vectors_: Any
    dual_coef_: Floats | None
    gamma_: float | None

    def _prepare(
        self, X: MatrixLike, y: ColumnLike, sample_weight: ColumnLike, classes: Array | None = None
    ) -> tuple[Any, Settings]:
        job, settings = super()._prepare(X, y, sample_weight, classes)
        gamma: Any = self.gamma
        if isinstance(gamma, str):
            if gamma not in ("scale", "auto"):
                raise ValueError(f"gamma is {gamma!r}, but it must be 'scale', 'auto' or a number")
            gamma = None if gamma == "scale" else 1 / job.n_features
        return job, settings | self._kernel(gamma)

    def _kernel(self, gamma: float | None) -> Settings:
        """Leave out what SVC would ignore too. It has a gamma in `poly`, so that one is refused."""
        if self.kernel not in list(_KERNELS):
            raise ValueError(f"kernel is {self.kernel!r}, but it must be one of {list(_KERNELS)}")
        return {
            "kernel": _KERNELS[self.kernel],
            "degree": self.degree if self.kernel in ("poly", "hermite") else 1,
            "gamma": None if self.kernel == "linear" else gamma,
        }

    def _own_results(self, job: Any, fitted: Fitted, details: Fitted) -> Fitted:
        if self.kernel != "linear":
            del fitted["coef_"]
        results = {"gamma_": details["gamma"], "_fitted_kernel": self._kernel(details["gamma"])}
        if details["alpha"] is None:
            return results | dict.fromkeys(["alpha_", "support_", "support_vectors_", "dual_coef_"])
        alpha, (rows, codes, *_) = np.array(details["alpha"]), job.data
        # A model that was never corrected still needs a row.
        support = np.flatnonzero(alpha.any(axis=0)) if alpha.any() else np.array([0])
        own_class = np.arange(len(job.classes))[-len(alpha) :, None]
        if isinstance(rows, Csr):
            rows = sparse.csr_array((rows.values, rows.indices, rows.starts), rows.shape)
        return results | {
            "alpha_": alpha[0] if len(alpha) == 1 else alpha,
            "support_": support,
            "support_vectors_": rows[support].astype(np.float64, copy=False),
            "dual_coef_": np.where(codes[support] == own_class, 1, -1) * alpha[:, support],
        }

    def _weights(self) -> Weights:
        settings = {"ties": self.ties, "n_jobs": self.n_jobs}
        if hasattr(self, "coef_"):
            return Weights.of(self.coef_, self.intercept_, settings)
        weights = Weights.of(self.dual_coef_, self.intercept_, settings | self._fitted_kernel)
        return weights._replace(support=as_rows(self.support_vectors_))
