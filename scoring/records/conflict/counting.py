"""Counts records by their traits."""

from functools import cache, lru_cache

import numpy as np

from scoring.records.conflict.layout import Layout

Traits = tuple[int, ...]


class TraitCounter:
    def __init__(self, layout: Layout, sample: np.ndarray) -> None:
        self.layout = layout
        self.sample = sample
        self.columns = sample.T.astype(np.intp, order="C")
        self.rows = lru_cache(256)(self._rows)
        self.levels = lru_cache(2048)(self._levels)
        self.traits = lru_cache(2048)(self._traits)
        self.dependence = cache(self._dependence)
        self.entropies = np.array([_entropy(np.bincount(column), len(sample)) for column in self.columns])

    def _rows(self, having: Traits) -> np.ndarray:
        field = self.layout.trait_fields[having[-1]]
        holds = self.layout.levels_with(having[-1])
        if len(having) == 1:
            return np.flatnonzero(holds.take(self.columns[field]))
        rows = self.rows(having[:-1])
        return rows[holds.take(self.columns[field].take(rows))]

    def _levels(self, having: Traits) -> np.ndarray:
        """Of the records that have all these traits, how many hold each level."""
        return self.layout.count(self.sample.take(self.rows(having), axis=0) if having else self.sample)

    def _traits(self, having: Traits) -> np.ndarray:
        """Of the records that have all these traits, how many have each trait."""
        return self.layout.true_of @ self.levels(having)

    def _dependence(self, field: int) -> np.ndarray:
        """The share of this column's entropy that each column explains, less what chance would seem to explain."""
        own = self.columns[field] - self.layout.starts[field]
        entropy = self.entropies[field]
        joint = [
            _entropy(np.bincount(own * (block.stop - block.start) + column - block.start), len(own))
            for block, column in zip(self.layout.blocks, self.columns, strict=True)
        ]
        return np.clip((entropy + self.entropies - joint) / entropy, 0, 1)


def _entropy(counts: np.ndarray, records: int) -> float:
    """The entropy of these counts, raised for its bias in few records, after Miller and Madow."""
    shares = counts[counts > 0] / records
    return float(-(shares * np.log(shares)).sum() + len(shares) / records)
