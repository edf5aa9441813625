"""Parameters that scripts for scikit-learn may pass and ours lacks, and what to use instead."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec

P = ParamSpec("P")

_LACKING = {
    "n_iter": "use max_iter, which limits the passes over the data",
    "average": "use keep='average'",
}


def refuse_lacking(parameters: dict[str, Any], error: type[Exception]) -> None:
    for name, remedy in _LACKING.items():
        if name in parameters:
            raise error(f"rosenblatt.Perceptron has no parameter {name!r}: {remedy}.")


def explains_lacking(init: Callable[P, None]) -> Callable[P, None]:
    """Apply :func:`refuse_lacking` to a constructor, leaving its signature for `get_params`."""

    @functools.wraps(init)
    def checked(*args: Any, **parameters: Any) -> None:
        refuse_lacking(parameters, TypeError)
        init(*args, **parameters)

    return checked
