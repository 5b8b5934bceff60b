"""Each value beside the patient's values before and after it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from scoring.observations.measures import in_time_order, numbers_in, patient_numbers

NONE = -1


@dataclass(frozen=True)
class Runs:
    """One measure's series. A value that is carried forward is one reading, however often it is written."""

    values: np.ndarray
    patients: np.ndarray
    lengths: np.ndarray
    bounds: np.ndarray
    ages: np.ndarray
    run_of: np.ndarray
    """Each row's run."""

    @classmethod
    def of(cls, observations: pd.DataFrame) -> Self:
        values = numbers_in(observations, "value")
        patients = patient_numbers(observations)
        bounds = numbers_in(observations, "bound", 0)
        order = in_time_order(patients, numbers_in(observations, "time"), values + bounds * 1e-9)
        values, patients, bounds = (column[order] for column in (values, patients, bounds))
        starts = np.append(True, (np.diff(patients) != 0) | (np.diff(values) != 0) | (np.diff(bounds) != 0))
        run_of = np.empty(len(observations), np.intp)
        run_of[order] = np.cumsum(starts) - 1
        ages = numbers_in(observations, "age")[order[starts]]
        return cls(values[starts], patients[starts], np.bincount(run_of), bounds[starts], ages, run_of)

    def neighbours(self, trusted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each run two trusted ones of its patient, or `NONE`: one on each side, or at an end the nearest two."""
        positions = np.arange(len(trusted))
        before = np.append(NONE, np.maximum.accumulate(np.where(trusted, positions, NONE))[:-1])
        end = len(positions)
        after = np.append(np.minimum.accumulate(np.where(trusted, positions, end)[::-1])[-2::-1], end)
        before = self._of_same_patient(before)
        after = self._of_same_patient(np.where(after < end, after, NONE))
        first = np.where(before != NONE, before, after)
        further = np.where(before != NONE, before[first], after[first])
        return first, np.where((before != NONE) & (after != NONE), after, np.where(first != NONE, further, NONE))

    def _of_same_patient(self, others: np.ndarray) -> np.ndarray:
        return np.where(self.patients[others] == self.patients, others, NONE)
