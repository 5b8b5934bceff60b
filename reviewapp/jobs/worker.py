"""A Celery worker, with the timers that keep its jobs alive and recover those of others."""

import gc
import logging
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from threading import Event, Thread
from uuid import uuid4

from django.db import close_old_connections, connection
from django.db.models import F
from django.db.models.functions import Now

from reviewapp.jobs.broker import EMBEDDED, RUN_JOB, app, prune_delivered
from reviewapp.jobs.models import HEARTBEAT, Job, Worker
from reviewapp.jobs.registry import CHORES
from reviewapp.jobs.running import held_tokens, run_job
from reviewapp.jobs.sweep import sweep
from reviewapp.web.database import WORKER_LOCK_SECONDS, limit_waiting
from scoring.memory import give_back_freed_memory

log = logging.getLogger(__name__)

BETWEEN_CHORES = timedelta(minutes=1)
TIDYING_SECONDS = 1
"""How long the jobs that are handed back get to notice, and to delete their temporary files."""

stopping = Event()

if EMBEDDED:
    from kombu.transport.sqlalchemy import Transport

    # As a transport option this would be passed on to SQLAlchemy, which refuses it.
    Transport.polling_interval = 0.1


@app.task(name=RUN_JOB)
def _run(job_id: int) -> None:
    if not stopping.is_set():
        _guarded(partial(run_job, job_id))
        gc.collect()
        give_back_freed_memory()


def run_worker(queues: list[str], concurrency: int) -> bool:
    """Serve the queues until `stopping` is set. False if Celery gave up before that.

    Celery's threads cannot be ended, and its own shutdown would wait for every job, so the caller must end the process.
    """
    limit_waiting(WORKER_LOCK_SECONDS)
    # The check at the start opened this thread's connection without those limits.
    connection.close()
    # Threads, since a fork after torch has worked can hang.
    celery = app.WorkController(
        queues=queues,
        concurrency=concurrency,
        pool_cls="threads",
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    )
    # What is loaded by now stays, so the collection after each job need not look at it.
    gc.freeze()
    name, consumer = uuid4(), Thread(target=celery.start, daemon=True)
    consumer.start()
    # Apart from the heartbeat, which must not wait for a slow file store.
    Thread(target=_do_chores, daemon=True).start()

    def beat() -> None:
        if tokens := list(held_tokens):
            Job.objects.filter(state=Job.State.RUNNING, token__in=tokens).update(heartbeat_at=Now())
        for queue in queues:
            Worker.objects.update_or_create(name=name, queue=queue, defaults={"seen_at": Now()})
        sweep(idle_queues=queues if len(tokens) < concurrency else [])

    while consumer.is_alive() and not stopping.is_set():
        _guarded(beat)
        stopping.wait(HEARTBEAT.total_seconds())
    told_to_stop = stopping.is_set()
    stopping.set()
    _guarded(partial(hand_back, queues))
    _guarded(Worker.objects.filter(name=name).delete)
    return told_to_stop


def hand_back(queues: list[str]) -> None:
    """Queue this process's jobs for the next worker. The attempt does not count against them."""
    Job.objects.filter(state=Job.State.RUNNING, token__in=list(held_tokens)).update(
        state=Job.State.QUEUED, token=None, sent_at=None, progress=0, attempts=F("attempts") - 1
    )
    deadline = time.monotonic() + TIDYING_SECONDS
    while held_tokens and time.monotonic() < deadline:
        time.sleep(0.05)
    # Celery has gone on taking messages meanwhile.
    Job.objects.filter(state=Job.State.QUEUED, queue__in=queues).update(sent_at=None)


def _do_chores() -> None:
    while not stopping.wait(BETWEEN_CHORES.total_seconds()):
        for work in (_forget_dead_workers, prune_delivered, *CHORES):
            _guarded(work)


def _forget_dead_workers() -> None:
    Worker.objects.exclude(Worker.ALIVE).delete()


def _guarded(work: Callable[[], object]) -> None:
    """A worker outlives an outage of the database or the broker; the sweep makes up for what it missed."""
    try:
        close_old_connections()
        work()
    except Exception as error:
        log.warning("A worker’s step failed with %s and will be repeated.", type(error).__name__)
