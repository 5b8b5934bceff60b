import csv
from collections.abc import Sequence
from typing import Any

from django import forms
from django.forms.formsets import BaseFormSet, formset_factory
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from msgspec.structs import asdict

from reviewapp.web.text import render_message
from scoring.messages import InputError
from scoring.records.rules import TESTS, Condition
from scoring.records.rules.rule import LONGEST_MESSAGE, MOST_CONDITIONS, TEST_KINDS, UNITS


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
        option = super().create_option(name, value, *arguments, **options)
        option["attrs"]["data-takes"] = TEST_KINDS[value].takes
        return option


class ConditionForm(forms.Form):
    column = forms.ChoiceField(label=_("Column"), required=False)
    test = forms.ChoiceField(
        label=_("Test"), choices=[(name, _(label)) for name, label in TESTS.items()], required=False, widget=TestSelect
    )
    values = forms.CharField(label=_("Values"), required=False, max_length=20_000)
    unit = forms.ChoiceField(
        label=_("Unit"), choices=[(name, _(label)) for name, label in UNITS.items()], required=False
    )
    other = forms.ChoiceField(label=_("Other column"), required=False)

    def __init__(self, *, columns: list[str], **options: Any) -> None:
        super().__init__(**options)
        for name in ("column", "other"):
            # A column that the extract lacks or hides stays chosen. Losing its condition would widen the rule.
            offered = dict.fromkeys(filter(None, [*columns, self[name].value()]))
            self.fields[name].choices = [("", "–"), *zip(offered, offered, strict=True)]  # type: ignore[attr-defined]

    def clean_values(self) -> str:
        return " ".join(self.cleaned_data["values"].split())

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
        column, written, other = (self.cleaned_data.get(name, "") for name in ("column", "values", "other"))
        test = self.cleaned_data.get("test") or _BLANK.test
        match TEST_KINDS[test].takes:
            case "values":
                listed = next(csv.reader([written], skipinitialspace=True), [])
                return Condition(column, test, tuple(filter(None, map(str.strip, listed))))
            case "bound":
                return Condition(column, test, (written,) if written and not other else (), other)
            case "interval":
                return Condition(column, test, (written,), other, self.cleaned_data["unit"])
            case "column":
                return Condition(column, test, other=other)
        return Condition(column, test)


_BLANK = Condition("", "is_one_of")
ConditionSet = formset_factory(ConditionForm, extra=0, max_num=MOST_CONDITIONS, absolute_max=MOST_CONDITIONS)


def condition_forms(columns: list[str], data: QueryDict) -> BaseFormSet:
    return ConditionSet(data, form_kwargs={"columns": columns})


def offered_conditions(columns: list[str], rows: Sequence[dict[str, Any]], at_least: int) -> BaseFormSet:
    """Forms that show these rows, and blank ones after them."""
    return ConditionSet(initial=[*rows, *[{}] * (at_least - len(rows))], form_kwargs={"columns": columns})


def as_row(condition: Condition) -> dict[str, Any]:
    return asdict(condition) | {"values": _written(condition)}


def typed_rows(rows: BaseFormSet, without: str = "") -> list[dict[str, Any]]:
    """What was posted, but for the row with this prefix."""
    return [{field.name: field.value() for field in row} for row in rows if row.prefix != without]


def conditions_in(rows: BaseFormSet) -> list[Condition]:
    """Those of the rows that are valid and not blank."""
    return [row.condition for row in rows if row.is_valid() and row.condition != _BLANK]


def _written(condition: Condition) -> str:
    if condition.takes != "values":
        return "".join(condition.values)
    quoted = ('"{}"'.format(v.replace('"', '""')) if "," in v or '"' in v else v for v in condition.values)
    return ", ".join(quoted)
