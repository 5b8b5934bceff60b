"""Finds frequent patterns, and adds up those that match each record.

A term is one frequent value of one column, numbered from 0 in column order. Records arrive as a matrix with the term
of each cell, or `NO_TERM` where the value is rare. A pattern is a row of rising terms, padded with `NO_TERM`.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from scoring.messages import InputError
from scoring.progress import Progress, part_of
from scoring.values.distinct import distinct_rows

NO_TERM = -1
MAX_TERMS = 10_000
MAX_PATTERNS = 500_000
MAX_CANDIDATES = 50_000_000
"""Patterns multiply with nearly constant columns. These limits bound the time and memory of the search."""
MOST_HALVED_COLUMNS = 60
"""In a wider table hardly two records share a half, so nothing is saved by cutting them in two."""
_DENSE_SHARE = 0.1
_WORDS_AT_ONCE = 1 << 16
_CELLS_AT_ONCE = 1 << 23


class _TooManyError(Exception):
    pass


class _Distinct(NamedTuple):
    rows: np.ndarray
    positions: np.ndarray


@dataclass(frozen=True)
class Patterns:
    terms: np.ndarray
    counts: np.ndarray
    """How many records hold each pattern."""
    term_columns: np.ndarray

    def __len__(self) -> int:
        return len(self.counts)

    def matched_counts(self, records: np.ndarray) -> np.ndarray:
        """The sum of the counts of the patterns that each record holds."""
        if records.shape[1] <= MOST_HALVED_COLUMNS:
            return self._sums(self.terms, self.counts, self._record_halves(records))
        # A pattern is counted once, as the completion of its other terms by its first.
        completions = _Completions.of(self, places=[0])
        parts = self._flags(records, completions)
        return np.concatenate([(completions.sums(flags) * flags[:-1]).sum(axis=0) for flags in parts])

    def term_contributions(self, records: np.ndarray) -> Iterator[np.ndarray]:
        """For each term in turn, what it adds to each record's sum, or would add if the record had it."""
        if records.shape[1] > MOST_HALVED_COLUMNS:
            yield from np.hstack(list(map(self._completions.sums, self._flags(records, self._completions))))
            return
        halves = self._record_halves(records)
        for term in range(len(self.term_columns)):
            holding = (self.terms == term).any(axis=1)
            rest = np.where(self.terms[holding] == term, NO_TERM, self.terms[holding])
            yield self._sums(rest, self.counts[holding], halves)

    @cached_property
    def _completions(self) -> "_Completions":
        return _Completions.of(self, places=range(self.terms.shape[1]))

    def _flags(self, records: np.ndarray, completions: "_Completions") -> Iterator[np.ndarray]:
        """The `_term_flags` of a few records at a time."""
        for part in np.array_split(records, len(records) * max(completions.counts.shape) // _CELLS_AT_ONCE + 1):
            yield _term_flags(part[:, self.term_columns], np.arange(len(self.term_columns)))

    @property
    def _middle(self) -> int:
        """The first column of the right half."""
        return self.term_columns[len(self.term_columns) // 2] if len(self) else 0

    def _record_halves(self, records: np.ndarray) -> list[_Distinct]:
        return [_Distinct(*distinct_rows(half)) for half in np.hsplit(records, [self._middle])]

    def _sums(self, terms: np.ndarray, counts: np.ndarray, records: list[_Distinct]) -> np.ndarray:
        """For each record, the sum of the counts of those of these patterns that it holds.

        Records and patterns are cut into a left and a right half, of which there are far fewer different ones. The
        counts then form a sparse matrix of left by right halves. Sums of whole numbers are exact in any order.
        """
        totals = np.zeros(len(records[0].positions))
        if not len(counts):
            return totals
        is_left = terms < np.searchsorted(self.term_columns, self._middle)
        columns = self.term_columns - self._middle * (self.term_columns >= self._middle)
        patterns = [_Distinct(*distinct_rows(np.sort(np.where(side, terms, NO_TERM)))) for side in (is_left, ~is_left)]
        few, many = np.argsort([len(half.rows) for half in patterns])
        matrix = sparse.csr_array((counts.astype(float), (patterns[few].positions, patterns[many].positions)))
        for part in _slices(len(totals), _CELLS_AT_ONCE // matrix.shape[1]):
            holds_many, many_of = _matches(patterns[many].rows, records[many], part, columns)
            holds_few, few_of = _matches(patterns[few].rows, records[few], part, columns)
            sums = (matrix @ holds_many).T.copy()
            holds = holds_few.T.copy()
            for rows in _slices(len(many_of), _WORDS_AT_ONCE // matrix.shape[0]):
                totals[part][rows] = np.einsum("ij,ij->i", sums.take(many_of[rows], 0), holds.take(few_of[rows], 0))
        return totals


class _Completions(NamedTuple):
    """Patterns as a term and the rest that it completes."""

    rests: np.ndarray
    counts: np.ndarray | sparse.csr_array
    """The patterns' counts, as terms by rests."""

    @classmethod
    def of(cls, patterns: Patterns, places: Sequence[int]) -> Self:
        """Each pattern once for each of these places, with the term that it has there."""
        terms = np.concatenate([patterns.terms[:, place] for place in places])
        padded = np.pad(patterns.terms, ((0, 0), (0, 1)), constant_values=NO_TERM)
        is_term = terms != NO_TERM
        rests, positions = distinct_rows(np.concatenate([np.delete(padded, place, 1) for place in places])[is_term])
        cells = np.tile(patterns.counts.astype(float), len(places))[is_term], (terms[is_term], positions)
        counts = sparse.csr_array(cells, shape=(len(patterns.term_columns), len(rests)))
        return cls(rests, counts.toarray() if counts.nnz > _DENSE_SHARE * math.prod(counts.shape) else counts)

    def sums(self, flags: np.ndarray) -> np.ndarray:
        """For each term and each record of the `_term_flags`, the counts of the patterns that the term completes."""
        return self.counts @ _intersection(self.rests, flags).astype(float)


def _matches(
    patterns: np.ndarray, records: _Distinct, part: slice, columns: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Which patterns each different record of the part holds, and each record's position among those."""
    positions, rows = pd.factorize(records.positions[part])
    terms = np.flatnonzero(np.bincount(patterns[patterns != NO_TERM]))
    flags = _term_flags(records.rows[np.ix_(rows, columns[terms])], terms)
    return _intersection(np.where(patterns == NO_TERM, NO_TERM, np.searchsorted(terms, patterns)), flags), positions


def frequent_patterns(
    records: np.ndarray, term_columns: np.ndarray, min_count: int, max_length: int, progress: Progress
) -> tuple[Patterns, int | None]:
    """The frequent patterns, and the length at which the search stopped early if longer ones are too many.

    As in Apriori, two frequent patterns that differ only in their last term make a longer candidate.
    """
    if len(term_columns) > MAX_TERMS:
        raise InputError(
            "More than %(limit)s values are frequent, too many for FindFPOF. Raise the minimum support (min_support).",
            limit=MAX_TERMS,
        )
    max_length = min(max_length, max(1, len(np.unique(term_columns))))
    bitsets = _Bitsets(records, term_columns)
    level = np.arange(len(term_columns), dtype=np.int32)[:, None]
    levels = [level]
    counts = [bitsets.count(bitsets.words[:-1])]
    stopped_at = None
    for length in range(1, max_length):
        report = part_of(progress, (length - 1) / (max_length - 1), length / (max_length - 1))
        try:
            level, level_counts = _next_level(level, bitsets, min_count, MAX_PATTERNS - sum(map(len, levels)), report)
        except _TooManyError:
            stopped_at = max_length = length
            break
        levels.append(level)
        counts.append(level_counts)
    padded = [np.pad(level, ((0, 0), (0, max_length - level.shape[1])), constant_values=NO_TERM) for level in levels]
    return Patterns(np.concatenate(padded), np.concatenate(counts), term_columns), stopped_at


class _Bitsets:
    """One row of bits for each term. Equal records share a bit: 13 of them take three, of weights 8, 4 and 1."""

    def __init__(self, records: np.ndarray, term_columns: np.ndarray) -> None:
        distinct, positions = distinct_rows(records)
        repeats = np.bincount(positions)
        planes = []
        for part in _slices(len(distinct), _CELLS_AT_ONCE // (len(term_columns) + 1)):
            flags = _term_flags(distinct[part][:, term_columns], np.arange(len(term_columns)))
            for bit in range(int(repeats[part].max()).bit_length()):
                planes.append((_packed(flags.compress((repeats[part] >> bit) & 1, axis=1)), 2.0**bit))
        self.words = np.hstack([words for words, _ in planes])
        self._weights = np.concatenate([np.full(words.shape[1], weight) for words, weight in planes])

    def count(self, words: np.ndarray) -> np.ndarray:
        return (np.bitwise_count(words).astype(float) @ self._weights).astype(np.int64)


def _next_level(
    level: np.ndarray, bitsets: _Bitsets, min_count: int, room: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    patterns = [np.empty((0, level.shape[1] + 1), np.int32)]
    counts = [np.empty(0, np.int64)]
    for parents, siblings in _sibling_pairs(level, max(1, _WORDS_AT_ONCE // bitsets.words.shape[1])):
        first = parents[0]
        added = level[siblings, -1]
        words = _intersection(level[first : parents[-1] + 1], bitsets.words)[parents - first]
        words &= bitsets.words[added]
        found = bitsets.count(words)
        frequent = found >= min_count
        patterns.append(np.column_stack([level[parents[frequent]], added[frequent]]))
        counts.append(found[frequent])
        room -= len(counts[-1])
        if room < 0:
            raise _TooManyError
        progress(first / len(level))
    return np.concatenate(patterns), np.concatenate(counts)


def _sibling_pairs(level: np.ndarray, size: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each pattern with each later one that differs only in the last term, in batches of about `size` pairs."""
    family = distinct_rows(level[:, :-1])[1]
    later = np.searchsorted(family, family, side="right") - np.arange(len(level)) - 1
    if later.sum() > MAX_CANDIDATES:
        raise _TooManyError
    before = np.cumsum(later) - later
    edges = np.unique(np.searchsorted(before, np.arange(0, later.sum() + size, size)))
    for start, end in pairwise(edges):
        parents = np.repeat(np.arange(start, end), later[start:end])
        if len(parents):
            yield parents, parents + 1 + np.arange(len(parents)) - (before[parents] - before[start])


def _term_flags(cells: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """Terms by records, from each term's column. The extra last row, which `NO_TERM` selects, is true for all."""
    flags = np.ones((len(terms) + 1, len(cells)), bool)
    np.equal(cells.T, terms[:, None], out=flags[:-1])
    return flags


def _packed(flags: np.ndarray) -> np.ndarray:
    words = np.zeros((len(flags), -(-flags.shape[1] // 64)), np.uint64)
    packed = np.packbits(flags, axis=1)
    words.view(np.uint8)[:, : packed.shape[1]] = packed
    return words


def _intersection(patterns: np.ndarray, flags: np.ndarray) -> np.ndarray:
    held = flags[patterns[:, 0]]
    for terms in patterns.T[1:]:
        held &= flags[terms]
    return held


def _slices(length: int, step: int) -> list[slice]:
    step = max(1, step)
    return [slice(start, start + step) for start in range(0, length, step)]
