from collections.abc import Mapping
from typing import Any

from django import template

from reviewapp.accounts.models import User
from reviewapp.findings.queries.inbox import unread_replies

register = template.Library()


@register.filter
def pairs(values: Mapping[str, str]) -> list[tuple[str, str]]:
    """The mapping's items, since in a template a column called "items" would hide the method."""
    return list(values.items())


@register.inclusion_tag("findings/_new_replies.html")
def new_replies(expert: User) -> dict[str, Any]:
    return {"unread": unread_replies(expert).count()}
