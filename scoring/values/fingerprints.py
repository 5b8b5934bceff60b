"""Fingerprints, by which an item is known again in another extract."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from scoring.hashing import hash_texts
from scoring.values.distinct import distinct_values
from scoring.values.long_texts import pieces


def fingerprints(frame: pd.DataFrame, columns: Sequence[str]) -> np.ndarray:
    """A 64-bit hash of each row's named values as written, whatever the order of the columns.

    Verdicts are stored under it, so it must never change.
    """
    total = np.zeros(len(frame), np.uint64)
    for name in columns:
        for piece in pieces(cells := frame[name]):
            codes, values = distinct_values(cells.iloc[piece])
            total[piece] += hash_texts([f"{name}\x1f{value}" for value in values])[codes]
    return total
