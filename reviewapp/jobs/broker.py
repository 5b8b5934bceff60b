"""The Celery application, and the one message that it carries."""

import logging
import sqlite3
from contextlib import closing

from celery import Celery
from django.conf import settings
from django.utils import timezone

from reviewapp.jobs.models import Job, Queue

log = logging.getLogger(__name__)

RUN_JOB = "plausibly.run_job"
EMBEDDED_PREFIX = "sqla+sqlite:///"
EMBEDDED = settings.BROKER_URL.startswith(EMBEDDED_PREFIX)

app = Celery("plausibly", broker=settings.BROKER_URL, fixups=[])
app.conf.update(
    accept_content=["json"],
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    worker_enable_remote_control=False,
    # A message counts against the prefetch until it is acknowledged. Without both, a busy worker would hold one more job
    # back from an idle one. Redis then repeats the message of a job that runs over an hour, which does no harm.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_enable_prefetch_count_reduction=False,
)
if not EMBEDDED:
    app.conf.broker_transport_options = {"socket_timeout": 5, "socket_connect_timeout": 2, "max_retries": 0}


def send(job: Job) -> bool:
    """A job that cannot be sent now stays queued, and a worker's sweep sends it."""
    try:
        app.send_task(RUN_JOB, args=[job.pk], queue=job.queue)
    except Exception as error:
        log.warning("Job %s was not sent (%s); a worker will send it again.", job.public_id, type(error).__name__)
        return False
    Job.objects.filter(pk=job.pk).update(sent_at=timezone.now())
    return True


def create_queues() -> None:
    """The embedded broker makes its tables on first use, where processes that start together would collide."""
    if EMBEDDED:
        with app.connection_for_write() as broker:
            for queue in Queue.values:
                broker.default_channel.queue_declare(queue)


def prune_delivered() -> None:
    """The embedded broker only hides the messages that it has delivered."""
    if EMBEDDED:
        with closing(sqlite3.connect(settings.BROKER_URL.removeprefix(EMBEDDED_PREFIX))) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")
