from functools import partial
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.jobs.broker import send
from reviewapp.jobs.models import Job
from reviewapp.jobs.parts import cancel
from reviewapp.web.errors import StateError

CANCELLED = Action("job.cancelled", _("Cancelled a job"))
RETRIED = Action("job.retried", _("Tried a job again"))


def job_for(user: User, public_id: UUID) -> Job:
    return get_object_or_404(Job, public_id=public_id, parent=None, role__in=user.roles)


@transaction.atomic
def cancel_job(*, actor: User, job: Job) -> None:
    if not cancel(Job.objects.filter(pk=job.pk)):
        raise StateError("The job has already ended.")
    CANCELLED.record(actor, job, job=job.name)
    job.refresh_from_db()


@transaction.atomic
def retry_job(*, actor: User, job: Job) -> None:
    stopped = Job.objects.filter(pk=job.pk, state__in=Job.STOPPED)
    if not stopped.update(state=Job.State.QUEUED, attempts=0, progress=0, error=None, sent_at=None, ended_at=None):
        raise StateError("Only a job that failed or was cancelled can be tried again.")
    job.parts.all().delete()
    RETRIED.record(actor, job, job=job.name)
    job.refresh_from_db()
    transaction.on_commit(partial(send, job))
