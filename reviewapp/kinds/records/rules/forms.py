import csv
from collections.abc import Sequence
from typing import Any

from django import forms
from django.forms.formsets import BaseFormSet, formset_factory
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from msgspec.structs import asdict

from reviewapp.web.column_choice import ColumnField, offer_columns
from reviewapp.web.text import render_message
from scoring.messages import InputError
from scoring.records.rules import TESTS, Condition
from scoring.records.rules.condition import FIELDS_TAKEN, TEST_KINDS, UNITS
from scoring.records.rules.rule import LONGEST_MESSAGE, MOST_CONDITIONS

LONGEST_LIST = 100_000


class RuleForm(forms.Form):
    message = forms.CharField(
        label=_("Message"),
        help_text=_("Experts read it as the reason, so say what is wrong."),
        max_length=LONGEST_MESSAGE,
    )
    severity = forms.ChoiceField(
        label=_("Severity"),
        choices=[
            ("warning", _("Warning: such a record is unlikely")),
            ("error", _("Error: such a record is impossible")),
        ],
        initial="warning",
        widget=forms.RadioSelect,
    )
    seen = forms.CharField(required=False, widget=forms.HiddenInput)


class RuleFileForm(forms.Form):
    file = forms.FileField(
        label=_("File of rules"),
        help_text=_(
            "As this tab downloads it, from this source or another. A rule that is here already is updated, and none "
            "is deleted."
        ),
        widget=forms.FileInput({"accept": ".json,application/json"}),
    )


class TestSelect(forms.Select):
    """Tells the stylesheet which fields each test takes."""

    def create_option(self, name: str, value: Any, *arguments: Any, **options: Any) -> dict[str, Any]:
        return super().create_option(name, value, *arguments, **options) | {"takes": TEST_KINDS[value].takes}


class ConditionForm(forms.Form):
    column = ColumnField(label=_("Column"))
    test = forms.ChoiceField(
        label=_("Test"), choices=[(name, _(label)) for name, label in TESTS.items()], required=False, widget=TestSelect
    )
    values = forms.CharField(label=_("Values"), required=False, max_length=LONGEST_LIST)
    unit = forms.ChoiceField(
        label=_("Unit"), choices=[(name, _(label)) for name, label in UNITS.items()], required=False
    )
    other = ColumnField(label=_("Other column"))
    further = ColumnField(label=_("Further column"))
    table = forms.CharField(
        label=_("Table"),
        help_text=_(
            "On each line a value of the other column, one of the further column if there is one, and then what fits "
            "here: a value, or for limits a number that is too low and one that is too high."
        ),
        required=False,
        widget=forms.Textarea({"rows": 8}),
    )

    def __init__(self, *, columns: list[str], **options: Any) -> None:
        super().__init__(**options)
        for name in ("column", "other", "further"):
            # A column that the extract lacks or hides stays chosen. Losing its condition would widen the rule.
            offered = dict.fromkeys(filter(None, [*columns, self[name].value()]))
            offer_columns(self, name, offered, shared=True)

    def clean_values(self) -> str:
        return " ".join(self.cleaned_data["values"].split())

    def clean_table(self) -> str:
        if any(len(line) > LONGEST_LIST for line in self.cleaned_data["table"].splitlines()):
            raise forms.ValidationError(_("A line of the table is too long."))
        return self.cleaned_data["table"]

    def clean(self) -> None:
        """Only a row that is left as it was offered says nothing. Leaving out any other would widen the rule."""
        if self.errors or self.condition == _BLANK:
            return
        try:
            self.condition.check()
        except InputError as error:
            raise forms.ValidationError(render_message(error.message)) from None

    @property
    def condition(self) -> Condition:
        """What the page hides for the chosen test is ignored."""
        test = self.cleaned_data.get("test") or _BLANK.test
        takes = TEST_KINDS[test].takes
        taken = {name: self.cleaned_data.get(name, "") for name in FIELDS_TAKEN[takes]}
        written = taken.get("values", "")
        if takes in _TAKE_ONE_VALUE:
            taken["values"] = (written,) if written and not (takes == "bound" and taken["other"]) else ()
        else:
            taken["values"] = tuple(filter(None, _cells(written)))
        taken["table"] = tuple(_cells(line) for line in taken.get("table", "").splitlines() if line.strip())
        return Condition(self.cleaned_data.get("column", ""), test, **taken)


_TAKE_ONE_VALUE = ("bound", "interval")
"""The tests in whose value a comma is a decimal mark."""
_BLANK = Condition("", "is_one_of")
ConditionSet = formset_factory(ConditionForm, extra=0, max_num=MOST_CONDITIONS, absolute_max=MOST_CONDITIONS)


def condition_forms(columns: list[str], data: QueryDict) -> BaseFormSet:
    return ConditionSet(data, form_kwargs={"columns": columns})


def offered_conditions(columns: list[str], rows: Sequence[dict[str, Any]], at_least: int) -> BaseFormSet:
    """Forms that show these rows, and blank ones after them."""
    return ConditionSet(initial=[*rows, *[{}] * (at_least - len(rows))], form_kwargs={"columns": columns})


def as_row(condition: Condition) -> dict[str, Any]:
    values = "".join(condition.values) if condition.takes in _TAKE_ONE_VALUE else _line(condition.values)
    return asdict(condition) | {"values": values, "table": "\n".join(map(_line, condition.table))}


def typed_rows(rows: BaseFormSet, without: str = "") -> list[dict[str, Any]]:
    """What was posted, but for the row with this prefix."""
    return [{field.name: field.value() for field in row} for row in rows if row.prefix != without]


def conditions_in(rows: BaseFormSet) -> list[Condition]:
    """The conditions of the rows that are valid and not blank."""
    return [row.condition for row in rows if row.is_valid() and row.condition != _BLANK]


def _cells(line: str) -> tuple[str, ...]:
    """Split a line at its commas, or at its tabs if it was pasted from a spreadsheet."""
    cells = next(csv.reader([line], delimiter="\t" if "\t" in line else ",", skipinitialspace=True), [])
    return tuple(map(str.strip, cells))


def _line(cells: Sequence[str]) -> str:
    return ", ".join('"{}"'.format(cell.replace('"', '""')) if "," in cell or '"' in cell else cell for cell in cells)
