"""Keeps one systematic fault from filling the first places of a ranking."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

_FURTHER = 8
"""Finding causes is slow, so they are found for a few items first, and then for so many times more."""


@dataclass(frozen=True, kw_only=True)
class Variety:
    """How a detector's causes share the first `places`.

    A cause that would take more than `most` of them loses two for each one too many, but keeps the `fewest`.
    """

    notable: float
    """An item with a lower score belongs to no cause, and none gives way to it."""
    places: int = 30
    most: int = 10
    fewest: int = 3
    step: float = 0.01
    """The first places' scores rise by a multiple of this."""
    narrow: bool = True
    """Whether one answer may settle all items of a cause. If not, a suspect column is a cause too."""

    def varied(
        self, scores: np.ndarray, order: np.ndarray, causes_of: Callable[[np.ndarray], Sequence[str]]
    ) -> np.ndarray:
        """The scores, with those of the varied first places raised by one amount, above the items that give way.

        `order` has the positions, or only the notable ones, by falling score.
        `causes_of` takes some of them, and gives "" for one without a cause.
        """
        notable = order[: np.count_nonzero(scores >= self.notable)]
        causes: list[str] = []
        first: list[int] = []
        while len(first) < self.places and len(causes) < len(notable):
            causes += causes_of(notable[len(causes) : max(self.places, _FURTHER * len(causes))])
            first = self._first_places(causes)
        if not (passed_over := np.setdiff1d(np.arange(max(first, default=0)), first)).size:
            return scores
        raised = scores.copy()
        gap = scores[order[passed_over[0]]] - scores[order[first[-1]]]
        # The margin keeps a gap of just one step from ending in a tie.
        raised[order[first]] += (np.floor(gap / self.step + 1e-6) + 1) * self.step
        return raised

    def _first_places(self, causes: Sequence[str]) -> list[int]:
        """Cut the causes that take too many places, one after another, since each cut lets others in."""
        quotas: dict[str, int] = {}
        while True:
            first = self._within_quotas(causes, quotas)
            taken = Counter(causes[place] for place in first if causes[place])
            cause, count = max(taken.items(), key=lambda each: each[1], default=("", 0))
            if count <= self.most:
                return first
            quotas[cause] = max(2 * self.most - count, self.fewest)

    def _within_quotas(self, causes: Sequence[str], quotas: dict[str, int]) -> list[int]:
        first: list[int] = []
        taken = Counter[str]()
        for place, cause in enumerate(causes):
            if taken[cause] < quotas.get(cause, self.places):
                taken[cause] += 1
                first.append(place)
                if len(first) == self.places:
                    break
        return first
