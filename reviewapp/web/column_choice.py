"""Choosing one of a table's columns: from a list where they are few, and by typing part of its name where not."""

from collections.abc import Collection, Iterable, Sized
from html import escape
from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext

MOST_LISTED_COLUMNS = 100
_SUGGESTIONS = "column-names"


def are_many(columns: Sized) -> bool:
    return len(columns) > MOST_LISTED_COLUMNS


class TypedColumnField(forms.CharField):
    """Its page must hold the `column_suggestions`, which any number of these fields share."""

    def __init__(self, names: Collection[str], **options: Any) -> None:
        attributes = {"list": _SUGGESTIONS, "autocomplete": "off", "placeholder": gettext("Type a column’s name")}
        super().__init__(strip=False, widget=forms.TextInput(attributes), **options)
        self.names = names

    def validate(self, value: str) -> None:
        super().validate(value)
        if value and value not in self.names:
            raise forms.ValidationError(gettext("There is no column called “%(name)s”."), params={"name": value})


def column_suggestions(names: Iterable[str]) -> SafeString:
    options = "".join(f'<option value="{escape(name)}">' for name in names)
    return format_html('<datalist id="{}">{}</datalist>', _SUGGESTIONS, mark_safe(options))
