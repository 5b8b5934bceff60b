"""Plausible ranges, and their file. A detector sees only those that a user accepts."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scoring.messages import InputError, Message
from scoring.observations.columns import ROLES as OBSERVATION_ROLES
from scoring.observations.measures import Measure, measure_of
from scoring.reading import Ambiguous, Limits, Table, read_table
from scoring.values import numbers
from scoring.values.conventions import settle_decimal_mark
from scoring.values.headers import Headers
from scoring.values.missing import without_markers
from scoring.values.roles import Roles

RANGE_LIMITS = Limits(file_bytes=5 * 2**20, unpacked_bytes=20 * 2**20, rows=20_000, columns=50, cell_length=1_000)


_HEADERS = {
    "code": OBSERVATION_ROLES.headers["code"],
    "unit": OBSERVATION_ROLES.headers["unit"],
    "low": Headers("low min minimum lower validlow von"),
    "high": Headers("high max maximum upper validhigh bis"),
}
_ROLES = Roles(dict.fromkeys(_HEADERS, ""), required=("code", "low", "high"), advice="", headers=_HEADERS)


class Range(NamedTuple):
    code: str
    unit: str
    """Empty for any unit."""
    low: float | None
    high: float | None

    def excludes(self, values: np.ndarray) -> np.ndarray:
        return (values < (-np.inf if self.low is None else self.low)) | (
            values > (np.inf if self.high is None else self.high)
        )

    def worded(self) -> Message:
        low, high = (numbers.rounded(limit or 0, 10) for limit in (self.low, self.high))
        if self.high is None:
            limits = Message("at least %(low)s", low=low)
        elif self.low is None:
            limits = Message("at most %(high)s", high=high)
        else:
            limits = Message("%(low)s to %(high)s", low=low, high=high)
        return Message("%(limits)s %(unit)s", limits=limits, unit=self.unit) if self.unit else limits


class Ranges:
    def __init__(self, ranges: Sequence[Sequence]) -> None:
        self.by_measure = {measure_of(one.code, one.unit): one for one in map(Range._make, ranges)}

    def of(self, measure: Measure) -> Range | None:
        return self.by_measure.get(measure) or self.by_measure.get((measure[0], ""))


def read_ranges(path: Path) -> list[Range]:
    """Read ranges from `code`, `low`, `high` and perhaps `unit`. An empty limit leaves that side open."""
    table = read_table(path, limits=RANGE_LIMITS)
    cells = _cells(table)
    limits = numbers.split_bounds(cells["low"] + cells["high"])[0]
    try:
        lows, highs = np.split(numbers.as_floats(limits, settle_decimal_mark({"": limits}, table)), 2)
    except Ambiguous:
        raise InputError(
            "The limits could have a decimal point or a decimal comma. Write one of them like 1.5 or 1,5."
        ) from None
    ranges: dict[Measure, Range] = {}
    for row, line in enumerate(map(str, table.lines)):
        code, unit, low, high = cells["code"][row], cells["unit"][row], lows[row], highs[row]
        if not code or (cells["low"][row] and np.isnan(low)) or (cells["high"][row] and np.isnan(high)):
            raise InputError("Line %(line)s needs a code, and limits that are numbers or empty.", line=line)
        if low > high:
            raise InputError("On line %(line)s the low limit is above the high one.", line=line)
        if (measure := measure_of(code, unit)) in ranges:
            raise InputError("Line %(line)s repeats a code and unit. Keep one range for each.", line=line)
        ranges[measure] = Range(code, unit, *(None if np.isnan(limit) else float(limit) for limit in (low, high)))
    return list(ranges.values())


def _cells(table: Table) -> dict[str, list[str]]:
    """The cells of each role."""
    columns = _ROLES.propose(table.frame)
    if any(role not in columns for role in _ROLES.required):
        raise InputError("A file of ranges needs the columns “code”, “low” and “high”, and may have “unit”.")
    cells = {role: without_markers(table.frame[name], are_codes=role == "code") for role, name in columns.items()}
    return {"unit": [""] * len(table.frame)} | cells
