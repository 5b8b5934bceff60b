"""Compares methods by their ranks on several data sets: the tests of Friedman, Nemenyi, and Bergmann and Hommel."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

LEVEL = 0.05
"""The significance level of each test."""
MOST_FOR_BERGMANN_HOMMEL = 9
"""Bergmann and Hommel's correction tries every partition of the methods: 21,147 of nine. More get Holm's."""


@dataclass(frozen=True)
class RankComparison:
    mean_ranks: np.ndarray
    """Each method's mean rank, where 1 is the best."""
    chi_squared: float
    p_value: float
    """The p-value of Friedman's test, corrected for ties."""
    critical_difference: float
    """Mean ranks that differ by more than this differ by Nemenyi's test."""
    pairs: dict[tuple[int, int], float]
    """The corrected p-value of each pair of methods."""

    def alike_runs(self) -> list[tuple[int, int]]:
        """The longest stretches of methods, by their places in rank order, that Nemenyi's test can't tell apart."""
        ranks = np.sort(self.mean_ranks)
        lasts = (np.searchsorted(ranks, ranks + self.critical_difference, side="right") - 1).tolist()
        return [(first, last) for first, last in enumerate(lasts) if last > first and last not in lasts[:first]]


def compare_ranks(results: np.ndarray) -> RankComparison:
    """Test whether methods differ, and which. Higher results are better.

    `results` has a row for each data set and a column for each of two or more methods.
    """
    from scipy import stats

    sets, methods = results.shape
    ranks = stats.rankdata(-results, axis=1)
    means = ranks.mean(axis=0)
    middle = (methods + 1) / 2
    variance = ((ranks - middle) ** 2).sum() / (sets * (methods - 1))
    chi_squared = float(sets * ((means - middle) ** 2).sum() / variance) if variance else 0.0
    standard_error = np.sqrt(methods * (methods + 1) / (6 * sets))
    pairs = list(combinations(range(methods), 2))
    raw = 2 * stats.norm.sf([abs(means[first] - means[second]) / standard_error for first, second in pairs])
    corrected = bergmann_hommel(raw, methods) if methods <= MOST_FOR_BERGMANN_HOMMEL else holm(raw)
    return RankComparison(
        mean_ranks=means,
        chi_squared=chi_squared,
        p_value=float(stats.chi2.sf(chi_squared, methods - 1)),
        critical_difference=float(
            stats.studentized_range.ppf(1 - LEVEL, methods, np.inf) / np.sqrt(2) * standard_error
        ),
        pairs=dict(zip(pairs, corrected.tolist(), strict=True)),
    )


def bergmann_hommel(raw: np.ndarray, methods: int) -> np.ndarray:
    """Correct the p-values of all pairs of methods, given in the order of `combinations`.

    A pair is judged within each exhaustive set: each set of pairs that could all be equal.
    """
    in_set = _exhaustive_sets(methods)
    bounds = in_set.sum(axis=1) * np.where(in_set, raw, 1).min(axis=1)
    return _made_monotone(raw, np.where(in_set, bounds[:, None], 0).max(axis=0))


def holm(raw: np.ndarray) -> np.ndarray:
    """Correct p-values by Holm's step-down method."""
    return _made_monotone(raw, raw * (len(raw) - np.searchsorted(np.sort(raw), raw)))


def _made_monotone(raw: np.ndarray, corrected: np.ndarray) -> np.ndarray:
    """Raise corrected p-values until they are in the order of the raw ones, and cap them at 1."""
    order = np.lexsort((-corrected, raw))
    return np.minimum(np.maximum.accumulate(corrected[order])[np.argsort(order)], 1)


@cache
def _exhaustive_sets(methods: int) -> np.ndarray:
    parts = np.array(list(_partitions(methods)))
    first, second = np.triu_indices(methods, 1)
    return parts[:, first] == parts[:, second]


def _partitions(count: int) -> Iterator[tuple[int, ...]]:
    """Every partition of `count` members, as the number of each member's part."""
    if count == 1:
        yield (0,)
        return
    for smaller in _partitions(count - 1):
        yield from ((*smaller, part) for part in range(max(smaller) + 2))
