"""The paper's indicators for each patient (Xu et al. 2019, “Study variables”)."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.care_events import cells
from scoring.care_events.cohort import Cohort
from scoring.hashing import hash_texts
from scoring.messages import Message, translatable
from scoring.values.dates import FURTHEST_DAY

WINDOWS = (180, 365, 540)
EARLIEST_RECURRENCE = 180
ADMINISTRATIONS = 3
"""A round of chemotherapy is “more than two”."""

_SPAN = 8 * FURTHEST_DAY


class Indicator(NamedTuple):
    event: str
    """The event that it rests on, if any."""
    wording: str
    window: int = 0
    is_count: bool = False
    """It holds a number. Any other holds the day on which it was met, or NaN."""
    opposite: str = ""
    """Where “without” would read badly."""

    def condition(self, above: float = 0, *, opposite: bool = False) -> Message:
        return Message(self.opposite if opposite else self.wording, window=str(self.window), number=str(int(above)))


_LATE = {
    "chemotherapy": translatable("a new round of chemotherapy from day %(window)s on"),
    "radiation": translatable("radiation from day %(window)s on"),
    "mastectomy": translatable("a mastectomy from day %(window)s on"),
    "surgery": translatable("other surgery from day %(window)s on"),
    "biopsy": translatable("a biopsy from day %(window)s on"),
    "imaging": translatable("imaging from day %(window)s on"),
}
_CLUSTER = translatable("a second cluster of oncologist visits, after a gap of over %(window)s days")
_VISITS = translatable("more than %(number)s visits in a second cluster, after a gap of over %(window)s days")
_FEW_VISITS = translatable("at most %(number)s visits in a second cluster, after a gap of over %(window)s days")

INDICATORS = {
    **{f"{event}_{days}": Indicator(event, wording, days) for event, wording in _LATE.items() for days in WINDOWS},
    **{f"cluster_{days}": Indicator("oncologist_visit", _CLUSTER, days) for days in WINDOWS},
    **{f"visits_{days}": Indicator("oncologist_visit", _VISITS, days, True, _FEW_VISITS) for days in WINDOWS},
    "mastectomy_0": Indicator("mastectomy", translatable("a mastectomy after the primary treatment")),
    "death_cancer": Indicator("death_cancer", translatable("death from cancer")),
    "primary_mastectomy": Indicator("", translatable("a mastectomy as the primary surgery"), is_count=True),
    "age": Indicator(
        "",
        translatable("an age over %(number)s"),
        is_count=True,
        opposite=translatable("an age up to %(number)s, or unknown"),
    ),
    "stage": Indicator(
        "",
        translatable("a stage above %(number)s"),
        is_count=True,
        opposite=translatable("a stage up to %(number)s, or unknown"),
    ),
}


def indicator_table(cohort: Cohort) -> pd.DataFrame:
    """What detectors take: the `INDICATORS`, and beside them `key`, `known`, `follow_up` and `excluded`."""
    columns = {
        **_late_events(cohort),
        **_second_clusters(cohort),
        **_mastectomies(cohort),
        "death_cancer": cohort.earliest(*cohort.days_of("death_cancer")),
        "age": np.floor(cohort.age),
        "stage": cohort.stage,
        "key": hash_texts(pd.Series(cohort.ids)),
        "known": cohort.known.astype(np.int8),
        "follow_up": cohort.follow_up,
        "excluded": cohort.excluded,
    }
    return pd.DataFrame(columns, copy=False)


def feature(data: pd.DataFrame, name: str) -> np.ndarray:
    """All that a tree sees of an indicator. An unknown number lies below every threshold."""
    values = data[name].to_numpy()
    return np.nan_to_num(values, nan=-1) if INDICATORS[name].is_count else (~np.isnan(values)).astype(np.float32)


def onset(data: pd.DataFrame, name: str) -> np.ndarray:
    """The day on which an indicator was met. NaN for one that is not about an event."""
    indicator = INDICATORS[name]
    if not indicator.event:
        return np.full(len(data), np.nan, np.float32)
    return data[f"cluster_{indicator.window}" if indicator.is_count else name].to_numpy()


def distinct_days(patient: np.ndarray, day: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By patient and day, each pair once: several drugs on one day are one administration."""
    keys = np.sort(patient.astype(np.int64) * _SPAN + (day.astype(np.int64) + _SPAN // 2))
    patient, shifted = np.divmod(keys[np.diff(keys, prepend=-1) > 0], _SPAN)
    return patient, shifted - _SPAN // 2


def _late_events(cohort: Cohort) -> dict[str, np.ndarray]:
    columns = {}
    for event in _LATE:
        patient, day = cohort.days_of(event)
        counted = event == "chemotherapy" and cohort.settings.rows == "administration"
        if counted:
            patient, day = distinct_days(patient, day)
        for window in WINDOWS:
            late = day >= window
            first = columns[f"{event}_{window}"] = cohort.earliest(patient[late], day[late])
            if counted:
                first[np.bincount(patient[late], minlength=len(cohort)) < ADMINISTRATIONS] = np.nan
    return columns


def _second_clusters(cohort: Cohort) -> dict[str, np.ndarray]:
    """The second cluster begins with the first visit after the anchor that ends a long gap, and lasts to the next."""
    patient, day = distinct_days(*cohort.days_of("oncologist_visit"))
    gap = np.where(np.diff(patient, prepend=-1) == 0, np.diff(day, prepend=0), 0)
    columns = {}
    for window in WINDOWS:
        breaks = (gap > window) & (day > 0)
        start = cohort.earliest(patient[breaks], day[breaks])
        later = breaks & (day > start[patient])
        inside = (day >= start[patient]) & ~(day >= cohort.earliest(patient[later], day[later])[patient])
        columns[f"cluster_{window}"] = start
        columns[f"visits_{window}"] = np.bincount(patient[inside], minlength=len(cohort)).astype(np.float32)
    return columns


def _mastectomies(cohort: Cohort) -> dict[str, np.ndarray]:
    patient, day = cohort.days_of("mastectomy")
    stated = cells.each(cohort.written("surgery"), lambda kinds: [bool(re.search("(?i)maste", each)) for each in kinds])
    return {
        "mastectomy_0": cohort.earliest(patient[day > 0], day[day > 0]),
        "primary_mastectomy": np.maximum(stated, cohort.earliest(patient, day) < EARLIEST_RECURRENCE),
    }
