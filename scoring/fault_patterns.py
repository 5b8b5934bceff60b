"""Finds the pattern of each confirmed fault: the few values that make an item wrong."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd

Pattern = tuple[tuple[str, str], ...]
"""Columns with their values, in the order of the table."""

SAMPLE_ROWS = 100_000
"""What is usual is counted in at most this many evenly spaced rows, since a page waits for it."""
LEAST_CLASH = 3
"""Two values clash if they are expected together this many times more often than they are observed."""


class PatternFinder:
    def __init__(self, table: pd.DataFrame, faults: Mapping[int, Sequence[str]]) -> None:
        """`faults` has the faulty fields of each confirmed row. What is usual is learnt from the other rows."""
        columns = {str(name): column.astype("category").cat for name, column in table.items()}
        self._codes = {name: column.codes.to_numpy() for name, column in columns.items()}
        self._values = {name: column.categories for name, column in columns.items()}
        self._faults = {row: set(fields) & columns.keys() for row, fields in faults.items()}
        others = np.setdiff1d(np.arange(0, len(table), len(table) // SAMPLE_ROWS + 1), list(faults))
        self._sample = {name: codes[others] for name, codes in self._codes.items()}
        self._counts = {name: self._count_values(name, codes) for name, codes in self._sample.items()}
        self._rows_with = cache(lambda name, code: np.flatnonzero(self._codes[name] == code))
        self._clashes = cache(self._clashes_with)

    def patterns(self) -> dict[int, Pattern]:
        """The values of each row's faulty fields. One value alone is seldom wrong, so it gets one that it clashes with.

        Of several that clash about as much, it gets the one that the most faults share.
        """
        candidates = {row: self._candidates(row, fields) for row, fields in self._faults.items() if fields}
        shared = Counter(pattern for patterns in candidates.values() for pattern in patterns)
        return {row: max(patterns, key=shared.__getitem__) for row, patterns in candidates.items()}

    def rows_of(self, pattern: Pattern) -> np.ndarray:
        first, *others = ((name, self._values[name].get_loc(value)) for name, value in pattern)
        rows = self._rows_with(*first)
        for name, code in others:
            rows = rows[self._codes[name][rows] == code]
        return rows

    def _candidates(self, row: int, fields: set[str]) -> list[Pattern]:
        """The patterns that could stand for a row's fault, the strongest clash first."""
        clashes = self._clashes(min(fields), self._codes[min(fields)][row]) if len(fields) == 1 else {}
        strength = {name: clash[self._codes[name][row]] for name, clash in clashes.items()}
        least = max(LEAST_CLASH, max(strength.values(), default=0) / 2)
        partners = sorted((name for name in strength if strength[name] >= least), key=lambda name: -strength[name])
        return [self._pattern(row, {*fields, name}) for name in partners] or [self._pattern(row, fields)]

    def _pattern(self, row: int, fields: set[str]) -> Pattern:
        return tuple((name, self._values[name][codes[row]]) for name, codes in self._codes.items() if name in fields)

    def _clashes_with(self, field: str, code: int) -> dict[str, np.ndarray]:
        """For each value of each other column: expected ÷ observed items that also hold this value of the field."""
        holders = np.flatnonzero(self._sample[field] == code)
        share = len(holders) / max(1, len(self._sample[field]))
        return {
            name: (self._counts[name] * share + 1) / (self._count_values(name, codes[holders]) + 1)
            for name, codes in self._sample.items()
            if name != field
        }

    def _count_values(self, name: str, codes: np.ndarray) -> np.ndarray:
        return np.bincount(codes, minlength=len(self._values[name]))
