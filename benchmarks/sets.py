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


def sparse(rows: int, columns: int, per_row: int, flipped: float = 0.0, classes: int = 2) -> Data:
    """Values in columns that are all equally likely, which is hardest on the caches."""
    random = np.random.default_rng(0)
    values = random.random(rows * per_row).round(4) + 0.5
    X = _compressed(random.integers(columns, size=(rows, per_row)), values.round(4), columns)
    if classes == 2:
        return X, _labels(X, flipped, random)
    y = (X @ random.standard_normal((columns, classes))).argmax(axis=1)
    return X, np.where(random.random(rows) < flipped, random.permutation(y), y)


def documents(rows: int, columns: int, words: int, classes: int) -> Data:
    """Counts of hashed words that follow Zipf's law; a tenth have the class's own ranking."""
    random = np.random.default_rng(0)
    y = random.integers(classes, size=rows)
    ranks = (float(columns) ** random.random((rows, words))).astype(int)
    ranks += (random.random(ranks.shape) < 0.1) * 100 * (y[:, None] + 1)
    indices = random.permutation(columns)[ranks % columns]
    return _compressed(indices, np.ones(ranks.size), columns), y


def _compressed(indices: Array, values: Array, columns: int) -> Any:
    starts = np.arange(0, indices.size + 1, indices.shape[1], dtype=np.int32)
    parts = values, indices.ravel().astype(np.int32), starts
    X = scipy.sparse.csr_matrix(parts, shape=(len(indices), columns))
    X.sum_duplicates()
    return X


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
