"""What the log can be searched by. The page and the API read the same query."""

from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from reviewapp.accounts.models import User
from reviewapp.audit.selectors import ALL_EXPORTS
from reviewapp.audit.services import ACTIONS

# At the calendar's ends, a day in the local time zone can overflow.
SANE_DAYS = [MinValueValidator(date(1970, 1, 1)), MaxValueValidator(date(9000, 1, 1))]


def _day_field(label: Any) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    return forms.DateField(label=label, required=False, validators=SANE_DAYS, widget=widget)


def _actors() -> list[tuple[Any, Any]]:
    return [("", _("Anyone")), *User.objects.order_by(Lower("username")).values_list("public_id", "username")]


def _actions() -> list[tuple[str, Any]]:
    labelled = [(code, str(action.label)) for code, action in ACTIONS.items()]
    return [("", _("Anything")), (ALL_EXPORTS, _("All exports")), *sorted(labelled, key=lambda choice: choice[1])]


class SearchForm(forms.Form):
    actor = forms.ChoiceField(label=_("Who"), choices=_actors, required=False)
    action = forms.ChoiceField(label=_("Action"), choices=_actions, required=False)
    since = _day_field(_("First day"))
    until = _day_field(_("Last day"))
    about = forms.CharField(label=_("Name or id of a source or subject"), max_length=300, required=False)
    record = forms.CharField(
        label=_("Who saw the record with this id"),
        max_length=1000,
        required=False,
        widget=forms.TextInput({"autocomplete": "off"}),
    )


class SearchSerializer(serializers.Serializer):
    actor = serializers.UUIDField(required=False, help_text="The id of the person who acted.")
    action = serializers.CharField(
        max_length=60, required=False, help_text=f"A code, or `{ALL_EXPORTS}` for every export."
    )
    since = serializers.DateField(required=False, validators=SANE_DAYS)
    until = serializers.DateField(required=False, validators=SANE_DAYS)
    about = serializers.CharField(
        max_length=300,
        required=False,
        help_text="Of a source or subject: its id, 8 or more first digits, or part of its name.",
    )

    def validate(self, search: dict[str, Any]) -> dict[str, Any]:
        """Passing over the id would answer with the whole log, as if everyone had seen the record."""
        if "record" in self.initial_data and "record" not in search:
            raise serializers.ValidationError({"record": _("Send a record’s id with POST, never in an address.")})
        return search


class RecordSearchSerializer(SearchSerializer):
    record = serializers.CharField(max_length=1000, help_text="The record’s id in its source.")
