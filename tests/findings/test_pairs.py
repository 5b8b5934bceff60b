"""A pair of records at the desk, and what becomes of its answer."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from django.urls import reverse

from reviewapp.audit.models import AuditEntry
from reviewapp.dashboard.study.evidence import Evidence
from reviewapp.dashboard.study.methods import paragraphs
from reviewapp.extracts.services import delete_extract
from reviewapp.findings.comparison import compare_with_previous
from reviewapp.findings.index import Index
from reviewapp.kinds.records.rules.models import SwitchedOff
from reviewapp.rankings import parts
from reviewapp.rankings.selectors import read_scores
from reviewapp.review.models import Item
from reviewapp.review.selectors import running_worklists
from reviewapp.review.standing.reopening import reopen_record
from scoring.simulate.registry import simulate_all_sites
from tests.findings.registry import hide_column
from tests.pipeline import make_extract, make_ranking, make_study, make_worklist
from tests.working import run_jobs

pytestmark = pytest.mark.database


@cache
def _registry():
    records = simulate_all_sites(150, seed=2, faulty_share=0, duplicate_share=0)[0].drop_duplicates("patient_id")
    original = records.query("topography == 'C50.4' and morphology == '8500/3'").index[0]
    records.loc[original, "record_id"] = "FIRST"
    copy = records.loc[[original]].assign(record_id="AGAIN", patient_id="SECRET", morphology="8520/3", hospital="H99")
    return pd.concat([records, copy]).set_index("record_id")


def registry(*, without=(), **again):
    """Clean records, of which FIRST is registered once more as AGAIN, with these changes."""
    records = _registry().copy()
    records.loc["AGAIN", list(again)] = list(again.values())
    return records.drop(list(without)).reset_index()


class Desk:
    def __init__(self, client, source):
        self.client, self.source = client, source

    def url(self, route, *more):
        run_jobs()
        return reverse(f"review:{route}", args=[running_worklists(self.source).last().public_id, *more])

    def item(self):
        return self.client.post(self.url("api-next")).json()["item"]

    def item_after_the_held_one(self):
        self.answer(self.item(), "plausible")
        return self.item()

    def answer(self, item, answer):
        assert self.client.put(self.url("api-verdict", item["id"]), {"answer": answer}).status_code == 200


@pytest.fixture
def extract(admin):
    return make_extract(admin, registry())


@pytest.fixture
def desk(analyst, expert, extract, api_of):
    make_worklist(analyst, extract, "rules")
    return Desk(api_of(expert), extract.source)


@pytest.fixture
def deliver(admin, extract):
    return lambda records, **options: make_extract(admin, records[::-1], source=extract.source, **options)


@pytest.fixture
def found(listed):
    return lambda extract: {each["source_id"]: each["values"] for each in listed("findings:api-list", of=extract)}


BOTH = {"FIRST": {"Duplicate of": "AGAIN"}, "AGAIN": {"Duplicate of": "FIRST"}}


def test_both_records_are_shown_with_their_differences_and_answered_once(desk, extract, found, listed, pages, url):
    item = desk.item()
    assert (item["hints"]["source_ids"], item["partner"]["source_id"]) == (["FIRST"], "AGAIN")
    assert set(item["partner"]["differing_fields"]) == {"morphology", "hospital"}
    assert "SECRET" not in str(item)
    assert len(AuditEntry.objects.get(action="item.viewed_with_reason").record_keys.split()) == 2
    desk.answer(item, "implausible")
    assert desk.item()["partner"] is None
    assert found(extract) == BOTH
    [pair] = listed("records:api-pairs")
    assert (pair["second"]["source_id"], pair["outcome"]) == ("AGAIN", "finding")
    assert {"field": "morphology", "first": "8500/3", "second": "8520/3"} in pair["differences"]
    assert "8520/3" in pages.get(url("records:rules-pairs")).text
    assert url("records:rules-pairs") in pages.get(url("records:rules")).text


def test_a_changed_answer_on_either_record_changes_both_and_a_withdrawn_one_is_asked_again(desk, extract, found):
    desk.answer(first := desk.item(), "implausible")
    desk.answer({"id": Item.objects.get(lead__isnull=False).public_id}, "plausible")
    assert found(extract) == {}
    desk.answer(first, "implausible")
    assert found(extract) == BOTH
    desk.client.delete(desk.url("api-verdict", first["id"]))
    assert found(extract) == {}
    assert desk.item_after_the_held_one()["partner"]


def test_reopening_one_record_asks_for_the_pair_again(desk, analyst, extract, found):
    desk.answer(desk.item(), "implausible")
    reopen_record(actor=analyst, verdicts=Index(extract).verdicts, row=extract.item_count - 1)
    assert found(extract) == {}
    desk.answer(desk.item_after_the_held_one(), "implausible")
    assert found(extract) == BOTH


def test_a_column_that_is_hidden_later_leaves_the_partner_too(desk, admin, expert, extract, pages_of, pages, url):
    item = desk.item()
    address = desk.url("desk-item", item["id"])
    assert "H99" in pages_of(expert).get(address).text
    hide_column(admin, extract, "hospital")
    for text in (pages_of(expert).get(address).text, pages.get(url("records:rules-pairs")).text):
        assert "AGAIN" in text
        assert not any(secret in text for secret in ("H99", "hospital", "SECRET"))


def test_a_finding_holds_at_the_next_delivery_and_outlasts_its_extract(desk, admin, extract, deliver, found):
    desk.answer(desk.item(), "implausible")
    following = deliver(registry(morphology="8500/3"))
    assert desk.item()["partner"] is None
    assert found(following) == BOTH
    delete_extract(actor=admin, extract=extract)
    assert found(following) == BOTH


def test_a_finding_is_fixed_when_one_record_goes_and_leaves_none_of_it(desk, admin, extract, deliver, listed):
    desk.answer(desk.item(), "implausible")
    following = deliver(registry(without=["AGAIN"]))
    fates = {entry["finding"]["source_id"]: entry["fate"] for entry in listed("findings:api-changes", of=following)}
    assert fates == {"FIRST": "fixed", "AGAIN": "gone"}
    delete_extract(actor=admin, extract=extract)
    assert not any(value in str(list(Item.objects.values())) for value in ("AGAIN", "H99"))


def test_a_clearing_holds_until_a_field_changes_that_told_the_two_apart(desk, deliver):
    desk.answer(desk.item(), "plausible")
    deliver(registry(hospital="H98", date_of_last_contact="2026-01-01"))
    assert desk.item()["partner"] is None
    desk.answer(desk.item(), "plausible")
    deliver(registry(morphology="8500/3"))
    assert desk.item()["partner"]


def test_the_answer_on_a_pair_settles_no_other_doubt_and_hides_no_other_finding(admin, analyst, expert, api_of, found):
    extract = make_extract(admin, registry(nodes_examined="2", nodes_positive="9", morphology="8500/3"))
    make_worklist(analyst, extract, "rules")
    desk, asked = Desk(api_of(expert), extract.source), []
    for _ in range(2):
        asked.append(bool((item := desk.item())["partner"]))
        desk.answer(item, "implausible")
    assert asked == [False, True]
    assert {"Duplicate of": "FIRST", "nodes_positive": "9"}.items() <= found(extract)["AGAIN"].items()
    assert list(Index(extract).verdicts.decided) == [extract.item_count - 1]
    mended = make_extract(admin, registry(morphology="8500/3"), source=extract.source)
    assert [entry.fate for entry in compare_with_previous(Index(mended)).entries] == ["remains", "remains"]


def test_an_answer_on_a_pair_counts_only_for_its_rule(desk, extract):
    desk.answer(desk.item(), "plausible")
    index, rows = Index(extract), np.arange(extract.item_count)
    assert [index.tally(rows, rule)["clear"] for rule in ("duplicate", "repeated-id", "")] == [2, 0, 0]


@pytest.mark.parametrize(("answer", "asked"), [("plausible", 3), ("implausible", 2)])
def test_a_third_pair_is_asked_unless_it_follows_from_two_findings(admin, analyst, expert, api_of, answer, asked):
    records = registry()
    third = records.tail(1).assign(record_id="THIRD", patient_id="P0", hospital="H98")
    extract = make_extract(admin, pd.concat([records, third]))
    make_worklist(analyst, extract, "rules")
    desk = Desk(api_of(expert), extract.source)
    for _ in range(2):
        desk.answer(desk.item(), answer)
    make_extract(admin, pd.concat([records, third])[::-1], source=extract.source)
    assert 2 + bool(desk.item()["partner"]) == asked


def test_additions_are_compared_with_earlier_deliveries(admin, listed):
    first = make_extract(admin, registry(without=["AGAIN"]))
    assert listed("records:api-pairs", of=first) == []
    merged = make_extract(admin, registry().tail(1), source=first.source, delivery="additions")
    assert [pair["first"]["source_id"] for pair in listed("records:api-pairs", of=merged)] == ["FIRST"]


def test_a_rule_that_is_switched_off_finds_no_pair(analyst, expert, extract, listed, api_of):
    SwitchedOff.objects.create(source=extract.source, key="duplicate")
    make_worklist(analyst, extract, "rules")
    assert Desk(api_of(expert), extract.source).item()["partner"] is None
    assert listed("records:api-pairs") == []


def test_a_ranking_in_parts_has_the_same_pairs(analyst, extract, monkeypatch):
    whole = read_scores(make_ranking(analyst, extract, "rules"))
    monkeypatch.setattr(parts, "MOST_IN_ONE_JOB", 50)
    ranking = make_ranking(analyst, extract, "rules")
    assert ranking.job.parts.exists()
    pd.testing.assert_frame_equal(read_scores(ranking), whole)
    assert set(whole["source_id"][:2]) == {"FIRST", "AGAIN"}


def test_a_study_passes_over_the_pair_and_says_so(analyst, extract):
    study = make_study(analyst, extract, [make_ranking(analyst, extract, "rules")], top_size=100, random_size=0)
    assert not study.items.exclude(pair_rule="").exists()
    assert {"FIRST", "AGAIN"}.isdisjoint(one for item in study.items.all() for one in item.source_ids)
    assert "passed over" in paragraphs(Evidence(study))[0]
