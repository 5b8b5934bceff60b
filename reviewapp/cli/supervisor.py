"""Keeps a worker process running for each queue."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from reviewapp.cli.worker import GRACE_SECONDS

log = logging.getLogger(__name__)

CONCURRENCY = {"short": 2, "long": 1}
CHECK_SECONDS = 1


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
    worker = _start(queue)
    while not stopping.wait(CHECK_SECONDS):
        if worker.poll() is not None:
            log.warning("The worker for %s jobs ended with status %s and is started again.", queue, worker.returncode)
            _stop(worker)
            worker = _start(queue)
    _stop(worker)


def _start(queue: str) -> subprocess.Popen[bytes]:
    options = ["--supervised", "--queue", queue, "--concurrency", str(CONCURRENCY[queue])]
    # In a session of its own, a worker does not get the terminal's Ctrl-C and is stopped from here alone.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "reviewapp.cli", "worker", *options],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    )


def _stop(worker: subprocess.Popen[bytes]) -> None:
    try:
        worker.communicate(timeout=GRACE_SECONDS + 2)
    except subprocess.TimeoutExpired:
        worker.kill()
        worker.wait()
