"""Counts records by their traits."""

from functools import cache, lru_cache

import numpy as np

from scoring.records.conflict.layout import Layout

Traits = tuple[int, ...]


class Counter:
    def __init__(self, layout: Layout, sample: np.ndarray) -> None:
        self.layout, self.sample = layout, sample
        self.rows = lru_cache(256)(self._rows)
        self.levels = lru_cache(2048)(self._levels)
        self.traits = lru_cache(2048)(self._traits)
        self.dependence = cache(self._dependence)

    def _rows(self, having: Traits) -> np.ndarray:
        place, holds = self.layout.trait_places[having[-1]], self.layout.levels_with(having[-1])
        if len(having) == 1:
            return np.flatnonzero(holds[self.sample[:, place]])
        rows = self.rows(having[:-1])
        return rows[holds[self.sample[rows, place]]]

    def _levels(self, having: Traits) -> np.ndarray:
        """Of the records that have all these traits, how many hold each level."""
        return self.layout.count(self.sample[self.rows(having)] if having else self.sample)

    def _traits(self, having: Traits) -> np.ndarray:
        """Of the records that have all these traits, how many have each trait."""
        return self.layout.true_of @ self.levels(having)

    def _dependence(self, place: int) -> np.ndarray:
        """The share of this column's entropy that each column explains, less what chance would seem to explain."""
        records, levels = len(self.sample), self.layout.starts[-1]
        own = self.sample[:, place].astype(np.int64) - self.layout.starts[place]
        entropies = [_entropy(np.bincount(column), records) for column in self.sample.T]
        joint = [_entropy(np.bincount(own * levels + column), records) for column in self.sample.T]
        return np.clip((entropies[place] + np.array(entropies) - joint) / entropies[place], 0, 1)


def _entropy(counts: np.ndarray, records: int) -> float:
    """With Miller and Madow's correction for few records."""
    shares = counts[counts > 0] / records
    return float(-(shares * np.log(shares)).sum() + len(shares) / records)
