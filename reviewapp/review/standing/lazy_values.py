"""A record's values, loaded when they are first used. Most records are found and compared without them."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property


class LazyValues(Mapping[str, str]):
    def __init__(self, load: Callable[[], dict[str, str]]) -> None:
        self._load = load

    @cached_property
    def _values(self) -> dict[str, str]:
        return self._load()

    def __getitem__(self, name: str) -> str:
        return self._values[name]

    def __contains__(self, name: object) -> bool:
        return name in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)
