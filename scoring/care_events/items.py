"""Patients as items: all that an expert sees of each, and its fingerprint."""

from typing import TypedDict

import numpy as np
import pandas as pd

from scoring.care_events import cells
from scoring.care_events.cohort import Cohort
from scoring.care_events.events import EVENTS
from scoring.care_events.settings import PATIENTS_TABLE
from scoring.hashing import hash_texts, rehash
from scoring.values.cells import as_text
from scoring.values.fingerprints import fingerprints

_HASHED_AT_ONCE = 2_000_000


class Timeline(TypedDict):
    """The events by day, as parallel lists."""

    days: list[int]
    events: list[str]
    codes: list[str]


def facts(cohort: Cohort) -> pd.DataFrame:
    """The text beside each timeline. The known outcome is not among it."""
    roles = cohort.settings.columns[PATIENTS_TABLE]
    return pd.DataFrame(
        {
            "id": cohort.written("id").array,
            **{role: cells.text(cohort.written(role)) for role in ("age", "sex", "stage", "surgery") if role in roles},
            "anchor": cohort.anchors[1],
            **({"anchor_date": cells.iso_dates(cohort.anchor)} if cohort.dated else {}),
            "follow_up": as_text(cohort.follow_up, lambda days: str(int(days))),
        }
    )


def timelines(cohort: Cohort, rows: np.ndarray) -> list[Timeline]:
    wanted = np.zeros(len(cohort), bool)
    wanted[rows] = True
    events = cohort.events[wanted[cohort.events["patient"]]].sort_values(["patient", "time", "event", "code"])
    patient = events["patient"].to_numpy()
    days = (events["time"].to_numpy() - cohort.anchor[patient]).astype(int).tolist()
    names, codes = np.array(list(EVENTS), object)[events["event"]].tolist(), events["code"].tolist()
    spans = map(slice, np.searchsorted(patient, rows), np.searchsorted(patient, rows, "right"))
    return [Timeline(days=days[span], events=names[span], codes=codes[span]) for span in spans]


def patient_fingerprints(cohort: Cohort, shown: pd.DataFrame) -> np.ndarray:
    """A 64-bit hash of each patient's `facts` and the timeline, whatever the order of the events.

    It also holds whether a recurrence is recorded, since recording one is how a finding is corrected.
    """
    total = fingerprints(shown, list(shown)) + (cohort.known == 1)
    names = hash_texts(list(EVENTS))
    for start in range(0, len(cohort.events), _HASHED_AT_ONCE):
        part = cohort.events.iloc[start : start + _HASHED_AT_ONCE]
        patient = part["patient"].to_numpy()
        day = (part["time"].to_numpy() - cohort.anchor[patient]).astype(np.int64).view(np.uint64)
        np.add.at(total, patient, rehash(fingerprints(part, ["code"]) + names[part["event"]] + day))
    return total
