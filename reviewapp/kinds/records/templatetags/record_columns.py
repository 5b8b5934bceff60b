from typing import Any

from django import template
from django.utils.translation import gettext

from reviewapp.kinds.records.importing.words import REASONS, USES, use_choice
from scoring.oncology.meanings import CODINGS, MEANINGS

register = template.Library()
register.filter("reason", lambda why: REASONS.get(why, ""))
register.filter("meaning", lambda key: gettext(MEANINGS[key]) if key else "")
register.filter("coding", lambda key: gettext(CODINGS[key]) if key else "")


@register.filter
def use(column: dict[str, Any]) -> str:
    return str(USES[use_choice(column["use"], column["why"])])


@register.filter
def missing_share(column: dict[str, Any]) -> float:
    return column["missing"] / column["rows"]
