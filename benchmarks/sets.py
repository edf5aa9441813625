"""The data that the benchmarks run on: public sets and seeded synthetic ones."""

import gzip
import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

Array = NDArray[Any]
Data = tuple[Any, Array]

FASHION = Path(os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"))


def fruit() -> Data:
    rows = [[90, 150], [90, 160], [80, 150], [60, 140], [60, 105], [50, 80], [50, 90], [80, 125]]
    return np.array(rows, dtype=float), np.repeat([1, 0], 4)


@cache
def fashion(part: str = "train") -> Data:
    """Fashion-MNIST (Xiao, Rasul and Vollgraf, 2017), with pixels from 0 to 255."""

    def read(name: str, header: int) -> Array:
        return np.frombuffer(gzip.decompress((FASHION / name).read_bytes()), np.uint8)[header:]

    images = read(f"{part}-images-idx3-ubyte.gz", 16).reshape(-1, 784)
    return images.astype(float), read(f"{part}-labels-idx1-ubyte.gz", 8).astype(int)


def fashion_pair(first: int, second: int) -> Data:
    X, y = fashion()
    chosen = (y == first) | (y == second)
    return X[chosen], (y[chosen] == second).astype(int)


def gaussian(rows: int, columns: int, flipped: float = 0.0, seed: int = 0) -> Data:
    """Standard normal rows, labelled by a random plane with no gap, then a share flipped."""
    random = np.random.default_rng(seed)
    X = random.standard_normal((rows, columns))
    return X, _labels(X, flipped, random)


def sparse(rows: int, columns: int, per_row: int, flipped: float = 0.0) -> Data:
    random = np.random.default_rng(0)
    indices = random.integers(columns, size=rows * per_row, dtype=np.int32)
    starts = np.arange(0, rows * per_row + 1, per_row, dtype=np.int32)
    values = random.random(rows * per_row).round(4) + 0.5
    X = scipy.sparse.csr_matrix((values.round(4), indices, starts), shape=(rows, columns))
    X.sum_duplicates()
    return X, _labels(X, flipped, random)


def _labels(X: Any, flipped: float, random: np.random.Generator) -> Array:
    side = X @ random.standard_normal(X.shape[1]) > 0
    return np.asarray(side ^ (random.random(X.shape[0]) < flipped), dtype=int)


def coin_flips(rows: int, columns: int, kind: str = "plain") -> Data:
    """Random labels on normal rows, or on samples of smooth curves or of narrow bumps."""
    random = np.random.default_rng(0)
    y = random.integers(0, 2, rows)
    if kind == "plain":
        return random.normal(size=(rows, columns)), y
    if kind == "spectra":
        heights, peaks = random.random((2, rows, 1))
        return heights * np.exp(-((np.linspace(0, 1, columns) - peaks) ** 2) / 0.1), y
    points = random.normal(size=(rows, 2))
    squares = ((points[:, None] - points[:columns]) ** 2).sum(axis=2)
    return np.exp(-squares * {"bumps": 30, "smooth": 0.1}[kind]), y
