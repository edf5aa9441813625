"""`fit` and `predict` against scikit-learn, mlpack and NumPy."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from typing import Any

import mlpack
import numpy as np
import sets
from measure import Comparison, Timing, best_of, extra_memory, print_header, print_row, streaming
from sklearn.linear_model import Perceptron as Theirs

from rosenblatt import Perceptron

WORKLOADS: list[tuple[str, Callable[[], sets.Data], int]] = [
    ("`fruit`", sets.fruit, 34_567),
    ("Fashion-MNIST, ten classes", sets.fashion, 5),
    ("Fashion-MNIST, 0 and 6", partial(sets.fashion_pair, 0, 6), 50),
    ("Fashion-MNIST, 1 and 8", partial(sets.fashion_pair, 1, 8), 100),
    ("Gaussian 200,000 × 100", partial(sets.gaussian, 200_000, 100), 50),
    ("The same, 5% flipped", partial(sets.gaussian, 200_000, 100, 0.05), 10),
    ("Gaussian 1,000,000 × 10", partial(sets.gaussian, 1_000_000, 10), 30),
]


def fit_both(X: Any, y: sets.Array, passes: int, **shared: Any) -> tuple[Timing, Timing]:
    settings = {"max_iter": passes, "shuffle": False, "random_state": 0, **shared}
    ours = best_of(lambda: Perceptron(**settings).fit(X, y))
    return ours, best_of(lambda: Theirs(tol=None, n_jobs=-1, **settings).fit(X, y))


def require_same_weights(ours: Any, theirs: Any) -> None:
    np.testing.assert_allclose(ours.coef_, theirs.coef_, rtol=1e-9, atol=1e-9)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, rtol=1e-9, atol=1e-9)


def like_accuracy(ours: Any, theirs: Any, X: Any, y: sets.Array) -> str:
    """For runs that differ by their shuffles or their rounding. Last weights are erratic."""
    scores = ours.score(X, y), theirs.score(X, y)
    assert scores[0] > scores[1] - 0.25 or len(y) < 10, scores
    return "accuracy {:.3f} and {:.3f}".format(*scores)


def in_file_order(work: str, X: Any, y: sets.Array, passes: int) -> Comparison:
    ours, theirs = fit_both(X, y, passes)
    require_same_weights(ours.result, theirs.result)
    other = best_of(lambda: mlpack.perceptron(training=X, labels=y, max_iterations=passes))
    note = "same weights"
    if X.size > 1e6:
        extra = extra_memory(lambda: Perceptron(max_iter=passes).fit(X, y))
        note += f", memory +{extra / X.nbytes:.0%}"
    peers = {"scikit-learn": theirs.seconds, "mlpack": other.seconds}
    return Comparison(f"{work}, {passes:,} passes", ours.seconds, peers, note)


def fit() -> Iterator[Comparison]:
    """`fit` in file order"""
    for work, make, passes in WORKLOADS:
        yield in_file_order(work, *make(), passes)


def resized() -> Iterator[Comparison]:
    """The same seven at two other sizes"""
    for size in 0.4, 2.5:
        shorter, longer = min(size, 1), max(size, 1)
        yield in_file_order("`fruit`", sets.fruit()[0] * [1, size], sets.fruit()[1], 25_000)
        for work, make, passes in WORKLOADS[1:4]:
            X, y = (part[: int(shorter * len(part))] for part in make())
            yield in_file_order(f"{work}, {len(y):,} rows", X, y, int(longer * passes))
        for rows, columns, flipped, passes in (
            (2e5, 80, 0, 50),
            (2e5, 80, 0.05, 10),
            (1e6, 8, 0, 30),
        ):
            X, y = sets.gaussian(int(size * rows), columns, flipped, seed=1)
            yield in_file_order(
                f"Gaussian {len(y):,} × {columns}, {flipped:.0%} flipped", X, y, passes
            )


def noisy() -> Iterator[Comparison]:
    """Dense rows larger than the cache, 5% of labels flipped"""
    for rows, columns in (500_000, 60), (80_000, 400):
        X, y = sets.gaussian(rows, columns, 0.05)
        for where, neighbour in (
            ("", nullcontext),
            (", beside a process that streams memory", streaming),
        ):
            with neighbour():
                ours, theirs = fit_both(X, y, 10)
            require_same_weights(ours.result, theirs.result)
            rate = 10 * X.nbytes / ours.seconds / 1e9
            note = f"same weights; as if rows were read at {rate:.0f} GB/s"
            work = f"{rows:,} × {columns}, 10 passes{where}"
            yield Comparison(work, ours.seconds, {"scikit-learn": theirs.seconds}, note)


def _numpy_pocket(X: sets.Array, y: sets.Array, path: sets.Array) -> sets.Array:
    """The first weights on a path with the fewest errors. It is given the path for nothing."""
    Y = np.column_stack([np.ones(len(X)), X]) * (2.0 * y - 1)[:, None]
    batches = (path[first : first + 256] for first in range(0, len(path), 256))
    errors = np.concatenate([np.count_nonzero(batch @ Y.T <= 0, axis=1) for batch in batches])
    return np.asarray(path[errors.argmin()])


def pocket() -> Iterator[Comparison]:
    """The pocket, against scoring 256 weight vectors at once"""
    for rows, columns, flipped in (4000, 50, 0.2), (25_000, 20, 0.05):
        X, y = sets.gaussian(rows, columns, flipped)
        ours = best_of(partial(Perceptron(keep="best", max_iter=5).fit, X, y))
        path = Perceptron(max_iter=5, trace=True).fit(X, y).trace_.weights
        theirs = best_of(partial(_numpy_pocket, X, y, path))
        np.testing.assert_array_equal(ours.result.coef_[0], theirs.result[1:])
        work = f"{rows:,} × {columns}, {flipped:.0%} flipped, {len(path) - 1:,} updates"
        yield Comparison(work, ours.seconds, {"NumPy": theirs.seconds}, "same weights")


def recorded() -> None:
    """A recorded run, each update"""
    print_header("Work", "Unwatched", "Recorded", "Slower by")
    xor = np.array([[0.0, 0], [1, 1], [1, 0], [0, 1]]), np.array([1, 1, 0, 0])
    for work, (X, y) in {
        "`xor`": xor,
        "Gaussian 300 × 6, 10% flipped": sets.gaussian(300, 6, 0.1),
    }.items():
        model = Perceptron(max_updates=(updates := 5_000_000))
        plain, watched = (best_of(partial(job, X, y)).seconds for job in (model.fit, model.record))
        times = (f"{seconds / updates * 1e9:.0f} ns" for seconds in (plain, watched))
        print_row(work, *times, f"{watched / plain:.1f}×")


def _variant(dtype: type, **shared: Any) -> Iterator[Comparison]:
    for work, make, passes in WORKLOADS:
        X, y = make()
        X = X.astype(dtype)
        ours, theirs = fit_both(X, y, passes, **shared)
        note = like_accuracy(ours.result, theirs.result, X, y)
        yield Comparison(work, ours.seconds, {"scikit-learn": theirs.seconds}, note)


def shuffled() -> Iterator[Comparison]:
    """`fit`, shuffled each pass"""
    return _variant(np.float64, shuffle=True)


def float32() -> Iterator[Comparison]:
    """`fit` on float32"""
    return _variant(np.float32)


def shapes() -> Iterator[Comparison]:
    """`fit` on other shapes, Gaussian with 1% of labels flipped"""
    tall = [(rows, 20) for rows in (10, 1000, 100_000)] + [(10_000_000, 5)]
    wide = [(10_000_000 // width, width) for width in (2, 4, 8, 16, 32, 64, 256, 1000, 3000)]
    for rows, columns in tall + wide:
        yield in_file_order(f"{rows:,} × {columns:,}", *sets.gaussian(rows, columns, 0.01), 10)
    yield in_file_order("10,000 × 10,000", *sets.gaussian(10_000, 10_000, 0.01), 10)
    X, y = sets.fashion_pair(2, 4)
    yield in_file_order("Fashion-MNIST, 2 and 4, over 255", X / 255, y, 30)


def _numpy_batch(X: sets.Array, y: sets.Array, passes: int, gather: bool) -> sets.Array:
    signs, weights = 2.0 * y - 1.0, np.zeros(X.shape[1] + 1)
    for _ in range(passes):
        wrong = signs * (X @ weights[1:] + weights[0]) <= 0
        weights[0] += signs[wrong].sum()
        weights[1:] += signs[wrong] @ X[wrong] if gather else (signs * wrong) @ X
    return weights


def batch() -> Iterator[Comparison]:
    """The batch rule, 50 passes"""
    for work, make, _ in WORKLOADS[2:]:
        X, y = make()
        ours = best_of(partial(Perceptron(rule="batch", max_iter=50).fit, X, y))
        loops = [best_of(partial(_numpy_batch, X, y, 50, gather)) for gather in (False, True)]
        np.testing.assert_allclose(ours.result.coef_[0], loops[0].result[1:], rtol=1e-6)
        peers = {"NumPy": min(loop.seconds for loop in loops)}
        yield Comparison(work, ours.seconds, peers, "same weights")


def others() -> Iterator[Comparison]:
    """The default fit, and `predict`"""
    X, y = sets.fashion()
    ours = best_of(lambda: Perceptron().fit(X, y))
    theirs = best_of(lambda: Theirs(n_jobs=-1).fit(X, y))
    note = "test " + like_accuracy(ours.result, theirs.result, *sets.fashion("t10k"))
    work = "Default fit, Fashion-MNIST, ten classes"
    yield Comparison(work, ours.seconds, {"scikit-learn": theirs.seconds}, note)

    for classes, labels in [("ten", y), ("two", y % 2)]:
        models = [fitted.result for fitted in fit_both(X[:2000], labels[:2000], 2)]
        for rows in (X[:1], X):
            ours, theirs = (best_of(partial(model.predict, rows)) for model in models)
            np.testing.assert_array_equal(ours.result, theirs.result)
            work = f"`predict`, {len(rows):,} × 784, {classes} classes"
            yield Comparison(work, ours.seconds, {"scikit-learn": theirs.seconds}, "same labels")
