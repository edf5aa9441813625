"""Refusing a number that would change on its way to a float, as 2**53 + 1 and one third do.

A float means the shortest decimal that it prints as, so a proof about the floats would then be a
proof about other data.
"""

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from . import _native
from ._types import Array, MatrixLike

#: Every whole number below this is a float.
_LONG = 2.0**53
#: NumPy's, pandas' and Polars' names for the types whose every value is a float.
_SAFE = re.compile(r"bool|float(16|32|64)|u?int(8|16|32)", re.IGNORECASE)


def require_same_table(given: MatrixLike, floats: Array, common_type: np.dtype[Any]) -> None:
    """Check the floats that were made of an array, a list of rows or a frame."""
    types = getattr(given, "dtypes", [getattr(given, "dtype", common_type)])
    names = {str(kind).lower() for kind in set(types)}
    if not hasattr(given, "dtypes") and not hasattr(given, "dtype"):
        # Among floats in a list, NumPy has already made floats of any integers.
        names.add("int")
    doubtful = [name for name in names if not _SAFE.match(name)]
    if all("int" in name for name in doubtful) and (not doubtful or are_short(floats)):
        return
    for column, values in enumerate(_columns(given)):
        require_same_numbers(values, floats[:, column], lambda row, at=column: (row, at))


def require_same_numbers(given: Array, floats: Array, place: Callable[..., Any]) -> None:
    """Check one list of floats. `place` turns a position in it into a row and a column."""
    if given.dtype.kind == "O":
        doubtful = np.array([type(value) is not float for value in given])
    elif given.dtype.kind != "f":
        if not floats.size or are_short(floats):
            return
        doubtful = np.abs(floats) >= _LONG
    elif given.itemsize > 8:
        doubtful = given != floats
    else:
        return
    for at in np.flatnonzero(doubtful & ~np.isnan(floats)):
        if not _means(number := float(floats[at]), given[at]):
            read = f"{Decimal(repr(number)):f}".removesuffix(".0")
            row, column = place(at)
            raise ValueError(_native.digits_lost(row, column, str(given[at]), read))


def _means(number: float, given: Any) -> bool:
    if isinstance(given, np.floating):
        return bool(given == number)
    if isinstance(given, int | np.integer):
        return abs(number) < _LONG or Decimal(repr(number)) == int(given)
    if isinstance(given, str | Decimal | Fraction):
        return Decimal(repr(number)) == (Decimal(given) if isinstance(given, str) else given)
    # Dates, and whatever else converts to a count of some unit.
    return abs(number) < _LONG


def are_short(floats: Array) -> bool:
    return bool(floats.min() > -_LONG and floats.max() < _LONG)


def _columns(table: MatrixLike) -> Any:
    """Return each column in a type of its own, since a common type is what rounds."""
    if hasattr(table, "iloc"):
        return (np.asarray(column) for _, column in table.items())
    if hasattr(table, "iter_columns"):
        return (np.array(column.to_list(), dtype=object) for column in table.iter_columns())
    if hasattr(table, "itercolumns"):
        return map(np.asarray, table.itercolumns())
    return np.asarray(table, dtype=None if hasattr(table, "dtype") else object).T
