from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from reviewapp.extracts.importer import SettingsForm, Values
from reviewapp.kinds.records.code_lists.models import UploadedList
from reviewapp.kinds.records.importing.words import REASONS, USES, use_choice
from scoring.oncology.meanings import CODINGS, MEANINGS
from scoring.records.settings import Column, DerivedAge, RecordSettings

_NONE = ("", "–")
_CHOSEN_AS_THEY_ARE = ("id_column", "patient_column", "site_column", "coding", "bins", "day_order", "decimal_mark")
_AGE_FIELDS = ("age_name", "age_born", "age_at")


def _translated(labels: Mapping[str, str]) -> list[tuple[str, str]]:
    return [_NONE, *((key, gettext(label)) for key, label in labels.items())]


class _QuickSelect(forms.Select):
    """Django renders a template for each option, which takes seconds for a table of a few hundred columns."""

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        marked = ((key, " selected" if key == (value or "") else "", label) for key, label in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', marked)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(self.attrs | (attrs or {})), options)


class RecordSettingsForm(SettingsForm):
    template_name = "records/_settings_form.html"

    id_column = forms.ChoiceField(
        label=_("Record id"), required=False, help_text=_("Every export carries it. Without one, rows are numbered.")
    )
    patient_column = forms.ChoiceField(
        label=_("Patient id"), required=False, help_text=_("Keeps a patient’s records together in estimates.")
    )
    site_column = forms.ChoiceField(
        label=_("Site column"), required=False, help_text=_("Its ICD-10 code routes each record to the right experts.")
    )
    coding = forms.ChoiceField(
        label=_("Coding system"), required=False, help_text=_("Says what codes mean, for the rules and the labels.")
    )
    bins = forms.IntegerField(label=_("Bins for each number"), min_value=2, max_value=100)
    missing_markers = forms.CharField(
        label=_("Values that mean “missing”"),
        required=False,
        max_length=10_000,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("One on each line. An empty cell is always missing."),
    )
    day_order = forms.ChoiceField(
        label=_("Dates such as 01/02/2024"),
        required=False,
        choices=[_NONE, ("day-first", _("Day first")), ("month-first", _("Month first"))],
        help_text=_("Used only where a column leaves it open."),
    )
    decimal_mark = forms.ChoiceField(
        label=_("Numbers such as 1,234"),
        required=False,
        choices=[_NONE, ("point", _("Decimal point")), ("comma", _("Decimal comma"))],
        help_text=_("Used only where a column leaves it open."),
    )
    age_name = forms.CharField(label=_("Name of the new column"), required=False, max_length=100)
    age_born = forms.ChoiceField(label=_("Date of birth"), required=False)
    age_at = forms.ChoiceField(label=_("Age on this date"), required=False)

    def __init__(self, data: Any = None, **state: Any) -> None:
        super().__init__(data, **state)
        self.settings = settings = msgspec.convert(self.values, RecordSettings)
        self.initial = {name: getattr(settings, name) for name in _CHOSEN_AS_THEY_ARE}
        self.initial["missing_markers"] = "\n".join(settings.missing_markers)
        self.derived = {age.name: age for age in settings.derived_ages}
        read = [c.name for c in settings.columns if c.name not in self.derived and not self._is_gone(c)]
        for name in ("id_column", "patient_column", "site_column", "age_born", "age_at"):
            self.fields[name].choices = [_NONE, *zip(read, read, strict=True)]  # type: ignore[attr-defined]
        self.fields["coding"].choices = _translated(CODINGS)  # type: ignore[attr-defined]
        used = {column.code_list for column in settings.columns} - {""}
        self.list_names = sorted(used.union(UploadedList.objects.values_list("name", flat=True)))
        for position, column in enumerate(settings.columns):
            self._add_column(position, column)

    def _is_gone(self, column: Column) -> bool:
        return self.imported and column.use == "dropped"

    def _add_column(self, position: int, column: Column) -> None:
        uses = [
            (use, label)
            for use, label in USES.items()
            if not self.imported or (use == "dropped") == self._is_gone(column)
        ]
        parts: dict[str, tuple[str, list[Any], str]] = {
            "use": (gettext("Use of %(name)s"), uses, use_choice(column.use, column.why)),
            "meaning": (gettext("Meaning of %(name)s"), _translated(MEANINGS), column.meaning),
            "list": (gettext("Code list of %(name)s"), [_NONE, *((n, n) for n in self.list_names)], column.code_list),
        }
        for part, (label, choices, initial) in parts.items():
            self.fields[f"{part}_{position}"] = forms.ChoiceField(
                label=label % {"name": column.name},
                choices=choices,
                initial=initial,
                required=part == "use",
                disabled=self._is_gone(column),
                widget=_QuickSelect({"aria-label": label % {"name": column.name}}),
            )

    def rows(self) -> Iterator[dict[str, Any]]:
        described = {entry["name"]: entry for entry in self.profile or ()}
        for position, column in enumerate(self.settings.columns):
            fields = {part: self[f"{part}_{position}"] for part in ("use", "meaning", "list")}
            about = {"reason": REASONS.get(column.why), "derived": self.derived.get(column.name)}
            yield {"column": described.get(column.name, {"name": column.name}), **about, **fields}

    def clean(self) -> None:
        given = [bool(self.cleaned_data.get(name)) for name in _AGE_FIELDS]
        if any(given) and not all(given):
            raise forms.ValidationError(_("To derive an age, give it a name and choose both dates."))

    def chosen_values(self) -> Values:
        chosen = self.cleaned_data
        columns = [self._column(position, column) for position, column in enumerate(self.settings.columns)]
        unwanted = {column.name for column in columns if column.use == "dropped"} & self.derived.keys()
        ages = [age for age in self.settings.derived_ages if age.name not in unwanted]
        if chosen["age_name"]:
            ages.append(DerivedAge(*(chosen[name] for name in _AGE_FIELDS)))
            columns.append(Column(chosen["age_name"], "number"))
        settings = RecordSettings(
            columns=tuple(column for column in columns if column.name not in unwanted),
            missing_markers=tuple(filter(None, map(str.strip, chosen["missing_markers"].splitlines()))),
            derived_ages=tuple(ages),
            **{name: chosen[name] for name in _CHOSEN_AS_THEY_ARE},
        )
        return msgspec.to_builtins(settings)

    def _column(self, position: int, column: Column) -> Column:
        chosen = self.cleaned_data
        use = chosen[f"use_{position}"]
        column = replace(column, meaning=chosen[f"meaning_{position}"], code_list=chosen[f"list_{position}"])
        if use == "identifier" or (use != "dropped" and column.name in (chosen["id_column"], chosen["patient_column"])):
            return replace(column, use="unscored", why="identifier")
        return column if use == use_choice(column.use, column.why) else replace(column, use=use, why="")
