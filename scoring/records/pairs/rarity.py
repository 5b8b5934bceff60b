"""How unlikely it is that two unrelated records agree in a value: Fellegi and Sunter's u, for each value.

Columns depend on each other, so each is taken given up to two others, as in a Bayesian network. An age then says
next to nothing beside the two dates, and an ICD-10 code little beside the topography.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

SAMPLED_ROWS = 8_000
CONCENTRATIONS = (0.5, 8.0, 128.0)
"""The candidates for how many records' worth of weight the estimate with one parent less gets."""
LEAST_GAIN = 0.02
"""A parent must tell this much of a value, in nats."""
TRIED_IN_PAIRS = 5
"""The first features are also tried two at a time, since a difference says nothing of either of its terms."""
MOST_ENTROPIES = 2
"""A value weighs at most so many times its column's average. Rare values come together, in too few records to see."""
_MOST_CELLS = 4_000_000


class Dependence(NamedTuple):
    parents: tuple[int, ...]
    concentrations: tuple[float, ...]
    entropy: float
    """The mean surprise of the feature's values, given its parents."""
    entropy_alone: float


def dependences(features: Sequence[np.ndarray], rows: np.ndarray) -> list[Dependence]:
    """For each feature, the earlier ones that predict it best in these rows. In a feature, code 0 is missing."""
    sampled = [feature[rows] for feature in features]
    return [_dependence(sampled, child) for child in range(len(sampled))]


def surprise(features: Sequence[np.ndarray], child: int, dependence: Dependence) -> np.ndarray:
    """Each record's -log u for this feature. Neither it nor a partner is counted, and a missing value weighs 0."""
    values = features[child]
    chance = _marginal(values, left_out=2)
    context = np.zeros(len(values), np.int64)
    for parent, concentration in zip(dependence.parents, dependence.concentrations, strict=True):
        context = _joint(context, features[parent])
        chance = _smoothed(*_counts(values, context, left_out=2), chance, concentration)
    weights = np.minimum(-np.log(chance), MOST_ENTROPIES * dependence.entropy)
    return np.where(values == 0, 0, weights).astype(np.float32)


def sample(row_hashes: np.ndarray) -> np.ndarray:
    """Rows chosen whatever the file's order. Of twins every other is taken, or duplicates would look like a law."""
    order = np.argsort(row_hashes)
    hashes = row_hashes[order]
    halved = order[(np.arange(len(order)) - np.searchsorted(hashes, hashes)) % 2 == 0]
    return halved[:: -(-len(halved) // SAMPLED_ROWS)]


def _dependence(features: Sequence[np.ndarray], child: int) -> Dependence:
    values = features[child]
    is_known = values != 0
    if not is_known.any():
        return Dependence((), (), 0.0, 0.0)

    def extended(fit: _Fit, parent: int) -> _Fit:
        context = _joint(fit.context, features[parent])
        agreeing, total = _counts(values, context, left_out=1)
        # Where most records are alone in their context, those that share one are the duplicates themselves.
        if total.mean() < 1:
            return fit
        chances = [_smoothed(agreeing, total, fit.chance, concentration) for concentration in CONCENTRATIONS]
        entropies = [float(-np.log(chance[is_known]).mean()) for chance in chances]
        best = int(np.argmin(entropies))
        parents, concentrations, *_ = fit.dependence
        found = Dependence((*parents, parent), (*concentrations, CONCENTRATIONS[best]), entropies[best], entropy)
        return _Fit(found, context, chances[best])

    chance = _marginal(values, left_out=1)
    entropy = float(-np.log(chance[is_known]).mean())
    alone = _Fit(Dependence((), (), entropy, entropy), np.zeros(len(values), np.int64), chance)
    singles = [extended(alone, parent) for parent in range(child)]
    single = min([alone, *singles], key=_Fit.cost)
    doubles = [extended(single, parent) for parent in range(child) if single is not alone]
    doubles += [extended(singles[one], other) for one, other in combinations(range(min(child, TRIED_IN_PAIRS)), 2)]
    return min([single, *doubles], key=_Fit.cost).dependence


class _Fit(NamedTuple):
    dependence: Dependence
    context: np.ndarray
    chance: np.ndarray

    def cost(self) -> float:
        # Rounded, so that the last digits of a sum never choose between two parents.
        return round(self.dependence.entropy + LEAST_GAIN * len(self.dependence.parents), 6)


def _marginal(values: np.ndarray, left_out: int) -> np.ndarray:
    return ((np.maximum(np.bincount(values) - left_out, 0) + 1) / max(len(values) - left_out + 1, 1))[values]


def _counts(values: np.ndarray, context: np.ndarray, left_out: int) -> tuple[np.ndarray, np.ndarray]:
    """How many other records have each record's context and value, and how many its context."""
    agreeing, total = (np.maximum(np.bincount(keys)[keys] - left_out, 0) for keys in (_joint(context, values), context))
    return agreeing, total


def _smoothed(agreeing: np.ndarray, total: np.ndarray, prior: np.ndarray, concentration: float) -> np.ndarray:
    return (agreeing + concentration * prior) / (total + concentration)


def _joint(context: np.ndarray, values: np.ndarray) -> np.ndarray:
    keys = context * (int(values.max()) + 1) + values
    return keys if keys.max() < min(_MOST_CELLS, 16 * len(keys)) else pd.factorize(keys)[0]
