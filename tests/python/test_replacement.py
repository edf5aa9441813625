"""A script for scikit-learn's perceptron runs with only the import changed."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn import datasets, linear_model
from sklearn.exceptions import ConvergenceWarning

from rosenblatt import Perceptron

DIGITS = datasets.load_digits(return_X_y=True)
SETS = {
    "iris": datasets.load_iris(return_X_y=True),
    "cancer": datasets.load_breast_cancer(return_X_y=True),
    "digits": (DIGITS[0][:500], DIGITS[1][:500]),
    # Scores that are 0 but for rounding are common here.
    "bits": (1.0 * (DIGITS[0][:400, 20:32] > 7), DIGITS[1][:400] % 2),
}
PENALTIES = [
    {},
    {"penalty": "l2"},
    {"penalty": "l1"},
    {"penalty": "elasticnet"},
    {"penalty": "l1", "alpha": 0.1, "eta0": 0.3},
    {"penalty": "l2", "alpha": 1.0},
    {"penalty": "elasticnet", "alpha": 0.02, "l1_ratio": 0.6, "fit_intercept": False},
]
STOPS = [
    {"tol": 1e-3},
    {"tol": 0.0, "n_iter_no_change": 2, "max_iter": 30},
    {"tol": 1e-3, "early_stopping": True},
    {"tol": 0.01, "early_stopping": True, "validation_fraction": 0.25, "random_state": 42},
]


def both(**parameters):
    return Perceptron(**parameters), linear_model.Perceptron(shuffle=False, **parameters)


def test_the_installed_tests_of_scikit_learn_pass(tmp_path):
    source = Path(importlib.util.find_spec("sklearn.linear_model.tests.test_perceptron").origin)
    theirs, text = "from sklearn.linear_model import Perceptron", source.read_text("utf-8")
    assert theirs in text
    changed = tmp_path / "test_perceptron.py"
    changed.write_text(text.replace(theirs, "from rosenblatt import Perceptron"), "utf-8")
    subprocess.run([sys.executable, "-m", "pytest", "-q", changed], cwd=tmp_path, check=True)


def test_every_parameter_of_theirs_is_taken():
    theirs = linear_model.Perceptron().get_params()
    assert Perceptron(**theirs).fit(*SETS["digits"]).score(*SETS["digits"]) > 0.9


@pytest.mark.parametrize("stop", STOPS, ids=str)
@pytest.mark.parametrize("penalty", PENALTIES, ids=str)
@pytest.mark.parametrize("name", SETS)
def test_equal_weights_and_passes(name, penalty, stop, assert_same_weights):
    X, y = SETS[name]
    ours, theirs = (model.fit(X, y) for model in both(**penalty, **stop))
    assert_same_weights(ours, theirs)
    assert (ours.n_iter_, ours.t_) == (theirs.n_iter_, theirs.t_)
    assert ours.n_errors_ == np.count_nonzero(ours.predict(X) != y)


@pytest.mark.parametrize("stop", STOPS[::2], ids=str)
@pytest.mark.parametrize("penalty", PENALTIES[:4], ids=str)
@pytest.mark.parametrize("name", ["cancer", "digits"])
def test_equal_weights_with_weighted_rows_and_a_warm_start(
    name, penalty, stop, assert_same_weights
):
    X, y = SETS[name]
    models = both(class_weight={0: 4, 1: 0.5}, warm_start=True, **penalty, **stop)
    for rows in slice(None), slice(None, None, -1):
        weights = 1 + np.arange(len(y)) % 3
        assert_same_weights(*(it.fit(X[rows], y[rows], sample_weight=weights) for it in models))


@pytest.mark.parametrize("penalty", PENALTIES, ids=str)
def test_equal_weights_batch_by_batch(penalty, assert_same_weights):
    (X, y), (ours, theirs) = SETS["iris"], both(tol=1e-3, **penalty)
    for first in range(5):
        for model in ours, theirs:
            model.partial_fit(X[first::5], y[first::5], classes=[0, 1, 2])
    assert_same_weights(ours, theirs)
    assert ours.t_ == theirs.t_


@pytest.mark.parametrize("early_stopping", [False, True])
@pytest.mark.parametrize("penalty", ["l1", "l2", "elasticnet"])
def test_sparse_rows_give_the_model_of_the_dense_ones(penalty, early_stopping):
    X = sparse.random_array((300, 400), density=0.05, format="csr", random_state=0)
    model = Perceptron(penalty=penalty, alpha=0.003, early_stopping=early_stopping, margin=0.011)
    y = np.arange(300) % 3
    dense = model.fit(X.toarray(), y).coef_
    np.testing.assert_allclose(model.fit(X, y).coef_, dense, atol=1e-9)


def test_a_run_says_why_it_stopped(square, xor):
    for data, outcome in (square, "separated"), (xor, "fitted"):
        model = Perceptron(tol=1e-3).fit(*data)
        assert (model.outcome_, model.parts_[0].stopped_by) == (outcome, "loss")
    assert Perceptron(early_stopping=True).fit(*SETS["cancer"]).parts_[0].stopped_by == "validation"
    with pytest.warns(ConvergenceWarning, match="died away. Set min_step"):
        Perceptron(init=[-5, -2, 0], decay="exp", max_iter=10**9).fit(*square)
    with pytest.warns(ConvergenceWarning, match="Raise max_iter"):
        Perceptron(tol=1e-3, max_iter=2).fit(*xor)


@pytest.mark.parametrize("parameters", [{}, {"penalty": "l2"}], ids=str)
def test_verbose_prints_their_lines(parameters, capsys):
    lines = []
    for model in both(verbose=1, tol=1e-3, **parameters):
        model.fit(*SETS["bits"])
        printed = capsys.readouterr().out.splitlines()
        lines.append([line for line in printed if line.startswith(("-- Epoch", "Norm"))])
    assert lines[0] == lines[1] != []


def test_sparsify_and_densify(assert_same_weights):
    X, y = SETS["digits"]
    model, dense = (Perceptron(penalty="l1", alpha=0.01).fit(X, y) for _ in range(2))
    assert sparse.issparse(model.sparsify().coef_)
    np.testing.assert_array_equal(model.decision_function(X), dense.decision_function(X))
    assert_same_weights(model.densify(), dense)
    assert_same_weights(model.sparsify().partial_fit(X, y), dense.partial_fit(X, y))
