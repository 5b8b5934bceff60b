"""The learner of a kind that declares its items' traits, such as their code or their patient."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.learning.features import NONE, Features, indicators
from scoring.learning.learner import Learner
from scoring.order import seeded_hash
from scoring.values.distinct import distinct_rows

CAUSE_EFFECT = 1.5
TRAIT_EFFECT = 0.7
"""Prior standard deviations. A verdict says more about the items with its cause than about those with a trait."""


class Traits(NamedTuple):
    """What a verdict on one item can teach about others."""

    table: pd.DataFrame
    """A row for each item. Items share a trait if they are equal in a column; a missing value is none."""
    urgent: np.ndarray | None = None
    """Which items are asked first, whatever is learned."""


def joint(*columns: pd.Series | np.ndarray) -> np.ndarray:
    """A trait that items share if they are equal in all these columns."""
    return distinct_rows(np.column_stack([pd.factorize(column)[0] for column in columns]))[1]


def learner_of_traits(traits: Traits, scores: np.ndarray, causes: np.ndarray, keys: np.ndarray, seed: int) -> Learner:
    """`causes` has a number for each item's cause, or 0, and `keys` has the items' fingerprints."""
    parts = [_shared(pd.factorize(column)[0], TRAIT_EFFECT) for _, column in traits.table.items()]
    parts.append(_shared(np.where(causes > 0, 0, NONE), CAUSE_EFFECT))
    parts.append(_shared(causes - 1, CAUSE_EFFECT))
    return Learner.of(
        scores,
        parts,
        keys=keys,
        tie_keys=seeded_hash(keys, seed),
        suspect_field=np.zeros(len(scores), int),
        suspect_value=causes.astype(int),
        urgent=traits.urgent,
    )


def _shared(codes: np.ndarray, effect: float) -> Features:
    """One feature for each code that several items have. It is about no column that an expert could mark."""
    is_shared = (codes != NONE) & (np.bincount(codes - NONE)[codes - NONE] > 1)
    values, places = indicators(codes[:, None], np.where(is_shared, 0, NONE)[:, None], effect)
    return Features(values, np.full_like(places, NONE))
