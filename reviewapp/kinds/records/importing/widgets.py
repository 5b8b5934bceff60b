from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe


class QuickSelect(forms.Select):
    """Django renders a template for each option, which takes seconds for a table of a few hundred columns."""

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        chosen = format_html('<option value="{}"', value or "")
        options = _options(tuple((key, str(label)) for key, label in self.listed(value or "")))
        marked = mark_safe(options.replace(chosen, f"{chosen} selected", 1))
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(self.attrs | (attrs or {})), marked)

    def listed(self, value: str) -> Iterable[tuple[Any, Any]]:
        return self.choices


class MeaningSelect(QuickSelect):
    """Holds only its chosen option. The page lists the meanings once, and its script copies them into each select."""

    def __init__(self, attrs: dict[str, str]) -> None:
        super().__init__(attrs | {"data-options": "meaning-options"})

    def listed(self, value: str) -> Iterable[tuple[Any, Any]]:
        return [(key, label) for key, label in self.choices if key in ("", value)]


@lru_cache(maxsize=16)
def _options(choices: tuple[tuple[str, str], ...]) -> str:
    return format_html_join("", '<option value="{}">{}</option>', choices)
