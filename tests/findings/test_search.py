"""A record is found by its patient's id."""

import pandas as pd
import pytest
from django.urls import reverse

from reviewapp.audit.models import AuditEntry
from reviewapp.findings import search
from reviewapp.findings.index import Index
from reviewapp.findings.values import locating_values
from tests.access.registry import OTHER_KINDS
from tests.pipeline import judge, make_extract, make_worklist
from tests.review.test_proposing import staged

pytestmark = pytest.mark.database


@pytest.fixture
def tumours(admin):
    patients = ["0074001", *(f"00740{number:02}" for number in range(1, 15))]
    return make_extract(admin, staged().assign(patient_id=patients)[::-1])


def test_a_patients_tumours_are_listed_and_the_id_reaches_no_address_or_log(tumours, analyst, pages_of):
    pages, address = pages_of(analyst), reverse("findings:find-record", args=[tumours.public_id])
    matches = pages.post(address, {"source_id": "74001"}).context["matches"]
    assert [(each.source_id, each.record["patient_id"]) for each in matches] == [("R1", "0074001"), ("R0", "0074001")]
    only = pages.post(address, {"source_id": "0074014"})
    assert only.url == reverse("findings:record", args=[tumours.public_id, 1])
    assert "0074001" not in str(list(AuditEntry.objects.values()))


def test_a_record_in_doubt_comes_before_the_patients_others(tumours, analyst, expert, monkeypatch):
    worklist = make_worklist(analyst, tumours, "rules")
    judge(expert, worklist, lambda item: "implausible" if item.source_ids == ["R0"] else "plausible", count=3)
    monkeypatch.setattr(search, "MOST_FOUND", 1)
    assert search.positions_with_id(Index(tumours), "0074001") == [15]


@pytest.mark.parametrize("app", ["observations", "visits"])
def test_other_kinds_items_are_found_by_their_patient(app, admin, monkeypatch):
    index = Index(OTHER_KINDS[app][0](admin))
    monkeypatch.setattr(search, "MOST_FOUND", index.extract.item_count)
    located = locating_values(index, range(index.extract.item_count))
    patient = located[index.extract.item_count - 1]["patient"]
    expected = [row + 1 for row, values in located.items() if values["patient"] == patient]
    assert search.positions_with_id(index, patient) == expected


def test_each_marker_of_a_patients_report_is_found(admin):
    table = pd.DataFrame({"report_id": ["a", "b"], "patient_id": ["P1", "P2"], "text": "ER positive"})
    index = Index(make_extract(admin, table, kind="reports"))
    found = index.source_ids([position - 1 for position in search.positions_with_id(index, "P2")])
    assert found == ["b/er", "b/pr", "b/her2"]
