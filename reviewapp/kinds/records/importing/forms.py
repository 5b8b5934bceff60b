from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import msgspec
from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import QueryDict
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from reviewapp.extracts.importer import SettingsForm, Values
from reviewapp.kinds.records.code_lists.models import UploadedList
from reviewapp.kinds.records.importing.meaning_fields import CodingFields, meaning_choice, meaning_choices, with_meaning
from reviewapp.kinds.records.importing.understanding import profiled_codes
from reviewapp.kinds.records.importing.widgets import MeaningSelect, QuickSelect
from reviewapp.kinds.records.importing.words import REASONS, ROLES, USES, use_choice
from reviewapp.web.text import render_message
from scoring.oncology.meanings import CODINGS, MEANINGS
from scoring.records.account import (
    describe_layout,
    describe_naming,
    describe_roles,
    describe_unlock,
    meaning_title,
    qualifier_of,
)
from scoring.records.rules import coverage
from scoring.records.settings import Column, DerivedAge, RecordSettings

_NONE = ("", "–")
_COLUMN_FIELDS = ("id_column", "patient_column", "tumour_number_column", "site_column")
_CHOSEN_AS_THEY_ARE = (*_COLUMN_FIELDS, "coding", "bins", "day_order", "decimal_mark")
_AGE_FIELDS = ("age_name", "age_born", "age_at")
_COLUMN_FOR = "column_for_"
UNLOCKS_SHOWN = 5
EXAMPLES_SHOWN = 3


def _translated(labels: Mapping[str, str]) -> list[tuple[str, str]]:
    return [_NONE, *((key, gettext(label)) for key, label in labels.items())]


def _column_select(meaning: str, columns: list[tuple[str, str]]) -> SafeString:
    label = gettext("Column of %(meaning)s") % {"meaning": render_message(meaning_title(meaning))}
    select = QuickSelect({"aria-label": label}, [("", gettext("Choose a column")), *columns])
    return select.render(_COLUMN_FOR + meaning, "")


class RecordSettingsForm(SettingsForm):
    template_name = "records/_settings_form.html"
    summary_template = "records/_understood.html"

    id_column = forms.ChoiceField(
        label=_("Record id"), required=False, help_text=_("Names the record in every export.")
    )
    patient_column = forms.ChoiceField(
        label=_("Patient id"), required=False, help_text=_("Keeps a patient’s records together in estimates.")
    )
    tumour_number_column = forms.ChoiceField(
        label=_("Tumour number"),
        required=False,
        help_text=_("With the patient id, it names a record that has no id of its own."),
    )
    site_column = forms.ChoiceField(
        label=_("Site column"),
        required=False,
        help_text=_("Its ICD-10 code or topography routes each record to the right experts."),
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
        for name in (*_COLUMN_FIELDS, "age_born", "age_at"):
            self.fields[name].choices = [_NONE, *zip(read, read, strict=True)]  # type: ignore[attr-defined]
        self.fields["coding"].choices = _translated(CODINGS)  # type: ignore[attr-defined]
        used = {column.code_list for column in settings.columns} - {""}
        self.list_names = sorted(used.union(UploadedList.objects.values_list("name", flat=True)))
        self.described = {entry["name"]: entry for entry in self.profile or ()}
        self.meanings = meaning_choices(settings.columns)
        self.codings: dict[int, CodingFields] = {}
        """By the position of each column that has a meaning, as it is stored or as it was posted."""
        codes = profiled_codes(self.profile)
        for position, column in enumerate(settings.columns):
            self._add_column(position, column)
            self._add_coding(position, column, codes.get(column.name, []))

    @classmethod
    def tidied(cls, data: QueryDict) -> QueryDict:
        """A column that is chosen for a missing meaning gets that meaning in its own field."""
        data = data.copy()
        for meaning in MEANINGS:
            if position := data.get(_COLUMN_FOR + meaning):
                data[f"meaning_{position}"] = meaning
        return data

    def full_clean(self) -> None:
        # A column that has only now been given its meaning had no such fields on the page.
        if self.is_bound:
            self.data = data = self.data.copy()  # type: ignore[attr-defined]
            for coding in self.codings.values():
                for name, initial in coding.initial.items():
                    data.setdefault(name, initial)
        super().full_clean()

    def _add_coding(self, position: int, column: Column, codes: list[str]) -> None:
        posted = self.data.get(f"meaning_{position}")
        if posted and any(posted == choice for choice, _label in self.meanings):
            column = with_meaning(column, posted)
        if column.meaning and not self._is_gone(column):
            self.codings[position] = coding = CodingFields(position, column, codes, self.settings)
            self.fields.update(coding.fields())
            self.initial.update(coding.initial)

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
            "role": (gettext("Role of %(name)s"), list(ROLES.items()), column.role),
            "meaning": (gettext("Meaning of %(name)s"), self.meanings, meaning_choice(column)),
            "list": (gettext("Code list of %(name)s"), [_NONE, *((n, n) for n in self.list_names)], column.code_list),
        }
        for part, (label, choices, initial) in parts.items():
            widget = MeaningSelect if part == "meaning" else QuickSelect
            self.fields[f"{part}_{position}"] = forms.ChoiceField(
                label=label % {"name": column.name},
                choices=choices,
                initial=initial,
                required=part == "use",
                disabled=self._is_gone(column),
                widget=widget({"aria-label": label % {"name": column.name}}),
            )

    def rows(self) -> Iterator[dict[str, Any]]:
        for position, column in enumerate(self.settings.columns):
            fields: dict[str, Any] = {part: self[f"{part}_{position}"] for part in ("use", "role", "meaning", "list")}
            if position in self._summarised:
                meant = self.codings[position].column
                fields["meaning"] = None
                fields["title"] = render_message(meaning_title(meant.meaning, qualifier_of(meant)))
            about = {"reason": REASONS.get(column.why), "derived": self.derived.get(column.name)}
            yield {"column": self.described.get(column.name, {"name": column.name}), **about, **fields}

    def understood(self) -> dict[str, Any]:
        """What the `summary_template` shows: the settings as they are posted, or else as they are stored."""
        settings = self._draft
        covered = coverage(settings)
        shown = {column.name for column in settings.shown if not column.meaning}
        free = [(str(n), column.name) for n, column in enumerate(self.settings.columns) if column.name in shown]
        of_codes = [unlock for unlock in covered.unlocks if unlock.column]
        of_columns = [unlock for unlock in covered.unlocks if not unlock.column]
        return {
            "layout": [*describe_layout(settings), describe_naming(settings), *describe_roles(settings)],
            "coverage": covered,
            "rows": [self._summary_row(position, settings) for position in self._summarised],
            "unlocks": [
                (describe_unlock(unlock), "" if unlock.column else _column_select(unlock.meaning, free))
                for unlock in (*of_codes, *of_columns[: UNLOCKS_SHOWN if free else 0])
            ],
        }

    @cached_property
    def _draft(self) -> RecordSettings:
        is_whole = self.is_bound and self.errors.keys() <= {NON_FIELD_ERRORS} and not self._lacks_part_of_age()
        return self._chosen_settings() if is_whole else self.settings

    @cached_property
    def _summarised(self) -> list[int]:
        """The positions of the columns that the summary lists, in the order of their meanings."""
        meant, order = {column.name for column in self._draft.shown if column.meaning}, list(MEANINGS)
        columns = {position: coding.column for position, coding in self.codings.items() if coding.column.name in meant}
        return sorted(columns, key=lambda position: order.index(columns[position].meaning))

    def _summary_row(self, position: int, settings: RecordSettings) -> dict[str, Any]:
        coding = self.codings[position]
        column = settings.column(coding.column.name)
        for code, name in coding.names.items():
            self.fields[name].widget.choices = coding.offered(code, self[name].value(), column, settings)
        commonest = self.described.get(column.name, {}).get("commonest", [])
        return {
            "name": column.name,
            "meaning": self[f"meaning_{position}"],
            "codes": [(code, self[name]) for code, name in coding.names.items()],
            "examples": [value for value, _count in commonest[:EXAMPLES_SHOWN]],
            "unknown": self[coding.unknown],
        }

    def _lacks_part_of_age(self) -> bool:
        given = [bool(self.cleaned_data.get(name)) for name in _AGE_FIELDS]
        return any(given) and not all(given)

    def clean(self) -> None:
        if self._lacks_part_of_age():
            raise forms.ValidationError(_("To derive an age, give it a name and choose both dates."))

    def chosen_values(self) -> Values:
        return msgspec.to_builtins(self._chosen_settings())

    def _chosen_settings(self) -> RecordSettings:
        chosen = self.cleaned_data
        columns = [self._column(position, column) for position, column in enumerate(self.settings.columns)]
        unwanted = {column.name for column in columns if column.use == "dropped"} & self.derived.keys()
        ages = [age for age in self.settings.derived_ages if age.name not in unwanted]
        if chosen["age_name"]:
            ages.append(DerivedAge(chosen["age_name"], chosen["age_born"], chosen["age_at"], from_any_notation=True))
            columns.append(Column(chosen["age_name"], "number"))
        plain = {name: chosen[name] for name in _CHOSEN_AS_THEY_ARE}
        if not (self.settings.site_column or plain["site_column"]):
            plain["site_column"] = self._new_place_column(columns)
        return replace(
            self.settings,
            columns=tuple(column for column in columns if column.name not in unwanted),
            missing_markers=tuple(filter(None, map(str.strip, chosen["missing_markers"].splitlines()))),
            derived_ages=tuple(ages),
            **plain,
        )

    def _new_place_column(self, columns: list[Column]) -> str:
        """The first column that has only now been said to hold the tumour's place, or ""."""
        pairs = zip(columns, self.settings.columns, strict=False)
        changed = (new for new, old in pairs if new.meaning != old.meaning and new.use != "dropped")
        return next((column.name for column in changed if column.meaning in ("icd10", "topography")), "")

    def _column(self, position: int, column: Column) -> Column:
        chosen = self.cleaned_data
        use = chosen[f"use_{position}"]
        column = replace(with_meaning(column, chosen[f"meaning_{position}"]), code_list=chosen[f"list_{position}"])
        column = replace(column, role=chosen[f"role_{position}"] or column.role)
        if position in self.codings:
            column = self.codings[position].applied(column, chosen)
        if use == "identifier" or (use != "dropped" and column.name in (chosen["id_column"], chosen["patient_column"])):
            return replace(column, use="unscored", why="identifier")
        return column if use == use_choice(column.use, column.why) else replace(column, use=use, why="")
