"""A source's settings, carried over to its next file."""

from dataclasses import replace as replace_field

from msgspec.structs import replace

from scoring.messages import Message
from scoring.oncology.codings import NEED_A_CODING, word_of
from scoring.reading import Table
from scoring.records.changed_values import doubtful_codes, value_changes
from scoring.records.column_values import words_of_codes
from scoring.records.profile import Profile
from scoring.records.proposal import propose
from scoring.records.settings import Column, RecordSettings
from scoring.values import dates, numbers, registry_dates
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
    """How the file differs from what the settings expect: in its columns, its codes or its notation."""
    conventions = [_OTHER_CONVENTION[value] for value in _disproved_conventions(table, settings).values()]
    return [*_column_changes(table, settings), *conventions, *value_changes(table, _with_conventions(table, settings))]


def _column_changes(table: Table, settings: RecordSettings) -> list[Message]:
    expected, changes = set(settings.in_file), []
    if missing := _missing(table, settings):
        changes.append(Message("Columns that the source had, but this file lacks: %(columns)s.", columns=missing))
    if new := [name for name in table.frame if name not in expected]:
        changes.append(Message("Columns that are new in this file: %(columns)s.", columns=new))
    return changes


def carried_over(table: Table, previous: RecordSettings) -> RecordSettings:
    """What was confirmed stays. Only new columns, new codes, and parts whose column is gone, are proposed afresh."""
    previous = _with_conventions(table, previous)
    new_codes = doubtful_codes(table, previous)
    has_other_columns = bool(_column_changes(table, previous))
    if not (new_codes or has_other_columns):
        return previous
    fresh = propose(_answered(table, previous))
    settings = _with_new_codes(previous, new_codes, fresh)
    return _with_new_columns(table, settings, fresh) if has_other_columns else settings


def _with_conventions(table: Table, previous: RecordSettings) -> RecordSettings:
    previous = replace(
        previous,
        day_order=previous.day_order or table.options.day_order or "",
        decimal_mark=previous.decimal_mark or table.options.decimal_mark or "",
    )
    return replace(previous, **_disproved_conventions(table, previous))


def _answered(table: Table, settings: RecordSettings) -> Table:
    """The table with the answers that the source has, so that proposing asks for none of them again."""
    answers = {name: getattr(settings, name) or None for name in ("day_order", "decimal_mark")}
    return replace_field(table, options=replace(table.options, **answers))


def _with_new_codes(previous: RecordSettings, new: dict[str, list[str]], fresh: RecordSettings) -> RecordSettings:
    """Each new code gets the word that this file suggests, or none. Once confirmed, it stops no further file."""

    def extended(column: Column) -> Column:
        proposed = fresh.column(column.name)
        suggested = words_of_codes(proposed, fresh) if proposed.meaning == column.meaning else None
        words = suggested or words_of_codes(column, previous) or {}
        return replace(column, codes=column.codes | {code: word_of(code, words) for code in new[column.name]})

    return replace(previous, columns=tuple(extended(c) if c.name in new else c for c in previous.columns))


def _with_new_columns(table: Table, previous: RecordSettings, fresh: RecordSettings) -> RecordSettings:
    present = set(table.frame)
    ages = tuple(age for age in previous.derived_ages if {age.born, age.at} <= present and age.name not in present)
    lapsed = {age.name for age in previous.derived_ages if age not in ages}
    names = [*table.frame, *(age.name for age in ages)]
    current = set(names) - lapsed
    kept = {column.name: column for column in previous.columns if column.name in current}
    columns = _fitted_together(kept, fresh, previous.coding)

    def part(before: str, proposed: str) -> str:
        return before if before in kept else "" if proposed in kept else proposed

    tumour_number = previous.tumour_number_column
    settings = replace(
        previous,
        columns=tuple(columns[name] for name in names),
        id_column=part(previous.id_column, fresh.id_column),
        patient_column=part(previous.patient_column, fresh.patient_column),
        # A source without one gains none, since its records would all get new names.
        tumour_number_column=tumour_number and part(tumour_number, fresh.tumour_number_column),
        site_column=part(previous.site_column, fresh.site_column),
        missing_markers=tuple(sorted({*previous.missing_markers, *fresh.missing_markers})),
        coding=previous.coding or fresh.coding,
        derived_ages=ages,
        day_order=previous.day_order or fresh.day_order,
        decimal_mark=previous.decimal_mark or fresh.decimal_mark,
    )
    return settings if settings.named("variable", "number") else fresh


def _fitted_together(kept: dict[str, Column], fresh: RecordSettings, coding: str) -> dict[str, Column]:
    """The kept columns and the new ones, by name. A new one joins a meaning, but takes it from no confirmed column."""
    proposed = {column.name: column for column in fresh.columns}
    disputed = {c.meaning for c in kept.values() if c.name in proposed and proposed[c.name].meaning != c.meaning}
    columns = {}
    for name, column in proposed.items():
        if name in kept:
            continue
        if column.meaning in disputed:
            column = replace(column, meaning="", staging="", part="", codes={})
        elif coding not in ("", fresh.coding) and column.meaning in NEED_A_CODING:
            column = replace(column, codes=words_of_codes(column, fresh) or {})
        columns[name] = column
    # Beside a new clinical T, the T that was there must be known as pathological.
    adds_staging = any(column.staging for column in columns.values())
    for name, column in kept.items():
        agrees = adds_staging and name in proposed and proposed[name].meaning == column.meaning
        columns[name] = replace(column, staging=column.staging or proposed[name].staging) if agrees else column
    return columns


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
        written = values_of([column.name for column in settings.columns if column.holds_dates] + of_ages)
        dated = {name: registry_dates.spelled_out(values) for name, values in written.items()}
        if any(map(dates.leaves_order_open, dated.values())):
            proven["day_order"] = proven_day_order(dated)
    if settings.decimal_mark:
        numeric = values_of(settings.named("number"))
        if any(map(numbers.leaves_mark_open, numeric.values())):
            proven["decimal_mark"] = proven_decimal_mark(numeric)
    return {name: value for name, value in proven.items() if value not in ("", getattr(settings, name))}


def _missing(table: Table, settings: RecordSettings) -> list[str]:
    return [name for name in settings.in_file if name not in table.frame]
