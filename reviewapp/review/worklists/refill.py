"""Keeps a worklist's queue stocked with what, by the verdicts so far, is most worth asking."""

import numpy as np
import pandas as pd
from django.db.models import Count, QuerySet
from django.utils import timezone

from reviewapp.accounts.models import Site
from reviewapp.jobs.running import Run
from reviewapp.review.locking import lock, lock_all
from reviewapp.review.models import Assignment, Item, Outcome, Review, Verdict, Worklist
from reviewapp.review.worklists.carrying import carry_over
from reviewapp.review.worklists.learner import current_learner
from reviewapp.review.worklists.pool import items_from, judged_in_pool, read_pool

STOCK = 30
STOCK_PER_EXPERT = 10
"""A site's queue holds enough items that nobody reaches its end while the next refill runs."""


def refill(run: Run, worklist: Worklist) -> None:
    pool = read_pool(worklist)
    carry_over(run, worklist, pool)
    priorities = current_learner(run, worklist).priorities(_labels(worklist, pool))
    candidates = pool.iloc[np.argsort(-priorities[pool["position"]], kind="stable")]
    with run.finishing():
        replaced = [] if worklist.is_open else lock_all(_earlier(worklist))
        lock(worklist)
        if worklist.is_closed:
            return
        if not worklist.is_open:
            _open(worklist, replaced)
        _restock(worklist, candidates)


def close(worklist: Review) -> None:
    lock(worklist)
    if not worklist.is_closed:
        worklist.state, worklist.closed_at = Review.State.CLOSED, timezone.now()
        worklist.save(update_fields=["state", "closed_at"])
        worklist.items.filter(outcome=Outcome.UNJUDGED, offers=None).delete()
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


def _labels(worklist: Worklist, pool: pd.DataFrame) -> pd.DataFrame:
    """The latest decided answer on each item of the pool, from any review of the source that may teach."""
    outcomes, marked = dict[str, str](), dict[str, list[str]]()
    for judged in judged_in_pool(worklist, pool):
        outcomes.update(judged.exclude(outcome=Outcome.UNSURE).values_list("fingerprint", "outcome"))
        marks = Verdict.objects.filter(item__in=judged.filter(outcome=Outcome.FINDING), current=True).order_by("pk")
        marked.update(marks.values_list("fingerprint", "fields"))
    known = pool.set_index("position")["fingerprint"].loc[lambda fingerprints: fingerprints.isin(outcomes)]
    return pd.DataFrame(
        {
            "position": known.index.to_numpy(int),
            "finding": np.array([outcomes[fingerprint] == Outcome.FINDING for fingerprint in known], bool),
            "fields": [tuple(marked.get(fingerprint, ())) for fingerprint in known],
        }
    )


def _restock(worklist: Worklist, candidates: pd.DataFrame) -> None:
    """Items that an expert has seen stay, at the front; all others give way to the new order."""
    unseen = worklist.items.filter(outcome=Outcome.UNJUDGED, offers=None)
    taken = worklist.items.exclude(pk__in=unseen).values_list("fingerprint", flat=True)
    candidates = candidates[~candidates["fingerprint"].isin(set(taken))]
    experts = dict(Site.objects.values_list("slug").annotate(Count("experts")))
    room = STOCK + STOCK_PER_EXPERT * candidates["site"].map(experts).astype(int)
    stocked = candidates.groupby("site").cumcount() < room
    stock = candidates[stocked]
    unseen.exclude(fingerprint__in=stock["fingerprint"].tolist()).only("pk").delete()
    kept = {item.fingerprint: item for item in unseen.only("fingerprint", "site", "review")}
    worklist.assignments.filter(item__in=kept.values()).delete()
    worklist.assignments.filter(done=False).update(position=0)
    fresh = Item.objects.bulk_create(items_from(stock[~stock["fingerprint"].isin(kept)], worklist))
    items = kept | {item.fingerprint: item for item in fresh}
    Assignment.objects.bulk_create(
        Assignment(item=items[key], review=worklist, site_id=items[key].site_id, position=position)
        for position, key in enumerate(stock["fingerprint"], 1)
    )
    worklist.unqueued = candidates["site"][~stocked].value_counts().to_dict()
    worklist.save(update_fields=["unqueued"])
