"""A ranking's first items as rows of the database."""

from contextlib import contextmanager
from pathlib import Path
from threading import Thread

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.urls import reverse

from reviewapp.backup import upgrading
from reviewapp.extracts.services import delete_extract
from reviewapp.extracts.storage import read_table, write_table
from reviewapp.jobs.models import Job
from reviewapp.jobs.services import cancel_job
from reviewapp.rankings import computing, listing, tasks
from reviewapp.rankings import upgrading as old_rankings
from reviewapp.rankings.browsing import Filter, Selection
from reviewapp.rankings.models import LISTED_COLUMNS, ListedExplanation, ListedItem, Listing, Ranking
from reviewapp.rankings.selectors import read_scores
from reviewapp.rankings.services import delete_ranking
from reviewapp.web.errors import StateError
from tests.pipeline import judge, make_study

pytestmark = pytest.mark.database


class Killed(BaseException):
    """Passes every `except Exception`, as the end of a process does."""


def row_counts():
    return [model.objects.count() for model in (Listing, ListedItem, ListedExplanation)]


def files_of(ranking):
    return [path.name for path in Path(default_storage.path(ranking.prefix)).rglob("*.parquet")]


@pytest.fixture
def between_batches(monkeypatch):
    """Sets what happens after each small transaction of rows."""

    def arrange(action):
        taking_turns = listing.taking_turns

        @contextmanager
        def then_act(writing):
            with taking_turns(writing):
                yield
            action()

        monkeypatch.setattr(listing, "ROWS_AT_ONCE", 50)
        for module in (tasks, listing):
            monkeypatch.setattr(module, "taking_turns", then_act)

    return arrange


def once_items_are_written(action):
    done = []

    def act():
        if not done and ListedItem.objects.exists():
            done.append(True)
            action()

    return act


def test_the_file_keeps_only_what_the_database_does_not(ranked, extract, monkeypatch):
    monkeypatch.setattr(computing, "STORED_ROWS", 50)
    ranking = ranked(extract)
    stored = read_table(ranking.scores_path)
    assert stored[:50][LISTED_COLUMNS].isna().all(axis=None)
    assert stored[50:][["source_id", "site", "score"]].notna().all(axis=None)
    assert list(ListedItem.objects.order_by("rank").values_list("rank", "row")) == list(
        enumerate(stored["row"][:50], 1)
    )


def test_a_page_reads_no_file_of_the_ranking(analyst, ranking):
    expected = read_scores(ranking)["source_id"][100:103].tolist()
    default_storage.delete(ranking.scores_path)
    assert [item.source_id for item in Selection(ranking, Filter()).items(analyst, [101, 102, 103])] == expected


def test_a_cancelled_attempt_leaves_no_rows(analyst, ranked, extract, between_batches):
    between_batches(once_items_are_written(lambda: cancel_job(actor=analyst, job=Ranking.objects.get().job)))
    assert not ranked(extract).ready
    assert row_counts() == [0, 0, 0]


def test_a_superseded_attempt_leaves_only_the_rows_of_the_next(ranked, extract, between_batches):
    between_batches(once_items_are_written(lambda: Job.objects.exclude(token=None).update(state="queued", token=None)))
    assert ranked(extract).job.attempts == 2
    assert row_counts()[:2] == [1, 120]


def test_the_rows_of_a_killed_worker_go_once_its_job_is_taken_from_it(ranked, extract, between_batches):
    def die():
        raise Killed

    between_batches(once_items_are_written(die))
    with pytest.raises(Killed):
        ranked(extract)
    listing.delete_abandoned_listings()
    assert (Ranking.objects.get().ready, row_counts()[:2]) == (False, [1, 50])
    Job.objects.update(token=None)
    listing.delete_abandoned_listings()
    assert row_counts() == [0, 0, 0]


@pytest.mark.parametrize("doomed", ["ranking", "extract"])
def test_verdicts_are_saved_while_rows_are_written_and_deleted(
    transactional_db, admin, analyst, expert, upload, records, ranked, extract, between_batches, doomed
):
    study = make_study(analyst, upload(records[:60]), [], random_size=40)
    saved_at = []

    def give_verdict():
        saved_at.extend(ListedItem.objects.count() for _ in judge(expert, study, count=1))
        connection.close()

    def from_another_connection():
        thread = Thread(target=give_verdict)
        thread.start()
        thread.join(20)

    between_batches(from_another_connection)
    ranking = ranked(extract)
    if doomed == "ranking":
        delete_ranking(actor=admin, ranking=ranking)
    else:
        delete_extract(actor=admin, extract=extract)
    assert [count for count in saved_at if count] == [50, 100, 120, 70, 20]
    assert row_counts() == [0, 0, 0]


def test_a_ranking_that_is_deleted_while_it_is_read_gives_no_part(analyst, ranking):
    selection = Selection(ranking, Filter())
    ListedItem.objects.filter(rank__lte=50).delete()
    with pytest.raises(StateError, match="has been deleted"):
        selection.download(analyst)


@pytest.fixture
def old(ranked, extract, monkeypatch):
    """A ranking of more items than are listed, stored as 0.1.0 did and just migrated, and its scores."""
    for module in (computing, old_rankings):
        monkeypatch.setattr(module, "STORED_ROWS", 50)
    ranking = ranked(extract)
    scores = read_scores(ranking)
    table = scores.assign(**{name: scores[name][:50] for name in ("fields", "reason")})
    default_storage.delete(ranking.scores_path)
    path = write_table(f"{ranking.prefix}/scores.parquet", table)
    Ranking.objects.update(scores_path=path, old_scores_path=path, listing=None, listed_count=0)
    listing.delete_abandoned_listings()
    return Ranking.objects.get(), scores


@pytest.mark.parametrize("step", ["write_listing", "write_unlisted", "_list"])
def test_an_upgrade_that_is_cut_off_after_any_step_goes_on(old, monkeypatch, step):
    ranking, scores = old
    do_step = getattr(old_rankings, step)

    def and_die(*arguments):
        do_step(*arguments)
        raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(old_rankings, step, and_die)
        with pytest.raises(Killed):
            old_rankings.list_old_rankings()
    old_rankings.list_old_rankings()
    assert read_scores(Ranking.objects.get()).equals(scores)
    assert (row_counts()[:2], files_of(ranking)) == ([1, 50], ["unlisted.parquet"])


def test_a_lost_file_stops_no_upgrade(transactional_db, old, api_of, analyst, caplog):
    ranking, _ = old
    default_storage.delete(ranking.scores_path)
    upgrading.migrate()
    assert f"ranking {ranking.public_id} is missing" in caplog.text
    assert "plausibly migrate" in api_of(analyst).get(reverse("rankings:api-items", args=[ranking.public_id])).text
