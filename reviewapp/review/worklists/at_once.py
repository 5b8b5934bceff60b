"""Settles many of a worklist's items in one step."""

from collections.abc import Mapping

import pandas as pd

from reviewapp.review.models import Item, Outcome, Verdict, Worklist
from reviewapp.review.settling import SETTLED_FIELDS, settle
from reviewapp.review.worklists.pool import items_from


def settle_at_once(worklist: Worklist, pool: pd.DataFrame, verdicts: Mapping[str, Verdict]) -> list[Item]:
    """Save each unsaved verdict on the item with its fingerprint, unless that has one. Lock the review first."""
    copied = {item.fingerprint: item for item in worklist.items.filter(fingerprint__in=list(verdicts))}
    wanted = pool["fingerprint"].isin(verdicts.keys() - copied.keys())
    queued = [item for item in copied.values() if item.outcome == Outcome.UNJUDGED]
    fresh = items_from(pool[wanted], worklist)
    items = [*queued, *fresh]
    for item in items:
        verdict = verdicts[item.fingerprint]
        settle(item, [verdict], worklist.extract.kind)
        # One that is carried over keeps its age, so that it never overrules a newer verdict.
        item.settled_at = verdict.created_at
    Item.objects.bulk_create(fresh)
    Item.objects.bulk_update(queued, SETTLED_FIELDS)
    for item in items:
        verdict = verdicts[item.fingerprint]
        verdict.item, verdict.review, verdict.fingerprint = item, worklist, item.fingerprint
    Verdict.objects.bulk_create(verdicts[item.fingerprint] for item in items)
    worklist.assignments.filter(item__in=queued).update(done=True)
    return items
