"""Nothing that reaches a reviewer tells a sample, a score or a rank."""

import re

import numpy as np
import pytest
from django.urls import reverse

from reviewapp.extracts.overlap import shared, sketch
from reviewapp.extracts.selectors import is_blinded
from reviewapp.review.desk.serving import serve_desk
from reviewapp.review.models import Draw
from reviewapp.review.studies.services import close_study
from tests.access.table import TABLE, all_routes
from tests.pipeline import judge, make_extract, make_ranking, make_study, make_worklist, simulated
from tests.review.conftest import ALL_SITES

pytestmark = pytest.mark.database

OPEN_TO_A_BLINDED_ANALYST = {
    "extracts:extract",
    "extracts:source",
    "extracts:api-extract",
    "dashboard:quality-drift",
    "dashboard:api-drift",
    "rankings:api-detectors",
    "review:extract-studies",
    "review:study",
    "review:api-studies",
    "review:api-study",
    "review:api-progress",
}
RANDOM = re.compile(r'[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[A-Za-z0-9]{64}\b|"at":"[^"]+"|\d?\d:\d\d')


def all_that_is_received(client, study, answers):
    """Review the whole study through the API and the pages, with random ids and times blanked out."""
    base, received = f"/reviews/{study.public_id}/", []

    def keep(response):
        headers = sorted(set(response.headers) - {"Expires", "Content-Length"})
        received.append((response.status_code, headers, RANDOM.sub("", response.text)))
        return response

    while item := keep(client.post(f"/api{base}next/")).json()["item"]:
        url = f"{base}items/{item['id']}/"
        for path in (base, url, f"/api{url}", f"{url}alike/", f"/api{url}alike/"):
            keep(client.get(path))
        for verdict in ({"answer": "wrong"}, {"answer": answers[len(received) % len(answers)]}):
            keep(client.put(f"/api{url}verdict/", verdict, content_type="application/json"))
    for path in (f"{base}verdicts/", f"/api{base}verdicts/?ordering=score&sample=1", "/reviews/", "/api/reviews/"):
        keep(client.get(path))
    return received


def test_with_samples_and_scores_swapped_reviewers_receive_the_same(
    admin, analyst, expert, colleague, adjudicator, pages_of
):
    extract = make_extract(admin, simulated()[0].head(8))
    team = {"overlap_share": 0.5, "adjudicators": [adjudicator]}
    designs = [("fpof", {"top_size": 8, "random_size": 2}), ("conflict", {"top_size": 3, "random_size": 8})]
    transcripts, memberships = [], []
    for detector, sizes in designs:
        study = make_study(analyst, extract, [make_ranking(analyst, extract, detector)], **sizes, **team)
        memberships.append(
            list(Draw.objects.filter(sample=study.samples.first()).order_by("position").values_list("row"))
        )
        people = [(expert, ["plausible", "unsure"]), (colleague, ["implausible"]), (adjudicator, ["plausible"])]
        transcripts.append([all_that_is_received(pages_of(person), study, answers) for person, answers in people])
        close_study(actor=analyst, study=study)
    assert memberships[0][:3] != memberships[1]
    assert transcripts[0] == transcripts[1]
    assert all(len(received) > 10 for received in transcripts[0])


def test_the_order_of_review_does_not_follow_the_samples(analyst, extract, expert):
    study = make_study(analyst, extract, top_size=30, random_size=30)
    top = {draw.item_id for draw in study.samples.first().draws.all()}
    first_half = judge(expert, study, count=28)
    assert 8 <= sum(item.pk in top for item in first_half) <= 22


def test_an_experts_answer_holds_only_the_allowed_keys(study, expert, api_of):
    desk = api_of(expert).post(f"/api/reviews/{study.public_id}/next/").json()
    of_worklists = {"hints", "partner", "earlier_query", "is_of_earlier_delivery", "lapsed"}
    assert set(desk) == {"state", "item", "previous", "judged", "left", "recent_yield", "successor"}
    assert set(desk["item"]) == {"id", "site", "fields", "verdict", "bulk", "disputed", *of_worklists}
    assert not any([desk["recent_yield"], desk["successor"], *map(desk["item"].get, of_worklists)])
    assert "record_id" not in {field["name"] for field in desk["item"]["fields"]}


def test_an_open_study_pauses_the_sources_worklist_for_its_reviewers(analyst, extract, expert, pages_of):
    worklist = make_worklist(analyst, extract)
    [seen] = judge(expert, worklist, count=1)
    study, client = make_study(analyst, extract), pages_of(expert)
    paths = [f"/reviews/{worklist.public_id}/{rest}" for rest in ("", "verdicts/", f"items/{seen.public_id}/")]
    assert [client.get(path).status_code for path in paths] == [404] * 3
    assert "is paused for you" in client.get("/reviews/").text
    close_study(actor=analyst, study=study)
    assert [client.get(path).status_code for path in paths] == [200] * 3


@pytest.fixture
def everyone_in_one(make_user):
    return make_user("only-person", "admin", "analyst", "expert", sites=ALL_SITES)


def test_someone_who_reviews_their_own_study_is_locked_out_of_all_scores_until_it_closes(everyone_in_one, pages_of):
    person, client = everyone_in_one, pages_of(everyone_in_one)
    extract = make_extract(person)
    worklist = make_worklist(person, extract)
    study = make_study(person, extract, [worklist.ranking])
    ids = {
        "source_id": extract.source,
        "extract_id": extract,
        "ranking_id": worklist.ranking,
        "study_id": study,
        "worklist_id": worklist,
    }

    def reachable():
        paths = {
            name: reverse(name, kwargs={place: ids[place].public_id for place in places})
            for name, _, places in all_routes()
            if places and places.keys() <= ids.keys() and "analyst" in TABLE[name].get("GET", "")
        }
        return {name for name, path in paths.items() if client.get(path).status_code not in (403, 404)}

    before = reachable()
    assert client.get(f"/reviews/{study.public_id}/").status_code == 404
    client.post(f"/reviews/{study.public_id}/join/")
    assert reachable() == OPEN_TO_A_BLINDED_ANALYST < before
    page = client.get(f"/studies/{study.public_id}/").text
    assert "FindFPOF" not in page
    assert study.samples.get(ranking__isnull=False).draws.first().source_id not in page
    assert "ranking.started" not in client.get("/audit/").text.partition("<tbody")[2]
    assert study.reviewers.get().had_seen_scores
    client.post(f"/studies/{study.public_id}/close/")
    assert reachable() >= before


def test_an_expert_who_saw_no_scores_is_recorded_so(study):
    assert not study.reviewers.get().had_seen_scores


@pytest.mark.parametrize("imported", ["before", "during"])
def test_the_same_records_under_another_source_are_locked_too(admin, analyst, extract, expert, imported):
    def import_others():
        part = simulated()[0].sample(frac=0.5, random_state=0)
        return [make_extract(admin, table, name=f"{len(table)}.csv") for table in (part, simulated(200, seed=9)[0])]

    if imported == "before":
        same, unrelated = import_others()
    study = make_study(analyst, extract)
    if imported == "during":
        same, unrelated = import_others()
    assert len({extract.source, same.source, unrelated.source}) == 3
    assert [is_blinded(expert, other.source) for other in (same, unrelated)] == [True, False]
    close_study(actor=analyst, study=study)
    assert not is_blinded(expert, same.source)


def test_having_seen_the_same_records_scores_under_another_source_is_recorded(admin, analyst, extract, expert):
    serve_desk(expert, make_worklist(analyst, make_extract(admin, name="copy.csv")))
    assert make_study(analyst, extract).reviewers.get().had_seen_scores


@pytest.mark.parametrize(("size", "common"), [(50, 0), (50, 50), (5_000, 0), (5_000, 2_500), (20_000, 20_000)])
def test_the_share_of_common_items_is_estimated(size, common):
    keys = np.random.default_rng(1).integers(2**64, size=40_000, dtype=np.uint64)
    first, second = sketch(keys[:20_000]), sketch(keys[20_000 - common :][:size])
    assert shared(first, second) == pytest.approx(common / size, abs=0.15)
