"""Keeps one systematic fault from filling the first places of a ranking."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

FIRST_PLACES = 100
FEWEST_PLACES = 33
"""A cause that would take n of the first hundred places keeps 100 − n, and at least a third. So half is never cut."""
NOTABLE = 2.5
"""No item gives way to one with a lower score, which is half of a rule's warning."""
_FURTHER = 8
"""Finding causes is slow, so they are found for a few items first, and then for so many times more."""


def with_varied_start(
    scores: np.ndarray, order: np.ndarray, causes_of: Callable[[np.ndarray], Sequence[str]]
) -> np.ndarray:
    """The scores, with those of a varied first hundred raised by one amount, to just above the items that give way.

    `order` has the positions by falling score, and `causes_of` takes some of them.
    """
    notable = order[: np.count_nonzero(scores >= NOTABLE)]
    causes: list[str] = []
    first: list[int] = []
    while len(first) < FIRST_PLACES and len(causes) < len(notable):
        causes += causes_of(notable[len(causes) : max(FIRST_PLACES, _FURTHER * len(causes))])
        first = _first_places(causes)
    if not (passed_over := np.setdiff1d(np.arange(max(first, default=0)), first)).size:
        return scores
    raised = scores.copy()
    raised[order[first]] += np.floor(scores[order[passed_over[0]]] - scores[order[first[-1]]]) + 1
    return raised


def _first_places(causes: Sequence[str]) -> list[int]:
    """Cut the causes that take more than half of the places, one after another, since each cut lets others in."""
    quotas: dict[str, int] = {}
    while True:
        first = _within_quotas(causes, quotas)
        taken = Counter(causes[place] for place in first)
        cause, count = max(taken.items(), key=lambda each: each[1])
        if count <= FIRST_PLACES / 2:
            return first
        quotas[cause] = max(FIRST_PLACES - count, FEWEST_PLACES)


def _within_quotas(causes: Sequence[str], quotas: dict[str, int]) -> list[int]:
    first: list[int] = []
    taken = Counter[str]()
    for place, cause in enumerate(causes):
        if taken[cause] < quotas.get(cause, FIRST_PLACES):
            taken[cause] += 1
            first.append(place)
            if len(first) == FIRST_PLACES:
                break
    return first
