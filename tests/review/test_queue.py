import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewapp.accounts.services.people import change_person
from reviewapp.audit.models import AuditEntry
from reviewapp.review.desk.queue import next_offer, skip
from reviewapp.review.desk.serving import serve_desk
from reviewapp.review.desk.verdicts import give_verdict
from reviewapp.review.models import Review, Verdict
from reviewapp.review.studies.services import close_study
from reviewapp.web.errors import StateError
from tests.pipeline import judge, make_extract, make_study, simulated
from tests.review.conftest import ALL_SITES, item_url

pytestmark = pytest.mark.database


def let_leases_run_out(study):
    study.assignments.exclude(expert=None).update(lease_ends_at=timezone.now() - timedelta(seconds=1))


def test_an_expert_gets_only_their_own_sites(analyst, extract, make_user):
    expert = make_user("breast-expert", "expert", sites=["breast"])
    study = make_study(analyst, extract)
    assert set(judge(expert, study)) == set(study.items.filter(site__slug="breast"))
    assert 0 < study.verdicts.count() < study.items.count()


def test_an_expert_who_is_added_later_joins_the_open_study(study, make_user):
    assert len(judge(make_user("late", "expert", sites=ALL_SITES), study)) == 6


def test_asking_again_gives_the_same_item_and_a_colleague_another(study, expert, colleague):
    first, other, again = (next_offer(expert=person, review=study).item for person in (expert, colleague, expert))
    assert first == again != other


@pytest.mark.django_db(transaction=True)
def test_experts_who_work_at_once_judge_each_item_exactly_once(analyst, extract, make_user):
    experts = [make_user(f"expert-{number}", "expert", sites=ALL_SITES) for number in range(4)]
    study = make_study(analyst, extract, [], random_size=40)

    def work(expert):
        try:
            return judge(expert, Review.objects.get(pk=study.pk))
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        judged = [item for items in pool.map(work, experts) for item in items]
    assert len(judged) == len(set(judged)) == study.verdicts.count() == 40


def test_an_item_left_open_is_offered_again_and_the_late_answer_is_kept(study, expert, colleague):
    left_open = next_offer(expert=expert, review=study)
    let_leases_run_out(study)
    taken_over = next_offer(expert=colleague, review=study)
    assert taken_over.item == left_open.item
    give_verdict(expert=colleague, offer=taken_over, answer="plausible")
    give_verdict(expert=expert, offer=left_open, answer="implausible")
    assert left_open.item.verdicts.filter(current=True).count() == 2
    assert left_open.item.outcome == "unsure"


def test_a_late_answer_completes_the_item_for_everyone(study, expert, colleague):
    left_open = next_offer(expert=expert, review=study)
    let_leases_run_out(study)
    next_offer(expert=colleague, review=study)
    give_verdict(expert=expert, offer=left_open, answer="plausible")
    assert left_open.item not in judge(colleague, study)


def test_while_a_colleague_holds_the_last_item_the_study_is_held_not_finished(study, expert, colleague):
    last = next_offer(expert=colleague, review=study)
    judge(expert, study)
    assert serve_desk(expert, study).state == "held"
    give_verdict(expert=colleague, offer=last, answer="plausible")
    assert serve_desk(expert, study).state == "finished"


def test_a_skipped_item_returns_after_the_others(study, expert):
    skipped = next_offer(expert=expert, review=study)
    skip(expert=expert, offer=skipped)
    items = judge(expert, study)
    assert (len(items), items[-1]) == (6, skipped.item)


def test_a_request_sent_again_gives_one_verdict_and_leaves_the_next_item(study, expert, api_of):
    client, url = api_of(expert), item_url(study, serve_desk(expert, study).item.id) + "verdict/"
    first, second = (client.put(url, {"answer": "implausible", "fields": ["sex"]}).json() for _ in range(2))
    assert first == second
    assert (first["judged"], first["left"], first["item"]["verdict"]) == (1, 5, None)
    assert Verdict.objects.count() == 1


def test_going_back_and_changing_an_answer_adds_a_revision(study, expert, api_of):
    first, second = judge(expert, study, count=2)
    client = api_of(expert)
    assert serve_desk(expert, study).previous == second.public_id
    assert client.get(item_url(study, second.public_id)).json()["previous"] == str(first.public_id)
    client.put(item_url(study, first.public_id) + "verdict/", {"answer": "implausible"})
    first.refresh_from_db()
    revisions = first.verdicts.order_by("revision").values_list("answer", "current")
    assert list(revisions) == [("plausible", False), ("implausible", True)]
    assert (first.outcome, serve_desk(expert, study).judged) == ("finding", 2)


def test_a_deactivated_expert_keeps_their_verdicts_and_gives_back_their_item(admin, study, expert, colleague):
    judge(expert, study, count=2)
    held = next_offer(expert=expert, review=study).item
    change_person(actor=admin, person=expert, is_active=False)
    assert held in judge(colleague, study)
    assert study.verdicts.filter(expert=expert).count() == 2


def test_a_closed_study_takes_no_verdict_and_no_change(analyst, study, expert):
    [judged] = judge(expert, study, count=1)
    held = next_offer(expert=expert, review=study)
    close_study(actor=analyst, study=study)
    for offer in (held, judged.offers.get()):
        with pytest.raises(StateError, match="closed"):
            give_verdict(expert=expert, offer=offer, answer="implausible")
    assert serve_desk(expert, study).state == "closed"


def test_anothers_item_is_not_found(study, expert, colleague, api_of, pages_of):
    [item] = judge(colleague, study, count=1)
    url = item_url(study, item.public_id)
    assert api_of(expert).get(url).status_code == 404
    assert api_of(expert).put(url + "verdict/", {"answer": "unsure"}).status_code == 404
    assert pages_of(expert).get(url.removeprefix("/api")).status_code == 404
    assert api_of(expert).get(f"/api/reviews/{study.public_id}/verdicts/").json()["results"] == []


def test_a_note_comes_back_exactly_or_is_refused(study, expert, api_of):
    client, url = api_of(expert), item_url(study, serve_desk(expert, study).item.id)
    note = ' a, "b"\r\n=1+1 😀 '
    client.put(url + "verdict/", {"answer": "unsure", "note": note})
    assert client.get(url).json()["item"]["verdict"]["note"] == note
    for refused in ("\ud83d", "a\x00b", "x" * 4001):
        body = json.dumps({"answer": "unsure", "note": refused})
        assert client.put(url + "verdict/", body, content_type="application/json").status_code == 400


@pytest.mark.parametrize(
    "verdict",
    [
        {"answer": "maybe"},
        {"answer": "unsure", "fields": ["record_id"]},
        {"answer": "unsure", "details": {"date": "x"}},
    ],
)
def test_an_answer_or_field_that_the_item_lacks_is_refused(study, expert, api_of, verdict):
    assert (
        api_of(expert).put(item_url(study, serve_desk(expert, study).item.id) + "verdict/", verdict).status_code == 400
    )
    assert not Verdict.objects.exists()


def test_the_page_shows_raw_values_as_text_and_a_zero_too(admin, analyst, expert, pages_of):
    records = simulated()[0].head(30).assign(age_at_diagnosis=range(40, 70), nodes="0", remark="<b>x</b>")
    study = make_study(analyst, make_extract(admin, records), [], random_size=1)
    page = pages_of(expert).get(f"/reviews/{study.public_id}/").text
    item = study.items.get()
    assert f"<strong>{40 + item.row}</strong>" in page
    assert "<strong>0</strong>" in page
    assert "&lt;b&gt;x&lt;/b&gt;" in page


def test_views_and_verdicts_are_audited_without_values_or_notes(study, expert, pages_of):
    url = f"/reviews/{study.public_id}/items/{serve_desk(expert, study).item.id}/"
    pages_of(expert).post(url, {"answer": "implausible", "note": "private"})
    entries = AuditEntry.objects.filter(actor_name="expert", source_id__isnull=False).order_by("pk")
    assert [entry.action for entry in entries] == ["item.viewed", "verdict.given", "item.viewed"]
    assert "private" not in str(list(entries.values()))


def test_a_verdict_takes_the_same_few_queries_in_a_large_study(analyst, extract, expert, api_of):
    def queries(size):
        study = make_study(analyst, extract, [], random_size=size)
        url = item_url(study, serve_desk(expert, study).item.id) + "verdict/"
        with CaptureQueriesContext(connection) as captured:
            api_of(expert).put(url, {"answer": "plausible"})
        return len(captured)

    assert queries(5) == queries(300) <= 19


def test_a_verdict_whose_audit_row_fails_is_not_stored_and_can_be_given_again(study, expert, monkeypatch):
    offer = next_offer(expert=expert, review=study)
    with monkeypatch.context() as broken:
        broken.setattr("reviewapp.audit.services.insert", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            give_verdict(expert=expert, offer=offer, answer="implausible")
    assert not Verdict.objects.exists()
    assert not study.items.exclude(outcome="").exists()
    assert judge(expert, study, count=1) == [offer.item]


@pytest.mark.parametrize(("answer", "kept"), [("plausible", []), ("unsure", ["sex"]), ("implausible", ["sex"])])
def test_an_answer_that_clears_the_item_keeps_no_marks(study, expert, api_of, answer, kept):
    url = item_url(study, next_offer(expert=expert, review=study).item.public_id) + "verdict/"
    for _ in range(2):
        api_of(expert).put(url, {"answer": answer, "fields": ["sex"]})
    assert Verdict.objects.get().fields == kept
