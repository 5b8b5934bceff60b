"""What experts see may change after they have judged: by new settings, or with the next file."""

import pytest

from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.services import delete_extract
from reviewapp.rankings.selectors import read_scores
from reviewapp.review.desk.serving import serve_desk
from reviewapp.review.standing.verdicts import StandingVerdicts
from reviewapp.review.worklists.services import start_worklist
from scoring.messages import InputError
from tests.findings.registry import hide_column, records, review_all_but_h3
from tests.pipeline import make_extract, make_ranking, make_study, make_worklist

pytestmark = pytest.mark.database

FOUND = {"007": "open", "-7": "open", "A3": "open", "A4": "open", "A5": "open"}


@pytest.fixture
def found(listed):
    return lambda extract: {each["source_id"]: each["status"] for each in listed("findings:api-list", of=extract)}


@pytest.fixture
def sent(judged, api, url):
    api.post(url("findings:api-statuses"), {"statuses": [{"source_id": "A3", "status": "sent"}]})
    return FOUND | {"A3": "sent"}


def test_a_finding_does_not_spread_to_records_that_differ_in_a_column_hidden_since(admin, judged, sent, found):
    hide_column(admin, judged, "grade")
    assert found(judged) == sent
    assert found(make_extract(admin, records()[::-1], source=judged.source)) == sent


def test_all_twins_stay_findings_when_a_hidden_column_is_shown_again(admin, analyst, expert, found):
    extract = make_extract(admin, records().assign(ward=[f"W{n % 3}" for n in range(len(records()))]))
    hide_column(admin, extract, "ward")
    review_all_but_h3(analyst, expert, extract)
    hide_column(admin, extract, "ward", hidden=False)
    assert found(extract) == FOUND


def test_findings_and_statuses_hold_when_the_next_file_has_another_column(admin, judged, sent, found, pages, url):
    wider = records().assign(ward="W1").iloc[::-1, ::-1]
    wider.loc[wider["record_id"] == "P1", "grade"] = "1"
    following = make_extract(admin, wider, source=judged.source)
    assert found(following) == sent
    assert "0 added, 1 changed, 86 unchanged" in pages.get(url("findings:changes", of=following)).text
    delete_extract(actor=admin, extract=judged)
    assert found(following) == sent


def test_the_verdicts_on_one_record_are_read_without_the_others(admin, judged):
    following = make_extract(admin, records()[::-1], source=judged.source)
    for extract, row in ((judged, 2), (following, following.item_count - 3)):
        [verdict] = StandingVerdicts(StoredIndex(extract), rows=[row]).given
        assert verdict.trace.record_id == "A3"


@pytest.mark.parametrize("renumbers", [False, True])
def test_findings_follow_their_records_to_another_id_column_in_a_wider_file(admin, judged, found, renumbers):
    ids = records()["record_id"].tolist()
    new_ids = dict(zip(ids, ids[::-1] if renumbers else ids, strict=True))
    wider = records().assign(ward="W1", record_id=list(new_ids.values())).rename(columns={"record_id": "tumour_id"})
    following = make_extract(admin, wider, source=judged.source, delivery="whole")
    assert following.kind.id_columns(following.settings) == ("tumour_id",)
    assert found(following).keys() == {new_ids[source_id] for source_id in FOUND}


def test_the_date_of_the_export_changes_no_record(admin, analyst, expert, found):
    first = make_extract(admin, records().assign(as_of="2026-03-31"))
    review_all_but_h3(analyst, expert, first)
    assert found(make_extract(admin, records().assign(as_of="2026-04-30"), source=first.source)) == FOUND


def test_a_column_that_is_hidden_leaves_an_open_worklist_and_its_reasons(admin, analyst, expert, extract):
    worklist = make_worklist(analyst, extract)
    name = serve_desk(expert, worklist).item.hints.suspect_fields[0]
    hide_column(admin, extract, name)
    item = serve_desk(expert, type(worklist).objects.get(state="open")).item
    assert len(item.fields) == 4
    assert name not in repr(item)


def test_a_ranking_from_before_a_column_was_hidden_is_refused(admin, analyst, extract):
    ranking = make_ranking(analyst, extract)
    hide_column(admin, extract, "hospital")
    with pytest.raises(InputError, match="Rank the extract again"):
        start_worklist(actor=analyst, extract=extract, ranking=ranking)
    with pytest.raises(InputError, match="Rank the extract again"):
        make_study(analyst, extract, [ranking])


def test_a_rule_on_a_hidden_column_gives_no_reason(admin, analyst, extract, api, url):
    condition = {"column": "hospital", "test": "is_one_of", "values": ["H3"]}
    api.post(url("records:api-rules"), {"message": "From H3.", "severity": "error", "conditions": [condition]})
    assert "From H3." in "".join(read_scores(make_ranking(analyst, extract, "rules"))["reason"])
    hide_column(admin, extract, "hospital")
    assert "From H3." not in "".join(read_scores(make_ranking(analyst, extract, "combined"))["reason"])
