"""A record's dates as days from its diagnosis, since the statistics can learn nothing from a date itself."""

from datetime import date
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from scoring.records.encoding import centred_ranks
from scoring.records.settings import Column, RecordSettings
from scoring.records.understood import Understood, date_in
from scoring.values import dates
from scoring.values.cells import categories
from scoring.values.coded import Coded

NOT_KNOWN = "(interval not known)"
"""The interval of a date that is recorded, where it or its origin is known to less than the month."""
STANDARD_ERRORS = 4


class Interval(NamedTuple):
    """The days from one date of each record, the origin, to another."""

    origin_fields: tuple[str, ...]
    """The origin's column, or those of its year, month and day."""
    end_fields: tuple[str, ...]
    origin: Coded
    end: Coded

    @property
    def days(self) -> np.ndarray:
        return self.end.each(day_number) - self.origin.each(day_number)

    def without_unrelated_origin(self) -> Self:
        """The days from a fixed origin, unless Spearman's correlation shows that the end moves with its own."""
        days = np.array([self.origin.each(day_number), self.end.each(day_number)])
        days = days[:, ~np.isnan(days).any(axis=0)]
        ranks = [centred_ranks(each) / max(len(each), 1) for each in days]
        # Each rank has the variance 1/12.
        if 12 * ranks[0] @ ranks[1] > STANDARD_ERRORS * np.sqrt(days.shape[1]):
            return self
        return self._replace(origin=Coded(np.zeros(len(self.end.codes), np.int8), [date.min.isoformat()]))

    def as_text(self) -> pd.Categorical:
        """The days, or "" where the later date is missing, or `NOT_KNOWN`."""
        codes, days = pd.factorize(self.days)
        codes = np.where(codes < 0, len(days) + (self.end.each(bool) > 0), codes)
        return categories(codes, [*map(str, days.astype(int).tolist()), "", NOT_KNOWN])


@lru_cache(maxsize=dates.DAYS_KEPT)
def day_number(iso: str) -> float:
    """The ordinal of a day, or of the middle of a month. NaN for a mere year, and for what is no date."""
    try:
        return date.fromisoformat(iso + dates.MID_MONTH if len(iso) == len("2024-12") else iso).toordinal()
    except ValueError:
        return np.nan


def date_columns(settings: RecordSettings) -> list[Column]:
    """The shown columns of whole dates, and the year's column of each split date."""
    return [c for c in settings.shown if c.holds_dates or (c.is_date_part and c.part == "year")]


def read_dates(data: pd.DataFrame, settings: RecordSettings, names: list[str]) -> dict[str, Coded]:
    """The ISO dates of these columns of the cleaned records. Those that `data` lacks are left out."""
    understood = Understood(data)
    sources = {name: date_in(name, settings) for name in names}
    return {
        name: understood.values(source)
        for name, source in sources.items()
        if all(each in data for each in source.columns)
    }


def intervals(data: pd.DataFrame, settings: RecordSettings) -> dict[str, Interval]:
    """By the name of each clinical date, its interval from the diagnosis, or else from the first date.

    The date of birth has none, since the age stands for it.
    """
    events = [c for c in date_columns(settings) if c.role == "clinical" and c.meaning != "birth_date"]
    events.sort(key=lambda column: column.meaning != "diagnosis_date")
    read = read_dates(data, settings, [column.name for column in events])
    if not read:
        return {}
    origin, *ends = read
    return {
        name: Interval(date_in(origin, settings).fields, date_in(name, settings).fields, read[origin], read[name])
        for name in ends
        if settings.column(name).use == "unscored"
    }
