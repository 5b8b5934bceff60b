"""A column of text as a few levels, and the traits that levels share: a part of a code, or a range of numbers."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from scoring.records.encoding import finite_numbers
from scoring.records.intervals import NOT_KNOWN
from scoring.values.distinct import distinct_values

FEW_VALUES = 12
"""A column with no more values than this is read as codes, as grades and stages are."""
MOSTLY = 0.8
"""The share of a column's cells that makes it one of numbers, or of identifiers."""
QUANTILES = 1 / (1 + np.exp(-1.5 * np.sinh(np.linspace(-2.2, 2.2, 23))))
"""The edges of the ranges: from 0.1% to 99.9%, in steps of about 7% in the middle."""
RANGE_WIDTHS = (2, 4, 8)
"""So many neighbouring ranges share a trait."""
_TOKEN = re.compile(r"\d+|\b[IVX]+(?=[A-Da-d]\d?\b)|[^\W\d]+")
"""A number or a word. The Roman numeral of a stage such as IIIA is one of its own."""

Reading = Literal["codes", "numbers", "either"]


class Trait(NamedTuple):
    """Something that can be said of a value, and the levels that it is true of."""

    kind: Literal["is", "missing", "starts", "ends", "among", "between", "number"]
    levels: tuple[int, ...]
    text: str = ""
    upto: str = ""
    members: tuple[str, ...] = ()
    """The values of a family that its common part doesn't single out, since “Stage III” starts with “Stage II” too."""


class ValueCounts(NamedTuple):
    """A column's different values in sorted order, and how many records hold each."""

    values: np.ndarray
    records: np.ndarray

    @classmethod
    def of(cls, column: pd.Series) -> Self:
        """An interval that is not known is no value."""
        codes, values = distinct_values(column)
        positions, distinct = pd.factorize(np.array(values, object))
        order = sorted(range(len(distinct)), key=distinct.tolist().__getitem__)
        counts = cls(distinct[order], np.bincount(positions, np.bincount(codes)).astype(int)[order])
        return counts.where(counts.values != NOT_KNOWN)

    def where(self, is_kept: np.ndarray) -> Self:
        return type(self)(self.values[is_kept], self.records[is_kept])


@dataclass(frozen=True)
class Codes:
    """A level for each of the commonest values. The last level is for every other value."""

    values: list[str]

    @classmethod
    def of(cls, counts: ValueCounts, most: int) -> Self:
        return cls(sorted(counts.values[np.argsort(-counts.records, kind="stable")[:most]]))

    @property
    def size(self) -> int:
        return len(self.values) + 1

    def levels(self, values: list[str]) -> np.ndarray:
        level_of = {value: level for level, value in enumerate(self.values)}
        return np.array([level_of.get(value, len(level_of)) for value in values], np.intp)

    def traits(self) -> list[Trait]:
        values = np.array(self.values, np.dtypes.StringDType())
        families = defaultdict(list)
        for level, value in enumerate(self.values):
            for part in _parts(value):
                families[part].append(level)
        # Of parts that pick the same values, the longest says most.
        sharing = {tuple(families[part]): part for part in sorted(families, key=lambda p: (len(p[1]), p))}
        shared = {levels: part for levels, part in sharing.items() if 1 < len(levels) < len(self.values)}
        own = [Trait("is" if value else "missing", (level,), value) for level, value in enumerate(self.values)]
        return own + [
            Trait(kind, levels, text)
            if _holding(values, kind, text) == levels
            else Trait("among", levels, members=tuple(self.values[level] for level in levels))
            for levels, (kind, text) in sorted(shared.items())
        ]


@dataclass(frozen=True)
class Numbers:
    """Ranges in order, narrow in the tails and parted at 0, then the column's words (such as missing) as codes."""

    lowest: list[float]
    highest: list[float]
    words: Codes

    @classmethod
    def of(cls, counts: ValueCounts, most: int) -> Self:
        numbers = _numbers(counts.values)
        is_word = np.isnan(numbers)
        values, positions = np.unique(numbers[~is_word], return_inverse=True)
        tally = np.bincount(positions, counts.records[~is_word])
        shares = tally.cumsum() / tally.sum()
        last_negative = np.flatnonzero(values < 0)[-1:]
        last = np.unique([*np.searchsorted(shares, QUANTILES), *last_negative, len(values) - 1])
        first = np.append(0, last[:-1] + 1)
        return cls(values[first].tolist(), values[last].tolist(), Codes.of(counts.where(is_word), most))

    @property
    def size(self) -> int:
        return len(self.lowest) + self.words.size

    def levels(self, values: list[str]) -> np.ndarray:
        numbers = _numbers(values)
        levels = np.searchsorted(self.highest[:-1], numbers)
        words = np.flatnonzero(np.isnan(numbers))
        levels[words] = len(self.lowest) + self.words.levels([values[position] for position in words])
        return levels

    def traits(self) -> list[Trait]:
        count = len(self.lowest)
        spans = {(level, level) for level in range(count)}
        for width in RANGE_WIDTHS:
            starts = range(-width // 2, count, width // 2)
            spans |= {(max(start, 0), min(start + width, count) - 1) for start in starts}
        ranges = [
            Trait("between", tuple(range(low, high + 1)), f"{self.lowest[low]:.12g}", f"{self.highest[high]:.12g}")
            for low, high in sorted(spans, key=lambda span: (span[1] - span[0], span))
        ]
        ranges.append(Trait("number", tuple(range(count)), ranges[0].text, f"{self.highest[-1]:.12g}"))
        return ranges + [word._replace(levels=tuple(count + i for i in word.levels)) for word in self.words.traits()]


def column_of(column: pd.Series, most_codes: int, reading: Reading = "either") -> Codes | Numbers | None:
    """How to read a column. Constants and identifiers are left out."""
    counts = ValueCounts.of(column)
    if len(counts.values) < 2:
        return None
    if len(counts.values) <= FEW_VALUES and reading != "numbers":
        return Codes.of(counts, most_codes)
    given = counts.where(counts.values != "")
    if reading == "numbers" or (reading == "either" and _holds_quantities(given)):
        return Numbers.of(counts, most_codes)
    identifies = len(given.values) > FEW_VALUES and (given.records == 1).sum() > MOSTLY * given.records.sum()
    return None if identifies else Codes.of(counts, most_codes)


def _holds_quantities(counts: ValueCounts) -> bool:
    numbers = _numbers(counts.values)
    values, records = counts.where(~np.isnan(numbers))
    if len(values) <= FEW_VALUES or records.sum() < MOSTLY * counts.records.sum():
        return False
    if not all(map(str.isdigit, values)):
        return True
    serial = records.max() == 1 and np.nanmax(numbers) - np.nanmin(numbers) < 2 * len(values)
    # Neighbouring quantities are about equally common; neighbouring codes, such as 8140 and 8141, are not.
    jagged = np.abs(np.diff(records)).sum() > 0.8 * records.sum() and len(set(map(len, values))) == 1
    return not (serial or jagged or any(len(value) > 1 and value[0] == "0" for value in values))


def _numbers(values: Iterable[str]) -> np.ndarray:
    return finite_numbers([value.replace(",", ".") for value in values])


def _parts(value: str) -> set[tuple[Literal["starts", "ends"], str]]:
    """The parts of a code: 8500/3 starts with 850 and 8500, and ends with /3."""
    parts: set[tuple[Literal["starts", "ends"], str]] = set()
    for token in list(_TOKEN.finditer(value))[:4]:
        parts.add(("starts", value[: token.end()]))
        # What follows a point only subdivides what precedes it: C50.4 and C18.4 have nothing in common.
        if token.start() and value[token.start() - 1] in "/-_(:":
            parts.add(("ends", value[token.start() - 1 :]))
        if token.group().isdigit() and len(token.group()) > 2:
            parts.add(("starts", value[: token.end() - 1]))
    return parts


def _holding(values: np.ndarray, kind: str, part: str) -> tuple[int, ...]:
    holds = np.strings.startswith(values, part) if kind == "starts" else np.strings.endswith(values, part)
    return tuple(np.flatnonzero(holds).tolist())
