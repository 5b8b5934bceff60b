"""Who saw a record, and what the log calls things, after real work on a small registry."""

import csv
from importlib import import_module
from io import StringIO

import pytest
from django.apps import apps
from django.urls import reverse

from reviewapp.audit import records
from reviewapp.audit.models import AuditEntry
from reviewapp.audit.selectors import Pages, entries_for
from reviewapp.audit.services import BACKED_UP
from reviewapp.extracts.services import delete_extract
from reviewapp.kinds.reports.statuses import Statuses
from reviewapp.rankings.selectors import read_listed
from reviewapp.review.studies.services import close_study
from reviewapp.review.studies.team import set_reviewer
from tests.kinds.reports import test_pipeline as reports
from tests.pipeline import judge, make_extract, make_ranking, make_study, make_worklist, simulated


@pytest.fixture
def extract(admin):
    table = simulated(60)[0]
    return make_extract(admin, table.assign(id=[f"PAT-{number:03}" for number in range(len(table))]))


@pytest.fixture
def ranking(analyst, extract):
    return make_ranking(analyst, extract)


@pytest.fixture
def ranked_ids(ranking):
    return read_listed(ranking)["source_id"].tolist()


@pytest.fixture
def who_saw(admin, pages_of):
    """Each entry's person and action, and whether it only may have shown the record. Every way of asking agrees."""
    client = pages_of(admin)

    def find(record):
        search = {"record": record}
        page = client.post(reverse("audit:log"), search).context["entries"]
        found = [(entry.actor_name, entry.action, entry.unlisted) for entry in page]
        answers = [client.post(reverse("audit:api-log"), search, content_type="application/json").json()["results"]]
        for download in (
            client.post(reverse("audit:download"), search),
            client.post(reverse("audit:api-download"), search, content_type="application/json"),
        ):
            answers.append(csv.DictReader(StringIO(download.getvalue().decode("utf-8-sig"))))
        for rows in answers:
            assert [(row["actor_name"], row["action"], bool(row["unlisted"])) for row in rows] == found
        return set(found)

    return find


def test_a_rankings_page_and_download_show_only_their_records(analyst, pages_of, ranking, ranked_ids, who_saw):
    client, page = pages_of(analyst), reverse("rankings:ranking", args=[ranking.public_id])
    client.get(page)
    client.post(page, {"source_id": ranked_ids[-1], "download": ""})
    assert who_saw(f" {ranked_ids[0]} ") == {("analyst", "ranking.viewed", False)}
    assert who_saw(ranked_ids[-1]) == {("analyst", "ranking.downloaded", False)}
    assert who_saw(ranked_ids[-2]) == set()
    assert "PAT-" not in str(list(AuditEntry.objects.values()))


def test_a_record_is_followed_from_the_desk_to_the_correction_list(analyst, expert, extract, api_of, pages_of, who_saw):
    worklist = make_worklist(analyst, extract)
    api_of(expert).post(reverse("review:api-next", args=[worklist.public_id]))
    (item,) = judge(expert, worklist, "implausible", count=1, fields=["sex"])
    api_of(expert).get(reverse("review:api-alike", args=[worklist.public_id, item.public_id]))
    for route in ("list", "corrections", "api-corrections"):
        pages_of(analyst).get(reverse(f"findings:{route}", args=[extract.public_id]))
    assert who_saw(item.source_ids[0]) == {
        ("expert", "item.viewed_with_reason", False),
        ("expert", "item.viewed_alike", False),
        ("analyst", "findings.viewed", False),
        ("analyst", "findings.exported", False),
    }
    assert AuditEntry.objects.filter(action="findings.viewed", record_keys="").count() == 1, "patterns show no record"


def test_a_studys_records_are_told_to_no_reviewer_until_it_closes(admin, analyst, expert, extract, api_of, who_saw):
    study = make_study(analyst, extract, [], random_size=2)
    api_of(expert).post(reverse("review:api-next", args=[study.public_id]))
    (item,) = judge(expert, study, count=1)
    record, seen = item.source_ids[0], ("expert", "item.viewed", False)
    assert who_saw(record) == {seen}

    admin.is_expert = True
    admin.save()
    admin.sites.set(expert.sites.all())
    set_reviewer(actor=analyst, study=study, person=admin)
    assert who_saw(record) == set()

    close_study(actor=analyst, study=study)
    for name in ("items.csv", "tables.xlsx"):
        api_of(analyst).get(reverse("dashboard:api-results", args=[study.public_id]), {"file": name})
    assert who_saw(record) == {seen, ("analyst", "results.exported", False)}
    assert entries_for(admin, record=record, action="exports").get().details == {"file": "items.csv"}


def test_what_lists_no_records_counts_until_its_extract_rules_it_out(
    admin, analyst, api_of, ranking, ranked_ids, who_saw, monkeypatch
):
    monkeypatch.setattr(records, "MOST_LISTED", 10)
    api_of(analyst).get(reverse("rankings:api-download", args=[ranking.public_id]))
    BACKED_UP.record(None)
    download, backup = ("analyst", "ranking.downloaded", True), ("", "backup.made", True)
    assert (who_saw(ranked_ids[-1]), who_saw("elsewhere")) == ({download, backup}, {backup})
    delete_extract(actor=admin, extract=ranking.extract)
    assert who_saw(ranked_ids[-1]) == {download, backup}


def test_a_report_is_found_by_its_own_id_though_each_marker_is_an_item(admin, analyst, api_of, who_saw):
    extract = make_extract(admin, reports.TABLE, kind="reports")
    ranking = make_ranking(analyst, extract, "patterns")
    api_of(analyst).get(reverse("rankings:api-items", args=[ranking.public_id]))
    api_of(analyst).get(
        reverse("reports:api-statuses", args=[extract.public_id]), {"file": f"{Statuses.listing.name}.csv"}
    )
    report_id, _marker = read_listed(ranking)["source_id"][0].split("/")
    assert who_saw(report_id) == {("analyst", "ranking.viewed", False), ("analyst", "tables.exported", True)}


def test_names_and_views_outlive_the_extract(admin, analyst, extract, pages_of, ranking, ranked_ids, who_saw):
    pages_of(analyst).get(reverse("rankings:ranking", args=[ranking.public_id]))
    make_study(analyst, extract, [ranking], name="Spring audit")
    delete_extract(actor=admin, extract=extract)
    client = pages_of(admin)
    named = {
        row["action"]: (row["subject_type"], row["subject_name"]) for row in client.get("/api/audit/").json()["results"]
    }
    assert named["upload.received"] == ("upload", "registry.csv")
    assert named["extract.deleted"] == ("extract", "registry.csv")
    assert named["ranking.viewed"] == ("ranking", "fpof · registry.csv")
    assert named["study.drawn"] == ("study", "Spring audit")
    for text in (client.get("/audit/").text, client.get("/audit/download/").getvalue().decode()):
        assert all(name in text for name in ("fpof · registry.csv", "Spring audit"))
    assert who_saw(ranked_ids[0]) == {("analyst", "ranking.viewed", False)}


def test_a_records_id_stays_out_of_addresses(admin, analyst, pages_of, ranking, ranked_ids, monkeypatch):
    monkeypatch.setattr(Pages, "page_size", 1)
    for _ in range(2):
        pages_of(analyst).get(reverse("rankings:ranking", args=[ranking.public_id]))
    client, search = pages_of(admin), {"record": ranked_ids[0]}
    first = client.post("/audit/", search)
    assert first.text.count(ranked_ids[0]) == 1, "only in its field"
    second = client.post(first.context["pages"].get_next_link(), search)
    assert [page.context["entries"][0].action for page in (first, second)] == ["ranking.viewed"] * 2
    assert first.context["entries"] != second.context["entries"]
    assert client.post("/audit/", {"action": "exports", "record": ""}).url == "/audit/?action=exports"


@pytest.mark.parametrize("route", ["audit:api-log", "audit:api-download"])
def test_a_record_in_the_address_is_refused_and_not_answered_with_the_whole_log(admin, api_of, route):
    refusal = api_of(admin).get(reverse(route), {"record": "PAT-001"})
    assert (refusal.status_code, "POST" in refusal.text) == (400, True)


@pytest.mark.database
def test_the_upgrade_describes_earlier_entries_as_new_ones_are(analyst, expert, extract, api_of, ranking):
    for review in (make_study(analyst, extract, [ranking]), make_worklist(analyst, extract)):
        api_of(expert).post(reverse("review:api-next", args=[review.public_id]))
    api_of(analyst).get(reverse("rankings:api-items", args=[ranking.public_id]))
    entries = AuditEntry.objects.order_by("pk")
    entries.filter(action="ranking.viewed").update(record_keys=AuditEntry.UNLISTED, extract_id=extract.public_id)
    described = list(entries.values())
    entries.update(subject_type="", subject_name="", record_keys="", extract_id=None)
    import_module("reviewapp.audit.migrations.0003_describe_earlier_entries").describe(apps, None)
    assert list(entries.values()) == described
