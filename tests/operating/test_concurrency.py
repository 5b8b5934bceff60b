"""Work that overlaps. On PostgreSQL the transactions really run side by side; on SQLite they take turns."""

import time
from collections import Counter
from contextlib import ExitStack
from functools import partial
from io import BytesIO
from pathlib import Path
from threading import Event

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.db.models.signals import pre_delete

from reviewapp.accounts.models import Role, Site
from reviewapp.accounts.services.people import change_person
from reviewapp.audit.models import AuditEntry
from reviewapp.backup import upgrading
from reviewapp.backup.archive import restore_backup, write_backup
from reviewapp.extracts import services
from reviewapp.extracts.models import Extract, Source
from reviewapp.findings.index import Index
from reviewapp.findings.services import reopen
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import JOB_TYPES, JobType
from reviewapp.jobs.running import run_job
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.services import start_ranking
from reviewapp.review.desk import api, serving
from reviewapp.review.desk.queue import next_offer
from reviewapp.review.desk.serving import serve_desk
from reviewapp.review.desk.verdicts import give_verdict
from reviewapp.review.locking import lock
from reviewapp.review.models import Assignment, Item, Review, Verdict
from reviewapp.review.tasks import request_refill
from reviewapp.review.worklists import refill
from reviewapp.review.worklists.services import start_worklist
from reviewapp.web import database
from scoring.progress import no_progress
from tests.pipeline import judge, make_extract, make_study, make_worklist, simulated
from tests.review.conftest import ALL_SITES
from tests.review.test_proposing import staged
from tests.running import wait_until
from tests.together import at_once, client_of, meanwhile, worker
from tests.working import run_jobs

pytestmark = [pytest.mark.database, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def one_try(monkeypatch):
    """A deletion that started again would hide a deadlock."""
    monkeypatch.setattr(database, "LONG_TRANSACTION_TRIES", 1)


@pytest.fixture
def manager(make_user):
    return make_user("manager", "admin", "analyst")


@pytest.fixture
def hire(make_user):
    """An expert who is an analyst too joins no study, and so can work on a worklist beside one."""

    def hired(count, *roles):
        return [make_user("-".join([*roles, str(n)]), "expert", *roles, sites=ALL_SITES) for n in range(count)]

    return hired


@pytest.fixture
def extract(manager):
    return make_extract(manager)


def review_through(review, expert, acknowledged, stop=lambda: False):
    """Answer until nothing is left, `stop` says so or a request fails. Returns the last response."""
    client, url = client_of(expert), f"/api/reviews/{review.public_id}"
    response = client.post(f"{url}/next/")
    while response.status_code == 200 and not stop() and response.json()["state"] in ("item", "refilling"):
        if item := response.json()["item"]:
            response = client.put(f"{url}/items/{item['id']}/verdict/", {"answer": "plausible"})
            if response.status_code == 200:
                acknowledged.append((expert.username, item["id"]))
        else:
            time.sleep(0.05)
            response = client.post(f"{url}/next/")
    return response


def stored_verdicts():
    return [(name, str(item)) for name, item in Verdict.objects.values_list("expert__username", "item__public_id")]


def wait_until_blocked():
    """Until a transaction waits for a lock. SQLite does not tell."""
    if connection.vendor == "sqlite":
        return time.sleep(0.2)
    with connection.cursor() as cursor:
        waiting = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
        afresh = "SELECT pg_stat_clear_snapshot()"  # Within a transaction, the activity is read only once.
        return wait_until(lambda: cursor.execute(afresh).execute(waiting).fetchone())


def test_a_study_gets_the_planned_verdicts_while_its_experts_accounts_are_saved(manager, extract, hire):
    experts, acknowledged = hire(4), []
    study = make_study(manager, extract, [], random_size=24, overlap_share=0.5)

    def save_accounts():
        for expert in experts:
            change_person(actor=manager, person=expert, name="Renamed", sites=Site.objects.all())

    *last, _ = at_once(*(partial(review_through, study, expert, acknowledged) for expert in experts), save_accounts)
    assert {response.status_code for response in last} == {200}
    assert sorted(acknowledged) == sorted(stored_verdicts())
    assert Counter(study.verdicts.values_list("item")) == Counter(study.assignments.values_list("item"))
    assert len(acknowledged) == 36


def test_a_worklist_gives_each_item_to_one_expert_while_it_is_refilled(manager, hire):
    worklist = make_worklist(manager, make_extract(manager, simulated()[0].query("icd10 == 'C61'").head(60)))
    experts, acknowledged = hire(4), []
    with worker():
        last = at_once(*(partial(review_through, worklist, expert, acknowledged) for expert in experts))
    assert {response.status_code for response in last} == {200}
    assert sorted(acknowledged) == sorted(stored_verdicts())
    assert len(acknowledged) == worklist.verdicts.values("fingerprint").distinct().count() == 60
    assert set(Job.objects.filter(name="refill_worklist").values_list("state", flat=True)) <= {"done", "queued"}


def test_bulk_verdicts_on_the_same_items_settle_each_once(manager, hire):
    records = simulated()[0]
    records = records[~records["record_id"].isin(simulated()[1])].copy()
    records.loc[records.index[records["icd10"] == "C61"][:12], "sex"] = "W"
    experts, worklist = hire(3), make_worklist(manager, make_extract(manager, records), "rules")
    posts = []
    for expert in experts:
        url = f"/api/reviews/{worklist.public_id}/items/{serve_desk(expert, worklist).item.id}/alike/"
        keys = [other["key"] for other in client_of(expert).get(url).json()]
        posts.append(partial(client_of(expert).post, url, {"answer": "implausible", "keys": keys}))
    with worker():
        assert [response.status_code for response in at_once(*posts)] == [200] * 3
    bulk = Counter(worklist.verdicts.filter(origin="bulk").values_list("item"))
    # Each expert holds one of the twelve, which no colleague's answer takes.
    assert (len(bulk), set(bulk.values())) == (9, {1})
    assert worklist.items.filter(outcome="finding").count() == 12
    assert not worklist.assignments.filter(done=False, item__outcome="finding").exists()


@pytest.mark.usefixtures("one_try")
def test_an_extract_is_deleted_while_ten_experts_review_it_and_each_is_told(manager, extract, hire, pages_of, settings):
    on_study, on_worklist, acknowledged = hire(5), hire(5, "analyst"), []
    study, worklist = make_study(manager, extract, [], random_size=200), make_worklist(manager, extract)

    def delete():
        wait_until(lambda: len(acknowledged) >= 20)
        start_ranking(actor=manager, extract=extract, detector="fpof")
        return client_of(manager).delete(f"/api/extracts/{extract.public_id}/")

    seats = [*((study, expert) for expert in on_study), *((worklist, expert) for expert in on_worklist)]
    with worker():
        deleted, *last = at_once(delete, *(partial(review_through, *seat, acknowledged) for seat in seats))
    assert deleted.status_code == 204
    assert [(response.status_code, "deleted" in response.json()["detail"]) for response in last] == [(404, True)] * 10
    assert not any(model.objects.exists() for model in (Source, Ranking, Review, Item, Assignment, Verdict))
    assert not Job.objects.exclude(state__in=["done", "cancelled"]).exists()
    assert not list(Path(settings.MEDIA_ROOT, extract.prefix).glob("tables/*/*"))
    page = pages_of(on_study[0]).get(f"/reviews/{study.public_id}/")
    assert (page.status_code, "An admin has deleted this extract" in page.text) == (404, True)


@pytest.mark.parametrize("blind", [True, False])
def test_an_expert_is_told_of_a_deletion_between_their_verdict_and_the_next_item(
    blind, manager, extract, hire, monkeypatch
):
    [expert], present = hire(1), serving.visible_desk
    review = make_study(manager, extract, [], random_size=5) if blind else make_worklist(manager, extract)
    item = serve_desk(expert, review).item

    def delete_and_present(*given):
        services.delete_extract(actor=manager, extract=extract)
        return present(*given)

    monkeypatch.setattr(serving, "visible_desk", delete_and_present)
    address = f"/api/reviews/{review.public_id}/items/{item.id}/verdict/"
    response = client_of(expert).put(address, {"answer": "plausible"}, format="json")

    assert (response.status_code, "deleted" in response.json()["detail"]) == (404, True)


@pytest.mark.usefixtures("one_try")
def test_a_deletion_waits_for_a_refill_that_is_about_to_commit(manager, extract, monkeypatch):
    worklist, locked, go_on, restock = make_worklist(manager, extract), Event(), Event(), refill._restock
    monkeypatch.setattr(refill, "_restock", lambda *given: (locked.set(), go_on.wait(60), restock(*given)))
    request_refill(worklist)
    with meanwhile(partial(run_job, worklist.job_id)):
        assert locked.wait(60)
        with meanwhile(partial(services.delete_extract, actor=manager, extract=extract)):
            wait_until_blocked()
            go_on.set()
    assert (Job.objects.get(pk=worklist.job_id).state, Extract.objects.count(), Item.objects.count()) == ("done", 0, 0)


@pytest.mark.usefixtures("one_try")
def test_two_admins_delete_a_sources_two_extracts_and_the_source_goes(manager, extract):
    later = make_extract(manager, simulated(seed=1)[0], source=extract.source)
    urls = [f"/api/extracts/{each.public_id}/" for each in (extract, later, later)]
    statuses = [
        response.status_code for response in at_once(*(partial(client_of(manager).delete, url) for url in urls))
    ]
    assert (sorted(statuses), Source.objects.count()) == ([204, 204, 404], 0)
    assert AuditEntry.objects.filter(action="extract.deleted").count() == 2


@pytest.mark.postgresql("on SQLite nobody can add a row during a deletion")
def test_a_deletion_starts_again_if_a_ranking_is_added_under_it(manager, extract):
    added = []

    def add_ranking(**_):
        if not added:
            added.extend(at_once(partial(start_ranking, actor=manager, extract=extract, detector="fpof")))

    pre_delete.connect(add_ranking, sender=Extract)
    try:
        services.delete_extract(actor=manager, extract=extract)
    finally:
        pre_delete.disconnect(add_ranking, sender=Extract)
    assert (Extract.objects.count(), Job.objects.get(pk=added[0].job_id).state) == (0, "cancelled")


def test_a_request_that_loses_its_rows_midway_is_told_of_the_deletion(manager, hire, monkeypatch):
    """Only an item that has others like it makes the request read on."""
    extract = make_extract(manager, staged())
    [expert], worklist = hire(1), make_worklist(manager, extract, "rules")
    url = f"/api/reviews/{worklist.public_id}/items/{serve_desk(expert, worklist).item.id}/alike/"

    def offer_then_deletion(*given, offer_for=api.offer_for):
        offer = offer_for(*given)
        at_once(partial(services.delete_extract, actor=manager, extract=extract))
        return offer

    monkeypatch.setattr(api, "offer_for", offer_then_deletion)
    response = client_of(expert).get(url)
    assert (response.status_code, "An admin has deleted" in response.json()["detail"]) == (404, True)


def assert_locks_oldest_first(work, older, newer):
    """While the work waits for the older review, it must not hold the newer one."""
    with ExitStack() as waiting, transaction.atomic():
        lock(older)
        waiting.enter_context(meanwhile(work))
        wait_until_blocked()
        assert Review.objects.select_for_update(no_key=True, nowait=True).get(pk=newer.pk)


@pytest.mark.postgresql("SQLite locks no rows")
def test_an_import_locks_its_worklist_before_a_newer_study(manager):
    extract = make_extract(manager, staged())
    worklist, study = make_worklist(manager, extract, "rules"), make_study(manager, extract, [])
    deliver = partial(make_extract, manager, staged().assign(ward="W1"), source=extract.source)
    assert_locks_oldest_first(deliver, worklist, study)


@pytest.mark.postgresql("SQLite locks no rows")
def test_reopening_locks_the_worklist_before_the_review_that_keeps_a_deleted_extracts_verdicts(manager, hire):
    extract = make_extract(manager, staged())
    [item] = judge(*hire(1), make_worklist(manager, extract, "rules"), count=1)
    later = make_extract(manager, staged().assign(ward="W1"), source=extract.source)
    run_jobs()
    services.delete_extract(actor=manager, extract=extract)
    work = partial(reopen, actor=manager, index=Index(later), position=item.row + 1)
    assert_locks_oldest_first(work, *Review.objects.order_by("pk"))


@pytest.mark.postgresql("SQLite locks no rows")
def test_starting_a_worklist_does_not_wait_for_another_sources(manager):
    one, other = (make_extract(manager, staged().assign(ward=ward)) for ward in "AB")
    preparing = start_worklist(actor=manager, extract=one)
    with ExitStack() as waiting, transaction.atomic():
        lock(preparing)
        started = waiting.enter_context(meanwhile(partial(start_worklist, actor=manager, extract=other)))
        assert started.result(timeout=30).extract == other


@pytest.mark.postgresql("SQLite locks no rows")
def test_an_expert_is_renamed_while_their_verdict_is_saved(manager, hire):
    [expert], worklist = hire(1), make_worklist(manager, make_extract(manager, staged()), "rules")
    with ExitStack() as waiting, transaction.atomic():
        give_verdict(expert=expert, offer=next_offer(expert=expert, review=worklist), answer="plausible")
        waiting.enter_context(meanwhile(partial(change_person, actor=manager, person=expert, username="renamed")))
        wait_until_blocked()
    assert [name for name, _ in stored_verdicts()] == ["renamed"]


@pytest.mark.postgresql("only PostgreSQL tells who holds a lock")
def test_a_migration_says_whose_transaction_it_waits_for(monkeypatch, caplog):
    monkeypatch.setattr("reviewapp.backup.waiting.CHECK_SECONDS", 0.02)
    monkeypatch.setattr(upgrading, "call_command", lambda *_, **__: Site.objects.update(codes=[]))
    Site.objects.get_or_create(slug="held")
    with ExitStack() as waiting, transaction.atomic():
        Site.objects.update(codes=[])
        waiting.enter_context(meanwhile(upgrading.migrate))
        wait_until(lambda: f"pg_terminate_backend({connection.connection.info.backend_pid})" in caplog.text)
    assert caplog.text.count("The upgrade waits for an open transaction") == 1


def test_a_job_that_is_cancelled_as_it_finishes_is_done_or_leaves_nothing(manager, monkeypatch):
    def work(run):
        with run.finishing():
            Site.objects.create(slug=f"result-{run.job.pk}")

    monkeypatch.setitem(JOB_TYPES, "trial", JobType("trial", Queue.SHORT, Role.ANALYST, work))

    def post(job, action):
        return client_of(manager).post(f"/api/jobs/{job.public_id}/{action}/").status_code

    def run_after(job, milliseconds):
        time.sleep(milliseconds / 1000)
        run_job(job.pk)

    for head_start in range(0, 16, 2):
        job = JOB_TYPES["trial"].start()
        result = Site.objects.filter(slug=f"result-{job.pk}")
        cancelled, _ = at_once(partial(post, job, "cancel"), partial(run_after, job, head_start))
        job.refresh_from_db()
        assert (cancelled, job.state, result.count()) in [(200, "cancelled", 0), (409, "done", 1)]
        retried = at_once(*[partial(post, job, "retry")] * 2)
        assert sorted(retried) == ([200, 409] if job.state == "cancelled" else [409, 409])
        at_once(*[partial(run_job, job.pk)] * 2)
        job.refresh_from_db()
        assert (job.state, job.attempts, result.count()) == ("done", 1, 1)


def test_a_backup_during_review_holds_one_moment(manager, extract, hire):
    experts, acknowledged, backed_up, backup = hire(3), [], Event(), BytesIO()
    study = make_study(manager, extract, [], random_size=300)

    def after_one_more_verdict(done):
        """Of the tables, some are read before this verdict and some after it."""
        if done < 0.5:
            so_far = len(acknowledged)
            wait_until(lambda: len(acknowledged) > so_far or so_far >= 40)

    def back_up():
        try:
            wait_until(lambda: len(acknowledged) >= 3)
            before = list(acknowledged)
            write_backup(backup, after_one_more_verdict)
            return before
        finally:
            backed_up.set()

    reviewing = (partial(review_through, study, expert, acknowledged, backed_up.is_set) for expert in experts)
    before, *_ = at_once(back_up, *reviewing)
    call_command("flush", interactive=False)
    restore_backup(backup, no_progress)
    assert set(before) <= set(stored_verdicts()) < set(acknowledged)
    traces = (Assignment.objects.filter(done=True), Item.objects.exclude(outcome=""))
    assert {rows.count() for rows in (*traces, AuditEntry.objects.filter(action="verdict.given"))} == {
        Verdict.objects.count()
    }
