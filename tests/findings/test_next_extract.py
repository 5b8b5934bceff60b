import pytest

from reviewapp.extracts.services import delete_extract
from reviewapp.review.models import Item, Standing
from tests.findings.registry import records, review_all_but_h3
from tests.pipeline import make_extract

pytestmark = pytest.mark.database


@pytest.fixture
def following(admin, judged, api, url):
    api.post(
        url("findings:api-statuses"), {"statuses": [{"source_id": key, "status": "sent"} for key in ("007", "-7")]}
    )
    table = records().set_index("record_id").drop("A5")
    table.loc["007", "sex"] = "M"
    table.loc["A3", "icd10"] = "C50.4"
    table.loc["A4", "grade"] = "3"
    table.loc["N1"] = ["M", "C61", "T", "9", "H/2"]
    return make_extract(admin, table.iloc[::-1].reset_index(), name="next.csv", source=judged.source)


def fates(entries):
    return {entry["finding"]["source_id"]: entry["fate"] for entry in entries}


def test_findings_are_followed_by_id_before_anyone_reviews(following, listed, pages, url):
    entries = listed("findings:api-changes", of=following)
    assert fates(entries) == {"007": "fixed", "-7": "remains", "A3": "remains", "A4": "remains", "A5": "gone"}
    assert entries[0]["changes"] == [{"field": "sex", "before": "W", "after": "M"}]
    page = pages.get(url("findings:changes", of=following)).text
    assert "1 of 5. Remaining: 3. New: 0." in page
    assert "1 added, 3 changed, 83 unchanged, 1 gone" in page


def test_verdicts_on_the_new_values_decide(following, analyst, expert, listed):
    review_all_but_h3(analyst, expert, following)
    expected = {"007": "fixed", "-7": "remains", "A3": "cleared", "A4": "remains", "A5": "gone", "N1": "new"}
    assert fates(listed("findings:api-changes", of=following)) == expected
    assert len(listed("findings:api-list")) == 5


def test_findings_keep_their_statuses_also_when_their_extract_is_deleted(admin, judged, following, listed):
    def statuses():
        return {each["source_id"]: each["status"] for each in listed("findings:api-list", of=following)}

    assert statuses() == {"-7": "sent", "A3": "open", "A4": "open"}
    delete_extract(actor=admin, extract=judged)
    assert statuses() == {"-7": "sent", "A3": "open", "A4": "open"}
    assert not Standing.objects.filter(record_id="A5").exists()
    assert "A5" not in str(list(Item.objects.values("source_ids")))


def test_a_first_extract_and_one_without_ids_say_why_nothing_is_compared(admin, api, pages, url):
    assert "first extract" in pages.get(url("findings:changes")).text
    nameless = records().drop(columns="record_id")
    second = make_extract(admin, nameless.head(50), source=make_extract(admin, nameless).source)
    response = api.get(url("findings:api-changes", of=second))
    assert response.status_code == 409
    assert "only by an id column" in response.json()["detail"]


def test_a_code_in_another_case_is_no_fix(admin, judged, listed):
    following = make_extract(admin, records().replace({"sex": {"W": "w"}}), source=judged.source)
    assert set(fates(listed("findings:api-changes", of=following)).values()) == {"remains"}
