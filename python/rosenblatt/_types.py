"""The shapes of what passes between Python and the native module."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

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


class Csr(NamedTuple):
    """Compressed rows, with rising column indices in each."""

    starts: NDArray[np.uintp]
    indices: Codes
    values: Floats
    columns: int

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.starts) - 1, self.columns


Rows: TypeAlias = Array | Csr


class Data(NamedTuple):
    """Labelled rows that the library reads in place."""

    rows: Rows
    codes: Codes
    n_classes: int
    weights: Floats | None


class Weights(NamedTuple):
    """All that prediction needs."""

    coef: Floats
    intercept: Floats
    settings: Settings
