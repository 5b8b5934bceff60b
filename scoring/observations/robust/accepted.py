"""Flags the values outside the ranges that an analyst has accepted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from scoring.messages import Message
from scoring.observations.checks import Finding
from scoring.observations.detector import Numbers
from scoring.observations.measures import Measure, measure_of, numbers_in, words_at
from scoring.observations.ranges import Range
from scoring.observations.strays import MainUnits
from scoring.observations.units import Conversion, conversion

_LEVEL = 2.0
_DIGITS = 9
"""A converted value is rounded to these decimals, so that one on a limit stays on it."""


def outside_ranges(ranges: Sequence[Range], numbers: Numbers, main_units: MainUnits) -> Iterator[Finding]:
    by_code = defaultdict[str, list[Range]](list)
    for one in ranges:
        by_code[measure_of(one.code, one.unit)[0]].append(one)
    values, bounds = numbers_in(numbers.data, "value"), numbers_in(numbers.data, "bound", 0)
    for measure, rows in numbers.measures.items():
        words = words_at(numbers.data, rows[0]) if measure[0] in by_code else ""
        if fitting := _fitting(by_code.get(measure[0], []), measure, words, main_units):
            accepted, (factor, shift) = fitting
            own = values[rows] if (factor, shift) == (1, 0) else np.round(values[rows] * factor + shift, _DIGITS)
            # "<5" can be too low but never too high.
            is_low = accepted._replace(high=None).excludes(own) & (bounds[rows] <= 0)
            is_high = accepted._replace(low=None).excludes(own) & (bounds[rows] >= 0)
            message = Message("The value is outside the accepted range: %(range)s.", range=accepted.worded())
            yield Finding(rows[is_low | is_high], _LEVEL, "range", message, f"{measure} range")


def count_outside(accepted: Range, data: pd.DataFrame) -> int:
    numbers = Numbers.of(data)
    findings = outside_ranges([accepted], numbers, MainUnits.of(numbers.data, numbers.measures))
    return sum(len(finding.rows) for finding in findings)


def _fitting(
    ranges: list[Range], measure: Measure, words: str, main_units: MainUnits
) -> tuple[Range, Conversion] | None:
    """The range in the measure's unit, or in one that it converts to. A missing unit stands for the code's main one."""
    code, unit = measure
    main = main_units.by_code[code].measure[1] if code in main_units.by_code else unit
    is_main_without_unit = (code, "") not in main_units.modelled or not main
    for one in sorted(ranges, key=lambda one: (one.unit.casefold() != unit, one.unit.casefold() != main, one.unit)):
        given, wanted = unit, one.unit
        if is_main_without_unit:
            given, wanted = given or main, wanted or main
        if known := conversion(given, wanted, words):
            return one, known
    # A file without units can mean only the one that the code's range has.
    return (ranges[0], Conversion()) if len(ranges) == 1 and not (unit or main) else None
