"""The perceptron's relatives against scikit-learn and NumPy."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import sets
from measure import Comparison, Timing, best_of
from sets import Array
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import RidgeClassifier, SGDClassifier, SGDRegressor

from rosenblatt import Adaline, Fisher, HoKashyap, KernelPerceptron, LeastSquares, Perceptron

SHAPES = [(200_000, 20), (50_000, 100), (10_000, 500)]
KERNEL_SHAPES = [(20_000, 10), (20_000, 100)]
PASSES, UPDATES, KERNEL_PASSES = 10, 100, 3
AS_WRITTEN = {"max_iter": PASSES, "tol": None, "shuffle": False, "penalty": None}
#: NumPy takes this many rows at a time, so that their kernel values stay in the cache.
TILE = 256

timed = partial(best_of, budget=0.3)


def _fit(model: Any, X: Array, y: Array) -> Timing:
    return timed(lambda: model.fit(X, y))


def _weights(model: Any) -> Array:
    return np.append(model.intercept_, model.coef_)


def _require_close(ours: Array, theirs: Array) -> None:
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-6 * np.abs(theirs).max())


def adaline(X: Array, y: Array) -> Comparison:
    step = 0.01 / X.shape[1]
    ours = _fit(Adaline(eta0=step, max_iter=PASSES), X, y)
    theirs = _fit(SGDRegressor(learning_rate="constant", eta0=step, **AS_WRITTEN), X, 2.0 * y - 1)
    _require_close(_weights(ours.result), _weights(theirs.result))
    peers = {"SGDRegressor": theirs.seconds}
    return Comparison(f"`Adaline`, {PASSES} passes", ours.seconds, peers, "same weights")


def relaxation(X: Array, y: Array) -> Comparison:
    # With no bias, since scikit-learn leaves its 1 out of a row's length. Its step is only a cap.
    ours = _fit(Perceptron(method="relaxation", max_iter=PASSES, fit_intercept=False), X, y)
    peer = SGDClassifier(learning_rate="pa1", eta0=1e9, fit_intercept=False, **AS_WRITTEN)
    theirs = _fit(peer, X, y)
    _require_close(_weights(ours.result), _weights(theirs.result))
    peers = {"SGDClassifier": theirs.seconds}
    return Comparison(f"Relaxation, {PASSES} passes", ours.seconds, peers, "same weights")


def least_squares(X: Array, y: Array) -> Comparison:
    ours, peers = _fit(LeastSquares(), X, y), {}
    # The solvers that are left out take several times as long.
    for solver in "cholesky", "lsqr", "sparse_cg":
        theirs = _fit(RidgeClassifier(alpha=1e-9, solver=solver, tol=1e-8), X, y)
        _require_close(_weights(ours.result), _weights(theirs.result))
        peers[f"RidgeClassifier, {solver}"] = theirs.seconds
    return Comparison("`LeastSquares`", ours.seconds, peers, "same weights")


def fisher(X: Array, y: Array) -> Comparison:
    ours, peers = _fit(Fisher(), X, y), {}
    for solver in "lsqr", "eigen", "svd":
        theirs = _fit(LinearDiscriminantAnalysis(solver=solver), X, y)
        _require_close(
            *(it.result.coef_ / np.linalg.norm(it.result.coef_) for it in (ours, theirs))
        )
        peers[f"LinearDiscriminantAnalysis, {solver}"] = theirs.seconds
    return Comparison("`Fisher`", ours.seconds, peers, "same direction")


def _numpy_ho_kashyap(X: Array, y: Array, updates: int) -> Array:
    Y = np.column_stack([np.ones(len(X)), X]) * (2.0 * y - 1)[:, None]
    # Several times faster than `pinv`.
    inverse, b = np.linalg.inv(Y.T @ Y) @ Y.T, np.ones(len(X))
    a: Array = inverse @ b
    for _ in range(updates):
        e = Y @ a - b
        b += 0.5 * (e + np.abs(e))
        a = inverse @ b
    return a


def ho_kashyap(X: Array, y: Array) -> Comparison:
    ours = _fit(HoKashyap(eta0=0.5, max_updates=UPDATES), X, y)
    updates = ours.result.n_updates_
    theirs = timed(lambda: _numpy_ho_kashyap(X, y, updates))
    _require_close(_weights(ours.result), theirs.result)
    work = f"`HoKashyap`, {updates} updates"
    return Comparison(work, ours.seconds, {"NumPy": theirs.seconds}, "same weights")


def _lifted(X: Array, gamma: float) -> tuple[Array, Array]:
    """Two matrices whose rows' products are the exponents, so that BLAS does all but `exp`."""
    squares, ones = -gamma * np.einsum("ij,ij->i", X, X), np.ones(len(X))
    return np.column_stack([2 * gamma * X, squares, ones]), np.column_stack([X, ones, squares])


def _gauss(left: Array, right: Array) -> Array:
    values: Array = left @ right.T
    return np.exp(values, out=values)


def _numpy_kernel_fit(X: Array, y: Array, gamma: float) -> Array:
    """Keep every row's score, and add each tile's corrections to them in one matrix product."""
    (left, right), signs = _lifted(X, gamma), 2.0 * y - 1
    alpha, scores = np.zeros(len(X)), np.zeros(len(X))
    for first in KERNEL_PASSES * list(range(0, len(X), TILE)):
        tile = slice(first, first + TILE)
        gram, own, wrong = _gauss(left[tile], right[tile]) + 1, scores[tile].copy(), []
        for row, sign in enumerate(signs[tile].tolist()):
            if sign * own[row] <= 0:
                own += sign * gram[row]
                wrong.append(first + row)
        alpha[wrong] += 1
        scores += signs[wrong] @ _gauss(left[wrong], right) + signs[wrong].sum()
    return alpha


def _numpy_kernel_predict(model: Any, X: Array, gamma: float) -> Array:
    left, right = _lifted(X, gamma)[0], _lifted(model.support_vectors_, gamma)[1]
    tiles = np.split(left, range(TILE, len(X), TILE))
    scores = np.concatenate([_gauss(tile, right) @ model.dual_coef_[0] for tile in tiles])
    return np.asarray(scores + model.intercept_ > 0)


def kernel(X: Array, y: Array) -> Iterator[Comparison]:
    gamma = 1 / X.shape[1]
    ours = _fit(KernelPerceptron(gamma=gamma, max_iter=KERNEL_PASSES), X, y)
    theirs, model = timed(lambda: _numpy_kernel_fit(X, y, gamma)), ours.result
    np.testing.assert_array_equal(model.alpha_, theirs.result)
    work = f"`KernelPerceptron`, {KERNEL_PASSES} passes"
    yield Comparison(work, ours.seconds, {"NumPy": theirs.seconds}, "same α")

    ours = timed(lambda: model.predict(X))
    theirs = timed(lambda: _numpy_kernel_predict(model, X, gamma))
    np.testing.assert_array_equal(ours.result, theirs.result)
    note = f"same labels, {len(model.support_):,} rows kept"
    yield Comparison("Its `predict`", ours.seconds, {"NumPy": theirs.seconds}, note)


def _on(shape: tuple[int, int], comparison: Comparison) -> Comparison:
    comparison.work += ", {:,} × {:,}".format(*shape)
    return comparison


def methods() -> Iterator[Comparison]:
    """The other methods, on Gaussian rows with 1% of labels flipped"""
    data = {shape: sets.gaussian(*shape, 0.01) for shape in SHAPES + KERNEL_SHAPES}
    linear: list[Callable[[Array, Array], Comparison]]
    linear = [adaline, relaxation, least_squares, fisher, ho_kashyap]
    for compare in linear:
        yield from (_on(shape, compare(*data[shape])) for shape in SHAPES)
    for shape in KERNEL_SHAPES:
        yield from (_on(shape, comparison) for comparison in kernel(*data[shape]))
