"""Keeps a worklist's queue stocked with what, by the verdicts so far, is most worth asking."""

import numpy as np
import pandas as pd
from django.db.models import Count
from django.utils import timezone

from reviewapp.accounts.models import Site
from reviewapp.extracts.storage import read_table
from reviewapp.jobs.running import Run
from reviewapp.review.locking import lock
from reviewapp.review.models import Assignment, Item, Outcome, Review, Verdict, Worklist
from reviewapp.review.worklists.carrying import carry_over
from reviewapp.review.worklists.pool import items_from, judged_in_pool, read_pool

STOCK = 30
STOCK_PER_EXPERT = 10
"""A site's queue holds enough items that nobody reaches its end while the next refill runs."""


def refill(run: Run, worklist: Worklist) -> None:
    pool = read_pool(worklist)
    carry_over(run, worklist, pool)
    priorities = worklist.extract.kind.priorities(
        read_table(worklist.learning_path), pool, _labels(worklist, pool), worklist.seed
    )
    candidates = pool.iloc[np.argsort(-priorities, kind="stable")]
    candidates = candidates[candidates["first_twin"]]
    with run.finishing():
        lock(worklist)
        if worklist.is_closed:
            return
        if not worklist.is_open:
            _open(worklist)
        _restock(worklist, candidates)


def close(worklist: Review) -> None:
    lock(worklist)
    if not worklist.is_closed:
        worklist.state, worklist.closed_at = Review.State.CLOSED, timezone.now()
        worklist.save(update_fields=["state", "closed_at"])
        worklist.items.filter(outcome=Outcome.UNJUDGED, offers=None).delete()
        worklist.assignments.filter(done=False).delete()


def _open(worklist: Worklist) -> None:
    """Earlier ones that are still being prepared close too, or the slowest would win in place of the latest."""
    others = Worklist.objects.filter(extract__source=worklist.extract.source).exclude(state=Review.State.CLOSED)
    for earlier in others.filter(pk__lt=worklist.pk):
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
    known = pool["fingerprint"][pool["first_twin"] & pool["fingerprint"].isin(outcomes)]
    return pd.DataFrame(
        {
            "position": known.index.to_numpy(int),
            "finding": np.array([outcomes[fingerprint] == Outcome.FINDING for fingerprint in known], bool),
            "fields": [tuple(marked.get(fingerprint, ())) for fingerprint in known],
        }
    )


def _restock(worklist: Worklist, candidates: pd.DataFrame) -> None:
    """Items that an expert has seen stay, at the front; all others give way to the new order."""
    worklist.items.filter(outcome=Outcome.UNJUDGED, offers=None).delete()
    worklist.assignments.filter(done=False).update(position=0)
    candidates = candidates[~candidates["fingerprint"].isin(set(worklist.items.values_list("fingerprint", flat=True)))]
    experts = dict(Site.objects.values_list("slug").annotate(Count("experts")))
    stocked = candidates.groupby("site").cumcount() < STOCK + STOCK_PER_EXPERT * candidates["site"].map(experts)
    items = Item.objects.bulk_create(items_from(candidates[stocked], worklist))
    Assignment.objects.bulk_create(
        Assignment(item=item, review=worklist, site=item.site, position=position)
        for position, item in enumerate(items, 1)
    )
    worklist.unqueued = candidates["site"][~stocked].value_counts().to_dict()
    worklist.save(update_fields=["unqueued"])
