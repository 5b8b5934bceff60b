"""Turns scores into an order that owes nothing to the order of the file."""

from typing import NamedTuple

import numpy as np
import pandas as pd

HASHED_AT_ONCE = 100_000


class FixedOrder(NamedTuple):
    """Stands in for a learner where verdicts teach nothing."""

    scores: np.ndarray

    def priorities(self, labels: pd.DataFrame) -> np.ndarray:
        return self.scores


def seeded_hash(keys: np.ndarray, seed: int) -> np.ndarray:
    """Scramble 64-bit keys with SplitMix64's finaliser, differently for each seed."""
    offset = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    mixed = keys.astype(np.uint64) + offset
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))


def most_suspicious_first(scores: np.ndarray, keys: np.ndarray, seed: int) -> np.ndarray:
    """Positions by falling score. Equal scores are ordered by the seed and each item's key."""
    return np.lexsort((seeded_hash(keys, seed), -scores))


def item_keys(items: pd.DataFrame) -> np.ndarray:
    """A key for each item from its values and, to tell twins apart, its id."""
    return items["fingerprint"].to_numpy() ^ text_keys(items["source_id"])


def text_keys(texts: pd.Series) -> np.ndarray:
    """A 64-bit hash of each text. In parts, since as Python's strings they take several times the memory."""
    keys = np.empty(len(texts), np.uint64)
    for start in range(0, len(texts), HASHED_AT_ONCE):
        part = slice(start, start + HASHED_AT_ONCE)
        keys[part] = pd.util.hash_array(texts.iloc[part].to_numpy(object), categorize=False)
    return keys
