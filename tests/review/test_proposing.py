"""An expert says what a field should hold, and asks the reporter."""

import pandas as pd
import pytest

from reviewapp.extracts.services import delete_extract
from reviewapp.review.models import Item, Verdict
from tests.findings.registry import hide_column
from tests.pipeline import make_extract, make_ranking, make_study, make_worklist
from tests.review.conftest import item_url

pytestmark = pytest.mark.database


def staged():
    """Three tumours of T1 N0 M0 are called stage IIIA, where they are stage I."""
    fitting = [("T1", "N0", "I"), ("T3", "N0", "IIA"), ("T1", "N1", "IIIA")] * 4
    rows = [("T1", "N0", "IIIA")] * 3 + fitting
    table = pd.DataFrame(rows, columns=["pT", "pN", "stage"]).assign(pM="M0", topography="C18.7", morphology="8140/3")
    return table.assign(record_id=[f"R{n}" for n in table.index], age=[60, 60, *range(61, 74)], sex=[*"MF" * 7, "M"])


@pytest.fixture
def extract(admin):
    return make_extract(admin, staged())


@pytest.fixture
def worklist(analyst, extract):
    return make_worklist(analyst, extract, "rules")


@pytest.fixture
def api(api_of, expert):
    return api_of(expert)


def first_item(api, review):
    item = api.post(f"/api/reviews/{review.public_id}/next/").json()["item"]
    return item, item_url(review, item["id"])


def said(api, url):
    verdict = api.get(url).json()["item"]["verdict"]
    return verdict["proposed"], verdict["question"]


def test_the_proposed_value_is_offered_and_each_revision_keeps_what_was_said(api, worklist):
    item, url = first_item(api, worklist)
    assert item["hints"]["proposed"] == {"stage": "I"}
    wrong = {"answer": "implausible", "fields": ["stage", "pN"], "proposed": {"stage": " I ", "pN": "N0"}}
    for verdict in (wrong, wrong, wrong | {"answer": "unsure", "proposed": {"pN": "N1"}, "question": "Nodes?"}):
        assert api.put(f"{url}verdict/", verdict).status_code == 200
    assert said(api, url) == ({"pN": "N1"}, "Nodes?")
    api.put(f"{url}verdict/", wrong | {"answer": "plausible", "question": "Nodes?"})
    revisions = Verdict.objects.order_by("revision").values_list("proposed", "question")
    assert list(revisions) == [({"stage": "I"}, ""), ({"pN": "N1"}, "Nodes?"), ({}, "")]


def test_a_value_needs_its_field_marked(api, pages_of, expert, worklist):
    _, url = first_item(api, worklist)
    refused = api.put(f"{url}verdict/", {"answer": "implausible", "fields": ["pT"], "proposed": {"stage": "I"}})
    assert (refused.status_code, "is marked" in refused.json()["detail"]) == (400, True)
    form = {"answer": "implausible", "fields": ["pT"], "proposed.stage": "I", "proposed.pT": "<T2>"}
    page = pages_of(expert).post(url.removeprefix("/api"), form)
    assert (page.status_code, said(api, url)) == (200, ({"pT": "<T2>"}, ""))
    assert "pT → &lt;T2&gt;" in pages_of(expert).get("/reviews/verdicts/").text


def test_a_study_is_offered_no_value_but_takes_the_experts(api, pages_of, analyst, expert, extract):
    study = make_study(analyst, extract, [make_ranking(analyst, extract, "rules")], top_size=3, random_size=3)
    _, url = first_item(api, study)
    assert not Item.objects.exclude(proposed={}).exists()
    assert "data-take" not in pages_of(expert).get(url.removeprefix("/api")).text
    api.put(f"{url}verdict/", {"answer": "unsure", "fields": ["sex"], "proposed": {"sex": "X"}, "question": "Sure?"})
    assert said(api, url) == ({"sex": "X"}, "Sure?")


def test_in_bulk_a_value_goes_only_to_the_items_that_hold_the_same(api, worklist):
    _, url = first_item(api, worklist)
    keys = [other["key"] for other in api.get(f"{url}alike/").json()]
    verdict = {"answer": "implausible", "fields": ["stage", "age"], "proposed": {"stage": "I", "age": "16"}}
    api.post(f"{url}alike/", verdict | {"keys": keys, "question": "Why?"})
    given = {each.item.compared["age"]: each for each in Verdict.objects.order_by("-pk")}
    lead_age = Verdict.objects.get(origin="expert").item.compared["age"]
    assert (Verdict.objects.filter(question="Why?").count(), len(given)) == (3, 2)
    for age, each in given.items():
        assert each.proposed == (verdict["proposed"] if age == lead_age else {"stage": "I"})


def test_values_go_with_a_column_that_is_hidden_or_no_longer_held(api, admin, extract, worklist):
    _, url = first_item(api, worklist)
    verdict = {"answer": "implausible", "fields": ["stage", "sex"], "proposed": {"stage": "I", "sex": "X"}}
    api.put(f"{url}verdict/", verdict)
    hide_column(admin, extract, "stage")
    assert api.get(url).json()["item"]["hints"]["proposed"] == {}
    assert said(api, url) == ({"sex": "X"}, "")

    make_extract(admin, staged().drop(columns="sex"), source=extract.source)
    delete_extract(actor=admin, extract=extract)
    assert "sex" not in Verdict.objects.get().proposed
