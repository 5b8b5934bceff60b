"""Records in the form in which two are compared: each shown column as codes, and each date also in its parts."""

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

_CHANGING = ("vital_status", "last_contact_date", "death_date", "age_at_death", "days_to_death", "cause_of_death")
_OF_THE_REPORT = ("hospital", "reporting_source")
_DATE_PARTS = (slice(0, 4), slice(5, 7), slice(8, 10))


class Field(NamedTuple):
    """One column. In `codes` and in each of `parts`, 0 is missing."""

    column: Column
    codes: np.ndarray
    hashes: np.ndarray
    """A hash of the value for each code."""
    parts: tuple[np.ndarray, ...]
    """A date's year, month and day, of which a slip leaves some. Any other column is its own one part."""
    numbers: np.ndarray
    """For each code its number, a date's count of days, or NaN."""

    @property
    def may_change(self) -> bool:
        """Whether two reports of one tumour often differ in it."""
        return self.column.role != "clinical" or self.column.meaning in (*_CHANGING, *_OF_THE_REPORT)


def compared_columns(settings: RecordSettings) -> list[Column]:
    """What experts see, without free text. A second registration gets another tumour number, as it does another id."""
    return [c for c in settings.shown if c.why != "free_text" and c.name != settings.tumour_number_column]


def fields_of(records: pd.DataFrame, columns: list[Column]) -> list[Field]:
    """The columns that vary in these cleaned records, in the order in which one may depend on another: dates first."""
    fields = [_field(column, Coded.of(records[column.name])) for column in columns]
    agreement = {field.column.name: _chance_of_agreement(field.codes) for field in fields}
    varying = [field for field in fields if agreement[field.column.name] < 1]
    varying.sort(key=lambda field: (agreement[field.column.name], field.column.name))
    kept = sorted(varying[:MOST_COLUMNS], key=lambda each: (each.column.role == "derived", not _is_date(each.column)))
    return list(_with_each_day_once(kept, records))


def row_hashes(fields: list[Field], size: int) -> np.ndarray:
    return sum((field.hashes[field.codes] for field in fields), np.zeros(size, np.uint64))


def _field(column: Column, cells: Coded) -> Field:
    codes, values = _with_missing_first(cells.codes, cells.values)
    hashes = hash_texts([f"{column.name}\x1f{value}" for value in values])
    if not column.holds_dates:
        return Field(column, codes, hashes, (codes,), numbers.as_floats(values))
    days = [value if dates.day_range(value)[0] else "" for value in values]
    parts = (_with_missing_first(codes, [day[part] for day in days])[0] for part in _DATE_PARTS)
    return Field(column, codes, hashes, tuple(parts), dates.calendar_days(days))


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
