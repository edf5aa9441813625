"""Each option reaches the library, and each result comes back."""

import doctest
from fractions import Fraction

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import PolynomialFeatures

import rosenblatt
from rosenblatt import Perceptron


def weights(model):
    return [*model.intercept_, *model.coef_[0]]


@pytest.mark.parametrize(
    ("parameters", "updates"),
    [
        ({}, 87_776),
        ({"eta0": 0.1}, 87_776),
        ({"eta0": 0.1, "arithmetic": "float"}, 87_871),
        ({"eta0": (100, 1, 1)}, 1103),
        ({"rule": "batch"}, 121_375),
        ({"standardize": True}, 7),
    ],
    ids=str,
)
def test_the_lab_study_on_fruit(parameters, updates, fruit):
    model = Perceptron(**parameters).fit(*fruit)
    assert (model.n_updates_, model.score(*fruit)) == (updates, 1.0)
    assert (model.outcome_, model.finished_by_, model.witness_) == ("separated", "perceptron", None)


def test_the_hand_calculation(square):
    model = Perceptron(rule="batch", init=[-1, -2, 0], eta0=0.2).fit(*square)
    assert (weights(model), model.n_updates_, model.arithmetic_) == ([0.2, -2, 0.4], 4, "exact")
    assert (model.n_iter_, model.n_checks_) == (5, 20)
    decay = {"decay": "exp", "eta0": 10, "decay_rate": 1, "min_step": 0.1}
    model = Perceptron(rule="batch", **decay).fit(*square, [-2, 0], -5)
    assert (model.n_updates_, model.arithmetic_) == (3, "float")


@pytest.mark.parametrize(
    "parameters",
    [
        {"order": "reverse"},
        {"order": "shuffle-once"},
        {"shuffle": True},
        {"restart": True},
        {"ties": "negative"},
        {"margin": 50},
        {"decay": "inverse"},
        {"max_updates": 5},
        {"keep": "best"},
        {"keep": "average"},
        {"multiclass": "top"},
        {"multiclass": "rivals"},
        {"multiclass": "all"},
    ],
    ids=str,
)
def test_an_option_changes_the_run(parameters, grid):
    X, y = grid(classes=3)
    plain, changed = Perceptron(max_iter=3), Perceptron(max_iter=3, **parameters)
    assert not np.array_equal(changed.fit(X, y).coef_, plain.fit(X, y).coef_)
    assert changed.n_errors_ == np.count_nonzero(changed.predict(X) != y)


def test_seeds(grid):
    def coef(seed):
        return Perceptron(shuffle=True, max_iter=2, random_state=seed).fit(*grid()).coef_.tolist()

    assert coef(1) == coef(np.int64(1)) != coef(2)
    assert coef(np.random.RandomState(3)) == coef(np.random.RandomState(3)) != coef(None)


def test_degree_is_polynomial_features(grid, assert_same_weights):
    X, y = grid(columns=3)
    expanded = PolynomialFeatures(3, include_bias=False).fit_transform(X)
    ours, plain = Perceptron(degree=3, max_iter=4), Perceptron(max_iter=4)
    assert_same_weights(ours.fit(X, y), plain.fit(expanded, y))
    np.testing.assert_array_equal(ours.decision_function(X), plain.decision_function(expanded))
    assert_same_weights(ours.partial_fit(X, y), plain.partial_fit(expanded, y))


@pytest.mark.filterwarnings("error")
def test_only_a_limit_warns(xor, square):
    model = Perceptron().fit(*xor)
    assert (model.outcome_, model.finished_by_) == ("not_separable", "solver")
    assert model.witness_.fractions == (Fraction(1, 2),) * 4
    assert Perceptron(max_iter=99).fit(*square).outcome_ == "separated"
    assert Perceptron().partial_fit(*xor, classes=[-1, 1]).outcome_ == "limit"
    with pytest.warns(ConvergenceWarning, match="after 9 passes") as caught:
        assert Perceptron(max_iter=9).fit(*xor).outcome_ == "limit"
    assert caught[0].filename == __file__


def test_rows_of_no_weight_keep_the_callers_numbers():
    X = [[7, 7], [0, 0], [1, 1], [7, 7], [1, 0], [0, 1]]
    model = Perceptron(trace=True).fit(X, [0, 1, 1, 1, 0, 0], sample_weight=[0, 1, 1, 0, 1, 1])
    assert model.witness_.rows.tolist() == [1, 2, 4, 5]
    assert set(model.trace_.row) == {-1, 1, 2, 4, 5}


def test_the_trace_is_the_textbooks_table():
    model = Perceptron(trace=True, restart=True).fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    trace = model.trace_
    assert trace.row.tolist() == [-1, 0, 2, 2, 2, 0, 2, 2]
    assert trace.updates.tolist() == list(range(8))
    assert trace.step.ravel().tolist() == [0] + [1] * 7
    assert trace.weights[:3].tolist() == [[0, 0, 0], [1, 3, 3], [0, 2, 2]]
    assert trace.weights[-1].tolist() == weights(model)


@pytest.mark.parametrize("class_weight", [None, {0: 1}])
def test_the_trace_of_the_batch_rule_on_several_classes(class_weight, grid):
    X, y = grid(classes=3)
    model = Perceptron(rule="batch", max_iter=2, trace=True, class_weight=class_weight).fit(X, y)
    trace = model.trace_
    assert trace.part.tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert (len(trace.mistakes(3)), len(trace.mistakes(4))) == (0, len(y))
    scores = (X @ trace.weights[-2, 1:] + trace.weights[-2, 0]) * np.where(y == 2, 1, -1)
    np.testing.assert_array_equal(trace.mistakes(-1), np.flatnonzero(scores <= 0))


def test_prediction_is_exact_and_follows_assigned_weights(square):
    model = Perceptron().fit(*square)
    model.coef_, model.intercept_ = [[0.1, 0.2]], -0.3
    assert model.decision_function([[1, 1]]).tolist() == [0]
    assert model.predict([[1, 1], [2, 1]]).tolist() == [-1, 1]
    assert model.set_params(ties="positive").predict([[1, 1]]).tolist() == [1]
    model.fit(*square).coef_[:] = 0
    model.intercept_[0] = -1
    assert model.score(*square) == 0.5
    model.coef_ = np.ones((1, 3))
    with pytest.raises(ValueError, match="number of weights"):
        model.predict([[1, 1]])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("rule", "online"),
        ("eta0", 0),
        ("eta0", [1, 1]),
        ("eta0", "1"),
        ("init", [1]),
        ("max_iter", -1),
        ("max_iter", 2.5),
        ("margin", -1),
        ("degree", 0),
        ("fit_intercept", None),
        ("shuffle", "yes"),
        ("class_weight", "even"),
        ("class_weight", {1: -1}),
        ("n_jobs", 0),
    ],
)
def test_a_bad_parameter_is_named_and_changes_nothing(name, value, square):
    model = Perceptron(**{name: value})
    with pytest.raises(ValueError, match=f"^{name} "):
        model.fit(*square)
    assert vars(model) == vars(Perceptron(**{name: value}))


@pytest.mark.parametrize("module", [rosenblatt, rosenblatt._perceptron, rosenblatt._separability])
def test_docstring_examples(module):
    failed, attempted = doctest.testmod(module)
    assert (failed, attempted > 0) == (0, True)
