"""A large job hands parts to any number of workers, and is queued again to merge them once all are done.

While it waits for them it is running, but holds no token and no worker.
"""

from django.db.models import Avg, Exists, OuterRef, QuerySet
from django.utils import timezone

from reviewapp.jobs.broker import send
from reviewapp.jobs.models import Job

SPLIT_AT, MERGE_FROM = 0.3, 0.8
"""The job's progress when its parts begin, and when they end."""


def follow_parts() -> None:
    """Move on each job that waits for parts. The sweep calls it too, in case the last part's worker died."""
    for job in _waiting():
        _follow(job)
    _cancel_orphans()


def cancel(jobs: QuerySet[Job]) -> bool:
    """Cancel the unfinished ones of these jobs, with their parts. Returns whether there were any."""
    cancelled = jobs.filter(state__in=Job.UNFINISHED).update(
        state=Job.State.CANCELLED, token=None, ended_at=timezone.now()
    )
    _cancel_orphans()
    return bool(cancelled)


def _cancel_orphans() -> None:
    orphans = Job.objects.filter(state__in=Job.UNFINISHED, parent__state__in=Job.STOPPED)
    if ids := list(orphans.values_list("pk", flat=True)):
        cancel(Job.objects.filter(pk__in=ids))


def _waiting() -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.RUNNING, token=None)


def _follow(job: Job) -> None:
    # Each update is conditional, so of two parts that end at once only one queues the merge.
    waiting = _waiting().filter(pk=job.pk)
    undone = Job.objects.filter(parent=OuterRef("pk")).exclude(state=Job.State.DONE)
    if stopped := job.parts.filter(state__in=Job.STOPPED).first():
        waiting.update(state=stopped.state, error=stopped.error, ended_at=timezone.now())
    elif waiting.filter(~Exists(undone)).update(state=Job.State.QUEUED, attempts=0, sent_at=None, progress=MERGE_FROM):
        send(job)
    else:
        done = job.parts.aggregate(done=Avg("progress", default=0))["done"]
        waiting.update(progress=SPLIT_AT + (MERGE_FROM - SPLIT_AT) * done)
