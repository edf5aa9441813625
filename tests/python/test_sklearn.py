"""The estimator among scikit-learn's tools, and beside its Perceptron."""

import pickle

import numpy as np
import pytest
from sklearn import datasets, linear_model
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

from rosenblatt import Perceptron

ORDER_MATTERS = "a weighted row is one update, and a repeated row is several"


def theirs(**parameters):
    return linear_model.Perceptron(tol=None, shuffle=False, **parameters)


@estimator_checks.parametrize_with_checks(
    [Perceptron()],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": ORDER_MATTERS,
        "check_sample_weight_equivalence_on_sparse_data": ORDER_MATTERS,
    },
)
def test_check_estimator(estimator, check):
    check(estimator)


def test_column_names_are_checked_as_scikit_learn_does():
    estimator_checks.check_dataframe_column_names_consistency("Perceptron", Perceptron())


@pytest.mark.parametrize("passes", [1, 3, 20])
@pytest.mark.parametrize("classes", [2, 10])
def test_equal_weights_on_digits(classes, passes, assert_same_weights):
    X, y = datasets.load_digits(n_class=classes, return_X_y=True)
    ours, other = Perceptron(max_iter=passes).fit(X, y), theirs(max_iter=passes).fit(X, y)
    assert_same_weights(ours, other)
    np.testing.assert_array_equal(ours.decision_function(X), other.decision_function(X))
    np.testing.assert_array_equal(ours.predict(X), other.predict(X))


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    "parameters",
    [
        {"eta0": 0.5},
        {"fit_intercept": False},
        {"class_weight": {0: 3, 1: 0.25}},
        {"class_weight": {0: 0, 1: 2}},
    ],
    ids=str,
)
def test_equal_weights_with_options(parameters, classes, grid, assert_same_weights):
    X, y = grid(classes=classes)
    weights = np.arange(len(y)) % 3
    models = [make(max_iter=7, **parameters) for make in (Perceptron, theirs)]
    assert_same_weights(*(model.fit(X, y, sample_weight=weights) for model in models))


@pytest.mark.parametrize("class_weight", [None, {1: 2}])
@pytest.mark.parametrize("classes", [2, 3])
def test_equal_weights_when_training_continues(classes, class_weight, grid, assert_same_weights):
    X, y = grid(classes=classes)
    lines = 1 if classes == 2 else classes
    models = [
        make(max_iter=2, warm_start=True, class_weight=class_weight)
        for make in (Perceptron, theirs)
    ]
    for model in models:
        model.fit(X, y, np.arange(6.0 * lines).reshape(lines, 6), np.arange(1.0, lines + 1))
    assert_same_weights(*models)
    assert_same_weights(*(model.fit(X[::-1], y[::-1]) for model in models))
    assert_same_weights(*(model.partial_fit(X[:50], y[:50]) for model in models))


def test_balanced_class_weights(grid):
    X, y = grid(classes=3)
    ours, other = (
        model(max_iter=2, class_weight="balanced").fit(X, y, sample_weight=np.arange(len(y)) % 3)
        for model in (Perceptron, theirs)
    )
    np.testing.assert_allclose(ours.coef_, other.coef_, atol=1e-9)
    assert ours.n_errors_ == np.count_nonzero((ours.predict(X) != y)[np.arange(len(y)) % 3 > 0])


def test_batches_of_partial_fit_add_up_to_one_pass(grid, assert_same_weights):
    X, y = grid(classes=3)
    X, whole, model = X / 10, Perceptron(max_iter=1, eta0=0.1), Perceptron(eta0=0.1)
    for rows in np.array_split(np.arange(len(y)), 150):
        model.partial_fit(X[rows], y[rows], classes=[2, 0, 1])
    assert_same_weights(model, whole.fit(X, y))
    assert (model.n_updates_, model.n_checks_) == (whole.n_updates_, whole.n_checks_)


def test_partial_fit_refusals(square):
    with pytest.raises(ValueError, match="classes must be passed"):
        Perceptron().partial_fit(*square)
    with pytest.raises(ValueError, match="label -1"):
        Perceptron().partial_fit(*square, classes=[0, 1])
    with pytest.raises(ValueError, match="same as on the last call"):
        Perceptron().fit(*square).partial_fit(*square, classes=[-1, 0, 1])
    refused = {"decay": "exp", "keep": "best", "class_weight": "balanced", "early_stopping": True}
    for name, value in refused.items():
        with pytest.raises(ValueError, match=f"{name}=.* cannot be used with partial_fit"):
            Perceptron(**{name: value}).partial_fit(*square, classes=[-1, 1])


@pytest.mark.parametrize("load", [datasets.load_wine, datasets.load_breast_cancer])
def test_separable_real_data_is_separated(load):
    X, y = load(return_X_y=True)
    model = Perceptron().fit(X, y)
    assert (model.score(X, y), model.outcome_, model.n_errors_) == (1.0, "separated", 0)


def test_pipelines_and_searches():
    X, y = datasets.load_wine(return_X_y=True, as_frame=True)
    pipeline = make_pipeline(StandardScaler(), Perceptron())
    assert cross_val_score(pipeline, X, y).mean() > 0.9
    choices = {"perceptron__rule": ["single", "batch"], "perceptron__margin": [0, 1]}
    assert GridSearchCV(pipeline, choices, error_score="raise").fit(X, y).best_score_ > 0.9


def test_pickle_keeps_the_results_and_clone_drops_them(xor, assert_same_weights):
    model = Perceptron(trace=True, eta0=[2, 1, 1]).fit(*xor)
    copy = pickle.loads(pickle.dumps(model))
    assert_same_weights(copy, model)
    assert copy.witness_.multipliers == model.witness_.multipliers
    np.testing.assert_array_equal(copy.trace_.weights, model.trace_.weights)
    assert clone(model).get_params() == model.get_params()
    with pytest.raises(NotFittedError):
        clone(model).predict(xor[0])


@pytest.mark.parametrize(("name", "remedy"), [("n_iter", "max_iter"), ("average", "keep=")])
def test_parameters_that_we_lack_are_explained(name, remedy):
    with pytest.raises(TypeError, match=f"has no parameter '{name}': use {remedy}"):
        Perceptron(**{name: 5})
    with pytest.raises(ValueError, match=f"has no parameter '{name}': use {remedy}"):
        Perceptron().set_params(**{name: 5})
