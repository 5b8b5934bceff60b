"""Measures that are a share of a whole, such as an oxygen saturation, and so can't pass 100%."""

import re
from collections.abc import Collection, Iterator

import numpy as np

from scoring.messages import Message
from scoring.observations.checks import Finding
from scoring.observations.detector import Numbers
from scoring.observations.measures import FEWEST_VALUES, Measure, numbers_in, words_at

FULL = 100
_LEVEL = 1.5
_PERCENT = ("", "%", "percent", "prozent")
# The numbers are those of LOINC and of OMOP.
_NAMES = re.compile(
    r"(?<![a-z])(?:s[apv]?|scv|fi)[ _]?o[2₂]|o[2₂].?sat|saturation|s(?:ä|ae)ttigung|oximetr|oxymetr"
    r"|\b(?:59408-5|2708-6|20564-1|40762499|3016502)\b",
    re.IGNORECASE,
)
_CALCULATED = re.compile(r"transferrin|iron|eisen", re.IGNORECASE)
"""These substances' saturation is the ratio of two assays, which can come out above 100%."""


def saturations(numbers: Numbers) -> frozenset[Measure]:
    """The measures that are named as a saturation, or whose values pile up at 100% and end there."""
    values = numbers_in(numbers.data, "value")
    found = []
    for measure, rows in numbers.measures.items():
        if measure[1] in _PERCENT and not _CALCULATED.search(words := words_at(numbers.data, rows[0])):
            own = values[rows]
            if (_NAMES.search(words) and np.median(own) <= FULL) or _end_at_full(own, has_unit=bool(measure[1])):
                found.append(measure)
    return frozenset(found)


def _end_at_full(values: np.ndarray, *, has_unit: bool) -> bool:
    """Whether the values heap up at 100. Without a unit they must also rise towards it, as a setting does not."""
    full = int((values == FULL).sum())
    is_heap = full >= max(FEWEST_VALUES / 2, 0.05 * len(values)) and (values > FULL).sum() <= full / 5
    return bool(is_heap and (has_unit or ((values > 0.9 * FULL) & (values < FULL)).mean() > 1 / 3))


def above_full(measures: Collection[Measure], numbers: Numbers, scores: np.ndarray) -> Iterator[Finding]:
    values, bounds = numbers_in(numbers.data, "value"), numbers_in(numbers.data, "bound", 0)
    message = Message("This code is a share of a whole, so it can’t pass 100 percent.")
    for measure, rows in numbers.measures.items():
        if measure in measures:
            above = rows[(values[rows] > FULL) & (bounds[rows] >= 0) & (scores[rows] < 1)]
            yield Finding(above, _LEVEL, "limit", message, f"{measure} limit")
