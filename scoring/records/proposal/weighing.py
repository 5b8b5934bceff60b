"""Weighs the competing readings of coded columns, whose codes could stand for anything."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from scoring.records.proposal.sample import Sample, SampledColumn, are_copies

SPELLED = 2.0
"""The closeness of values that spell their meaning out, which is more than any relation's."""
UNTESTED = None
"""The closeness of a relation that the table can't show, as that of sex and organ in a registry of the bowel."""
REFUTED = 0.0
"""The closeness of a relation that the table could show and does not."""

_RELATION, _HEADER, _USUAL_CODES = 3.0, 0.3, 0.2
_CLEAR_LEAD = 0.05


class Reading(NamedTuple):
    """A meaning that a column may have, and the evidence for it."""

    column: SampledColumn
    meaning: str
    words: dict[str, str]
    closeness: float | None
    """How closely the values relate to the other columns as those of this meaning do, from 0 to 1."""
    has_usual_codes: bool = False
    """Whether the codes are those that registries often have for this meaning, and seldom for another."""

    @property
    def said(self) -> np.ndarray:
        """Each row's standard word, or ""."""
        return self.column.each(lambda value: self.words.get(value, ""))

    @property
    def weight(self) -> float:
        """A relation outweighs all else. Where it is refuted, only the header and the usual codes together count."""
        is_named = self.column.hints_at(self.meaning)
        if self.closeness == REFUTED and not (is_named and self.has_usual_codes):
            return 0.0
        related = _RELATION + self.closeness if self.closeness else 0.0
        return related + _HEADER * is_named + _USUAL_CODES * self.has_usual_codes


def settle(sample: Sample, readings: Iterable[Reading | None]) -> None:
    """Give the weightiest reading, and so on with the rest. Of rivals that weigh much the same, none is given."""
    left = sorted((each for each in readings if each and each.weight), key=lambda each: -each.weight)
    while left:
        best = left[0]
        alike = [each for each in left if each.meaning == best.meaning and _say_the_same(each, best)]
        rivals = [each for each in left if each not in alike and _compete(each, best)]
        if not any(rival.weight > best.weight - _CLEAR_LEAD for rival in rivals):
            for each in alike:
                sample.give(each.column, each.meaning, each.words)
        left = [each for each in left if not any(_compete(each, given) for given in alike)]


def correlation(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.corrcoef(first, second)[0, 1]) if len(first) and first.std() and second.std() else 0.0


def _compete(first: Reading, second: Reading) -> bool:
    return first.column is second.column or first.meaning == second.meaning


def _say_the_same(first: Reading, second: Reading) -> bool:
    if first.closeness == SPELLED or are_copies(first.column.cells, second.column.cells):
        return True
    return bool(first.words) and first.column.hints_at(first.meaning) and are_copies(first.said, second.said)
