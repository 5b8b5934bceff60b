"""The fields in which an admin says which column holds what."""

from typing import Any, TypedDict

import pandas as pd
from django import forms
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.importer import SettingsForm, Values
from reviewapp.extracts.kinds import Text
from scoring.values.roles import Columns, Roles

SAMPLE_ROWS, SAMPLE_CELL_LENGTH = 3, 60


class Sample(TypedDict):
    """The top of an uploaded table. It is part of a preview, and never of an extract."""

    header: list[str]
    rows: list[list[str]]


def sample_of(frame: pd.DataFrame) -> Sample:
    rows = frame.head(SAMPLE_ROWS).to_numpy(object)
    return Sample(
        header=list(frame), rows=[[Truncator(cell).chars(SAMPLE_CELL_LENGTH) for cell in row] for row in rows]
    )


class ColumnChoice:
    """Adds a field to the form for each role of one table. Without a sample, the columns are settled."""

    def __init__(
        self, form: forms.Form, title: Text, roles: Roles, columns: Columns, sample: Sample | None, prefix: str = ""
    ) -> None:
        self.form, self.title, self.columns, self.sample = form, title, columns, sample
        self.labels = {role: gettext(label) for role, label in roles.labels.items()}
        self.names = {role: prefix + role for role in roles.labels} if sample else {}
        header = {name: name for name in (sample["header"] if sample else ())}
        for role, name in self.names.items():
            form.fields[name] = forms.ChoiceField(
                label=self.labels[role],
                choices=header if role in roles.required else {"": "–", **header},
                required=role in roles.required,
                initial=columns.get(role),
            )

    def fields(self) -> list[forms.BoundField]:
        return [self.form[name] for name in self.names.values()]

    def settled(self) -> list[tuple[str, str]]:
        return [(label, self.columns[role]) for role, label in self.labels.items() if role in self.columns]

    def chosen(self) -> Columns:
        given = {role: self.form.cleaned_data[name] for role, name in self.names.items()}
        return {role: column for role, column in given.items() if column} if self.sample else self.columns


class ColumnsForm(SettingsForm):
    """The settings of a kind with one table."""

    template_name = "kinds/settings_form.html"

    def __init__(self, data: Any = None, *, roles: Roles, advice: Text, **state: Any) -> None:
        super().__init__(data, **state)
        self.advice = advice
        self.tables = [ColumnChoice(self, _("Columns"), roles, self.values["columns"], self.profile.get("sample"))]

    def chosen_values(self) -> Values:
        return self.values | {"columns": self.tables[0].chosen()}
