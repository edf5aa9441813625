"""The perceptron's relatives, against short NumPy versions of the books' definitions."""

import inspect
import pickle
from fractions import Fraction

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.utils import estimator_checks

from rosenblatt import (
    Adaline,
    Fisher,
    HoKashyap,
    KernelPerceptron,
    LeastSquares,
    Perceptron,
    SoftMargin,
)

ORDER_MATTERS = "a weighted row is one update, and a repeated row is several"
DUDA = [[1, 2], [2, 0], [3, 1], [2, 3]], [1, 1, -1, -1]
EVERY = [
    Perceptron(method="absolute", max_iter=3),
    Perceptron(method="relaxation", max_iter=3),
    KernelPerceptron(max_iter=3),
    KernelPerceptron(kernel="linear", max_iter=3),
    KernelPerceptron(kernel="poly", degree=2, max_iter=3),
    Adaline(max_iter=3),
    LeastSquares(),
    HoKashyap(max_iter=3),
    Fisher(),
]
every = pytest.mark.parametrize("model", EVERY, ids=repr)


def signed(X, y):
    return np.column_stack([np.ones(len(X)), X]) * np.where(y == y.max(), 1, -1)[:, None]


def weights(model):
    return np.append(model.intercept_, model.coef_)


def assert_close(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=1e-7, atol=1e-9)


def order_matters(estimator):
    checks = [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")]
    if isinstance(estimator, SoftMargin):
        return dict.fromkeys(checks, "Repeated rows change the folds and the columns' scales.")
    return dict.fromkeys(checks if hasattr(estimator, "order") else [], ORDER_MATTERS)


@estimator_checks.parametrize_with_checks(
    [KernelPerceptron(), Adaline(), LeastSquares(), HoKashyap(), Fisher(), SoftMargin()],
    expected_failed_checks=order_matters,
)
def test_check_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("model", "multiple"),
    [
        (Perceptron(method="absolute"), lambda p, y: (p <= 0) * (abs(p) // (y @ y) + 1)),
        (Perceptron(method="relaxation", eta0=1.5), lambda p, y: 1.5 * max(1 - p, 0) / (y @ y)),
        (Adaline(eta0=0.002, targets=2), lambda p, y: 0.002 * (2 - p)),
    ],
    ids=["absolute", "relaxation", "lms"],
)
def test_rules_that_go_row_by_row(model, multiple, grid):
    X, y = grid()
    a = np.zeros(7)
    for row in np.tile(signed(X, y), (2, 1)):
        a += multiple(a @ row, row) * row
    assert_close(weights(clone(model).set_params(max_iter=2).fit(X, y)), a)
    model = clone(model)
    for rows in np.split(np.arange(2 * len(y)) % len(y), 5):
        model.partial_fit(X[rows], y[rows], classes=[0, 1])
    assert_close(weights(model), a)


def test_relaxation_tells_its_default_margin_from_zero(square):
    def fit(**margin):
        model = Perceptron(method="relaxation", init=[1, 0, 0], max_updates=1, **margin)
        return weights(pickle.loads(pickle.dumps(clone(model))).fit(*square)).tolist()

    assert fit() == fit(margin=1) == [0, -1, 0]
    assert fit(margin=0) == fit(margin=0.0) == [0.5, -0.5, 0]


def test_the_books_conventions(square):
    def start(seed):
        model = Perceptron(init="random", random_state=seed, trace=True).fit(*square)
        return model.trace_.weights[0].tolist()

    assert start(1) == start(1) != start(2)
    assert start(np.random.RandomState(1)) != start(np.random.RandomState(2))
    assert Perceptron(max_iter=40, all_passes=True).fit(*square).n_iter_ == 40


def test_adaline_chooses_a_step_and_warns_of_divergence(grid):
    X, y = grid()
    model = Adaline(rule="batch", tol=1e-12).fit(X, y)
    assert model.outcome_ == "fitted"
    assert_close(weights(model), weights(LeastSquares().fit(X, y)))
    assert_close(weights(clone(model).set_params(eta0=model.eta0_).fit(X, y)), weights(model))
    with pytest.warns(ConvergenceWarning, match="diverged.*Lower eta0"):
        model = Adaline(eta0=1).fit(X, y)
    assert model.parts_[0].diverged


def test_least_squares_with_weights_and_targets(grid):
    X, y = grid()
    counts, targets = np.arange(len(y)) % 3, 1.0 + np.arange(len(y)) % 7
    model = LeastSquares(targets=targets, class_weight={0: 2}).fit(X, y, counts)
    roots = np.sqrt(counts * np.where(y, 1, 2))
    assert_close(weights(model), np.linalg.lstsq(signed(X, y) * roots[:, None], targets * roots)[0])
    assert model.outcome_ == "fitted"
    with pytest.raises(ValueError, match="X has 200 rows, but targets has 133"):
        LeastSquares(targets=targets[counts > 0]).fit(X, y, counts)


def test_least_squares_of_several_classes(grid):
    X, y = grid(classes=4)
    expected = np.linalg.lstsq(np.column_stack([np.ones(len(X)), X]), np.eye(4)[y])[0]
    assert_close(LeastSquares().fit(X, y).coef_, expected[1:].T)


def test_the_working_is_in_fractions():
    working = LeastSquares().fit(*DUDA).working_
    expected = [Fraction(11, 3), Fraction(-4, 3), Fraction(-2, 3)]
    assert list(working["pseudo_inverse"] @ working["targets"]) == expected
    assert list(working["weights"]) == expected

    model = HoKashyap(targets=[1, 1, 1, 10], eta0=0.9, trace=True).fit(*DUDA)
    first, second = model.trace_.working[0], model.trace_.working[1]
    rise = Fraction(9, 10) * (first["errors"] + abs(first["errors"]))
    assert list(second["targets"]) == list(first["targets"] + rise)

    working = Fisher().fit([*DUDA[0], [0, 0]], [*DUDA[1], 1]).working_
    positive, negative = working["means"]
    assert list(positive) == [1, Fraction(2, 3)]
    assert list(working["scatter"] @ working["direction"]) == list(positive - negative)
    assert working["threshold"] == working["direction"] @ (positive + negative) / 2


def test_ho_kashyap(grid, xor):
    X, y = grid()
    Y, b = signed(X, y), np.ones(len(y))
    for _ in range(5):
        b += 0.5 * 2 * np.maximum(Y @ np.linalg.pinv(Y) @ b - b, 0)
    assert_close(weights(HoKashyap(eta0=0.5, max_updates=5).fit(X, y)), np.linalg.pinv(Y) @ b)
    assert HoKashyap().fit(*xor).witness_.point.tolist() == [0.5, 0.5]


def test_fisher(grid):
    X, y = grid()
    means = np.array([X[y == label].mean(axis=0) for label in (0, 1)])
    w = np.linalg.solve((X - means[y]).T @ (X - means[y]), means[1] - means[0])
    model = Fisher().fit(X, y)
    assert_close(weights(model), [-w @ means.mean(axis=0), *w])
    assert_close(model.transform(X), X @ w[:, None])
    assert list(model.set_output(transform="pandas").transform(X)) == ["fisher0"]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kernel", ["rbf", "poly", "linear"])
def test_the_dual_form(kernel, classes, grid):
    X, y = grid(rows=60, classes=classes)
    steps = np.arange(len(y)) % 3
    model = KernelPerceptron(kernel=kernel, max_iter=3).fit(X, y, steps)
    gamma = 1 / (X.shape[1] * X[steps > 0].var()) if kernel == "rbf" else 1
    assert model.gamma_ == (pytest.approx(gamma) if kernel == "rbf" else None)
    gram = pairwise_kernels(X, metric=kernel, filter_params=True, gamma=gamma)
    signs = np.where(y == np.arange(classes)[:, None], 1, -1)[classes == 2 :]
    alpha = np.zeros(signs.shape)
    for own, t in zip(alpha, signs, strict=True):
        for row in np.tile(np.arange(len(y)), 3):
            own[row] += steps[row] * (t[row] * (own * t) @ (gram[row] + 1) <= 0)
    np.testing.assert_array_equal(model.alpha_, alpha.squeeze())
    np.testing.assert_array_equal(model.support_, np.flatnonzero(alpha.any(axis=0)))
    np.testing.assert_array_equal(model.support_vectors_, X[model.support_])
    np.testing.assert_array_equal(model.dual_coef_, (alpha * signs)[:, model.support_])
    assert_close(model.decision_function(X), ((gram + 1) @ (alpha * signs).T).squeeze())


def test_a_kernels_class_weights_weigh_the_rows(grid):
    X, y = grid(rows=40, classes=3)
    by_class = KernelPerceptron(max_iter=3, class_weight={0: 3}).fit(X, y)
    by_row = KernelPerceptron(max_iter=3).fit(X, y, np.where(y == 0, 3, 1))
    np.testing.assert_array_equal(by_class.alpha_, by_row.alpha_)


def test_a_kernel_model_keeps_to_the_kernel_of_its_last_fit(xor):
    model = KernelPerceptron(kernel="linear").fit(*xor)
    assert (model.outcome_, model.coef_.shape) == ("not_separable", (1, 2))
    model.set_params(kernel="hermite", degree=1).fit(*xor)
    assert not hasattr(model, "coef_")
    assert model.set_params(kernel="rbf").score(*xor) == 1


@pytest.mark.parametrize("noise", [0, 0.2])
def test_the_linear_kernels_coefficients_add_up_with_no_limit(noise, grid):
    model = KernelPerceptron(kernel="linear").fit(*grid(rows=40, classes=3, noise=noise))
    assert_close(model.dual_coef_ @ model.support_vectors_, model.coef_)


@every
@pytest.mark.parametrize("classes", [2, 3])
def test_storage_changes_nothing(model, classes, grid):
    X, y = grid(rows=50, classes=classes)
    scores = clone(model).fit(X, y).decision_function(X)
    for form in sparse.csr_array, pd.DataFrame, np.float32:
        fitted = pickle.loads(pickle.dumps(clone(model).fit(form(X), y)))
        assert_close(fitted.decision_function(form(X)), scores)
        assert_close(fitted.decision_function(X), scores)
    assert fitted.n_errors_ == np.count_nonzero(fitted.predict(X) != y)


@every
def test_a_row_of_weight_zero_is_left_out(model, grid):
    X, y = grid(rows=50, classes=3)
    kept, model = np.arange(50) % 4 > 0, clone(model)
    if hasattr(model, "class_weight"):
        model.set_params(class_weight={1: 2})
    weighed = clone(model).fit(X, y, sample_weight=kept)
    assert_close(weighed.decision_function(X), model.fit(X[kept], y[kept]).decision_function(X))


@every
def test_trace_and_record(model, fruit):
    model = clone(model).set_params(trace=True)
    run = model.record(*fruit, sample_weight=[1, 0, 1, 1, 1, 1, 2, 1])
    assert len(model.trace_) == model.n_updates_ + 1
    assert run.boundary().svg.startswith("<svg")
    assert "<svg" in run.replay().html


@every
def test_dask_is_refused_in_training_and_answered_in_prediction(model, grid):
    X, y = grid(rows=50)
    blocks, model = da.from_array(X, chunks=20), clone(model)
    with pytest.raises(ValueError, match="blocks"):
        model.fit(blocks, y)
    np.testing.assert_array_equal(model.fit(X, y).predict(blocks).compute(), model.predict(X))


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Perceptron(method="lms"), "estimators of their own"),
        (Perceptron(method="absolute", eta0=2), "eta0 does not apply to the method absolute"),
        (Perceptron(init="zeros"), "init is 'zeros'"),
        (KernelPerceptron(kernel="sigmoid"), "kernel is 'sigmoid'"),
        (KernelPerceptron(kernel="poly", gamma=2), "gamma does not apply to the poly kernel"),
        (KernelPerceptron(gamma="wide"), "gamma is 'wide'"),
        (HoKashyap(tol=-1), "tol is -1"),
    ],
    ids=repr,
)
def test_refusals(model, message, square):
    with pytest.raises(ValueError, match=message):
        model.fit(*square)


def test_each_has_only_the_parameters_of_its_method():
    shared = {"arithmetic", "degree", "trace", "n_jobs"}
    assert set(inspect.signature(Fisher).parameters) == shared
    own = {"fit_intercept", "targets", "class_weight"}
    assert set(inspect.signature(LeastSquares).parameters) == shared | own
