"""`survey_share` for all values of a variable at once, in the time that it takes for one."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from scoring.evaluation.intervals import Share, effective_size, exact_limits, kish_size

CANCELLATION = 1e-10
"""A variance below this share of the squares that it is the difference of is the rounding error of zero."""


class Design:
    """How a sample was drawn: each draw's positive weight, and the codes of its unit and its stratum.

    A cluster is a unit's draws within one stratum.
    """

    def __init__(self, weights: np.ndarray, units: np.ndarray, strata: np.ndarray) -> None:
        self.weights = weights
        unit_weights = np.bincount(units, weights)
        self.is_simple = np.count_nonzero(unit_weights) == len(weights) and np.allclose(weights, weights.max(initial=0))
        if self.is_simple:
            return
        self.kish_size = kish_size(unit_weights)
        self.strata = np.unique(strata, return_inverse=True)[1]
        keys, self.clusters = np.unique(self.strata * len(unit_weights) + units, return_inverse=True)
        self.cluster_strata = keys // len(unit_weights)
        self.cluster_weights = np.bincount(self.clusters, weights)


class Portions:
    """The share of a sample's draws that has each code. The code `size` stands for any that no draw has."""

    def __init__(self, design: Design, codes: np.ndarray, size: int) -> None:
        self._design = design
        self._codes = codes.astype(np.intp)
        self.counts = np.bincount(self._codes, minlength=size + 1)
        self.amounts = np.bincount(self._codes, design.weights, size + 1)
        """The sum of the weights."""
        self._values = np.minimum(self.amounts / (self.amounts.sum() or 1), 1)

    def share(self, code: int) -> Share:
        if not (draws := len(self._codes)):
            return Share()
        value, size = float(self._values[code]), float(draws)
        if not self._design.is_simple:
            variances, degrees_of_freedom = self._variances
            kish, uniform = self._design.kish_size, bool(self._has_uniform_stratum[code])
            size = effective_size(value, variances[code], degrees_of_freedom, draws, kish, has_uniform_stratum=uniform)
        return Share(value, *exact_limits(value * size, size), int(self.counts[code]), draws)

    @cached_property
    def _has_uniform_stratum(self) -> np.ndarray:
        counts = self._by_stratum(self._design.strata, self._codes, None)
        return ((counts == 0) | (counts == counts.sum(axis=1, keepdims=True))).any(axis=0)

    @cached_property
    def _variances(self) -> tuple[np.ndarray, int]:
        """Each share's variance between clusters within strata, and their degrees of freedom.

        A cluster's influence is its weight with the code less the share of its whole weight. The sums of their squares
        are multiplied out, so that only the codes that a cluster has are visited.
        """
        design, share = self._design, self._values
        held = csr_array((design.weights, (design.clusters, self._codes))).tocoo()
        strata, whole = design.cluster_strata[held.row], design.cluster_weights[held.row]
        sums, own_squares, products = (
            self._by_stratum(strata, held.col, held.data * factor) for factor in (1, held.data, whole)
        )
        clusters, weights, weight_squares = (
            np.bincount(design.cluster_strata, design.cluster_weights**power)[:, None] for power in range(3)
        )
        positive = own_squares + share**2 * weight_squares
        squares, total = positive - 2 * share * products, sums - share * weights
        spread = np.where(clusters > 1, (clusters * squares - total**2) / np.maximum(clusters - 1, 1), squares).sum(0)
        spread[spread < CANCELLATION * positive.sum(axis=0)] = 0
        return spread / weights.sum() ** 2, int((clusters - 1).sum())

    def _by_stratum(self, strata: np.ndarray, codes: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        size = len(self.counts)
        return np.bincount(strata * size + codes, weights, (strata.max() + 1) * size).reshape(-1, size)
