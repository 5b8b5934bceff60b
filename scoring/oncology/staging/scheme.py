"""A TNM scheme, and the notation of the tables that define one.

    Edition(
        "78",                                    the editions that this holds for
        "Tis,1,2,3,4a,4b N1,2 M1",               the finest categories; X and 0 always exist
        "I T1,2 N0; IIA,IIB T3-4 N0; IV M1",     stage groups
        nodes="1:1-3 2:4-",                      positive nodes of a pN
        sizes="1:-20 2:20-50",                   millimetres of a T
    )

A stage group holds for any T or N that it does not name, for M0 unless it names an M, and for every age unless it
has one such as `age:45-`. Groups overlap where UICC and AJCC differ, where the clinical and the pathological grouping
do, and where a factor such as grade, PSA or serum markers decides.
"""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from scoring.oncology.tnm import Stage, stage_of


class Span(NamedTuple):
    """A range that includes both its ends."""

    least: float = 0
    most: float = math.inf

    @classmethod
    def parse(cls, text: str) -> "Span":
        least, dash, most = text.partition("-")
        return cls(float(least or 0), float(most or math.inf) if dash else float(least))

    def has(self, number: float) -> bool:
        return self.least <= number <= self.most

    def meets(self, other: "Span") -> bool:
        return self.least <= other.most and other.least <= self.most


_UNBOUNDED = {"t": Span(), "n": Span(1)}


class Grouping(NamedTuple):
    """The categories that make a stage. The category "" stands for any."""

    stage: Stage
    t: tuple[str, ...]
    n: tuple[str, ...]
    m: tuple[str, ...]
    ages: Span


class Edition:
    """A scheme as one or several editions define it."""

    def __init__(self, numbers: str, categories: str, stages: str, *, nodes: str = "", sizes: str = "") -> None:
        self.numbers = numbers
        self.categories = _categories(categories)
        self.groupings = tuple(each for row in stages.split(";") for each in _groupings(row))
        self.spans = {"n": _spans(nodes), "t": _spans(sizes)}
        self.has = lru_cache(maxsize=256)(self._has)
        self.nearest = lru_cache(maxsize=256)(self._nearest)

    def _has(self, letter: str, category: str) -> bool:
        """Whether the edition has a category. Micrometastases may be marked at any site."""
        category = category.removesuffix("mi") if letter == "n" else category
        return category in ("", "x", "0") or any(each.startswith(category) for each in self.categories[letter])

    def _nearest(self, letter: str, category: str) -> str:
        """The category, or else the one that it subdivides, or else "" for any."""
        finest = self.categories[letter]
        known = (name for name in (category, category[:1]) if any(each.startswith(name) for each in finest))
        return category if category == "0" else next(known, "")

    def spans_of(self, letter: str, category: str) -> list[Span]:
        """The node counts of an N, or the sizes of a T, for each of its subdivisions."""
        spans, category = self.spans[letter], self.nearest(letter, category)
        finest = [each for each in self.categories[letter] if each.startswith(category)]
        return [spans.get(each) or spans.get(each[0], _UNBOUNDED[letter]) for each in finest]


class Scheme:
    """The classification of one kind of tumour. `optional` has the TNM Supplement's subdivisions, for any edition."""

    def __init__(self, label: str, *editions: Edition, optional: str = "") -> None:
        self.label = label
        self.editions = editions
        self.optional = _categories(optional)


def overlap(one: str, other: str) -> bool:
    """Whether one category or substage is the other or a part of it, as 1a is of 1."""
    return one.startswith(other) or other.startswith(one)


def _categories(text: str) -> dict[str, tuple[str, ...]]:
    found = {word[0].lower(): _listed(word[1:]) for word in text.split()}
    return {letter: found.get(letter, ()) for letter in "tnm"}


def _listed(text: str) -> tuple[str, ...]:
    """The categories of a list such as is,1-3,4a-c."""

    def spelled_out(span: re.Match[str]) -> str:
        return ",".join(span[1] + chr(last) for last in range(ord(span[2]), ord(span[3]) + 1))

    return tuple(re.sub(r"(\d?)(\w)-(\w)", spelled_out, text).split(","))


def _groupings(row: str) -> Iterator[Grouping]:
    conditions, _, ages = row.partition("age:")
    stages, _, categories = conditions.strip().partition(" ")
    t, n, m = _categories(categories).values()
    for name in stages.split(","):
        stage = stage_of(name.lower())
        if stage is None:
            raise ValueError(f"{name} is no stage.")
        yield Grouping(stage, t or ("",), n or ("",), m or ("0",), Span.parse(ages.strip() or "-"))


def _spans(text: str) -> dict[str, Span]:
    return {category: Span.parse(span) for category, span in (word.split(":") for word in text.split())}
