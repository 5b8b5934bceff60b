"""How a reason quotes a record's values."""

from collections.abc import Sequence

from scoring.messages import Message


def of_value(column: str | Sequence[str], value: str) -> Message:
    if value:
        return Message("%(column)s “%(value)s”", column=column, value=value)
    return Message("missing %(column)s", column=column)


def together(phrases: Sequence[Message]) -> Message:
    first, *others = phrases
    return Message("%(first)s and %(second)s", first=first, second=together(others)) if others else first
