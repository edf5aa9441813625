from contextlib import contextmanager

import numpy as np
import pytest
from distributed import Client, LocalCluster


@pytest.fixture(scope="session")
def start_cluster():
    @contextmanager
    def start():
        options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
        with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
            yield client

    return start


@pytest.fixture
def fruit():
    X = [[90, 150], [90, 160], [80, 150], [60, 140], [60, 105], [50, 80], [50, 90], [80, 125]]
    return np.array(X, dtype=float), np.array([1, 1, 1, 1, -1, -1, -1, -1])


@pytest.fixture
def square():
    return np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([1, 1, -1, -1])


@pytest.fixture
def xor():
    return np.array([[0.0, 0], [1, 1], [1, 0], [0, 1]]), np.array([1, 1, -1, -1])


@pytest.fixture
def grid():
    """Makes rows of small integers, labelled by hidden lines with a share drawn at random."""

    def make(rows=200, columns=6, classes=2, noise=0.1, seed=0):
        random = np.random.default_rng(seed)
        X = random.integers(-9, 10, (rows, columns)).astype(float)
        y = (X @ random.normal(size=(columns, classes))).argmax(axis=1)
        return X, np.where(random.random(rows) < noise, random.integers(classes, size=rows), y)

    return make


@pytest.fixture
def assert_same_weights():
    def compare(ours, theirs):
        np.testing.assert_array_equal(ours.coef_, theirs.coef_, strict=True)
        np.testing.assert_array_equal(ours.intercept_, theirs.intercept_, strict=True)

    return compare
