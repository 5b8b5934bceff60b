"""Groups confirmed faults: by the rule or relation that they break, by their values, or else by their fields."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.messages import Message

Pattern = tuple[tuple[str, str], ...]
"""Columns with their values, in the order of the table."""

SAMPLE_ROWS = 100_000
"""What is usual is counted in at most this many evenly spaced rows, since a page waits for it."""
LEAST_CLASH = 3
"""Two values clash if they are expected together this many times more often than they are observed."""
LEAST_CONFIRMED_ALONE = 0.5
"""A single value is a pattern if this share of its holders are confirmed faults. Else it is right in other items."""
LEAST_CONFIRMED_TOGETHER = 0.1
"""The same for values that an expert has marked together, if they do not clash."""
FEWEST_WITH_A_DATE = 3
"""A date is a pattern only alone and in so many faults, as one that stands for “unknown” is."""
_DATE = re.compile(r"\d{4}-\d\d(-\d\d)?")


class Cause(NamedTuple):
    """A rule or a relation, with the rows that break it."""

    key: str
    text: Message
    columns: Sequence[str]
    rows: np.ndarray
    is_rule: bool = False
    may_become_rule: bool = False


class FaultGroup(NamedTuple):
    faults: list[int]
    matching: np.ndarray
    """The rows that have the cause or the pattern. Where there is neither, the faults."""
    columns: Sequence[str]
    pattern: Pattern = ()
    """The values that make all its faults wrong, if there are such."""
    cause: Cause | None = None


class PatternFinder:
    def __init__(self, table: pd.DataFrame, faults: Mapping[int, Sequence[str]]) -> None:
        """`faults` has the faulty fields of each confirmed row. What is usual is learnt from the other rows."""
        columns = {str(name): pd.Categorical(column) for name, column in table.items()}
        self._codes = {name: column.codes for name, column in columns.items()}
        self._values = {name: column.categories for name, column in columns.items()}
        self._faults = {row: set(fields) & columns.keys() for row, fields in faults.items()}
        others = np.setdiff1d(np.arange(0, len(table), len(table) // SAMPLE_ROWS + 1), list(faults))
        self._sample = {name: codes[others] for name, codes in self._codes.items()}
        self._counts = {name: self._count_values(name, codes) for name, codes in self._sample.items()}
        self._rows_with = cache(lambda name, code: np.flatnonzero(self._codes[name] == code))
        self._clashes = cache(self._clashes_with)

    def groups(self, causes: Iterable[Cause] = ()) -> list[FaultGroup]:
        """A fault is left out if it has no cause, no pattern, and no other fault in the same fields."""
        patterns, groups = self.patterns(), []
        unexplained = dict(self._faults)
        for cause, rows in self._by_cause(causes):
            first, *others = {patterns.get(row, ()) for row in rows}
            groups.append(FaultGroup(rows, cause.rows, cause.columns, () if others else first, cause))
            for row in rows:
                del unexplained[row]
        return [
            *groups,
            *self._by_values({row: patterns.get(row, ()) for row, fields in unexplained.items() if fields}),
        ]

    def _by_cause(self, causes: Iterable[Cause]) -> list[tuple[Cause, list[int]]]:
        """A fault goes with the cause that has most of its fields: a rule first, and then what most faults share."""
        known, faulty = {cause.key: cause for cause in causes}, np.array(list(self._faults), np.int64)
        candidates = defaultdict(list)
        for key, cause in known.items():
            rows = faulty[np.isin(faulty, cause.rows)].tolist()
            rows = [row for row in rows if not self._faults[row] or self._faults[row].intersection(cause.columns)]
            for row in rows:
                candidates[row].append(
                    (len(self._faults[row].intersection(cause.columns)), cause.is_rule, len(rows), key)
                )
        members = defaultdict(list)
        for row in sorted(candidates):
            members[max(candidates[row])[-1]].append(row)
        return [(known[key], rows) for key, rows in members.items()]

    def _by_values(self, patterns: Mapping[int, Pattern]) -> Iterator[FaultGroup]:
        """Values that only one item has are no group of their own while other faults lie in the same fields."""
        members = defaultdict(list)
        for row, pattern in patterns.items():
            recurs = pattern and len(self.rows_of(pattern)) > 1
            members[pattern if recurs else frozenset(self._faults[row])].append(row)
        for key, rows in members.items():
            if isinstance(key, frozenset) and len(rows) > 1:
                yield FaultGroup(rows, np.array(rows), [name for name in self._codes if name in key])
            elif pattern := patterns[rows[0]]:
                yield FaultGroup(rows, self.rows_of(pattern), [name for name, _ in pattern], pattern)

    def patterns(self) -> dict[int, Pattern]:
        """The values of each row's faulty fields. One value alone is seldom wrong, so it gets one that it clashes with.

        Of several that clash about as much, it gets the one that the most faults share. A row is left out if its
        values are right in other items, or are dates.
        """
        candidates = {row: self._candidates(row, fields) for row, fields in self._faults.items() if fields}
        shared = Counter(pattern for patterns in candidates.values() for pattern in patterns)
        chosen = {row: max(patterns, key=shared.__getitem__) for row, patterns in candidates.items()}
        predictive = {pattern for pattern in set(chosen.values()) if self._predicts_a_fault(pattern, shared[pattern])}
        return {row: pattern for row, pattern in chosen.items() if pattern in predictive}

    def rows_of(self, pattern: Pattern) -> np.ndarray:
        first, *others = ((name, self._values[name].get_loc(value)) for name, value in pattern)
        rows = self._rows_with(*first)
        for name, code in others:
            rows = rows[self._codes[name][rows] == code]
        return rows

    def _predicts_a_fault(self, pattern: Pattern, faults: int) -> bool:
        """Whether an item with these values is likely to be wrong, so that they can make a rule."""
        if any(_DATE.fullmatch(value) for _, value in pattern) and (len(pattern) > 1 or faults < FEWEST_WITH_A_DATE):
            return False
        confirmed = faults / len(self.rows_of(pattern))
        if len(pattern) == 1:
            return confirmed >= LEAST_CONFIRMED_ALONE
        codes = [(name, self._values[name].get_loc(value)) for name, value in pattern]
        return confirmed >= LEAST_CONFIRMED_TOGETHER or any(
            self._clashes(*one)[other][code] >= LEAST_CLASH for one, (other, code) in permutations(codes, 2)
        )

    def _candidates(self, row: int, fields: set[str]) -> list[Pattern]:
        """The patterns that could stand for a row's fault, the strongest clash first."""
        clashes = self._clashes(min(fields), self._codes[min(fields)][row]) if len(fields) == 1 else {}
        clashing = {name for name, clash in clashes.items() if clash[self._codes[name][row]] >= LEAST_CLASH}
        undated = (name for name, value in self._pattern(row, clashing) if not _DATE.fullmatch(value))
        strength = {name: clashes[name][self._codes[name][row]] for name in undated}
        least = max(strength.values(), default=0) / 2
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
