"""Which fields of a wide item a page shows at first."""

from collections.abc import Collection, Iterable, Sequence, Sized
from itertools import chain

from reviewapp.extracts.kinds import Presented

MOST_UNFOLDED = 64
"""About so many fields fit the screen of a laptop or a tablet."""


def is_wide(fields: Sized) -> bool:
    return len(fields) > MOST_UNFOLDED


def is_core(field: Presented) -> bool:
    return field.get("core", True)


def is_empty(field: Presented) -> bool:
    """Whether the field has no text. A code for unknown is missing, but it is there to be read."""
    return field["missing"] and not str(field["value"]).strip()


def filled_core(fields: Iterable[Presented]) -> list[str]:
    return [field["name"] for field in fields if is_core(field) and not is_empty(field)]


def leading_names(fields: Sequence[Presented], needed: Collection[str], wanted: Iterable[str], room: int) -> set[str]:
    """All `needed` fields, and as many of the `wanted` ones, in their order, as leave no more than `room` in all."""
    names = {field["name"] for field in fields}
    ordered = [name for name in dict.fromkeys(chain(needed, wanted)) if name in names]
    return set(ordered[: max(room, len(names.intersection(needed)))])
