"""A source's ranking and worklist follow its newest extract."""

import pytest

from reviewapp.extracts.services import delete_extract
from reviewapp.review.desk.queue import next_offer
from reviewapp.review.desk.verdicts import give_verdict
from reviewapp.review.selectors import running_worklists
from reviewapp.review.worklists import refill
from reviewapp.review.worklists.services import close_worklist, start_worklist
from tests.pipeline import judge, make_extract, make_ranking, simulated
from tests.working import run_jobs


@pytest.fixture
def january(admin):
    return make_extract(admin, simulated()[0][:200])


@pytest.fixture
def worklist(analyst, january):
    ranking = make_ranking(analyst, january, "fpof")
    started = start_worklist(actor=analyst, extract=january, ranking=ranking, instructions="Mind the stage.")
    run_jobs()
    started.refresh_from_db()
    return started


@pytest.fixture
def deliver(admin, january):
    return lambda: make_extract(admin, simulated()[0][200:], source=january.source, delivery="additions")


def test_the_worklist_moves_on_as_it_was_and_asks_no_cleared_record_again(worklist, deliver, expert):
    cleared = judge(expert, worklist, count=3)
    april = deliver()
    cleared += judge(expert, worklist, count=1)
    run_jobs()
    moved = running_worklists(april.source).get()
    assert (moved.extract, moved.is_open, len(cleared)) == (april, True, 4)
    assert (moved.ranking.detector, moved.ranking.item_count, moved.instructions) == ("fpof", 300, "Mind the stage.")
    asked = {item.source_ids[0] for item in moved.items.filter(assignments__done=False)}
    assert asked
    assert asked.isdisjoint(item.source_ids[0] for item in cleared)


def test_what_is_answered_while_the_next_worklist_opens_leaves_its_queue(worklist, deliver, expert, monkeypatch):
    april, cleared, allotment = deliver(), [], refill.Allotment

    def answer_meanwhile(verdicts):
        if not cleared:
            cleared.append((offer := next_offer(expert=expert, review=worklist)).item)
            give_verdict(expert=expert, offer=offer, answer="plausible")
        return allotment(verdicts)

    monkeypatch.setattr(refill, "Allotment", answer_meanwhile)
    run_jobs()
    queued = running_worklists(april.source).get().items.values_list("source_ids", flat=True)
    assert cleared[0].source_ids not in list(queued)


def test_a_worklist_on_an_older_extract_is_refused_while_the_newer_one_runs(
    worklist, january, deliver, analyst, api_of, pages_of
):
    april = deliver()
    run_jobs()
    response = api_of(analyst).post(f"/api/extracts/{january.public_id}/worklists/", {})
    assert (response.status_code, "Close it before" in response.text) == (409, True)
    assert "has moved on" in pages_of(analyst).post(f"/extracts/{january.public_id}/worklist/").text
    assert running_worklists(january.source).get().extract == april


def test_after_the_worklist_was_closed_a_delivery_is_only_ranked(worklist, deliver, analyst):
    close_worklist(actor=analyst, worklist=worklist)
    april = deliver()
    run_jobs()
    assert april.rankings.get().ready
    assert not running_worklists(april.source).exists()


def test_the_worklist_moves_back_when_the_newest_extract_is_deleted(worklist, january, deliver, admin):
    april = deliver()
    run_jobs()
    delete_extract(actor=admin, extract=april)
    run_jobs()
    moved = running_worklists(january.source).get()
    assert (moved.extract, moved.is_open) == (january, True)
