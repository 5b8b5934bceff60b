"""Which items of a worklist's pool the source's standing verdicts have answered."""

from collections import defaultdict
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from reviewapp.extracts.data import fingerprint_text
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.storage import read_rows
from reviewapp.rankings.shown import stored_shown
from reviewapp.review.models import Item, Outcome, Verdict, Worklist
from reviewapp.review.standing.verdicts import StandingVerdicts


class Answered:
    """`pool` is `read_pool`, or else `is_part` of it. Then `verdicts` knows only of its records."""

    def __init__(self, worklist: Worklist, pool: pd.DataFrame, *, is_part: bool = False) -> None:
        index = StoredIndex(worklist.extract, worklist.settings)
        fingerprints = index.fingerprints
        about = _with_twins(fingerprints, pool["row"].tolist()).tolist() if is_part else None
        self.verdicts = verdicts = StandingVerdicts(index, rows=about)
        rows = _with_twins(fingerprints, list(verdicts.history))
        twins = pd.Series(rows).groupby(fingerprints[rows]).indices
        known = pool[pool["row"].isin(rows)]
        suspects = read_rows(worklist.pool_path, known.index, ["fields"])["fields"]
        self.rows: dict[int, int] = {}
        """By position in the ranking, the row of each item whose twins are all answered."""
        growing = {}
        for position, row, fields in zip(known["position"].tolist(), known["row"].tolist(), suspects, strict=True):
            if all(verdicts.settles(record, list(fields)) for record in rows[twins[fingerprints[row]]].tolist()):
                self.rows[position] = row
                growing[position] = set(fields).intersection(verdicts.kind.growing_fields)
        for position in self._outgrown(worklist, {position: fields for position, fields in growing.items() if fields}):
            del self.rows[position]

    def _outgrown(self, worklist: Worklist, suspects: Mapping[int, set[str]]) -> list[int]:
        """The positions of the cleared items to whose suspect fields a delivery has added since."""
        decided = {position: self.verdicts.decided[self.rows[position]] for position in suspects}
        cleared = {
            position: verdict
            for position, verdict in decided.items()
            if verdict.outcome == Outcome.CLEAR
            and verdict.fingerprint != fingerprint_text(self.verdicts.index.fingerprints[self.rows[position]])
        }
        if not cleared:
            return []
        judged = Item.objects.only("shown").in_bulk({verdict.item_id for verdict in cleared.values()})
        shown = stored_shown(worklist.shown_path, list(cleared))
        return [
            position
            for (position, verdict), now in zip(cleared.items(), shown, strict=True)
            if (then := judged.get(verdict.item_id))
            and self.verdicts.kind.has_grown(verdict.answer, then.shown, now, suspects[position])
        ]

    def recalled_rows(self) -> dict[str, int]:
        """By fingerprint, one row of each item that awaits a verdict, whether or not the pool has it."""
        rows = filter(self.verdicts.awaits_verdict, self.verdicts.history)
        return {fingerprint_text(self.verdicts.index.fingerprints[row]): row for row in rows}

    def labels(self) -> pd.DataFrame:
        """What the learner is taught: each answered item's `position`, whether it is a `finding`, and its `fields`."""
        counting = [self.verdicts.decided[row] for row in self.rows.values()]
        return pd.DataFrame(
            {
                "position": np.array(list(self.rows), int),
                "finding": np.array([verdict.outcome == Outcome.FINDING for verdict in counting], bool),
                "fields": [tuple(verdict.marked) for verdict in counting],
            }
        )


def _with_twins(fingerprints: np.ndarray, rows: list[int]) -> np.ndarray:
    return np.flatnonzero(pd.Index(fingerprints).isin(fingerprints[rows]))


def note_earlier_verdicts(items: Collection[Item], verdicts: StandingVerdicts) -> None:
    """Note on each item why its record is asked again, and where its reporter's replies are."""
    questioned = _questioned(verdicts) if items else {}
    for item in items:
        item.earlier_standings = questioned.get(verdicts.index.fingerprints[item.row], [])
        own = [each for each in verdicts.history.get(item.row, ()) if not (each.withdrawn or each.pair_rule)]
        if own and (last := own[-1]).outcome == Outcome.FINDING:
            item.found_before = last.concerns
            item.changed_since = verdicts.changed(item.row, last) + verdicts.changed_beside(item.row, last)
            if verdicts.may_be_mended(item.row, last):
                _ask_about_finding(item, verdicts)


def _questioned(verdicts: StandingVerdicts) -> dict[np.uint64, list[int]]:
    """By fingerprint, the ids of the `Standing`s of each record about which an expert has asked its reporter."""
    asking = Verdict.objects.filter(review__extract__source=verdicts.index.extract.source_id, current=True)
    item_ids = set(asking.exclude(question="").values_list("item", flat=True))
    standing_ids: dict[np.uint64, list[int]] = defaultdict(list)
    for row, history in verdicts.history.items():
        own = [each for each in history if not each.pair_rule]
        if any(each.item_id in item_ids for each in own):
            standing_ids[verdicts.index.fingerprints[row]] += [each.standing_id for each in own]
    return standing_ids


def _ask_about_finding(item: Item, verdicts: StandingVerdicts) -> None:
    """The item is asked however low it ranks, so the ranking's reason may be no more than its least usual value."""
    in_doubt = {*item.found_before, *item.changed_since, *verdicts.fields_against_rules[item.row]}
    if in_doubt.isdisjoint(item.suspect_fields):
        item.suspect_fields, item.reason, item.proposed, item.alike = item.found_before, None, {}, 0
