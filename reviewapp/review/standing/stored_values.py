"""A judged record's values as the database has them."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from msgspec.json import decode

from reviewapp.review.models.packing import unpacked


class StoredValues(Mapping[str, str]):
    """Decoded when first used: few verdicts need theirs, and they take many times the memory of their JSON."""

    def __init__(self, compared: str, own_values: str) -> None:
        self._texts = compared, own_values

    @cached_property
    def _values(self) -> dict[str, str]:
        compared, own_values = map(decode, self._texts)
        return unpacked(compared) | own_values

    def __getitem__(self, name: str) -> str:
        return self._values[name]

    def __contains__(self, name: object) -> bool:
        return name in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)
