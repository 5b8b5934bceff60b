"""What the search for breaks takes: each record's reporter, period and values, as small whole numbers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class Field:
    """A column with few values. The last code stands for all that have no label, and is never reported."""

    name: str
    codes: np.ndarray
    labels: list[str]
    is_compared: bool = True
    """Whether reporters are compared in it. They may well differ in their patients' ages or homes."""
    follows_up: bool = False
    """Whether it grows with the time since diagnosis, as the share of the dead does."""
    is_of_the_site: bool = False
    """Whether the coarsest stratum of the mix of cases is read from it."""

    @property
    def size(self) -> int:
        return len(self.labels) + 1


@dataclass(frozen=True, eq=False)
class Cases:
    group_of: np.ndarray
    groups: list[str]
    """The reporters' names. "" stands for records of no reporter, or of one that is too small to judge."""
    period_of: np.ndarray
    periods: list[str]
    """The periods' names, in the order of time."""
    mix: list[np.ndarray]
    """Each record's stratum in the mix of cases, from coarse to fine, such as by site and then also by sex and age."""

    @cached_property
    def _cell_of(self) -> np.ndarray:
        return self.group_of.astype(np.int64) * len(self.periods) + self.period_of

    @cached_property
    def is_named(self) -> np.ndarray:
        return np.array([name != "" for name in self.groups], bool)

    def counts(self, field: Field) -> np.ndarray:
        """The number of records by group, period and value."""
        shape = (len(self.groups), len(self.periods), field.size)
        return cross_table(self._cell_of, field.codes, shape[0] * shape[1], field.size).reshape(shape)


def cross_table(rows: np.ndarray, columns: np.ndarray, height: int, width: int) -> np.ndarray:
    """How often each pair of codes occurs."""
    cells = rows.astype(np.int64, copy=False) * width + columns
    return np.bincount(cells, minlength=height * width).reshape(height, width).astype(float)


def explained_share(table: np.ndarray) -> float:
    """Theil's U: the share of the entropy of a table's columns that its rows explain. Leading axes are held fixed."""

    def entropy(counts: np.ndarray) -> float:
        shares = counts / np.maximum(counts.sum(-1, keepdims=True), 1)
        chance = (np.maximum((counts > 0).sum(-1) - 1, 0) / 2).sum()  # Miller's correction for sparse rows.
        return float(chance - (counts * np.log(np.where(shares > 0, shares, 1))).sum())

    whole = entropy(table.sum(-2))
    return 1 - entropy(table) / whole if whole else 0.0
