"""What the benchmarks share: the public data, a stopwatch, the peak memory and a table."""

import os
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
LABELLED = {
    "simulated-registry": ("simulated-registry/records.csv", "simulated-registry/truth.csv"),
    "tcga/planted.csv": ("tcga/planted.csv", "tcga/planted_truth.csv"),
}

Result = TypeVar("Result")


class Labelled(NamedTuple):
    records: pd.DataFrame
    truth: pd.DataFrame

    @property
    def implausible(self) -> np.ndarray:
        return self.truth["implausible"].astype(int).to_numpy()


def labelled(name: str) -> Labelled:
    """One of the `LABELLED` tables as text, with its truth in the same order."""
    paths = [SHARED_DATA / path for path in LABELLED[name]]
    if not paths[0].exists():
        raise SystemExit(f"This benchmark reads {paths[0]}, which is not here.")
    return Labelled(*(pd.read_csv(path, dtype=str, keep_default_na=False) for path in paths))


def timed(work: Callable[[], Result], repeats: int = 1) -> tuple[Result, float]:
    """The result, and the median CPU seconds of all threads together."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return result, float(np.median(seconds))


def in_fresh_process(work: Callable[..., Result], *arguments: object) -> Result:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_gib: float
    """It starts at the size of the process that ran the command."""


def cost_of(command: Sequence[object]) -> Cost:
    words, start = list(map(str, command)), time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(words, stderr=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(words)}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20)


def peak_megabytes(status: str = "") -> float:
    """The peak memory in the text of a `/proc/<pid>/status`, by default of this process."""
    return int((status or Path("/proc/self/status").read_text()).split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def forget_peak() -> None:
    Path("/proc/self/clear_refs").write_text("5")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Markdown, each row as soon as it is known."""
    print("| " + " | ".join(header) + " |")
    print("|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
