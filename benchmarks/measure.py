"""Timing, peak memory, and the table that a group of comparisons prints."""

import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Job = Callable[[], Any]
#: Whether to repeat less, and to give slow peers less time.
QUICK = False


@dataclass
class Timing:
    seconds: float
    result: Any


def best_of(job: Job, budget: float = 2.0) -> Timing:
    """The fastest of at least three runs, or of one that takes over ten seconds."""
    # Another library's idle threads can keep a core spinning for a moment.
    time.sleep(0.3)
    times: list[float] = []
    budget, patience = (0.1, 1.0) if QUICK else (budget, 10.0)
    while sum(times) < (budget if len(times) >= 3 else patience) and len(times) < 500:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return Timing(min(times), result)


def within(limit: float, job: Job) -> Any:
    """The job's result, or None if it takes more seconds than this."""

    def give_up(*_: Any) -> None:
        raise _TooSlow

    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, limit)
    try:
        return job()
    except _TooSlow:
        return None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


class _TooSlow(BaseException):
    """Not an `Exception`, so that no library takes it for a failed fit."""


@contextmanager
def streaming() -> Iterator[None]:
    """Meanwhile another process reads an array far larger than the caches, over and over."""
    script = "import numpy\nx = numpy.ones(10**8)\nprint(flush=True)\nwhile True: x.max()"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            process.stdout.readline()
            yield
        finally:
            process.kill()


def extra_memory(job: Job) -> int:
    """How many bytes the peak resident memory rises by during the job. Linux only."""

    def peak() -> int:
        status = Path("/proc/self/status").read_text()
        return 1024 * int(status.split("VmHWM:")[1].split()[0])

    Path("/proc/self/clear_refs").write_text("5")
    before = peak()
    job()
    return peak() - before


@dataclass
class Comparison:
    work: str
    ours: float
    peers: dict[str, float]
    note: str = ""


def duration(seconds: float) -> str:
    for unit, size in [("s", 1.0), ("ms", 1e-3)]:
        if seconds >= size * 0.9995:
            return f"{float(f'{seconds / size:.3g}'):g} {unit}"
    return f"{seconds * 1e6:.0f} µs"


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print("|---" * len(cells) + "|")


def print_comparisons(comparisons: Iterable[Comparison]) -> None:
    print_header("Work", "Rosenblatt", "Fastest peer", "Ratio", "Note")
    ratios = []
    for row in comparisons:
        peer, seconds = min(row.peers.items(), key=lambda item: item[1])
        ratios.append(seconds / row.ours)
        theirs = f"{duration(seconds)} ({peer})"
        print_row(row.work, duration(row.ours), theirs, f"{ratios[-1]:.1f}×", row.note)
    print_row("Geometric mean", "", "", f"**{statistics.geometric_mean(ratios):.1f}×**", "")
