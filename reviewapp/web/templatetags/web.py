"""Filters and tags that every template has without loading them."""

import re
from collections.abc import Collection
from math import ceil
from typing import Any

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext

from reviewapp.web.column_choice import are_many, column_suggestions
from reviewapp.web.text import local_number, render_message

register = template.Library()
register.filter(render_message)
register.filter("translated", lambda text: gettext(text) if text else "")


@register.filter
def number(value: float | None, decimals: int | None = None) -> str:
    return "–" if value is None else local_number(value, decimals)


@register.filter
def percent(share: float | None, decimals: int = 1) -> str:
    if share is None:
        return "–"
    return gettext("%(number)s%%") % {"number": local_number(100 * share, decimals)}


@register.simple_tag(takes_context=True)
def link(context: Any, url: str, label: str, *sections: str) -> str:
    """A navigation link, marked when it is the current page, or the page's route or path starts with a section."""
    request = context["request"]
    route = request.resolver_match.view_name if request.resolver_match else ""
    if request.path == url or route.startswith(sections) or request.path.startswith(sections):
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)


@register.simple_block_tag
def table(content: str, label: str, classes: str = "") -> str:
    """A table in a box that scrolls sideways, by keyboard too."""
    box = '<div class="scroll" tabindex="0" role="region" aria-label="{}"><table class="{}">{}</table></div>'
    return format_html(box, label, classes, content)


@register.simple_block_tag
def capture(content: str) -> str:
    """The block's text as a value, for use with `as name`."""
    return content


@register.simple_tag
def shared_columns(names: Collection[str]) -> str:
    """What a page's `shared` column widgets suggest."""
    return column_suggestions(names) if are_many(names) else ""


@register.filter
def breakable(name: str) -> str:
    """A column's name, which may wrap between its words."""
    return mark_safe(re.sub(r"(?<=_)|(?<=[a-z])(?=[A-Z])", "<wbr>", escape(name)))


@register.filter
def duration(minutes: float) -> str:
    if minutes < 90:
        return gettext("%(number)s min") % {"number": local_number(ceil(minutes))}
    return gettext("%(number)s h") % {"number": local_number(minutes / 60, 1)}
