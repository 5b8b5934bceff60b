from typing import Any

from django import template
from django.http import QueryDict
from django.utils.translation import gettext

from reviewapp.extracts.models import Extract
from reviewapp.kinds.records.importing.column_search import ColumnSearch, Wanted
from reviewapp.kinds.records.importing.words import REASONS, ROLES, USES, use_choice
from reviewapp.kinds.records.stored import record_settings
from reviewapp.web.text import render_message
from scoring.oncology.meanings import CODINGS
from scoring.records.account import meaning_title

register = template.Library()
register.filter("reason", lambda why: REASONS.get(why, ""))
register.filter("role", lambda role: ROLES[role or "clinical"])
register.filter("coding", lambda key: gettext(CODINGS[key]) if key else "")


@register.simple_tag
def searched_columns(extract: Extract, query: QueryDict) -> dict[str, Any]:
    """The `search`, and the profile of the `columns` on its page."""
    columns = record_settings(extract.settings).columns
    search = ColumnSearch(columns, columns, Wanted.asked_in(query))
    profiled = {entry["name"]: entry for entry in extract.profile or ()}
    names = (columns[position].name for position in search.page)
    return {"search": search, "columns": [profiled[name] for name in names if name in profiled]}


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
