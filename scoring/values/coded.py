"""Columns as positions in a short list of values, so that each value, or combination of values, is read once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from scoring.values.distinct import distinct_values


class Coded(NamedTuple):
    """A column as each record's position in a list of values."""

    codes: np.ndarray
    values: list[str]

    @classmethod
    def of(cls, cells: pd.Series) -> Self:
        codes, values = distinct_values(cells)
        return cls(codes.astype(_narrowest(values)), values)

    def each(self, read: Callable[[str], float]) -> np.ndarray:
        """The number that `read` makes of each record's value."""
        return np.array(list(map(read, self.values)), float).take(self.codes)

    @property
    def known(self) -> np.ndarray:
        """Whether each record has a value."""
        if self.values.count("") == 1:
            return self.codes != self.values.index("")
        return np.array(list(map(bool, self.values)), bool).take(self.codes)

    def take(self, rows: np.ndarray) -> Self:
        """Some records, with only the values that they have."""
        codes, used = pd.factorize(self.codes[rows])
        return type(self)(codes.astype(self.codes.dtype), [self.values[code] for code in used.tolist()])

    def tolist(self) -> list[str]:
        return [self.values[code] for code in self.codes.tolist()]


def combine(read: Callable[..., str], *columns: Coded) -> Coded:
    """What `read` makes of each record's values in one or more columns."""
    varying = [column for column in columns if len(column.values) != 1] or [columns[0]]
    if len(varying) == 1:
        codes = varying[0].codes
        arguments = [c.values if c is varying[0] else c.values * len(varying[0].values) for c in columns]
    else:
        codes, arguments = combinations(columns)
    merged, distinct = pd.factorize(np.array(list(map(read, *arguments)), object))
    return Coded(merged.astype(_narrowest(values := distinct.tolist())).take(codes), values)


def combinations(columns: Sequence[Coded]) -> tuple[np.ndarray, list[list[str]]]:
    """Each record's position among the combinations of values that occur, and each column's values in these."""
    keys, span = np.zeros(len(columns[0].codes), np.int64), 1
    for codes, values in columns:
        if span * len(values) >= 2**62:
            keys, span = _renumbered(keys, span)
        if len(values) > 1:
            keys *= len(values)
            keys += codes
            span *= len(values)
    positions, count = _renumbered(keys, span)
    examples = np.empty(count, np.intp)
    examples[positions] = np.arange(len(positions))
    return positions, [np.array(values, object)[codes[examples]].tolist() for codes, values in columns]


def _renumbered(keys: np.ndarray, span: int) -> tuple[np.ndarray, int]:
    """Keys below `span` numbered without gaps, and how many differ. A table is faster than hashing, if it is small."""
    if span > len(keys):
        positions, distinct = pd.factorize(keys)
        return positions, len(distinct)
    occurs = np.zeros(span, bool)
    occurs[keys] = True
    return (np.cumsum(occurs) - 1).take(keys), int(occurs.sum())


def _narrowest(values: list[str]) -> np.dtype:
    return np.min_scalar_type(-len(values) - 1)
