"""Experiments with statistics: a whole grid of settings, each cross-validated."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import sets
from commands import run_command, write_csv
from measure import Comparison, best_of
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.linear_model import Perceptron
from sklearn.model_selection import GridSearchCV

FOLDS = 5
PASSES = [5, 10, 20, 50]
GRID = {"max_iter": PASSES, "eta0": [0.5, 1.0], "fit_intercept": [True, False]}
SWEEP = (
    f"sweep data.csv --cv {FOLDS} --step 0.5 --step 1 --no-bias=no,yes "
    + "".join(f"--max-passes {passes} " for passes in PASSES)
    + "--summary --format json"
)


def _search(X: sets.Array, y: sets.Array, n_jobs: int) -> GridSearchCV:
    model = Perceptron(tol=None, shuffle=False)
    return GridSearchCV(model, GRID, cv=FOLDS, n_jobs=n_jobs).fit(X, y)


def _tables() -> Iterator[tuple[str, sets.Data]]:
    yield "Breast cancer", load_breast_cancer(return_X_y=True)
    yield "Digits", load_digits(return_X_y=True)
    yield "Fashion-MNIST, 0 and 6", sets.fashion_pair(0, 6)
    X, y = sets.gaussian(50_000, 50, 0.05)
    yield "Gaussian, 5% flipped", (X.round(4), y)


def grid() -> Iterator[Comparison]:
    """16 settings on 5 folds: our whole process, from a file, against `GridSearchCV.fit` alone"""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for title, (X, y) in _tables():
            write_csv(folder / "data.csv", X, y)
            ours = best_of(partial(run_command, folder, SWEEP))
            searches = {jobs: best_of(partial(_search, X, y, jobs)) for jobs in (1, -1)}
            np.testing.assert_allclose(
                [group["cv_accuracy"]["mean"] for group in json.loads(ours.result)["groups"]],
                searches[1].result.cv_results_["mean_test_score"],
                atol=1e-9,
            )
            peers = {f"`n_jobs={jobs}`": timing.seconds for jobs, timing in searches.items()}
            work = f"{title}, {X.shape[0]:,} × {X.shape[1]}"
            yield Comparison(work, ours.seconds, peers, "same folds and accuracies")
