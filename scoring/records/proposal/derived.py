"""Finds the columns that were computed from others: copies, groups, flags, sums, and intervals between dates."""

from collections.abc import Collection, Iterator, Mapping
from itertools import combinations, groupby

import numpy as np

from scoring.records.encoding import finite_numbers
from scoring.records.rules.condition import DAYS_IN
from scoring.values.coded import Coded
from scoring.values.distinct import distinct_rows

EXCEPTIONS = 0.001
"""The share of the records in which a computed column may be wrong. Two that were entered apart differ more often."""
HINTED_EXCEPTIONS = 0.02
"""The same, where the header says that the column is computed."""
OF_CHANCE = 0.03
FEWEST_TELLING = 30
"""Chance must have at least so many disagreements in store, of which no more than that share may occur."""
GLANCE = 128
"""So many pairs of records rule out most pairs of columns."""
MOST_SUMMED = 60
"""Sums are sought among so many numbers, the best filled, since the work grows with their cube."""


def as_numbers(column: Coded) -> np.ndarray:
    return finite_numbers(column.values)[column.codes]


def functions(
    columns: Mapping[str, Coded], numbers: Mapping[str, np.ndarray], hinted: Collection[str]
) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each column, or row of flags, with any other column that follows from it.

    Sorted by the source, neighbours with the same value agree in that column. Sorted by a number, all neighbours do,
    except at the bounds of its classes. The records must be in random order, and without twins.
    """
    names = list(columns)
    codes = np.column_stack([column.codes for column in columns.values()])
    tolerances = np.array([HINTED_EXCEPTIONS if name in hinted else EXCEPTIONS for name in names])
    classes = np.array([len(column.values) for column in columns.values()])
    random = np.random.default_rng(0)
    for source in [*([position] for position in range(len(names))), *_rows_of_flags(classes)]:
        amounts = numbers.get(names[source[0]]) if len(source) == 1 else None
        left, right = neighbours(distinct_rows(codes[:, source])[1], amounts)
        if len(left) < len(codes) / 2:
            continue
        bounds = np.where(classes <= classes[source[0]] / 3, classes, 0) * (amounts is not None)
        # One exception differs from both its neighbours.
        allowed = 2 * tolerances * len(left) + bounds
        glanced = random.integers(len(left), size=GLANCE)
        seen = (codes[left[glanced]] != codes[right[glanced]]).sum(axis=0)
        targets = np.flatnonzero(seen <= 3 + 2 * allowed * GLANCE / len(left))
        candidates = codes.take(targets, axis=1)
        first, second = candidates.take(left, axis=0), candidates.take(right, axis=0)
        changes = np.count_nonzero(first != second, axis=0)
        by_chance = np.count_nonzero(first != second.take(random.permutation(len(left)), axis=0), axis=0)
        follows = (changes <= allowed[targets]) & (changes - bounds[targets] <= OF_CHANCE * by_chance)
        follows &= (by_chance >= FEWEST_TELLING + 5 * bounds[targets]) & ~np.isin(targets, source)
        yield from ((tuple(names[part] for part in source), names[target]) for target in targets[follows])


def _rows_of_flags(classes: np.ndarray) -> list[list[int]]:
    """The positions of adjacent columns of two values, such as one for each therapy, which a code may sum up."""
    runs = (list(run) for is_flag, run in groupby(range(len(classes)), lambda at: classes[at] <= 2) if is_flag)
    return [run for run in runs if len(run) > 1]


def neighbours(codes: np.ndarray, numbers: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of rows that are adjacent once sorted, and hold the same code or any two numbers."""
    order = np.argsort(codes if numbers is None else numbers, kind="stable")
    left, right = order[:-1], order[1:]
    is_compared = codes[left] == codes[right]
    if numbers is not None:
        is_compared |= ~np.isnan(numbers[right])
    return left[is_compared], right[is_compared]


def sums(numbers: Mapping[str, np.ndarray]) -> Iterator[tuple[str, str, str]]:
    """Any three numbers of which one is the sum of the others."""
    names = sorted(numbers, key=lambda name: np.isnan(numbers[name]).sum())[:MOST_SUMMED]
    if len(names) < 3:
        return
    table = np.column_stack([numbers[name] for name in names])
    fullest = table[np.argsort(np.isnan(table).sum(axis=1), kind="stable")[:GLANCE]]
    for one, other in combinations(range(len(names)), 2):
        gaps = np.abs(fullest - fullest[:, [one]] - fullest[:, [other]])
        for total in np.flatnonzero((gaps < 1e-6).sum(axis=0) > 9 * (gaps >= 1e-6).sum(axis=0)):
            # With a zero, a sum is only a copy.
            tells = (table[:, one] != 0) & (table[:, other] != 0)
            if _are_equal(table[tells, total], table[tells, one] + table[tells, other], within=1e-6):
                yield names[one], names[other], names[total]


def between_dates(numbers: Mapping[str, np.ndarray], days: Mapping[str, np.ndarray]) -> Iterator[str]:
    """The numbers that count the days, weeks, months or years between two dates."""
    if not numbers:
        return
    names = list(numbers)
    table = np.abs(np.column_stack([numbers[name] for name in names]))
    for start, end in combinations(days.values(), 2):
        rows = np.flatnonzero(~np.isnan(end - start))
        for unit in DAYS_IN.values():
            span = np.abs(end - start)[rows] / unit
            gaps = np.abs(table[rows[:GLANCE]] - span[:GLANCE, None])
            for position in np.flatnonzero((gaps <= 1).sum(axis=0) > 9 * (gaps > 1).sum(axis=0)):
                if span.std() > 3 and _are_equal(table[rows, position], span, within=1.1):
                    yield names[position]


def _are_equal(first: np.ndarray, second: np.ndarray, within: float) -> bool:
    """A sum or an interval is no accident even with some exceptions, as after a date was corrected."""
    gaps = np.abs(first - second)
    gaps = gaps[~np.isnan(gaps)]
    return len(gaps) >= FEWEST_TELLING and (gaps > within).mean() <= HINTED_EXCEPTIONS
