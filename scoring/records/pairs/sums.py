"""Columns that are the sum or difference of two others, as a survival time is of two dates.

Their values are rare, yet two records that agree in the terms must agree in them. Counts alone do not show that.
"""

from collections.abc import Iterator, Mapping

import numpy as np

LEAST_VALUES = 20
"""Among fewer distinct values, counts show how columns depend on each other."""
LEAST_SHARE = 0.8
TRIED_ROWS = 400
GLANCED_ROWS = 64


def terms_of_sums(columns: Mapping[int, np.ndarray]) -> dict[int, set[int]]:
    """For each column that is ±a ±b + a constant, the earlier columns a and b. A column holds numbers, or NaN."""
    step = -(-max(map(len, columns.values()), default=1) // TRIED_ROWS)
    tried = {key: values[::step] for key, values in columns.items()}
    tried = {key: values for key, values in tried.items() if len(np.unique(values)) >= LEAST_VALUES}
    keys = list(tried)
    found = {}
    for place, key in enumerate(keys):
        earlier = {other: tried[other] for other in keys[:place]}
        sums = _sums(tried[key], earlier)
        if terms := next((terms for terms, total in sums if _differ_by_a_constant(tried[key], total)), None):
            found[key] = terms
    return found


def _sums(target: np.ndarray, columns: Mapping[int, np.ndarray]) -> Iterator[tuple[set[int], np.ndarray]]:
    for key, values in columns.items():
        yield {key}, values
    keys = list(columns)
    table = np.array(list(columns.values()))
    for place, (key, first) in enumerate(columns.items()):
        for other in place + 1 + np.flatnonzero(_may_be_third(target, first, table[place + 1 :])):
            yield {key, keys[other]}, first + table[other]
            yield {key, keys[other]}, first - table[other]


def _may_be_third(target: np.ndarray, first: np.ndarray, others: np.ndarray) -> np.ndarray:
    """From one row to the next, a third term mostly changes by as much as the sum or the difference of the two.

    This look at all others at once saves a wide table from trying every three columns.
    """
    rows = np.flatnonzero(~np.isnan(target + first))
    glanced = rows[:GLANCED_ROWS]
    steps = np.abs(np.diff(others[:, glanced]))
    fits = np.zeros(steps.shape, bool)
    for both in (target + first, target - first):
        fits |= np.abs(steps - np.abs(np.diff(both[glanced]))) < 1e-6
    has_enough = np.count_nonzero(~np.isnan(others[:, rows]), axis=1) >= LEAST_VALUES
    return has_enough & (4 * fits.sum(axis=1) + 2 >= np.count_nonzero(~np.isnan(steps), axis=1))


def _differ_by_a_constant(values: np.ndarray, total: np.ndarray) -> bool:
    known = ~np.isnan(values + total)
    values, total = values[known], total[known]
    if len(values) < LEAST_VALUES or _is_nearly_constant(values, share=0.5):
        return False
    return _is_nearly_constant(values - total) or _is_nearly_constant(values + total)


def _is_nearly_constant(values: np.ndarray, share: float = LEAST_SHARE) -> bool:
    middle = np.partition(values, len(values) // 2)[len(values) // 2]
    return bool(np.mean(values == middle) >= share)
