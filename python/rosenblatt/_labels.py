"""Labels as class numbers, and the weights of classes and of rows."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.validation import column_or_1d

from . import _native
from ._types import Array, Codes, ColumnLike, Floats, plain


def as_labels(y: ColumnLike) -> Array:
    if y is None:
        raise ValueError("This requires y to be passed, but the target y is None.")
    if np.ma.is_masked(y):
        raise ValueError("Input y has masked labels. Drop those rows.")
    # scikit-learn's conversion would turn pandas' nullable integers and booleans into floats.
    labels: Array = np.asarray(y) if getattr(y, "ndim", 1) == 1 else y
    if getattr(labels, "ndim", 0) != 1:
        labels = column_or_1d(y, warn=True)
    if isinstance(y, list | tuple) and labels.dtype.kind in "Uf":
        # Among strings NumPy spells a missing label "nan", and among floats it rounds a long one.
        as_given = np.array(y, dtype=object).ravel()
        if as_given.tolist() != labels.tolist():
            return as_given
    return labels


def encode(labels: Array, classes: Array | None = None) -> tuple[Array, Codes]:
    """Return the sorted classes, which are found unless given, and each label's place in them."""
    if labels.dtype.hasobject:
        labels = plain(labels, object)
        firsts, codes = _native.group_objects(labels)
    else:
        labels = plain(labels)
        firsts, codes = _native.group_bytes(labels.view(np.uint8), labels.itemsize)
    distinct = labels[firsts]
    if classes is None:
        classes = sorted_classes(distinct)
    places = {label: place for place, label in enumerate(classes)}
    try:
        _native.renumber(codes, [places[label] for label in distinct])
    except KeyError as error:
        raise ValueError(
            f"y has the label {error.args[0]}, which is not among {classes}."
        ) from None
    return classes, codes


def sorted_classes(labels: Array) -> Array:
    """Return the distinct labels in order, having checked that they can be classes."""
    if labels.dtype.kind not in "iubSU":
        for label in labels:
            _check_label(label)
    try:
        return np.unique(labels)
    except TypeError as error:
        raise TypeError(
            f"The labels in y cannot be sorted ({error}). Make them all strings or all numbers."
        ) from None


def _check_label(label: Any) -> None:
    # NaN and NaT differ from themselves, and pandas' NA cannot say.
    if label is None or str(label == label) != "True":
        raise ValueError(f"Input y contains NaN or a missing label ({label}). Drop those rows.")
    if isinstance(label, complex | np.complexfloating):
        raise ValueError("Complex data not supported: y must hold class labels.")
    if isinstance(label, float | np.floating):
        if np.isinf(label):
            raise ValueError("Input y contains infinity, which cannot be a class label.")
        if label % 1:
            raise ValueError(
                f"Unknown label type: continuous. y holds {label}, but a classifier needs "
                "classes: whole numbers or strings."
            )


def tally(predicted: Array, y: ColumnLike, sample_weight: ColumnLike) -> Floats:
    """Return the weight of the rows whose label is predicted, and that of all the rows."""
    labels = as_labels(y)
    require_length("y", len(labels), len(predicted))
    ours, theirs = predicted[0], encode(labels)[0][0]
    if isinstance(ours, str) != isinstance(theirs, str):
        raise ValueError(f"y has labels such as {theirs!r}, but the classes are such as {ours!r}.")
    right, weights = predicted == labels, as_sample_weights(sample_weight, len(labels))
    if weights is None:
        return np.array([np.count_nonzero(right), len(right)], dtype=np.float64)
    return np.array([weights[right].sum(), weights.sum()])


def require_two(classes: Array) -> None:
    if len(classes) < 2:
        raise ValueError(
            f"The number of classes has to be greater than one; got {len(classes)} class: {classes}"
        )


def require_length(name: str, length: int, rows: int) -> None:
    if length != rows:
        raise ValueError(
            "Found input variables with inconsistent numbers of samples: "
            f"X has {rows} rows, but {name} has {length}."
        )


def as_sample_weights(sample_weight: ColumnLike, rows: int) -> Floats | None:
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.ndim > 1:
        raise ValueError(
            f"Sample weights must be 1D array or scalar, not of shape {weights.shape}."
        )
    weights = np.full(rows, weights) if weights.ndim == 0 else plain(weights)
    require_length("sample_weight", len(weights), rows)
    return _checked("sample_weight", weights)


def class_weights(class_weight: Any, classes: Array, count: Callable[[], Array]) -> Floats:
    """Return each class's weight. `count` tells how many rows each has."""
    if isinstance(class_weight, Mapping):
        weights = compute_class_weight(dict(class_weight), classes=classes, y=classes)
        return _checked("class_weight", weights)
    if isinstance(class_weight, str) and class_weight == "balanced":
        return np.array(_native.balanced(count().tolist()))
    raise ValueError(
        f"class_weight is {class_weight!r}, but it must be None, 'balanced' or a dict of weights"
    )


def _checked(name: str, weights: Floats) -> Floats:
    legal = np.isfinite(weights) & (weights >= 0)
    if not legal.all():
        bad = weights[~legal][0]
        raise ValueError(f"{name} holds {bad}, but weights must be finite and not negative.")
    return weights
