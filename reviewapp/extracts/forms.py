from functools import cache
from typing import TYPE_CHECKING, Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.deliveries import takes_additions
from reviewapp.extracts.importer import SettingsForm, Values
from reviewapp.extracts.kinds import KINDS, Kind
from reviewapp.extracts.models import Delivery, Source
from reviewapp.extracts.options import OPTION_LABELS, options_described
from reviewapp.web.editing import OPENED_WITH, EditForm
from reviewapp.web.text import render_message
from scoring.messages import InputError
from scoring.settings_file import read_settings

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = _FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or [None]]


class SettingsFileField(forms.FileField):
    """Gives what the file holds."""

    widget = forms.FileInput({"accept": ".json,application/json"})

    def clean(self, data: Any, initial: Any = None) -> Values | None:
        file = super().clean(data, initial)
        try:
            return read_settings(file) if file else None
        except InputError as error:
            raise forms.ValidationError(render_message(error.message)) from None


class GivenSettingsForm(forms.Form):
    settings = SettingsFileField(
        label=_("Settings of another source"),
        help_text=_("They apply to the newest extract and to later files. What this source hides or drops stays so."),
    )


def delivery_field(label: "StrOrPromise") -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=Delivery, widget=forms.RadioSelect, required=False)


class DeliveryForm(forms.Form):
    delivery = delivery_field(_("What does this file hold?"))


class UsualDeliveryForm(forms.Form):
    delivery = delivery_field(_("What do this source’s files usually hold?"))


class UploadForm(forms.Form):
    files = FilesField(  # type: ignore[assignment]
        label=_("File"),
        help_text=_(
            "As your system exports it: CSV, Excel, ODS, Parquet, SPSS, Stata, SAS, NAACCR XML, oBDS or ADT-GEKID, "
            "also as zip or gzip. Several files make one extract, and a table of patients is joined to their tumours. "
            "Other kinds also take the tables of OMOP or MIMIC, or reports as .txt files."
        ),
    )
    delivery = delivery_field(_("What does this file hold?"))
    source_name = forms.CharField(
        label=_("Name of the source"),
        required=False,
        max_length=200,
        help_text=_("Such as “Monthly export”. Later files of this source reuse its settings."),
    )
    kind = forms.ChoiceField(label=_("Kind"), required=False)
    settings = SettingsFileField(
        label=_("Settings of another source"),
        required=False,
        help_text=_("Optional. Download them on that source’s page."),
    )
    preview = forms.BooleanField(label=_("Show the preview even if nothing has changed"), required=False)

    def __init__(self, *data: Any, source: Source | None) -> None:
        super().__init__(*data)
        self.fields["kind"].choices = [(name, kind.label) for name, kind in KINDS.items()]  # type: ignore[attr-defined]
        if source or len(KINDS) == 1:
            del self.fields["kind"]
        del self.fields["source_name" if source else "preview"]
        if source and takes_additions(source):
            self.initial["delivery"] = source.delivery
        else:
            del self.fields["delivery"]


class ReadOptionsForm(forms.Form):
    def __init__(self, data: Any = None, *, initial: dict[str, Any], prefix: str | None = None) -> None:
        super().__init__(data, initial=initial, prefix=prefix, auto_id="read_%s")
        for option in options_described():
            common: dict[str, Any] = {"label": OPTION_LABELS[option.name], "help_text": gettext(option.help)}
            field: forms.Field = forms.CharField(max_length=255, strip=False, required=False, **common)
            if option.choices:
                choices = [("", _("As the file says")), *((value, OPTION_LABELS[value]) for value in option.choices)]
                field = forms.ChoiceField(choices=choices, required=False, **common)
            elif option.bounds:
                field = forms.IntegerField(
                    min_value=option.bounds[0], max_value=option.bounds[1], required=False, **common
                )
            self.fields[option.name] = field


def settings_form(kind: Kind, data: QueryDict | None, *, values: Values, profile: Any, imported: bool) -> SettingsForm:
    """The kind's form, which refuses a save from an older tab. Its page must render `form.opened_with`."""
    form = _guarded(kind.importer.form)
    return form(data, values=values, profile=profile, imported=imported, **kind.importer.form_options())


def seen_values(form: SettingsForm, posted: QueryDict) -> Values | None:
    """The settings that the admin started from, if the posted form was checked against them."""
    return form.values if OPENED_WITH in posted else None


@cache
def _guarded(form: type[SettingsForm]) -> type[SettingsForm]:
    # EditForm comes first, so that it sees the fields which the kind's form adds when it is made.
    return type(form.__name__, (EditForm, form), {})


class SourceForm(EditForm):
    name = forms.CharField(label=_("Name of the source"), max_length=200)


class DeleteForm(forms.Form):
    understood = forms.BooleanField(label=_("I understand that this can’t be undone"))
