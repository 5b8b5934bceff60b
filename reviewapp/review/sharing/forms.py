from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.extracts.grouping import grouping_columns
from reviewapp.extracts.models import Extract
from reviewapp.review.sharing.routes import RoutedValue
from reviewapp.review.studies.team import active_experts
from reviewapp.web.column_choice import ColumnField, offer_columns
from reviewapp.web.editing import EditForm


class ColumnForm(EditForm):
    column = ColumnField(label=_("Route by"))

    def __init__(self, data: Any, extract: Extract, column: str) -> None:
        super().__init__(data, initial={"column": column})
        names = dict.fromkeys(filter(None, [*grouping_columns(extract), column]))
        offer_columns(self, "column", names, gettext("Site alone"))


class RoutesForm(EditForm):
    """A field for each value, named by its key."""

    def __init__(self, data: Any, values: Sequence[RoutedValue]) -> None:
        self.values = values
        self.experts = {str(expert.public_id): expert for expert in active_experts()}
        self.base_fields = {  # type: ignore[misc]
            routed.key: forms.MultipleChoiceField(
                label=routed.value or gettext("missing"),
                choices=[(key, str(expert)) for key, expert in self.experts.items()],
                initial=[str(expert.public_id) for expert in routed.experts],
                widget=forms.CheckboxSelectMultiple,
                required=False,
            )
            for routed in values
        }
        super().__init__(data)

    def rows(self) -> list[tuple[RoutedValue, forms.BoundField]]:
        return [(routed, self[routed.key]) for routed in self.values]

    def changed_experts(self) -> dict[str, list[User]]:
        changes = self.changes
        return {
            routed.value: [self.experts[key] for key in changes[routed.key]]
            for routed in self.values
            if routed.key in changes
        }


class LinesArea(forms.Textarea):
    """A text area that also takes the ticked boxes of another page, one for each line."""

    def value_from_datadict(self, data: Any, files: Mapping[str, Any], name: str) -> str:
        return "\n".join(data.getlist(name))


class HandoverForm(forms.Form):
    record_ids = forms.CharField(label=_("Ids of the records, one in each line"), widget=LinesArea(attrs={"rows": 5}))
    expert = forms.ModelChoiceField(active_experts(), label=_("Expert"), to_field_name="public_id")

    def clean_record_ids(self) -> list[str]:
        return [line.strip() for line in self.cleaned_data["record_ids"].splitlines() if line.strip()]


class TakeBackForm(forms.Form):
    expert = forms.ModelChoiceField(User.objects.all(), to_field_name="public_id")
