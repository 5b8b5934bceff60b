"""The Celery application, and the one message that it carries."""

import logging
import os
import sqlite3
import ssl
from contextlib import closing

from celery import Celery
from django.conf import settings
from django.db.models.functions import Now

from reviewapp.data_folder import BROKER_FILE
from reviewapp.jobs.models import Job, Queue

log = logging.getLogger(__name__)

RUN_JOB = "plausibly.run_job"
EMBEDDED = not settings.REDIS_URL

# Celery would put these, left over from some other application, before its own settings.
for _name in [name for name in os.environ if name.startswith("CELERY_")]:
    del os.environ[_name]


def _connect_embedded() -> sqlite3.Connection:
    """Open the broker's file by path, since a URL cannot hold every name. What a power cut loses is sent again."""
    connection = sqlite3.connect(settings.DATA_DIR / BROKER_FILE, check_same_thread=False)
    connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL")
    return connection


app = Celery("plausibly", broker=settings.REDIS_URL or f"sqla+sqlite:///{BROKER_FILE}", fixups=[])
app.conf.update(
    accept_content=["json"],
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    worker_enable_remote_control=False,
    # A message counts against the prefetch until it is acknowledged. Without both, a busy worker would hold one more
    # job back from an idle one. Redis then repeats the message of a job that runs over an hour, which does no harm.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_enable_prefetch_count_reduction=False,
)
if EMBEDDED:
    app.conf.broker_transport_options = {"creator": _connect_embedded}
else:
    app.conf.broker_transport_options = {
        "socket_timeout": 5,
        "socket_connect_timeout": 2,
        "socket_keepalive": True,
        "max_retries": 0,
    }
if settings.REDIS_URL.startswith("rediss:"):
    # Left to itself, kombu accepts any certificate.
    app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}


def send(job: Job) -> bool:
    """Send the job's message, and say whether that worked. If not, it stays queued for a worker's sweep."""
    try:
        app.send_task(RUN_JOB, args=[job.pk], queue=job.queue)
    except Exception as error:
        log.warning("Job %s was not sent (%s); a worker will send it again.", job.public_id, type(error).__name__)
        return False
    Job.objects.filter(pk=job.pk).update(sent_at=Now())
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
        with closing(_connect_embedded()) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")
