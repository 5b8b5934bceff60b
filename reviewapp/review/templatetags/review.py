from typing import Any

from django import template

from reviewapp.accounts.models import User
from reviewapp.extracts.models import Extract
from reviewapp.extracts.selectors import is_blinded
from reviewapp.review.models import Review, Worklist

register = template.Library()


@register.inclusion_tag("review/_next_steps.html")
def next_steps(user: User, extract: Extract) -> dict[str, Any]:
    """What an analyst can do with an extract. One click starts a worklist only where that replaces none."""
    running = Worklist.objects.filter(extract__source=extract.source).exclude(state=Review.State.CLOSED)
    return {"user": user, "extract": extract, "blinded": is_blinded(user, extract.source), "worklist": running.last()}
