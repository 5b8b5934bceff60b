from django import template

from reviewapp.dashboard.study.pages import PAGES
from reviewapp.extracts.kinds import Text

register = template.Library()


@register.simple_tag
def result_pages() -> list[tuple[str, Text]]:
    """The route and label of each."""
    return [(f"dashboard:{name}", page.label) for name, page in PAGES.items()]
