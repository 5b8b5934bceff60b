"""The form in which an admin maps the columns and codes of care events."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.importer import SettingsForm, Values
from reviewapp.kinds.common.forms import ColumnChoice
from scoring.care_events.events import EVENTS
from scoring.care_events.settings import ANCHORS, EVENTS_TABLE, PATIENTS_TABLE, ROLES, ROWS

_TITLES = {PATIENTS_TABLE: _("Columns of the patients"), EVENTS_TABLE: _("Columns of the events")}


def _translated(labels: Mapping[str, str]) -> dict[str, str]:
    return {name: gettext(label) for name, label in labels.items()}


class MappingForm(SettingsForm):
    template_name = "care_events/_settings_form.html"
    advice = _("Patients go to the site that has the code C50. Experts see the id, and never the known recurrence.")

    anchor = forms.ChoiceField(
        label=_("Count days from the"),
        choices=lambda: _translated(ANCHORS),
        help_text=_("The paper counts from the primary treatment. A patient who lacks your choice gets the next."),
    )
    rows = forms.ChoiceField(label=_("A row of chemotherapy is"), choices=lambda: _translated(ROWS))
    exclusions = forms.BooleanField(
        label=_("Apply the paper’s exclusions"),
        required=False,
        help_text=_("Stage IV, a primary tumour of another type, emigration within a year, or no id."),
    )
    further = forms.CharField(
        label=_("Further codes"), required=False, max_length=1_000_000, widget=forms.Textarea({"rows": 4})
    )

    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        samples, columns = self.profile.get("samples", {}), self.values["columns"]
        self.tables = [
            ColumnChoice(self, _TITLES[table], roles, columns[table], samples.get(table), f"{table}-")
            for table, roles in ROLES.items()
        ]
        others = dict(self.values["codes"])
        events = {"": gettext("Unmapped"), **_translated(EVENTS)}
        for place, (code, _count, _event) in enumerate(self.profile["codes"]):
            self.fields[f"code-{place}"] = forms.ChoiceField(
                label=code or "–", choices=events, required=False, initial=others.pop(code, "")
            )
        self.initial = {name: self.values[name] for name in ("anchor", "rows", "exclusions")}
        self.initial["further"] = "\n".join(f"{code} = {event}" for code, event in others.items())

    def code_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("code-")]

    def event_names(self) -> list[str]:
        return list(EVENTS)

    def chosen_values(self) -> Values:
        given = self.cleaned_data
        columns = {table: choice.chosen() for table, choice in zip(ROLES, self.tables, strict=True)}
        pairs = (line.rpartition("=") for line in given["further"].splitlines() if line.strip())
        codes = {code.strip(): event.strip() for code, _equals, event in pairs}
        for place, (code, _count, _event) in enumerate(self.profile["codes"]):
            if event := given[f"code-{place}"]:
                codes[code] = event
        chosen = {name: given[name] for name in ("anchor", "rows", "exclusions")}
        return self.values | chosen | {"columns": columns, "codes": codes}
