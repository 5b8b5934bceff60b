"""Ages in whole years, from dates that may be known only to the month or the year."""

import numpy as np
import pandas as pd

from scoring.records.settings import RecordSettings
from scoring.values import dates, numbers
from scoring.values.cells import read_each
from scoring.values.conventions import settle_day_order
from scoring.values.distinct import distinct_values
from scoring.values.missing import trimmed

_ISO_LENGTH = len("2024-12-31")


def derived_ages(frame: pd.DataFrame, settings: RecordSettings) -> dict[str, np.ndarray]:
    """Each derived age by its name, with NaN where a date is missing."""
    ages, vague = {}, np.zeros(len(frame), bool)
    for age in settings.derived_ages:
        (born, vague_birth), (at, vague_event) = (_date_numbers(frame[name], settings) for name in (age.born, age.at))
        ages[age.name] = (at - born) // 10_000
        vague |= vague_birth | vague_event
    diagnosis, death = (settings.meanings.get(name, "") for name in ("age_at_diagnosis", "age_at_death"))
    if diagnosis and death and vague.any():
        first, last = (
            ages[name] if name in ages else read_each(frame[name], numbers.ages) for name in (diagnosis, death)
        )
        # Taking the middle of a year may cost one year, and would invent a death before the diagnosis.
        invented = vague & (last == first - 1)
        if death in ages:
            last[invented] += 1
        else:
            first[invented] -= 1
    return ages


def _date_numbers(cells: pd.Series, settings: RecordSettings) -> tuple[np.ndarray, np.ndarray]:
    """Each date as YYYYMMDD, and whether a part of it is not known."""
    codes, written = distinct_values(cells)
    values = trimmed(written, settings.missing_markers)
    days = dates.iso_dates(values, settle_day_order({str(cells.name): values}, settings.day_order))
    partial = np.array([0 < len(day) < _ISO_LENGTH for day in days])
    return np.array(list(map(dates.as_number, days)))[codes], partial[codes]
