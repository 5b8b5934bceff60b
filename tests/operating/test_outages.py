"""A process freezes while it holds a lock, or the database goes away."""

import socket
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from threading import Event, Thread

import pytest
from django.db import connection, connections, transaction
from django.db.backends.signals import connection_created

from reviewapp.accounts.services.tokens import make_token
from reviewapp.cli import supervisor
from reviewapp.jobs.models import Job
from reviewapp.jobs.running import run_job
from reviewapp.jobs.sweep import sweep
from reviewapp.review.desk.serving import serve_desk
from reviewapp.review.locking import lock
from reviewapp.review.models import Verdict
from reviewapp.review.tasks import request_refill
from reviewapp.review.worklists import refill
from reviewapp.web import database, views
from tests.jobs.test_jobs import fall_silent
from tests.pipeline import make_extract, make_worklist
from tests.running import wait_until
from tests.together import at_once, client_of, meanwhile


@pytest.fixture
def limit_waiting(transactional_db):
    """Gives a web process's time-outs to the connections that are opened after the call, such as other threads'."""
    yield lambda seconds: database.limit_waiting({"postgresql": seconds, "sqlite": seconds})
    connection_created.disconnect(dispatch_uid=database.__name__)
    connection.close()


@pytest.fixture
def worklist(transactional_db, admin, analyst, expert):
    return make_worklist(analyst, make_extract(admin))


@pytest.mark.database
def test_a_request_behind_a_held_lock_is_told_to_try_again_and_can(limit_waiting, worklist, expert, pages_of):
    limit_waiting(0.2)
    item = f"/reviews/{worklist.public_id}/items/{serve_desk(expert, worklist).item.id}/"
    verdict, pages = {"answer": "implausible", "note": "kept"}, pages_of(expert)
    pages.raise_request_exception = False
    put = partial(client_of(expert).put, f"/api{item}verdict/", verdict)
    with transaction.atomic():
        lock(worklist)
        api, page, health = at_once(put, partial(pages.post, item, verdict), partial(client_of().get, "/healthz"))
    assert (api.status_code, page.status_code, health.status_code, Verdict.objects.count()) == (503, 503, 200, 0)
    assert api["Retry-After"] == page["Retry-After"] == "5"
    assert "it was not done" in api.json()["detail"]
    assert api.json()["detail"] in page.text
    assert (put().status_code, Verdict.objects.get().note) == (200, "kept")


@pytest.mark.database
@pytest.mark.postgresql("on SQLite the supervisor ends a frozen worker")
def test_a_frozen_refill_loses_its_lock_and_its_job(limit_waiting, worklist, expert, monkeypatch):
    limit_waiting(30)
    monkeypatch.setattr(database, "IDLE_SECONDS", 1)
    frozen, thawed, restock = Event(), Event(), refill._restock
    request_refill(worklist)
    with monkeypatch.context() as patches:
        patches.setattr(refill, "_restock", lambda *given: (frozen.set(), thawed.wait(60), restock(*given)))
        with meanwhile(partial(run_job, worklist.job_id)):
            assert frozen.wait(60)
            assert serve_desk(expert, worklist).state == "item"
            thawed.set()
    assert Job.objects.get(pk=worklist.job_id).state == "running"
    fall_silent()
    sweep([])
    run_job(worklist.job_id)
    assert Job.objects.values_list("state", "attempts").get(pk=worklist.job_id) == ("done", 2)


def test_the_supervisor_replaces_a_worker_that_is_silent_and_keeps_one_that_is_not(monkeypatch):
    silent = "print(flush=True); import time; time.sleep(600)"
    lively = "import select\nwhile not select.select([0], [], [], 0.01)[0]: print(flush=True)"
    workers, stopping = [], Event()

    def start(queue):
        command = [sys.executable, "-c", lively if workers else silent]
        worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        worker.stdout.readline()
        workers.append(worker)
        return worker

    monkeypatch.setattr(supervisor, "_start", start)
    monkeypatch.setattr(supervisor, "CHECK_SECONDS", 0.02)
    keeper = Thread(target=supervisor._keep, args=("short", stopping))
    keeper.start()
    wait_until(lambda: len(workers) == 2)
    stopping.wait(1)
    running = [worker.poll() is None for worker in workers]
    stopping.set()
    keeper.join()
    assert running == [False, True]


@contextmanager
def database_gone(tmp_path):
    """This thread's next connection goes to a port that refuses it, or to a folder that is not there."""
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        gone = {"HOST": "127.0.0.1", "PORT": refusing.getsockname()[1]}
        if connection.vendor == "sqlite":
            gone = {"NAME": tmp_path / "gone" / "database"}
        own = connections["default"]
        own.settings_dict = own.settings_dict | gone
        yield


@pytest.mark.database
def test_without_the_database_the_api_answers_503_as_json_and_pages_as_a_page(
    transactional_db, expert, pages_of, tmp_path
):
    pages, api = pages_of(expert), client_of()
    pages.raise_request_exception = False
    api.credentials(HTTP_AUTHORIZATION=f"Bearer {make_token(actor=expert, name='trial')}")

    def ask():
        with database_gone(tmp_path):
            signing_in = client_of().post("/accounts/login/", {"login": "a", "password": "b"}, format="multipart")
            return api.get("/api/reviews/"), pages.get("/api/reviews/"), pages.get("/reviews/"), signing_in

    [(*calls, page, signing_in)] = at_once(ask)
    for call in calls:
        assert (call.status_code, "database is not available" in call.json()["detail"]) == (503, True)
    for shown in (page, signing_in):
        assert (shown.status_code, shown["Content-Type"]) == (503, "text/html; charset=utf-8")
        assert "database is not available" in shown.text
    assert api.get("/api/reviews/").status_code == 200


@pytest.mark.database
def test_a_faulty_query_is_a_500_and_not_an_outage(transactional_db, rf):
    try:
        connection.cursor().execute("SELECT * FROM no_such_table")
    except Exception:
        response = views.server_error(rf.get("/api/reviews/"))
    assert (response.status_code, response["Content-Type"], "Retry-After" in response) == (
        500,
        "application/json",
        False,
    )
