"""For each test of an own rule, the records in which it holds. A test runs once for each distinct value."""

import math
from collections import defaultdict
from collections.abc import Callable
from itertools import product

import numpy as np
import pandas as pd
from msgspec.structs import replace
from numpy.typing import ArrayLike

from scoring.records.rules.columns import Columns, Spans, plain
from scoring.records.rules.condition import DAYS_IN, TODAY, Condition, quantity
from scoring.records.rules.date_spans import STEPS, is_iso_date, span, written_date
from scoring.records.rules.shapes import shape
from scoring.values.coded import Coded, combine

_LEAP_DAYS = 3
"""Calendar months and years end up to so many days from those of average length."""
_FLOAT_ERROR = 1e-6


def _each_value(test: Callable[[str], bool], column: Coded, rows: np.ndarray) -> np.ndarray:
    return np.fromiter(map(test, map(plain, column.values)), bool, len(column.values))[column.codes[rows]]


def _is_one_of(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    listed = set().union(*map(columns.spellings(condition.column), condition.values))
    return _each_value(listed.__contains__, columns.text(condition.column), rows)


def _is_not_one_of(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    return _is_present(condition, columns, rows) & ~_is_one_of(condition, columns, rows)


def _starts_with(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    beginnings = tuple(map(plain, condition.values))
    return _each_value(lambda value: value.startswith(beginnings), columns.text(condition.column), rows)


def _is_not_written_like(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    shapes = {shape(value.strip()) for value in condition.values}

    def is_odd(value: str) -> bool:
        return bool(value) and shapes.isdisjoint((shape(value), shape(value, any_length=True)))

    return _each_value(is_odd, columns.text(condition.column), rows)


def _is_unreadable(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    column = columns.settings.column(condition.column)
    read = columns.dates if column.holds_dates or column.part == "year" else columns.numbers
    return _is_present(condition, columns, rows) & np.isnan(read(condition.column, rows)[0])


def _is_present(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    return _each_value(bool, columns.text(condition.column), rows)


def _is_missing(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    return ~_is_present(condition, columns, rows)


def _differs_from(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    (codes, values), (other_codes, other_values) = map(columns.text, condition.columns)
    both = pd.factorize(np.array([plain(value) or None for value in (*values, *other_values)], object))[0]
    left, right = both[: len(values)][codes[rows]], both[len(values) :][other_codes[rows]]
    differs = (left != right) & (left >= 0) & (right >= 0)
    if any(map(columns.holds_dates, condition.columns)):
        (first, last), (other_first, other_last) = (columns.dates(name, rows) for name in condition.columns)
        differs &= ~((first <= other_last) & (other_first <= last))
    return differs


def _less_than(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    (_, greatest), (least_bound, _) = _compared(condition, columns, rows)
    return greatest < least_bound


def _greater_than(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    (least, _), (_, greatest_bound) = _compared(condition, columns, rows)
    return least > greatest_bound


def _is_outside(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    least, most = (replace(condition, values=(bound,)) for bound in condition.values)
    return _less_than(least, columns, rows) | _greater_than(most, columns, rows)


def _compared(condition: Condition, columns: Columns, rows: np.ndarray) -> tuple[Spans, Spans]:
    """A column and its bound on one scale. Beside a date, a number that the rule names is the start of that year."""
    in_dates = any(map(columns.holds_dates, condition.columns))
    if condition.other:
        read = columns.dates if in_dates else columns.numbers
        return read(condition.column, rows), read(condition.other, rows)
    written = columns.today if plain(condition.values[0]) == TODAY else condition.values[0].strip()
    number, day = quantity(written), written_date(written, columns.settings.day_order)
    if day and (in_dates or math.isnan(number) or is_iso_date(written)):
        first, last = map(np.array, span(day))
        return columns.dates(condition.column, rows), (first, last)
    bound = np.array(number * STEPS["years"] if in_dates else number)
    return (columns.dates if in_dates else columns.numbers)(condition.column, rows), (bound, bound)


def _time_since_other(condition: Condition, columns: Columns, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """The least and the most time that can lie between the other column's date and this one's, and the rule's limit."""
    (first, last), (other_first, other_last) = (columns.dates(name, rows, condition.unit) for name in condition.columns)
    return first - other_last, last - other_first, int(condition.values[0]) * STEPS[condition.unit]


def _earlier_by_more_than(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    _, most, limit = _time_since_other(condition, columns, rows)
    return most < -limit


def _later_by_more_than(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    least, _, limit = _time_since_other(condition, columns, rows)
    return least > limit


def _apart_by_at_most(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    least, most, limit = _time_since_other(condition, columns, rows)
    return (least >= -limit) & (most <= limit)


def _differs_from_difference(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    end, start = (columns.numbers(name, rows)[0] if name else 0 for name in (condition.other, condition.further))
    return _deviates(condition, columns, rows, end - start, end - start)


def _differs_from_time(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    end, start = (columns.dates(name, rows, "days") for name in (condition.other, condition.further))
    return _deviates(condition, columns, rows, end[0] - start[1], end[1] - start[0])


def _deviates(
    condition: Condition, columns: Columns, rows: np.ndarray, least: ArrayLike, most: ArrayLike
) -> np.ndarray:
    """Whether the column lies further from a difference in days than the condition allows."""
    number, days = columns.numbers(condition.column, rows)[0], DAYS_IN[condition.unit]
    slack = _LEAP_DAYS if condition.unit in ("months", "years") else _FLOAT_ERROR
    below, above = map(quantity, condition.values)
    return (number < np.subtract(least, slack) / days + below) | (number > np.add(most, slack) / days + above)


def listed_values(condition: Condition, columns: Columns) -> Callable[..., list[str]]:
    """Gives the values that a condition's table lists for a record's values in the other columns."""
    listed = defaultdict(list)
    spellings = [columns.spellings(name) for name in condition.columns[1:]]
    for *given, value in condition.table:
        for key in product(*(spelled(each) for spelled, each in zip(spellings, given, strict=True))):
            listed[key].append(value)
    return lambda *given: listed.get(tuple(map(plain, given)), []) if all(given) else []


def _differs_from_table(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    listed_for, spelled = listed_values(condition, columns), columns.spellings(condition.column)

    def differing(value: str, *given: str) -> str:
        listed = listed_for(*given)
        return value if listed and not any(plain(value) in spelled(each) for each in listed) else ""

    return combine(differing, *(columns.text(name).take(rows) for name in condition.columns)).known


def _reaches_limit_in_table(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    spelled = columns.spellings(condition.other)
    limits = {key: (quantity(low), quantity(high)) for value, low, high in condition.table for key in spelled(value)}
    codes, values = columns.text(condition.other)
    of_values = [limits.get(plain(value), (math.nan, math.nan)) for value in values]
    too_low, too_high = np.array(of_values).reshape(-1, 2)[codes[rows]].T
    number = columns.numbers(condition.column, rows)[0]
    return (number <= too_low) | (number >= too_high)


HOLDS: dict[str, Callable[[Condition, Columns, np.ndarray], np.ndarray]] = {
    "is_one_of": _is_one_of,
    "is_not_one_of": _is_not_one_of,
    "starts_with": _starts_with,
    "is_missing": _is_missing,
    "is_present": _is_present,
    "less_than": _less_than,
    "greater_than": _greater_than,
    "differs_from": _differs_from,
    "earlier_by_more_than": _earlier_by_more_than,
    "later_by_more_than": _later_by_more_than,
    "apart_by_at_most": _apart_by_at_most,
    "is_outside": _is_outside,
    "is_not_written_like": _is_not_written_like,
    "is_unreadable": _is_unreadable,
    "differs_from_difference": _differs_from_difference,
    "differs_from_time": _differs_from_time,
    "differs_from_table": _differs_from_table,
    "reaches_limit_in_table": _reaches_limit_in_table,
}
"""For each test, whether a condition holds in each of these rows."""
