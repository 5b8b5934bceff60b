"""The meanings and roles that an imported table's settings lack, such as those of an earlier version's source."""

import numpy as np
import pandas as pd
from msgspec.structs import replace

from scoring.reading import Known, KnownColumn, ReadOptions, Report, Table, naaccr, obds
from scoring.records.column_values import words_of_codes
from scoring.records.proposal import propose
from scoring.records.settings import Column, RecordSettings


def with_more_meanings(records: pd.DataFrame, settings: RecordSettings) -> RecordSettings:
    """Complete the settings from some stored records. Meanings, codings and roles that they have stay.

    So do the ids, the derived ages and what experts see, on which fingerprints and findings rest.
    """
    proposed = propose(_as_read(records, settings))
    fresh = {column.name: column for column in proposed.columns if column.name in settings.in_file}
    coding = settings.coding or proposed.coding
    shown = {column.name for column in settings.shown} & {column.name for column in proposed.shown}

    # Where any column has a role, somebody may have chosen to leave the others clinical.
    has_roles = any(column.role != "clinical" for column in settings.columns)

    def completed(column: Column) -> Column:
        found = fresh.get(column.name)
        if found is None or column.meaning not in ("", found.meaning):
            return column
        if found.meaning and not column.meaning and column.name in shown:
            column = replace(column, use=found.use, why=found.why)
        if coding != proposed.coding and not (column.meaning and words_of_codes(column, settings)):
            found = replace(found, codes=words_of_codes(found, proposed) or {})
        return replace(
            column,
            meaning=found.meaning,
            staging=column.staging or found.staging,
            part=column.part or found.part,
            codes=column.codes or found.codes,
            unknown=column.unknown or found.unknown,
            role=column.role if has_roles else found.role,
        )

    return replace(
        settings,
        columns=tuple(map(completed, settings.columns)),
        site_column=settings.site_column or proposed.site_column,
        coding=coding,
        layout=settings.layout or proposed.layout,
    )


def _as_read(records: pd.DataFrame, settings: RecordSettings) -> Table:
    """The records as their file gave them. The proposal's day order and decimal mark go unused, so none is asked."""
    columns = [column for column in settings.columns if column.name in records and column.name in settings.in_file]
    known = Known({c.name: KnownColumn(label=c.label, value_labels=c.value_labels) for c in columns})
    for of_format in (obds.known_of_stored(settings.in_file), naaccr.known_of_stored(settings.in_file)):
        if of_format.coding:
            known = Known({name: each for name, each in of_format.columns.items() if name in records}, of_format.coding)
    options = ReadOptions(day_order=settings.day_order or "day-first", decimal_mark=settings.decimal_mark or "point")
    frame = records[[column.name for column in columns]].reset_index(drop=True)
    return Table(frame, np.arange(1, len(frame) + 1), Report(""), known, options)
