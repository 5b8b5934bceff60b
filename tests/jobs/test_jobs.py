from datetime import timedelta
from errno import ENOSPC
from uuid import uuid4

import pytest
from django.utils import timezone

from reviewapp.accounts.models import Role, Site
from reviewapp.jobs import running
from reviewapp.jobs.models import SILENCE, Job, Queue, Worker
from reviewapp.jobs.registry import JOB_TYPES, JobType
from reviewapp.jobs.running import run_job, run_now
from reviewapp.jobs.services import cancel_job, retry_job
from reviewapp.jobs.sweep import MOST_ATTEMPTS, sweep
from reviewapp.logs import DiscreetFormatter
from reviewapp.web.text import render_message
from scoring.messages import InputError

pytestmark = pytest.mark.database


@pytest.fixture
def start(db, monkeypatch):
    def started(work):
        monkeypatch.setitem(JOB_TYPES, "trial", JobType("trial", Queue.SHORT, Role.ANALYST, work))
        return JOB_TYPES["trial"].start()

    return started


def write_result(run):
    with run.finishing():
        Site.objects.create(slug=f"result-{run.token}")


def results():
    return Site.objects.filter(slug__startswith="result").count()


def after_running(job):
    run_job(job.pk)
    job.refresh_from_db()
    return job


def fall_silent():
    Job.objects.update(heartbeat_at=timezone.now() - SILENCE - timedelta(seconds=1))


def test_a_message_that_is_delivered_twice_does_the_work_once(start):
    job = start(write_result)
    assert [after_running(job).state for _ in range(2)] == ["done", "done"]
    assert (results(), job.attempts) == (1, 1)


def test_a_job_cancelled_while_it_runs_stops_leaves_nothing_and_can_be_retried(start, analyst, monkeypatch):
    monkeypatch.setattr(running, "PROGRESS_SECONDS", 0)
    steps = []

    def work(run):
        for step in range(3):
            run.progress(step / 3)
            steps.append(step)
            if steps == [0]:
                cancel_job(actor=analyst, job=run.job)
        write_result(run)

    job = after_running(start(work))
    assert (job.state, steps, results()) == ("cancelled", [0], 0)
    retry_job(actor=analyst, job=job)
    assert (after_running(job).state, results()) == ("done", 1)


def test_an_attempt_that_was_given_up_for_dead_cannot_write(start):
    def work(run):
        if run.job.attempts == 1:
            fall_silent()
            sweep([])
            run_job(run.job.pk)
        write_result(run)

    job = after_running(start(work))
    assert (job.state, job.attempts, results()) == ("done", 2, 1)


def test_a_result_appears_whole_or_not_at_all(start):
    def work(run):
        with run.finishing():
            Site.objects.create(slug="result")
            raise InputError("The second half failed.")

    job = after_running(start(work))
    assert (job.state, render_message(job.error), results()) == ("failed", "The second half failed.", 0)


@pytest.mark.parametrize(
    ("error", "cause"),
    [(MemoryError(), "out of memory"), (OSError(ENOSPC, "full"), "disk is full"), (KeyError("C50.4"), "(KeyError)")],
)
def test_a_failure_says_why_and_quotes_no_value(start, caplog, monkeypatch, error, cause):
    def work(run):
        raise error

    monkeypatch.setattr(caplog.handler, "formatter", DiscreetFormatter())
    job = after_running(start(work))
    assert cause in render_message(job.error)
    assert "C50.4" not in render_message(job.error) + caplog.text


def test_a_job_that_keeps_killing_its_worker_fails_in_the_end(start):
    job = start(write_result)
    for attempt in range(1, MOST_ATTEMPTS + 1):
        assert Job.objects.filter(state="queued").update(state="running", attempts=attempt, token=uuid4())
        fall_silent()
        sweep([])
    job.refresh_from_db()
    assert job.state == "failed"
    assert "out of memory" in render_message(job.error)


def test_waiting_for_a_job_whose_worker_has_died_ends_in_doing_it(start):
    job = start(write_result)
    Job.objects.update(state="running", attempts=1, token=uuid4())
    fall_silent()
    run_now(job)
    assert (job.state, results()) == ("done", 1)


def test_after_the_clock_is_set_back_a_dead_job_is_taken_over_as_soon_as_ever(start):
    job, an_hour_ahead = start(write_result), timezone.now() + timedelta(hours=1)
    Job.objects.update(state="running", attempts=1, token=uuid4(), heartbeat_at=an_hour_ahead, sent_at=an_hour_ahead)
    Worker.objects.create(name=uuid4(), queue=job.queue, seen_at=an_hour_ahead)
    assert job.lacks_worker
    sweep([])
    job.refresh_from_db()
    assert job.state == "running", "its worker may be alive, and about to beat by the new time"
    assert max(job.heartbeat_at, job.sent_at) <= timezone.now()
    Job.objects.update(heartbeat_at=job.heartbeat_at - SILENCE - timedelta(seconds=1))
    run_now(job)
    assert (job.state, results()) == ("done", 1)


def test_a_lost_message_is_sent_again_once_a_worker_is_idle(start):
    job, long_ago = start(write_result), timezone.now() - timedelta(minutes=5)
    Job.objects.update(sent_at=long_ago)
    sweep(idle_queues=[])
    assert Job.objects.get().sent_at == long_ago
    sweep(idle_queues=[job.queue])
    assert Job.objects.get().sent_at > long_ago


@pytest.fixture
def split(start, monkeypatch):
    """A job that has handed out three parts, each of which does `work`."""

    def into_parts(work=lambda run, number: None):
        monkeypatch.setitem(JOB_TYPES, "part", JobType("part", Queue.LONG, Role.ANALYST, work))

        def whole(run):
            if run.job.parts.exists():
                write_result(run)
            else:
                run.split(JOB_TYPES["part"], [{"number": number} for number in range(3)])

        job = after_running(start(whole))
        return job, list(job.parts.order_by("pk"))

    return into_parts


def test_the_last_part_to_finish_queues_the_merge(split):
    job, parts = split()
    progress = [job.progress]
    for part in [parts[2], parts[0], parts[0], parts[1]]:
        assert (after_running(job).state, results()) == ("running", 0)
        run_job(part.pk)
        job.refresh_from_db()
        progress.append(job.progress)
    assert progress[0] < progress[1] < progress[2] == progress[3] < progress[4] < 1
    assert (job.state, after_running(job).state, results()) == ("queued", "done", 1)


def test_the_sweep_queues_the_merge_if_the_last_parts_worker_dies_first(split):
    job, _ = split()
    job.parts.update(state="done")
    sweep([])
    assert (after_running(job).state, results()) == ("done", 1)


def test_a_part_that_fails_stops_the_job_and_the_other_parts(split):
    def work(run, number):
        if number == 1:
            raise MemoryError

    job, parts = split(work)
    assert [after_running(part).state for part in parts] == ["done", "failed", "cancelled"]
    assert (after_running(job).state, results()) == ("failed", 0)
    assert "out of memory" in render_message(job.error)


def test_a_part_that_keeps_killing_its_worker_fails_the_job(split):
    job, parts = split()
    silent_since = timezone.now() - 2 * SILENCE
    Job.objects.filter(pk=parts[0].pk).update(
        state="running", attempts=MOST_ATTEMPTS, token=uuid4(), heartbeat_at=silent_since
    )
    sweep([])
    assert "cut off" in render_message(after_running(job).error)


def test_cancelling_a_job_cancels_its_parts_and_a_retry_starts_afresh(split, analyst):
    job, parts = split()
    run_job(parts[0].pk)
    cancel_job(actor=analyst, job=job)
    assert [after_running(part).state for part in parts] == ["done", "cancelled", "cancelled"]
    retry_job(actor=analyst, job=job)
    run_now(job)
    assert (after_running(job).state, job.parts.filter(state="done").count(), results()) == ("done", 3, 1)


def test_the_page_says_when_no_worker_is_running(start, analyst, pages_of):
    url, client = f"/jobs/{start(write_result).public_id}/", pages_of(analyst)
    assert "No worker is running" in client.get(url).text
    Worker.objects.create(name=uuid4(), queue=Queue.SHORT, seen_at=timezone.now())
    assert "No worker is running" not in client.get(url).text


def test_another_roles_job_is_not_found(start, admin, api_of):
    assert api_of(admin).post(f"/api/jobs/{start(write_result).public_id}/cancel/").status_code == 404
