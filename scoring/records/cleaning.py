"""Stored columns with each value in one spelling, which is how rules, filters and detectors compare them."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from scoring.oncology import notation, tnm
from scoring.records.column_values import known_values, scored_value, standard_values
from scoring.records.settings import Column, RecordSettings
from scoring.values import dates, registry_dates
from scoring.values.cells import categories
from scoring.values.coded import Coded
from scoring.values.distinct import distinct_values
from scoring.values.long_texts import is_long, rewritten

Cleaner = Callable[[Sequence[str]], pd.DataFrame]
"""Gives these columns of one table as `cleaned` does."""

_HALF_A_CENTURY = 50


def cleaned(frame: pd.DataFrame, settings: RecordSettings, columns: Sequence[str]) -> pd.DataFrame:
    """Each value in one spelling, as categorical text. Missing is "". Long notes stay plain text, to save memory."""
    return pd.DataFrame(
        {name: _cleaned(frame, settings.column(name), settings) for name in columns}, index=frame.index, copy=False
    )


def as_scored(data: pd.DataFrame, settings: RecordSettings) -> pd.DataFrame:
    """The variables and numbers among these cleaned columns, as the statistics take them."""
    scored = data.filter(items=settings.named("variable", "number"))
    for column in settings.columns:
        if column.meaning in notation.MEANINGS_OF_NUMBERS and column.name in scored:
            codes, values = distinct_values(scored[column.name])
            scored[column.name] = categories(codes, [scored_value(value, column) for value in values])
    return scored


def companions(column: Column, settings: RecordSettings) -> list[str]:
    """The other columns that have a say in how a column is cleaned: they settle the century of a birth."""
    if column.meaning != "birth_date" or column.part not in ("", "year"):
        return []
    meanings = settings.meanings
    return [meanings[meaning] for meaning in ("diagnosis_date", "age_at_diagnosis") if meaning in meanings]


def lacks_century(cells: pd.Series) -> np.ndarray:
    """Whether each date or year is written with two digits for the year."""
    return Coded.of(cells).each(lambda value: registry_dates.has_short_year(value.strip())) > 0


def _cleaned(frame: pd.DataFrame, column: Column, settings: RecordSettings) -> ExtensionArray:
    if column.why == "free_text" and not column.meaning and is_long(frame[column.name]):
        return rewritten(frame[column.name], lambda notes: known_values(notes, column, settings))
    codes, values = _standard(frame[column.name], column, settings)
    if companions(column, settings) and (short := lacks_century(frame[column.name])).any():
        earlier = short & _born_a_century_earlier(Coded(codes, values), frame, settings)
        codes = np.where(earlier, codes.astype(np.intp) + len(values), codes)
        values = values + [registry_dates.century_earlier(day) if dates.day_range(day)[0] else day for day in values]
        return categories(codes, values).remove_unused_categories()
    return categories(codes, values)


def _standard(cells: pd.Series, column: Column, settings: RecordSettings) -> Coded:
    codes, written = distinct_values(cells)
    return Coded(codes, standard_values(written, np.bincount(codes).tolist(), column, settings))


def _born_a_century_earlier(born: Coded, frame: pd.DataFrame, settings: RecordSettings) -> np.ndarray:
    """Nobody is born after their diagnosis, or a century later than their age says."""

    def values_of(meaning: str) -> Coded:
        if (name := settings.meanings.get(meaning, "")) in frame:
            return _standard(frame[name], settings.column(name), settings)
        return Coded(np.zeros(len(frame), np.int8), [""])

    def least_age(value: str) -> float:
        ages = None if notation.is_unknown(value, "age_at_diagnosis") else notation.age_range(value)
        return ages[0] if ages else np.nan

    first_birth = born.each(lambda day: dates.as_number(dates.day_range(day)[0]))
    last_diagnosis = values_of("diagnosis_date").each(lambda day: dates.as_number(dates.day_range(day)[1]))
    years = (last_diagnosis - first_birth) / dates.A_YEAR
    return (years < 0) | (values_of("age_at_diagnosis").each(least_age) > years + _HALF_A_CENTURY)


def tnm_variables(settings: RecordSettings) -> dict[str, str]:
    """The column that each variable of `with_tnm_apart` is a part of."""
    names = {column.name for column in settings.columns}
    cells = [column.name for column in settings.with_meaning("tnm") if column.use == "variable"]
    parts = {cell: [f"{cell} ({letter})" for letter in "TNM"] for cell in cells}
    return {part: cell for cell in cells if names.isdisjoint(parts[cell]) for part in parts[cell]}


def with_tnm_apart(variables: pd.DataFrame, settings: RecordSettings) -> pd.DataFrame:
    """T, N and M as three variables where they share a cell, since whole cells are too many to learn from."""
    cells, parts = tnm_variables(settings), {}
    for position, (name, cell) in enumerate(cells.items()):
        if cell in variables:
            codes, values = distinct_values(variables[cell])
            parts[name] = categories(codes, [tnm.as_variables(value.lower())[position % 3] for value in values])
    return variables.drop(columns=list(cells.values()), errors="ignore").assign(**parts) if parts else variables
