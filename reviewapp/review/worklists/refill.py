"""Keeps a worklist's queue stocked with what, by the verdicts so far, is most worth asking."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd
from django.db.models import Count, QuerySet
from django.utils import timezone

from reviewapp.accounts.models import Site
from reviewapp.jobs.running import Run
from reviewapp.review.locking import lock, lock_all
from reviewapp.review.models import Assignment, Item, Outcome, Review, Worklist
from reviewapp.review.sharing.allotment import Allotment
from reviewapp.review.sharing.queues import queue_name, queue_names
from reviewapp.review.standing.entering import ItemRecords
from reviewapp.review.worklists.answered import Answered, note_earlier_verdicts
from reviewapp.review.worklists.learner import current_learner
from reviewapp.review.worklists.pairs import pair_rows, save_pairs, with_pairs
from reviewapp.review.worklists.pool import items_from, read_pool
from reviewapp.review.worklists.unlisted import unlisted_entries
from reviewapp.web.sql import update

STOCK = 30
STOCK_PER_EXPERT = 10
"""A site's queue holds enough items that nobody reaches its end while the next refill runs."""


def refill(run: Run, worklist: Worklist) -> None:
    """Reorder and restock the queue, unless a refill was asked for later, which knows of more verdicts."""
    pool = read_pool(worklist)
    answered = Answered(worklist, pool)
    allotment = Allotment(answered.verdicts)
    priorities = current_learner(run, worklist).priorities(answered.labels())
    recalled = answered.recalled_rows()
    outside, unlisted = unlisted_entries(worklist, pool, recalled | allotment.handed_rows)
    note_earlier_verdicts(unlisted, answered.verdicts)
    pool = pool[~pool["position"].isin(answered.rows.keys()) | allotment.is_handed(pool)]
    candidates = pool.iloc[np.argsort(-priorities[pool["position"]], kind="stable")]
    candidates = allotment.routed(pd.concat([with_pairs(worklist, candidates, answered.verdicts.on_pairs), outside]))
    is_handed, is_recalled = allotment.is_handed(candidates), candidates["fingerprint"].isin(recalled.keys())
    candidates = candidates.assign(is_first=is_handed | is_recalled).iloc[np.lexsort([~is_recalled, ~is_handed])]
    records, stock = ItemRecords(worklist), _stock(worklist, candidates, allotment)[0]
    lacking = stock[~stock["fingerprint"].isin(set(_unseen(worklist).values_list("fingerprint", flat=True)))]
    records.read([*lacking["fingerprint"], *(item.fingerprint for item in unlisted)], pair_rows(lacking, worklist))
    prepared = _fresh_items(worklist, lacking, records, allotment)
    with run.finishing():
        replaced = [] if worklist.is_open else lock_all(_earlier(worklist))
        lock(worklist)
        if worklist.is_closed or Worklist.objects.filter(pk=worklist.pk, job__gt=run.job.pk).exists():
            return
        if not worklist.is_open:
            _open(worklist, replaced)
            allotment.handovers.delete_answered()
        records.save(unlisted)
        _restock(worklist, candidates, prepared, records, allotment)


def close(worklist: Review) -> None:
    lock(worklist)
    if not worklist.is_closed:
        worklist.state, worklist.closed_at = Review.State.CLOSED, timezone.now()
        worklist.save(update_fields=["state", "closed_at"])
        _unseen(worklist).only("review").delete()
        # A handed item stays open to its expert for a late answer, though its site may not be theirs.
        worklist.assignments.filter(done=False, reserved_for=None).delete()
        worklist.assignments.filter(done=False).update(done=True)


def _unseen(worklist: Review) -> QuerySet[Item]:
    return worklist.items.filter(outcome=Outcome.UNJUDGED, offers=None, lead=None)


def _earlier(worklist: Worklist) -> QuerySet[Worklist]:
    """The worklists that this one replaces. Those still being prepared count, or the slowest would win."""
    others = Worklist.objects.filter(extract__source=worklist.extract.source).exclude(state=Review.State.CLOSED)
    return others.filter(pk__lt=worklist.pk)


def _open(worklist: Worklist, replaced: list[Worklist]) -> None:
    for earlier in replaced:
        close(earlier)
    worklist.state = Review.State.OPEN
    worklist.save(update_fields=["state"])


def _stock(worklist: Worklist, candidates: pd.DataFrame, allotment: Allotment) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The candidates that no expert has seen in this worklist: those for the queue, and the rest."""
    taken = worklist.items.filter(reopened=False).exclude(outcome=Outcome.UNJUDGED, offers=None)
    candidates = candidates[~candidates["fingerprint"].isin(set(taken.values_list("fingerprint", flat=True)))]
    experts = dict(Site.objects.values_list("slug").annotate(Count("experts")))
    room = STOCK + STOCK_PER_EXPERT * candidates["site"].map(experts).astype(int)
    is_shared = candidates["route"] == ""
    stocked = is_shared & (is_shared.groupby(candidates["site"]).cumsum() <= room) | candidates["is_first"]
    if teams := allotment.routes.experts:
        stocked |= _first_of_each_expert(candidates, teams)
    return candidates[stocked], candidates[~stocked]


def _first_of_each_expert(candidates: pd.DataFrame, teams: Mapping[tuple[str, str], set[int]]) -> np.ndarray:
    """Routed items are stocked by expert, since a stock for every site of every hospital would slow each refill."""
    queues = pd.MultiIndex.from_frame(candidates[["site", "route"]])
    team_numbers = pd.MultiIndex.from_tuples(list(teams)).get_indexer(queues)
    room = STOCK + STOCK_PER_EXPERT * max(map(len, teams.values()))
    stocked = np.zeros(len(candidates), bool)
    for expert_id in set().union(*teams.values()):
        is_member = np.array([*(expert_id in team for team in teams.values()), False])
        stocked[np.flatnonzero(is_member[team_numbers])[:room]] = True
    return stocked


def _fresh_items(
    worklist: Worklist, entries: pd.DataFrame, records: ItemRecords, allotment: Allotment
) -> dict[str, Item]:
    """Unsaved items for those of these entries that are in the pool, by fingerprint."""
    listed = entries[entries["position"] >= 0]
    items = items_from(listed, worklist, records) if len(listed) else []
    note_earlier_verdicts(items, allotment.handovers.verdicts)
    return {item.fingerprint: item for item in items}


def _restock(
    worklist: Worklist, candidates: pd.DataFrame, prepared: dict[str, Item], records: ItemRecords, allotment: Allotment
) -> None:
    """Items that an expert has seen stay, at the front; all others give way to the new order.

    Those that it lacks were `prepared` before the review was locked, unless experts have taken more meanwhile.
    """
    stock, rest = _stock(worklist, candidates, allotment)
    unseen = _unseen(worklist)
    unseen.exclude(fingerprint__in=stock["fingerprint"].tolist()).only("review").delete()
    kept = {item.fingerprint: item for item in unseen.only("fingerprint", "site", "review")}
    worklist.assignments.filter(item__in=kept.values()).delete()
    worklist.assignments.filter(done=False).update(position=0)
    lacking = stock[~stock["fingerprint"].isin(kept)]
    prepared = prepared | _fresh_items(worklist, lacking[~lacking["fingerprint"].isin(prepared)], records, allotment)
    fresh = [prepared[key] for key in lacking["fingerprint"] if key in prepared]
    records.save(fresh)
    fresh += save_pairs(lacking, worklist, records)
    items = kept | {item.fingerprint: item for item in fresh}
    _reroute(worklist, allotment)
    Assignment.objects.bulk_create(
        Assignment(
            item=items[key],
            review=worklist,
            site_id=items[key].site_id,
            route=route,
            reserved_for_id=allotment.handed_to.get(key),
            position=position,
        )
        for position, (key, route) in enumerate(zip(stock["fingerprint"], stock["route"], strict=True), 1)
        if key in items
    )
    _count_alike(worklist, pd.concat([stock, rest]))
    worklist.unqueued = queue_names(rest).value_counts().to_dict()
    worklist.save(update_fields=["unqueued"])


def _reroute(worklist: Worklist, allotment: Allotment) -> None:
    """Give each waiting item its present route. Whoever holds one keeps it, unless it was handed to another."""
    waiting = worklist.items.filter(outcome=Outcome.UNJUDGED, reopened=False, lead=None)
    rows = waiting.values_list("pk", "row", "site__slug", "fingerprint", "route")
    items = allotment.routed(pd.DataFrame(list(rows), columns=["pk", "row", "site", "fingerprint", "before"]))
    for route, moved in items[items["route"] != items["before"]].groupby("route"):
        waiting.filter(pk__in=moved["pk"].tolist()).update(route=route)
        assignments = worklist.assignments.filter(item__in=moved["pk"].tolist(), done=False)
        expert_id = allotment.handed_to.get(moved["fingerprint"].iloc[0])
        assignments.update(route=route, reserved_for=expert_id)
        if expert_id:
            assignments.exclude(expert=expert_id).update(expert=None, lease_ends_at=None, skipped_at=None)


def _count_alike(worklist: Worklist, unseen: pd.DataFrame) -> None:
    """Note on each waiting item how many with its suspect values are unseen, or were seen in this worklist."""
    unjudged = worklist.items.filter(outcome=Outcome.UNJUDGED, reopened=False, alike__gt=0)
    waiting = list(unjudged.only("review", "pattern", "unasked_alike"))
    patterns = {item.pattern for item in waiting}
    seen = worklist.items.filter(pattern__in=patterns, reopened=False).exclude(outcome=Outcome.UNJUDGED, offers=None)
    alike, counts = unseen[unseen["pattern"].isin(patterns)], defaultdict[int, Counter[str]](Counter)
    for (pattern, queue), count in alike.groupby(["pattern", queue_names(alike)]).size().items():
        counts[pattern][queue] += count
    for pattern, site, route in seen.values_list("pattern", "site__slug", "route"):
        counts[pattern][queue_name(site, route)] += 1
    for item in waiting:
        if item.unasked_alike != counts[item.pattern]:
            item.unasked_alike = counts[item.pattern]
            update(item, ["unasked_alike"])
