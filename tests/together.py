"""People and workers who act at the same time, each in a thread with a database connection of its own."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier, Event

from django.db import connection
from rest_framework.test import APIClient

from reviewapp.jobs.sweep import sweep
from tests.working import run_jobs


def at_once(*works):
    """Start all at the same moment. Returns their results, or raises the first failure."""
    start = Barrier(len(works))

    def run(work):
        try:
            start.wait()
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(works)) as pool:
        return list(pool.map(run, works))


@contextmanager
def meanwhile(work):
    """Gives the future of `work`, and waits for it at the end."""
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(lambda: at_once(work)[0])
        yield future
        future.result()


@contextmanager
def worker():
    stopping = Event()

    def work():
        while not stopping.wait(0.02):
            sweep(idle_queues=[])
            run_jobs()

    with meanwhile(work):
        try:
            yield
        finally:
            stopping.set()


def client_of(user=None):
    """Answers an exception as a server would. Raising it would reach every thread's client."""
    client = APIClient(raise_request_exception=False)
    client.default_format = "json"
    if user:
        client.force_authenticate(user)
    return client
