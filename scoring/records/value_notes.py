"""What an admin should know about a file's values, by column and line. No note quotes a value."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from scoring.messages import Message, translatable
from scoring.reading import Table
from scoring.records.column_values import known_values, scored_value, standard_values
from scoring.records.misfits import describe_misfit
from scoring.records.settings import Column, RecordSettings
from scoring.values import dates, registry_dates
from scoring.values.cells import noted
from scoring.values.conventions import day_order_question
from scoring.values.distinct import distinct_values
from scoring.values.missing import trimmed
from scoring.values.numbers import is_number


def value_notes(table: Table, settings: RecordSettings) -> list[Message]:
    notes = (
        list(_id_notes(table, settings.id_column)) if settings.id_column and len(settings.naming_columns) == 1 else []
    )
    for column in settings.columns:
        if column.name in table.frame and (column.use in ("variable", "number") or column.holds_dates):
            notes += _column_notes(table, column, settings)
        elif column.why == "constant" and column.name in table.frame and _varies(table.frame[column.name], settings):
            notes.append(Message("The column “%(name)s” is unscored as constant, but now varies.", name=column.name))
    return notes


def _varies(cells: pd.Series, settings: RecordSettings) -> bool:
    return len(set(trimmed(distinct_values(cells)[1][:100], settings.missing_markers))) > 1


def _id_notes(table: Table, name: str) -> Iterator[Message]:
    ids = table.frame[name]
    empty = (ids == "").to_numpy()
    yield from noted(
        translatable("Rows without an id in the column “%(name)s”: %(count)s (line %(lines)s)."),
        table.lines[empty],
        name=name,
    )
    yield from noted(
        translatable("Rows that share an id in the column “%(name)s”: %(count)s (line %(lines)s). All are kept."),
        table.lines[ids.duplicated(keep=False).to_numpy() & ~empty],
        name=name,
    )


def _column_notes(table: Table, column: Column, settings: RecordSettings) -> Iterator[Message]:
    codes, written = distinct_values(table.frame[column.name])
    values = known_values(written, column, settings)

    def note(key: str, affected: list[bool]) -> Iterator[Message]:
        return noted(
            key, table.lines[np.array(affected)[codes]] if any(affected) else table.lines[:0], name=column.name
        )

    if column.holds_dates:
        if dates.are_day_numbers(values):
            yield Message(
                "The numbers in the column “%(name)s” are read as a spreadsheet’s dates: 43831 is 1 January 2020.",
                name=column.name,
            )
        if not settings.day_order and dates.leaves_order_open(registry_dates.spelled_out(values)):
            yield day_order_question(column.name).message
        else:
            days = registry_dates.read_dates(values, settings.day_order)
            yield from note(
                translatable(
                    "Cells in the column “%(name)s” that are no date in the column’s day order: "
                    "%(count)s (line %(lines)s)."
                ),
                [bool(day) and not dates.day_range(day)[0] for day in days],
            )
        return
    counts = np.bincount(codes).tolist()
    if misfit := describe_misfit(column, written, counts, settings):
        yield misfit
    yield from note(
        translatable(
            "Cells in the column “%(name)s” that look like codes which a spreadsheet turned into dates: %(count)s "
            "(line %(lines)s). They are kept as written; export the file again with this column as text."
        ),
        [dates.is_spreadsheet_date(value) for value in values],
    )
    if column.use == "number":
        scored = [scored_value(value, column) for value in standard_values(written, counts, column, settings)]
        yield from note(
            translatable(
                "Cells in the column “%(name)s” that are no number: %(count)s (line %(lines)s). "
                "Each is scored as a value of its own."
            ),
            [bool(value) and not is_number(value) for value in scored],
        )
