"""Many classes and many columns cost what their values cost."""

import sys

import numpy as np
import pytest
from scipy import sparse
from test_threads import run

from rosenblatt import Perceptron


@pytest.mark.parametrize("columns", [700, 20_000])
def test_prediction_in_several_tiles(columns):
    random = np.random.default_rng(0)
    X = sparse.random_array((4000, columns), density=50 / columns, format="csr", rng=0).ceil()
    model = Perceptron(max_iter=1).fit(X[:300], np.arange(300))
    model.coef_ = random.integers(-9, 10, model.coef_.shape).astype(float)
    expected = X @ model.coef_.T + model.intercept_
    np.testing.assert_array_equal(model.decision_function(X), expected)
    np.testing.assert_array_equal(model.predict(X), expected.argmax(axis=1))
    X.data[-1] = np.nan
    with pytest.raises(ValueError, match=rf"X\[3999, {X.indices[-1]}\]"):
        model.predict(X)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak of memory in Linux's unit")
def test_empty_columns_take_no_memory():
    output = run("""
        from resource import RUSAGE_SELF, getrusage
        from scipy import sparse
        y = np.arange(400) % 100
        X = sparse.csr_array((np.ones(400), y % 50 + y // 50 * 10**6, np.arange(401)), (400, 2**20))
        before = getrusage(RUSAGE_SELF).ru_maxrss
        model = Perceptron().fit(X, y)
        assert model.score(X, y) == 1 and check_separable(X, y % 2)
        print((getrusage(RUSAGE_SELF).ru_maxrss - before) * 1024 / model.coef_.nbytes)
    """)
    assert float(output) < 0.2


@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
def test_a_job_that_cannot_fit_in_memory_is_refused():
    output = run("""
        import resource
        from scipy import sparse
        X, y = sparse.eye_array(1000, 240_000, format="csr"), np.arange(1000)
        pages = int(open("/proc/self/statm").read().split()[0])
        resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + 2**29, -1))
        for call in Perceptron().fit, check_separable:
            try:
                call(X, y)
            except ValueError as error:
                print("the memory needed" in str(error))
    """)
    assert output == "True\nTrue\n"
