"""What a worklist has yielded, so that a team knows when to stop."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count

from reviewapp.extracts.index import StoredIndex
from reviewapp.review.desk.conditions import VERDICT_IS_FIRST_ANSWER
from reviewapp.review.models import Outcome, Review, Verdict
from reviewapp.review.standing.verdicts import StandingVerdicts
from reviewapp.web.sql import select

RECENT = 50
BLOCKS_SHOWN = 20

_ONE_BY_ONE = f"""
    review_verdict verdict JOIN review_item item ON item.id = verdict.item_id
    WHERE verdict.review_id = %(review)s AND verdict.expert_id IS NOT NULL AND {VERDICT_IS_FIRST_ANSWER}
"""
"""Verdicts given in bulk cost no time of their own, and would flatter the yield."""


@dataclass(frozen=True)
class Yield:
    findings: int
    verdicts: int

    @property
    def share(self) -> float | None:
        return self.findings / self.verdicts if self.verdicts else None


def recent_yield(worklist: Review) -> Yield:
    return _yield(_latest_outcomes(worklist, RECENT))


def yield_by_block(worklist: Review) -> list[tuple[int, int, Yield]]:
    """The first and last verdict's number and the yield of each run of verdicts, the latest first."""
    [(total,)] = select(f"SELECT COUNT(*) FROM {_ONE_BY_ONE}", review=worklist)
    latest = _latest_outcomes(worklist, RECENT * BLOCKS_SHOWN)
    firsts = range(1, total + 1, RECENT)[::-1][:BLOCKS_SHOWN]
    spans = [(first, min(first + RECENT - 1, total)) for first in firsts]
    return [(first, last, _yield(latest[total - last : total - first + 1])) for first, last in spans]


def outcome_counts(worklist: Review) -> dict[str, int]:
    """Of the extract's records, by the verdicts that stand on them, as on the pages about findings."""
    counts = Counter(verdict.outcome for verdict in StandingVerdicts(StoredIndex(worklist.extract)).current.values())
    return {outcome: counts[outcome] for outcome in (Outcome.FINDING, Outcome.CLEAR, Outcome.UNSURE)}


def origin_counts(worklist: Review) -> list[tuple[str, int]]:
    counts = worklist.verdicts.filter(current=True).values_list("origin").annotate(Count("pk")).order_by("origin")
    return [(str(Verdict.Origin(origin).label), count) for origin, count in counts]


def _latest_outcomes(worklist: Review, most: int) -> list[str]:
    sql = f"SELECT item.outcome FROM {_ONE_BY_ONE} ORDER BY verdict.id DESC LIMIT %(most)s"
    return [outcome for (outcome,) in select(sql, review=worklist, most=most)]


def _yield(outcomes: list[str]) -> Yield:
    return Yield(outcomes.count(Outcome.FINDING), len(outcomes))
