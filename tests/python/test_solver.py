"""The default fit, the soft margin, and proofs on wide data, in memory and on Dask."""

import pickle
from fractions import Fraction

import dask.array as da
import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

from rosenblatt import Perceptron, SoftMargin, check_separable


def noisy(rows, columns, classes=2):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, columns)).round(2)
    return X, (X[:, :classes] + 2 * random.normal(size=(rows, classes))).argmax(axis=1)


def in_blocks(X, y):
    return da.from_array(X, (len(X) // 3 + 1, -1)), da.from_array(y, len(X) // 3 + 1)


def assert_exact(witness, X, is_positive):
    assert len(witness.rows) <= X.shape[1] + 2
    signed = np.where(is_positive[witness.rows], 1, -1) * np.array(witness.fractions)
    rows = [[1, *map(Fraction, map(repr, row))] for row in X[witness.rows].tolist()]
    assert not np.any(signed @ np.array(rows, dtype=object))


def test_the_exact_witness_is_worked_out_from_the_rows_as_they_were():
    X, y = noisy(300, 20, 3)
    changed, weights = X.copy(), np.arange(300) % 7 > 0
    model = Perceptron().fit(changed, y, sample_weight=weights)
    changed[:] = 0
    for label, part in enumerate(model.parts_):
        assert not part.witness.bound.multipliers
        assert_exact(part.witness, X, y == label)
        assert weights[part.witness.rows].all()


def test_a_pickle_holds_the_exact_witness():
    X, y = noisy(200, 20)
    assert_exact(pickle.loads(pickle.dumps(check_separable(X, y))).witness, X, y == 1)
    assert check_separable(X, y, proof="exact").witness.bound is None
    with pytest.raises(ValueError, match="only a bound"):
        _ = check_separable(X, y, proof="quick").witness.fractions


def test_a_verdict_says_what_separable_is_worth():
    X, y = noisy(30, 40)
    assert (check_separable(X, y).chance, check_separable(X, y).lone_feature) == (1, None)
    X, y = noisy(300, 12)
    X[:, 7] = y
    assert (check_separable(X, y).chance, check_separable(X, y).lone_feature) == (None, 7)


def test_the_soft_margin_predicts_well():
    X, y = load_breast_cancer(return_X_y=True)
    model = SoftMargin().fit(X[::2], y[::2])
    assert (model.scaled_, model.witness_) == (True, None)
    assert model.score(X[1::2], y[1::2]) > 0.95


def test_dask_gives_the_answer_that_memory_does():
    X, y = noisy(400, 25)
    spread, local = Perceptron().fit(*in_blocks(X, y)), Perceptron().fit(X, y)
    assert spread.outcome_ == local.outcome_ == "not_separable"
    np.testing.assert_allclose(spread.coef_, local.coef_, atol=0.005)
    assert_exact(spread.witness_, X, y == 1)
    # No one of these blocks holds a witness.
    assert_exact(check_separable(*in_blocks(X[:90], y[:90])).witness, X, y == 1)
    assert check_separable(*in_blocks(X[:30], y[:30]))
