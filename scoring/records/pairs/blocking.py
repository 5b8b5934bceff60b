"""Finds the pairs that are worth comparing, so that the work grows with the records and not with their pairs."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

NEIGHBOURS = 8
"""In a larger block, a record is compared with this many on either side."""
MOST_KEYS = 12
SPARE_NATS = 2.0
"""A key tells this much more than it takes to single out one record, so that about one in seven has company."""


def neighbours(keys: np.ndarray, rows: np.ndarray, order: np.ndarray, reach: int = NEIGHBOURS) -> np.ndarray:
    """The pairs of `rows` that share a key, as two columns. `keys` and `order`, which sorts a block, are the rows'."""
    blocks = pd.factorize(keys)[0]
    shared = np.flatnonzero(np.bincount(blocks)[blocks] > 1)
    shared = shared[np.lexsort((order[shared], blocks[shared]))]
    blocks, rows = blocks[shared], rows[shared]
    pairs = [np.empty((0, 2), np.int64)]
    for distance in range(1, reach + 1):
        first = np.flatnonzero(blocks[distance:] == blocks[:-distance])
        pairs.append(np.column_stack([rows[first], rows[first + distance]]))
    return np.sort(np.concatenate(pairs), axis=1)


def blocking_keys(information: Sequence[float], preferred: Sequence[int], size: int) -> Iterator[tuple[int, ...]]:
    """Sets of columns. For each column of one there is another without it, so that no single slip hides a pair."""
    needed = np.log(size) + SPARE_NATS
    keys: list[tuple[int, ...]] = []
    omissions: list[frozenset[int]] = [frozenset()]
    for omitted in omissions:
        usable = [column for column in preferred if column not in omitted]
        enough = np.searchsorted(np.cumsum([information[column] for column in usable]), needed)
        if (key := tuple(usable[: enough + 1])) and key not in keys:
            keys.append(key)
            yield key
            omissions += [omitted | {column} for column in key]
        if len(keys) == MOST_KEYS:
            return
