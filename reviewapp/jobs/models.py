from datetime import timedelta

from django.db import models
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import Role
from reviewapp.web.models import PublicModel

HEARTBEAT = timedelta(seconds=3)
SILENCE = timedelta(seconds=30)
"""A worker that has been silent for this long is taken for dead.

Signs of life are written and compared by the database's clock, so machines need not agree on the time.
"""


class Queue(models.TextChoices):
    SHORT = "short"
    LONG = "long"


class Job(PublicModel):
    """Work for a worker. The Celery message carries only the id, so a lost or repeated message does no harm."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    UNFINISHED = (State.QUEUED, State.RUNNING)
    STOPPED = (State.FAILED, State.CANCELLED)

    name = models.CharField(max_length=60)
    arguments = models.JSONField(default=dict)
    queue = models.CharField(max_length=10, choices=Queue)
    role = models.CharField(max_length=10, choices=Role, help_text="Who may watch, cancel and retry it.")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    token = models.UUIDField(null=True, help_text="Only the attempt that holds it may write results.")
    sent_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    error = models.JSONField(null=True)
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    result = models.CharField(max_length=255, blank=True, help_text="Of a part: the file that its parent merges.")

    @property
    def unfinished(self) -> bool:
        return self.state in self.UNFINISHED

    @property
    def stopped(self) -> bool:
        return self.state in self.STOPPED

    @property
    def lacks_worker(self) -> bool:
        return self.unfinished and not Worker.objects.filter(Worker.ALIVE, queue=self.queue).exists()


class Worker(models.Model):
    """A worker's sign of life, for each queue that it serves."""

    ALIVE = models.Q(seen_at__gt=Now() - SILENCE, seen_at__lt=Now() + SILENCE)
    """A sign from the future was given before the clock was set back."""

    name = models.UUIDField()
    queue = models.CharField(max_length=10, choices=Queue)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "queue"], name="one_row_for_a_worker_and_queue")]
