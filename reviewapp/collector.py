"""Keeps Python's garbage collector from searching what holds no garbage."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_BETWEEN_COLLECTIONS = 20_000
"""At Python's own 700, a job that builds many reasons spends a seventh of its time in the garbage collector."""


def collect_seldom() -> None:
    """Also not at the process's end, where searching all that pandas has loaded takes a tenth of a second."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


@contextmanager
def loading() -> Iterator[None]:
    """What is loaded inside stays for good, so the garbage collector need not search it, now or during a request."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        collect_seldom()
        gc.enable()
