from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.importer import ColumnUses, Importer, Proposal, Values
from reviewapp.extracts.index import EARLIER
from reviewapp.kinds.records.code_lists.models import UploadedList
from reviewapp.kinds.records.code_lists.selectors import code_lists
from reviewapp.kinds.records.importing.forms import RecordSettingsForm
from reviewapp.kinds.records.rules.hits import FAILURES, failures_table
from reviewapp.kinds.records.stored import LINES, TABLE, record_settings
from scoring.messages import InputError, Message
from scoring.reading import Report, Table
from scoring.reading.several import joined
from scoring.records import prepare
from scoring.records.code_lists import unlisted_codes, with_fitting_lists
from scoring.records.next_file import carried_over, shape_changes, with_omitted_columns
from scoring.records.profile import Profile
from scoring.records.proposal import propose
from scoring.records.settings import Column, RecordSettings
from scoring.records.withholding import column_uses, with_column_uses
from scoring.values.fingerprints import fingerprints

VALUES_SHOWN = 5
VALUE_LENGTH_SHOWN = 60


class RecordsImporter(Importer):
    form = RecordSettingsForm
    overview_template = "records/_columns.html"

    def arrange(self, files: Mapping[str, Table]) -> dict[str, Table]:
        return {TABLE: joined(list(files.values()), [Path(name) for name in files])}

    def propose(self, tables: Mapping[str, Table], previous: Values | None) -> Proposal:
        if previous is None:
            settings = with_fitting_lists(tables[TABLE].frame, propose(tables[TABLE]), code_lists())
            return Proposal(_json(settings))
        before = _settings(previous)
        table = with_omitted_columns(tables[TABLE], before)
        return Proposal(_json(carried_over(table, before)), tuple(shape_changes(table, before)))

    def checked(self, values: Values, current: Values, *, imported: bool) -> Values:
        new, old = _settings(values), _settings(current)
        derived = {age.name for age in old.derived_ages}
        prepare.check_settings([column.name for column in old.columns if column.name not in derived], new)
        if imported and (
            set(new.named("dropped")) != set(old.named("dropped")) or new.derived_ages != old.derived_ages
        ):
            raise InputError("An extract’s values never change. Drop columns or derive ages when you upload a file.")
        chosen = {column.code_list for column in new.columns} - {column.code_list for column in old.columns} - {""}
        if unknown := chosen.difference(UploadedList.objects.values_list("name", flat=True)):
            raise InputError("There is no code list called “%(name)s”.", name=min(unknown))
        return _json(new)

    def column_uses(self, values: Values) -> ColumnUses:
        return column_uses(_settings(values))

    def with_column_uses(self, values: Values, uses: ColumnUses, *, imported: bool) -> Values:
        return _json(with_column_uses(_settings(values), uses, imported=imported))

    def keep(self, tables: Mapping[str, Table], values: Values) -> dict[str, pd.DataFrame]:
        settings = _settings(values)
        table = with_omitted_columns(tables[TABLE], settings)
        prepare.check_settings(table.frame.columns, settings)
        frame = prepare.stored(table.frame, settings)
        prepare.check_distinct_values(frame, settings)
        return {TABLE: frame, LINES: pd.DataFrame({"line": table.lines.astype("int32")})}

    def profile(self, frames: Mapping[str, pd.DataFrame], values: Values) -> list[dict[str, Any]]:
        settings = _settings(values)
        return [_described(column, frames[TABLE], settings) for column in settings.columns]

    def indexed(self, data: ExtractData) -> dict[str, pd.DataFrame]:
        earlier = _earlier_fingerprints(data)
        return {FAILURES: failures_table(data)} | ({} if earlier.empty else {EARLIER: earlier})

    def notes(self, data: ExtractData) -> list[Message]:
        settings = record_settings(data.settings)
        table = Table(data.tables[TABLE], data.tables[LINES]["line"].to_numpy(), Report(""))
        lists = code_lists({column.code_list for column in settings.columns})
        return prepare.value_notes(table, settings) + unlisted_codes(table, settings, lists)


def _earlier_fingerprints(data: ExtractData) -> pd.DataFrame:
    """For each other set of columns that the source has shown, if the extract has them all."""
    source, frame = data.settings.source, data.tables[TABLE]
    versions = [data.settings, *(source.settings_versions.all() if source.pk else ())]
    _, *others = dict.fromkeys(frozenset(column.name for column in record_settings(each).shown) for each in versions)
    held = [sorted(names) for names in others if names <= set(frame)]
    return pd.DataFrame({str(number): fingerprints(frame, names) for number, names in enumerate(held)})


def _settings(values: Values) -> RecordSettings:
    try:
        return msgspec.convert(values, RecordSettings)
    except msgspec.ValidationError as error:
        raise InputError("The settings are not valid: %(why)s.", why=str(error)) from None


def _json(settings: RecordSettings) -> Values:
    return msgspec.json.decode(msgspec.json.encode(settings))


def _described(column: Column, frame: pd.DataFrame, settings: RecordSettings) -> dict[str, Any]:
    described = msgspec.to_builtins(column)
    if column.name not in frame:
        return described
    profile = Profile.of(frame[column.name], settings.missing_markers)
    described |= {"rows": profile.rows, "missing": profile.missing, "distinct": profile.distinct}
    if column.use == "number":
        described["range"] = profile.number_range(settings.decimal_mark)
    if column.use != "dropped":
        shown = 2 if profile.distinct == profile.filled > VALUES_SHOWN else VALUES_SHOWN
        pairs = zip(profile.values[:shown], profile.counts, strict=False)
        described["commonest"] = [[value[:VALUE_LENGTH_SHOWN], count] for value, count in pairs]
    return described
