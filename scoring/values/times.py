"""Moments as numbers that grow with time: from dates with a time of day, from elapsed times, or from plain numbers."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scoring.reading import Table
from scoring.values import dates, numbers
from scoring.values.conventions import settle_day_order, settle_decimal_mark
from scoring.values.distinct import distinct_values

HOUR, DAY = 1, 24
"""Units of time, in hours."""

_DAY_AND_CLOCK = r"(?s)^(?P<day>(?:\pL+|.)*?),? ?(?P<clock>\b\d+:\d\d.*|T\d\d:?\d\d.*)?$"
"""The day takes each word whole, so that the T of 31OCT2024 starts no clock."""
_CLOCK = re.compile(
    r"T?(?P<hour>\d{1,6}(?=:)|\d\d):?(?P<minute>\d\d)(?::?(?P<second>\d\d))?(?:[.,]\d+)? ?(?P<half>[ap]m)? ?"
    r"(?:(?P<sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?|[a-z]{1,4})?",
    re.IGNORECASE | re.ASCII,
)


def read_times(values: Sequence[str], column: str, table: Table, unit: int) -> np.ndarray:
    """A column's distinct values in `unit`s, or NaN. Dates count from 1970; plain numbers are in `unit`s already.

    A column holds dates or numbers, never both: 20240101 is a date among dates, and 5 is none.
    """
    # Moments are many, but their days and their clocks are few, so each of those is read once.
    parts = pc.extract_regex(pa.array(values, pa.large_string()), _DAY_AND_CLOCK)
    written_days, written_clocks = (pd.Series(parts.field(name), dtype="str") for name in ("day", "clock"))
    day_of, days = distinct_values(written_days)
    clock_of, clocks = distinct_values(written_clocks)
    hours = np.array([_hours(clock) if clock else 0 for clock in clocks], float)[clock_of]
    has_day = (written_days != "").to_numpy()
    if dates.holds_dates(days, column):
        order = settle_day_order({column: days}, table.options.day_order)
        # A spreadsheet writes the time of day as its day number's fraction.
        moments = dates.calendar_days(days, order) + np.nan_to_num(numbers.as_floats(days) % 1)
        return (moments[day_of] * DAY + hours) / unit
    counted = numbers.as_floats(days, settle_decimal_mark({column: days}, table))[day_of]
    has_clock = (written_clocks != "").to_numpy()
    return np.where(has_clock, np.where(has_day, np.nan, hours / unit), counted)


def _hours(clock: str) -> float:
    """A time of day as hours since midnight in UTC, or an elapsed time such as 47:30 as hours."""
    if not (match := _CLOCK.fullmatch(clock)):
        return np.nan
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"].lower() == "pm")
    ahead_of_utc = int(match["zone_hour"] or 0) + int(match["zone_minute"] or 0) / 60
    local = hour + int(match["minute"]) / 60 + int(match["second"] or 0) / 3600
    return local + ahead_of_utc if match["sign"] == "-" else local - ahead_of_utc
