"""The paper's indicators for each patient (Xu et al. 2019, “Study variables”)."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.care_events import cells
from scoring.care_events.cohort import YEAR, Cohort
from scoring.care_events.events import NUMBER_OF, SURGERIES
from scoring.care_events.mapping import propose_event
from scoring.hashing import hash_texts
from scoring.messages import Message, translatable
from scoring.values.dates import FURTHEST_DAY

WINDOWS = (180, 365, 540)
EARLIEST_RECURRENCE = 180
ADMINISTRATIONS = 3
"""A round of chemotherapy is “more than two”."""

_SERIES = {"chemotherapy": (45, EARLIEST_RECURRENCE), "radiation": (14, YEAR)}
"""The longest pause within a series of administrations, and the day before which a first series is primary treatment.

Cycles are three or four weeks apart, and may be delayed. Adjuvant radiation is daily, and waits for the chemotherapy.
"""
_LONGEST_WAIT_FOR_SURGERY = 90
"""The days between a neoadjuvant chemotherapy and surgery. Three to eight weeks are usual."""
_SPAN = 8 * FURTHEST_DAY


class Indicator(NamedTuple):
    event: str
    """The event that it rests on, if any."""
    wording: str
    window: int = 0
    is_count: bool = False
    """Whether the indicator is a number. Any other is the day on which it was met, or NaN."""
    opposite: str = ""
    """The wording of its negation, where “without” would read badly."""

    def condition(self, above: float = 0, *, opposite: bool = False) -> Message:
        return Message(self.opposite if opposite else self.wording, window=str(self.window), number=str(int(above)))


_LATE = {
    "chemotherapy": translatable("a new round of chemotherapy from day %(window)s on"),
    "radiation": translatable("radiation from day %(window)s on"),
    "mastectomy": translatable("a mastectomy from day %(window)s on"),
    "surgery": translatable("other surgery from day %(window)s on"),
    "biopsy": translatable("a biopsy from day %(window)s on"),
    "imaging": translatable("imaging from day %(window)s on"),
    "metastasis": translatable("a new secondary malignancy from day %(window)s on"),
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
LEARNED_FROM = [name for name in INDICATORS if name != "mastectomy_0"]
"""`mastectomy_0` takes in the primary treatment's own surgery, so the published tree uses it only on request."""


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
        patient, day = _days_beyond_primary_treatment(cohort, event)
        counted = event == "chemotherapy" and cohort.settings.rows == "administration"
        begun = np.full(len(day), np.inf)
        if counted or event == "radiation":
            patient, day = distinct_days(patient, day)
            begun = _start_of_primary_series(cohort, patient, day, *_SERIES[event])
        for window in WINDOWS:
            late = (day >= window) & (begun >= window)
            first = columns[f"{event}_{window}"] = cohort.earliest(patient[late], day[late])
            if counted:
                first[np.bincount(patient[late], minlength=len(cohort)) < ADMINISTRATIONS] = np.nan
    return columns


def _days_beyond_primary_treatment(cohort: Cohort, event: str) -> tuple[np.ndarray, np.ndarray]:
    if event == "metastasis":
        return _new_metastases(cohort)
    patient, day = cohort.days_of(event)
    if event not in SURGERIES:
        return patient, day
    completes = day < _primary_surgery(cohort)[patient] + EARLIEST_RECURRENCE
    return patient[~completes], day[~completes]


def _primary_surgery(cohort: Cohort) -> np.ndarray:
    """Each patient's day of primary surgery: the first if it is early or ends a neoadjuvant therapy, and else 0."""
    first = cohort.first_surgery - cohort.anchor
    patient, day = cohort.days_of("chemotherapy")
    began = cohort.earliest(patient, day)
    leads_up = (day < first[patient]) & (day >= first[patient] - _LONGEST_WAIT_FOR_SURGERY)
    is_primary = np.where(
        cohort.anchors[1] == "primary_treatment",
        began <= 0,
        (first < EARLIEST_RECURRENCE) | ~np.isnan(cohort.earliest(patient[leads_up], day[leads_up])),
    )
    return np.where(is_primary & (first < YEAR), first, 0)


def _new_metastases(cohort: Cohort) -> tuple[np.ndarray, np.ndarray]:
    """Each code's first day for each patient, since the primary tumour's positive nodes are coded again for years."""
    coded = cohort.events[cohort.events["event"] == NUMBER_OF["metastasis"]]
    first = coded.sort_values("time").drop_duplicates(["patient", "code"])
    patient = first["patient"].to_numpy()
    return patient, first["time"].to_numpy() - cohort.anchor[patient]


def _start_of_primary_series(
    cohort: Cohort, patient: np.ndarray, day: np.ndarray, longest_pause: int, before: int
) -> np.ndarray:
    """For `distinct_days` in a patient's first series, if that is primary treatment, its first day. Else infinity."""
    resumes = (np.diff(patient, prepend=-1) == 0) & (np.diff(day, prepend=0) > longest_pause)
    start = cohort.earliest(patient, day)[patient]
    later = day >= cohort.earliest(patient[resumes], day[resumes])[patient]
    return np.where(later | (start >= before), np.inf, start)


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
    stated = cells.each(
        cohort.written("surgery"), lambda kinds: [propose_event(each) == "mastectomy" for each in kinds]
    )
    return {
        "mastectomy_0": cohort.earliest(patient[day > 0], day[day > 0]),
        "primary_mastectomy": np.maximum(stated, cohort.earliest(patient, day) < EARLIEST_RECURRENCE),
    }
