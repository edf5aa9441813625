"""Python reads the command's table of options, and means the same by them."""

import inspect
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from rosenblatt import Perceptron, _parameters

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/parameters"
RELEASED = (
    "rule='single' eta0=1.0 max_iter=None max_updates=None fit_intercept=True init=None "
    "shuffle=False order='forward' restart=False random_state=0 ties='mistake' margin=0.0 "
    "decay=None decay_rate=1.0 min_step=0.0 arithmetic=None multiclass='rest' keep=None "
    "standardize=False degree=1 class_weight=None warm_start=False trace=False n_jobs=None"
)


def test_the_signature_is_up_to_date():
    fresh = subprocess.check_output([sys.executable, SCRIPT], encoding="utf-8")
    assert inspect.getsource(_parameters) == fresh, "see docs/development.md to write it again"


def test_the_signature_begins_as_released_and_is_documented():
    parameters = inspect.signature(Perceptron).parameters
    signature = " ".join(f"{name}={it.default!r}" for name, it in parameters.items())
    assert signature.replace("-0.0", "0.0").startswith(RELEASED)
    assert all(f"\n    {name} : " in Perceptron.__doc__ for name in parameters)


@pytest.mark.parametrize("limit", [None, 4])
@pytest.mark.parametrize("class_weight", ["balanced", {"a": 3, "b": 0.25}], ids=str)
@pytest.mark.parametrize(("classes", "multiclass"), [(2, "rest"), (3, "rest"), (3, "top")])
def test_class_weights_mean_what_they_do_in_the_command(
    classes, multiclass, class_weight, limit, grid, rosenblatt, tmp_path
):
    X, y = grid(rows=60, columns=3, classes=classes)
    # The command takes the classes in the order in which they first appear.
    order = [1, 0] if classes == 2 else [0, 1, 2]
    y[:classes] = order
    y = np.array(["a", "b", "c"])[y]
    row_weights = np.resize([1, 1, 1, 0, 2], len(y))
    table = np.column_stack([row_weights, X, y])
    np.savetxt(tmp_path / "d.csv", table, "%s", ",", header="w,p,q,r,class", comments="")
    given = class_weight if class_weight == "balanced" else "a=3,b=0.25"
    flags = ["--multiclass", multiclass, "--class-weight", given, "--format", "json"]
    flags += ["--weight", "w"]
    flags += ["--max-passes", limit] if limit else []
    theirs = json.loads(rosenblatt("train", tmp_path / "d.csv", *flags))

    ours = Perceptron(max_iter=limit, multiclass=multiclass, class_weight=class_weight)
    ours.fit(X, y, sample_weight=row_weights)
    weights = np.column_stack([ours.intercept_, ours.coef_])
    np.testing.assert_array_equal(weights, np.atleast_2d(theirs["weights"]))
    assert (ours.outcome_, ours.n_updates_) == (theirs["outcome"], theirs["updates"])
