from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from reviewapp.dashboard.files import THEMES
from reviewapp.review.studies.services import LARGEST_SAMPLE
from reviewapp.web.column_choice import column_widget

PLAN_LIMITS = {
    "size": (2, LARGEST_SAMPLE),
    "width": (1, 100),
    "prevalence": (0, 100),
    "rankings": (0, 20),
    "overlap": (0, 100),
    "seconds": (1, 3600),
}


class OptionsForm(forms.Form):
    """A page's options, which are in its address. Each may be left out."""

    file = forms.CharField(required=False, max_length=200, widget=forms.HiddenInput)
    theme = forms.ChoiceField(required=False, choices=[(theme, theme) for theme in THEMES], widget=forms.HiddenInput)

    def __init__(self, query: QueryDict) -> None:
        super().__init__(query.copy(), use_required_attribute=False, label_suffix="")
        for field in self.fields.values():
            field.required = False
        self.full_clean()

    @property
    def chosen(self) -> dict[str, Any]:
        """The valid options that were given."""
        options = self.cleaned_data.items()
        return {
            name: value for name, value in options if value not in (None, "") and name not in OptionsForm.base_fields
        }

    @property
    def wanted_file(self) -> tuple[str, str] | None:
        return (name, self.cleaned_data.get("theme", "")) if (name := self.cleaned_data.get("file")) else None

    def offer(self, name: str, choices: list[tuple[Any, str]]) -> None:
        self.fields[name].widget.choices = choices

    def offer_columns(self, name: str, columns: list[str]) -> None:
        self.fields[name].widget = column_widget(columns, None)

    def show(self, **used: Any) -> None:
        """Fill in what was used, except where the input must stay beside its error."""
        for name, value in used.items():
            if name not in self.errors:
                self.data[name] = value  # type: ignore[index]


class StudyOptions(OptionsForm):
    k = forms.IntegerField(label=_("Flagged items (k)"), min_value=1, max_value=LARGEST_SAMPLE)
    ranking = forms.UUIDField(label=_("Also evaluate another ranking"), widget=forms.Select)
    variable = forms.CharField(label=_("Variable"), strip=False, widget=forms.Select)


class QualityOptions(OptionsForm):
    by = forms.CharField(label=_("Split by"), strip=False, widget=forms.Select)
    fault = forms.CharField(label=_("Show"), strip=False, widget=forms.Select)


class DriftOptions(OptionsForm):
    baseline = forms.UUIDField(label=_("Compare with"), widget=forms.Select)


def limits_of(name: str) -> dict[str, Any]:
    return dict(zip(("min_value", "max_value"), PLAN_LIMITS[name], strict=True))


class PlanOptions(OptionsForm):
    size = forms.IntegerField(label=_("Size of each sample"), **limits_of("size"))
    width = forms.FloatField(label=_("Wanted width, in points"), **limits_of("width"))
    prevalence = forms.FloatField(label=_("Expected prevalence, in percent"), **limits_of("prevalence"))
    rankings = forms.IntegerField(label=_("Rankings"), **limits_of("rankings"))
    overlap = forms.FloatField(label=_("Judged twice, in percent"), **limits_of("overlap"))
    seconds = forms.FloatField(label=_("Seconds per verdict"), **limits_of("seconds"))
    strata = forms.UUIDField(label=_("Draw site by site from"), widget=forms.Select)
