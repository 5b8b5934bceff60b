from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.forms import FilesField
from reviewapp.findings.models import Status
from reviewapp.findings.queries.returned import LONGEST_REPLY
from reviewapp.findings.queries.selectors import DIGEST_LENGTH, Stage
from reviewapp.web.column_choice import ColumnField, offer_columns


class QueryFilterForm(forms.Form):
    reporter = forms.CharField(required=False, max_length=DIGEST_LENGTH)
    stage = forms.ChoiceField(choices=Stage.choices, required=False)


class WorkbookForm(forms.Form):
    reporter = forms.CharField(required=False, max_length=DIGEST_LENGTH)
    mark_sent = forms.BooleanField(label=_("Mark the queries as sent"), required=False, initial=True)


class ReturnedForm(forms.Form):
    file = FilesField(label=_("Workbooks or correction lists, alone or as a zip"))


class StatusForm(forms.Form):
    new_status = forms.ChoiceField(label=_("New status"), choices=Status.choices, initial=Status.SENT)
    reply = forms.CharField(label=_("Reply"), required=False, max_length=LONGEST_REPLY)


class ReporterColumnForm(forms.Form):
    column = ColumnField(label=_("The column that names the reporter"))

    def __init__(self, *arguments: Any, columns: list[str], **options: Any) -> None:
        super().__init__(*arguments, **options)
        offer_columns(self, "column", columns, gettext("As the columns’ meanings say"))
