"""Imports a table whose columns each play a role. What was read is stored, so that nothing is parsed twice."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.importer import Importer, Proposal, Values
from reviewapp.kinds.common.forms import ColumnsForm, sample_of
from scoring.messages import InputError, Message
from scoring.reading import Table
from scoring.reading.several import joined
from scoring.values.roles import Columns, settings_from

UPLOADED, NOTES = "uploaded", "notes"
OTHER_COLUMNS = Message("The columns differ from those of the source’s last extract.")


class ColumnSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    columns: Columns


def require_same_columns(values: Values, current: Values) -> None:
    if values["columns"] != current["columns"]:
        raise InputError("An extract’s values never change. Choose the columns when you upload a file.")


class ColumnsImporter(Importer, ABC):
    form: type[ColumnsForm]
    settings: type[ColumnSettings] = ColumnSettings

    @abstractmethod
    def propose_columns(self, table: Table) -> Columns: ...

    @abstractmethod
    def load(self, tables: Mapping[str, Table], columns: Columns) -> tuple[dict[str, pd.DataFrame], list[Message]]:
        """The frames to store, and what an admin should know of how they were read."""

    @abstractmethod
    def describe(self, frames: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
        """What the overview shows of the stored frames."""

    def arrange(self, files: Mapping[str, Table]) -> dict[str, Table]:
        """A kind may also know a format of several tables, which then needs no columns."""
        return {UPLOADED: joined(list(files.values()), list(map(Path, files)))}

    def propose(self, tables: Mapping[str, Table], previous: Values | None) -> Proposal:
        table, before = tables.get(UPLOADED), previous["columns"] if previous else {}
        if table and previous and before and set(before.values()) <= set(table.frame):
            return Proposal(previous)
        columns = self.propose_columns(table) if table else {}
        changes = [OTHER_COLUMNS] if previous and columns != before else []
        if table and (untold := self.form.roles.untold(columns)):
            changes.append(Message("No column was found for: %(roles)s. Choose them below.", roles=untold))
            columns |= zip(untold, [name for name in table.frame if name not in columns.values()], strict=False)
        return Proposal(self._valid((previous or {}) | {"columns": columns}), tuple(changes))

    def checked(self, values: Values, current: Values, *, imported: bool) -> Values:
        values = self._valid(values)
        if imported or not current["columns"]:
            require_same_columns(values, current)
        else:
            self.form.roles.check(values["columns"], values["columns"].values())
        return values

    def keep(self, tables: Mapping[str, Table], values: Values) -> dict[str, pd.DataFrame]:
        frames, notes = self.load(tables, values["columns"])
        return frames | {NOTES: pd.DataFrame({"note": [json.dumps(note.to_json()) for note in notes]}, dtype="str")}

    def profile(self, frames: Mapping[str, pd.DataFrame], values: Values) -> dict[str, Any]:
        if NOTES in frames:
            return self.describe(frames)
        return {"sample": sample_of(frames[UPLOADED])} if UPLOADED in frames else {}

    def notes(self, data: ExtractData) -> list[Message]:
        return [Message.from_json(json.loads(note)) for note in data.tables[NOTES]["note"]]

    def _valid(self, values: Values) -> Values:
        return msgspec.to_builtins(settings_from(values, self.settings))
