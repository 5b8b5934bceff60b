import csv
from typing import Any

from django import forms
from django.forms.formsets import BaseFormSet, formset_factory
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from reviewapp.kinds.records.rules.models import LONGEST_MESSAGE
from scoring.records.rules import TESTS, Condition
from scoring.records.rules.rule import MOST_CONDITIONS, TAKE_BOUND, TAKE_VALUES, Test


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


class ConditionForm(forms.Form):
    column = forms.ChoiceField(label=_("Column"), required=False)
    test = forms.ChoiceField(
        label=_("Test"), choices=[(name, _(label)) for name, label in TESTS.items()], required=False
    )
    values = forms.CharField(label=_("Values"), required=False, max_length=20_000)
    other = forms.ChoiceField(label=_("Other column"), required=False)

    def __init__(self, *, columns: list[str], **options: Any) -> None:
        super().__init__(**options)
        for name in ("column", "other"):
            # A column that the extract lacks or hides stays chosen. Losing its condition would widen the rule.
            offered = dict.fromkeys(filter(None, [*columns, self[name].value()]))
            self.fields[name].choices = [("", "–"), *zip(offered, offered, strict=True)]  # type: ignore[attr-defined]

    def clean_values(self) -> str:
        return " ".join(self.cleaned_data["values"].split())

    @property
    def condition(self) -> Condition:
        """What the page hides for the chosen test is ignored."""
        column, written, other = (self.cleaned_data[name] for name in ("column", "values", "other"))
        test: Test = self.cleaned_data["test"] or "is_one_of"
        if test in TAKE_VALUES:
            listed = next(csv.reader([written], skipinitialspace=True), [])
            return Condition(column, test, tuple(filter(None, map(str.strip, listed))))
        if test in TAKE_BOUND:
            return Condition(column, test, (written,) if written and not other else (), other)
        return Condition(column, test, other=other if test == "differs_from" else "")


ConditionSet = formset_factory(ConditionForm, extra=0, max_num=MOST_CONDITIONS, absolute_max=MOST_CONDITIONS)


def condition_forms(columns: list[str], conditions: tuple[Condition, ...], data: QueryDict | None) -> BaseFormSet:
    """Shows `data` if it was posted, else the conditions, in at least two rows."""
    initial = [{"column": c.column, "test": c.test, "values": _written(c), "other": c.other} for c in conditions]
    initial += [{}] * (2 - len(initial))
    return ConditionSet(data, initial=initial, form_kwargs={"columns": columns})


def with_another_row(data: QueryDict, conditions: BaseFormSet) -> QueryDict:
    longer = data.copy()
    longer[f"{conditions.prefix}-TOTAL_FORMS"] = str(conditions.total_form_count() + 1)
    return longer


def conditions_in(rows: BaseFormSet) -> list[Condition]:
    """A row without a column is left out."""
    return [row.condition for row in rows if row.is_valid() and row.cleaned_data.get("column")]


def _written(condition: Condition) -> str:
    if condition.test in TAKE_BOUND:
        return "".join(condition.values)
    quoted = ('"{}"'.format(v.replace('"', '""')) if "," in v or '"' in v else v for v in condition.values)
    return ", ".join(quoted)
