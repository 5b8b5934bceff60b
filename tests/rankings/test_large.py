"""What changes for a large extract, here with the limits lowered."""

from dataclasses import replace

import pytest

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.kinds import KINDS
from reviewapp.extracts.population import Population
from reviewapp.extracts.services import delete_extract
from reviewapp.extracts.storage import listing
from reviewapp.jobs.models import Job
from reviewapp.jobs.running import run_job
from reviewapp.jobs.services import cancel_job, retry_job
from reviewapp.rankings import parts, shown
from reviewapp.rankings.browsing import Filter, Selection
from reviewapp.rankings.selectors import read_scores
from reviewapp.rankings.services import delete_ranking, start_ranking
from scoring import FindFPOF
from scoring.messages import Message
from tests.working import run_jobs


@pytest.fixture
def make_large(monkeypatch):
    def lower_the_limits():
        monkeypatch.setattr(parts, "MOST_IN_ONE_JOB", 100)
        monkeypatch.setattr(parts, "PART_ITEMS", 25)
        monkeypatch.setattr(shown, "SHOWN_AT_ONCE", 10)
        monkeypatch.setattr(shown, "ROWS_IN_A_GROUP", 7)

    return lower_the_limits


@pytest.fixture
def handed_out(analyst, extract, make_large):
    make_large()
    ranking = start_ranking(actor=analyst, extract=extract, detector="fpof")
    run_job(ranking.job_id)
    return ranking


@pytest.mark.parametrize(
    ("detector", "options"), [("combined", {"seed": 4}), ("fpof", {"population": Population(sites=["breast"])})]
)
def test_parts_give_the_result_of_one_job(ranked, extract, make_large, detector, options):
    whole = ranked(extract, detector, **options)
    make_large()
    in_parts = ranked(extract, detector, **options)
    assert whole.job.parts.count() == 0 < in_parts.job.parts.count() - 1
    assert read_scores(in_parts).equals(read_scores(whole))
    assert listing(in_parts.parts_prefix) == ([], [])


def test_a_part_reads_no_extract(handed_out, monkeypatch):
    monkeypatch.delattr(ExtractData, "of")
    for part in handed_out.job.parts.all():
        run_job(part.pk)
    assert list(handed_out.job.parts.values_list("state", flat=True)) == ["done"] * 5


def test_a_ranking_cancelled_among_its_parts_can_be_repeated(analyst, handed_out):
    run_job(handed_out.job.parts.first().pk)
    cancel_job(actor=analyst, job=handed_out.job)
    retry_job(actor=analyst, job=handed_out.job)
    run_jobs()
    handed_out.refresh_from_db()
    assert sorted(read_scores(handed_out)["row"]) == list(range(120))
    assert listing(handed_out.parts_prefix) == ([], [])


def test_an_upgrade_among_the_parts_fits_the_model_again(handed_out, monkeypatch):
    old_parts = list(handed_out.job.parts.values_list("pk", flat=True))
    monkeypatch.setattr(FindFPOF, "version", 99)
    monkeypatch.setattr(parts, "code_digest", lambda: "upgraded")
    run_jobs()
    handed_out.refresh_from_db()
    assert (handed_out.ready, handed_out.version) == (True, 99)
    assert not Job.objects.filter(pk__in=old_parts).exists()


def test_a_part_on_a_worker_of_another_version_stops_the_ranking(handed_out, monkeypatch):
    with monkeypatch.context() as other_worker:
        other_worker.setattr(parts, "code_digest", lambda: "older")
        run_job(handed_out.job.parts.first().pk)
    run_jobs()
    handed_out.job.refresh_from_db()
    assert "different versions" in str(Message.from_json(handed_out.job.error))


@pytest.mark.parametrize("doomed", ["ranking", "extract"])
def test_deleting_stops_the_parts_and_removes_their_files(
    admin, handed_out, django_capture_on_commit_callbacks, doomed
):
    prefix, jobs = handed_out.parts_prefix, Job.objects.filter(name__startswith="rankings.", state__in=Job.UNFINISHED)
    assert jobs.exists()
    with django_capture_on_commit_callbacks(execute=True):
        if doomed == "ranking":
            delete_ranking(actor=admin, ranking=handed_out)
        else:
            delete_extract(actor=admin, extract=handed_out.extract)
    assert not jobs.exists()
    assert doomed == "ranking" or not Job.objects.filter(state__in=Job.UNFINISHED).exists()
    assert listing(prefix) == ([], [])


def test_a_page_shows_the_same_values_without_reading_the_extract(analyst, ranked, extract, make_large, monkeypatch):
    def values(ranking):
        return [item.values for item in Selection(ranking, Filter()).items(analyst, [2, 11, 120])]

    expected = values(ranked(extract))
    make_large()
    monkeypatch.setitem(KINDS, "records", replace(extract.kind, shows_rows_alone=False))
    ranking = ranked(extract)
    monkeypatch.delattr(ExtractData, "of")
    assert values(ranking) == expected


@pytest.mark.parametrize(
    ("detector", "rows", "columns", "queue"),
    [
        ("combined", 50_000, 19, "short"),
        ("combined", 60_000, 19, "long"),
        ("combined", 2_000, 800, "long"),
        ("combined", 100, 5_000, "long"),
        ("rules", 2_000, 800, "short"),
        ("autoencoder", 100, 19, "long"),
    ],
)
def test_a_ranking_is_queued_by_its_rows_columns_and_detector(analyst, extract, detector, rows, columns, queue):
    extract.item_count = rows
    extract.source.column_uses = {f"item{number}": "variable" for number in range(columns)}
    assert start_ranking(actor=analyst, extract=extract, detector=detector).job.queue == queue
