from importlib import import_module

import pytest
from django.apps import apps

from reviewapp.accounts.models import Site
from reviewapp.review.desk.queue import next_offer
from reviewapp.review.desk.serving import serve_desk
from reviewapp.review.desk.verdicts import give_verdict
from reviewapp.review.models import Assignment
from reviewapp.review.studies.progress import progress_of
from reviewapp.review.studies.services import close_study
from reviewapp.review.studies.team import reassign, set_reviewer, waive_verdicts
from reviewapp.web.errors import StateError
from tests.pipeline import judge, make_study, make_worklist
from tests.review.conftest import item_url

pytestmark = pytest.mark.database


@pytest.fixture
def doubled(analyst, extract, expert, colleague, adjudicator):
    return make_study(analyst, extract, [], random_size=4, overlap_share=1, adjudicators=[adjudicator])


def outcomes(study):
    return sorted(study.items.values_list("outcome", flat=True))


def test_a_share_of_items_goes_to_several_experts_and_never_twice_to_one(analyst, extract, expert, colleague):
    study = make_study(analyst, extract, [], random_size=100, overlap_share=0.3)
    assert len(set(judge(expert, study))) == study.verdicts.count() == 100
    assert 15 < len(judge(colleague, study)) < 45


def test_a_unanimous_answer_counts_and_needs_no_adjudicator(doubled, expert, colleague, adjudicator):
    for person in (expert, colleague):
        judge(person, doubled, "implausible")
    assert outcomes(doubled) == ["finding"] * 4
    assert judge(adjudicator, doubled) == []


def test_disagreements_and_unsure_answers_are_unsure_until_the_adjudicator_settles_them(
    doubled, expert, colleague, adjudicator
):
    answers = iter(["implausible", "unsure", "plausible", "plausible"])
    judge(expert, doubled, lambda item: next(answers), note="see the grade")
    judge(colleague, doubled, "plausible")
    assert outcomes(doubled) == ["clear", "clear", "unsure", "unsure"]
    disputed = serve_desk(adjudicator, doubled).item.disputed
    assert [(said.answer, said.note) for said in disputed] == [("implausible", "see the grade"), ("plausible", "")]
    assert len(judge(adjudicator, doubled, "implausible")) == 2
    assert outcomes(doubled) == ["clear", "clear", "finding", "finding"]


def test_a_second_expert_does_not_see_the_first_ones_answer(doubled, expert, colleague):
    judge(expert, doubled, "unsure", note="hmm")
    item = serve_desk(colleague, doubled).item
    assert (item.verdict, item.disputed) == (None, [])


def test_a_dispute_ends_when_an_expert_comes_round(doubled, expert, colleague, adjudicator):
    [item] = judge(expert, doubled, "implausible", count=1)
    judge(colleague, doubled, "plausible")
    assert progress_of(doubled).to_adjudicate == 1
    give_verdict(expert=expert, offer=item.offers.get(expert=expert), answer="plausible")
    assert next_offer(expert=adjudicator, review=doubled) is None


def test_nobody_settles_their_own_answer(analyst, study, expert, colleague):
    own = judge(expert, study, "unsure", count=2)
    others = judge(colleague, study, "unsure")
    set_reviewer(actor=analyst, study=study, person=expert, adjudicates=True)
    assert judge(expert, study) == others
    assert set(study.items.filter(outcome="unsure")) == set(own)


def test_reassigned_items_go_to_that_expert_alone_whatever_their_sites(analyst, extract, expert, make_user):
    study = make_study(analyst, extract, [], random_size=6, sites=["breast"])
    helper, breast = make_user("prostate-expert", "expert", sites=["prostate"]), Site.objects.get(slug="breast")
    assert reassign(actor=analyst, study=study, site=breast, to=helper, count=4) == 4
    assert len(judge(expert, study)) == 2
    assert len(judge(helper, study, count=1)) == 1
    assert reassign(actor=analyst, study=study, site=breast, to=None) == 3
    assert len(judge(expert, study)) == 3


def test_progress_gives_the_time_left_at_the_studys_own_pace(analyst, extract, expert):
    study = make_study(analyst, extract, [], random_size=10, sites=["breast"], overlap_share=1)
    judge(expert, study, count=4)
    study.verdicts.update(seconds=30)
    progress = progress_of(study)
    assert (progress.done, progress.wanted, progress.minutes_left) == (4, 20, 8)
    assert progress.sites[0].lacks_second_expert
    assert (progress.experts[0].verdicts, progress.experts[0].seconds_each) == (4, 30)


def test_experts_can_read_the_instructions(analyst, study, expert, pages_of):
    pages_of(analyst).post(f"/studies/{study.public_id}/instructions/", {"instructions": "Rare <is> right."})
    assert "Rare &lt;is&gt; right." in pages_of(expert).get(f"/reviews/{study.public_id}/").text


def test_an_overlap_for_more_experts_than_a_site_has_is_warned_of(
    analyst, extract, expert, colleague, make_user, pages_of, api_of
):
    study = make_study(analyst, extract, [], random_size=4, sites=["breast"], overlap_share=1, overlap_experts=3)

    def site():
        return api_of(analyst).get(f"/api/studies/{study.public_id}/progress/").json()["sites"][0]

    assert (site()["lacks_second_expert"], site()["stuck_verdicts"]) == (True, 4)
    judge(expert, study)
    judge(colleague, study, count=2)
    assert "Verdicts that nobody can give: 4." in pages_of(analyst).get(f"/studies/{study.public_id}/").text
    helper = make_user("prostate-expert", "expert", sites=["prostate"])
    reassign(actor=analyst, study=study, site=Site.objects.get(slug="breast"), to=helper)
    assert (site()["lacks_second_expert"], site()["stuck_verdicts"]) == (False, 0)


def test_a_study_is_finished_with_fewer_experts_than_its_overlap_wants(
    analyst, extract, expert, colleague, adjudicator, pages_of, api_of
):
    design = {"overlap_share": 1, "overlap_experts": 3, "adjudicators": [adjudicator]}
    study = make_study(analyst, extract, [], random_size=4, sites=["breast"], **design)
    judge(expert, study, "plausible")
    [early] = judge(colleague, study, "implausible", count=1)
    held = next_offer(expert=colleague, review=study)
    assert judge(adjudicator, study) == []

    page = pages_of(analyst).post(f"/studies/{study.public_id}/waive/", {"site": "breast"}, follow=True).text
    assert ("4 verdicts are no longer waited for." in page, "nobody can give" in page) == (True, False)
    again = api_of(analyst).post(f"/api/studies/{study.public_id}/waive/", {"site": "breast"}).json()
    assert (again["done"], again["wanted"], again["to_adjudicate"]) == (5, 8, 1)
    assert held.item.assignments.filter(expert=colleague, done=False).exists()

    later = judge(colleague, study, "implausible")
    assert set(judge(adjudicator, study)) == {early, *later}
    assert "The study is ready to close." in pages_of(analyst).get(f"/studies/{study.public_id}/").text


def test_waiving_leaves_every_item_one_verdict(analyst, extract, expert):
    study = make_study(analyst, extract, [], random_size=4, sites=["breast"], overlap_share=1, overlap_experts=3)
    expert.sites.clear()
    assert waive_verdicts(actor=analyst, study=study, site=Site.objects.get(slug="breast")) == 8
    assert sorted(study.assignments.values_list("item", flat=True)) == sorted(study.items.values_list("pk", flat=True))


def test_an_adjudicator_who_is_a_party_to_the_dispute_is_warned_of(analyst, extract, expert, colleague, pages_of):
    study = make_study(analyst, extract, [], random_size=3, sites=["breast"])
    judge(expert, study, "unsure", count=2)
    set_reviewer(actor=analyst, study=study, person=expert, adjudicates=True)
    assert "answered themselves: 2. Name another" in pages_of(analyst).get(f"/studies/{study.public_id}/").text
    set_reviewer(actor=analyst, study=study, person=colleague, adjudicates=True)
    [site] = progress_of(study).sites
    assert (site.lacks_adjudicator, site.lacks_expert) == (False, True)


def test_adjudication_waits_for_every_expert_of_the_item(doubled, expert, colleague, adjudicator):
    judge(expert, doubled, "unsure")
    assert (progress_of(doubled).to_adjudicate, next_offer(expert=adjudicator, review=doubled)) == (0, None)
    [item] = judge(colleague, doubled, "plausible", count=1)
    desk = serve_desk(adjudicator, doubled)
    assert (desk.item.id, len(desk.item.disputed), desk.left) == (item.public_id, 2, 1)


def test_the_upgrade_withdraws_a_dispute_that_began_before_all_had_answered(doubled, expert, colleague, adjudicator):
    ripe, early = judge(expert, doubled, "unsure", count=2)
    judge(colleague, doubled, count=1)
    early.assignments.create(review=doubled, site=early.site, round=Assignment.ADJUDICATION, position=-1)
    early.offers.create(expert=adjudicator, adjudicating=True)
    import_module("reviewapp.review.migrations.0002_withdraw_early_disputes").withdraw_early_disputes(apps, None)
    assert not early.offers.filter(expert=adjudicator).exists()
    assert judge(adjudicator, doubled) == [ripe]
    judge(colleague, doubled)
    assert judge(adjudicator, doubled) == [early]


def test_an_adjudicator_is_told_when_the_experts_have_come_to_agree(
    doubled, expert, colleague, adjudicator, pages_of, api_of
):
    [item] = judge(expert, doubled, "implausible", count=1)
    judge(colleague, doubled, "plausible", count=1)
    url, pages = item_url(doubled, serve_desk(adjudicator, doubled).item.id), pages_of(adjudicator)
    give_verdict(expert=expert, offer=item.offers.get(expert=expert), answer="plausible")
    for refusal in (
        pages.post(url.removeprefix("/api"), {"answer": "implausible"}),
        api_of(adjudicator).put(url + "verdict/", {"answer": "implausible"}),
    ):
        assert (refusal.status_code, "have come to agree" in refusal.text) == (409, True)
    assert "needs no adjudication" in pages.get(url.removeprefix("/api")).text
    assert outcomes(doubled)[-1] == "clear"

    give_verdict(expert=expert, offer=item.offers.get(expert=expert), answer="unsure")
    for answer, outcome in (("plausible", "clear"), ("implausible", "finding")):
        assert api_of(adjudicator).put(url + "verdict/", {"answer": answer}).status_code == 200
        assert outcomes(doubled)[-1] == outcome


def test_a_former_adjudicator_settles_nothing_from_an_older_tab(analyst, doubled, expert, colleague, adjudicator):
    for person in (expert, colleague):
        judge(person, doubled, "unsure", count=1)
    offer = next_offer(expert=adjudicator, review=doubled)
    set_reviewer(actor=analyst, study=doubled, person=adjudicator, adjudicates=False)
    with pytest.raises(StateError, match="no longer an adjudicator"):
        give_verdict(expert=adjudicator, offer=offer, answer="plausible")


def test_the_upgrade_marks_who_had_seen_scores_before_a_study_and_not_after_it(analyst, extract, expert, colleague):
    worklist = make_worklist(analyst, extract)
    serve_desk(expert, worklist)
    study = make_study(analyst, extract, [], random_size=4)
    judge(expert, study)
    close_study(actor=analyst, study=study)
    serve_desk(colleague, worklist)
    study.reviewers.update(had_seen_scores=False)

    import_module("reviewapp.review.migrations.0014_reviewers_who_saw_scores").mark_reviewers(apps, None)

    assert dict(study.reviewers.values_list("user", "had_seen_scores")) == {expert.pk: True, colleague.pk: False}
