"""A classification tree over the indicators, as plain data."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from msgspec import Struct

from scoring.care_events.indicators import INDICATORS, feature
from scoring.messages import Message


class Step(Struct, frozen=True):
    """One question on the way to a leaf, with its answer."""

    indicator: str
    above: float
    met: bool

    @property
    def sentence(self) -> Message:
        indicator = INDICATORS[self.indicator]
        if self.met or indicator.opposite:
            return Message("With %(condition)s.", condition=indicator.condition(self.above, opposite=not self.met))
        return Message("Without %(condition)s.", condition=indicator.condition(self.above))


class Tree(Struct, frozen=True, omit_defaults=True):
    """A node with all that hangs from it. The counts are of the patients that it was grown on."""

    patients: int
    recurrences: int
    flags: bool = False
    indicator: str = ""
    above: float = 0
    branches: tuple["Tree", ...] = ()
    """The subtrees for yes and for no. A leaf has none."""

    @property
    def question(self) -> Message:
        return INDICATORS[self.indicator].condition(self.above)

    @property
    def risk(self) -> float:
        """The share of recurrences, drawn a little towards one half so that a small pure leaf is not certain."""
        return (self.recurrences + 0.5) / (self.patients + 1)

    def leaves(self, path: tuple[Step, ...] = ()) -> Iterator[tuple["Tree", tuple[Step, ...]]]:
        if not self.branches:
            yield self, path
        for branch, met in zip(self.branches, (True, False), strict=False):
            yield from branch.leaves((*path, Step(self.indicator, self.above, met)))

    def rows_by_leaf(self, data: pd.DataFrame) -> list[np.ndarray]:
        """The rows that end in each of the `leaves`."""
        return self._split(data, np.arange(len(data)))

    def answers(self, data: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """For each patient, whether the tree flags them, and their leaf's risk."""
        flagged = np.zeros(len(data), bool)
        risk = np.zeros(len(data))
        for (leaf, _), rows in zip(self.leaves(), self.rows_by_leaf(data), strict=True):
            flagged[rows] = leaf.flags
            risk[rows] = leaf.risk
        return flagged, risk

    def _split(self, data: pd.DataFrame, rows: np.ndarray) -> list[np.ndarray]:
        if not self.branches:
            return [rows]
        met = feature(data, self.indicator)[rows] > self.above
        yes, no = self.branches
        return yes._split(data, rows[met]) + no._split(data, rows[~met])


class Tuned(Struct, frozen=True):
    tree: Tree
    cost: float | None = None
    """The cost of a missed recurrence, where a false alarm costs 1."""
