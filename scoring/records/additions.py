"""New and changed records, made to fit the records that they are merged into."""

from collections.abc import Sequence
from dataclasses import replace as replace_field
from functools import partial

import numpy as np
import pandas as pd
from msgspec.structs import replace

from scoring.messages import Message
from scoring.reading import Table
from scoring.records.ages import derived_ages
from scoring.records.column_values import known_values
from scoring.records.next_file import with_omitted_columns
from scoring.records.settings import Column, DerivedAge, RecordSettings
from scoring.values import dates, numbers, registry_dates
from scoring.values.cells import as_text
from scoring.values.distinct import distinct_values
from scoring.values.long_texts import pieces
from scoring.values.missing import is_marker, trimmed
from scoring.values.respelling import in_one_notation

_TRAITS = ("sex", "birth_date", "diagnosis_date", "age_at_diagnosis", "morphology")


def traits(settings: RecordSettings) -> list[str]:
    """The columns that tell one tumour from another, and that follow-up leaves as they are."""
    return [name for name in (*map(settings.meanings.get, _TRAITS), settings.site_column) if name]


def with_lacking_columns(table: Table, settings: RecordSettings) -> tuple[Table, list[str]]:
    """The table with the source's columns that it lacks, empty, and their names with those of the ages they give."""
    table = with_omitted_columns(table, settings)
    lacking = [name for name in settings.in_file if name not in table.frame]
    ages = [age.name for age in settings.derived_ages if not _dates_of(age, settings).isdisjoint(lacking)]
    return replace_field(table, frame=table.frame.assign(**dict.fromkeys(lacking, ""))), lacking + ages


def with_new_markers(
    table: Table, earlier: pd.DataFrame, settings: RecordSettings
) -> tuple[RecordSettings, list[Message]]:
    """Take as missing the markers that no earlier record has, which would otherwise be rare values."""

    def markers(frame: pd.DataFrame, name: str) -> set[str]:
        parts = (distinct_values(frame[name].iloc[piece])[1] for piece in pieces(frame[name]))
        return {value for values in parts for value in trimmed(values, settings.missing_markers) if is_marker(value)}

    names = [column.name for column in settings.shown if column.name in table.frame and column.name in earlier]
    found = {marker for name in names for marker in markers(table.frame, name)}
    if not (new := found and found.difference(*(markers(earlier, name) for name in names))):
        return settings, []
    change = Message("This file has new markers, which are read as missing: %(markers)s.", markers=sorted(new))
    return replace(settings, missing_markers=tuple(sorted({*settings.missing_markers, *new}))), [change]


def in_common_notation(
    earlier: pd.DataFrame, earlier_settings: RecordSettings, additions: pd.DataFrame, settings: RecordSettings
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both frames, with dates, numbers and missing values written so that one column can hold those of both."""
    earlier, additions = earlier.copy(deep=False), additions.copy(deep=False)
    for column in settings.shown:
        name = column.name
        if name in earlier and name not in settings.naming_columns and column.why != "free_text":
            own = _with_proven_notation(earlier[name], column, settings)
            as_before = replace(own, day_order=earlier_settings.day_order, decimal_mark=earlier_settings.decimal_mark)
            earlier[name], additions[name] = in_one_notation(
                earlier[name],
                additions[name],
                read_earlier=partial(_meanings, column=column, settings=as_before),
                read_later=partial(_meanings, column=column, settings=own),
                read=partial(_meanings, column=column, settings=settings),
                unmistakable=numbers.with_proven_point if column.use == "number" else list,
            )
    return earlier, additions


def with_derived_ages(records: pd.DataFrame, settings: RecordSettings, names: Sequence[str]) -> pd.DataFrame:
    """Derive these ages again where their dates are kept. A record without the dates keeps the age that it has."""
    ages = tuple(a for a in settings.derived_ages if a.name in names and _dates_of(a, settings) <= set(records))
    for name, years in derived_ages(records, replace(settings, derived_ages=ages)).items() if ages else ():
        if name in records:
            derived = pd.Series(as_text(years, "{:.0f}".format)).astype("str")
            records = records.assign(**{name: derived.mask(np.isnan(years), records[name].astype("str"))})
    return records


def _dates_of(age: DerivedAge, settings: RecordSettings) -> set[str]:
    """The columns that an age is derived from, with the other parts of a split date."""
    meanings = {settings.column(name).meaning for name in (age.born, age.at)}
    return {age.born, age.at, *(c.name for c in settings.columns if c.is_date_part and c.meaning in meanings)}


def _with_proven_notation(earlier: pd.Series, column: Column, settings: RecordSettings) -> RecordSettings:
    """A few additions may leave open what the earlier records of the column prove."""
    values = known_values(distinct_values(earlier)[1], column, settings)
    if column.use == "number":
        return replace(settings, decimal_mark=settings.decimal_mark or numbers.decimal_mark_of(values))
    order = dates.day_order_of(registry_dates.spelled_out(values)) if column.holds_dates else ""
    return replace(settings, day_order=settings.day_order or order)


def _meanings(written: Sequence[str], column: Column, settings: RecordSettings) -> list[str]:
    values = trimmed(written, settings.missing_markers)
    if column.use == "number":
        return numbers.plain_numbers(values, settings.decimal_mark)
    return registry_dates.read_dates(values, settings.day_order) if column.holds_dates else values
