from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import OTHER_SITE, Site
from reviewapp.extracts.importer import Values
from reviewapp.kinds.common.forms import ColumnsForm
from scoring.values.roles import Roles


class ObservationsForm(ColumnsForm):
    template_name = "observations/_settings_form.html"

    def __init__(self, data: Any = None, *, roles: Roles, **state: Any) -> None:
        self.numeric = list(dict.fromkeys([*state["values"].get("wide", {}), *state["profile"].get("numeric", [])]))
        may_be_wide = "sample" in state["profile"] and bool(self.numeric)
        super().__init__(data, roles=roles._replace(required=()) if may_be_wide else roles, **state)
        self.read_as_codes = [name for name, is_read in self.values.get("wide", {}).items() if is_read]
        if may_be_wide:
            self.fields["measures"] = forms.MultipleChoiceField(
                label=_("Columns that each hold one code’s values"),
                help_text=_("They count only while no column is chosen for the code or the value."),
                choices={name: name for name in self.numeric},
                initial=self.read_as_codes,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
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
        values = super().chosen_values() | {"sites": sites}
        if "measures" not in given:
            return values
        is_wide = given["measures"] and not (given["code"] or given["value"])
        free = [name for name in self.numeric if name in given["measures"] or name not in values["columns"].values()]
        return values | {"wide": {name: name in given["measures"] for name in free} if is_wide else {}}
