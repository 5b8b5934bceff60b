"""What a source's next file says about its own columns, taken into the source's settings."""

from msgspec.structs import replace

from scoring.messages import Message
from scoring.reading import Known, KnownColumn, Table
from scoring.reading.several import are_recoded
from scoring.records.column_values import words_of_codes
from scoring.records.proposal import propose
from scoring.records.settings import Column, RecordSettings


def with_self_description(table: Table, settings: RecordSettings) -> tuple[RecordSettings, list[Message]]:
    """The settings with the file's labels and codes for missing. Labels that went to other codes are a change."""
    known = table.known.columns
    settings = _with_format_meanings(table.known, settings)
    described = [column for column in settings.shown if column.name in known]
    recoded = [c.name for c in described if are_recoded(c.value_labels, known[c.name].value_labels)]
    fresh = propose(table) if recoded else settings

    def updated(column: Column) -> Column:
        stated = known[column.name]
        if column.name in recoded:
            codes = words_of_codes(fresh.column(column.name), fresh) or {}
            return replace(column, codes=codes, unknown=stated.unknown, value_labels=stated.value_labels)
        return replace(
            column,
            label=stated.label or column.label,
            value_labels=column.value_labels | stated.value_labels,
            unknown=tuple(dict.fromkeys((*column.unknown, *stated.unknown))),
        )

    changed = {column.name: updated(column) for column in described}
    settings = replace(settings, columns=tuple(changed.get(column.name, column) for column in settings.columns))
    note = Message("Columns whose labels stand for other codes than before: %(columns)s.", columns=recoded)
    return settings, [note] if recoded else []


def _with_format_meanings(known: Known, settings: RecordSettings) -> RecordSettings:
    """Give a source from before clinical TNM and estimated dates were read the meanings that its format now has.

    Such a source has no column with a staging, a part or codes. Its own meanings stay, and so does what it hides.
    """
    if not known.coding or any(column.staging or column.part or column.codes for column in settings.columns):
        return settings

    def completed(column: Column, stated: KnownColumn) -> Column:
        # Of NAACCR's two sets of pathological items only one was read, and of neither the descriptor.
        is_staged_anew = stated.staging == "clinical" or (stated.staging and known.coding == "naaccr")
        is_new = is_staged_anew or stated.part or stated.codes or stated.meaning == "last_contact_date"
        if column.meaning != stated.meaning and (column.meaning or not is_new):
            return column
        return replace(column, meaning=stated.meaning, staging=stated.staging, part=stated.part, codes=stated.codes)

    changed = {c.name: completed(c, known.columns[c.name]) for c in settings.shown if c.name in known.columns}
    return replace(settings, columns=tuple(changed.get(column.name, column) for column in settings.columns))
