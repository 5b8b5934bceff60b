"""Rare values that nearly always come with one other value.

Networks see too little of such a value to learn that, and would take its companion for a fault in every record.
"""

import numpy as np
from scipy import sparse

from scoring.records.conflict.ensemble import record_keys
from scoring.records.conflict.layout import Layout

RARE_SHARE = 0.01
FEWEST_HOLDERS = 8
IMPLIED_SHARE = 0.9
COMPANION_SHARE = 1 / 3
"""A commoner companion may come with the rare value by chance."""


def implications(sample: np.ndarray, layout: Layout) -> sparse.csr_array:
    """Levels by levels, 1 where the first implies the second. Copies of a record count once."""
    different = sample[np.unique(record_keys(sample, 0), return_index=True)[1]]
    holders = layout.count(different)
    is_rare = (holders >= FEWEST_HOLDERS) & (holders <= RARE_SHARE * len(different))
    is_rare[layout.other_levels] = False
    holds = layout.one_hot(different)
    together = (holds[:, is_rare].T @ holds).tocoo()
    rare, companion = np.flatnonzero(is_rare)[together.row], together.col
    implies = (rare != companion) & (together.data >= IMPLIED_SHARE * holders[rare])
    implies &= holders[companion] <= COMPANION_SHARE * len(different)
    cells = np.ones(implies.sum(), np.float32), (rare[implies], companion[implies])
    return sparse.csr_array(cells, shape=(len(holders), len(holders)))


def is_implied(levels: np.ndarray, implied: sparse.csr_array, layout: Layout) -> np.ndarray:
    """For each cell, whether another value of its record implies it."""
    holds = layout.one_hot(levels)
    return ((holds @ implied).multiply(holds) @ layout.in_field.T).toarray() > 0
