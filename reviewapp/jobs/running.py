"""One attempt at a job."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from errno import ENOSPC
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from reviewapp.jobs.models import Job
from reviewapp.jobs.parts import SPLIT_AT, follow_parts
from reviewapp.jobs.registry import JOB_TYPES, JobType
from reviewapp.jobs.sweep import sweep
from reviewapp.web.database import is_transient
from scoring.messages import InputError, Message

log = logging.getLogger(__name__)

PROGRESS_SECONDS = 0.4

held_tokens: set[UUID] = set()
"""The attempts that this process is working on, which its heartbeat keeps alive."""


class Superseded(Exception):
    """The job was cancelled, or given to another attempt."""


class Run:
    def __init__(self, job: Job, token: UUID) -> None:
        self.job = job
        self.token = token
        """Differs for each attempt: put it in the names of files, which are written once."""
        self._reported_at = time.monotonic()

    def progress(self, done: float) -> None:
        """Report the share that is done. It is cheap to call often, and raises once the job is cancelled."""
        if time.monotonic() - self._reported_at >= PROGRESS_SECONDS:
            self._update(progress=min(done, 1))
            self._reported_at = time.monotonic()

    def check(self) -> None:
        """Raises once the job is cancelled."""
        self._update()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that only the job's current attempt can commit.

        The job's row is locked last, as by those who delete what it works on, and so never holds up a heartbeat.
        """
        with transaction.atomic():
            if not self._current().exists():
                raise Superseded
            yield
            self.check()

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The transaction in which the result appears and the job is done."""
        with transaction.atomic():
            with self.writing():
                yield
            self.end(Job.State.DONE, progress=1)

    def split(self, part: JobType, arguments: Sequence[Mapping[str, Any]]) -> None:
        """End this attempt and queue a part for each of the arguments. Once all are done, the job runs again."""
        with transaction.atomic():
            self.check()
            self._current().update(token=None, heartbeat_at=None, progress=SPLIT_AT)
            self.job.parts.all().delete()
            for own in arguments:
                part.start(parent=self.job, **own)

    def end(self, state: Job.State, **changes: Any) -> None:
        self._current().update(state=state, token=None, ended_at=timezone.now(), **changes)

    def _update(self, **changes: Any) -> None:
        if not self._current().update(heartbeat_at=Now(), **changes):
            raise Superseded

    def _current(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, token=self.token)


def run_job(job_id: int) -> None:
    token = uuid4()
    claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
        state=Job.State.RUNNING, token=token, attempts=F("attempts") + 1, heartbeat_at=Now()
    )
    if not claimed:
        return
    held_tokens.add(token)
    try:
        job = Job.objects.get(pk=job_id)
        _attempt(Run(job, token))
    finally:
        held_tokens.discard(token)
    if job.parent_id:
        follow_parts()


def run_now(job: Job | None) -> None:
    """Do the job in this process or, if a worker was quicker, wait for it. Its failure is raised."""
    assert job
    unfinished = Job.objects.filter(Q(pk=job.pk) | Q(parent=job), state__in=Job.UNFINISHED)
    while unfinished.exists():
        if queued := unfinished.filter(state=Job.State.QUEUED).first():
            run_job(queued.pk)
        else:
            time.sleep(0.1)
            # No worker may be running to notice that the attempt has died.
            sweep(idle_queues=[])
    job.refresh_from_db()
    if job.error:
        error = Message.from_json(job.error)
        raise InputError(error.text, **error.values)


def _attempt(run: Run) -> None:
    try:
        JOB_TYPES[run.job.name].work(run, **run.job.arguments)
    except Superseded:
        pass
    except InputError as error:
        run.end(Job.State.FAILED, error=error.message.to_json())
    except Exception as error:
        log.exception("Job %s stopped.", run.job.public_id)
        # After a lost connection or a time-out the heartbeat stops, and the sweep starts another attempt.
        if not is_transient(error):
            run.end(Job.State.FAILED, error=_explained(error).to_json())
    else:
        run.end(Job.State.DONE, progress=1)


def _explained(error: Exception) -> Message:
    if isinstance(error, MemoryError):
        return Message("The worker ran out of memory. Give it more, then try again.")
    if isinstance(error, OSError) and error.errno == ENOSPC:
        return Message("The disk is full. Make room, then try again.")
    return Message(
        "An unexpected error (%(type)s) stopped the job. The worker’s log says where.", type=type(error).__name__
    )
