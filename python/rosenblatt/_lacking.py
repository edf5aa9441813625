"""The parameters of scikit-learn's perceptron that ours lacks, and what to use instead."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec

P = ParamSpec("P")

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
