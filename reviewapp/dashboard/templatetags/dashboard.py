from typing import Any

from django import template

from reviewapp.accounts.models import User
from reviewapp.dashboard.extract.waiting import waiting_in
from reviewapp.dashboard.study.pages import PAGES
from reviewapp.extracts.kinds import Text
from reviewapp.extracts.models import Extract

register = template.Library()


@register.simple_tag
def result_pages() -> list[tuple[str, Text]]:
    """The route and label of each."""
    return [(f"dashboard:{name}", page.label) for name, page in PAGES.items()]


@register.inclusion_tag("dashboard/_waiting.html")
def what_waits(user: User, extract: Extract) -> dict[str, Any]:
    return {"user": user, "waiting": waiting_in(extract)}
