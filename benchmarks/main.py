"""Runs Rosenblatt beside its peers, checks that they agree, and prints Markdown tables."""

import argparse
import os
import platform
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

import accuracy
import commands
import experiments
import measure
import methods
import numpy as np
import replacement
import text
import training
import verdicts
from measure import Comparison, best_of, print_comparisons
from sklearn.exceptions import ConvergenceWarning

GROUPS: list[Callable[[], Iterator[Comparison] | None]] = [
    training.fit,
    training.resized,
    training.shuffled,
    training.float32,
    training.shapes,
    training.noisy,
    text.sparse,
    training.pocket,
    training.recorded,
    training.batch,
    training.others,
    methods.methods,
    replacement.penalties,
    replacement.batches,
    replacement.frames,
    verdicts.verdicts,
    verdicts.wide,
    verdicts.smooth,
    commands.files,
    commands.tasks,
    experiments.grid,
    accuracy.accuracy,
    accuracy.tuned,
    accuracy.blocks,
]
PACKAGES = ["rosenblatt", "scikit-learn", "mlpack", "numpy", "scipy", "pandas", "vowpalwabbit"]


def bandwidth(threads: int) -> float:
    """Gigabytes a second read from an array far larger than the caches."""
    values = np.ones(100_000_000)
    with ThreadPoolExecutor(threads) as pool:
        timing = best_of(lambda: list(pool.map(np.max, np.array_split(values, threads))))
    return values.nbytes / timing.seconds / 1e9


def main() -> None:
    names = {group.__name__: group for group in GROUPS}
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(names)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="repeat less, and stop slow peers")
    arguments = parser.parse_args()
    chosen, measure.QUICK = arguments.groups or list(names), arguments.quick
    if unknown := set(chosen) - set(names):
        parser.error(f"no such group: {', '.join(unknown)}")

    warnings.simplefilter("ignore", ConvergenceWarning)
    warnings.simplefilter("ignore", FutureWarning)
    cores = os.cpu_count() or 1
    packages = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    print(f"Python {platform.python_version()}, {packages}.")
    print(
        f"Memory reads at {bandwidth(1):.0f} GB/s on one core, {bandwidth(cores):.0f} on {cores}."
    )
    for name in chosen:
        print(f"\n### {names[name].__doc__}\n", flush=True)
        if comparisons := names[name]():
            print_comparisons(comparisons)


if __name__ == "__main__":
    main()
