import pytest

from reviewapp.audit.models import AuditEntry
from reviewapp.extracts.data import ExtractData
from reviewapp.review.studies.services import close_study
from reviewapp.review.studies.team import set_reviewer
from tests.findings.registry import NOTE, hide_column, review_all_but_h3
from tests.pipeline import judge, make_study, make_worklist

pytestmark = pytest.mark.database

PAGES = ["findings:list", "findings:corrections", "findings:changes", "records:rules", "records:rules-new"]
LISTS = ["findings:api-list", "findings:api-patterns", "findings:api-corrections", "records:api-rules"]


def test_every_twin_is_a_finding_with_its_fields_values_and_note(judged, listed):
    findings = listed("findings:api-list")
    assert [finding["source_id"] for finding in findings] == ["007", "-7", "A3", "A4", "A5"]
    assert findings[1] == {
        "source_id": "-7",
        "position": 2,
        "faulty_fields": ["sex"],
        "values": {"sex": "W"},
        "note": NOTE,
        "status": "open",
        "simulated": False,
    }
    assert findings[4]["values"] == {"sex": "M", "icd10": "C61", "laterality": "T", "grade": "9", "hospital": "H1"}


def test_patterns_are_counted_in_the_whole_extract(judged, listed, pages, url):
    women, sideless = listed("findings:api-patterns")
    assert (women["values"], women["findings"]) == ({"sex": "W", "icd10": "C61"}, 3)
    assert women["matching"] == {"items": 4, "finding": 3, "clear": 0, "unsure": 0, "unjudged": 1}
    assert sideless["values"] == {"icd10": "C50.4", "laterality": ""}
    assert len(listed("findings:api-list", pattern=women["id"])) == 3
    page = pages.get(url("findings:list")).text
    assert "There are 5 findings." in page
    assert "1 finding is in no pattern" in page


def test_a_studys_verdicts_count_only_once_it_is_closed(extract, analyst, expert, listed):
    study = review_all_but_h3(analyst, expert, extract, close=False)
    assert listed("findings:api-list") == []
    assert not any(rule["matching"] and rule["matching"]["finding"] for rule in listed("records:api-rules"))
    close_study(actor=analyst, study=study)
    assert len(listed("findings:api-list")) == 5


def test_a_worklists_verdict_counts_at_once_with_the_suspect_fields(extract, analyst, expert, listed):
    judge(expert, make_worklist(analyst, extract, "rules"), "implausible", count=1)
    assert listed("findings:api-list")[0]["values"] == {"sex": "W", "icd10": "C61"}


def test_a_reviewer_of_an_open_study_is_locked_out(extract, make_user, pages_of, api_of, url):
    both = make_user("both", "analyst", "expert", sites=["breast", "prostate"])
    set_reviewer(actor=both, study=make_study(both, extract), person=both)
    assert {pages_of(both).get(url(route)).status_code for route in PAGES} == {403}
    assert {api_of(both).get(url(route)).status_code for route in (*LISTS, "findings:api-changes")} == {403}
    assert pages_of(both).post(url("records:rules-preview")).status_code == 403


def test_simulated_verdicts_are_called_so(extract, analyst, expert, pages, url):
    review_all_but_h3(analyst, expert, extract, origin="simulated")
    assert "rest on simulated verdicts" in pages.get(url("findings:list")).text
    header = pages.post(url("findings:download"), {"file_type": "csv"}).getvalue().splitlines()[0]
    assert b"simulated" in header.split(b",")


@pytest.mark.parametrize("route", PAGES)
def test_pages_work_without_any_verdict(pages, url, route):
    assert pages.get(url(route)).status_code == 200


def test_views_and_downloads_are_audited_without_values(judged, pages, url):
    pages.get(url("findings:list"))
    pages.post(url("findings:download"), {"file_type": "xlsx", "split_by": "hospital"})
    entries = AuditEntry.objects.filter(action__startswith="findings.").order_by("pk")
    assert [(entry.action, entry.details, entry.hints_at_scores) for entry in entries] == [
        ("findings.viewed", {}, True),
        ("findings.exported", {"findings": 5, "type": "xlsx", "split_by": "hospital"}, True),
    ]


def test_no_page_reads_the_extract_itself(judged, pages, url, monkeypatch):
    monkeypatch.delattr(ExtractData, "of")
    assert {pages.get(url(route)).status_code for route in (*PAGES, "dashboard:quality")} == {200}


def test_findings_and_their_statuses_outlast_a_change_of_settings(admin, judged, api, url, listed):
    api.post(url("findings:api-statuses"), {"statuses": [{"source_id": "A3", "status": "sent"}]})
    hide_column(admin, judged, "grade")
    assert [each["source_id"] for each in listed("findings:api-list", status="sent")] == ["A3"]


def test_a_hint_that_names_no_field_is_not_listed_as_faulty(extract, analyst, expert, listed):
    worklist = make_worklist(analyst, extract, "rules")
    judge(expert, worklist, "implausible", count=1)
    worklist.items.update(suspect_fields=["trees_disagree", "sex"])
    assert listed("findings:api-list")[0]["faulty_fields"] == ["sex"]
