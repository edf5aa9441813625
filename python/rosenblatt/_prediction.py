"""Scores and labels from a set of weights."""

from typing import Any

import numpy as np

from . import _native
from ._types import Array, Floats, Rows, Settings, Weights, plain


def weights(coef: Any, intercept: Any, settings: Settings) -> Weights:
    """Return `coef_` and `intercept_`, which a user may have assigned, as arrays of floats."""
    coef = np.atleast_2d(plain(coef, np.float64))
    intercept = plain(intercept, np.float64)
    if intercept.shape == (1,) and len(coef) > 1:
        intercept = intercept.repeat(len(coef))
    if coef.ndim != 2 or intercept.shape != coef.shape[:1]:
        raise ValueError(
            f"coef_ has shape {coef.shape} and intercept_ {intercept.shape}, but they need a row "
            "and a number for each line."
        )
    return Weights(coef, intercept, settings)


def split(lists: Floats, settings: Settings) -> Weights:
    """Return the library's weights, where any intercept comes first, as the estimator's."""
    used = {"ties": settings["ties"], "degree": settings["degree"]}
    if not settings["fit_intercept"]:
        return Weights(lists, np.zeros(len(lists)), used)
    return Weights(lists[:, 1:].copy(), lists[:, 0].copy(), used)


def scores(rows: Rows, weights: Weights, n_jobs: int | None) -> Floats:
    flat = _native.scores(rows, weights, n_jobs)
    return flat if len(weights.coef) == 1 else flat.reshape(-1, len(weights.coef))


def labels(rows: Rows, weights: Weights, classes: Array, n_jobs: int | None) -> Array:
    if len(classes) != max(len(weights.coef), 2):
        raise ValueError(f"coef_ has {len(weights.coef)} rows, but classes_ is {classes}.")
    return np.asarray(classes).take(_native.classify(rows, weights, n_jobs))
