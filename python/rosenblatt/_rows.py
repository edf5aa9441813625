"""X as the native module takes it. The library checks that the values are finite."""

import sys
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_array, validate_data

from ._exact import require_same_numbers, require_same_table
from ._types import Array, Csr, MatrixLike, Rows, plain

_NATIVE_TYPES = frozenset(map(np.dtype, ["float64", "float32", "int64", "int32", "uint8"]))
_FLOATS = frozenset(map(np.dtype, ["float64", "float32"]))
_MOST_COLUMNS = 2**32 - 1


def is_dask(X: MatrixLike) -> bool:
    if isinstance(X, np.ndarray) or not hasattr(type(X), "__dask_graph__"):
        return False
    # An xarray has that method whatever holds its values.
    return "dask" in sys.modules and bool(sys.modules["dask"].is_dask_collection(X))


def as_rows(X: MatrixLike) -> Rows:
    """Return X as a matrix of numbers, without a copy unless its type needs one."""
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "fiub":
        return _dense(X, X)
    if sparse.issparse(X) and X.format == "csr" and X.dtype in _NATIVE_TYPES:
        if X.ndim == 2 and min(X.shape):
            return _compressed(X)
    elif is_pandas(X):
        kinds = set(X.dtypes.tolist())
        if X.size and all(isinstance(kind, np.dtype) and kind.kind in "fiub" for kind in kinds):
            array = X.to_numpy(np.result_type(*kinds))
            # Values that keep their type need no checking against the frame.
            return _dense(array, array if kinds <= _FLOATS else X)
    elif np.ma.is_masked(X):
        raise ValueError("Input X has masked values. Drop those rows, or fill them in.")
    try:
        array = check_array(X, accept_sparse="csr", ensure_all_finite=False, input_name="X")
        return _compressed(array) if sparse.issparse(array) else _dense(array, X)
    except OverflowError:
        raise ValueError("Input X contains a number too large for a float.") from None


def is_pandas(X: MatrixLike) -> bool:
    return isinstance(X, getattr(sys.modules.get("pandas"), "DataFrame", ()))


def _dense(array: Array, given: MatrixLike) -> Array:
    if array.dtype.kind in "mM":
        raise TypeError(f"X holds values of type {array.dtype}. Convert them to numbers first.")
    rows = array
    if array.dtype not in _NATIVE_TYPES or not array.flags.aligned:
        rows = array.astype(np.float32 if np.can_cast(array.dtype, np.float32) else np.float64)
    # The native module checks integers as it converts them.
    if rows is not given and rows.dtype.kind == "f":
        require_same_table(given, rows, array.dtype)
    return rows


def _compressed(X: Any) -> Csr:
    if X.shape[1] > _MOST_COLUMNS:
        raise ValueError(f"X has {X.shape[1]} columns, past the limit of {_MOST_COLUMNS}.")
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    stored = X.indptr[-1]
    indices, values = plain(X.indices[:stored]), plain(X.data[:stored], np.float64)
    require_same_numbers(
        X.data[:stored], values, lambda at: (X.indptr.searchsorted(at, "right") - 1, indices[at])
    )
    indices = indices.view(np.uint32) if indices.itemsize == 4 else indices.astype(np.uint32)
    return Csr(X.indptr.astype(np.uintp), indices, values, X.shape[1])


def check_features(estimator: Any, X: MatrixLike, columns: int, *, reset: bool) -> None:
    """Record the number and names of X's columns, or compare them with those recorded."""
    if is_dask(X):
        # scikit-learn reads a frame's names from its empty pandas model, and computes nothing.
        X = X._meta if hasattr(X, "columns") else np.empty((0, columns))
    # scikit-learn's own check takes longer than a small prediction, so it runs only when needed.
    known = getattr(estimator, "feature_names_in_", None)
    if known is None and _has_no_names(X):
        if reset:
            estimator.n_features_in_ = columns
        if getattr(estimator, "n_features_in_", columns) == columns:
            return
    elif known is not None and not reset and column_names(X) == list(known):
        return
    elif reset and is_pandas(X) and len(set(names := column_names(X))) == columns:
        estimator.n_features_in_ = columns
        estimator.feature_names_in_ = np.array(names, dtype=object)
        return
    validate_data(estimator, X, reset=reset, skip_check_array=True)


def column_names(X: MatrixLike) -> list[str]:
    """Return the names of X's columns, or nothing if it has only numbers for them."""
    names: list[str] = X.columns.tolist() if is_pandas(X) else list(getattr(X, "columns", ()))
    return names if all(issubclass(kind, str) for kind in set(map(type, names))) else []


def _has_no_names(X: MatrixLike) -> bool:
    if is_pandas(X):
        return bool(X.columns.dtype.kind == "i" and X.columns.is_unique)
    return isinstance(X, (np.ndarray, list)) or sparse.issparse(X)
