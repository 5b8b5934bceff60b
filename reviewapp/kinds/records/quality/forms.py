from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from reviewapp.dashboard.forms import OptionsForm
from reviewapp.extracts.models import Extract
from reviewapp.kinds.records.quality.basis import axes_of, offered_columns
from reviewapp.kinds.records.quality.breaks import Status
from reviewapp.kinds.records.quality.models import LONGEST_NOTE
from reviewapp.kinds.records.quality.results import Difference, Gravity
from reviewapp.web.column_choice import column_widget


class AxesForm(forms.Form):
    reporter_column = forms.CharField(
        label=_("The source’s reporter column"), required=False, strip=False, widget=forms.Select
    )
    time_column = forms.CharField(label=_("Its time column"), required=False, strip=False, widget=forms.Select)

    @classmethod
    def of(cls, extract: Extract) -> "AxesForm":
        form = cls(initial=dict(zip(cls.base_fields, axes_of(extract), strict=True)), label_suffix="")
        offered = offered_columns(extract)
        for name, field in form.fields.items():
            is_usual = form.initial[name] and not getattr(extract.source, name)
            field.widget = column_widget(offered, None if is_usual else "–")
        return form


class IndicatorOptions(OptionsForm):
    indicator = forms.CharField(label=_("In detail"), widget=forms.Select)


class BreakOptions(OptionsForm):
    status = forms.ChoiceField(label=_("Status"), choices=[("", _("All")), *Status.choices])
    field = forms.CharField(label=_("Field"), strip=False, widget=forms.Select)
    reporter = forms.CharField(label=_("Reporter"), max_length=36, widget=forms.Select)
    new = forms.BooleanField(label=_("Only new ones"))


class DeliveredOptions(OptionsForm):
    difference = forms.ChoiceField(choices=Difference.choices)


class ProblemOptions(OptionsForm):
    gravity = forms.ChoiceField(label=_("Such a record is"), choices=[("", _("All")), *Gravity.choices])
    rule = forms.CharField(label=_("Rule"), max_length=100, widget=forms.Select)
    reporter = forms.CharField(label=_("Reporter"), max_length=36, widget=forms.Select)


class ReportOptions(OptionsForm):
    reporter = forms.CharField(max_length=36)
    language = forms.ChoiceField(choices=settings.LANGUAGES)


class DecisionForm(forms.Form):
    note = forms.CharField(required=False, max_length=LONGEST_NOTE)
    seen = forms.CharField(required=False)
