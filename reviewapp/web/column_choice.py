"""Choosing one of a table's columns: from a list where they are few, and by typing part of its name where not."""

from collections.abc import Collection, Iterable, Sized
from html import escape
from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext

MOST_LISTED_COLUMNS = 100
_SHARED = "column-names"


def are_many(columns: Sized) -> bool:
    return len(columns) > MOST_LISTED_COLUMNS


def column_suggestions(names: Iterable[str], element_id: str = _SHARED) -> SafeString:
    options = "".join(f'<option value="{escape(name)}">' for name in names)
    return format_html('<datalist id="{}">{}</datalist>', element_id, mark_safe(options))


class _ColumnInput(forms.TextInput):
    def __init__(self, placeholder: str, names: Collection[str] | None) -> None:
        super().__init__({"autocomplete": "off", "placeholder": placeholder, "list": _SHARED})
        self.names = names

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        if self.names is None:
            return super().render(name, value, attrs, renderer)
        own = f"{name}-names"
        field = super().render(name, value, (attrs or {}) | {"list": own}, renderer)
        return field + column_suggestions(self.names, own)


def column_widget(names: Collection[str], blank: str | None = "–", *, shared: bool = False) -> forms.Widget:
    """`blank` is what no column stands for, if that can be chosen.

    The page of `shared` widgets holds the `column_suggestions` once for all of them, if the columns `are_many`.
    """
    if are_many(names):
        placeholder = gettext("Type a column’s name") if blank in (None, "–") else str(blank)
        return _ColumnInput(placeholder, None if shared else names)
    return forms.Select(choices=[*([] if blank is None else [("", blank)]), *zip(names, names, strict=True)])


class ColumnField(forms.CharField):
    """Its form calls `offer_columns`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(strip=False, required=False, **options)
        self.names: Collection[str] = ()

    def validate(self, value: str) -> None:
        super().validate(value)
        if value and value not in self.names:
            raise forms.ValidationError(no_such_column(value))


def offer_columns(
    form: forms.BaseForm, name: str, names: Collection[str], blank: str = "–", *, shared: bool = False
) -> None:
    field = form.fields[name]
    assert isinstance(field, ColumnField)
    field.names = names
    field.widget = column_widget(names, blank, shared=shared)


def no_such_column(name: str) -> str:
    return gettext("There is no column called “%(name)s”.") % {"name": name}
