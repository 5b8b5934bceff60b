"""The pages' side of an import: a kind's settings as JSON and as a form, and what is shown of its data."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
import pandas as pd
from django import forms

from scoring.dataset import MISFIT, Dataset, Tables
from scoring.messages import Message
from scoring.progress import Progress
from scoring.reading import ReadOptions, Table
from scoring.values.roles import settings_from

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

    summary_template = ""
    """Opens the page with what was understood. Its button `update` posts the form to be shown again, not saved."""

    def __init__(self, data: Any = None, *, values: Values, profile: Any, imported: bool) -> None:
        super().__init__(data)
        self.values = values
        self.profile = profile
        self.imported = imported

    def chosen_values(self) -> Values:
        return self.values


class Importer:
    """Runs the steps of a kind's `Dataset`. A subclass adds what needs a page or the database."""

    form: type[SettingsForm] = SettingsForm
    overview_template = ""
    """Shows `profile` on the extract's page."""

    def __init__(self, dataset_type: type[Dataset]) -> None:
        self.dataset_type = dataset_type

    def form_options(self) -> dict[str, Any]:
        """Further arguments of the `form`."""
        return {}

    def parse(self, values: Values) -> Any:
        """Check the settings' JSON, and give them in the kind's own type."""
        return settings_from(values, self.dataset_type.settings_type)

    def read(self, files: Mapping[str, Path], options: ReadOptions, progress: Progress) -> dict[str, Table]:
        """Each file's table, by the name that it was uploaded under. The import report lists each."""
        return self.dataset_type.read(files, options, progress, name_in_errors=len(files) > 1)

    def propose(self, tables: Tables, previous: Values | None) -> Proposal:
        """Settings that work as they are. `previous` are those of the source's last extract."""
        if previous is None:
            return Proposal(as_values(self.dataset_type.propose(tables, {})))
        settings, changes = self.dataset_type.carry_over(tables, self.parse(previous))
        return Proposal(as_values(settings), tuple(changes))

    def propose_given(self, tables: Tables, given: Values) -> Proposal:
        """Settings from another source, fitted to the files."""
        settings, changes = self.dataset_type.fit_given(tables, self.parse(given))
        misfits = (Message(MISFIT, why=changes),) if changes else ()
        return Proposal(self.propose(tables, as_values(settings)).values, misfits)

    def with_more_meanings(self, data: "ExtractData", values: Values, item_count: int) -> Values:
        """An imported extract's settings, completed by what is understood of its values today."""
        return values

    def checked(self, values: Values, current: Values, *, imported: bool) -> Values:
        """Refuse settings that can't take the place of `current`."""
        settings = self.parse(values)
        self.dataset_type.check_change(settings, self.parse(current), imported=imported)
        return as_values(settings)

    def column_uses(self, values: Values) -> ColumnUses:
        """The use of each column under these settings, for a kind whose columns can be hidden or dropped."""
        return {}

    def with_column_uses(self, values: Values, uses: ColumnUses, *, imported: bool) -> Values:
        """The settings, with the columns hidden, dropped and shown as `uses` says."""
        return values

    def keep(self, tables: Tables, values: Values) -> dict[str, pd.DataFrame]:
        """The frames to store."""
        return self.dataset_type.keep(tables, self.parse(values))

    def profile(self, data: "ExtractData") -> Any:
        """What the overview and the settings form show of an extract, as JSON."""
        return None

    def preview_profile(self, tables: Tables, data: "ExtractData") -> Any:
        """What the form shows of an upload, as JSON. It may hold columns of `tables` that the extract won't keep."""
        return self.profile(data)

    def understood(self, values: Values, profile: Any) -> dict[str, Any] | None:
        """What the settings say of the data, for the API, where a kind has more to tell than they do."""
        return None

    def notes(self, data: "ExtractData") -> list[Message]:
        """What an admin should know about the values under these settings."""
        return data.dataset.notes()

    def indexed(self, data: "ExtractData") -> dict[str, pd.DataFrame]:
        """Further tables for the extract's index, which is written again whenever its settings change."""
        return {}


def as_values(settings: msgspec.Struct) -> Values:
    """The settings as the database gives them back, with lists in place of tuples."""
    return msgspec.json.decode(msgspec.json.encode(settings))
