"""Records in the form in which two are compared: each shown column as codes, and also in its parts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.hashing import hash_texts
from scoring.records.settings import Column, RecordSettings
from scoring.values import dates, numbers
from scoring.values.coded import Coded

MOST_COLUMNS = 40
"""Of a wider table, the columns that best tell records apart are compared. More would add time and no certainty."""
MOST_DATES = 12
"""Dates tell records apart best, and would otherwise take the places of all other columns."""
NEAR_DAYS = 15
"""Two days are as seldom so near by chance as they are in one month."""
UNSPECIFIC_TYPES = ("8000", "8010")
"""A report without histology has one of these, whatever a later one finds."""

_CHANGING = ("vital_status", "last_contact_date", "death_date", "age_at_death", "days_to_death", "cause_of_death")
_OF_THE_REPORT = ("hospital", "reporting_source")
_UNKNOWN = re.compile(r"(?:[ycp]*[tnmg])?x|u|9+|unknown|unbekannt", re.IGNORECASE)
_UNSPECIFIED = {
    "morphology": re.compile(rf"(?:{'|'.join(UNSPECIFIC_TYPES)})(?:/\d)?"),
    **dict.fromkeys(("laterality", "grade", "basis", "t", "n", "m", "stage"), _UNKNOWN),
}
_DATE_PARTS = (slice(0, 4), slice(5, 7), slice(8, 10))


class Field(NamedTuple):
    """One column. In `codes` and in each of `parts`, 0 is missing."""

    column: Column
    codes: np.ndarray
    hashes: np.ndarray
    """A hash of the value for each code."""
    parts: tuple[np.ndarray, ...]
    """A date's year, month and day, or a site's organ and subsite, of which a slip leaves some. Any other column is its
    own one part. What is only unspecified, such as C50.9's subsite or NX, is missing here."""
    numbers: np.ndarray
    """For each code its number, a date's count of days, or NaN."""

    @property
    def may_change(self) -> bool:
        """Whether two reports of one tumour often differ in it."""
        return self.column.role != "clinical" or self.column.meaning in (*_CHANGING, *_OF_THE_REPORT)

    def agreement(self, pairs: np.ndarray) -> list[np.ndarray]:
        """For each part, whether these pairs of rows agree in it.

        Dates that are a few days apart agree but for the day, and a swapped day and month agree too.
        """
        agrees = [np.equal(*part[pairs].T) for part in self.parts]
        if not self.column.holds_dates:
            return agrees
        year, month, day = agrees
        days = np.where(self.parts[-1][pairs] != 0, self.numbers[self.codes[pairs]], np.nan)
        are_near = np.abs(days[:, 0] - days[:, 1]) <= NEAR_DAYS
        one, other = (pd.to_datetime(each, unit="D") for each in days.T)
        are_swapped = year & (one.day == other.month) & (one.month == other.day)
        return [year | are_near, month | are_near | are_swapped, day | are_swapped]


def compared_columns(settings: RecordSettings) -> list[Column]:
    """What experts see, without free text. A second registration gets another tumour number, as it does another id."""
    return [c for c in settings.shown if c.why != "free_text" and c.name != settings.tumour_number_column]


def fields_of(records: pd.DataFrame, columns: list[Column]) -> list[Field]:
    """The columns that vary in these cleaned records, in the order in which one may depend on another: dates first."""
    agreement = {column.name: _chance_of_agreement(records[column.name].array.codes) for column in columns}
    varying = [column for column in columns if agreement[column.name] < 1]
    varying.sort(key=lambda column: (agreement[column.name], column.name))
    further_dates = [column.name for column in varying if column.holds_dates][MOST_DATES:]
    kept = [column for column in varying if column.name not in further_dates][:MOST_COLUMNS]
    kept.sort(key=lambda column: (column.role == "derived", not _is_date(column)))
    return list(_with_each_day_once([_field(column, Coded.of(records[column.name])) for column in kept], records))


def row_hashes(fields: list[Field], size: int) -> np.ndarray:
    return sum((field.hashes[field.codes] for field in fields), np.zeros(size, np.uint64))


def _field(column: Column, cells: Coded) -> Field:
    codes, values = _with_missing_first(cells.codes, cells.values)
    hashes = hash_texts([f"{column.name}\x1f{value}" for value in values])
    if column.holds_dates:
        days = [value if dates.day_range(value)[0] else "" for value in values]
        stated, quantities = [[day[part] for day in days] for part in _DATE_PARTS], dates.calendar_days(days)
    else:
        stated, quantities = _specified_parts(values, column.meaning), numbers.as_floats(values)
    return Field(column, codes, hashes, tuple(_with_missing_first(codes, part)[0] for part in stated), quantities)


def _specified_parts(values: list[str], meaning: str) -> list[list[str]]:
    if meaning in ("topography", "icd10"):
        split = [value.partition(".") for value in values]
        return [[organ for organ, *_ in split], [subsite * (subsite != "9") for *_, subsite in split]]
    unspecified = _UNSPECIFIED.get(meaning)
    return [["" if unspecified.fullmatch(value) else value for value in values] if unspecified else values]


def _with_each_day_once(fields: list[Field], records: pd.DataFrame) -> Iterator[Field]:
    """A date that repeats another of its record tells nothing more, as when a death certificate gives them all."""
    earlier: list[np.ndarray] = []
    for field in fields:
        if field.column.holds_dates:
            days = Coded.of(records[field.column.name]).each(dates.as_number)
            is_new = np.all([days != other for other in earlier], axis=0)
            earlier.append(days)
            yield field._replace(parts=tuple(part * is_new for part in field.parts))
        else:
            yield field


def _with_missing_first(codes: np.ndarray, values: list[str]) -> Coded:
    merged, distinct = pd.factorize(np.array(["", *values], object))
    return Coded(merged[1:].astype(np.min_scalar_type(-len(distinct) - 1))[codes], distinct.tolist())


def _chance_of_agreement(codes: np.ndarray) -> float:
    return float((np.bincount(codes) ** 2).sum() / len(codes) ** 2)


def _is_date(column: Column) -> bool:
    return column.holds_dates or column.is_date_part
