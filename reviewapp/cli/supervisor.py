"""Keeps a worker process running for each queue."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from reviewapp.cli.worker import GRACE_SECONDS

log = logging.getLogger(__name__)

CONCURRENCY = {"short": 2, "long": 1}
CHECK_SECONDS = 1
MOST_SILENT_CHECKS = 30
"""Then a worker is taken for frozen. It may hold SQLite's write lock, which only its end can free.

Checks are counted, not timed, so that a machine which wakes from sleep keeps its workers.
"""


@contextmanager
def supervised_workers() -> Iterator[None]:
    stopping = threading.Event()
    keepers = [threading.Thread(target=_keep, args=(queue, stopping)) for queue in CONCURRENCY]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _keep(queue: str, stopping: threading.Event) -> None:
    while not stopping.is_set():
        worker = _start(queue)
        _watch(worker, stopping)
        _stop(worker)
        if not stopping.is_set():
            log.warning("The worker for %s jobs ended with status %s and is started again.", queue, worker.returncode)


def _watch(worker: subprocess.Popen[bytes], stopping: threading.Event) -> None:
    """Return once the worker has ended or is to be stopped. One that freezes is killed."""
    heard, silent_checks = threading.Event(), 0
    threading.Thread(target=_listen, args=(worker.stdout, heard), daemon=True).start()
    while not stopping.wait(CHECK_SECONDS) and worker.poll() is None:
        silent_checks = 0 if heard.is_set() else silent_checks + 1
        heard.clear()
        if silent_checks >= MOST_SILENT_CHECKS:
            worker.kill()


def _listen(signs_of_life: IO[bytes], heard: threading.Event) -> None:
    with signs_of_life:
        for _ in signs_of_life:
            heard.set()


def _start(queue: str) -> subprocess.Popen[bytes]:
    options = ["--supervised", "--queue", queue, "--concurrency", str(CONCURRENCY[queue])]
    # In a session of its own, a worker does not get the terminal's Ctrl-C and is stopped from here alone.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "reviewapp.cli", "worker", *options],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )


def _stop(worker: subprocess.Popen[bytes]) -> None:
    assert worker.stdin
    worker.stdin.close()
    try:
        worker.wait(timeout=GRACE_SECONDS + 2)
    except subprocess.TimeoutExpired:
        worker.kill()
        worker.wait()
