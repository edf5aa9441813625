"""What each release pickled opens whole, and goes on working."""

import inspect
import pickle
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from fixtures.make_pickles import CASES, POINTS, SIDES, rows
from sklearn.base import clone
from sklearn.exceptions import InconsistentVersionWarning, NotFittedError

from rosenblatt import Perceptron

FIXTURES = Path(__file__).with_name("fixtures")
RELEASES = ["0.1.0"]


def load(name, release):
    return pickle.loads((FIXTURES / f"{name}-{release}.pickle").read_bytes())


def assert_holds(value, description):
    if isinstance(description, dict):
        for name, part in description.items():
            assert_holds(value[name] if isinstance(value, dict) else getattr(value, name), part)
    elif isinstance(description, list):
        for each, part in zip(value, description, strict=True):
            assert_holds(each, part)
    else:
        assert value == description


@pytest.mark.parametrize("release", RELEASES)
def test_everything_opens_whole(release):
    stored, description, _, _ = load("results", release)
    assert_holds(stored, description)
    for witness in stored["witness"].witness_, stored["not separable"].witness:
        assert sum(witness.fractions) == Fraction(2)
    assert stored["trace"].trace_.mistakes(1).tolist() == list(range(6))
    with pytest.raises(NotFittedError):
        stored["unfitted"].predict(POINTS)
    assert stored["unfitted"].fit(POINTS, SIDES).outcome_ == "separated"


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("release", RELEASES)
def test_an_estimator_goes_on_working(release, case, assert_same_weights):
    stored, _, scores, labels = load("results", release)
    (parameters, y), X, model = CASES[case], rows(case), stored[case]
    assert model.decision_function(X).tolist() == scores[case]
    assert model.predict(X).tolist() == labels[case]
    assert clone(model).get_params() == Perceptron(**parameters).get_params()

    one_pass = Perceptron(**parameters | {"max_iter": 1, "max_updates": None})
    one_pass.fit(X, y[::-1], model.coef_, model.intercept_)
    updates = model.n_updates_ + one_pass.n_updates_
    assert_same_weights(model.partial_fit(X, y[::-1]), one_pass)
    assert model.n_updates_ == updates
    assert_same_weights(model.fit(X, y), Perceptron(**parameters).fit(X, y))


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.filterwarnings("error::sklearn.exceptions.InconsistentVersionWarning")
def test_a_pipeline(release):
    try:
        pipeline = load("pipeline", release)
    except InconsistentVersionWarning:
        pytest.skip("scikit-learn's own pickles open only in the version that wrote them")
    np.testing.assert_array_equal(pipeline.predict(POINTS), SIDES)
    assert clone(pipeline).fit(POINTS, SIDES).score(POINTS, SIDES) == 1


@pytest.mark.parametrize("name", inspect.signature(Perceptron).parameters)
def test_a_parameter_that_is_newer_than_the_pickle_has_its_default(name):
    older = Perceptron()
    delattr(older, name)
    assert pickle.loads(pickle.dumps(older)).get_params() == Perceptron().get_params()
