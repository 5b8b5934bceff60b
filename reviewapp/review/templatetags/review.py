from typing import Any

from django import template

from reviewapp.accounts.models import User
from reviewapp.extracts.models import Extract
from reviewapp.extracts.selectors import is_blinded
from reviewapp.review.desk.folding import pair_layout, record_layout
from reviewapp.review.selectors import running_worklists

register = template.Library()
register.simple_tag(record_layout)
register.simple_tag(pair_layout)


@register.filter
def at(texts: dict[str, str] | None, key: str) -> str:
    return texts.get(key, "") if texts else ""


@register.inclusion_tag("review/_next_steps.html")
def next_steps(user: User, extract: Extract) -> dict[str, Any]:
    """What an analyst can do with an extract. One click starts a worklist only where that replaces none."""
    running = running_worklists(extract.source).select_related("extract")
    return {"user": user, "extract": extract, "blinded": is_blinded(user, extract.source), "worklist": running.last()}
