"""The command as a whole process: from a file to a model, and everything else that it does."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import sets
import vowpalwabbit
from measure import Comparison, best_of, duration, print_header, print_row
from sklearn.datasets import dump_svmlight_file

COMMAND = Path(__file__).parent.parent / "target/release/rosenblatt"

PANDAS_SCRIPT = """
import json, sys, pandas
from sklearn.linear_model import Perceptron
table = pandas.read_csv(sys.argv[1])
model = Perceptron(max_iter=5, tol=None, shuffle=False).fit(table.iloc[:, :-1], table["class"])
print(json.dumps([*model.intercept_, *model.coef_[0]]))
"""


def _run(folder: Path, *words: object) -> bytes:
    return subprocess.run(list(map(str, words)), cwd=folder, capture_output=True, check=True).stdout


def run_command(folder: Path, words: str) -> bytes:
    return _run(folder, COMMAND, *words.split())


def write_csv(path: Path, X: sets.Array, y: sets.Array) -> None:
    table = pd.DataFrame(X).add_prefix("x").assign(**{"class": y})
    table.to_csv(path, index=False)


def _vowpal(folder: Path, passes: int) -> None:
    # In this process and on its own format, so it pays for neither a start nor a conversion.
    repeats = f"--passes {passes} --cache_file {folder}/cache -k --holdout_off" * (passes > 1)
    options = f"-d {folder}/data.vw -f {folder}/vw.model --loss_function hinge --sgd --quiet"
    workspace = vowpalwabbit.Workspace(f"{options} {repeats}")
    workspace.finish()


def files() -> Iterator[Comparison]:
    """From a file to a model, whole process"""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        X, y = sets.gaussian(106_000, 100, 0.05)
        pixels, kinds = sets.fashion()
        tables = {"decimals": (X.round(6), y), "pixels": (pixels[:46_000], kinds[:46_000] % 2)}
        for kind, (X, y) in tables.items():
            write_csv(folder / "data.csv", X if kind == "decimals" else X.astype(int), y)
            train = "train data.csv --max-passes 5 -o model.json --format json"
            ours = best_of(partial(run_command, folder, train))
            theirs = best_of(partial(_run, folder, sys.executable, "-c", PANDAS_SCRIPT, "data.csv"))
            weights = json.loads(ours.result)["weights"]
            np.testing.assert_allclose(weights, json.loads(theirs.result), atol=1e-6)
            size = (folder / "data.csv").stat().st_size / 1e6
            work = f"{size:.0f} MB CSV of {kind}, 5 passes"
            peers = {"pandas and scikit-learn": theirs.seconds}
            yield Comparison(work, ours.seconds, peers, "same weights")

        X, y = sets.sparse(200_000, 50_000, 50, 0.05)
        dump_svmlight_file(X, 2 * y - 1, str(folder / "data.svm"), zero_based=False)
        lines = (folder / "data.svm").read_text().splitlines(keepends=True)
        (folder / "data.vw").write_text("".join(line.replace(" ", " | ", 1) for line in lines))
        for passes in (1, 10):
            train = f"train data.svm --max-passes {passes} -o model.json"
            ours = best_of(partial(run_command, folder, train))
            peers = {"Vowpal Wabbit": best_of(partial(_vowpal, folder, passes)).seconds}
            work = f"LIBSVM, 200,000 × 50,000, `--max-passes {passes}`"
            yield Comparison(work, ours.seconds, peers, "its nearest rule is hinge-loss SGD")


def tasks() -> None:
    """Other commands, whole process (`wide.csv` is 20,000 × 100 and `tall.csv` 1,000,000 × 2)"""
    print_header("Command", "Time")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, shape in {"wide.csv": (20_000, 100), "tall.csv": (1_000_000, 2)}.items():
            X, y = sets.gaussian(*shape, 0.05)
            write_csv(folder / file, X.round(4), y)
        for words in [
            "train square",
            "train fruit",
            "train fruit --trace",
            "train wide.csv",
            "train wide.csv --max-passes 10",
            "train wide.csv --max-passes 10 --keep average",
            "train wide.csv --max-passes 1 --keep best",
            "train tall.csv -o model.json",
            "predict model.json tall.csv",
            "sweep fruit --rule single --rule batch --step 0.1 --step 1 --step 10",
            "plot fruit --kind history -o figure.svg",
            "plot fruit --kind weight-space -o figure.png",
            "plot fruit --kind boundary -o figure.gif",
            "plot tall.csv --kind boundary -o figure.svg",
            "plot xor --max-updates 100000000 --kind history -o figure.svg",
            "report",
            "report wide.csv -o wide",
        ]:
            print_row(f"`{words}`", duration(best_of(partial(run_command, folder, words)).seconds))
