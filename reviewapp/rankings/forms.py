from typing import Any, get_type_hints

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec import inspect

from reviewapp.accounts.models import Site
from reviewapp.rankings.browsing import Filter, filter_columns
from reviewapp.rankings.models import MAX_SEED, Ranking
from reviewapp.web.column_choice import ColumnField, offer_columns
from scoring.detector import Detector


class RankingForm(forms.Form):
    """A detector's parameters. One that is left empty keeps its default."""

    def __init__(self, detector: type[Detector], data: Any = None) -> None:
        super().__init__(data, prefix=detector.name, label_suffix="")
        self.detector = detector
        self.label, self.description = gettext(detector.label), gettext(detector.description)
        types = get_type_hints(detector, include_extras=True)
        for name, parameter in detector.parameters().items():
            options = {"label": gettext(parameter.metadata["label"]), "initial": parameter.default, "required": False}
            self.fields[name] = _field_for(inspect.type_info(types[name]), options)
        self.fields["seed"] = forms.IntegerField(
            label=_("Seed"),
            help_text=_("The same seed gives the same ranking."),
            initial=0,
            min_value=0,
            max_value=MAX_SEED,
            required=False,
        )

    @property
    def parameters(self) -> dict[str, Any]:
        given = {name: self.cleaned_data[name] for name in self.detector.parameters()}
        return self.detector.checked_parameters({name: given[name] for name in given if given[name] not in (None, "")})

    @property
    def chosen_seed(self) -> int:
        return self.cleaned_data["seed"] or 0


def _field_for(kind: inspect.Type, options: dict[str, Any]) -> forms.Field:
    match kind:
        case inspect.BoolType():
            return forms.BooleanField(**options)
        case inspect.IntType():
            return forms.IntegerField(min_value=kind.ge, max_value=kind.le, **options)
        case inspect.FloatType():
            return forms.FloatField(min_value=kind.ge, max_value=kind.le, **options)
        case inspect.LiteralType():
            return forms.ChoiceField(choices=[(value, value) for value in kind.values], **options)
    return forms.CharField(max_length=200, **options)


class FilterForm(forms.Form):
    site = forms.ChoiceField(label=_("Site"), required=False)
    field = ColumnField(label=_("Suspect field"))
    column = ColumnField(label=_("Column"))
    value = forms.CharField(
        label=_("Value"),
        max_length=1000,
        required=False,
        widget=forms.TextInput({"placeholder": _("empty for missing"), "autocomplete": "off"}),
    )
    source_id = forms.CharField(
        label=_("Id"), max_length=1000, required=False, widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, ranking: Ranking, data: Any) -> None:
        super().__init__(data, label_suffix="")
        named = {site.slug: str(site) for site in Site.objects.all()}
        self.site_names = {
            slug: named.get(slug, slug) for slug in [*ranking.settings.sites, *ranking.extract.site_counts]
        }
        self.fields["site"].choices = {"": _("Any"), **self.site_names}  # type: ignore[attr-defined]
        offer_columns(self, "field", ranking.suspect_fields, gettext("Any"))
        offer_columns(self, "column", filter_columns(ranking) if ranking.ready else [], gettext("Any"))

    @property
    def filter(self) -> Filter:
        return Filter(**self.cleaned_data)
