"""Dask arrays, on Dask's own threads and on a real cluster."""

import os
import signal

import dask.array as da
import numpy as np
import pytest
from scipy import sparse

from rosenblatt import Perceptron, _dask, check_separable


def split(X, y, rows=70):
    return da.from_array(X, (rows, 4)), da.from_array(y, rows + 3)


def counts(model):
    names = "outcome_", "arithmetic_", "n_updates_", "n_iter_", "n_checks_", "n_errors_"
    return [getattr(model, name) for name in names]


@pytest.fixture
def client(start_cluster):
    with start_cluster() as client:
        yield client


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"eta0": 0.1, "margin": 0.5, "keep": "average"},
        {"multiclass": "top", "degree": 2, "max_updates": 4},
        {"fit_intercept": False, "eta0": [1, 2, 3, 4, 5, 6], "class_weight": {0: 2.5, 1: 0}},
    ],
    ids=str,
)
def test_the_batch_rule_gives_the_weights_of_one_machine(
    parameters, classes, grid, assert_same_weights
):
    X, y = grid(classes=classes)
    X[70:140] /= 10
    X[140:] /= 1000
    weights = np.where(np.arange(200) < 75, 0, np.arange(200) % 3)
    ours, local = (Perceptron(rule="batch", max_iter=9, **parameters) for _ in range(2))
    ours.fit(*split(X, y), sample_weight=da.from_array(weights, 50))
    assert_same_weights(ours, local.fit(X, y, sample_weight=weights))
    assert counts(ours) == counts(local)


def test_mixing_separates_separable_data(grid):
    X, y = grid(noise=0)
    model = Perceptron(shuffle=True).fit(*split(X, y))
    assert (model.outcome_, model.score(X, y)) == ("separated", 1)
    own = Perceptron(shuffle=True, keep="last").fit(*split(X, y))
    assert (own.outcome_, own.finished_by_, own.score(X, y)) == ("separated", "perceptron", 1)


@pytest.mark.parametrize("rule", ["single", "batch"])
@pytest.mark.filterwarnings("error")
def test_a_blocks_witness_ends_a_run_with_no_limit(rule, grid):
    X, y = grid(noise=0)
    X[151], y[151] = X[150], 1 - y[150]
    model = Perceptron(rule=rule).fit(*split(X, y))
    assert (model.outcome_, model.parts_[0].source) == ("not_separable", "solver")
    rows = model.witness_.rows
    assert not check_separable(X[rows], y[rows])
    assert model.score(X, y) > 0.9


def test_a_witness_may_span_blocks(xor):
    model = Perceptron().fit(*split(*xor, rows=2))
    assert (model.outcome_, model.witness_.rows.tolist()) == ("not_separable", [0, 1, 2, 3])


@pytest.mark.parametrize("classes", [2, 3])
def test_prediction_is_lazy(classes, grid):
    X, y = grid(classes=classes)
    y = np.array(["a", "b", "c"])[y]
    model, (blocks, labels) = Perceptron(max_iter=3).fit(X, y), split(X, y)
    assert model.score(blocks, labels) == model.score(X, y)
    lazy = model.predict(blocks), model.decision_function(blocks)
    expected = model.predict(X), model.decision_function(X)
    model.coef_[:] = 0
    for result, wanted in zip(lazy, expected, strict=True):
        assert (result.shape, result.dtype, result.npartitions) == (wanted.shape, wanted.dtype, 3)
        np.testing.assert_array_equal(result.compute(), wanted)


def test_filtered_empty_and_sparse_blocks(grid, assert_same_weights):
    X, y = grid()
    kept = (np.arange(200) >= 70) & (X[:, 0] > -5)
    blocks, mask = da.from_array(X, (70, -1)), da.from_array(kept, 70)
    local = Perceptron(rule="batch", max_iter=4).fit(X[kept], y[kept])
    model = Perceptron(rule="batch", max_iter=4)
    assert_same_weights(model.fit(blocks[mask], da.from_array(y, 70)[mask]), local)
    np.testing.assert_array_equal(model.predict(blocks[mask]), local.predict(X[kept]))
    compressed = da.from_array(X[kept], (30, -1)).map_blocks(sparse.csr_array)
    assert_same_weights(model.fit(compressed, y[kept]), local)
    assert_same_weights(model.partial_fit(*split(X, y)), local.partial_fit(X, y))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("keep", "best"),
        ("restart", True),
        ("decay", "exp"),
        ("max_updates", 5),
        ("arithmetic", "exact"),
        ("trace", True),
    ],
)
def test_an_option_that_cannot_be_distributed_is_refused_by_name(name, value, grid):
    with pytest.raises(ValueError, match=f"^{name} "):
        Perceptron(**{name: value}).fit(*split(*grid()))


def test_bad_data(grid):
    X, y = grid()
    with pytest.raises(TypeError, match="one machine"):
        Perceptron().record(*split(X, y))
    with pytest.raises(ValueError, match="one machine"):
        check_separable(*split(X, y), widest=True)
    with pytest.raises(ValueError, match="y has 199"):
        Perceptron().fit(*split(X, y[1:]))
    X[75, 1] = np.nan
    with pytest.raises(ValueError, match=r"starts at row 70: Input X contains NaN at X\[5, 1\]"):
        Perceptron().fit(*split(X, y))


def test_a_cluster_that_loses_a_worker(client, grid, assert_same_weights, monkeypatch):
    X, y = grid(rows=600, classes=3)
    blocks = split(X / 10, y)
    expected = {
        "batch": Perceptron(rule="batch", max_iter=8).fit(X / 10, y),
        "single": Perceptron(max_iter=8, shuffle=True).fit(*blocks),
    }
    real_ask, killed = _dask.Job._ask, []

    def kill_a_worker_at_the_fourth_pass(job, *arguments):
        job.calls = getattr(job, "calls", 0) + 1
        if job.calls == 4:
            held = client.has_what()
            killed.append(max(held, key=lambda worker: len(held[worker])))
            assert held[killed[-1]]
            # Killed outright, so it hands none of its blocks over.
            os.kill(client.run(os.getpid)[killed[-1]], signal.SIGKILL)
        return real_ask(job, *arguments)

    monkeypatch.setattr(_dask.Job, "_ask", kill_a_worker_at_the_fourth_pass)
    for rule, undisturbed in expected.items():
        client.wait_for_workers(2)
        model = Perceptron(rule=rule, max_iter=8, shuffle=True).fit(*blocks)
        assert_same_weights(model, undisturbed)
        assert counts(model) == counts(undisturbed)
    assert len(set(killed)) == 2
    np.testing.assert_array_equal(model.predict(blocks[0]).compute(), model.predict(X / 10))
