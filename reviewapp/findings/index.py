"""An extract's index, with what experts said of each item."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from reviewapp.extracts.data import fingerprint_key, fingerprint_text
from reviewapp.extracts.index import StoredIndex
from reviewapp.review.judged import judged_about, judged_items
from reviewapp.review.models import Outcome


class Index(StoredIndex):
    """Patient data that hints at scores: make one only of an `unblinded_extract`."""

    def _judged_items(self, *fields: str) -> list[tuple[Any, ...]]:
        """The key and these fields of the extract's own, and of earlier extracts' that may apply, oldest first."""
        source, own = self.extract.source, self.extract.pk
        about = judged_about(source, map(fingerprint_text, self.fingerprints), len(self.fingerprints))
        parts = [judged_items(source).filter(review__extract=own)]
        parts += [items.filter(review__extract__lt=own) for items in about]
        found = {item for part in parts for item in part.order_by().values_list("settled_at", "pk", *fields)}
        return [item[1:] for item in sorted(found)]

    @cached_property
    def judged(self) -> pd.DataFrame:
        """By row, for each item that was judged, or whose twin was: the latest `item_id`, `outcome`, `fingerprint`."""
        latest = {}
        fields = ("outcome", "fingerprint", "row", "review__extract")
        for pk, outcome, fingerprint, row, extract in self._judged_items(*fields):
            # New settings can change fingerprints, but never an extract's rows.
            key = int(self.fingerprints[row]) if extract == self.extract.pk else fingerprint_key(fingerprint)
            latest[key] = (pk, outcome, fingerprint)
        positions = pd.Index(list(latest), dtype=np.uint64).get_indexer(pd.Index(self.fingerprints))
        rows = np.flatnonzero(positions >= 0)
        table = pd.DataFrame(list(latest.values()), columns=["item_id", "outcome", "fingerprint"])
        return table.iloc[positions[rows]].set_axis(rows)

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
