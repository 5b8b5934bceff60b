"""Finds the records that meet an own rule's conditions. Each test runs once for each distinct value."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd
from msgspec.structs import replace

from scoring.messages import Message
from scoring.records.column_values import listed_spellings
from scoring.records.rules.date_spans import STEPS, is_iso_date, span, written_date
from scoring.records.rules.rule import Condition, Rule, quantity
from scoring.records.settings import RecordSettings
from scoring.records.understood import Understood, date_in
from scoring.values.coded import Coded

Spans = tuple[np.ndarray, np.ndarray]
"""For some records, the least and the greatest that each one's value can be."""


class Columns:
    """The cleaned columns of some records, as the tests read them."""

    def __init__(self, understood: Understood, settings: RecordSettings) -> None:
        self.understood = understood
        self.settings = settings
        self._dates: dict[tuple[str, str], tuple[np.ndarray, np.ndarray]] = {}

    def text(self, name: str) -> Coded:
        return self.understood.values(name)

    def holds_dates(self, name: str) -> bool:
        return self.settings.column(name).holds_dates or any(map(is_iso_date, self.text(name).values))

    def numbers(self, name: str, rows: np.ndarray) -> Spans:
        numbers = self.text(name).take(rows).each(quantity)
        return numbers, numbers

    def dates(self, name: str, rows: np.ndarray, unit: str = "years") -> Spans:
        """The year of a split date stands for that date, and a date that is flagged as estimated is partial."""
        if (name, unit) not in self._dates:
            column = self.settings.column(name)
            has_parts = any(each.is_date_part for each in self.settings.with_meaning(column.meaning))
            codes, values = self.understood.values(date_in(name, self.settings) if has_parts else name)
            self._dates[name, unit] = codes, np.array([span(value, unit) for value in values]).reshape(-1, 2)
        codes, spans = self._dates[name, unit]
        return spans[codes[rows], 0], spans[codes[rows], 1]


def failing_rows(rule: Rule, columns: Columns) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the records that fail the rule, and of those that it is about."""
    rows = about = np.arange(len(columns.understood.data))
    for condition in rule.conditions:
        about = rows
        rows = rows[HOLDS[condition.test](condition, columns, rows)]
    return rows, about


def columns_needed(rule: Rule, settings: RecordSettings) -> list[str]:
    """The rule's columns, and the other parts of any split date among them."""
    meanings = {settings.column(name).meaning for name in rule.columns}
    return [*rule.columns, *(each.name for each in settings.shown if each.is_date_part and each.meaning in meanings)]


def obstacle(rule: Rule, settings: RecordSettings) -> Message | None:
    """Why the rule cannot run under these settings."""
    kept = settings.named("variable", "number", "unscored")
    if absent := [name for name in rule.columns if name not in kept]:
        return Message("The source has no column “%(name)s”.", name=absent[0])
    for condition in rule.conditions:
        if not settings.day_order and _depends_on_day_order(condition, settings):
            return Message(
                "In the condition on “%(column)s”, either the day or the month may come first. "
                "Write the date like 2020-12-31.",
                column=condition.column,
            )
    return None


def with_iso_dates(rule: Rule, settings: RecordSettings) -> Rule:
    """Write a date such as 03/04/2020 as ISO, so that it keeps its meaning in a source with another day order."""
    return replace(rule, conditions=tuple(_with_day_order_applied(each, settings) for each in rule.conditions))


def _with_day_order_applied(condition: Condition, settings: RecordSettings) -> Condition:
    if not _depends_on_day_order(condition, settings):
        return condition
    values = (written_date(value, settings.day_order) or value for value in condition.values)
    return replace(condition, values=tuple(values))


def _depends_on_day_order(condition: Condition, settings: RecordSettings) -> bool:
    in_dates = any(column.name == condition.column and column.holds_dates for column in settings.columns)
    names_dates = condition.takes == "bound" or (in_dates and condition.test != "starts_with")
    return names_dates and any(
        written_date(value, "day-first") != written_date(value, "month-first") for value in condition.values
    )


def _plain(value: str) -> str:
    return value.strip().casefold()


def _each_value(test: Callable[[str], bool], column: Coded, rows: np.ndarray) -> np.ndarray:
    return np.fromiter(map(test, map(_plain, column.values)), bool, len(column.values))[column.codes[rows]]


def _is_one_of(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    column = columns.settings.column(condition.column)
    listed = {_plain(each) for value in condition.values for each in listed_spellings(value, column, columns.settings)}
    return _each_value(listed.__contains__, columns.text(condition.column), rows)


def _is_not_one_of(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    return _is_present(condition, columns, rows) & ~_is_one_of(condition, columns, rows)


def _starts_with(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    beginnings = tuple(map(_plain, condition.values))
    return _each_value(lambda value: value.startswith(beginnings), columns.text(condition.column), rows)


def _is_present(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    return _each_value(bool, columns.text(condition.column), rows)


def _is_missing(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    return ~_is_present(condition, columns, rows)


def _differs_from(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    (codes, values), (other_codes, other_values) = map(columns.text, condition.columns)
    both = pd.factorize(np.array([_plain(value) or None for value in (*values, *other_values)], object))[0]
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


def _compared(condition: Condition, columns: Columns, rows: np.ndarray) -> tuple[Spans, Spans]:
    """A column and its bound on one scale. Beside a date, a number that the rule names is the start of that year."""
    in_dates = any(map(columns.holds_dates, condition.columns))
    if condition.other:
        read = columns.dates if in_dates else columns.numbers
        return read(condition.column, rows), read(condition.other, rows)
    number = quantity(condition.values[0])
    day = written_date(condition.values[0], columns.settings.day_order)
    if day and (in_dates or math.isnan(number) or is_iso_date(condition.values[0].strip())):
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
}
"""For each test, whether a condition holds in each of these rows."""
