from typing import Any

from django.utils.formats import number_format
from django.utils.translation import gettext

from scoring.messages import Message


def local_number(value: float, decimals: int | None = None) -> str:
    return number_format(value if decimals is None else round(value, decimals), decimals, force_grouping=True)


def render_message(message: Message | dict[str, Any] | None) -> str:
    """A message, or its stored form, in the reader's language."""
    if not message:
        return ""
    return (message if isinstance(message, Message) else Message.from_json(message)).render(gettext, local_number)
