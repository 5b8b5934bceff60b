"""A rare value is one slip of the keys from a common one."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from scoring.messages import Message
from scoring.records.relations.relation import Check, Relation
from scoring.records.relations.variables import MISSING, Variables

RARER = 8
"""A misspelling is at least this many times rarer than the right spelling."""
MOST_SPELLINGS = 1_000
LONGEST = 200
LONG_WORD = 5
"""Two words of so many letters are hardly ever one slip apart by design. Shorter ones may be codes, as IIIA is."""
_WORD = re.compile(r"[^\W_]+")


class Spelling(Relation, frozen=True, kw_only=True):
    """A column's established values, with how often each occurs. A slip adds, drops, changes or swaps a character.

    Only slips in words count. A code with a digit has right neighbours (C50.3, C50.4), and so has a short word in a
    place where established values differ by one slip (Stage IIIA, Stage IIIB).
    """

    established: dict[str, int]
    dense_places: tuple[int, ...]
    """The positions of those words within a value."""
    misspelt: dict[str, int]

    def describe(self) -> Message:
        return Message(
            "%(column)s is no near miss of a commoner value in %(holding)s of the %(records)s records that state it.",
            column=self.columns[0],
            holding=self.holding,
            records=self.records,
        )

    def check(self, variables: Variables) -> Check:
        variable = variables[self.columns[0]]
        neighbours = _Neighbours(self.established)
        spellings = list(self.established)
        firmness, case = np.zeros(len(variable.values) + 1), np.full(len(variable.values) + 1, MISSING)
        for position, value in enumerate(variable.values):
            if value not in self.established and (meant := self._meant(value, neighbours)):
                count = self.misspelt.get(value, 1)
                if self.established[meant] >= RARER * count:
                    firmness[position] = np.log(self.established[meant] / count)
                    case[position] = spellings.index(meant)
        return Check(firmness[variable.codes], case[variable.codes] != MISSING, case[variable.codes])

    def reason(self, variables: Variables, row: int, case: int) -> Message:
        meant = self.fitting(variables, row, case, self.columns[0])
        value = variables[self.columns[0]].value(row)
        return Message(
            "%(column)s is “%(value)s”, one slip from “%(usual)s”. Records with the first: %(rare)s; with the second: "
            "%(common)s.",
            column=self.columns[0],
            value=value,
            usual=meant,
            rare=self.misspelt.get(value, 0),
            common=self.established[meant],
        )

    def fitting(self, variables: Variables, row: int, case: int, column: str) -> str:
        return list(self.established)[case]

    def _meant(self, value: str, neighbours: "_Neighbours") -> str:
        """The commonest established value of which this one may be a misspelling, or ""."""
        # Among few values, even two letters are too many for a coincidence.
        shortest = 2 if len(self.established) <= 3 else 3

        def is_typo(slip: _Slip) -> bool:
            is_code = len(slip.word) < LONG_WORD and (len(slip.word) < shortest or slip.place in self.dense_places)
            return slip.word.isalpha() and not is_code

        meant = [usual for usual in neighbours.of(value) if is_typo(_Slip.between(usual, value))]
        return max(meant, key=self.established.__getitem__, default="")


def learn_spelling(variables: Variables, name: str) -> Spelling | None:
    variable = variables[name]
    counts = dict(zip(variable.values, variable.counts.tolist(), strict=True))
    common = sorted((value for value in counts if counts[value] > 1), key=lambda value: -counts[value])[:MOST_SPELLINGS]
    words = (word for value in common if counts[value] >= RARER for word in _WORD.findall(value))
    if not any(len(word) > 1 and word.isalpha() for word in words):
        return None
    neighbours = _Neighbours(common)
    near = {value: neighbours.of(value) for value in common}
    established = {v: counts[v] for v in common if all(counts[other] < RARER * counts[v] for other in near[v])}
    siblings = (_Slip.between(value, other) for value in established for other in near[value] if other in established)
    spelling = Spelling(
        columns=(name,),
        records=sum(counts.values()),
        exceptions=0,
        established={value: count for value, count in established.items() if count >= RARER},
        dense_places=tuple(sorted({slip.place for slip in siblings})),
        misspelt={},
    )
    neighbours = _Neighbours(spelling.established)
    meant = {value: spelling._meant(value, neighbours) for value in counts if value not in spelling.established}
    misspelt = {value: counts[value] for value in meant if meant[value]}
    exceptions = sum(count for value, count in misspelt.items() if counts[meant[value]] >= RARER * count)
    return replace(spelling, exceptions=exceptions, misspelt=misspelt)


class _Slip(NamedTuple):
    word: str
    """The word of the usual value in which the slip lies, or after which."""
    place: int

    @classmethod
    def between(cls, usual: str, other: str) -> "_Slip":
        start = _shared_start(usual, other)
        words = list(_WORD.finditer(usual))
        # What is added at the end of a word belongs to that word.
        place = next((place for place, word in enumerate(words) if word.end() >= start), len(words) - 1)
        return cls(words[place][0] if words else "", place)


class _Neighbours:
    """Finds the values that are one slip from another: they share what is left after dropping a character or none."""

    def __init__(self, values: Iterable[str]) -> None:
        self._by_remainder = defaultdict(list)
        for value in values:
            for remainder in _remainders(value):
                self._by_remainder[remainder].append(value)

    def of(self, value: str) -> list[str]:
        near = {other for remainder in _remainders(value) for other in self._by_remainder.get(remainder, ())}
        return sorted(other for other in near if _is_one_slip(value, other))


def _remainders(value: str) -> set[str]:
    return {value[:place] + value[place + 1 :] for place in range(len(value) + 1)} if len(value) <= LONGEST else set()


def _shared_start(first: str, second: str) -> int:
    differing = (place for place, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differing, min(len(first), len(second)))


def _is_one_slip(first: str, second: str) -> bool:
    """Whether their Damerau-Levenshtein distance is 1."""
    start = _shared_start(first, second)
    first, second = first[start:], second[start:]
    is_swap = first[:2] == second[1::-1] and first[2:] == second[2:]
    return first != second and (first[1:] in (second, second[1:]) or first == second[1:] or is_swap)
