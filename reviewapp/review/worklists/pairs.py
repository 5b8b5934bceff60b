"""A worklist's pairs, such as duplicates. Each is asked once, and apart from what either record is suspected of.

A pair is two items, one for each record. The first leads: it alone is queued, and the other is given its verdicts.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import msgspec
import numpy as np
import pandas as pd

from reviewapp.accounts.models import Site
from reviewapp.extracts.data import ExtractData, fingerprint_text
from reviewapp.extracts.kinds import Pair
from reviewapp.extracts.storage import read_rows, read_table, write_table
from reviewapp.review.models import Item, Outcome, Worklist
from reviewapp.review.standing.entering import ItemRecords
from reviewapp.review.standing.pairs import PairVerdicts
from scoring.hashing import hash_texts

ROWS_IN_A_GROUP = 2_000
NO_PATTERN = 2**31 - 1
"""Past the end of any pool, since no item is like a pair."""
PRESUMED_FINDINGS = 3
"""A rule's weight is multiplied by the share of its pairs that were findings, as if so many had come first."""

_SIDES = ("first", "second")


def write_pairs(path: str, data: ExtractData, ranked: pd.DataFrame, found: Sequence[Pair]) -> str:
    """Store the pairs of a ranking's listed items. Returns "" if there are none.

    The ranking has each item's weightiest pair. The others that were `found` under the same rules follow these.
    """
    if "pair_rule" not in ranked or (paired := ranked[ranked["pair_rule"].notna()]).empty:
        return ""
    rows = np.sort(paired[["row", "pair_partner"]].to_numpy(int), axis=1)
    pairs = pd.DataFrame(rows, columns=list(_SIDES))
    pairs = pairs.assign(**{name: paired[f"pair_{name}"].array for name in ("rule", "weight", "reason")})
    further = pd.DataFrame(found, columns=list(Pair._fields))
    further = further[further["first"].isin(paired["row"]) & further["second"].isin(paired["row"])]
    further = further.merge(pairs.drop(columns=list(_SIDES)).drop_duplicates("rule"), on="rule")
    pairs = pd.concat([pairs, further] if len(further) else [pairs]).drop_duplicates(list(_SIDES), ignore_index=True)
    for own, other in (_SIDES, _SIDES[::-1]):
        keys = hash_texts([f"{row} beside {partner}" for row, partner in zip(pairs[own], pairs[other], strict=True)])
        pairs[f"{own}_key"] = list(map(fingerprint_text, keys.tolist()))
        pairs[f"{own}_id"] = data.items["source_id"].iloc[pairs[own]].astype(str).array
    pairs["site"] = data.items["site"].iloc[pairs["first"]].astype(str).array
    return write_table(path, pairs, ROWS_IN_A_GROUP)


def with_pairs(worklist: Worklist, candidates: pd.DataFrame, verdicts: PairVerdicts) -> pd.DataFrame:
    """Put each unanswered pair behind as many of the pool's candidates as have a higher score than it.

    A pair's index is negative: -1 for the first in its file.
    """
    if not worklist.pairs_path:
        return candidates
    stored = read_table(worklist.pairs_path, [*Pair._fields, "weight", "first_key", "site"])
    pairs = map(Pair._make, stored[list(Pair._fields)].itertuples(index=False))
    waiting = stored[[not verdicts.is_settled(pair) for pair in pairs]]
    outcomes = Counter((pair.rule, verdict.outcome) for pair, verdict in verdicts.current.items())
    found = {rule: PRESUMED_FINDINGS + outcomes[rule, Outcome.FINDING] for rule in set(waiting["rule"])}
    shares = {rule: count / (count + outcomes[rule, Outcome.CLEAR]) for rule, count in found.items()}
    weights = waiting["weight"].to_numpy() * waiting["rule"].map(shares).to_numpy(float)
    scores = read_table(worklist.pool_path, ["score"])["score"].to_numpy()[candidates.index]
    places = np.searchsorted(np.sort(-scores), -weights)
    entries = waiting[["first_key", "first", "site"]].set_axis(["fingerprint", "row", "site"], axis=1)
    merged = pd.concat([entries.set_axis(~waiting.index).assign(position=-1, pattern=NO_PATTERN), candidates])
    order = np.lexsort([np.append(-weights, np.zeros(len(candidates))), np.append(places, np.arange(len(candidates)))])
    return merged.iloc[order]


def pair_rows(entries: pd.DataFrame, worklist: Worklist) -> dict[str, int]:
    """By fingerprint, the row of each item of the pairs among these entries."""
    return {stored[f"{side}_key"]: stored[side] for stored in _stored(entries, worklist) for side in _SIDES}


def _stored(entries: pd.DataFrame, worklist: Worklist) -> list[dict]:
    places = ~entries.index[entries.index < 0]
    return [] if places.empty else read_rows(worklist.pairs_path, places).to_dict("records")


def save_pairs(entries: pd.DataFrame, worklist: Worklist, records: ItemRecords) -> list[Item]:
    """Save both items of each pair among these entries. Returns the leading ones."""
    if not (all_stored := _stored(entries, worklist)):
        return []
    sites = Site.objects.in_bulk(field_name="slug")
    pairs = [[_item(stored, side, worklist, sites[stored["site"]]) for side in _SIDES] for stored in all_stored]
    rows = {item.fingerprint: item.row for item in chain(*pairs)}
    records.read((), without_twins=rows)
    for item, shown in zip(chain(*pairs), records.shown(rows), strict=True):
        item.shown = shown
    records.save(leads := [lead for lead, _ in pairs])
    for lead, follower in pairs:
        follower.lead = lead
    records.save([follower for _, follower in pairs])
    return leads


def _item(stored: dict, side: str, worklist: Worklist, site: Site) -> Item:
    return Item(
        review=worklist,
        fingerprint=stored[f"{side}_key"],
        row=stored[side],
        source_ids=[stored[f"{side}_id"]],
        site=site,
        reason=msgspec.json.decode(stored["reason"]),
        pattern=NO_PATTERN,
        pair_rule=stored["rule"],
    )
