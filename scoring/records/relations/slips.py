"""A rare value, or a rare word in a value, is one slip from a common one: a character more, less, other or swapped."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from scoring.messages import Message
from scoring.records.relations.near_misses import Neighbours, shared_start
from scoring.records.relations.relation import Check, Relation
from scoring.records.relations.variables import MISSING, Variable, Variables
from scoring.records.rules.shapes import shape

RARER = 8
"""A misspelling is at least this many times rarer than the right spelling."""
RECURRING = 4
"""What occurs more often must be up to this many times rarer still: “mother” may be a value beside “other”."""
MOST_SPELLINGS = 1_000
LONG_WORD = 5
"""Two words of so many letters are hardly ever one slip apart by design. Shorter ones may be codes, as IIIA is."""
NEAR_MISS = 3.5
"""The firmness that being one slip from a common value has in itself."""
_WORD = re.compile(r"[^\W_]+")
_ROMAN = re.compile(r"X{0,3}(IX|IV|V?I{0,3})", re.IGNORECASE)
_NUMERAL = re.compile(r"0(a|is)?|[IVX]")
"""Stage 0 and stage X are codes, however rare their characters are."""
_FEW_CODES = 30
_LOOKALIKES = str.maketrans("OoIl", "0011")


class Correction(NamedTuple):
    value: str
    written: str
    """The whole value, or the word in it that is misspelt."""
    meant: str
    rare: int
    common: int


class Spelling(Relation, frozen=True, kw_only=True, dict=True):
    """A column's established values and long words, with their counts.

    A code with a digit has right neighbours (C50.3, C50.4), so only a letter for a digit that looks like it counts, and
    only where established codes have no letter, or a few all start with one (M0, M1). A slip in that letter counts too.
    A short word has them too where recurring values differ by one slip (Stage IIIA, Stage IIIB). There only a swap
    counts, or a character that the place never has.

        firmness = 3.5 + log(common / rare) / 2 + log(length / 6) + log(near misses / values with a rare word) / 2

    The last term is for columns such as places, whose many rare values are near misses by chance.
    """

    established: dict[str, int]
    words: dict[str, int]
    alphabets: dict[int, str]
    """By the position of each such short word within a value, the characters that recur there."""
    codes: frozenset[str]
    """The words in which recurring values differ by one slip. Any word in capitals at their places is a code too."""
    rare: dict[str, int]
    """The records with each value or word that is a near miss."""
    share_of_rare: float = 1.0

    def describe(self) -> Message:
        return Message(
            "%(column)s is spelt as usual in %(holding)s of the %(records)s records that state it.",
            column=self.columns[0],
            holding=self.holding,
            records=self.records,
        )

    def check(self, variables: Variables) -> Check:
        variable = variables[self.columns[0]]
        firmness = np.zeros(len(variable.values) + 1)
        for position in np.flatnonzero(variable.counts):
            found = self._correction(variable.values[position])
            if found and _outnumbers(found.common, max(found.rare, 1)):
                length = min(math.log(len(found.meant) / 6), 1)
                odds = found.common / max(found.rare, 1)
                firmness[position] = NEAR_MISS + math.log(odds * self.share_of_rare) / 2 + length
        of_records = firmness[variable.codes]
        return Check.uniform(of_records, variable.codes != MISSING, of_records != 0)

    def may_be_local(self, variable: Variable) -> np.ndarray:
        """A short word may be another code. A long one that a whole group misspells is a fault all the same."""
        found = map(self._correction, variable.values)
        is_short = [bool(each and len(_slipped_word(each.meant, each.written)[0]) < LONG_WORD) for each in found]
        return np.array([*is_short, False])[variable.codes]

    def reason(self, variables: Variables, row: int, case: int) -> Message:
        value = variables[self.columns[0]].value(row)
        _, written, meant, rare, common = self._correction(value) or (value, value, value, 0, 0)
        facts = {"column": self.columns[0], "value": value, "usual": meant, "rare": rare, "common": common}
        if written == value:
            return Message(
                "%(column)s is “%(value)s”, one slip from “%(usual)s”. Records with the first: %(rare)s; with the "
                "second: %(common)s.",
                **facts,
            )
        return Message(
            "%(column)s is “%(value)s”, and the word “%(word)s” is one slip from “%(usual)s”. Records with the first "
            "word: %(rare)s; with the second: %(common)s.",
            word=written,
            **facts,
        )

    def fitting(self, variables: Variables, row: int, case: int, column: str) -> str:
        found = self._correction(variables[column].value(row))
        return found.value if found else ""

    @cached_property
    def _near_values(self) -> Neighbours:
        return Neighbours(self.established)

    @cached_property
    def _shapes(self) -> set[str]:
        return {shape(value, any_length=False) for value in self.established}

    @cached_property
    def _initial(self) -> str:
        """The letter that a few codes start with, as T1, T2 and TX do, if no value with a digit has another, or ""."""
        initials = {value[0] for value in self.established if any(map(str.isdigit, value))}
        codes = [value for value in self.established if value[0] in initials]
        is_family = len(initials) == 1 and 1 < len(codes) <= _FEW_CODES and codes[0][0].isalpha()
        return codes[0][0] if is_family else ""

    @cached_property
    def _near_words(self) -> Neighbours:
        return Neighbours(self.words)

    def _correction(self, value: str) -> Correction | None:
        """The commonest established value or word of which this one may be a misspelling."""
        if value in self.established:
            return None
        near = [usual for usual in self._near_values.of(value) if self._is_typo(usual, value)]
        if near := near or self._near_values.with_one_wrong_key(value):
            meant = max(near, key=self.established.__getitem__)
            return Correction(meant, value, meant, self.rare.get(value, 0), self.established[meant])
        for word in _WORD.finditer(value):
            if word[0] not in self.words and (near := self._words_meant(word[0])):
                meant = max(near, key=self.words.__getitem__)
                mended = value[: word.start()] + meant + value[word.end() :]
                return Correction(mended, word[0], meant, self.rare.get(f"{word[0]} ", 0), self.words[meant])
        return None

    def _words_meant(self, word: str) -> list[str]:
        """Another ending or letter case is no slip: “node” and “Nodes” both belong in a column's labels."""
        near = self._near_words.of(word) or self._near_words.with_one_wrong_key(word)
        same_stem = (other for other in near if shared_start(other, word) >= min(len(other), len(word)))
        return [] if next(same_stem, None) else [other for other in near if other.lower() != word.lower()]

    def _is_typo(self, usual: str, value: str) -> bool:
        is_of_family = usual[0] == self._initial and len(usual) > 1
        if is_of_family and (value == usual[0] + usual or value[1:] == usual[1:]):
            return value.lower() != usual.lower()
        word, place = _slipped_word(usual, value)
        if not word.isalpha():
            looks_alike = usual.translate(_LOOKALIKES) == value.translate(_LOOKALIKES)
            return looks_alike and (is_of_family or shape(value, any_length=False) not in self._shapes)
        if len(word) >= LONG_WORD:
            return True
        if place in self.alphabets and (word.isupper() or word in self.codes):
            return self._is_no_code(usual, value, place)
        # Among few values, or after two other words, even two letters are too many for a coincidence.
        return len(word) >= (2 if len(self.established) <= 3 or (place >= 2 and word.islower()) else 3)

    def _is_no_code(self, usual: str, value: str, place: int) -> bool:
        """Whether a value that is one slip from a code is unlike the codes that its column might have besides."""
        word = _slipped_word(value, usual)[0]
        is_further_letter = word.isupper() and all(len(code) == 1 for code in (word, *self.codes))
        if is_further_letter or _NUMERAL.fullmatch(word):
            return False
        strange = set(value) - {*self.alphabets[place], *usual}
        if len(usual) < LONG_WORD:
            return len(usual) > 2 and self.alphabets[place].isupper() and any(map(str.islower, strange))
        is_swap = sorted(usual) == sorted(value)
        return bool(strange) or (is_swap and not _ROMAN.fullmatch(word))


def learn_spelling(variables: Variables, name: str) -> Spelling | None:
    variable = variables[name]
    counts = dict(zip(variable.values, variable.counts.tolist(), strict=True))
    if not any(sign.isalpha() for value in counts for sign in value):
        return None
    of_words = Counter[str]()
    for value, count in counts.items():
        of_words.update(dict.fromkeys(_WORD.findall(value), count))
    recurring = _unlike_commoner(counts)
    long_words = _unlike_commoner({w: n for w, n in of_words.items() if len(w) >= LONG_WORD and w.isalpha()})
    established = {value: count for value, count in recurring.items() if count >= RARER}
    # Only a slip in a short word is compared with the codes, and finding these takes most of the time.
    has_short_words = any(len(word) < LONG_WORD and word.isalpha() for word in _WORD.findall(" ".join(established)))
    codes = set(_differing_words(recurring) if has_short_words else ())
    spelling = Spelling(
        columns=(name,),
        records=sum(counts.values()),
        exceptions=0,
        established=established,
        words={word: count for word, count in long_words.items() if count >= RARER},
        alphabets=_alphabets({place for _, place in codes}, [value for value, count in counts.items() if count > 2]),
        codes=frozenset(word for word, _ in codes),
        # A word is kept with a space after it, so that it differs from a value of that one word.
        rare=counts | {f"{word} ": count for word, count in of_words.items()},
    )
    if not (spelling.established or spelling.words):
        return None
    found = {value: correction for value in counts if (correction := spelling._correction(value))}
    misspelt = [value for value, each in found.items() if _outnumbers(each.common, each.rare)]
    novel = [value for value in counts if any(of_words[word] < RARER for word in _WORD.findall(value))]
    return replace(
        spelling,
        exceptions=sum(counts[value] for value in misspelt),
        rare={value if each.written == value else f"{each.written} ": each.rare for value, each in found.items()},
        share_of_rare=(len(misspelt) + 1) / (len({*novel, *misspelt}) + 1),
    )


def _outnumbers(common: int, rare: int) -> bool:
    return common >= RARER * rare * min(max(rare / RECURRING, 1), RECURRING)


def _unlike_commoner(counts: dict[str, int]) -> dict[str, int]:
    """The texts that recur, without those that are a slip from a far commoner one."""
    common = sorted((text for text in counts if counts[text] > 1), key=lambda text: -counts[text])[:MOST_SPELLINGS]
    neighbours = Neighbours(text for text in common if _outnumbers(counts[text], counts[common[-1]]))

    def is_outnumbered(text: str) -> bool:
        if not _outnumbers(counts[common[0]], counts[text]):
            return False
        near = (*neighbours.one_by_one(text), *neighbours.with_one_wrong_key(text))
        return any(_outnumbers(counts[other], counts[text]) for other in near)

    return {text: counts[text] for text in common if not is_outnumbered(text)}


def _differing_words(values: Collection[str]) -> Iterator[tuple[str, int]]:
    """The words in which these values are one slip from each other, with their positions."""
    neighbours = Neighbours(values)
    for value in values:
        found, words = set(), len(_WORD.findall(value))
        for other in neighbours.one_by_one(value):
            found.add(_slipped_word(value, other))
            # A code has dozens of neighbours, and only a word or two.
            if len(found) >= words:
                break
        yield from found


def _alphabets(places: set[int], recurring: list[str]) -> dict[int, str]:
    words = [_WORD.findall(value) for value in recurring] if places else []
    return {
        place: "".join(sorted({sign for each in words for word in each[place : place + 1] for sign in word}))
        for place in sorted(places)
    }


def _slipped_word(usual: str, other: str) -> tuple[str, int]:
    """The word of the usual value in which the slip lies, or after which, and its position."""
    start = shared_start(usual, other)
    words = list(_WORD.finditer(usual))
    # What is added at the end of a word belongs to that word.
    place = next((place for place, word in enumerate(words) if word.end() >= start), len(words) - 1)
    return words[place][0] if words else "", place
