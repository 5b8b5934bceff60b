"""A source's settings, carried over to its next file."""

from dataclasses import replace as replace_field

from msgspec.structs import replace

from scoring.messages import Message
from scoring.reading import Table
from scoring.records.proposal import propose
from scoring.records.settings import RecordSettings


def with_omitted_columns(table: Table, settings: RecordSettings) -> Table:
    """Put back, empty, the columns that a registry format left out because no record fills them."""
    omitted = _missing(table, settings) if table.known.omits_empty_columns else []
    return replace_field(table, frame=table.frame.assign(**dict.fromkeys(omitted, ""))) if omitted else table


def shape_changes(table: Table, settings: RecordSettings) -> list[Message]:
    expected, changes = set(settings.in_file), []
    if missing := _missing(table, settings):
        changes.append(Message("Columns that the source had, but this file lacks: %(columns)s.", columns=missing))
    if new := [name for name in table.frame if name not in expected]:
        changes.append(Message("Columns that are new in this file: %(columns)s.", columns=new))
    return changes


def carried_over(table: Table, previous: RecordSettings) -> RecordSettings:
    """What was confirmed stays. Only new columns, and parts whose column is gone, are proposed afresh."""
    previous = replace(
        previous,
        day_order=previous.day_order or table.options.day_order or "",
        decimal_mark=previous.decimal_mark or table.options.decimal_mark or "",
    )
    if not shape_changes(table, previous):
        return previous
    fresh, present = propose(table), set(table.frame)
    ages = tuple(age for age in previous.derived_ages if {age.born, age.at} <= present and age.name not in present)
    lapsed = {age.name for age in previous.derived_ages if age not in ages}
    names = [*table.frame, *(age.name for age in ages)]
    kept = {c.name: c for c in previous.columns if c.name in names and c.name not in lapsed}
    taken = {column.meaning for column in kept.values()}
    new = {c.name: replace(c, meaning="") if c.meaning in taken else c for c in fresh.columns}
    columns = new | kept

    def part(before: str, proposed: str) -> str:
        return before if before in kept else "" if proposed in kept else proposed

    settings = replace(
        previous,
        columns=tuple(columns[name] for name in names),
        id_column=part(previous.id_column, fresh.id_column),
        patient_column=part(previous.patient_column, fresh.patient_column),
        site_column=part(previous.site_column, fresh.site_column),
        missing_markers=tuple(sorted({*previous.missing_markers, *fresh.missing_markers})),
        coding=previous.coding or fresh.coding,
        derived_ages=ages,
        day_order=previous.day_order or fresh.day_order,
        decimal_mark=previous.decimal_mark or fresh.decimal_mark,
    )
    return settings if settings.named("variable", "number") else fresh


def _missing(table: Table, settings: RecordSettings) -> list[str]:
    return [name for name in settings.in_file if name not in table.frame]
