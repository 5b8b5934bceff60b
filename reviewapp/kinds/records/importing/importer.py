from typing import Any

import msgspec
import numpy as np
import pandas as pd

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.importer import ColumnUses, Importer, Proposal, Values, as_values
from reviewapp.extracts.index import EARLIER
from reviewapp.kinds.records.code_lists.models import UploadedList
from reviewapp.kinds.records.code_lists.selectors import code_lists
from reviewapp.kinds.records.importing.forms import RecordSettingsForm
from reviewapp.kinds.records.importing.understanding import understood
from reviewapp.kinds.records.pairs.stored import PAIRS, pairs_table
from reviewapp.kinds.records.rules.hits import FAILURES, failures_table
from reviewapp.kinds.records.stored import record_settings
from scoring.dataset import Tables
from scoring.messages import InputError, Message, translatable
from scoring.records.account import codes_in
from scoring.records.code_lists import unlisted_codes, with_fitting_lists
from scoring.records.kind import TABLE
from scoring.records.more_meanings import with_more_meanings
from scoring.records.profile import Profile
from scoring.records.proposal.sample import MOST_SAMPLED_ROWS, evenly
from scoring.records.settings import Column, RecordSettings
from scoring.records.withholding import column_uses, with_column_uses
from scoring.values.fingerprints import fingerprints

VALUES_SHOWN = 5
VALUE_LENGTH_SHOWN = 60
_NO_LIST = translatable("There is no code list called “%(name)s”.")


class RecordsImporter(Importer):
    form = RecordSettingsForm
    overview_template = "records/_columns.html"

    def propose(self, tables: Tables, previous: Values | None) -> Proposal:
        proposal = super().propose(tables, previous)
        if previous is not None:
            return proposal
        return Proposal(as_values(with_fitting_lists(tables[TABLE].frame, self.parse(proposal.values), code_lists())))

    def propose_given(self, tables: Tables, given: Values) -> Proposal:
        """Settings from another installation may name code lists that this one lacks."""
        values, changes = super().propose_given(tables, given)
        lacking = _lacking_lists({column.code_list for column in self.parse(values).columns})
        return Proposal(values, (*changes, *(Message(_NO_LIST, name=name) for name in lacking)))

    def with_more_meanings(self, data: ExtractData, values: Values, item_count: int) -> Values:
        records = data.rows_of(TABLE, evenly(np.arange(item_count), MOST_SAMPLED_ROWS))
        return as_values(with_more_meanings(records, self.parse(values)))

    def checked(self, values: Values, current: Values, *, imported: bool) -> Values:
        values = super().checked(values, current, imported=imported)
        new, old = ({column.code_list for column in self.parse(each).columns} for each in (values, current))
        if lacking := _lacking_lists(new - old):
            raise InputError(_NO_LIST, name=lacking[0])
        return values

    def column_uses(self, values: Values) -> ColumnUses:
        return column_uses(self.parse(values))

    def with_column_uses(self, values: Values, uses: ColumnUses, *, imported: bool) -> Values:
        return as_values(with_column_uses(self.parse(values), uses, imported=imported))

    def profile(self, data: ExtractData) -> list[dict[str, Any]]:
        return _described_columns(data.tables[TABLE], data.dataset.settings)

    def preview_profile(self, tables: Tables, data: ExtractData) -> list[dict[str, Any]]:
        return _described_columns(tables[TABLE].frame, data.dataset.settings)

    def understood(self, values: Values, profile: Any) -> dict[str, Any]:
        return understood(self.parse(values), profile)

    def indexed(self, data: ExtractData) -> dict[str, pd.DataFrame]:
        earlier = _earlier_fingerprints(data)
        return {FAILURES: failures_table(data), PAIRS: pairs_table(data)} | (
            {} if earlier.empty else {EARLIER: earlier}
        )

    def notes(self, data: ExtractData) -> list[Message]:
        settings = data.dataset.settings
        lists = code_lists({column.code_list for column in settings.columns})
        return super().notes(data) + unlisted_codes(data.dataset.table, settings, lists)


def _lacking_lists(names: set[str]) -> list[str]:
    return sorted((names - {""}).difference(UploadedList.objects.values_list("name", flat=True)))


def _earlier_fingerprints(data: ExtractData) -> pd.DataFrame:
    """The fingerprints under each other set of columns that the source has shown, if the extract has them all."""
    source, frame = data.settings.source, data.tables[TABLE]
    versions = [data.settings, *(source.settings_versions.all() if source.pk else ())]
    _, *others = dict.fromkeys(frozenset(column.name for column in record_settings(each).shown) for each in versions)
    held = [sorted(names) for names in others if names <= set(frame)]
    return pd.DataFrame({str(number): fingerprints(frame, names) for number, names in enumerate(held)})


def _described_columns(frame: pd.DataFrame, settings: RecordSettings) -> list[dict[str, Any]]:
    return [_described(column, frame, settings) for column in settings.columns]


def _described(column: Column, frame: pd.DataFrame, settings: RecordSettings) -> dict[str, Any]:
    described = msgspec.to_builtins(column)
    del described["codes"], described["value_labels"]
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
        described["codes"] = codes_in(profile) if column.why != "identifier" else []
    return described
