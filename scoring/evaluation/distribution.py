"""How the values of a variable differ between a sample and its population, or between two extracts."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import rel_entr

Counts = Mapping[str, float]
_RESHUFFLES = 499
"""Gives a level of 1 in 500, so that a false alarm is rare even in a table of many columns."""


@dataclass(frozen=True)
class Shift:
    divergence: float | None = None
    """Jensen–Shannon divergence in bits: 0 for equal shares, 1 for no value in common."""
    most_over: str | None = None
    """The value whose share rose by the most points."""
    most_under: str | None = None
    """The value whose share fell by the most points."""


def shift(before: Counts, after: Counts) -> Shift:
    """How the shares of a variable's values changed. It is empty if either side has no item."""
    values, old, new = _aligned(before, after)
    if not old.sum() or not new.sum():
        return Shift()
    old = old / old.sum()
    new = new / new.sum()
    if np.allclose(old, new, rtol=0, atol=1e-12):
        return Shift(0.0)
    return Shift(float(_jensen_shannon(old, new)), values[np.argmax(new - old)], values[np.argmin(new - old)])


def chance_divergence(before: Mapping[str, int], after: Mapping[str, int]) -> float:
    """The largest divergence in seeded reshuffles of both sides' items. Equal sources exceed it once in 500."""
    _, old, new = _aligned(before, after)
    if not old.sum() or not new.sum():
        return 0.0
    both = (old + new).astype(np.int64)
    reshuffled = np.random.default_rng(0).multivariate_hypergeometric(both, int(new.sum()), size=_RESHUFFLES)
    return float(_jensen_shannon((both - reshuffled) / old.sum(), reshuffled / new.sum()).max())


def _aligned(before: Counts, after: Counts) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The values of both sides, and each side's counts in that order."""
    values = sorted(before.keys() | after.keys())
    old, new = (np.array([counts.get(value, 0) for value in values], dtype=float) for counts in (before, after))
    return values, old, new


def _jensen_shannon(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    mixture = (old + new) / 2
    return np.clip((rel_entr(old, mixture) + rel_entr(new, mixture)).sum(axis=-1) / (2 * np.log(2)), 0, 1)


def shifts(before: Mapping[str, Counts], after: Mapping[str, Counts]) -> dict[str, Shift]:
    """The shift of each variable that both sides have, largest first."""
    found = {name: shift(counts, after[name]) for name, counts in before.items() if name in after}
    return dict(sorted(found.items(), key=lambda entry: -(entry[1].divergence or 0)))


def pooled(parts: Iterable[Mapping[str, int]]) -> Counter[str]:
    """The sum of several tables of counts, such as those of each site."""
    total: Counter[str] = Counter()
    for counts in parts:
        total.update(counts)
    return total


def commonest_first(counts: Counts) -> list[str]:
    return sorted(counts, key=lambda value: (-counts[value], value))


def diversity(codes: np.ndarray) -> int:
    """The number of distinct values, given a code from 0 for each. Missing is one of them."""
    return int(np.count_nonzero(np.bincount(codes)))
