"""The shapes of what passes between Python and the native module."""

from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int64]
Codes: TypeAlias = NDArray[np.uint32]
#: An array, a list of rows, a pandas or Polars frame, a SciPy sparse matrix or a Dask array.
MatrixLike: TypeAlias = Any
#: One value for each row: an array, a list, a series or a Dask array.
ColumnLike: TypeAlias = Any
#: Parameters under the estimator's names.
Settings: TypeAlias = dict[str, Any]
#: The results of a run, under the names of the estimator's attributes.
Fitted: TypeAlias = dict[str, Any]
#: What a student would write out, by name: matrices, vectors and numbers.
Working: TypeAlias = dict[str, Any]


def plain(values: Any, dtype: DTypeLike | None = None) -> Array:
    """Return an array that Rust can read as a slice, which is `values` itself if possible."""
    array = np.ascontiguousarray(values, dtype=dtype)
    return array if array.flags.aligned else array.copy()


def _realigned(kind: type, *fields: Any) -> Any:
    """Rebuild a tuple whose arrays may lie anywhere in a message from another process."""
    return kind(*(plain(field) if isinstance(field, np.ndarray) else field for field in fields))


class Csr(NamedTuple):
    """Compressed rows, with rising column indices in each."""

    starts: NDArray[np.uintp]
    indices: Codes
    values: Floats
    columns: int

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.starts) - 1, self.columns

    def __reduce__(self) -> tuple[Any, ...]:
        return _realigned, (type(self), *self)


Rows: TypeAlias = Array | Csr


class Data(NamedTuple):
    """Labelled rows that the library reads in place."""

    rows: Rows
    codes: Codes
    n_classes: int
    weights: Floats | None

    def __reduce__(self) -> tuple[Any, ...]:
        return _realigned, (type(self), *self)


class Weights(NamedTuple):
    """All that prediction needs."""

    coef: Floats
    intercept: Floats
    settings: Settings
    #: In the dual form, the rows that `coef` weighs.
    support: Rows | None = None

    @classmethod
    def of(cls, coef: Any, intercept: Any, settings: Settings) -> Self:
        """Take `coef_` and `intercept_`, which a user may have assigned, as arrays of floats."""
        coef = coef.toarray() if hasattr(coef, "toarray") else coef
        coef, intercept = plain(coef, np.float64), plain(intercept, np.float64)
        coef = coef[None] if coef.ndim == 1 else coef
        if len(coef) > 1 and intercept.shape == (1,):
            intercept = intercept.repeat(len(coef))
        if coef.ndim != 2 or intercept.shape != coef.shape[:1]:
            raise ValueError(
                f"coef_ has shape {coef.shape} and intercept_ {intercept.shape}, but they need a "
                "row and a number for each line."
            )
        return cls(coef, intercept, settings)

    def __reduce__(self) -> tuple[Any, ...]:
        return _realigned, (type(self), *self)
