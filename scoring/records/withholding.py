"""Which columns a source hides or drops, laid over the settings of any one of its files."""

from collections.abc import Mapping

from msgspec.structs import replace

from scoring.records.settings import Column, RecordSettings

_WITHHELD = ("hidden", "dropped")


def column_uses(settings: RecordSettings) -> dict[str, str]:
    """Each column's `Use` by its name, or "hidden" for one that is stored but shown to no expert."""
    shown = {column.name for column in settings.shown}
    return {c.name: c.use if c.name in shown or c.use == "dropped" else "hidden" for c in settings.columns}


def with_column_uses(settings: RecordSettings, uses: Mapping[str, str], *, imported: bool) -> RecordSettings:
    """Hide, drop and show again the columns as `uses` says. A column that both show keeps its own use.

    The values of an `imported` extract never change: it hides what it can no longer drop, and regains nothing.
    """
    own = column_uses(settings)
    ids = (settings.id_column, settings.patient_column)

    def conformed(column: Column) -> Column:
        current = own[column.name]
        wanted = uses.get(column.name, current)
        if imported and "dropped" in (current, wanted):
            wanted = "dropped" if current == "dropped" else "hidden"
        if column.name in ids and wanted not in _WITHHELD:
            wanted = "hidden"
        if wanted == current or (wanted not in _WITHHELD and current not in _WITHHELD):
            return column
        if wanted == "hidden":
            return replace(column, use="unscored", why="identifier")
        return replace(column, use=wanted, why="")

    settings = replace(settings, columns=tuple(without_dropped_labels(conformed(c)) for c in settings.columns))
    dropped = settings.named("dropped")
    parts = ("id_column", "patient_column", "tumour_number_column", "site_column")
    lost = [part for part in parts if getattr(settings, part) in dropped]
    return replace(settings, **dict.fromkeys(lost, ""))


def without_dropped_labels(column: Column) -> Column:
    """Value labels can be the very names that a column is dropped for."""
    return replace(column, value_labels={}) if column.use == "dropped" else column
