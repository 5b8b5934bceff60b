"""A study that is wide enough to be packed, and large enough to be written in parts and to have files."""

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from reviewapp.dashboard.models import Tabulation
from reviewapp.dashboard.study import tabulating
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Source
from reviewapp.extracts.services import delete_extract
from reviewapp.jobs.services import cancel_job, retry_job
from reviewapp.review.models import Draw, Item, Review, Standing, Study, packing
from reviewapp.review.selectors import studies
from reviewapp.review.standing import inheriting
from reviewapp.review.standing.verdicts import StandingVerdicts
from reviewapp.review.studies import copying, services
from reviewapp.review.studies.progress import progress_of
from tests.pipeline import judge, make_extract, make_study, simulated
from tests.working import run_jobs

pytestmark = pytest.mark.database


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(tabulating, "QUICK_CELLS", 0)
    monkeypatch.setattr(services, "DELETED_AT_ONCE", 8)
    for name, limit in {"ITEMS_AT_ONCE": 8, "DELETED_AT_ONCE": 8, "CELLS_AT_ONCE": 300}.items():
        monkeypatch.setattr(copying, name, limit)
    monkeypatch.setattr(packing, "PACKED_FROM", 2)
    monkeypatch.setattr(inheriting, "RECORDS_AT_ONCE", 2)


def test_packed_items_are_read_as_the_extract_has_them(analyst, expert, study):
    items, data = list(study.items.all()), ExtractData.of(study.extract)
    rows = [item.row for item in items]
    assert study.field_names.exists()
    assert [item.shown for item in items] == data.kind.show(data, rows)
    assert [item.variables for item in items] == data.variables.iloc[rows].to_dict("records")
    [judged] = judge(expert, study, "implausible", count=1)
    services.close_study(actor=analyst, study=study)
    [verdict] = StandingVerdicts(StoredIndex(study.extract)).current.values()
    assert verdict.trace.values == {field["name"]: field["value"] for field in judged.shown}


@pytest.mark.parametrize("heir_is_later", [True, False])
def test_verdicts_outlast_their_extract_packed_and_without_a_column_that_is_gone(heir_is_later, admin, analyst, expert):
    records = simulated()[0]
    tables = [records, records.drop(columns="grade")][:: 1 if heir_is_later else -1]
    first = make_extract(admin, tables[0])
    extracts = [first, make_extract(admin, tables[1], source=first.source)]
    studied, heir = extracts if heir_is_later else extracts[::-1]
    study = make_study(analyst, studied, [], random_size=8)
    seen = {item.pk: item.shown for item in judge(expert, study, "implausible", count=5)}
    services.close_study(actor=analyst, study=study)
    delete_extract(actor=admin, extract=studied)
    kept = {pk: [field for field in shown if field["name"] != "grade"] for pk, shown in seen.items()}
    assert dict(Item.objects.values_list("pk", "shown")) == kept != seen
    assert Review.objects.get().field_names.count() == 2
    assert {verdict.item_id for verdict in StandingVerdicts(StoredIndex(heir)).current.values()} == seen.keys()


def test_a_draw_that_is_cancelled_halfway_shows_nothing_and_is_repeated_whole(analyst, expert, extract, monkeypatch):
    study = services.draw_study(actor=analyst, extract=extract, name="Cut", random_size=20, seed=1)
    with monkeypatch.context() as patch:
        patch.setattr(tabulating, "write_json", lambda *_: cancel_job(actor=analyst, job=study.job))
        run_jobs()
    assert study.assignments.count() == 20
    assert (studies().get().item_count, progress_of(study).wanted, judge(expert, study)) == (0, 0, [])
    retry_job(actor=analyst, job=study.job)
    run_jobs()
    assert studies().get().item_count == Draw.objects.count() == Standing.objects.count() == 20
    assert progress_of(Study.objects.get()).wanted == 20
    assert len(default_storage.listdir(study.prefix)[0]) == 1


def test_a_discarded_study_is_gone_at_once_and_a_job_deletes_its_rows(
    analyst, study, api, django_capture_on_commit_callbacks
):
    services.discard_study(actor=analyst, study=study)
    assert api("results", study).status_code == 404
    assert not studies().exists()
    with django_capture_on_commit_callbacks(execute=True):
        run_jobs()
    assert not any(model.objects.exists() for model in (Review, Item, Draw, Standing, Tabulation))
    assert not default_storage.exists(study.prefix)


def test_the_files_give_the_results_of_the_rows_also_after_later_verdicts(judged, page, tables):
    from_files = tables("results", judged)
    Tabulation.objects.all().delete()
    assert "Working out the results" in page("shift", judged).text
    assert tables("results", judged) == from_files
    run_jobs()
    assert "Shift in every variable" in page("shift", judged).text
    assert tables("results", judged, tab="shift") == {key: from_files[key] for key in ("sites", "shift")}


def test_a_column_that_is_hidden_later_leaves_the_results(analyst, expert, extract, api, pages_of):
    study = make_study(analyst, extract, [], random_size=5)
    judge(expert, study, "implausible", count=2)
    assert b'"grade"' in api("results", study).content
    Source.objects.update(column_uses=extract.source.column_uses | {"grade": "hidden"})
    assert b'"grade"' not in api("results", study).content
    assert pages_of(analyst).get(reverse("dashboard:shift", args=[study.public_id])).status_code == 200
