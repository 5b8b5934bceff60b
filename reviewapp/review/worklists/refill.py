"""Keeps a worklist's queue stocked with what, by the verdicts so far, is most worth asking."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd
from django.db.models import Count, QuerySet
from django.utils import timezone

from reviewapp.accounts.models import Site
from reviewapp.jobs.running import Run
from reviewapp.review.locking import lock, lock_all
from reviewapp.review.models import Assignment, Item, Outcome, Review, Worklist
from reviewapp.review.standing.entering import ItemRecords
from reviewapp.review.worklists.answered import Answered
from reviewapp.review.worklists.learner import current_learner
from reviewapp.review.worklists.pairs import pair_items, save_pairs, with_pairs
from reviewapp.review.worklists.pool import items_from, read_pool

STOCK = 30
STOCK_PER_EXPERT = 10
"""A site's queue holds enough items that nobody reaches its end while the next refill runs."""


def refill(run: Run, worklist: Worklist) -> None:
    pool = read_pool(worklist)
    answered = Answered(worklist, pool)
    priorities = current_learner(run, worklist).priorities(answered.labels())
    pool = pool[~pool["position"].isin(answered.rows.keys())]
    candidates = pool.iloc[np.lexsort([-priorities[pool["position"]], ~pool["position"].isin(answered.reopened)])]
    candidates = with_pairs(worklist, candidates, answered.verdicts.on_pairs)
    records, stock = ItemRecords(worklist), _stock(worklist, candidates)[0]
    pair_items(stock, worklist, records)
    records.read(stock["fingerprint"])
    with run.finishing():
        replaced = [] if worklist.is_open else lock_all(_earlier(worklist))
        lock(worklist)
        if worklist.is_closed:
            return
        if not worklist.is_open:
            _open(worklist, replaced)
        _restock(worklist, candidates, records)


def close(worklist: Review) -> None:
    lock(worklist)
    if not worklist.is_closed:
        worklist.state, worklist.closed_at = Review.State.CLOSED, timezone.now()
        worklist.save(update_fields=["state", "closed_at"])
        worklist.items.filter(outcome=Outcome.UNJUDGED, offers=None, lead=None).delete()
        worklist.assignments.filter(done=False).delete()


def _earlier(worklist: Worklist) -> QuerySet[Worklist]:
    """The worklists that this one replaces. Those still being prepared count, or the slowest would win."""
    others = Worklist.objects.filter(extract__source=worklist.extract.source).exclude(state=Review.State.CLOSED)
    return others.filter(pk__lt=worklist.pk)


def _open(worklist: Worklist, replaced: list[Worklist]) -> None:
    for earlier in replaced:
        close(earlier)
    worklist.state = Review.State.OPEN
    worklist.save(update_fields=["state"])


def _stock(worklist: Worklist, candidates: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The candidates that no expert has seen in this worklist: those for the queue, and the rest."""
    taken = worklist.items.filter(reopened=False).exclude(outcome=Outcome.UNJUDGED, offers=None)
    candidates = candidates[~candidates["fingerprint"].isin(set(taken.values_list("fingerprint", flat=True)))]
    experts = dict(Site.objects.values_list("slug").annotate(Count("experts")))
    room = STOCK + STOCK_PER_EXPERT * candidates["site"].map(experts).astype(int)
    stocked = candidates.groupby("site").cumcount() < room
    return candidates[stocked], candidates[~stocked]


def _restock(worklist: Worklist, candidates: pd.DataFrame, records: ItemRecords) -> None:
    """Items that an expert has seen stay, at the front; all others give way to the new order."""
    stock, rest = _stock(worklist, candidates)
    unseen = worklist.items.filter(outcome=Outcome.UNJUDGED, offers=None, lead=None)
    unseen.exclude(fingerprint__in=stock["fingerprint"].tolist()).only("pk").delete()
    kept = {item.fingerprint: item for item in unseen.only("fingerprint", "site", "review")}
    worklist.assignments.filter(item__in=kept.values()).delete()
    worklist.assignments.filter(done=False).update(position=0)
    lacking = stock[~stock["fingerprint"].isin(kept)]
    records.save(fresh := items_from(lacking[lacking.index >= 0], worklist))
    fresh += save_pairs(lacking, worklist, records)
    items = kept | {item.fingerprint: item for item in fresh}
    Assignment.objects.bulk_create(
        Assignment(item=items[key], review=worklist, site_id=items[key].site_id, position=position)
        for position, key in enumerate(stock["fingerprint"], 1)
    )
    _count_alike(worklist, pd.concat([stock, rest]))
    worklist.unqueued = rest["site"].value_counts().to_dict()
    worklist.save(update_fields=["unqueued"])


def _count_alike(worklist: Worklist, unseen: pd.DataFrame) -> None:
    """Note on each waiting item how many with its suspect values are unseen, or were seen in this worklist."""
    waiting = list(worklist.items.filter(outcome=Outcome.UNJUDGED, reopened=False, alike__gt=0).only("pattern"))
    patterns = {item.pattern for item in waiting}
    seen = worklist.items.filter(pattern__in=patterns, reopened=False).exclude(outcome=Outcome.UNJUDGED, offers=None)
    counts = defaultdict[int, Counter[str]](Counter)
    for (pattern, site), count in unseen[unseen["pattern"].isin(patterns)].groupby(["pattern", "site"]).size().items():
        counts[pattern][site] += count
    for pattern, site in seen.values_list("pattern", "site__slug"):
        counts[pattern][site] += 1
    for item in waiting:
        item.unasked_alike = counts[item.pattern]
    Item.objects.bulk_update(waiting, ["unasked_alike"])
