"""One of a study's samples, with what the experts have said of it so far."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from scoring.evaluation.intervals import Share, survey_share
from scoring.evaluation.portions import Design, Portions

FINDING, CLEAR, UNSURE, UNJUDGED = "finding", "clear", "unsure", ""
_COLUMNS = ("rows", "items", "sites", "groups", "weights", "outcomes")


@dataclass(frozen=True, eq=False)
class Sample:
    """A sample's draws, with one entry in each array for each, in the order drawn.

    Twins share an item, and a patient's records share a group.
    """

    rows: np.ndarray
    items: np.ndarray
    sites: np.ndarray
    groups: np.ndarray
    weights: np.ndarray
    """How many records of the population a draw stands for."""
    outcomes: np.ndarray
    ranked: bool = False
    stratified: bool = False

    def __len__(self) -> int:
        return len(self.rows)

    def part(self, keep: np.ndarray | list[bool] | slice) -> Self:
        return replace(self, **{name: getattr(self, name)[keep] for name in _COLUMNS})

    @cached_property
    def findings(self) -> np.ndarray:
        return self.outcomes == FINDING

    @cached_property
    def judged(self) -> np.ndarray:
        return self.outcomes != UNJUDGED

    @cached_property
    def decided(self) -> np.ndarray:
        return self.findings | (self.outcomes == CLEAR)

    @cached_property
    def site_codes(self) -> np.ndarray:
        return codes(self.sites)

    @cached_property
    def units(self) -> np.ndarray:
        """Each draw's cluster: its patient, joined in a ranked sample with its twins, which rank together."""
        return cluster_codes(self.groups, self.items) if self.ranked else codes(self.groups)

    @cached_property
    def decided_weights(self) -> np.ndarray:
        """Each draw's weight after adjusting for nonresponse, or zero if it is not decided.

        A site's judged draws stand in for its unjudged ones, so a quick expert does not tilt the figures.
        """
        drawn = np.bincount(self.site_codes, self.weights)
        judged = np.bincount(self.site_codes, self.weights * self.judged)
        return self.weights * self.decided * divide_or_zero(drawn, judged)[self.site_codes]

    def share(self, hits: np.ndarray, weights: np.ndarray) -> Share:
        """A share that rests on verdicts. `weights` are `decided_weights`, set to zero outside the denominator."""
        return survey_share(hits, weights, self.units, self.site_codes * (self.stratified or not self.judged.all()))

    def portions(self, codes: np.ndarray, size: int) -> Portions:
        """The share of all draws, judged or not, that has each of `size` codes."""
        return Portions(self._design, codes, size)

    @cached_property
    def _design(self) -> Design:
        return Design(self.weights, self.units, self.site_codes if self.stratified else np.zeros(len(self), int))


def codes(values: np.ndarray) -> np.ndarray:
    """An integer from 0 for each distinct value."""
    return np.unique(values, return_inverse=True)[1]


def divide_or_zero(numerator: np.ndarray, denominator: np.ndarray | float) -> np.ndarray:
    return np.divide(numerator, denominator, out=np.zeros(np.shape(numerator)), where=np.greater(denominator, 0))


def cluster_codes(groups: np.ndarray, items: np.ndarray) -> np.ndarray:
    """One code for all draws that are joined through shared groups or items."""
    size = len(groups)
    group_codes = codes(groups)
    links = coo_array((np.ones(size), (group_codes, size + codes(items))), shape=(2 * size, 2 * size))
    return connected_components(links, directed=False)[1][group_codes]
