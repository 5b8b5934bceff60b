import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from hashlib import sha256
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
from reviewapp.kinds.records.importing.column_edits import PARTS, UNDO, ColumnEdits, choices_of, hidden, with_choices
from reviewapp.kinds.records.importing.column_search import ColumnSearch, Wanted
from reviewapp.kinds.records.importing.meaning_fields import CodingFields, meaning_choices, with_meaning
from reviewapp.kinds.records.importing.understanding import codes_of
from reviewapp.kinds.records.importing.widgets import MeaningSelect, QuickSelect
from reviewapp.kinds.records.importing.words import REASONS, ROLES, USES
from reviewapp.web.column_choice import ColumnField, are_many, column_widget, no_such_column, offer_columns
from reviewapp.web.editing import left_as_stored
from reviewapp.web.text import render_message
from scoring.oncology.meanings import CODINGS, MEANINGS
from scoring.reading.several import first_names
from scoring.records.account import (
    describe_layout,
    describe_naming,
    describe_roles,
    describe_unlock,
    meaning_title,
    qualifier_of,
)
from scoring.records.misfits import describe_misfit
from scoring.records.rules import coverage
from scoring.records.settings import Column, DerivedAge, RecordSettings

_NONE = ("", "–")
_COLUMN_FIELDS = ("id_column", "patient_column", "tumour_number_column", "site_column")
_CHOSEN_AS_THEY_ARE = (*_COLUMN_FIELDS, "coding", "bins", "day_order", "decimal_mark")
_AGE_FIELDS = ("age_name", "age_born", "age_at")
_COLUMN_FOR = "column_for_"
_PART_FIELD = re.compile(rf"({'|'.join(PARTS)})_([0-9]{{1,9}})")
UNLOCKS_SHOWN = 5
EXAMPLES_SHOWN = 3


def _translated(labels: Mapping[str, str]) -> list[tuple[str, str]]:
    return [_NONE, *((key, gettext(label)) for key, label in labels.items())]


class RecordSettingsForm(SettingsForm):
    """Of a wide table, only the columns on the page and those with a meaning have fields. `edits` holds the others."""

    template_name = "records/_settings_form.html"
    summary_template = "records/_understood.html"

    id_column = ColumnField(label=_("Record id"), help_text=_("Names the record in every export."))
    patient_column = ColumnField(label=_("Patient id"), help_text=_("Keeps a patient’s records together in estimates."))
    tumour_number_column = ColumnField(
        label=_("Tumour number"),
        help_text=_("With the patient id, it names a record that has no id of its own."),
    )
    site_column = ColumnField(
        label=_("Site column"),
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
    age_born = ColumnField(label=_("Date of birth"))
    age_at = ColumnField(label=_("Age on this date"))

    def __init__(self, data: Any = None, **state: Any) -> None:
        super().__init__(data, **state)
        self.settings = settings = msgspec.convert(self.values, RecordSettings)
        self.initial = {name: getattr(settings, name) for name in _CHOSEN_AS_THEY_ARE}
        self.initial["missing_markers"] = "\n".join(settings.missing_markers)
        self.derived = {age.name: age for age in settings.derived_ages}
        self.is_wide = are_many(settings.columns)
        gone = {position for position, column in enumerate(settings.columns) if self._is_gone(column)}
        self.positions = {column.name: n for n, column in enumerate(settings.columns) if n not in gone}
        read = [name for name in self.positions if name not in self.derived]
        for name in (*_COLUMN_FIELDS, "age_born", "age_at"):
            offer_columns(self, name, read, shared=True)
        self.fields["coding"].choices = _translated(CODINGS)  # type: ignore[attr-defined]
        used = {column.code_list for column in settings.columns} - {""}
        self.list_names = sorted(used.union(UploadedList.objects.values_list("name", flat=True)))
        self.described = {entry["name"]: entry for entry in self.profile or ()}
        self.meanings = meaning_choices(settings.columns)
        self.offered: dict[str, dict[str, Any]] = {
            "use": {use: label for use, label in USES.items() if not (self.imported and use == "dropped")},
            "role": ROLES,
            "meaning": dict(self.meanings),
            "list": dict([_NONE, *zip(self.list_names, self.list_names, strict=True)]),
        }
        self.edits = ColumnEdits(settings.columns, self.offered, gone)
        posted = self._take_edits(data) if data is not None else set()
        self.search = ColumnSearch(settings.columns, self.edits.columns(), Wanted.asked_in(self.data))
        meant = {position for position, column in enumerate(self.search.chosen) if column.meaning}
        self.codings: dict[int, CodingFields] = {}
        """By the position of each column that has a meaning, as it is stored or as it was posted."""
        self.with_fields = posted.union(meant, self.search.page)
        for position in sorted(self.with_fields):
            self._add_column(position, settings.columns[position])
            self._add_coding(position, settings.columns[position])
        if self.is_wide:
            # Through this field, a change to any column since the page was opened is a conflict.
            self.fields["columns"] = forms.CharField(label=_("Columns"), initial=self._digest, widget=forms.HiddenInput)

    @cached_property
    def _digest(self) -> str:
        return sha256(msgspec.json.encode(self.settings.columns, order="sorted")).hexdigest()

    def _take_edits(self, posted: QueryDict) -> set[int]:
        """Read the edits from earlier pages, this page's, and a change of many. Returns this page's positions."""
        self.data = data = posted.copy()
        self.edits.read(posted.get("edits", ""))
        columns, untouched, positions = self.settings.columns, left_as_stored(posted), set()
        for match in filter(None, map(_PART_FIELD.fullmatch, posted)):
            name, part, position = match[0], match[1], int(match[2])
            if position < len(columns):
                positions.add(position)
                choice = choices_of(columns[position])[part] if name in untouched else str(posted[name])
                self.edits.choose(position, part, choice)
        before = {position: self.edits.choices(position) for position in positions}
        for meaning, name in self._columns_for_meanings().items():
            if name in self.positions:
                self.edits.choose(self.positions[name], "meaning", meaning)
        if posted.get("update") == "all":
            self._change_all(Wanted.listed_in(posted), posted.get("change", ""))
        for position, choices in before.items():
            for part, choice in self.edits.choices(position).items() - choices.items():
                data[f"{part}_{position}"] = choice
        return positions

    def _columns_for_meanings(self) -> dict[str, str]:
        """The names that were chosen beside what one more answer would unlock."""
        return {meaning: name for meaning in MEANINGS if (name := self.data.get(_COLUMN_FOR + meaning))}

    def _change_all(self, listed: Wanted, change: str) -> None:
        """Change the columns that the page had found. The use of those that name or route a record is left alone."""
        found = ColumnSearch(self.settings.columns, self.edits.columns(), listed).matches
        if change.startswith("use:"):
            needed = {self.positions.get(self.data.get(name, "")) for name in _COLUMN_FIELDS}
            found = [position for position in found if position not in needed]
        # In an older tab the filter now also finds what a colleague has withheld since.
        loosens = listed.filter in ("identifier", "dropped") and self.data.get("columns") == self._digest
        self.edits.choose_for_all(found, change, loosens=loosens)

    def changes_for_all(self) -> dict[Any, dict[str, Any]]:
        """The options for a change of all found columns, by the label of their group."""
        groups = {_("Use"): "use", _("Role"): "role", _("Changed, not saved"): ""}
        return {
            label: {f"{part}:{key}": text for key, text in self.offered[part].items()} if part else {UNDO: _("Undo")}
            for label, part in groups.items()
        }

    def full_clean(self) -> None:
        # A column that has only now been given its meaning had no such fields on the page.
        if self.is_bound:
            self.data = data = self.data.copy()  # type: ignore[attr-defined]
            for coding in self.codings.values():
                for name, initial in coding.initial.items():
                    data.setdefault(name, initial)
        super().full_clean()

    def _add_coding(self, position: int, column: Column) -> None:
        column = with_meaning(column, self.edits.choices(position)["meaning"])
        if column.meaning and not self._is_gone(column):
            codes = codes_of(self.described.get(column.name, {}))
            self.codings[position] = coding = CodingFields(position, column, codes, self.settings)
            self.fields.update(coding.fields())
            self.initial.update(coding.initial)

    def _is_gone(self, column: Column) -> bool:
        return self.imported and column.use == "dropped"

    def _add_column(self, position: int, column: Column) -> None:
        labels = {
            "use": gettext("Use of %(name)s"),
            "role": gettext("Role of %(name)s"),
            "meaning": gettext("Meaning of %(name)s"),
            "list": gettext("Code list of %(name)s"),
        }
        offered = self.offered | ({"use": {"dropped": USES["dropped"]}} if self._is_gone(column) else {})
        for part, initial in choices_of(column).items():
            name, label = f"{part}_{position}", labels[part] % {"name": column.name}
            self.fields[name] = forms.ChoiceField(
                choices=offered[part],
                label=label,
                initial=initial,
                required=part == "use",
                disabled=self._is_gone(column),
                widget=(MeaningSelect if part == "meaning" else QuickSelect)({"aria-label": label}),
            )
            if self.is_bound:
                self.data.setdefault(name, self.edits.choices(position)[part])  # type: ignore[attr-defined]

    def rows(self) -> Iterator[dict[str, Any]]:
        for position in self.search.page:
            column = self.settings.columns[position]
            fields: dict[str, Any] = {part: self[f"{part}_{position}"] for part in PARTS}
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
        free = [column.name for column in settings.shown if not column.meaning and column.name in self.positions]
        personal = [column.name for column in settings.columns if column.why == "personal"]
        of_codes = [unlock for unlock in covered.unlocks if unlock.column]
        of_columns = [unlock for unlock in covered.unlocks if not unlock.column]
        return {
            "layout": [*describe_layout(settings), describe_naming(settings), *describe_roles(settings)],
            "personal": first_names(personal) if self.is_wide else [],
            "coverage": covered,
            "rows": [self._summary_row(position, settings) for position in self._summarised],
            "unlocks": [
                (describe_unlock(unlock), "" if unlock.column else self._column_input(unlock.meaning, free))
                for unlock in (*of_codes, *of_columns[: UNLOCKS_SHOWN if free else 0])
            ],
        }

    def _column_input(self, meaning: str, names: list[str]) -> SafeString:
        label = gettext("Column of %(meaning)s") % {"meaning": render_message(meaning_title(meaning))}
        widget = column_widget(names, gettext("Choose a column"), shared=True)
        return widget.render(_COLUMN_FOR + meaning, "", {"aria-label": label, "data-enter": "update-summary"})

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
        values, counts = [value for value, _count in commonest], [count for _value, count in commonest]
        return {
            "name": column.name,
            "meaning": self[f"meaning_{position}"],
            "codes": [(code, self[name]) for code, name in coding.names.items()],
            "examples": values[:EXAMPLES_SHOWN],
            "misfit": describe_misfit(column, values, counts, settings),
            "unknown": self[coding.unknown],
        }

    def _lacks_part_of_age(self) -> bool:
        given = [bool(self.cleaned_data.get(name)) for name in _AGE_FIELDS]
        return any(given) and not all(given)

    def clean(self) -> None:
        for name in self._columns_for_meanings().values():
            if name not in self.positions:
                raise forms.ValidationError(no_such_column(name))
        if self._lacks_part_of_age():
            raise forms.ValidationError(_("To derive an age, give it a name and choose both dates."))

    def chosen_values(self) -> Values:
        return msgspec.to_builtins(self._chosen_settings())

    def _chosen_settings(self) -> RecordSettings:
        chosen = self.cleaned_data
        columns = list(map(self._column, range(len(self.settings.columns))))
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

    def _column(self, position: int) -> Column:
        chosen, column = self.cleaned_data, self.search.chosen[position]
        if position in self.with_fields:
            stored = self.settings.columns[position]
            choices = {part: chosen[f"{part}_{position}"] for part in PARTS}
            column = with_choices(stored, choices | {"role": choices["role"] or stored.role})
        if position in self.codings:
            column = self.codings[position].applied(column, chosen)
        names_record = column.name in (chosen["id_column"], chosen["patient_column"])
        return hidden(column) if names_record and column.use != "dropped" else column
