"""How a kind turns the tables that were read into an extract. The defaults keep every table as it is."""

from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd
from django import forms

from scoring.messages import InputError, Message
from scoring.progress import Progress, part_of
from scoring.reading import Limits, ReadOptions, Table, read_table

if TYPE_CHECKING:
    from reviewapp.extracts.data import ExtractData

Values = dict[str, Any]
"""A kind's settings, as JSON."""

ColumnUses = dict[str, str]
"""By a column's name: `HIDDEN` from experts, `DROPPED` at import, or the kind's own word for a column that is shown."""
HIDDEN = "hidden"
DROPPED = "dropped"


class Proposal(NamedTuple):
    values: Values
    changes: tuple[Message, ...] = ()
    """How the files differ in shape from the source's last extract. Any change waits for an admin."""


class SettingsForm(forms.Form):
    """Confirms an upload's settings, or changes those of an `imported` extract."""

    def __init__(self, data: Any = None, *, values: Values, profile: Any, imported: bool) -> None:
        super().__init__(data)
        self.values = values
        self.profile = profile
        self.imported = imported

    def chosen_values(self) -> Values:
        return self.values


class Importer:
    form: type[SettingsForm] = SettingsForm
    overview_template = ""
    """Shows `profile` on the extract's page."""
    limits = Limits()

    def read(self, files: Mapping[str, Path], options: ReadOptions, progress: Progress) -> dict[str, Table]:
        """Each file's table, by the name that it was uploaded under. The import report lists each."""
        tables = {}
        for done, (name, path) in enumerate(files.items()):
            share = part_of(progress, done / len(files), (done + 1) / len(files))
            try:
                tables[name] = self.read_file(name, path, options, share)
            except InputError as error:
                if len(files) > 1:
                    error.message = Message("%(file)s: %(text)s", file=name, text=error.message)
                raise
        return tables

    def read_file(self, name: str, path: Path, options: ReadOptions, progress: Progress) -> Table:
        return read_table(path, options, progress=progress, limits=self.limits)

    def arrange(self, files: Mapping[str, Table]) -> dict[str, Table]:
        """The kind's named tables, from those of the files by their names."""
        return {PurePath(name).stem: table for name, table in files.items()}

    def propose(self, tables: Mapping[str, Table], previous: Values | None) -> Proposal:
        """Settings that work as they are. `previous` are those of the source's last extract."""
        return Proposal(previous or {})

    def checked(self, values: Values, current: Values, *, imported: bool) -> Values:
        """Refuse settings that can't take the place of `current`."""
        return values

    def column_uses(self, values: Values) -> ColumnUses:
        """The use of each column under these settings, for a kind whose columns can be hidden or dropped."""
        return {}

    def with_column_uses(self, values: Values, uses: ColumnUses, *, imported: bool) -> Values:
        """The settings, with the columns hidden, dropped and shown as `uses` says."""
        return values

    def keep(self, tables: Mapping[str, Table], values: Values) -> dict[str, pd.DataFrame]:
        """The frames to store."""
        return {name: table.frame for name, table in tables.items()}

    def profile(self, frames: Mapping[str, pd.DataFrame], values: Values) -> Any:
        """What the form and the overview show of the data, as JSON."""
        return None

    def notes(self, data: "ExtractData") -> list[Message]:
        """What an admin should know about the values under these settings."""
        return []

    def indexed(self, data: "ExtractData") -> dict[str, pd.DataFrame]:
        """Further tables for the extract's index, which is written again whenever its settings change."""
        return {}
