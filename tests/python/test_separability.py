"""Verdicts, with their proofs checked in exact fractions."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn import datasets

from rosenblatt import check_separable


def exactly(values):
    return np.vectorize(lambda value: Fraction(str(value)), otypes=[object])(values)


def assert_proved(verdict, X, positive, fit_intercept=True):
    signs = np.where(positive, 1, -1)[:, None]
    samples = exactly(np.column_stack([np.full(len(X), int(fit_intercept)), X])) * signs
    if verdict:
        assert (samples @ exactly(verdict.exact) > 0).all()
        assert [verdict.intercept, *verdict.coef] == [float(weight) for weight in verdict.exact]
    else:
        witness = verdict.witness
        assert min(witness.fractions) > 0
        assert not (np.array(witness.fractions) @ samples[witness.rows]).any()
        assert [float(weight) for weight in witness.fractions] == witness.weights.tolist()


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_every_verdict_is_proved(fit_intercept, grid):
    answers = set()
    for seed in range(30):
        X, y = grid(rows=14, columns=3, noise=0.3, seed=seed)
        verdict = check_separable(X / 10, y, fit_intercept=fit_intercept)
        assert_proved(verdict, X / 10, y == 1, fit_intercept)
        answers.add(verdict.separable)
    assert answers == {True, False}


def test_xor(xor):
    verdict = check_separable(*xor)
    assert (verdict.separable, verdict.coef) == (False, None)
    assert verdict.witness.point.tolist() == [0.5, 0.5]
    assert check_separable(*xor, degree=2).coef.shape == (5,)


def test_each_class_has_its_own_verdict():
    iris = datasets.load_iris()
    y = iris.target_names[iris.target]
    verdict = check_separable(iris.data, y)
    assert [bool(each) for each in verdict.per_class.values()] == [True, False, False]
    assert verdict.witness is verdict.per_class["versicolor"].witness
    for label, each in verdict.per_class.items():
        assert_proved(each, iris.data, y == label)

    X, y = datasets.load_wine(return_X_y=True)
    verdict = check_separable(X, y)
    np.testing.assert_array_equal((X @ verdict.coef.T + verdict.intercept).argmax(axis=1), y)


def test_the_widest_line(square):
    verdict = check_separable(*square, widest=True)
    assert verdict.widest.margin == pytest.approx(0.5)
    assert [verdict.intercept, *verdict.coef] == pytest.approx([1, -2, 0])
