"""Experts find and change their verdicts, also in bulk, and analysts reopen records."""

from importlib import import_module
from unittest.mock import Mock

import pytest
from django.apps import apps
from django.urls import reverse

from reviewapp.extracts.services import change_settings, delete_extract
from reviewapp.findings.comparison import compare_with_previous
from reviewapp.findings.index import Index
from reviewapp.findings.queries.content import contents_of
from reviewapp.findings.queries.selectors import queries_of
from reviewapp.findings.selectors import findings_of
from reviewapp.findings.services import reopen
from reviewapp.kinds.records.rules.services import save_rule
from reviewapp.review.desk.queue import next_offer
from reviewapp.review.models import Review, Verdict
from reviewapp.review.sharing.services import hand_over
from reviewapp.review.standing.lapsing import counting_items
from reviewapp.review.standing.tracing import locate
from reviewapp.review.studies.services import close_study
from scoring.oncology.sites import USUAL_SITES
from scoring.records.rules import Condition
from tests.pipeline import judge, make_extract, make_study, make_worklist
from tests.review.conftest import item_url
from tests.review.test_proposing import first_item, staged
from tests.working import run_jobs

pytestmark = pytest.mark.database

FAULTY = {"R0", "R1", "R2"}
WRONG = {"answer": "implausible", "fields": ["stage"], "note": "Stage I"}


@pytest.fixture
def extract(admin):
    return make_extract(admin, staged())


@pytest.fixture
def worklist(analyst, extract):
    return make_worklist(analyst, extract, "rules")


@pytest.fixture
def api(api_of, expert):
    return api_of(expert)


def found(extract):
    return {finding.source_id for finding in findings_of(Index(extract))}


def queued(worklist):
    return {item.source_ids[0] for item in worklist.items.filter(outcome="")}


def answer_all_alike(api, worklist, verdict):
    _, url = first_item(api, worklist)
    keys = [other["key"] for other in api.get(f"{url}alike/").json()]
    assert api.post(f"{url}alike/", verdict | {"keys": keys}).status_code == 200
    return url


def deliver(admin, extract, table):
    later = make_extract(admin, table, source=extract.source)
    run_jobs()
    return later, Review.objects.get(state="open")


def test_a_bulk_answer_is_changed_as_a_whole_even_after_the_next_delivery(api, admin, extract, worklist):
    url = answer_all_alike(api, worklist, {"answer": "plausible"})
    later, _ = deliver(admin, extract, staged().assign(ward="W1"))
    assert api.get(url).json()["item"]["bulk"]["items"] == 3
    api.put(f"{url}verdict/", WRONG)
    assert [(each.fields, each.note) for each in findings_of(Index(later))] == [(["stage"], "Stage I")] * 3


def test_a_bulk_answer_that_0_1_0_left_behind_follows_once_its_lead_is_answered_again(api, extract, worklist):
    url = answer_all_alike(api, worklist, {"answer": "plausible"})
    Verdict.objects.update(batch=None)
    api.put(f"{url}verdict/", WRONG)
    assert len(found(extract)) == 1
    import_module("reviewapp.review.migrations.0004_batches_of_earlier_verdicts").gather_batches(apps, None)
    api.put(f"{url}verdict/", WRONG)
    assert found(extract) == FAULTY


def test_one_item_leaves_its_bulk_answer_and_the_rest_is_withdrawn_and_asked_again(api, expert, extract, worklist):
    url = answer_all_alike(api, worklist, WRONG)
    single = Verdict.objects.filter(origin="bulk").first().item
    api.put(f"{item_url(worklist, single.public_id)}verdict/", WRONG | {"note": "Its own"})
    assert api.delete(f"{url}verdict/").status_code == 204
    run_jobs()
    assert found(extract) == set(single.source_ids)
    assert {item.source_ids[0] for item in judge(expert, worklist, count=3)[1:]} == FAULTY - found(extract)


def test_a_changed_bulk_answer_or_note_overrules_no_colleague_who_was_asked_since(
    api, make_user, analyst, extract, worklist
):
    url = answer_all_alike(api, worklist, {"answer": "plausible"})
    colleague = make_user("colleague", "expert", sites=list(USUAL_SITES))
    hand_over(actor=analyst, extract=extract, record_ids=sorted(FAULTY), expert=colleague)
    run_jobs()
    judge(colleague, worklist, "implausible", count=3, fields=["stage"])
    api.put(f"{url}verdict/", {"answer": "plausible", "note": "Seen often"})
    assert found(extract) == FAULTY


def test_a_changed_bulk_answer_does_not_return_to_a_record_that_was_reopened(api, analyst, extract, worklist):
    url = answer_all_alike(api, worklist, {"answer": "plausible"})
    member = Verdict.objects.filter(origin="bulk").first().item
    reopen(actor=analyst, index=Index(extract), position=member.row + 1)
    api.put(f"{url}verdict/", WRONG)
    assert found(extract) == FAULTY - set(member.source_ids)


def test_a_cleared_record_is_asked_again_for_a_changed_value_or_a_new_rule_and_for_nothing_else(
    admin, analyst, expert, extract, worklist
):
    judge(expert, worklist, count=3)
    later, _ = deliver(admin, extract, staged().replace({"age": {61: 16}}).assign(ward="W1"))
    assert [Index(later).verdicts.settles(row, ["age", "sex", "ward"]) for row in range(3)] == [True, True, False]
    conditions = [Condition("age", "is_one_of", ("60",)), Condition("sex", "is_one_of", ("F",))]
    save_rule(actor=analyst, index=Index(later), message="Odd", severity="error", conditions=conditions)
    assert queued(make_worklist(analyst, later, "rules")) & FAULTY == {"R1", "R2"}


def test_all_like_this_needs_no_other_row_counts_down_and_leaves_a_colleagues_item(
    api, pages_of, make_user, expert, worklist
):
    item, url = first_item(api, worklist)
    held = next_offer(expert=make_user("colleague", "expert", sites=list(USUAL_SITES)), review=worklist).item
    pages, page = pages_of(expert), f"{url.removeprefix('/api')}alike/"
    assert "1 more is on a colleague’s desk" in pages.get(page).text
    assert pages.post(page, WRONG).status_code == 200
    assert (item["hints"]["alike"], api.get(url).json()["item"]["hints"]["alike"]) == (2, 1)
    assert "Left out, since a colleague has them" in pages.post(page, WRONG | {"keys": [held.fingerprint]}).text
    assert list(Verdict.objects.values_list("fields", "note")) == [(["stage"], "Stage I")]


def test_an_expert_finds_and_changes_a_verdict_whose_extract_was_deleted(
    api, api_of, make_user, admin, extract, worklist
):
    answer_all_alike(api, worklist, WRONG)
    later, _ = deliver(admin, extract, staged().assign(ward="W1"))
    delete_extract(actor=admin, extract=extract)
    search = reverse("review:api-verdict-search")
    [past] = api.post(search, {"search": "r2 iiia"}).json()["results"]
    assert (past["source_ids"], past["values"]["stage"], past["in_bulk"]) == (["R2"], "IIIA", True)
    colleague = api_of(make_user("colleague", "expert", sites=list(USUAL_SITES)))
    assert colleague.post(search, {"search": "r2"}).json()["results"] == []
    api.put(f"/api/reviews/{past['review']}/items/{past['item']}/verdict/", {"answer": "plausible"})
    assert "R2" not in found(later)


def test_a_reopened_record_is_asked_first_and_its_page_tells_all(api_of, admin, analyst, expert, extract, worklist):
    judge(expert, worklist, count=3)
    later, running = deliver(admin, extract, staged().replace({"age": {60: 59}}))
    api, record = api_of(analyst), f"/api/extracts/{extract.public_id}/records/1/"
    assert api.post(f"{record}reopen/").json()["outcome"] == ""
    run_jobs()
    [asked] = judge(expert, running, "implausible", count=1, fields=["stage"], proposed={"stage": "I"})
    assert asked.source_ids == ["R0"]
    deliver(admin, later, staged().assign(stage=["I", *staged()["stage"][1:]]).replace({"age": {60: 59}}))
    history = api.get(record).json()
    assert [(each["verdict"]["answer"], each["standing"]) for each in history["verdicts"]] == [
        ("implausible", "changed"),
        ("plausible", "withdrawn"),
    ]
    assert [[change["field"] for change in each["changes"]] for each in history["extracts"]] == [[], ["age"], ["stage"]]


def test_a_closed_study_stays_frozen_and_an_open_one_is_on_no_records_page(api, api_of, analyst, expert, extract):
    study = make_study(analyst, extract, [], random_size=100)
    [item, *_] = judge(expert, study, "implausible")
    analysts, record = api_of(analyst), f"/api/extracts/{extract.public_id}/records/{item.row + 1}/"
    assert analysts.get(record).json()["verdicts"] == []
    close_study(actor=analyst, study=study)
    results = analysts.get(f"/api/studies/{study.public_id}/results/").json()
    url = f"{item_url(study, item.public_id)}verdict/"
    assert (api.put(url, {"answer": "plausible"}).status_code, api.delete(url).status_code) == (409, 409)
    analysts.post(f"{record}reopen/")
    assert item.source_ids[0] not in found(extract)
    assert analysts.get(f"/api/studies/{study.public_id}/results/").json() == results


def test_what_is_decided_in_an_earlier_worklist_leaves_the_running_one(api, admin, extract, worklist):
    url = answer_all_alike(api, worklist, {"answer": "unsure"})
    _, running = deliver(admin, extract, staged().assign(ward="W1"))
    assert queued(running) >= FAULTY
    api.put(f"{url}verdict/", WRONG)
    run_jobs()
    assert queued(running).isdisjoint(FAULTY)


def test_what_a_study_decided_leaves_the_running_worklist_only_when_it_closes(analyst, expert, extract, worklist):
    study = make_study(analyst, extract, [], random_size=100)
    judge(expert, study, "implausible")
    run_jobs()
    assert queued(worklist) >= FAULTY
    close_study(actor=analyst, study=study)
    run_jobs()
    assert queued(worklist) == set()


def test_deleting_the_newest_extract_keeps_its_verdicts_on_unchanged_records(admin, expert, extract, worklist):
    later, running = deliver(admin, extract, staged().replace({"age": {61: 91}}))
    judge(expert, running, "implausible", count=3, fields=["stage"])
    delete_extract(actor=admin, extract=later)
    assert found(extract) == {"R0", "R1"}


def test_a_bulk_answer_that_a_deletion_has_split_keeps_each_verdict_with_its_record(api, admin, extract, worklist):
    answer_all_alike(api, worklist, {"answer": "plausible"})
    lead = Verdict.objects.get(origin="expert").item
    second, _ = deliver(admin, extract, staged().drop([row for row in range(3) if row != lead.row]))
    third, _ = deliver(admin, second, staged().assign(ward="W1"))
    delete_extract(actor=admin, extract=extract)
    lead.refresh_from_db()
    assert api.post(f"{item_url(lead.review, lead.public_id)}alike/", WRONG).status_code == 200
    delete_extract(actor=admin, extract=second)
    assert [each.note for each in findings_of(Index(third))] == ["Stage I"] * 3


@pytest.mark.parametrize("listed", [100, 2])
def test_a_finding_that_another_field_may_have_mended_is_asked_first_and_proposes_nothing(
    listed, monkeypatch, api, admin, extract, worklist
):
    answer_all_alike(api, worklist, WRONG | {"proposed": {"stage": "I"}})
    monkeypatch.setattr("reviewapp.rankings.computing.STORED_ROWS", listed)
    table = staged()[::-1]
    table.loc[[0, 2], ["pT", "pN"]] = [("T1", "N1"), ("T2", "N0")]
    later, running = deliver(admin, extract, table)
    assert found(later) == FAULTY
    index = Index(later)
    said = {each.source_id: (each.reasons[-1], each.proposals) for each in contents_of(index, queries_of(index))}
    assert (said["R0"], said["R1"][1]) == (("Changed since: pN.", {}), {"stage": "I"})
    assert queued(running) & FAULTY == {"R0"}
    item, url = first_item(api, running)
    assert [item["hints"][name] for name in ("source_ids", "found_before", "changed_since")] == [
        ["R0"],
        ["stage"],
        ["pN"],
    ]
    assert (item["hints"]["suspect_fields"], item["hints"]["alike"]) == (["stage"], 0)
    api.put(f"{url}verdict/", {"answer": "plausible"})
    assert found(later) == {"R1", "R2"}


def test_a_fixed_record_is_marked_among_the_verdicts_and_not_recalled_by_a_withdrawal(api, admin, extract, worklist):
    url = answer_all_alike(api, worklist, WRONG)
    later, _ = deliver(admin, extract, staged().assign(stage=["I", "IIIA", "IV", *staged()["stage"][3:]]))
    past = api.post(reverse("review:api-verdict-search")).json()["results"]
    assert {each["source_ids"][0] for each in past if each["lapsed"]} == {"R0", "R2"}
    shown = api.get(url).json()["item"]
    assert (shown["is_of_earlier_delivery"], shown["lapsed"]) == (True, shown["hints"]["source_ids"] != ["R1"])
    fixed = compare_with_previous(Index(later)).having("fixed")
    assert {entry.finding.source_id: entry.fails_rule for entry in fixed} == {"R0": False, "R2": True}
    api.delete(f"{url}verdict/")
    assert [Index(later).verdicts.awaits_verdict(row) for row in range(3)] == [False, True, False]


def test_an_answer_in_a_worklist_that_has_moved_on_leads_to_the_next(api, pages_of, admin, expert, extract, worklist):
    _, url = first_item(api, worklist)
    _, running = deliver(admin, extract, staged().assign(ward="W1"))
    pages, page = pages_of(expert), url.removeprefix("/api")
    for response in (pages.get(f"{page}alike/"), pages.post(page, WRONG)):
        assert f'href="{reverse("review:desk", args=[running.public_id])}"' in response.text


def test_an_older_tab_does_not_bring_back_an_answer_that_an_analyst_withdrew(api, analyst, extract, worklist):
    item, url = first_item(api, worklist)
    api.put(f"{url}verdict/", WRONG)
    reopen(actor=analyst, index=Index(extract), position=int(item["hints"]["source_ids"][0][1:]) + 1)
    assert api.put(f"{url}verdict/", WRONG | {"note": "Surely"}).status_code == 409
    assert found(extract) == set()


def test_a_studys_finding_without_marks_is_asked_again_once_a_value_has_changed(
    api, admin, analyst, expert, extract, worklist
):
    study = make_study(analyst, extract, [], random_size=100)
    judge(expert, study, lambda item: "implausible" if item.source_ids[0] in FAULTY else "plausible")
    close_study(actor=analyst, study=study)
    later, running = deliver(admin, extract, staged().assign(stage=["I", *staged()["stage"][1:]], ward="W1"))
    assert (found(later), queued(running)) == (FAULTY, {"R0"})
    item, url = first_item(api, running)
    assert item["hints"]["changed_since"] == ["stage"]
    api.put(f"{url}verdict/", {"answer": "plausible"})
    assert found(later) == {"R1", "R2"}


def test_a_record_with_two_findings_lists_both_and_remains_until_both_are_fixed(
    admin, analyst, expert, extract, worklist
):
    judge(expert, worklist, count=3, **WRONG)
    hand_over(actor=analyst, extract=extract, record_ids=["R0"], expert=expert)
    run_jobs()
    judge(expert, worklist, "implausible", count=1, fields=["age"], note="Too young")
    both = findings_of(Index(extract))[0]
    assert (both.values, both.note) == ({"age": "60", "stage": "IIIA"}, "Too young\nStage I")
    later, _ = deliver(admin, extract, staged().assign(age=[80, *staged()["age"][1:]]))
    entries = compare_with_previous(Index(later)).entries
    assert [(entry.fate, entry.finding.fields) for entry in entries] == [("remains", ["stage"])] * 3


def test_verdicts_follow_their_records_when_another_column_becomes_the_id(admin, analyst, expert):
    table = staged().assign(case_id=staged()["record_id"][::-1].to_numpy())
    first = make_extract(admin, table)
    judge(expert, make_worklist(analyst, first, "rules"), count=3, **WRONG)
    values = first.settings.values
    [other] = {"record_id", "case_id"} - {values["id_column"]}
    change_settings(actor=admin, extract=first, values=values | {"id_column": other})
    run_jobs()
    first.refresh_from_db()
    later, _ = deliver(admin, first, table.assign(age=table["age"] + 1)[::-1])
    delete_extract(actor=admin, extract=first)
    assert found(later) == set(table[other][:3])


def test_back_leads_to_the_item_whose_answer_was_just_changed(pages_of, expert, worklist):
    first, _ = judge(expert, worklist, count=2)
    page = item_url(worklist, first.public_id).removeprefix("/api")
    assert f'data-go="{page}"' in pages_of(expert).post(page, WRONG).text


def test_after_a_slip_that_cleared_it_the_form_offers_the_marks_value_and_question_again(
    api, pages_of, expert, worklist
):
    url = answer_all_alike(api, worklist, WRONG | {"proposed": {"stage": "IB"}, "question": "Which edition?"})
    pages, page = pages_of(expert), url.removeprefix("/api")
    entered = ('value="stage" checked', 'name="proposed.stage" value="IB"', "Which edition?</textarea>")
    for note in ("A slip", "Still a slip"):
        api.put(f"{url}verdict/", {"answer": "plausible", "note": note})
    form = pages.get(page).text
    assert all(text in form for text in (*entered, "Still a slip", "filled in again"))
    for answer in ("implausible", "plausible"):
        api.put(f"{url}verdict/", {"answer": answer})
        form = pages.get(page).text
        assert not any(text in form for text in (*entered, "filled in again"))


def test_a_changed_bulk_answer_counts_only_the_items_on_which_it_stands(
    api, pages_of, admin, analyst, expert, extract, worklist
):
    url = answer_all_alike(api, worklist, {"answer": "plausible"})
    fixed, reopened = (verdict.item.row for verdict in Verdict.objects.filter(origin="bulk"))
    table = staged()
    table.loc[fixed, "stage"] = "I"
    later, _ = deliver(admin, extract, table)
    reopen(actor=analyst, index=Index(later), position=reopened + 1)
    told = pages_of(expert).post(url.removeprefix("/api"), WRONG).text
    assert ("1 item is settled." in told, "has overtaken them: 2." in told, len(found(later))) == (True, True, 1)


def test_counting_a_bulk_answer_reads_no_earlier_verdict(api, extract, worklist, monkeypatch):
    answer_all_alike(api, worklist, WRONG)
    _first, *later = worklist.items.exclude(outcome="").order_by("settled_at").values_list("pk", flat=True)
    monkeypatch.setattr("reviewapp.review.standing.verdicts.locate", located := Mock(wraps=locate))
    assert counting_items(extract.source, later) == set(later)
    assert [len(call.args[1]) for call in located.call_args_list] == [2]
