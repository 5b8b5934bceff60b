"""The 64-bit hashes that fingerprints are made of.

Verdicts are stored under fingerprints, so each hash is specified here in full and must never change.
"""

from collections.abc import Sequence
from itertools import repeat

import numpy as np
import pandas as pd
from siphashc import siphash

SIPHASH_KEY = b"0123456789123456"
"""No secret: the hashes only tell items apart."""
REHASH_OFFSET = np.uint64(0xDB2CD7E7B0F478BE)
"""Keeps 0 from hashing to 0."""
TEXTS_AT_ONCE = 100_000
"""As Python's strings, a column's texts take several times their memory."""


def scramble(keys: np.ndarray) -> np.ndarray:
    """SplitMix64's finaliser (Steele, Lea and Flood 2014), which spreads each bit of a key over all 64."""
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return keys ^ (keys >> np.uint64(31))


def rehash(keys: np.ndarray) -> np.ndarray:
    """Hash a sum or other mixture of hashes again, so that it can be part of another."""
    return scramble(keys + REHASH_OFFSET)


def hash_texts(texts: pd.Series | pd.Index | Sequence[str]) -> np.ndarray:
    """Each text's scrambled SipHash-2-4 (Aumasson and Bernstein 2012), taken of its UTF-8."""
    cells = texts.array if isinstance(texts, pd.Series | pd.Index) else texts
    keys = np.empty(len(cells), np.uint64)
    for start in range(0, len(cells), TEXTS_AT_ONCE):
        part = np.asarray(cells[start : start + TEXTS_AT_ONCE], object)
        keys[start : start + len(part)] = np.fromiter(map(siphash, repeat(SIPHASH_KEY), part), np.uint64)
    return scramble(keys)


def hash_numbers(numbers: np.ndarray) -> np.ndarray:
    """Each number's scrambled IEEE 754 bits. Both zeros have one hash, and so have all NaNs."""
    return scramble(np.where(np.isnan(numbers), np.nan, numbers + np.float64(0)).view(np.uint64))


def hash_tuples(*parts: np.ndarray) -> np.ndarray:
    """One hash for each position of these arrays of hashes, in which their order counts."""
    total, multiplier = np.full(len(parts[0]), 0x345678, np.uint64), 1_000_003
    for done, part in enumerate(parts):
        total = (total ^ part) * np.uint64(multiplier)
        multiplier += 82_520 + 2 * (len(parts) - done)
    return total + np.uint64(97_531)
