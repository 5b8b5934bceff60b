"""Recovers the jobs whose worker or message was lost."""

from datetime import timedelta

from django.db.models import Q
from django.db.models.functions import Now

from reviewapp.jobs.broker import send
from reviewapp.jobs.models import HEARTBEAT, SILENCE, Job
from reviewapp.jobs.parts import follow_parts
from scoring.messages import Message

MOST_ATTEMPTS = 3
RESEND_AFTER = timedelta(seconds=20)


def sweep(idle_queues: list[str]) -> None:
    _follow_clock()
    now = Now()
    silent = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=now - SILENCE)
    if silent.exists():
        error = Message(
            "The job was cut off %(attempts)s times. Its worker may be out of memory, or the disk full.",
            attempts=MOST_ATTEMPTS,
        )
        spent = silent.filter(attempts__gte=MOST_ATTEMPTS)
        spent.update(state=Job.State.FAILED, token=None, ended_at=now, error=error.to_json())
        silent.filter(attempts__lt=MOST_ATTEMPTS).update(state=Job.State.QUEUED, token=None, sent_at=None)
    follow_parts()
    # Behind busy workers a job waits with good reason; in front of an idle one its message is lost.
    lost = Q(sent_at=None) | Q(queue__in=idle_queues, sent_at__lt=now - RESEND_AFTER)
    for job in Job.objects.filter(lost, state=Job.State.QUEUED).order_by("pk"):
        # Waiting out a silent broker for every job would hold up the worker's heartbeat.
        if not send(job):
            break


def _follow_clock() -> None:
    """After the clock was set back, times lie in the future. Count their silence from now, not from then."""
    for stamp in ("heartbeat_at", "sent_at"):
        ahead = Job.objects.filter(state__in=Job.UNFINISHED, **{f"{stamp}__gt": Now() + HEARTBEAT})
        if ahead.exists():
            ahead.update(**{stamp: Now()})
