from typing import Any

from django import template

from reviewapp.audit.services import ACTIONS
from reviewapp.audit.subjects import LABELS

register = template.Library()


@register.filter
def action_label(code: str) -> str:
    return str(ACTIONS[code].label) if code in ACTIONS else code


@register.filter
def subject_label(code: str) -> str:
    return str(LABELS.get(code, code))


@register.filter
def in_words(details: dict[str, Any]) -> str:
    given = {name: value for name, value in details.items() if value not in (None, "", [])}
    return "; ".join(f"{name}: {_text(value)}" for name, value in given.items())


def _text(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
