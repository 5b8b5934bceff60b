"""An extract's index, with what experts said of each item."""

from functools import cached_property

import numpy as np
import pandas as pd

from reviewapp.extracts.index import StoredIndex
from reviewapp.review.models import Outcome
from reviewapp.review.standing.verdicts import StandingVerdicts


class Index(StoredIndex):
    """An extract's index with its verdicts. It hints at scores, so make one only of an `unblinded_extract`."""

    @cached_property
    def verdicts(self) -> StandingVerdicts:
        return StandingVerdicts(self)

    @cached_property
    def judged(self) -> pd.DataFrame:
        """By row, the `fingerprint` under which each record with a standing verdict was judged."""
        current = self.verdicts.current
        return pd.DataFrame({"fingerprint": [verdict.fingerprint for verdict in current.values()]}, list(current))

    def tally(self, rows: np.ndarray, pair_rule: str = "") -> dict[str, int]:
        """How many `items` these are, and how many of them are `finding`, `clear`, `unsure` and `unjudged`.

        An answer on a pair counts only for the rule that it was asked for.
        """
        outcomes = self.verdicts.outcomes_in_pairs(pair_rule) if pair_rule else self.verdicts.outcomes
        counts = np.bincount(outcomes[rows], minlength=len(Outcome)).tolist()
        return {"items": len(rows)} | {name.lower(): count for name, count in zip(Outcome.names, counts, strict=True)}
