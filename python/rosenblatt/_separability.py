"""Whether a line can separate the classes, with proof."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal

import numpy as np

from ._estimator import _engine
from ._results import Witness
from ._types import Array, ColumnLike, Floats, Indices, MatrixLike


@dataclass(frozen=True, eq=False)
class Widest:
    """How far the widest-margin line is from the data, and so how slow the perceptron can be.

    Attributes
    ----------
    margin : float
        The line's distance from the nearest rows.
    rows : ndarray of int
        The positions in X of the rows that hold it in place.
    radius, gamma : float
        R and γ of Novikoff's theorem: the longest row and the widest margin, with the intercept
        counted as a weight.
    mistake_bound : float
        (R/γ)², the most updates that the single-sample rule can need from a zero start.
    """

    margin: float
    rows: Indices
    radius: float
    gamma: float
    mistake_bound: float


@dataclass(frozen=True, eq=False)
class Verdict:
    """The answer of :func:`check_separable`. It is true if the data is separable.

    Attributes
    ----------
    separable : bool
        With more than two classes: whether each is separable from the rest.
    classes : ndarray
        The sorted labels. Of two, the second is the positive one.
    coef : ndarray of shape (n_features,) or (n_classes, n_features), or None
    intercept : float or ndarray of shape (n_classes,), or None
        If separable, ``X @ coef.T + intercept`` is positive on the class and negative on the rest.
    witness : Witness or None
        If not separable, the proof; with more than two classes, that of the first class to fail.
    exact : tuple of Decimal, or None
        The intercept and coefficients of one line as they were proved. They differ from the floats
        only where the gap is too narrow for a float's digits.
    widest : Widest or None
        The margin of one line, if it was asked for.
    chance : float or None
        If separable, how likely random labels are to be so too (Cover, 1965). It is given from ten
        features on, if it is 0.1 or more; not on Dask.
    lone_feature : int or None
        Likewise, the first column that separates the classes alone.
    per_class : dict
        With more than two classes, each label's own verdict against the rest.
    """

    separable: bool
    classes: Array
    coef: Floats | None = None
    intercept: float | Floats | None = None
    witness: Witness | None = None
    exact: tuple[Decimal, ...] | None = field(default=None, repr=False)
    widest: Widest | None = field(default=None, repr=False)
    per_class: dict[Any, "Verdict"] = field(default_factory=dict, repr=False)
    chance: float | None = None
    lone_feature: int | None = None

    def __bool__(self) -> bool:
        return self.separable


def check_separable(
    X: MatrixLike,
    y: ColumnLike,
    *,
    fit_intercept: bool = True,
    degree: int = 1,
    widest: bool = False,
    proof: Literal["auto", "exact", "quick"] = "auto",
    n_jobs: int | None = None,
) -> Verdict:
    """Decide whether the classes are linearly separable, and prove it.

    Numbers mean the decimals they print as, and no tolerance decides: either proof has passed a
    rigorous check.

    Parameters
    ----------
    X : array-like, data frame or sparse matrix of shape (n_samples, n_features)
    y : array-like of shape (n_samples,)
    fit_intercept : bool, default=True
        Whether the line may miss the origin.
    degree : int, default=1
        Ask about every product of up to this many features.
    widest : bool, default=False
        Return the line farthest from both classes, with its margin.
    proof : {"auto", "exact", "quick"}, default="auto"
        When to work out the exact witness: when it is first read, now, or only if that is quickest.
        On Dask, ``"auto"`` does so now up to 512 features, and otherwise never.
    n_jobs : int, optional
        The most threads to use; by default, one for each core.

    Examples
    --------
    >>> verdict = check_separable([[0, 0], [1, 1], [1, 0], [0, 1]], [0, 0, 1, 1])
    >>> verdict.separable, verdict.witness.rows
    (False, array([0, 1, 2, 3]))
    """
    settings = {"fit_intercept": fit_intercept, "degree": degree, "proof": proof, "n_jobs": n_jobs}
    job = _engine(X).Job(X, y, None, None, settings)
    classes = job.classes
    verdicts: list[Verdict] = job.check(settings, bool(widest))
    if len(classes) == 2:
        return verdicts[0]

    per_class = dict(zip(classes.tolist(), verdicts, strict=True))
    for verdict in verdicts:
        if not verdict:
            return Verdict(False, classes, witness=verdict.witness, per_class=per_class)
    coef = np.array([verdict.coef for verdict in verdicts])
    intercept = np.array([verdict.intercept for verdict in verdicts])
    return Verdict(True, classes, coef, intercept, per_class=per_class, chance=verdicts[0].chance)
