"""Slips of the decimal point or the unit. A conversion says nothing about which values are plausible."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from scoring.observations.units import CONVERSIONS

Values = TypeVar("Values", float, np.ndarray)


class Slip(NamedTuple):
    """The value that was meant is `factor` × the written one + `shift`."""

    factor: float
    shift: float = 0
    units: tuple[str, ...] = ()
    """From which unit to which that converts. Empty for a slip of the decimal point."""

    def undone(self, values: Values) -> Values:
        return self.factor * values + self.shift


DECIMAL = [Slip(10.0**power) for power in (1, -1, 2, -2, 3, -3)]

_BARE_CODE = re.compile(r"(\w+:)?[\d-]+")
_NARROW = 1.2
"""A measure is narrow, as a temperature is, if its highest usual value is less than this times its lowest."""


def likely_slips(words: str, usual: tuple[float, float]) -> list[Slip]:
    """The slips that suit a measure's name and unit. A bare code such as 3020891 could stand for anything."""
    return [*_conversions(words, narrow=0 < usual[1] < _NARROW * usual[0]), *DECIMAL]


def _conversions(words: str, *, narrow: bool) -> Iterator[Slip]:
    for hint, first, second, factor, shift in CONVERSIONS:
        # Only in a narrow measure is it no coincidence that a conversion hits the usual values.
        if re.search(hint, words, re.IGNORECASE) or (narrow and shift and _BARE_CODE.match(words)):
            yield Slip(factor, shift, (first, second))
            yield Slip(1 / factor, -shift / factor, (second, first))
