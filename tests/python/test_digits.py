"""A number reaches the library as it was given, or is refused by its position."""

from decimal import Decimal
from fractions import Fraction

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from rosenblatt import Perceptron, check_separable

STAMP = 1_700_000_000_000_000_000
LABELS = [0, 0, 1]


def columns(last):
    return {"x": [0.5, 0.5, 0.5], "t": [0, STAMP, last]}


def rows(last, first=1):
    return [[first, stamp] for stamp in columns(last)["t"]]


FORMS = {
    "int64": lambda last: np.array(rows(last)),
    "int64 by columns": lambda last: np.array(rows(last), order="F"),
    "big-endian": lambda last: np.array(rows(last), ">i8"),
    "uint64": lambda last: np.array(rows(last), "u8"),
    "objects": lambda last: np.array(rows(last, 0.5), object),
    "list": rows,
    "list with floats": lambda last: rows(last, 0.5),
    "list of NumPy's numbers": lambda last: [[0.5, np.int64(t)] for t in columns(last)["t"]],
    "decimals": lambda last: [[Decimal("0.1"), Decimal(t)] for t in columns(last)["t"]],
    "fractions": lambda last: [[Fraction(1, 5), Fraction(t)] for t in columns(last)["t"]],
    "text": lambda last: np.array(rows(last)).astype(str).astype(object),
    "pandas": lambda last: pd.DataFrame(rows(last)),
    "pandas with floats": lambda last: pd.DataFrame(columns(last)),
    "pandas with uint64": lambda last: pd.DataFrame(rows(last)).astype({0: "u8"}),
    "pandas nullable": lambda last: pd.DataFrame(rows(last), dtype="Int64"),
    "pandas on Arrow": lambda last: pd.DataFrame(rows(last), dtype="int64[pyarrow]"),
    "pandas categories": lambda last: pd.DataFrame(columns(last)).astype({"t": "category"}),
    "pandas objects": lambda last: pd.DataFrame(columns(last), dtype=object),
    "polars": lambda last: pl.DataFrame(rows(last), orient="row"),
    "polars with floats": lambda last: pl.DataFrame(columns(last)),
    "polars Int128": lambda last: pl.DataFrame(columns(last)).cast({"t": pl.Int128}),
    "polars decimals": lambda last: pl.DataFrame(columns(last)).cast({"t": pl.Decimal(30, 0)}),
    "arrow": lambda last: pa.table(columns(last)),
    "csr": lambda last: sparse.csr_array(np.array(rows(last))),
    "coo of uint64": lambda last: sparse.coo_array(np.array(rows(last), "u8")),
    "dask array": lambda last: da.from_array(np.array(rows(last))),
    "dask frame": lambda last: dd.from_pandas(pd.DataFrame(columns(last)), npartitions=1),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_whole_number_that_a_float_would_change(form):
    kept, changed = FORMS[form](STAMP + 10**15), FORMS[form](STAMP + 1)
    model = Perceptron(max_iter=1).fit(kept, LABELS)
    calls = [model.fit, model.partial_fit, model.score, lambda X, _: np.asarray(model.predict(X))]
    if "dask" not in form:
        assert check_separable(kept, LABELS)
        calls += [check_separable, model.record]
    for call in calls:
        with pytest.raises(ValueError, match=rf"X\[2, 1\] is {STAMP + 1}, .* read as {STAMP}\."):
            call(changed, LABELS)


@pytest.mark.parametrize("form", [np.array, list, lambda X: np.array(X, object), sparse.csr_array])
def test_exactly_those_that_print_as_another_number_are_refused(form):
    random = np.random.default_rng(0)
    wholes = random.integers(2**52, 2**63, 60) >> random.integers(11, size=60)
    rounder = wholes - wholes % 10 ** random.integers(5, size=60)
    verdicts = set()
    for whole in [2**53, 2**53 + 1, 2**53 + 2, 2**60, 2**63 - 1, -(2**63), *rounder.tolist()]:
        survives = Fraction(repr(float(whole))) == whole
        verdicts.add(survives)
        if survives:
            assert check_separable(form([[0], [whole]]), [0, 1])
        else:
            with pytest.raises(ValueError, match=rf"X\[1, 0\] is {whole},"):
                check_separable(form([[0], [whole]]), [0, 1])
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    "value", [Fraction(1, 3), Decimal("0.1000000000000000001"), Decimal("1e-400"), 10**30 + 1]
)
def test_other_numbers_that_a_float_would_change(value):
    for X in [[0.1], [value]], pd.DataFrame({"a": [0.1, value]}, dtype=object):
        with pytest.raises(ValueError, match=r"X\[1, 0\] is .* more digits than a float"):
            check_separable(X, [0, 1])


@pytest.mark.skipif(np.finfo(np.longdouble).nmant <= 52, reason="a long double is a double here")
@pytest.mark.parametrize("form", [np.asarray, list, pd.DataFrame, sparse.csr_array])
def test_a_long_double_must_equal_a_float(form):
    X = np.array([[0.1], [1]], np.longdouble)
    assert check_separable(form(X), [0, 1])
    X[1] += 2.0**-60
    with pytest.raises(ValueError, match=r"X\[1, 0\] is 1.0000000000000000009, .* read as 1\."):
        check_separable(form(X), [0, 1])


def test_the_first_is_named_wherever_it_lies():
    X, y = np.ones((70_000, 3), np.int64), np.arange(70_000) % 2
    model = Perceptron(max_iter=1).fit(X, y)
    X[50_000, 2] = X[69_000, 0] = STAMP + 1
    for call in model.fit, model.score:
        with pytest.raises(ValueError, match=r"X\[50000, 2\]"):
            call(X, y)


def test_entries_that_add_up_to_a_long_number():
    X = sparse.csr_array(([STAMP, STAMP, 1], [0, 0, 0], [0, 1, 3]))
    with pytest.raises(ValueError, match=rf"X\[1, 0\] is {STAMP + 1}"):
        check_separable(X, [0, 1])


def test_a_number_past_every_float():
    with pytest.raises(ValueError, match="too large for a float"):
        check_separable([[0], [10**400]], [0, 1])


def test_nanosecond_dates_are_never_rounded():
    dates = np.array([STAMP, STAMP + 1], "M8[ns]")
    tables = [dates[:, None], [[0.5, date] for date in dates]]
    for frame in pd.DataFrame, pl.DataFrame:
        tables += [frame({"t": dates}), frame({"x": [0.5, 0.5], "t": dates})]
    for X in tables:
        with pytest.raises((TypeError, ValueError)):
            check_separable(X, [0, 1])


def test_long_labels_stay_apart():
    y = [2**63 + 1, 2**63, -1]
    assert Perceptron().fit(np.eye(3), y).predict(np.eye(3)).tolist() == y
