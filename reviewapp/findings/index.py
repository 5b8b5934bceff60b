"""An extract's index, with what experts said of each item."""

from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd

from reviewapp.extracts.data import fingerprint_keys, fingerprint_text
from reviewapp.extracts.index import StoredIndex
from reviewapp.review.judged import judged_about
from reviewapp.review.models import Outcome


class Index(StoredIndex):
    """Patient data that hints at scores: make one only of an `unblinded_extract`."""

    @cached_property
    def judged(self) -> pd.DataFrame:
        """By row, the latest `item_id`, `outcome` and `fingerprint` of each item whose values an expert judged.

        A verdict covers the items that are equal in all that the expert saw, whatever the settings show now.
        """
        latest = self._judged_items().drop_duplicates("fingerprint", keep="last")
        keys = fingerprint_keys(latest["fingerprint"])
        positions = np.max([keys.get_indexer(pd.Index(version)) for version in self.fingerprint_versions], axis=0)
        rows = np.flatnonzero(positions >= 0)
        return latest.iloc[positions[rows]].set_axis(rows)

    def _judged_items(self) -> pd.DataFrame:
        """Those of this extract and of earlier ones that may apply, oldest first."""
        versions = self.fingerprint_versions
        parts = judged_about(self.extract.source, map(fingerprint_text, chain(*versions)), sum(map(len, versions)))
        so_far = (part.filter(review__extract__lte=self.extract.pk).order_by() for part in parts)
        found = {item for part in so_far for item in part.values_list("settled_at", "pk", "outcome", "fingerprint")}
        return pd.DataFrame([item[1:] for item in sorted(found)], columns=["item_id", "outcome", "fingerprint"])

    @cached_property
    def outcomes(self) -> np.ndarray:
        """Each item's position in `Outcome`."""
        outcomes = np.full(self.extract.item_count, Outcome.values.index(Outcome.UNJUDGED), np.int8)
        outcomes[self.judged.index] = pd.Index(Outcome.values).get_indexer(self.judged["outcome"])
        return outcomes

    def tally(self, rows: np.ndarray) -> dict[str, int]:
        """How many `items` these are, and how many of them are `finding`, `clear`, `unsure` and `unjudged`."""
        counts = np.bincount(self.outcomes[rows], minlength=len(Outcome)).tolist()
        return {"items": len(rows)} | {name.lower(): count for name, count in zip(Outcome.names, counts, strict=True)}
