from typing import Any

from django import forms

from reviewapp.accounts.models import OTHER_SITE, Site
from reviewapp.extracts.importer import Values
from reviewapp.kinds.common.forms import ColumnsForm


class ObservationsForm(ColumnsForm):
    template_name = "observations/_settings_form.html"

    def __init__(self, data: Any = None, **state: Any) -> None:
        super().__init__(data, **state)
        self.sites = {f"site-{site.slug}": site for site in Site.objects.exclude(slug=OTHER_SITE)}
        for name, site in self.sites.items():
            self.fields[name] = forms.CharField(
                label=str(site),
                required=False,
                max_length=100_000,
                initial="\n".join(self.values["sites"].get(site.slug, [])),
                widget=forms.Textarea({"rows": 4}),
            )

    def site_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.sites]

    def chosen_values(self) -> Values:
        given = self.cleaned_data
        codes = {site.slug: [line.strip() for line in given[name].splitlines()] for name, site in self.sites.items()}
        sites = {slug: list(filter(None, lines)) for slug, lines in codes.items() if any(lines)}
        return super().chosen_values() | {"sites": sites}
