"""What ``verbose`` prints. The lines about passes are scikit-learn's, which scripts read."""

from collections.abc import Sequence
from typing import Any

from ._results import Part
from ._types import Array

_MEASURES = "Avg. loss", "Objective", "Validation score"
_REASONS = {
    "loss": "the loss stopped falling",
    "validation": "the validation score stopped rising",
    "step": "the step died away",
}


def print_passes(parts: list[Part], logs: Sequence[Any] | None, classes: Array) -> None:
    """Print each part's passes, if they were logged, and how it ended."""
    for at, part in enumerate(parts):
        if len(parts) > 1:
            print(f"Class {classes[at]} against the rest")
        for number, (norm, used, bias, checks, *measures) in enumerate(logs[at] if logs else (), 1):
            named = zip(_MEASURES, measures, strict=True)
            rest = "".join(f", {name}: {value:f}" for name, value in named if value is not None)
            print(f"-- Epoch {number}")
            print(f"Norm: {norm:.2f}, NNZs: {used}, Bias: {bias:.6f}, T: {checks}{rest}")
        reason = f", as {_REASONS[part.stopped_by]}" if part.stopped_by else ""
        print(
            f"Ended after {part.passes} epochs{reason}: {part.outcome}, by the {part.finished_by}"
        )
