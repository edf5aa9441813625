"""The estimator's parameters, turned into the settings of one run."""

import functools
import math
from collections.abc import Callable
from numbers import Integral
from typing import Any, ParamSpec

import numpy as np
from sklearn.utils import check_random_state

from ._types import Floats, Settings, plain

P = ParamSpec("P")

#: The parameters that the native module reads and checks as they are.
_PASSED_ON = (
    "rule",
    "init",
    "eta0",
    "decay",
    "decay_rate",
    "min_step",
    "order",
    "restart",
    "ties",
    "margin",
    "fit_intercept",
    "arithmetic",
    "max_updates",
    "max_iter",
    "multiclass",
    "keep",
    "standardize",
    "degree",
)

_NO_PENALTY = (
    "the weights are not regularised. Try keep='average' or a margin, or use scikit-learn's "
    "SGDClassifier(loss='perceptron')"
)
_NO_TOLERANCE = (
    "training stops at a clean pass or with a proof, not when a loss levels off. Leave it out, "
    "and set max_iter if you want a limit"
)
#: scikit-learn's parameters that we lack: the values that ask for what we do anyway, and why.
_LACKING: dict[str, tuple[tuple[object, ...], str]] = {
    "penalty": ((None,), _NO_PENALTY),
    "alpha": ((), _NO_PENALTY),
    "l1_ratio": ((), _NO_PENALTY),
    "tol": ((None,), _NO_TOLERANCE),
    "n_iter_no_change": ((), _NO_TOLERANCE),
    "early_stopping": ((False,), _NO_TOLERANCE),
    "validation_fraction": ((), _NO_TOLERANCE),
    "verbose": ((0,), "it prints nothing. Set trace=True and read trace_"),
}


def without_lacking(parameters: dict[str, Any], error: type[Exception]) -> dict[str, Any]:
    """Drop scikit-learn's parameters where they change nothing, and refuse them otherwise."""
    for name, value in parameters.items():
        if name in _LACKING and value not in _LACKING[name][0]:
            raise error(f"rosenblatt.Perceptron has no parameter {name!r}: {_LACKING[name][1]}.")
    return {name: value for name, value in parameters.items() if name not in _LACKING}


def explains_lacking(init: Callable[P, None]) -> Callable[P, None]:
    """Apply :func:`without_lacking` to a constructor, leaving its signature for `get_params`."""

    @functools.wraps(init)
    def checked(*args: Any, **parameters: Any) -> None:
        init(*args, **without_lacking(parameters, TypeError))

    return checked


def settings_of(estimator: Any) -> Settings:
    settings = {name: getattr(estimator, name) for name in _PASSED_ON}
    for name in ("fit_intercept", "shuffle", "warm_start", "trace"):
        if not isinstance(value := getattr(estimator, name), bool | np.bool_):
            raise ValueError(f"{name} is {value!r}, but it must be True or False")
    if estimator.shuffle:
        if estimator.order not in ("forward", "shuffle"):
            raise ValueError(f"shuffle=True contradicts order={estimator.order!r}; give only one.")
        settings["order"] = "shuffle"
    if settings["order"] in ("shuffle", "shuffle-once"):
        seed = estimator.random_state
        drawn = not isinstance(seed, Integral)
        settings["random_state"] = check_random_state(seed).randint(2**31 - 1) if drawn else seed
    return settings


def start(
    settings: Settings, coef: Any, intercept: Any, *, n_classes: int, n_features: int
) -> Floats:
    """Return a start as the `init` setting: a row for each line, with its intercept first."""
    lines = 1 if n_classes == 2 else n_classes
    width = _n_terms(settings, n_features)
    coef = np.zeros((lines, width)) if coef is None else np.atleast_2d(coef)
    intercept = np.zeros(lines) if intercept is None else np.atleast_1d(intercept)
    for name, given, shape in ("coef", coef, (lines, width)), ("intercept", intercept, (lines,)):
        if given.shape != shape:
            raise ValueError(
                f"The starting {name} ({name}_init, or {name}_ when training continues) has shape "
                f"{given.shape}, but this data needs {shape}."
            )
    if settings["fit_intercept"]:
        return np.column_stack([intercept, coef]).astype(np.float64, copy=False)
    if intercept.any():
        raise ValueError(f"The starting intercept is {intercept}, but fit_intercept is False.")
    return plain(coef, np.float64)


def start_of_each(settings: Settings, n_classes: int, n_features: int) -> list[Any]:
    """Return each class's own `init`, whether that lists them all or is the same for all."""
    width = _n_terms(settings, n_features) + settings["fit_intercept"]
    if np.size(settings["init"]) == n_classes * width:
        return list(np.reshape(settings["init"], (n_classes, width)))
    return [settings["init"]] * n_classes


def _n_terms(settings: Settings, n_features: int) -> int:
    degree = settings["degree"]
    if not isinstance(degree, Integral) or int(degree) < 1:
        raise ValueError(f"degree is {degree!r}, but it must be a whole number from 1")
    return math.comb(n_features + int(degree), n_features) - 1


def require_incremental(estimator: Any) -> None:
    """Refuse a parameter that `partial_fit` would apply to each batch alone."""
    whole_run = "it needs the whole run, so use fit"
    in_the_way = [
        ("decay", estimator.decay is not None, whole_run),
        ("restart", estimator.restart, whole_run),
        ("keep", estimator.keep in ("best", "average"), whole_run),
        ("standardize", estimator.standardize, "use StandardScaler, which has partial_fit too"),
        ("class_weight", estimator.class_weight == "balanced", "give the weights as a dict"),
    ]
    for name, is_set, reason in in_the_way:
        if is_set:
            value = getattr(estimator, name)
            raise ValueError(f"{name}={value!r} cannot be used with partial_fit: {reason}.")
