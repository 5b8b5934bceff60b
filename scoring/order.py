"""Turns scores into an order that owes nothing to the order of the file."""

import numpy as np
import pandas as pd

from scoring.hashing import hash_texts, scramble


def seeded_hash(keys: np.ndarray, seed: int) -> np.ndarray:
    """Scramble 64-bit keys, differently for each seed."""
    return scramble(keys.astype(np.uint64) + np.random.SeedSequence(seed).generate_state(1, np.uint64))


def most_suspicious_first(scores: np.ndarray, keys: np.ndarray, seed: int) -> np.ndarray:
    """Positions by falling score. Equal scores are ordered by the seed and each item's key."""
    return np.lexsort((seeded_hash(keys, seed), -scores))


def item_keys(items: pd.DataFrame) -> np.ndarray:
    """A key for each item from its values and, to tell twins apart, its id."""
    return items["fingerprint"].to_numpy() ^ hash_texts(items["source_id"])
