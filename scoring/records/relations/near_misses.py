"""Which texts are one slip of the keys apart."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

LONGEST = 200
REPEATED_FROM = 8
"""In a text of this length, one wrong key may be struck several times, as when an accent is lost."""


class Neighbours:
    """Finds the texts that are one slip from another: they share what is left after dropping a character or none."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._by_remainder = defaultdict(list)
        self._by_pattern = defaultdict(list)
        for text in texts:
            if len(text) >= REPEATED_FROM:
                self._by_pattern[_pattern(text)].append(text)
            for remainder in _remainders(text):
                self._by_remainder[remainder].append(text)

    def of(self, text: str) -> list[str]:
        return sorted(self.one_by_one(text))

    def one_by_one(self, text: str) -> Iterator[str]:
        """In no set order."""
        near = {other for remainder in _remainders(text) for other in self._by_remainder.get(remainder, ())}
        return (other for other in near if _is_one_slip(text, other))

    def with_one_wrong_key(self, text: str) -> list[str]:
        """The texts that become this one if one of their characters is replaced in several places."""
        return [other for other in self._by_pattern.get(_pattern(text), ()) if _is_one_key(other, text)]


def shared_start(first: str, second: str) -> int:
    differing = (place for place, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differing, min(len(first), len(second)))


def _pattern(text: str) -> tuple[int, ...]:
    """Where each character first occurs. A key that the right text does not have leaves this as it is."""
    return tuple(map(text.index, text[:LONGEST]))


def _remainders(text: str) -> set[str]:
    return {text[:place] + text[place + 1 :] for place in range(len(text) + 1)} if len(text) <= LONGEST else set()


def _is_one_slip(first: str, second: str) -> bool:
    """Whether their Damerau-Levenshtein distance is 1."""
    start = shared_start(first, second)
    first, second = first[start:], second[start:]
    is_swap = first[:2] == second[1::-1] and first[2:] == second[2:]
    return first != second and (first[1:] in (second, second[1:]) or first == second[1:] or is_swap)


def _is_one_key(usual: str, text: str) -> bool:
    place = shared_start(usual, text)
    if place == len(text) or not usual[place].isalpha() or usual.count(usual[place]) < 2:
        return False
    return usual.replace(usual[place], text[place]) == text
