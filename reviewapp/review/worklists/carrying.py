"""Brings earlier verdicts into a worklist, so that nobody clears the same rare case twice."""

from itertools import islice

import pandas as pd

from reviewapp.jobs.running import Run
from reviewapp.review.judged import deciding_verdicts, marked_fields, with_verdicts
from reviewapp.review.locking import lock
from reviewapp.review.models import Item, Outcome, Verdict, Worklist
from reviewapp.review.worklists.at_once import settle_at_once
from reviewapp.review.worklists.pool import judged_in_pool, source_ids_of

CARRIED_AT_ONCE = 500


def carry_over(run: Run, worklist: Worklist, pool: pd.DataFrame) -> None:
    """A decided verdict carries over to the record with the same values and, where records have one, the same id."""
    earlier = iter(_unchanged(worklist, pool))
    while batch := list(islice(earlier, CARRIED_AT_ONCE)):
        verdicts = {item.fingerprint: _carried(item) for item in with_verdicts(Item.objects.filter(pk__in=batch))}
        with run.writing():
            lock(worklist)
            settle_at_once(worklist, pool, verdicts)


def _unchanged(worklist: Worklist, pool: pd.DataFrame) -> list[int]:
    settled_here = worklist.items.exclude(outcome=Outcome.UNJUDGED).values("fingerprint")
    parts = [judged.exclude(fingerprint__in=settled_here) for judged in judged_in_pool(worklist, pool)]
    elsewhere = [item for part in parts for item in part.values_list("pk", "fingerprint", "source_ids", "outcome")]
    present = pool[pool["fingerprint"].isin({fingerprint for _, fingerprint, _, _ in elsewhere})]
    ids = dict(zip(present["fingerprint"], map(set, source_ids_of(present, worklist)), strict=True))
    has_ids = worklist.extract.kind.has_ids(worklist.settings)
    latest = {
        fingerprint: (pk, outcome)
        for pk, fingerprint, source_ids, outcome in elsewhere
        if fingerprint in ids and not (has_ids and ids[fingerprint].isdisjoint(source_ids))
    }
    return [pk for pk, outcome in latest.values() if outcome != Outcome.UNSURE]


def _carried(item: Item) -> Verdict:
    verdicts = deciding_verdicts(item)
    simulated = any(verdict.origin == Verdict.Origin.SIMULATED for verdict in verdicts)
    return Verdict(
        answer=item.answer,
        fields=marked_fields(item),
        details=verdicts[-1].details,
        note="\n".join(dict.fromkeys(verdict.note for verdict in verdicts if verdict.note)),
        origin=Verdict.Origin.SIMULATED if simulated else Verdict.Origin.CARRIED_OVER,
        created_at=item.settled_at or verdicts[-1].created_at,
    )
