"""Reasons and errors as a sentence with values, so that a page can translate them later."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

IDS_FILE = Path(__file__).with_name("message_ids.json")
"""For each id, its English text and then any earlier wordings. A released id stays for good."""


def translatable(text: str) -> str:
    """Mark a fixed text for the translation catalogue."""
    return text


class Message:
    """The text is the English sentence with `%(name)s` places. A value is text, a number, a message or a list."""

    __slots__ = ("text", "values")

    def __init__(self, text: str, /, **values: Any) -> None:
        self.text = text
        self.values = values

    def render(self, translate: Callable[[str], str] = str, number: Callable[[float], str] = "{:,}".format) -> str:
        def worded(value: Any) -> str:
            if isinstance(value, Message):
                return value.render(translate, number)
            if isinstance(value, list | tuple):
                return (" " if value and isinstance(value[0], Message) else ", ").join(map(worded, value))
            return number(value) if isinstance(value, int | float) else str(value)

        return translate(self.text) % {name: worded(value) for name, value in self.values.items()}

    def to_json(self) -> dict[str, Any]:
        return self.outline() | {"values": {name: _plain(value) for name, value in self.values.items()}}

    def outline(self) -> dict[str, Any]:
        """The stored form, with the values as they are. A text without an id, such as a plugin's, stands for itself."""
        message_id = _ids().get(self.text)
        return {"id": message_id, "values": self.values} if message_id else {"key": self.text, "values": self.values}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Message":
        message_id = stored.get("id") or _ids().get(stored["key"])
        text = wordings()[message_id][0] if message_id else stored["key"]
        return cls(text, **{name: _revived(value) for name, value in stored["values"].items()})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and self.to_json() == other.to_json()

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"Message({self.render()!r})"


class InputError(ValueError):
    """Something that the user can mend. It names columns and lines, never a patient's values."""

    def __init__(self, text: str, /, **values: Any) -> None:
        self.message = Message(text, **values)
        super().__init__(self.message.render())


def shortened(values: Sequence[str], most: int) -> list[str]:
    """The first values, as a list for a message, with an ellipsis for any others."""
    return [*values[:most], "…"] if len(values) > most else list(values)


@cache
def wordings() -> dict[str, list[str]]:
    return json.loads(IDS_FILE.read_bytes())


@cache
def _ids() -> dict[str, str]:
    return {text: message_id for message_id, texts in wordings().items() for text in texts}


def _plain(value: Any) -> Any:
    if isinstance(value, Message):
        return value.to_json()
    return [_plain(part) for part in value] if isinstance(value, list | tuple) else value


def _revived(value: Any) -> Any:
    if isinstance(value, dict):
        return Message.from_json(value)
    return [_revived(part) for part in value] if isinstance(value, list) else value
