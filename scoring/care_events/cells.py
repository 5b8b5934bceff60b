"""How the cells of the two tables are read. They are stored as written, and read again at each use."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.care_events import causes, first_reading
from scoring.oncology.tnm import STAGE_GROUPS, stage_group
from scoring.values import cells, codes, dates, numbers
from scoring.values.distinct import distinct_values
from scoring.values.missing import trimmed, without_markers

UNKNOWN = -1

_OUTCOMES = {
    **dict.fromkeys(["1", "yes", "y", "true", "t", "ja", "j", "wahr", "recurrence", "recurred"], 1),
    **dict.fromkeys(["0", "no", "n", "false", "f", "nein", "falsch", "no recurrence", "no_recurrence"], 0),
}


def text(column: pd.Series) -> pd.Categorical:
    """The cells as an expert sees them. Fingerprints rest on this, so what counts as missing here never changes."""
    positions, values = distinct_values(column)
    return cells.categories(positions, trimmed(values, first_reading.MISSING))


def each(column: pd.Series, read: cells.Reader) -> np.ndarray:
    """The number that `read` makes of each cell, in 32 bits, as there may be 100 million."""
    return cells.read_each(column, lambda values: np.asarray(read(values), np.float32))


def days(values: Sequence[str], read: Callable[[Sequence[str]], np.ndarray] = numbers.whole_numbers) -> np.ndarray:
    """Each count of whole days, or NaN."""
    found = read(values)
    return np.where(np.abs(found) <= dates.FURTHEST_DAY, np.floor(found), np.nan)


def iso_dates(days_since_1970: np.ndarray) -> pd.Categorical:
    return cells.as_text(days_since_1970, lambda day: str(np.datetime64(int(day), "D")))


def stages(values: Sequence[str]) -> list[float]:
    """Each stage group as a number from 0 to 4, or NaN."""
    groups = (stage_group(value.lower()) for value in values)
    return [STAGE_GROUPS.index(group) if group else np.nan for group in groups]


def outcomes(values: Sequence[str]) -> list[float]:
    """1 for a recurrence and 0 for none, also as cBioPortal writes them: “1:Recurred/Progressed”."""
    return [_OUTCOMES.get(codes.plain_code(value.partition(":")[0]).casefold(), np.nan) for value in values]


class Reading(NamedTuple):
    """The steps that decide which events a timeline has, and on which days."""

    ids: Callable[[Sequence[str]], list[str]]
    holds_dates: Callable[[Sequence[str], str], bool]
    calendar_days: Callable[[Sequence[str], str], np.ndarray]
    days: Callable[[Sequence[str]], np.ndarray]
    is_cancer: Callable[[str], bool | None]


READINGS = {
    1: Reading(
        first_reading.ids,
        lambda values, header: first_reading.holds_dates(values),
        first_reading.calendar_days,
        lambda values: days(values, first_reading.whole_numbers),
        first_reading.is_cancer,
    ),
    2: Reading(
        lambda values: codes.plain_ids(without_markers(values)),
        lambda values, header: dates.holds_dates(trimmed(values), header),
        dates.calendar_days,
        days,
        causes.is_cancer,
    ),
}
"""The reading for each version of an extract's settings."""
