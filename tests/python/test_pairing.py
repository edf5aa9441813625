"""A row keeps its own label and weight, whatever a Dask frame has been through."""

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from dask.core import get_dependencies

from rosenblatt import Perceptron, check_separable

ROWS = 240
SHUFFLES = {
    "sort_values": lambda d: d.sort_values("k"),
    "set_index": lambda d: d.set_index("k"),
    "shuffle": lambda d: d.shuffle("k"),
    "merge": lambda d: d.merge(keys(), on="k", broadcast=False),
    "sort, then filter": lambda d: (s := d.sort_values("k"))[s.k != 3],
    "shuffle, then repartition": lambda d: d.shuffle("k").repartition(npartitions=7),
}
STEPS = SHUFFLES | {
    "shuffle on disk": lambda d: d.shuffle("k", shuffle_method="disk"),
    "shuffle, then sample": lambda d: d.shuffle("k").sample(frac=0.7),
    "sample": lambda d: d.sample(frac=0.7),
    "repartition": lambda d: d.repartition(npartitions=3),
    "filter": lambda d: d[d.k > 2],
    "a random function": lambda d: d.map_partitions(lambda part: part.sample(frac=1)),
}


def keys():
    return dd.from_pandas(pd.DataFrame({"k": range(7), "other": range(7)}), npartitions=3)


@pytest.fixture
def frame():
    """The sign of `a` is `y`. It is `noisy` too, but in rows whose weight `w` is 0."""
    random = np.random.default_rng(0)
    y, w = random.integers(2, size=ROWS), random.integers(3, size=ROWS)
    a = (2 * y - 1) * random.integers(1, 99, ROWS)
    columns = {"k": random.integers(7, size=ROWS), "a": a, "y": y, "w": w, "noisy": y ^ (w == 0)}
    return dd.from_pandas(pd.DataFrame(columns), npartitions=4)


@pytest.fixture(scope="module", params=["threads", "cluster"])
def scheduler(request, start_cluster):
    if request.param == "threads":
        yield request.param
        return
    with start_cluster():
        yield request.param


@pytest.fixture
def model():
    return Perceptron().fit(pd.DataFrame({"a": [-1, 1]}), [0, 1])


@pytest.mark.parametrize("step", STEPS)
def test_training_and_scoring(step, frame, scheduler, assert_same_weights):
    d = STEPS[step](frame)
    model = Perceptron().fit(d[["a"]], d.y)
    assert (model.outcome_, model.n_errors_, model.score(d[["a"]], d.y)) == ("separated", 0, 1)
    assert model.partial_fit(d[["a"]], d.noisy, sample_weight=d.w).outcome_ == "separated"
    assert model.score(d[["a"]], d.noisy, d.w) == 1
    if scheduler == "threads" and "then sample" not in step:
        # The batch rule does not depend on the order of the rows, only on which they are.
        whole, batch = d.compute(), {"rule": "batch", "max_iter": 3, "class_weight": {0: 2}}
        spread = Perceptron(**batch).fit(d[["a", "w"]], d.noisy, sample_weight=d.w + 1)
        local = Perceptron(**batch).fit(whole[["a", "w"]], whole.noisy, sample_weight=whole.w + 1)
        assert_same_weights(spread, local)


@pytest.mark.parametrize("step", SHUFFLES)
def test_predictions_for_shuffled_rows_join_their_frame(step, frame, model, scheduler):
    d = SHUFFLES[step](frame)
    answers = {"label": model.predict(d[["a"]]), "score": model.decision_function(d[["a"]])}
    whole = d.assign(**answers).compute()
    assert whole.label.tolist() == whole.y.tolist() == (whole.score > 0).tolist()


@pytest.mark.parametrize("step", ["sort_values", "merge"])
def test_what_cannot_be_paired_is_refused_and_the_remedy_works(step, frame, model, scheduler):
    def pairs(d):
        yield d[["a"]].to_dask_array(lengths=True), d.y.to_dask_array(lengths=True)
        yield d[["a"]], d.y.values
        yield d[["a"]], d.y.compute()
        yield d[["a"]].compute(), d.y

    d = SHUFFLES[step](frame)
    for X, y in [*pairs(d), (d[["a"]], frame.y)]:
        for call in Perceptron().fit, model.score:
            with pytest.raises(ValueError, match=r"cannot be paired .* d\.persist\(\)"):
                call(X, y)
    with pytest.raises(ValueError, match="cannot be paired"):
        Perceptron().fit(d[["a"]], d.y, sample_weight=np.ones(ROWS))
    with pytest.raises(ValueError, match="cannot be paired"):
        check_separable(d[["a"]].compute(), d.y)
    for X, y in pairs(d.persist()):
        assert Perceptron().fit(X, y).outcome_ == "separated"


def test_columns_of_one_array(frame, scheduler):
    array = frame.shuffle("k")[["a", "y"]].to_dask_array()
    assert Perceptron().fit(array[:, :1], array[:, 1], sample_weight=2).outcome_ == "separated"


def test_a_fit_on_shuffled_rows_is_repeatable(frame, scheduler, assert_same_weights):
    d = frame.shuffle("k")
    assert_same_weights(*(Perceptron(max_iter=3).fit(d[["a"]], d.noisy) for _ in range(2)))


def test_columns_that_were_persisted_in_other_orders_are_refused(frame, model):
    y = frame.y.map_partitions(lambda part: part[::-1]).persist()
    for call in Perceptron().fit, model.score:
        with pytest.raises(ValueError, match="other orders"):
            call(frame[["a"]].persist(), y)


def test_unrelated_columns_are_paired_by_position(frame, model):
    labels = frame.y.compute()
    lazy = model.predict(frame[["a"]])
    assert (lazy.shape, lazy.compute().tolist()) == ((ROWS,), labels.tolist())
    for y in labels.tolist(), dd.from_pandas(labels, npartitions=7), lazy.rechunk(11):
        assert model.score(frame[["a"]], y) == 1


def test_xarray(grid, assert_same_weights):
    X, y = grid()
    plain = Perceptron(rule="batch", max_iter=3).fit(X, y)
    table, labels = xr.DataArray(X), xr.DataArray(y)
    for given in (table, labels), (table.chunk(70), labels.chunk(50)):
        model = Perceptron(rule="batch", max_iter=3).fit(*given)
        assert_same_weights(model, plain)
        assert model.score(*given) == plain.score(X, y)
        assert dask.is_dask_collection(model.predict(given[0])) == bool(given[0].chunks)
    assert check_separable(table, labels).separable == check_separable(X, y).separable


def forgetful(graph, keys, **_):
    """A scheduler at its unluckiest: every result is lost once one task has used it."""
    tasks = dict(graph.__dask_graph__())

    def compute(key):
        if isinstance(key, list):
            return list(map(compute, key))
        inputs = {need: compute(need) for need in get_dependencies(tasks, key)}
        return dask.core.get({key: tasks[key]}, [key], inputs)[0]

    return compute(keys)


@pytest.mark.parametrize(
    "columns",
    [
        lambda d: (d[["a"]], d.y),
        lambda d: (d[["a"]], d.noisy, d.w),
        lambda d: (d.assign(b=d.a * 2)[["b"]], d.y, np.ones(ROWS)),
        lambda d: ((t := d[["a", "y"]].to_dask_array(lengths=True))[:, :1], t[:, 1]),
        lambda d: ((X := d[["a"]]) / X.abs().max().max(), d.y),
    ],
)
def test_rows_that_are_computed_again_in_another_order_keep_their_labels(columns, frame):
    X, y, *weights = columns(frame.map_partitions(lambda it: it.sample(frac=1, ignore_index=True)))
    with dask.config.set(scheduler=forgetful):
        fitted = Perceptron().fit(X, y, None, None, *weights)
        assert (fitted.outcome_, fitted.score(X, y, *weights)) == ("separated", 1)
