"""Measures that are taken together, and of which one can't be above the other, such as diastolic and systolic."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.messages import Message
from scoring.observations.checks import Finding
from scoring.observations.detector import Numbers
from scoring.observations.measures import FEWEST_VALUES, Measure, numbers_in, text_at, words_at
from scoring.observations.two_numbers import SECOND
from scoring.observations.units import conversion, is_pressure
from scoring.values.numbers import rounded

_LEVEL = 1.2
_STRICT, _LENIENT = 0.0, 0.1
"""The share by which the lower value may pass the upper one. Two separate assays or averages differ by chance."""
_HOLDS_IF_NAMED, _HOLDS_IF_UNNAMED = 0.9, 0.97
_MOST_CANDIDATES = 12

# The numbers are those of LOINC and of OMOP.
_SYSTOLIC = r"sys|sbp|\b(?:8480-6|3004249)\b"
_DIASTOLIC = r"dia(?:s|\b)|dbp|\b(?:8462-4|3012888)\b"
_MEAN = r"map\b|mbp|(?:pressure|bp).*mean|mean.*(?:pressure|bp)|mitteldruck"
_BLOOD_PRESSURE = r"blood.?pressure|blutdruck|\b(?:ni)?bp\b|\brr\b"
_NAMED = [
    (_DIASTOLIC, _SYSTOLIC, _STRICT),
    (_MEAN, _SYSTOLIC, _LENIENT),
    (_DIASTOLIC, _MEAN, _LENIENT),
    (
        r"^(?=.*bili).*(?:dire[ck]t|conjug|konjug)|dbil",
        r"^(?!.*(?:dire[ck]t|conjug|konjug|dbil)).*(?:bili|tbil)",
        _LENIENT,
    ),
    (r"^(?!.*\bratio).*[hl]dl", r"^(?!.*(?:[hl]dl|\bratio)).*chol", _LENIENT),
    (r"^(?!.*(?:pre|prä|mi[ck]ro).?albumin).*albumin", r"protein.*total|total.*protein|gesamteiwei", _LENIENT),
]
"""The words of the lower measure and of the upper one, and the margin."""


class Order(NamedTuple):
    lower: Measure
    upper: Measure
    margin: float
    names: tuple[str, str]
    """The names of the lower and the upper measure, for reasons."""


class _Together(NamedTuple):
    lower: np.ndarray
    upper: np.ndarray
    """Rows that were taken together. Of several upper values on one occasion, only the greatest counts."""
    share: float
    """The share of the commoner measure's occasions on which both were taken."""


class _Occasions:
    """An occasion is a patient and a time, or one result with two numbers."""

    def __init__(self, numbers: Numbers) -> None:
        self.numbers = numbers
        self.values = numbers_in(numbers.data, "value")

    @cached_property
    def _moments(self) -> np.ndarray:
        """A number for each row's patient and time, or −1 where the time is missing, or the result is only a bound."""
        data = self.numbers.data
        times, distinct = pd.factorize(numbers_in(data, "time", 0))
        usable = (times >= 0) & (numbers_in(data, "bound", 0) == 0)
        return np.where(usable, data["patient"].to_numpy() * len(distinct) + times, -1)

    def together(self, lower: Measure, upper: Measure) -> _Together:
        keys = self.numbers.items if lower[0] == upper[0] + SECOND else self._moments
        lows, highs = (rows[keys[rows] >= 0] for rows in (self.numbers.measures[lower], self.numbers.measures[upper]))
        greatest = pd.Series(self.values[highs], highs).groupby(keys[highs], sort=False).idxmax()
        places = greatest.index.get_indexer(keys[lows])
        found = places >= 0
        share = found.sum() / max(len(lows), len(highs), 1)
        return _Together(lows[found], greatest.to_numpy(np.intp)[places[found]], float(share))

    def broken(self, together: _Together, margin: float) -> np.ndarray:
        lower, upper = self.values[together.lower], self.values[together.upper]
        return lower > upper * (1 + margin) if margin else lower >= upper

    def holds(self, together: _Together, margin: float, share: float) -> bool:
        return len(together.lower) >= FEWEST_VALUES and self.broken(together, margin).mean() <= 1 - share


def learned_orders(numbers: Numbers) -> list[Order]:
    """Names and units suggest the pairs, and each counts only if this table bears it out."""
    occasions = _Occasions(numbers)
    sizes = {measure: len(rows) for measure, rows in numbers.measures.items() if len(rows) >= FEWEST_VALUES}
    words = {
        measure: _words(numbers, measure)
        for measure in sorted(sizes, key=lambda one: (-sizes[one], one))
        if not measure[0].endswith(SECOND)
    }
    pairs = list(_within_results(occasions))
    pairs += _named_pairs(occasions, words)
    paired = {measure for lower, upper, _ in pairs for measure in (lower, upper)}
    pairs += _unnamed_pressures(occasions, [one for one in words if one not in paired and is_pressure(one[1])])

    def name(measure: Measure) -> str:
        row = numbers.measures[measure][0]
        return text_at(numbers.data, "name", row) or text_at(numbers.data, "code", row)

    return [Order(lower, upper, margin, (name(lower), name(upper))) for lower, upper, margin in pairs]


def _words(numbers: Numbers, measure: Measure) -> str:
    return words_at(numbers.data, numbers.measures[measure][0]).casefold().replace("_", " ")


def _within_results(occasions: _Occasions) -> Iterator[tuple[Measure, Measure, float]]:
    """Of two numbers the second is the lower, if the table bears that out or the code is a blood pressure."""
    measures = occasions.numbers.measures
    for second in sorted(measures):
        if second[0].endswith(SECOND) and (first := (second[0].removesuffix(SECOND), second[1])) in measures:
            if len(measures[second]) < FEWEST_VALUES:
                is_ordered = is_pressure(first[1]) or bool(re.search(_BLOOD_PRESSURE, _words(occasions.numbers, first)))
            else:
                is_ordered = occasions.holds(occasions.together(second, first), _STRICT, _HOLDS_IF_NAMED)
            if is_ordered:
                yield second, first, _STRICT


def _named_pairs(occasions: _Occasions, words: dict[Measure, str]) -> Iterator[tuple[Measure, Measure, float]]:
    """A measure's partner is the one that it is most often taken with, and then the one with the closest name."""
    for lower_words, upper_words, margin in _NAMED:
        lowers, uppers = (
            [measure for measure, text in words.items() if re.search(pattern, text)][:_MOST_CANDIDATES]
            for pattern in (lower_words, upper_words)
        )
        for lower in lowers:
            candidates = []
            for upper in uppers:
                if upper[0] != lower[0] and _have_one_unit(lower, upper):
                    together = occasions.together(lower, upper)
                    likeness = SequenceMatcher(None, words[lower], words[upper]).ratio()
                    holds = occasions.holds(together, margin, _HOLDS_IF_NAMED)
                    candidates.append((round(together.share, 1), likeness, holds, upper))
            if candidates and (best := max(candidates))[2]:
                yield lower, best[3], margin


def _unnamed_pressures(occasions: _Occasions, pressures: list[Measure]) -> Iterator[tuple[Measure, Measure, float]]:
    """Pressures under bare codes belong together if they are nearly always taken together, and rise together."""
    for lower, upper in permutations(pressures[:_MOST_CANDIDATES], 2):
        if _have_one_unit(lower, upper):
            together = occasions.together(lower, upper)
            if together.share >= 0.8 and occasions.holds(together, _STRICT, _HOLDS_IF_UNNAMED):
                ranks = pd.DataFrame({side: occasions.values[rows] for side, rows in enumerate(together[:2])})
                if ranks.corr("spearman").iat[0, 1] >= 0.3:
                    yield lower, upper, _STRICT


def _have_one_unit(first: Measure, second: Measure) -> bool:
    known = conversion(first[1], second[1])
    return known.changes_nothing if known else not (first[1] and second[1])


def out_of_order(orders: Sequence[Order], numbers: Numbers, scores: np.ndarray) -> Iterator[Finding]:
    """The less usual of two values is flagged, unless one of them is flagged already, which explains it."""
    occasions = _Occasions(numbers)
    for order in orders:
        if order.lower in numbers.measures and order.upper in numbers.measures:
            together = occasions.together(order.lower, order.upper)
            broken = occasions.broken(together, order.margin)
            lowers, uppers = together.lower[broken], together.upper[broken]
            open_cases = np.maximum(scores[lowers], scores[uppers]) < 1
            lowers, uppers = lowers[open_cases], uppers[open_cases]
            suspects = np.where(scores[uppers] > scores[lowers], uppers, lowers)
            # Where several lower values pass one upper one, the greatest words the reason, whatever the file's order.
            for case in np.argsort(occasions.values[lowers], kind="stable")[::-1].tolist():
                if scores[suspects[case]] < 1:
                    message = _sentence(order, *occasions.values[[lowers[case], uppers[case]]].tolist())
                    yield Finding(
                        suspects[case : case + 1], _LEVEL, "together", message, f"{order.lower} {order.upper}"
                    )


def _sentence(order: Order, lower: float, upper: float) -> Message:
    values = {"lower": rounded(lower, 10), "upper": rounded(upper, 10)}
    if order.lower[0].endswith(SECOND):
        return Message(
            "In this code the second number lies below the first, but %(lower)s is not below %(upper)s.", **values
        )
    return Message(
        "%(low_name)s should lie below %(high_name)s, but the two were taken together as %(lower)s and %(upper)s.",
        low_name=order.names[0],
        high_name=order.names[1],
        **values,
    )
