"""Threads, signals and forks. A fault here is a hang, so the risky cases run in a child process."""

import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import joblib
import pytest

from rosenblatt import Perceptron

PRELUDE = """
import os, signal, threading, time, warnings
import numpy as np
from rosenblatt import *
warnings.simplefilter("ignore")
random = np.random.default_rng(0)
def noise(rows, columns, classes):
    return random.normal(size=(rows, columns)), np.arange(rows) % classes
"""


def run(script):
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
    return subprocess.run(
        command, stdout=subprocess.PIPE, text=True, timeout=120, check=True
    ).stdout


@pytest.mark.parametrize(
    ("shape", "n_jobs"), [((20, 2, 2), None), ((5000, 50, 4), None), ((5000, 50, 2), 1)]
)
def test_ctrl_c_stops_an_endless_fit(shape, n_jobs):
    # The signal comes from a Python thread, which can only run if the fit has released the GIL.
    output = run(f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        X, y = noise{shape}
        model = Perceptron(max_iter=10**15, n_jobs={n_jobs})
        try:
            threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
            model.fit(X, y)
        except KeyboardInterrupt:
            print(hasattr(model, "coef_"), model.set_params(max_iter=2).fit(X, y).n_iter_)
    """)
    assert output == "False 2\n"


@pytest.mark.parametrize(
    "model",
    [
        "Adaline(max_iter=10**15, shuffle=True)",
        "KernelPerceptron(max_iter=10**15, kernel='poly', degree=2)",
        "HoKashyap(max_iter=10**15, eta0=1e-9)",
    ],
)
def test_ctrl_c_stops_the_other_methods(model):
    output = run(f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        model, (X, y) = {model}, noise(500, 5, 2)
        X[:, 0] += 2 * y
        try:
            threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
            model.fit(X, y)
        except KeyboardInterrupt:
            print(hasattr(model, "intercept_"))
    """)
    assert output == "False\n"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_has_working_threads():
    output = run("""
        sets = noise(30, 2, 3), noise(20_000, 30, 3)
        def work():
            fits = [Perceptron(max_iter=2).fit(X, y).predict(X).tolist() for X, y in sets]
            return fits, check_separable(*sets[0]).separable
        def fork():
            if (child := os.fork()) == 0:
                signal.alarm(100)
                os._exit(work() != expected)
            print(os.waitpid(child, 0)[1])
        expected = work()
        fork()
        threading.Thread(target=fork).start()
    """)
    assert output == "0\n0\n"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_small_fits_start_no_thread_and_large_ones_reuse_theirs():
    output = run("""
        def started(X, y):
            before = len(os.listdir("/proc/self/task"))
            Perceptron(max_iter=2).fit(X, y).predict(X)
            return len(os.listdir("/proc/self/task")) - before
        large = noise(20_000, 30, 3)
        print(started(*noise(30, 2, 3)), [started(*large), started(*large)][1])
    """)
    assert output == "0 0\n"


def test_the_result_does_not_depend_on_threads(grid, assert_same_weights):
    X, y = grid(rows=8000, columns=40, classes=3)

    def fit(n_jobs):
        return Perceptron(max_iter=3, rule="batch", n_jobs=n_jobs).fit(X / 7, y)

    with ThreadPoolExecutor(4) as pool:
        for model in pool.map(fit, [None, 1, 2, -1, -2, 1000]):
            assert_same_weights(model, fit(1))


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_under_joblib(backend, grid, assert_same_weights):
    X, y = grid(rows=8000, columns=40, classes=3)
    fit = Perceptron(max_iter=2).fit
    for model in joblib.Parallel(2, backend=backend)([joblib.delayed(fit)(X, y)] * 2):
        assert_same_weights(model, Perceptron(max_iter=2).fit(X, y))
