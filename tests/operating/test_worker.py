"""A real worker on the real broker."""

import sys
from uuid import uuid4

import pytest

from reviewapp.accounts.models import Role
from reviewapp.jobs.broker import app, create_queues
from reviewapp.jobs.models import Job, Worker
from reviewapp.jobs.registry import JobType
from reviewapp.jobs.services import cancel_job
from tests.running import wait_until

WORKER = """
import sys, time
from reviewapp.cli import main, worker
from reviewapp.startup import start_django

start_django()
from reviewapp.jobs.registry import job_type

@job_type("endless", queue=sys.argv[1], role="admin")
def endless(run):
    while True:
        run.progress(0.5)
        time.sleep(0.05)

worker.QUEUES[:] = sys.argv[1:]
main(["worker"])
"""


def messages_in(queue):
    with app.connection_for_write() as broker:
        return broker.default_channel.queue_declare(queue).message_count


@pytest.mark.database
def test_a_busy_worker_leaves_the_next_job_to_others_and_hands_its_own_back_when_it_stops(beside, admin):
    create_queues()
    queue = uuid4().hex[:10]
    first, second = (JobType("endless", queue, Role.ADMIN, print).start() for _ in range(2))
    beside.start(sys.executable, "-c", WORKER, queue)
    wait_until(Job.objects.filter(pk=first.pk, progress=0.5).exists)
    assert messages_in(queue) == 1

    cancel_job(actor=admin, job=first)
    wait_until(Job.objects.filter(pk=second.pk, progress=0.5).exists)
    assert not second.lacks_worker
    beside.stop()
    second.refresh_from_db()
    assert (second.state, second.attempts, second.sent_at, Worker.objects.count()) == ("queued", 0, None, 0)
    assert beside.processes[0].returncode == 0
