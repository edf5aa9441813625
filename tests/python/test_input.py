"""Every form of the same data gives the same model, and bad data a clear error."""

import tracemalloc
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from rosenblatt import Perceptron, check_separable


def unaligned(X):
    return np.frombuffer(b"\0" + X.tobytes(), offset=1).reshape(X.shape)


def field_of_records(X):
    records = np.zeros(X.shape, dtype=[("x", "f8"), ("flag", "u1")])
    records["x"] = X
    return records["x"]


def untidy_csr(X):
    """Each value is stored as two halves, and the columns fall."""
    rows, columns = X.shape
    indices = np.tile(np.arange(columns)[::-1], 2 * rows)
    values = np.tile(X[:, ::-1] / 2, 2).ravel()
    return sparse.csr_array((values, indices, np.arange(rows + 1) * 2 * columns), shape=X.shape)


def mixed_frame(X):
    return pd.DataFrame(X).astype({0: "int8", 1: "Int64", 2: "Float32"})


TYPES = ["f4", "f2", "g", ">f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "O"]
FORMS = {
    **{f"type {name}": lambda X, name=name: X.astype(name) for name in TYPES},
    **{f"fortran {name}": lambda X, name=name: X.astype(name, "F") for name in TYPES},
    "every other column": lambda X: X.repeat(2, axis=1)[:, ::2],
    "every other row": lambda X: X.repeat(2, axis=0)[::2],
    "backwards": lambda X: X[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": unaligned,
    "field of records": field_of_records,
    "list": np.ndarray.tolist,
    "pandas": pd.DataFrame,
    "pandas of mixed types": mixed_frame,
    "pandas of mixed NumPy types": lambda X: pd.DataFrame(X).astype({0: "int8", 1: "float32"}),
    "polars": pl.DataFrame,
    "csr": sparse.csr_array,
    "csr matrix": sparse.csr_matrix,
    "csr of float32": lambda X: sparse.csr_array(X.astype("f4")),
    "untidy csr": untidy_csr,
    "csc": sparse.csc_array,
    "coo": sparse.coo_array,
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_x(form, grid, assert_same_weights):
    X, y = grid(rows=1100, columns=70, classes=3)
    X = np.abs(X)
    given = FORMS[form](X)
    model, plain = Perceptron(max_iter=2).fit(given, y), Perceptron(max_iter=2).fit(X, y)
    assert_same_weights(model, plain)
    np.testing.assert_array_equal(model.decision_function(given), plain.decision_function(X))
    np.testing.assert_array_equal(model.predict(given), plain.predict(X))


def test_booleans(xor):
    X, y = xor
    assert Perceptron(degree=2).fit(X > 0, y > 0).score(X > 0, y > 0) == 1


@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_a_read_only_memory_map_is_read_in_place(dtype, grid, tmp_path):
    X, y = grid(rows=4000, columns=200)
    np.save(tmp_path / "X.npy", X.astype(dtype))
    mapped = np.load(tmp_path / "X.npy", mmap_mode="r")
    tracemalloc.start()
    Perceptron(max_iter=1).fit(mapped, y).predict(mapped)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < mapped.nbytes / 10


def test_the_callers_arrays_are_unchanged(grid):
    X, y = grid()
    csr, coef, weights = untidy_csr(X), np.ones((1, 6)), np.arange(200.0)
    arrays = [X, y, csr.data, csr.indices, coef, weights]
    before = [array.copy() for array in arrays]
    for rows in X, csr:
        model = Perceptron(max_iter=2, standardize=True, class_weight="balanced")
        model.fit(rows, y, coef, sample_weight=weights).predict(rows)
    for array, original in zip(arrays, before, strict=True):
        np.testing.assert_array_equal(array, original)


def test_a_few_very_wide_sparse_rows():
    X = sparse.random_array((40, 100_000), density=1e-4, format="csr", rng=0).ceil()
    model = Perceptron(max_iter=5).fit(X, np.arange(40) % 3)
    expected = X @ model.coef_.T + model.intercept_
    np.testing.assert_array_equal(model.decision_function(X), expected)
    X.data[-1] = np.nan
    with pytest.raises(ValueError, match=rf"X\[39, {X.indices[-1]}\]"):
        model.predict(X)


@pytest.mark.parametrize(
    "y",
    [
        ["pear", "pear", "apple", "apple"],
        ["是", "是", "否", "否"],
        np.array([b"b", b"b", b"a", b"a"]),
        [True, True, False, False],
        [1.0, 1.0, 0.0, -0.0],
        [2**62 + 1, 2**62 + 1, 2**62, 2**62],
        np.array([7, 7, -7, -7], dtype=">i2"),
        np.array([5, 0, 5, 0, 3, 0, 3, 0])[::2],
        np.array([1000, 1000, 3, 3], dtype=object),
        np.array(["2020", "2020", "1958", "1958"], dtype="M8[ns]"),
        np.array(["b", "b", "a", "a"], dtype=np.dtypes.StringDType()),
        pd.Series(["b", "b", "a", "a"], index=[3, 2, 1, 0]),
        pd.Series(["b", "b", "a", "a"], dtype="category"),
        pd.Series([2, 2, 1, 1], dtype="Int64"),
        pl.Series(["b", "b", "a", "a"]),
        pd.cut([9, 8, 1, 2], 2),
        pd.Series(pd.to_datetime(["2020", "2020", "1958", "1958"], utc=True)),
        pd.Series([True, True, False, False], dtype="boolean"),
        [date(2020, 1, 1), date(2020, 1, 1), date(1958, 1, 1), date(1958, 1, 1)],
        np.array([9, 9, 1, 1], dtype="m8[s]"),
    ],
    ids=lambda y: f"{type(y).__name__} of {np.asarray(y).dtype}",
)
def test_forms_of_y(y, square, assert_same_weights):
    model = Perceptron().fit(square[0], y)
    assert_same_weights(model, Perceptron().fit(*square))
    assert model.predict(square[0]).tolist() == np.asarray(y).tolist()
    assert model.score(square[0], y) == 1
    assert model.score(square[0][[0, 1, 2, 0]], y, sample_weight=[1, 1, 1, 2]) == 0.6
    assert model.partial_fit(square[0], y, classes=y).outcome_ == "separated"


def test_dates_in_other_units_are_the_same_labels(square):
    years = np.array(["2020", "2020", "1958", "1958"], dtype="M8[D]")
    model = Perceptron().fit(square[0], years)
    assert model.partial_fit(square[0], years.astype("M8[ns]")).score(square[0], years) == 1


def test_scoring_labels_that_are_no_class(square):
    X, y = square
    model = Perceptron().fit(X, y)
    assert model.score(X, [1, 7, 7, 7]) == 0.25
    for labels, message in [(y.astype(str), "classes are such as"), (y / 3, "continuous")]:
        with pytest.raises(ValueError, match=message):
            model.score(X, labels)
    with pytest.raises(ValueError, match="nothing to score"):
        model.score(X, y, sample_weight=0)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_feature_names(frame, square):
    X, y = square
    model = Perceptron().fit(frame({"长": X[:, 0], "宽": X[:, 1]}), y)
    assert model.feature_names_in_.tolist() == ["长", "宽"]
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame({"宽": X[:, 1], "长": X[:, 0]}))
    with pytest.warns(UserWarning, match="does not have valid feature names"):
        model.predict(X)
    assert not hasattr(model.fit(X, y), "feature_names_in_")


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, sparse.csr_array, pd.DataFrame])
@pytest.mark.parametrize(("value", "word"), [(np.nan, "NaN"), (-np.inf, "infinity")])
def test_a_value_that_is_not_finite_is_located(form, value, word, grid):
    X, y = grid(rows=9000)
    model = Perceptron(max_iter=1).fit(X, y)
    X[8500, 4] = value
    for call in model.fit, check_separable, model.score:
        with pytest.raises(ValueError, match=rf"contains {word} at X\[8500, 4\]"):
            call(form(X), y)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([1, 2], [0, 1], "Expected 2D array"),
        (np.empty((0, 2)), [], "0 sample"),
        ([["a"], ["b"]], [0, 1], "strings"),
        (np.array([[1j], [2]]), [0, 1], "Complex"),
        (np.ma.masked_equal([[1], [2]], 2), [0, 1], "masked"),
        (pd.DataFrame({"a": [1, None]}, dtype="Int64"), [0, 1], "NaN"),
        ([[1], [2]], [0, 1, 1], "X has 2 rows, but y has 3"),
        ([[1], [2]], [1, 1], "1 class"),
        ([[1], [2]], [0.5, 1.5], "continuous"),
        ([[1], [2]], [0, np.nan], "missing label"),
        ([[1], [2]], ["a", None], "missing label"),
        ([[1], [2]], ["a", np.nan], "missing label"),
        ([[1], [2]], pd.Series(["a", None], dtype="string"), "missing label"),
        ([[1], [2]], [[0, 1], [1, 0]], "1d array"),
    ],
)
def test_bad_data(X, y, message):
    for call in Perceptron().fit, check_separable:
        with pytest.raises(ValueError, match=message):
            call(X, y)


def test_labels_that_cannot_be_sorted():
    with pytest.raises(TypeError, match="all strings or all numbers"):
        Perceptron().fit([[1], [2]], np.array(["a", 1], dtype=object))


@pytest.mark.parametrize("weights", [[1, 1, 1, -1], [1, 1, 1, np.nan], [0, 0, 0, 0], [1, 1]])
def test_bad_sample_weights(weights, square):
    with pytest.raises(ValueError, match=r"[Ss]ample.weight"):
        Perceptron().fit(*square, sample_weight=weights)
