"""A source's settings, carried over to its next file."""

from dataclasses import replace as replace_field

from msgspec.structs import replace

from scoring.messages import Message
from scoring.reading import Table
from scoring.records.profile import Profile
from scoring.records.proposal import propose
from scoring.records.settings import RecordSettings
from scoring.values import dates, numbers
from scoring.values.conventions import proven_day_order, proven_decimal_mark

_OTHER_CONVENTION = {
    "day-first": Message("Unlike the source’s earlier files, this one has the day first in its dates."),
    "month-first": Message("Unlike the source’s earlier files, this one has the month first in its dates."),
    "point": Message("Unlike the source’s earlier files, this one has decimal points."),
    "comma": Message("Unlike the source’s earlier files, this one has decimal commas."),
}


def with_omitted_columns(table: Table, settings: RecordSettings) -> Table:
    """Put back, empty, the columns that a registry format left out because no record fills them."""
    omitted = _missing(table, settings) if table.known.omits_empty_columns else []
    return replace_field(table, frame=table.frame.assign(**dict.fromkeys(omitted, ""))) if omitted else table


def shape_changes(table: Table, settings: RecordSettings) -> list[Message]:
    """How the file differs from what the settings expect: in its columns, or in how dates and numbers are written."""
    conventions = [_OTHER_CONVENTION[value] for value in _disproved_conventions(table, settings).values()]
    return [*_column_changes(table, settings), *conventions]


def _column_changes(table: Table, settings: RecordSettings) -> list[Message]:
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
    previous = replace(previous, **_disproved_conventions(table, previous))
    if not _column_changes(table, previous):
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


def _disproved_conventions(table: Table, settings: RecordSettings) -> dict[str, str]:
    """The day order and the decimal mark that the file proves, where a column would be read by the opposite setting."""

    def values_of(names: list[str]) -> dict[str, list[str]]:
        return {
            name: Profile.of(table.frame[name], settings.missing_markers).values
            for name in names
            if name in table.frame
        }

    proven = {}
    if settings.day_order:
        of_ages = [name for age in settings.derived_ages for name in (age.born, age.at)]
        dated = values_of([column.name for column in settings.columns if column.holds_dates] + of_ages)
        if any(map(dates.leaves_order_open, dated.values())):
            proven["day_order"] = proven_day_order(dated)
    if settings.decimal_mark:
        numeric = values_of(settings.named("number"))
        if any(map(numbers.leaves_mark_open, numeric.values())):
            proven["decimal_mark"] = proven_decimal_mark(numeric)
    return {name: value for name, value in proven.items() if value not in ("", getattr(settings, name))}


def _missing(table: Table, settings: RecordSettings) -> list[str]:
    return [name for name in settings.in_file if name not in table.frame]
