"""`partial_fit`: the mean over batches, and sparse batches that touch few of the weights."""

import copy
import pickle

import numpy as np
import pytest
from scipy import sparse

from rosenblatt import Adaline, Perceptron

ROWS, BATCH = 240, 20


def data(classes=2, columns=3000):
    random = np.random.default_rng(classes)
    X = np.zeros((ROWS, columns))
    for row in X:
        row[random.zipf(1.3, 8) % columns] = random.integers(1, 9, 8)
    return sparse.csr_array(X), random.integers(classes, size=ROWS)


def feed(model, X, y, first=0, last=ROWS):
    for at in range(first, last, BATCH):
        model.partial_fit(X[at : at + BATCH], y[at : at + BATCH], classes=np.unique(y))
    return model


def assert_close(ours, theirs):
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-11)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-11)


@pytest.mark.parametrize("is_dense", [False, True])
@pytest.mark.parametrize("keep", [None, "average"])
@pytest.mark.parametrize(
    ("classes", "parameters"),
    [(2, {}), (2, {"fit_intercept": False}), (4, {}), (4, {"multiclass": "top"})],
    ids=str,
)
def test_batches_make_one_pass(classes, parameters, keep, is_dense):
    X, y = data(classes)
    X, model = X.toarray() if is_dense else X, Perceptron(keep=keep, **parameters)
    for first in range(0, ROWS, 3 * BATCH):
        model = pickle.loads(pickle.dumps(feed(model, X, y, first, first + 3 * BATCH)))
        # Before and after the weights are read.
        scores = model.decision_function(X[:9])
        if first == 3 * BATCH:
            np.testing.assert_allclose(scores, (X[:9] @ model.coef_.T + model.intercept_).squeeze())
    whole = Perceptron(keep=keep, max_iter=1, **parameters).fit(X, y)
    assert_close(model, whole)
    assert (model.n_updates_, model.t_) == (whole.n_updates_, whole.t_)
    assert model.n_errors_ == np.count_nonzero((model.predict(X) != y)[-BATCH:])


@pytest.mark.parametrize(
    "model",
    [
        Perceptron(penalty="l1", alpha=0.0137, margin=0.01),
        Perceptron(penalty="l2", alpha=0.01),
        Perceptron(penalty="l2", alpha=2),
        Perceptron(penalty="elasticnet", alpha=0.02, eta0=0.5),
        Perceptron(rule="batch", keep="average"),
        Adaline(keep="average"),
    ],
    ids=str,
)
def test_sparse_batches_give_the_model_of_the_dense_ones(model):
    X, y = data(3, columns=10_100)
    assert_close(feed(copy.copy(model), X, y), feed(copy.copy(model), X.toarray(), y))


@pytest.mark.parametrize("keep", [None, "average"])
@pytest.mark.parametrize(
    "hold", [lambda it: it.coef_, lambda it: it.coef_[0, :50], lambda it: it.intercept_, copy.copy]
)
def test_what_the_user_holds_never_changes(hold, keep):
    X, y = data()
    model = feed(Perceptron(keep=keep), X, y, last=3 * BATCH)
    held = hold(model)
    before = copy.deepcopy(held)
    assert_close(feed(model, X, y, 3 * BATCH), Perceptron(keep=keep, max_iter=1).fit(X, y))
    np.testing.assert_array_equal(getattr(held, "coef_", held), getattr(before, "coef_", before))


def test_weights_that_nobody_holds_are_not_copied():
    X, y = data()
    model = feed(Perceptron(), X, y)
    address = model.coef_.ctypes.data
    assert feed(model, X, y, last=BATCH).coef_.ctypes.data == address


@pytest.mark.parametrize("keep", [None, "average"])
@pytest.mark.parametrize("change", ["assign", "write", "intercept"])
def test_training_goes_on_from_weights_that_the_user_gave(change, keep):
    X, y = data()
    model, given = feed(Perceptron(keep=keep), X, y), np.ones((1, X.shape[1]))
    if change == "assign":
        model.coef_ = given
    elif change == "write":
        model.coef_[0, :40] = 5
    else:
        model.intercept_ = np.array([7.0])
    start = copy.deepcopy(model)
    whole = Perceptron(keep=keep, max_iter=1).fit(X, y, start.coef_, start.intercept_)
    assert_close(feed(model, X, y), whole)
    assert (given == 1).all()


@pytest.mark.parametrize("keep", [None, "average"])
def test_a_refused_batch_changes_nothing(keep):
    X, y = data()
    model, bad = feed(Perceptron(keep=keep), X, y, last=3 * BATCH), X[:5].copy()
    bad.data[3] = np.nan
    with pytest.raises(ValueError, match=rf"NaN at X\[0, {bad.indices[3]}\]"):
        model.partial_fit(bad, y[:5])
    with pytest.raises(ValueError, match="overflow"):
        model.partial_fit(X[:5] * 1e300, y[:5])
    assert_close(feed(model, X, y, 3 * BATCH), Perceptron(keep=keep, max_iter=1).fit(X, y))


def test_fit_forgets_the_mean():
    X, y = data()
    model = feed(Perceptron(keep="average", max_iter=1), X, y).fit(X[:99], y[:99])
    fresh = Perceptron(keep="average", max_iter=1).fit(X[:99], y[:99])
    assert_close(feed(model, X, y), feed(fresh, X, y))
    assert not hasattr(Perceptron(), "coef_")
