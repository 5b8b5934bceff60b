"""The columns of records as own rules read them: as text, as numbers or as spans of days."""

from collections.abc import Callable
from functools import cache

import numpy as np

from scoring.records.column_values import listed_spellings
from scoring.records.rules.condition import quantity
from scoring.records.rules.date_spans import is_iso_date, span
from scoring.records.settings import RecordSettings
from scoring.records.understood import Understood, date_in
from scoring.values.coded import Coded

Spans = tuple[np.ndarray, np.ndarray]
"""For some records, the least and the greatest that each one's value can be."""


class Columns:
    """The cleaned columns of some records, as the tests read them."""

    def __init__(self, understood: Understood, settings: RecordSettings, today: str) -> None:
        self.understood = understood
        self.settings = settings
        self.today = today
        self._dates: dict[tuple[str, str], tuple[np.ndarray, np.ndarray]] = {}

    def text(self, name: str) -> Coded:
        return self.understood.values(name)

    def spellings(self, name: str) -> Callable[[str], set[str]]:
        """Gives the column's values, in lower case, that a rule means by one that it lists."""
        column = self.settings.column(name)
        return cache(lambda value: set(map(plain, listed_spellings(value, column, self.settings))))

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


def plain(value: str) -> str:
    return value.strip().casefold()
