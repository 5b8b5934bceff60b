"""From a table as written to the values that are stored, compared and scored."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from scoring.messages import InputError
from scoring.oncology.meanings import CODINGS, MEANINGS, STANDARD_WORDS
from scoring.records import binning
from scoring.records.ages import derived_ages
from scoring.records.cleaning import as_scored, cleaned
from scoring.records.settings import Column, RecordSettings
from scoring.records.value_notes import value_notes
from scoring.values import dates
from scoring.values.cells import as_text, categories
from scoring.values.distinct import distinct_values

__all__ = ["attributes", "check_distinct_values", "check_settings", "cleaned", "stored", "value_notes", "variables"]

MAX_DISTINCT_VALUES = 100_000


def check_settings(frame_columns: Iterable[str], settings: RecordSettings) -> None:
    """Refuse settings that contradict themselves, or that do not fit a file with these columns."""
    _check_shape(list(frame_columns), settings)
    kept = settings.named("variable", "number", "unscored")
    needed = [settings.id_column, settings.patient_column, settings.site_column, settings.tumour_number_column]
    if lost := [name for name in needed if name and name not in kept]:
        raise InputError("The column “%(name)s” is needed, so it must be in the file and not dropped.", name=lost[0])
    if not settings.named("variable", "number"):
        raise InputError("No column is scored. Make at least one a variable or a number.")
    if scored := [name for name in needed[:2] if name in settings.named("variable", "number")]:
        raise InputError("The column “%(name)s” identifies records or patients, so it can’t be scored.", name=scored[0])
    if unknown := sorted({settings.column(name).meaning for name in settings.with_any_meaning} - MEANINGS.keys()):
        raise InputError("There is no meaning called “%(name)s”.", name=unknown[0])
    if settings.coding and settings.coding not in CODINGS:
        raise InputError("There is no coding system called “%(name)s”.", name=settings.coding)
    for column in settings.columns:
        _check_codes(column)


def _check_codes(column: Column) -> None:
    words = STANDARD_WORDS.get("precision" if column.is_date_part and column.part == "precision" else column.meaning)
    if words and set(column.codes.values()) - {"", *words}:
        raise InputError(
            "A code of the column “%(name)s” can only stand for one of: %(words)s.", name=column.name, words=list(words)
        )


def _check_shape(given: list[str], settings: RecordSettings) -> None:
    names = Counter(column.name for column in settings.columns)
    names.update(name for name in given if any(age.name == name for age in settings.derived_ages))
    if repeated := [name for name, count in names.items() if count > 1]:
        raise InputError("Two columns are called “%(name)s”. Give one of them another name.", name=repeated[0])
    for age in settings.derived_ages:
        if age.name not in names or not {age.born, age.at} <= names.keys():
            raise InputError("The age “%(name)s” needs two date columns and an entry of its own.", name=age.name)
    present = set(given)
    gone = [name for name in settings.in_file if name not in present]
    new = [name for name in given if name not in names]
    if gone or new:
        raise InputError(
            "The file’s columns have changed. Missing: %(gone)s. New: %(new)s.", gone=gone or "–", new=new or "–"
        )


def check_distinct_values(frame: pd.DataFrame, settings: RecordSettings) -> None:
    for name in settings.named("variable") if len(frame) > MAX_DISTINCT_VALUES else ():
        if frame[name].nunique() > MAX_DISTINCT_VALUES:
            raise InputError(
                "The column “%(name)s” has more than %(limit)s different values. Keep it unscored, or as a number.",
                name=name,
                limit=MAX_DISTINCT_VALUES,
            )


def stored(frame: pd.DataFrame, settings: RecordSettings) -> pd.DataFrame:
    """The columns that are kept, as written, with the derived ages."""
    ages = derived_ages(frame, settings)
    names = settings.named("variable", "number", "unscored")
    return pd.DataFrame(
        {name: as_text(ages[name], "{:.0f}".format) if name in ages else frame[name] for name in names}, copy=False
    )


def variables(frame: pd.DataFrame, settings: RecordSettings, *, binned: bool) -> pd.DataFrame:
    """What the detectors score. `frame` is what `stored` gives."""
    check_distinct_values(frame, settings)
    result = as_scored(cleaned(frame, settings, settings.named("variable", "number")), settings)
    for name in settings.named("number") if binned else []:
        codes, values = distinct_values(result[name])
        result[name] = categories(codes, binning.binned(values, np.bincount(codes), settings.bins))
    return result


def attributes(shown: pd.DataFrame, settings: RecordSettings) -> pd.DataFrame:
    """What records can be filtered and split by: the `shown` columns, which are cleaned, and the year of each date."""
    years = {}
    for column in settings.shown:
        if column.holds_dates and (name := f"{column.name} (year)") not in shown:
            codes, values = distinct_values(shown[column.name])
            years[name] = categories(codes, [day[:4] if dates.day_range(day)[0] else "" for day in values])
    return pd.concat([shown, pd.DataFrame(years, index=shown.index)], axis="columns")
