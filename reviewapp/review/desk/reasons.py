"""Which fields a stored reason speaks of."""

from collections.abc import Iterator, Mapping
from typing import Any

from reviewapp.extracts.index import is_from
from reviewapp.review.models import Item

QUOTING_PLACES = frozenset({"value", "part", "low", "high"})
"""The places of a message that hold a field's content. The sex “M” is not the column “M” of TNM."""


def speaks_of(item: Item, fields: set[str]) -> bool:
    """Whether the item's reason names one of the fields or a part of one, or rests on it.

    A rule's sentence names no column, yet tells what the suspect fields hold.
    """
    names = [*item.suspect_fields, *named_fields(item.reason["values"])] if item.reason else []
    return any(is_from(name, fields) for name in names)


def named_fields(values: Mapping[str, Any]) -> Iterator[str]:
    """The texts in a stored message's places, and in those of the messages within it, that may be a field's name.

    Any place but a quoting one counts, so that a reason is hidden whatever its detector calls the place.
    """
    for place, content in values.items():
        for entry in content if isinstance(content, list) else [content]:
            if isinstance(entry, dict):
                yield from named_fields(entry["values"])
            elif isinstance(entry, str) and place not in QUOTING_PLACES:
                yield entry
