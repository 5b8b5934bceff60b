"""What an expert gives beside the answer: when the cancer came back, and what that was read from."""

from django import forms
from django.utils.translation import gettext_lazy as _

from reviewapp.kinds.care_events.when import WhenField

FROM_CHART, FROM_TIMELINE = "chart", "timeline"
BASES = {FROM_TIMELINE: _("the timeline alone"), FROM_CHART: _("the chart")}

DETAIL_FIELDS = {
    "when": WhenField(
        label=_("When (date, or day from 180 on)"),
        required=False,
        max_length=100,
        widget=forms.TextInput({"size": 12, "placeholder": _("YYYY-MM-DD"), "autocomplete": "off"}),
    ),
    "answered_from": forms.ChoiceField(
        label=_("Answered from"), choices=BASES, required=False, widget=forms.Select({"data-keep": True})
    ),
}
