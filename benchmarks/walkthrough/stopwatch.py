"""Seconds and peak memory, by feature and interface."""

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from common import forget_peak, peak_megabytes

SLOW_SECONDS = 0.2
# A child's own peak is read as it ends: the one that `wait4` gives starts from this process's size.
_COMMAND = "from reviewapp.cli import main; assert not main(); print(open('/proc/self/status').read())"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cpu_clock() -> float:
    """The CPU seconds of this process and its ended children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


class Stopwatch:
    def __init__(self, *, cpu: bool) -> None:
        self.clock = cpu_clock if cpu else time.perf_counter
        self.measured: dict[tuple[str, str], Cost] = {}
        self.slow_requests: dict[str, float] = {}

    def __call__(self, feature: str, interface: str, work: Callable[[], Any], times: int = 1) -> Any:
        forget_peak()
        results, seconds = self.time(lambda: [work() for _ in range(times)])
        self.note(feature, interface, seconds / times)
        return results[-1]

    def time(self, work: Callable[[], Any]) -> tuple[Any, float]:
        start = self.clock()
        return work(), self.clock() - start

    def note(self, feature: str, interface: str, seconds: float) -> None:
        self.measured[feature, interface] = Cost(seconds, peak_megabytes())

    def note_request(self, name: str, seconds: float) -> None:
        if seconds > self.slow_requests.get(name, SLOW_SECONDS):
            self.slow_requests[name] = seconds

    def command(self, feature: str, *words: object) -> None:
        command = [sys.executable, "-c", _COMMAND, *map(str, words)]
        done, seconds = self.time(lambda: subprocess.run(command, capture_output=True, text=True))
        assert done.returncode == 0, done.stderr
        self.measured[feature, "command"] = Cost(seconds, peak_megabytes(done.stdout))
