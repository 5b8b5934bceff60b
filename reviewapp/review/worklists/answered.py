"""Which items of a worklist's pool the source's standing verdicts have answered."""

import numpy as np
import pandas as pd

from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.storage import read_rows
from reviewapp.review.models import Outcome, Worklist
from reviewapp.review.standing.verdicts import StandingVerdicts


class Answered:
    """`pool` is `read_pool` or a part of it."""

    def __init__(self, worklist: Worklist, pool: pd.DataFrame) -> None:
        self.verdicts = verdicts = StandingVerdicts(StoredIndex(worklist.extract, worklist.settings))
        fingerprints = verdicts.index.fingerprints
        rows = np.flatnonzero(pd.Index(fingerprints).isin(fingerprints[list(verdicts.history)]))
        twins = pd.Series(rows).groupby(fingerprints[rows]).indices
        known = pool[pool["row"].isin(rows)]
        suspects = read_rows(worklist.pool_path, known.index, ["fields"])["fields"]
        self.rows: dict[int, int] = {}
        """By position in the ranking, the row of each item whose twins are all answered."""
        self.reopened: set[int] = set()
        """The positions of the items with a record whose verdicts were all withdrawn."""
        for position, row, fields in zip(known["position"].tolist(), known["row"].tolist(), suspects, strict=True):
            records = rows[twins[fingerprints[row]]].tolist()
            if all(verdicts.settles(record, list(fields)) for record in records):
                self.rows[position] = row
            elif any(self._is_reopened(record) for record in records):
                self.reopened.add(position)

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

    def _is_reopened(self, row: int) -> bool:
        own = [verdict for verdict in self.verdicts.history.get(row, ()) if not verdict.pair_rule]
        return bool(own) and all(verdict.withdrawn for verdict in own)
