"""From the workbook that a hospital gets to the reply that the expert reads."""

import io
from datetime import timedelta

import openpyxl
import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from reviewapp.extracts.services import delete_extract
from reviewapp.findings.errors_found import count_errors
from reviewapp.findings.index import Index
from reviewapp.findings.models import FollowUp, Reply
from reviewapp.findings.queries.general import raise_query, withdraw_query
from reviewapp.findings.queries.workbook import _first_values
from reviewapp.review.desk.queue import next_offer
from reviewapp.review.desk.verdicts import give_verdict
from reviewapp.review.models import Offer, Review
from reviewapp.review.sharing.services import hand_over
from scoring.messages import Message
from tests.findings.registry import NOTE, hide_column, records
from tests.findings.workbooks import filled_in, packed, rows_in, unpacked
from tests.pipeline import judge, make_extract, make_study, make_worklist
from tests.review.conftest import item_url
from tests.working import run_jobs

pytestmark = pytest.mark.database

H1, H2 = "queries-H1.xlsx", "queries-H_2.xlsx"
QUESTION = "Which side was it?"


@pytest.fixture
def offers(extract, analyst, expert, api, url):
    """By id. The worklist's first records: three women with prostate cancer at H1 and H3, one at H/2, and A4."""
    assert api.put(url("findings:api-reporters"), {"column": "hospital"}).status_code == 200
    worklist, offers = make_worklist(analyst, extract, "combined"), {}
    while not offers.keys() >= {"007", "A3", "A4"}:
        offer = next_offer(expert=expert, review=worklist)
        offers[name := offer.item.source_ids[0]] = offer
        said = {
            "007": {"answer": "implausible", "fields": ["sex"], "proposed": {"sex": "M"}, "note": NOTE},
            "A3": {"answer": "implausible", "fields": ["icd10"]},
            "A4": {"answer": "unsure", "fields": ["laterality"], "question": QUESTION},
        }
        give_verdict(expert=expert, offer=offer, **said.get(name, {"answer": "plausible"}))
    return offers


@pytest.fixture
def send(offers, api, url):
    def download(**options):
        of = {"of": options.pop("of")} if "of" in options else {}
        return unpacked(api.post(url("findings:api-workbooks", **of), options).getvalue())

    return download


@pytest.fixture
def take(api, url):
    def upload(*contents, **of):
        files = [SimpleUploadedFile("back", content) for content in contents]
        answer = api.post(url("findings:api-status-file", **of), {"file": files}, format="multipart").json()
        return {name: value for name, value in answer.items() if value}

    return upload


@pytest.fixture
def states(listed):
    def by_id(**of):
        queries = listed("findings:api-queries", **of)
        return {each["source_id"]: f"{each['stage']}, {each['status']}" for each in queries}

    return by_id


@pytest.fixture
def replies(api_of, expert):
    return lambda: api_of(expert).get(reverse("findings:api-replies")).json()["results"]


def test_each_hospital_gets_its_own_rows_with_what_is_wrong_and_why(send, states):
    books = send()
    assert list(books) == [H2, H1]
    first, twin = rows_in(books[H1])
    assert (first["Record id"], twin["Record id"]) == ("007", "-7")
    assert (first["Which record"], first["Values in doubt"]) == ("sex = W\nicd10 = C61", "sex = W")
    assert first["Why"].endswith("\n" + NOTE)
    assert "C61" in first["Why"]
    assert first["Proposed value"] == "sex = M"
    assert [rows_in(books[H2])[1][name] for name in ("Values in doubt", "Question")] == [
        "laterality = (missing)",
        QUESTION,
    ]
    sheet = openpyxl.load_workbook(io.BytesIO(books[H1])).active
    [choices] = sheet.data_validations.dataValidation
    assert (str(choices.sqref), choices.formula1) == ("G6:G7", '"Corrected,Confirmed at source,Unresolvable"')
    assert not any(cell.data_type == "f" for row in sheet.iter_rows() for cell in row)
    assert set(states().values()) == {"sent, sent"}


def test_workbooks_come_back_in_a_zip_as_hospitals_leave_them(send, take, states, replies):
    def lose_zeros_and_add_a_sheet(book):
        book.active["A6"] = 7
        book.create_sheet("Letter", 0)["B2"] = "Kind regards"

    books = send()
    first = filled_in(books[H1], {"007": ["Corrected", "M"]}, lose_zeros_and_add_a_sheet)
    second = filled_in(books[H2], {"A3": ["confirmed at source"], "A4": [None, "L", "Left, says the surgeon"]})
    back = packed({"in/ours.xlsx": first, "theirs.zip": packed({"a.xlsx": second}), "letter.pdf": "%PDF-", ".DS": ""})
    assert take(back) == {"changed": 2, "replies": 3, "left_out": ["letter.pdf"]}
    answered = {"007": "answered, corrected", "A3": "answered, confirmed_at_source", "A4": "answered, sent"}
    assert states() == answered | {"-7": "sent, sent"}
    assert take(first, second) == {"repeated": 3}
    assert len(replies()) == 3
    assert [row["Record id"] for book in send().values() for row in rows_in(book)] == ["-7"]


def test_a_finding_waits_for_its_status_whatever_is_replied(send, take, states, replies):
    assert take(filled_in(send()[H2], {"A3": [None, None, "We are looking into it"]})) == {"replies": 1}
    assert (states()["A3"], len(replies())) == ("sent, sent", 1)
    assert "A3" in [row["Record id"] for row in rows_in(send()[H2])]


def test_an_unsure_record_returns_with_its_question_and_the_reply(admin, expert, extract, send, take, api_of, pages_of):
    book = send()[H2]
    make_extract(admin, records().assign(ward="W1"), source=extract.source)
    run_jobs()
    running = Review.objects.get(state="open")
    item = running.items.get(source_ids=["A4"])
    Offer.objects.create(item=item, expert=expert)
    address = item_url(running, item.public_id)
    assert api_of(expert).get(address).json()["item"]["earlier_query"] == {"questions": [QUESTION], "replies": []}
    take(filled_in(book, {"A4": ["Corrected", "L", "Left, says the surgeon"]}))
    page = pages_of(expert).get(address.removeprefix("/api")).text
    assert (QUESTION in page, "Left, says the surgeon" in page) == (True, True)


def test_a_record_is_found_by_an_id_without_its_zeros(api, url):
    assert api.post(url("findings:api-find-record"), {"source_id": "7"}).json() == {"positions": [1]}


def test_a_fault_in_one_file_names_it_and_changes_nothing(send, take, states):
    def swap_ids(book):
        book.active["A6"], book.active["A7"] = "A4", "A3"

    books = send()
    good = filled_in(books[H1], {"007": ["Corrected"]})
    for faulty, why in (
        (filled_in(books[H2], {"A4": ["done"]}), "b.xlsx: Line 7: the status must be one of Corrected, Confirmed"),
        (filled_in(books[H2], {"A3": ["Corrected"]}, swap_ids), "b.xlsx: Line 6 has the id of one record"),
        (books[H2][:900], "b.xlsx: The archive is damaged"),
    ):
        assert why in take(packed({"a.xlsx": good, "b.xlsx": faulty}))["detail"]
    assert set(states().values()) == {"sent, sent"}


def test_an_older_list_never_overwrites_a_newer_status(send, take, states, api, url, listed):
    older, plain = send()[H1], api.get(url("findings:api-corrections")).getvalue()
    reminder = send()[H1]
    assert take(filled_in(older, {"-7": ["Unresolvable"]}))["changed"] == 1
    assert take(filled_in(reminder, {"007": ["Corrected"], "-7": ["Corrected"]}))["changed"] == 2
    assert take(filled_in(older, {"007": ["Unresolvable", "", "Too late"]})) == {"outdated": 1, "replies": 1}
    assert take(plain) == {}
    without_references = pd.read_csv(io.BytesIO(plain), dtype=str).drop(columns="query_reference")
    assert take(without_references.to_csv(index=False).encode())["outdated"] == 2
    assert states()["007"] == states()["-7"] == "answered, corrected"
    assert [each["outdated"] for each in listed("findings:api-queries")[0]["replies"]] == [False, True]
    api.post(url("findings:api-statuses"), {"statuses": [{"source_id": "007", "status": "confirmed_at_source"}]})
    assert take(filled_in(reminder, {"007": ["Unresolvable"]}))["outdated"] == 1


def test_an_id_without_its_zeros_is_taken_unless_another_record_has_it(admin, extract, offers, take):
    assert take(b"source_id,status\n7.0,sent\n") == {"changed": 1}
    following = make_extract(admin, records().replace({"record_id": {"P1": "7"}}), source=extract.source)
    assert take(b"source_id,status\n7,corrected\n", of=following) == {"unknown_ids": ["7"]}


def test_the_next_delivery_closes_what_was_fixed_and_a_late_reply_still_arrives(
    admin, extract, send, take, states, api, url, replies
):
    books, table = send(), records().iloc[::-1]
    following = make_extract(
        admin, table.assign(sex=table["sex"].mask(table["record_id"] == "007", "M")), source=extract.source
    )
    assert states(of=following) == dict.fromkeys(["A4", "A3", "-7"], "sent, sent")
    assert api.post(url("findings:api-workbooks")).status_code == 409
    delete_extract(actor=admin, extract=extract)
    back = filled_in(books[H1], {"007": ["Corrected", "M"], "-7": ["Unresolvable"]})
    assert take(back, of=following) == {"changed": 2, "replies": 2, "closed": 1}
    assert states(of=following)["-7"] == "answered, unresolvable"
    assert {each["source_id"] for each in replies()} == {"007", "-7"}
    [closed] = api.get(url("findings:api-record", len(table), of=following)).json()["queries"]
    assert (closed["is_open"], closed["replies"][0]["right_value"]) == (False, "M")
    delete_extract(actor=admin, extract=following)
    assert FollowUp.objects.count() == Reply.objects.count() == 0


def test_a_workbook_of_another_source_changes_nothing(admin, send, take):
    back = filled_in(send()[H1], {"007": ["Corrected"]})
    other = make_extract(admin, records().iloc[:50], name="other.csv")
    assert take(back, of=other) == {"unknown_ids": ["007"]}


def test_a_reminder_keeps_its_day_and_a_broken_promise_is_overdue(admin, extract, send, take, states, api, url):
    take(filled_in(send()[H1], {"007": ["Corrected"]}))
    FollowUp.objects.update(
        sent_at=F("sent_at") - timedelta(days=31), answered_at=F("answered_at") - timedelta(days=31)
    )
    counts = api.get(url("findings:api-reporters")).json()
    assert [(each["name"], each["overdue"]) for each in counts["reporters"]] == [("H/2", 2), ("H1", 2)]
    one = api.post(url("findings:api-workbooks"), {"reporter": counts["reporters"][1]["id"]})
    promised, late = rows_in(book := one.getvalue())
    assert (promised["Reply by"], late["Reply by"][10:]) == ("Reported as corrected, but still unchanged", " (overdue)")
    assert states()["-7"] == "overdue, sent"
    take(filled_in(book, {"007": ["Corrected"]}))
    assert states()["007"] == "answered, corrected"


def test_a_changed_verdict_is_sent_again_and_outdates_the_earlier_workbook(expert, offers, send, take, states):
    older = send()[H2]
    take(filled_in(older, {"A4": ["Unresolvable"]}))
    give_verdict(expert=expert, offer=offers["A4"], answer="unsure", fields=["laterality"], question="And the size?")
    give_verdict(expert=expert, offer=offers["A3"], answer="implausible", fields=["sex"])
    assert [states()[name].split(",")[0] for name in ("A3", "A4", "007")] == ["not_sent", "not_sent", "sent"]
    assert rows_in(send()[H2])[1]["Question"] == "And the size?"
    assert take(filled_in(older, {"A3": ["Confirmed at source"]}))["outdated"] == 1
    assert states()["A3"] == states()["A4"] == "sent, sent"


def test_a_status_does_not_pass_to_a_fault_that_the_reporter_has_not_seen(expert, extract, offers, send, take, listed):
    def statuses():
        lists = [listed(f"findings:api-{name}") for name in ("list", "queries")]
        return {each["status"] for entries in lists for each in entries if each["source_id"] == "A3"}

    take(filled_in(book := send()[H2], {"A3": ["Confirmed at source"]}))
    give_verdict(expert=expert, offer=offers["A3"], answer="implausible", fields=["sex"])
    assert (statuses(), count_errors(Index(extract)).confirmed) == ({"open"}, 0)
    assert take(filled_in(book, {"A3": ["Unresolvable"]})) == {"outdated": 1, "replies": 1}
    send()
    assert statuses() == {"sent"}


def test_a_second_fault_joins_the_records_query_and_leaves_it_answered(
    admin, analyst, expert, extract, offers, send, take, states
):
    send()
    hand_over(actor=analyst, extract=extract, record_ids=["A3"], expert=expert)
    run_jobs()
    [asked] = judge(expert, offers["A3"].item.review, "implausible", count=1, fields=["grade"])
    assert asked.source_ids == ["A3"]
    take(filled_in(send()[H2], {"A3": ["Unresolvable"]}))
    following = make_extract(admin, records().replace({"grade": {"3": "1"}}), source=extract.source)
    assert states(of=following)["A3"] == "answered, unresolvable"


def test_any_change_keeps_the_promise_on_a_finding_without_fields(admin, judged, take, states):
    take(b"source_id,status\nA4,corrected\nA5,corrected\n")
    FollowUp.objects.update(answered_at=F("answered_at") - timedelta(days=31))
    assert states()["A5"] == "overdue, corrected"
    following = make_extract(admin, records().replace({"grade": {"9": "2"}}), source=judged.source)
    assert [states(of=following)[name] for name in ("A4", "A5")] == ["overdue, corrected", "answered, corrected"]


def test_the_replies_on_many_twins_open(monkeypatch, send, take, replies):
    monkeypatch.setattr("reviewapp.audit.records.MOST_LISTED", 1)
    take(filled_in(send()[H1], {"007": ["Unresolvable"], "-7": ["Unresolvable"]}))
    assert len(replies()) == 2


def test_an_upload_takes_as_many_statements_for_three_replies_as_for_one(send, take):
    def statements(books, answers):
        with CaptureQueriesContext(connection) as captured:
            assert take(*(filled_in(book, answers) for book in books.values()))["changed"] == len(answers)
        return len(captured)

    books = send()
    one = statements(books, {"007": ["Corrected", "M"]})
    assert statements(books, {name: ["Corrected", name] for name in ("-7", "A3", "A4")}) == one


def test_a_record_that_passes_to_another_hospital_is_queried_there_unless_it_is_settled(
    admin, extract, send, take, states
):
    older = send()[H2]
    table = records().replace({"hospital": {"H/2": "H4", "H1": "h1"}})
    following = make_extract(admin, table, source=extract.source)
    take(filled_in(older, {"A3": ["Unresolvable"], "A4": ["Confirmed at source"]}), of=following)
    stages = [states(of=following)[name] for name in ("A3", "A4", "007")]
    assert stages == ["not_sent, open", "answered, confirmed_at_source", "sent, sent"]
    assert [row["Record id"] for row in rows_in(send(of=following)["queries-H4.xlsx"])] == ["A3"]
    assert states(of=following)["A3"] == "sent, sent"


def test_a_preview_marks_nothing_and_can_still_be_answered(send, take, states):
    books = send(mark_sent=False)
    assert set(states().values()) == {"not_sent, open"}
    take(filled_in(books[H2], {"A3": ["Corrected"]}))
    assert states()["A3"] == "answered, corrected"


def test_the_correction_list_names_a_faulty_field_that_is_hidden(admin, analyst, extract, send, pages_of, url):
    send()
    hide_column(admin, extract, "sex")
    assert "hidden in this list: sex." in pages_of(analyst).get(url("findings:corrections")).text


def test_a_hidden_column_still_splits_the_lists_but_its_values_stay_out(admin, extract, send, take, api, url, replies):
    take(filled_in(send()[H2], {"A4": [None, "L", "See there"]}))
    for name in ("hospital", "sex", "laterality"):
        hide_column(admin, extract, name)
    assert [(each["reply"]["right_value"], each["reply"]["text"]) for each in replies()] == [("", "See there")]
    row = rows_in(send()[H1])[0]
    assert [row[name] for name in ("Values in doubt", "Proposed value")] == ["", ""]
    assert row["Why"] == f"In doubt, but hidden in this list: sex.\nAn expert has found this implausible.\n{NOTE}"
    assert api.get(url("findings:api-list")).json()["results"][0]["values"] == {}
    split = api.get(url("findings:api-corrections"), {"split_by": "hospital"})
    assert list(unpacked(split.getvalue())) == ["corrections-H_2.csv", "corrections-H1.csv"]


def test_a_dropped_columns_right_values_go_with_the_last_extract_that_had_it(admin, extract, send, take):
    take(filled_in(send()[H2], {"A3": ["Corrected", "C56"], "A4": ["Corrected", "L"]}))
    source = make_extract(admin, records().drop(columns="laterality"), source=extract.source).source
    source.column_uses["laterality"] = "dropped"
    source.save()
    delete_extract(actor=admin, extract=extract)
    assert sorted(Reply.objects.values_list("right_value", flat=True)) == ["", "C56"]


def test_a_reply_goes_to_the_expert_who_asked_unless_a_study_blinds_them(
    analyst, extract, expert, make_user, send, take, replies, pages_of, api_of
):
    books, desk = send(), pages_of(expert)
    take(filled_in(books[H2], {"A3": ["Corrected"], "A4": ["Corrected", "L"]}))
    [own] = replies()
    assert (own["source_id"], own["answers"]["verdict"]["question"], own["is_new"]) == ("A4", QUESTION, True)
    assert api_of(make_user("colleague", "expert")).get(reverse("findings:api-replies")).json()["results"] == []
    assert "There is 1 new reply" in desk.get(reverse("review:start")).text
    assert (
        "Change your answer" in desk.post(reverse("findings:replies"), {"reply": own["reply"]["id"]}, follow=True).text
    )
    assert "new reply" not in desk.get(reverse("review:start")).text
    next_offer(expert=expert, review=make_study(analyst, extract, [], random_size=5))
    assert Offer.objects.filter(item__review__blind=True).exists()
    assert replies() == []


def test_a_general_query_travels_in_its_reporters_workbook(analyst, extract, send, take, states):
    seen = Message("Grades stopped.")
    general = raise_query(actor=analyst, source=extract.source, reporter="H1", seen=seen, question="Why?")
    book = send()[H1]
    assert [rows_in(book)[0][name] for name in ("Which record", "Why")] == ["No single record", "Grades stopped."]
    take(back := filled_in(book, {"": [None, None, "New software"]}))
    assert states()[""] == "answered, sent"
    withdraw_query(actor=analyst, query=general)
    assert take(back) == {"unknown_ids": [""]}


def test_an_analyst_notes_a_reply_that_came_by_telephone(offers, pages, url, listed, replies):
    asked = listed("findings:api-queries")[-1]["id"]
    given = {"query": asked, "new_status": "confirmed_at_source", "reply": "Not documented"}
    assert "Not documented" in pages.post(url("findings:set-query-status") + "?stage=answered", given, follow=True).text
    assert replies()[0]["reply"]["text"] == "Not documented"


def test_a_pattern_keeps_its_page_when_the_source_confirms_its_findings(judged, pages, url, listed):
    pattern = f"?pattern={listed('findings:api-patterns')[0]['id']}"
    for chosen in ({"row": ["0", "1"]}, {"all": ""}):
        page = pages.post(
            url("findings:set-status") + pattern, {"new_status": "confirmed_at_source", **chosen}, follow=True
        )
        assert [finding.source_id for finding in page.context["page"]] == ["007", "-7", "A3"]


def test_a_studys_finding_is_explained_by_the_rule_that_it_breaks(judged, listed):
    reasons = {each["source_id"]: each["reasons"] for each in listed("findings:api-queries")}
    assert reasons["007"] == ["A woman has a tumour of a male genital organ."]


def test_a_finding_on_no_field_of_a_wide_record_fits_its_cell():
    lines = _first_values({f"item{number}": "1" for number in range(800)}).splitlines()
    assert (len(lines), lines[0], lines[-1]) == (41, "item0 = 1", "Further fields: 760")
