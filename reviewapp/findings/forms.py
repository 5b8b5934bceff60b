from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from reviewapp.findings.corrections import WRITERS
from reviewapp.findings.models import Status
from reviewapp.web.column_choice import ColumnField, offer_columns


class FilterForm(forms.Form):
    status = forms.ChoiceField(label=_("Status"), choices=[("", _("Any")), *Status.choices], required=False)
    pattern = forms.UUIDField(required=False, widget=forms.HiddenInput)


class DownloadForm(forms.Form):
    split_by = ColumnField(
        label=_("One file for each value of"),
        help_text=_("Choose the reporting hospital, say, to send each only its own records."),
    )
    file_type = forms.ChoiceField(choices=[(name, name) for name in WRITERS])

    def __init__(self, *arguments: Any, columns: list[str]) -> None:
        super().__init__(*arguments)
        offer_columns(self, "split_by", columns, gettext("No column: a single file"))


class RecordSearchForm(forms.Form):
    source_id = forms.CharField(label=_("Id of the record or its patient"), max_length=1000)
