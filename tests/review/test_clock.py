"""The clock is set back an hour while experts work."""

from datetime import timedelta

import pytest
from django.utils import timezone

from reviewapp.jobs.registry import CHORES
from reviewapp.review.desk.queue import LEASE, SKIPPED_FOR, next_offer, shorten_leases, skip
from reviewapp.review.desk.verdicts import give_verdict
from reviewapp.review.studies.progress import progress_of
from tests.pipeline import judge

HOUR = timedelta(hours=1)


@pytest.fixture
def move_clock(monkeypatch):
    def move(by):
        monkeypatch.setattr(timezone, "now", lambda now=timezone.now: now() + by)

    return move


def test_no_time_taken_or_left_is_negative(study, expert, move_clock):
    judge(expert, study, count=1)
    study.verdicts.update(seconds=-3600)
    offer = next_offer(expert=expert, review=study)
    move_clock(-HOUR)
    assert give_verdict(expert=expert, offer=offer, answer="plausible").seconds is None
    progress = progress_of(study)
    assert progress.minutes_left == pytest.approx(4) == progress.experts[0].minutes_left


@pytest.mark.database
def test_leases_and_skips_last_no_longer_than_ever(study, expert, colleague, adjudicator, move_clock):
    skipped = next_offer(expert=expert, review=study)
    skip(expert=expert, offer=skipped)
    left_open = next_offer(expert=expert, review=study)
    move_clock(-HOUR)
    assert shorten_leases in CHORES
    shorten_leases()
    assert left_open.item.assignments.get().expert == expert
    move_clock(max(LEASE, SKIPPED_FOR) + timedelta(seconds=1))
    assert [next_offer(expert=person, review=study).item for person in (colleague, adjudicator)] == [
        skipped.item,
        left_open.item,
    ]
