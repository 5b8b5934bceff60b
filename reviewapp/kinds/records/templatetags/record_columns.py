from typing import Any

from django import template
from django.utils.translation import gettext

from reviewapp.kinds.records.importing.words import REASONS, ROLES, USES, use_choice
from reviewapp.web.text import render_message
from scoring.oncology.meanings import CODINGS
from scoring.records.account import meaning_title

register = template.Library()
register.filter("reason", lambda why: REASONS.get(why, ""))
register.filter("role", lambda role: ROLES[role or "clinical"])
register.filter("coding", lambda key: gettext(CODINGS[key]) if key else "")


@register.filter
def use(column: dict[str, Any]) -> str:
    return str(USES[use_choice(column["use"], column["why"])])


@register.filter
def missing_share(column: dict[str, Any]) -> float:
    return column["missing"] / column["rows"]


@register.filter
def meaning(column: dict[str, Any]) -> str:
    qualifier = column.get("part") or column.get("staging", "")
    return render_message(meaning_title(column["meaning"], qualifier)) if column["meaning"] else ""
