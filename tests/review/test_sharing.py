"""Routing a worklist by a column, and handing records to a named expert."""

import re

import pytest
from django.urls import reverse

from reviewapp.accounts.models import Site
from reviewapp.accounts.services.people import change_person
from reviewapp.audit.models import AuditEntry
from reviewapp.extracts.services import change_settings, delete_extract
from reviewapp.extracts.withholding import extract_values
from reviewapp.review.desk.queue import next_offer
from reviewapp.review.desk.serving import serve_desk
from reviewapp.review.models import Handover
from reviewapp.review.selectors import running_worklists
from reviewapp.review.worklists import refill
from tests.pipeline import judge, make_extract, make_worklist, simulated
from tests.review.conftest import item_url
from tests.working import run_jobs

pytestmark = pytest.mark.database

RECORDS = simulated()[0].query("icd10 == 'C61'").head(24).assign(hospital=["Northgate", "Southgate", "Westgate"] * 8)
RECORDS.loc[RECORDS.index[:6], "sex"] = "W"
HOSPITALS = RECORDS.set_index("record_id")["hospital"]
IDS = list(HOSPITALS.index)


class Source:
    def __init__(self, admin, analyst, api):
        self.admin, self.api = admin, api
        self.first = make_extract(admin, RECORDS[:18])
        self.address = f"/api/sources/{self.first.source.public_id}"
        make_worklist(analyst, self.first, "rules")

    @property
    def worklist(self):
        run_jobs()
        return running_worklists(self.first.source).get()

    def deliver(self, records=RECORDS):
        return make_extract(self.admin, records, source=self.first.source)

    def route(self, **experts):
        routes = [{"value": value, "experts": [expert.public_id]} for value, expert in experts.items()]
        return self.api.put(f"{self.address}/routing/", {"column": "hospital", "routes": routes})

    def hand(self, expert, *ids):
        return self.api.post(f"{self.address}/handovers/", {"expert": expert.public_id, "record_ids": ids})

    def waiting(self, which="positions"):
        return [position for each in self.api.get(f"{self.address}/handovers/").json() for position in each[which]]

    def ask(self, expert, answer="plausible", **options):
        """The ids of the records that the expert gets."""
        return [item.source_ids[0] for item in judge(expert, self.worklist, answer, **options)]


@pytest.fixture
def source(admin, analyst, api_of):
    return Source(admin, analyst, api_of(analyst))


@pytest.fixture
def outsider(make_user):
    return make_user("outsider", "expert", sites=["breast"])


def test_items_go_to_their_values_experts_and_the_rest_to_all_also_after_a_delivery(
    source, expert, colleague, monkeypatch
):
    monkeypatch.setattr(refill, "STOCK", 0)
    routes = source.route(Northgate=expert, southgate=colleague).json()["routes"]
    assert [(each["items"], len(each["experts"])) for each in routes] == [(6, 1), (6, 1), (6, 0)]
    source.deliver()
    assert HOSPITALS[source.ask(expert)].value_counts().to_dict() == {"Northgate": 8, "Westgate": 8}
    assert serve_desk(expert, source.worklist).state == "finished"
    assert HOSPITALS[source.ask(colleague)].value_counts().to_dict() == {"Southgate": 8}


def test_a_hidden_column_routes_and_reaches_no_expert(source, admin, expert, colleague, api_of, pages_of):
    source.route(Northgate=expert, Southgate=colleague, Westgate=colleague)
    values = extract_values(source.first)
    hidden = source.first.kind.importer.with_column_uses(values, {"hospital": "hidden"}, imported=True)
    change_settings(actor=admin, extract=source.first, values=hidden, seen=values)
    worklist, api = source.worklist, api_of(expert)
    desk = api.post(f"/api/reviews/{worklist.public_id}/next/")
    alike = api.get(item_url(worklist, desk.json()["item"]["id"]) + "alike/")
    assert (desk.json()["item"]["hints"]["alike"], len(alike.json())) == (1, 1)
    for response in (desk, alike, pages_of(expert).get(f"/reviews/{worklist.public_id}/")):
        assert "hospital" not in response.text
        assert "thgate" not in response.text
    assert set(HOSPITALS[source.ask(expert)]) == {"Northgate"}
    assert "thgate" not in str(list(AuditEntry.objects.values()))


@pytest.mark.parametrize("change", [{"is_active": False}, {"roles": ["analyst"]}, {"sites": Site.objects.none()}])
def test_an_expert_who_leaves_strands_no_routed_or_handed_item(change, source, admin, expert, colleague):
    source.route(Northgate=colleague)
    source.hand(colleague, IDS[1])
    next_offer(expert=colleague, review=source.worklist)
    change_person(actor=admin, person=colleague, **change)
    assert (source.waiting(), source.waiting("returned")) == ([], [2])
    assert sorted(source.ask(expert)) == IDS[:18]
    assert source.waiting("returned") == []


def test_an_analyst_is_told_of_records_that_lost_their_expert_and_hands_them_on(
    source, admin, analyst, expert, colleague, pages_of
):
    source.ask(expert)
    source.hand(colleague, *IDS[:2])
    change_person(actor=admin, person=colleague, roles=["analyst"])
    pages, extract = pages_of(analyst), source.deliver().public_id
    worklist_page, handovers_page = (
        f"/extracts/{extract}/worklist/",
        reverse("review:worklist-handovers", args=[extract]),
    )
    assert "are not judged yet: 2." in pages.get(worklist_page).text
    offered = re.search(r'name="record_ids" hidden>(.*?)<', pages.get(handovers_page).text, re.DOTALL)[1]
    pages.post(handovers_page, {"record_ids": offered, "expert": expert.public_id})
    assert "not judged yet" not in pages.get(worklist_page).text
    assert sorted(source.ask(expert, count=2)) == IDS[:2]


def test_without_its_column_a_worklist_goes_by_site_and_says_so(source, expert, colleague, analyst, pages_of):
    source.route(Northgate=colleague)
    later = source.deliver(RECORDS.drop(columns="hospital"))
    assert len(source.ask(expert)) == 24
    assert "lacks the routing column" in pages_of(analyst).get(f"/extracts/{later.public_id}/worklist/").text


def test_the_page_saves_routes_and_refuses_an_older_tab(source, expert, colleague, analyst, pages_of):
    pages, address = pages_of(analyst), source.address.removeprefix("/api") + "/routing/"
    form = pages.post(address, {"column": "hospital"}, follow=True).context["routes_form"]
    tab = {"routed_by": "hospital", "opened_with": form["opened_with"].value()}
    north, south = (routed.key for routed in form.values[:2])
    assert pages.post(address, tab | {north: colleague.public_id}).status_code == 302
    assert "Nothing is saved yet" in pages.post(address, tab | {south: colleague.public_id}).text
    assert set(HOSPITALS[source.ask(expert)]) == {"Southgate", "Westgate"}


def test_handed_records_wait_for_their_expert_alone_through_deliveries_and_deletions(source, admin, expert, outsider):
    held = next_offer(expert=expert, review=source.worklist).item.source_ids[0]
    assert source.hand(outsider, held, IDS[10], IDS[11]).status_code == 200
    assert set(source.ask(expert)) == set(IDS[:18]) - {held, IDS[10], IDS[11]}
    assert source.ask(outsider, count=1) == [held]
    later = source.deliver(RECORDS[::-1])
    assert source.waiting() == [13, 14]
    run_jobs()
    delete_extract(actor=admin, extract=later)
    assert sorted(source.ask(outsider)) == IDS[10:12]
    assert source.waiting() == []


def test_a_judged_record_is_judged_again_and_keeps_its_finding_until_then(source, expert, colleague):
    def findings():
        return source.api.get(f"/api/worklists/{source.worklist.public_id}/").json()["outcomes"]["finding"]

    judged = source.ask(expert, "implausible", count=1) + source.ask(expert, "unsure", count=1)
    source.hand(colleague, *judged)
    assert findings() == 1
    assert sorted(source.ask(colleague, count=2)) == sorted(judged)
    assert (findings(), source.waiting()) == (0, [])


def test_a_record_beyond_the_listed_ones_can_be_handed_over(source, outsider, monkeypatch, pages_of):
    monkeypatch.setattr("reviewapp.rankings.computing.STORED_ROWS", 3)
    source.deliver()
    source.hand(outsider, IDS[20], IDS[21])
    assert pages_of(outsider).get(f"/reviews/{source.worklist.public_id}/").status_code == 200
    source.hand(outsider, IDS[22])
    assert sorted(source.ask(outsider, "implausible")) == IDS[20:23]


def test_handed_records_are_taken_back_and_go_with_their_last_extract(source, admin, expert, outsider):
    source.hand(outsider, IDS[0])
    run_jobs()
    assert source.api.delete(f"{source.address}/handovers/{outsider.public_id}/").status_code == 204
    assert (source.ask(outsider), len(source.ask(expert))) == ([], 18)
    later = source.deliver()
    source.hand(outsider, IDS[20])
    delete_extract(actor=admin, extract=later)
    assert not Handover.objects.exists()


def test_an_unknown_id_or_column_is_refused_with_its_cause(source, expert):
    assert "line 2" in source.hand(expert, IDS[0], "nobody").json()["detail"]
    assert "no column" in source.api.put(f"{source.address}/routing/", {"column": "ward"}).json()["detail"]
    assert source.waiting() == []


def test_a_handover_follows_its_record_when_another_column_becomes_the_id(source, admin, outsider):
    table = RECORDS.assign(case_id=IDS[::-1])
    extract = source.deliver(table)
    source.hand(outsider, IDS[2])
    values = extract.settings.values
    change_settings(actor=admin, extract=extract, values=values | {"id_column": "case_id"})
    run_jobs()
    assert source.waiting() == [3]
    source.deliver(table.drop(columns="record_id")[::-1])
    assert source.waiting() == [22]
    delete_extract(actor=admin, extract=extract)
    assert source.ask(outsider) == [IDS[-3]]
