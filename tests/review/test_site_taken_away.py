"""An expert who loses a site loses its records."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection

from reviewapp.accounts.models import Site
from reviewapp.accounts.services.people import change_person
from reviewapp.review.desk.queue import next_offer, skip
from reviewapp.review.desk.serving import serve_desk
from reviewapp.review.desk.verdicts import give_verdict
from reviewapp.review.studies.team import reassign
from tests.pipeline import judge, make_study, make_worklist
from tests.review.conftest import item_url
from tests.running import wait_until

pytestmark = pytest.mark.database


def take_away(admin, expert, site):
    change_person(actor=admin, person=expert, sites=list(expert.sites.exclude(pk=site.pk)))


@pytest.mark.parametrize("make_review", [make_study, make_worklist])
def test_no_page_or_endpoint_opens_or_changes_its_records(
    make_review, admin, analyst, extract, expert, pages_of, api_of
):
    review = make_review(analyst, extract)
    judged = judge(expert, review, count=8)
    held = next_offer(expert=expert, review=review).item
    lost = [item for item in judged if item.site == held.site]
    kept = [str(item.public_id) for item in reversed(judged) if item not in lost]
    take_away(admin, expert, held.site)

    pages, api, verdict = pages_of(expert), api_of(expert), {"answer": "implausible", "keys": []}
    for item in (lost[0], held):
        url = item_url(review, item.public_id)
        page = url.removeprefix("/api")
        responses = [
            *(pages.get(page), pages.post(page, verdict), pages.post(page, {"skip": 1})),
            *(pages.get(page + "alike/"), pages.post(page + "alike/", verdict)),
            *(api.get(url), api.put(url + "verdict/", verdict), api.post(url + "skip/")),
            *(api.get(url + "alike/"), api.post(url + "alike/", verdict)),
        ]
        assert {response.status_code for response in responses} == {404}
    assert [past["item"] for past in api.get(f"/api/reviews/{review.public_id}/verdicts/").json()["results"]] == kept
    assert str(lost[0].public_id) not in pages.get(f"/reviews/{review.public_id}/verdicts/").text
    assert list(review.verdicts.values_list("answer", "current")) == [("plausible", True)] * 8
    assert held.assignments.get().expert is None

    back, desk = [], api.post(f"/api/reviews/{review.public_id}/next/").json()
    assert desk["item"]["site"] != str(held.site)
    while desk["previous"]:
        back.append(desk["previous"])
        desk = api.get(item_url(review, desk["previous"])).json()
    assert back == kept

    expert.sites.add(held.site)
    assert api.get(item_url(review, lost[0].public_id)).status_code == 200


@pytest.mark.parametrize(
    "remove",
    [
        lambda expert, site: expert.sites.remove(site),
        lambda expert, site: expert.sites.clear(),
        lambda expert, site: site.experts.remove(expert),
        lambda expert, site: site.experts.clear(),
    ],
)
def test_items_that_were_reassigned_go_with_their_site(remove, analyst, extract, expert, api_of):
    study, breast = make_study(analyst, extract, [], random_size=3, sites=["breast"]), Site.objects.get(slug="breast")
    reassign(actor=analyst, study=study, site=breast, to=expert)
    [judged] = judge(expert, study, count=1)
    next_offer(expert=expert, review=study)
    remove(expert, breast)
    assert api_of(expert).get(item_url(study, judged.public_id)).status_code == 404
    assert serve_desk(expert, study).state == "finished"
    assert set(study.assignments.filter(done=False).values_list("expert", "reserved_for")) == {(None, None)}


def test_an_item_reassigned_from_another_site_stays_open(admin, analyst, extract, make_user, api_of):
    study = make_study(analyst, extract, [], random_size=2, sites=["breast"], overlap_share=1)
    helper = make_user("helper", "expert", sites=["prostate", "other"])
    reassign(actor=analyst, study=study, site=Site.objects.get(slug="breast"), to=helper)
    offer = next_offer(expert=helper, review=study)
    skip(expert=helper, offer=offer)
    give_verdict(expert=helper, offer=offer, answer="plausible")
    take_away(admin, helper, Site.objects.get(slug="other"))
    assert api_of(helper).get(item_url(study, offer.item.public_id)).status_code == 200


@pytest.mark.django_db(transaction=True)
def test_a_site_can_be_taken_from_an_expert_who_is_reviewing(admin, analyst, extract, expert, api_of):
    study, breast = make_study(analyst, extract, [], random_size=60, sites=["breast"]), Site.objects.get(slug="breast")

    def review():
        with closing(connection):
            api = api_of(expert)
            while item := api.post(f"/api/reviews/{study.public_id}/next/").json()["item"]:
                assert api.put(item_url(study, item["id"]) + "verdict/", {"answer": "plausible"}).status_code < 500

    with ThreadPoolExecutor(1) as pool:
        reviewing = pool.submit(review)
        wait_until(study.verdicts.exists)
        take_away(admin, expert, breast)
        reviewing.result()
    assert not study.assignments.filter(done=False, expert=expert).exists()
