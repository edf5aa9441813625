"""A long pandas frame is read column by column, with the results of its array."""

import numpy as np
import pandas as pd
import pytest

from rosenblatt import Perceptron

ROWS = 2100


def frame_of(X, types):
    columns = zip(X.T, np.resize(types, X.shape[1]), strict=True)
    return pd.DataFrame({f"x{at}": it.astype(kind) for at, (it, kind) in enumerate(columns)})


@pytest.mark.parametrize("types", [["f8"], ["f4"], ["i8", "f8", "i4", "?", "f4", "i1"]], ids=str)
@pytest.mark.parametrize(("columns", "classes"), [(1, 2), (11, 2), (16, 3), (6, 10)])
def test_a_frame_gives_the_results_of_its_array(columns, classes, types, grid, assert_same_weights):
    X, y = grid(ROWS, columns, classes)
    frame = frame_of(X, types)
    X = frame.to_numpy(float)
    ours, plain = (Perceptron(max_iter=2).fit(rows, y) for rows in (frame, X))
    assert_same_weights(ours, plain)
    assert ours.feature_names_in_.tolist() == frame.columns.tolist()
    np.testing.assert_array_equal(ours.predict(frame), plain.predict(X))
    np.testing.assert_array_equal(ours.decision_function(frame), plain.decision_function(X))


def test_a_tie_is_settled_as_by_hand():
    frame = frame_of(np.resize([[1.0, 1], [2, 1], [0, 0]], (ROWS, 2)), ["f8"])
    model = Perceptron(max_iter=1).fit(frame, np.arange(ROWS) % 2)
    model.coef_, model.intercept_ = np.array([[0.1, 0.2]]), np.array([-0.3])
    np.testing.assert_array_equal(model.predict(frame), np.resize([0, 1, 0], ROWS))


@pytest.mark.parametrize(("column", "value"), [(0, np.nan), (0, np.inf), (1, 2**53 + 1)])
def test_a_bad_value_is_refused_with_its_place(column, value, grid):
    X, y = grid(ROWS, 2)
    frame = frame_of(X, ["f8", "i8"])
    model = Perceptron(max_iter=1).fit(frame, y)
    frame.iloc[1500, column] = value
    for call in model.predict, lambda rows: model.fit(rows, y):
        with pytest.raises(ValueError, match=rf"X\[1500, {column}\]"):
            call(frame)
