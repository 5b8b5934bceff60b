from typing import Any, cast

from django import forms
from django.forms.models import model_to_dict
from django.http import QueryDict
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import Site
from reviewapp.extracts.models import Extract
from reviewapp.rankings.models import MAX_SEED, Ranking
from reviewapp.review.models import Study
from reviewapp.review.selectors import usable_rankings
from reviewapp.review.studies import services
from reviewapp.review.studies.team import active_experts
from reviewapp.web.column_choice import ColumnField, are_many, offer_columns
from reviewapp.web.editing import EditForm
from reviewapp.web.text import local_number

OWN_SAMPLE_FIELDS = ("rankings", "top_size", "random_size")


class RankingChoices(forms.ModelMultipleChoiceField):
    def label_from_instance(self, obj: Ranking) -> str:
        return ranking_label(obj)


def ranking_label(ranking: Ranking) -> str:
    started = date_format(timezone.localtime(ranking.created_at), "SHORT_DATETIME_FORMAT")
    label = gettext("%(detector)s, seed %(seed)s, of %(time)s") % {
        "detector": ranking,
        "seed": ranking.seed,
        "time": started,
    }
    return label if ranking.settings_id == ranking.extract.settings_id else f"{label} ({gettext('Earlier settings')})"


def instructions_field() -> forms.CharField:
    return forms.CharField(
        label=_("Instructions"),
        help_text=_("Experts can open these while they review."),
        widget=forms.Textarea(attrs={"rows": 4}),
        max_length=services.LONGEST_INSTRUCTIONS,
        required=False,
    )


class StudyForm(forms.Form):
    name = forms.CharField(
        label=_("Name"), help_text=_("Experts see it, so it should give nothing away."), max_length=200
    )
    preset = forms.ChoiceField(label=_("Design"), widget=forms.RadioSelect, required=False, initial="")
    rankings = RankingChoices(
        None, label=_("Rankings"), widget=forms.CheckboxSelectMultiple, to_field_name="public_id", required=False
    )
    top_size = forms.IntegerField(
        label=_("Items from the top of each ranking"), initial=300, min_value=1, max_value=services.LARGEST_SAMPLE
    )
    random_size = forms.IntegerField(
        label=_("Items drawn at random"), initial=300, min_value=0, max_value=services.LARGEST_SAMPLE
    )
    stratified = forms.BooleanField(
        label=_("Draw the random sample site by site"),
        help_text=_("Each site gets an equal part, and every estimate is weighted to match."),
        required=False,
    )
    sites = forms.MultipleChoiceField(label=_("Sites"), widget=forms.CheckboxSelectMultiple, required=False)
    overlap_percent = forms.IntegerField(
        label=_("Items that go to several experts, in percent"),
        help_text=_("A random share, which measures how well experts agree."),
        initial=0,
        min_value=0,
        max_value=100,
    )
    overlap_experts = forms.IntegerField(
        label=_("Experts for each of those"), initial=2, min_value=2, max_value=services.MOST_OVERLAP_EXPERTS
    )
    adjudicators = forms.ModelMultipleChoiceField(
        active_experts(),
        label=_("Adjudicators"),
        help_text=_("They get only their sites’ disagreements and unsure answers. Without one, those stay unsure."),
        widget=forms.CheckboxSelectMultiple,
        to_field_name="public_id",
        required=False,
    )
    filter_column = ColumnField(label=_("Column"))
    settings_version = forms.IntegerField(widget=forms.HiddenInput, required=False)
    instructions = instructions_field()
    seed = forms.IntegerField(
        label=_("Seed"),
        help_text=_("Leave it empty for a new one. The same seed draws the same study again."),
        min_value=0,
        max_value=MAX_SEED,
        required=False,
    )

    def __init__(self, data: Any, extract: Extract, like: Study | None = None) -> None:
        super().__init__(data)
        self.extract = extract
        rankings = usable_rankings(extract)
        latest = {ranking.detector: ranking for ranking in rankings.reverse()}
        today = date_format(timezone.localdate(), "SHORT_DATE_FORMAT")
        self.initial = {"name": gettext("Study of %(date)s") % {"date": today}, "rankings": list(latest.values())}
        fields: dict[str, Any] = self.fields
        fields["rankings"].queryset = rankings
        presets = [(name, preset.label) for name, preset in extract.kind.presets.items()]
        fields["preset"].choices = [("", _("Your own samples")), *presets]
        sites = Site.objects.filter(slug__in=[slug for slug, count in extract.site_counts.items() if count])
        fields["sites"].choices = [(site.slug, _counted(str(site), extract.site_counts[site.slug])) for site in sites]
        if like:
            self.initial |= _choices_of(like)
        self.initial["settings_version"] = extract.settings.version
        self._lost_filters = self.is_bound and self._drop_outdated_filters()
        self._add_filters()

    def _drop_outdated_filters(self) -> bool:
        """Whether there were any. Columns and values are posted as positions, which other settings may shift."""
        version = str(self.extract.settings.version)
        if self.data.get("settings_version", version) == version:
            return False
        ticked = [name for name in self.data if name.removeprefix("filter_").isdecimal()]
        self.data = data = cast(QueryDict, self.data).copy()
        for name in ticked:
            del data[name]
        data["settings_version"] = version
        return bool(ticked)

    def _add_filters(self) -> None:
        """For each column, or in a wide extract for those that have a ticked value and the one just asked for."""
        attributes = self.extract.attributes
        self.is_wide = are_many(attributes)
        offer_columns(self, "filter_column", [attribute["name"] for attribute in attributes])
        self.fields["filter_column"].widget.attrs["data-enter"] = "add-filter"
        ticked = self.data if self.is_bound else self.initial
        for number, attribute in enumerate(attributes):
            is_asked_for = attribute["name"] == self.data.get("filter_column")
            if self.is_wide and not (is_asked_for or ticked.get(f"filter_{number}")):
                continue
            values = [_counted(value or gettext("missing"), count) for value, count in attribute["values"]]
            self.fields[f"filter_{number}"] = forms.TypedMultipleChoiceField(
                label=attribute["name"],
                choices=list(enumerate(values)),
                coerce=int,
                widget=PlainCheckboxes,
                required=False,
            )

    def clean(self) -> None:
        if self._lost_filters:
            changed = gettext("The settings were changed after you opened the page. Tick the filters’ values again.")
            self.add_error(None, changed)
        # A preset hides the fields of the analyst's own samples, so nothing in them can be wrong.
        if self.cleaned_data.get("preset"):
            for name in OWN_SAMPLE_FIELDS:
                self.errors.pop(name, None)
                self.cleaned_data.pop(name, None)

    @property
    def filters(self) -> list[forms.BoundField]:
        return [field for field in self if isinstance(field.field.widget, PlainCheckboxes)]

    def arguments(self) -> dict[str, Any]:
        """What `draw_study` takes."""
        chosen = dict(self.cleaned_data)
        del chosen["filter_column"], chosen["settings_version"]
        chosen["filters"] = {
            attribute["name"]: [attribute["values"][place][0] for place in places]
            for number, attribute in enumerate(self.extract.attributes)
            if (places := chosen.pop(f"filter_{number}", None))
        }
        chosen["overlap_share"] = chosen.pop("overlap_percent") / 100
        if "rankings" in chosen:
            chosen["rankings"] = list(chosen["rankings"].reverse())
        return chosen


def _choices_of(study: Study) -> dict[str, Any]:
    """The form's values that would draw this study."""
    samples, filters = list(study.samples.all()), study.population["filters"]
    choices = model_to_dict(study, ["name", "preset", "stratified", "overlap_experts", "instructions", "seed"])
    choices["sites"] = study.population["sites"]
    choices["overlap_percent"] = round(100 * study.overlap_share)
    choices["adjudicators"] = [reviewer.user for reviewer in study.reviewers.filter(adjudicates=True)]
    if not study.preset:
        choices |= {"rankings": study.rankings, "random_size": 0}
        choices |= {"top_size" if sample.ranking_id else "random_size": sample.size for sample in samples}
    for number, attribute in enumerate(study.extract.attributes):
        kept = filters.get(attribute["name"], [])
        choices[f"filter_{number}"] = [place for place, (value, _) in enumerate(attribute["values"]) if value in kept]
    return choices


class PlainCheckboxes(forms.CheckboxSelectMultiple):
    """Django's own runs several templates for each box, which is slow for the thousands of values in a wide extract."""

    template_name = "review/_checkboxes.html"


def _counted(label: str, count: int) -> str:
    return f"{label} ({local_number(count)})"


class InstructionsForm(EditForm):
    instructions = instructions_field()


class ReviewerForm(forms.Form):
    person = forms.ModelChoiceField(active_experts(), label=_("Expert"), to_field_name="public_id")
    adjudicates = forms.BooleanField(label=_("As adjudicator"), required=False)


class SiteForm(forms.Form):
    site = forms.ModelChoiceField(Site.objects.none(), label=_("Site"), to_field_name="slug", empty_label=None)

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data)
        site: Any = self.fields["site"]
        site.queryset = Site.objects.filter(slug__in=list(study.site_counts))


class ReassignForm(SiteForm):
    to = forms.ModelChoiceField(
        active_experts(),
        label=_("To"),
        to_field_name="public_id",
        empty_label=_("Any expert of the site"),
        required=False,
    )
    count = forms.IntegerField(label=_("At most"), min_value=1, max_value=1_000_000, required=False)
