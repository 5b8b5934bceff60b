"""The ways in which a series can break: which periods are usual, which changed, and which lie between."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

SIDE = 5
"""The most periods on either side of a step that are compared, so that a series can break more than once."""
LONGEST_TRANSITION = 2
LONGEST_EPISODE = 4


class Shapes(NamedTuple):
    """Each is a matrix of 0 and 1, with a row for each shape and a column for each period."""

    usual: np.ndarray
    changed: np.ndarray
    between: np.ndarray

    @property
    def window(self) -> np.ndarray:
        return self.usual + self.changed + self.between

    @property
    def usual_again(self) -> np.ndarray:
        """The usual periods after an episode."""
        return self.usual * (np.cumsum(self.changed, 1) > 0)


@cache
def shapes_of(periods: int) -> Shapes:
    spans = [*_steps(periods), *_episodes(periods)]
    matrices = np.zeros((len(Shapes._fields), len(spans), periods))
    for shape, parts in enumerate(spans):
        for matrix, members in zip(matrices, parts, strict=True):
            matrix[shape, members] = 1
    return Shapes(*matrices)


Spans = tuple[list[int], list[int], list[int]]


def _steps(periods: int) -> Iterator[Spans]:
    for start in range(1, periods):
        usual = list(range(max(0, start - SIDE), start))
        for length in range(LONGEST_TRANSITION + 1):
            changed = list(range(start + length, min(periods, start + length + SIDE)))
            # A transition is told from a trend only by level ground on both sides.
            if min(len(usual), len(changed)) > length:
                yield usual, changed, list(range(start, start + length))


def _episodes(periods: int) -> Iterator[Spans]:
    for start in range(1, periods):
        for end in range(start + 1, min(periods, start + LONGEST_EPISODE + 1)):
            around = [*range(max(0, start - SIDE), start), *range(end, min(periods, end + SIDE))]
            yield around, list(range(start, end)), []
