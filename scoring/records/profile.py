"""What a column holds, in brief: for the preview, and for the proposal."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from scoring.values.headers import header_words
from scoring.values.missing import is_marker, trimmed
from scoring.values.numbers import is_number, plain_numbers
from scoring.values.tally import tally

TESTED_VALUES = 150


@dataclass(frozen=True)
class Profile:
    name: str
    rows: int
    missing: int
    distinct: int
    """Different values as written, without the missing ones."""
    markers: tuple[str, ...]
    """Values that look like a way to write “missing”."""
    values: list[str]
    """The commonest values first. Of very many, the rarer ones are a sample."""
    counts: list[int]

    @classmethod
    def of(cls, cells: pd.Series, missing_markers: Sequence[str] | None = None) -> Self:
        """Profile a column. Without confirmed markers, whatever looks like one counts as missing."""
        written, counts, distinct = tally(cells)
        pairs = sorted(zip(trimmed(written, missing_markers or ()), counts, strict=True), key=lambda p: (-p[1], p[0]))
        markers = {value for value, _ in pairs if missing_markers is None and is_marker(value)}
        filled = [(value, count) for value, count in pairs if value and value not in markers]
        return cls(
            name=str(cells.name),
            rows=len(cells),
            missing=sum(count for value, count in pairs if not value or value in markers),
            distinct=distinct - (len(pairs) - len(filled)),
            markers=tuple(sorted(markers)),
            values=[value for value, _ in filled],
            counts=[count for _, count in filled],
        )

    @property
    def filled(self) -> int:
        return self.rows - self.missing

    @property
    def words(self) -> str:
        return words_of(self.name)

    def number_range(self, decimal_mark: str) -> tuple[str, str] | None:
        """The least and the greatest number, unless only a sample of the values is known."""
        numbers = list(filter(is_number, plain_numbers(self.values, decimal_mark)))
        is_whole = len(self.values) == self.distinct
        return (min(numbers, key=float), max(numbers, key=float)) if numbers and is_whole else None

    def share(self, test: Callable[[str], object]) -> float:
        """The share of filled cells that pass the test. Of many values, a sample of the cells is tested."""
        return sum(count for value, count in self._tested.items() if test(value)) / max(self._tested.total(), 1)

    @cached_property
    def _tested(self) -> Counter[str]:
        if len(self.values) > TESTED_VALUES:
            cells = np.linspace(0.5, sum(self.counts) - 0.5, TESTED_VALUES)
            return Counter(self.values[position] for position in np.searchsorted(np.cumsum(self.counts), cells))
        tested = Counter[str]()
        for value, count in zip(self.values, self.counts, strict=True):
            tested[value] += count
        return tested


def words_of(header: str) -> str:
    """A header's words, with numbers as words of their own, so that `icd10` and `ICD-10` read the same."""
    return header_words(re.sub(r"(?<=[a-z])(?=\d)|(?<=\d)(?=[A-Za-z])", " ", header))


def profiles(frame: pd.DataFrame) -> list[Profile]:
    return [Profile.of(cells) for _, cells in frame.items()]
