"""Merges the events of each tumour into the record of the primary tumour, without joining what contradicts.

Each group of fields comes whole from one event. As a rule that is the diagnosis, else the latest operation, else the
latest pathology report. Nothing comes from a recurrence, or from an event on or after the first.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from scoring.reading import obds_fields as fields
from scoring.reading.obds_events import DIAGNOSED_RECURRENCE, DIAGNOSIS, OPERATION, PATHOLOGY, RECURRENCE
from scoring.reading.obds_fields import Group

FIRST_TREATMENT_DAYS = 365
"""An event that is later than this after the diagnosis counts only where no earlier one has its fields."""
STAGING_DAYS = 122
"""TNM counts the metastases that are found within four months of the diagnosis."""

_SOURCES = {DIAGNOSIS: 3, OPERATION: 2, PATHOLOGY: 1}
_WITHOUT_MICROSCOPY = ("1", "2", "4")
_HISTOLOGY_OF_THE_PRIMARY = "7"
_BEHAVIOURS = {"3": 4, "2": 3, "1": 2, "0": 1}
"""The most malignant morphology leads. One of a metastasis, /6 or /9, comes last."""
_UNSPECIFIC = ("8000", "8010")
_NO_ROW = -1

Columns = dict[str, pd.Series]


class Tumours(NamedTuple):
    frame: pd.DataFrame
    first_rows: np.ndarray
    """Each tumour's first row among the events."""
    confirmed_later: np.ndarray
    """Whether a later histology has taken the place of a clinical basis of diagnosis."""


def merged(events: pd.DataFrame) -> Tumours:
    patient_ids, tumour_ids = _ids(events)
    course = _Course(events, patient_ids, tumour_ids)
    columns = course.taken(fields.PATIENT, course.best_of_patient(fields.PATIENT))
    histology = _histology(course)
    basis, confirmed_later = _basis(course)
    staged = course.best_of_primary(fields.PATHOLOGICAL_TNM, *_tnm_preferences(course, "p"))
    is_staging = course.date == course.of_tumour(course.date, staged, np.nan)
    special = [
        (fields.ICD10, course.taken(fields.ICD10, _icd10_rows(course, histology["Morphologie_Code"]))),
        (fields.DIAGNOSIS_DATE, course.taken(fields.DIAGNOSIS_DATE, course.diagnosis_date_rows)),
        (fields.ASSIGNED_MORPHOLOGY, {}),
        (fields.BASIS, basis),
        (fields.HISTOLOGY, histology),
        (fields.NODES, course.taken(fields.NODES, course.best_of_primary(fields.NODES, is_staging))),
        (fields.PATHOLOGICAL_TNM, course.taken(fields.PATHOLOGICAL_TNM, staged)),
        (fields.METASTASES, _metastases(course)),
        (fields.DEATH_DATE, course.taken(fields.DEATH_DATE, course.best_of_patient(fields.DEATH_DATE))),
    ]
    for group in fields.GROUPS:
        own = next((taken for special_group, taken in special if special_group is group), None)
        columns |= course.taken(group, _usual_rows(course, group)) if own is None else own
    for name in ("Geburtsdatum_Genauigkeit", "Sterbedatum_Genauigkeit"):
        # Only an estimate is marked, so that the many files without one need no such column.
        columns[name] = columns[name].astype("str").replace("E", "")
    patients, tumours = (ids.iloc[course.first_rows].reset_index(drop=True) for ids in (patient_ids, tumour_ids))
    ids = {"record_id": patients + "-" + tumours, "Patient_ID": patients, "Tumor_ID": tumours}
    frame = pd.DataFrame(ids | {name: cells.astype("category") for name, cells in columns.items()})
    return Tumours(frame, course.first_rows, confirmed_later)


def _ids(events: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Each event's patient and tumour. Ids are made apart where two files can't mean the same by them."""
    patients, tumours, files, senders, born = (
        events[name].astype("str") for name in ("Patient_ID", "Tumor_ID", "file", "sender", "Geburtsdatum")
    )
    if files.nunique() > 1:
        patients, tumours = (
            ids.mask(ids.str.fullmatch(r"line\d+"), "file" + files + ids) for ids in (patients, tumours)
        )
    if senders.nunique() > 1:
        # Each hospital numbers its own patients.
        births = pd.Series(_days(born)).groupby(patients).transform("nunique")
        is_shared = (births > 1) & (senders.groupby(patients).transform("nunique") > 1)
        patients = patients.mask(is_shared, senders + "/" + patients)
    return patients, tumours


def _days(dates: pd.Series) -> np.ndarray:
    """Days since 1970, or NaN. ADT-GEKID writes an unknown day or month as 00."""
    codes, values = pd.factorize(dates)
    iso = pd.Series(values, dtype="str").str[:10].str.replace(r"(\d\d)\.(\d\d)\.(\d{4})", r"\3-\2-\1", regex=True)
    iso = iso.str.replace("-00-00", "-07-01").str.replace("-00", "-15")
    days = (pd.to_datetime(iso, format="%Y-%m-%d", errors="coerce") - pd.Timestamp(0)) / pd.Timedelta(days=1)
    return days.to_numpy(float)[codes]


class _Course:
    """Where each event stands in the course of its tumour. `rows` have an entry for each tumour."""

    def __init__(self, events: pd.DataFrame, patient_ids: pd.Series, tumour_ids: pd.Series) -> None:
        self.events = events
        self.patient = pd.factorize(patient_ids)[0]
        self.tumour = pd.factorize(self.patient * len(events) + pd.factorize(tumour_ids)[0])[0]
        self.first_rows = np.unique(self.tumour, return_index=True)[1]
        source = self.each("event", lambda event: _SOURCES.get(event, 0))
        is_diagnosed = np.isin(self.tumour, self.tumour[source == _SOURCES[DIAGNOSIS]])
        stands_in = self.each("event", lambda event: event == DIAGNOSED_RECURRENCE) & ~is_diagnosed
        self.source = np.where(stands_in, _SOURCES[DIAGNOSIS], source)
        self.is_diagnosis = self.source == _SOURCES[DIAGNOSIS]
        self.date = _days(events["date"])
        self.sent = np.nan_to_num(_days(events["sent"]), nan=-np.inf)

        is_recurrence = self.each("event", lambda event: event in (RECURRENCE, DIAGNOSED_RECURRENCE)) & ~stands_in
        recurred = pd.Series(np.where(is_recurrence, self.date, np.nan)).groupby(self.tumour).transform("min")
        self.is_primary = self.is_diagnosis | ((self.source > 0) & ~(self.date >= recurred.to_numpy()))

        self.diagnosis_date_rows = self.best(self.has(fields.DIAGNOSIS_DATE), self.is_primary)
        # An estimated month is usually July, so the diagnosis may be half a year later.
        slack = self.each("Diagnosedatum_Genauigkeit", lambda precision: 183 * (precision in ("M", "V")))
        self.diagnosed = self.of_tumour(_days(events["Diagnosedatum"]) + slack, self.diagnosis_date_rows, np.nan)
        is_late = self.date - self.diagnosed > FIRST_TREATMENT_DAYS
        self.is_timely = self.is_diagnosis | (self.is_primary & ~is_late)

    def each(self, name: str, read: Callable[[str], Any]) -> np.ndarray:
        return _each(self.events[name], read)

    def has(self, group: Group) -> np.ndarray:
        return np.any([self.each(name, bool) for name in group.fields], axis=0)

    def of_tumour(self, values: np.ndarray, rows: np.ndarray, absent: Any) -> np.ndarray:
        """For each event, the value in its tumour's row."""
        return np.where(rows == _NO_ROW, absent, values[rows])[self.tumour]

    def best(self, eligible: np.ndarray, *preferences: np.ndarray) -> np.ndarray:
        """Each tumour's eligible row that is highest in the preferences, then in its source, then the latest."""
        usual = (self.source, np.nan_to_num(self.date, nan=-np.inf), self.sent)
        return _highest(self.tumour, eligible, (*preferences, *usual))

    def best_of_primary(self, group: Group, *preferences: np.ndarray) -> np.ndarray:
        return self.best(self.is_primary & self.has(group), self.is_timely, *preferences)

    def best_of_patient(self, group: Group) -> np.ndarray:
        """The fullest and latest among all of the patient's reports, whichever tumour they are on."""
        filled = np.sum([self.each(name, bool) for name in group.fields], axis=0)
        return _highest(self.patient, filled > 0, (filled, self.sent))[self.patient[self.first_rows]]

    def taken(self, group: Group, rows: np.ndarray) -> Columns:
        return {name: _taken(self.events[name], rows) for name in group.fields}

    def listed(self, values: pd.Series, eligible: np.ndarray) -> pd.Series:
        """Each tumour's different values in order, in one cell."""
        pairs = pd.DataFrame({"tumour": self.tumour[eligible], "value": values[eligible].astype("str").array})
        pairs = pairs[pairs["value"] != ""].drop_duplicates().sort_values("value")
        cells: dict[int, str] = {}
        for tumour, value in zip(pairs["tumour"].tolist(), pairs["value"].tolist(), strict=True):
            cells[tumour] = f"{cells[tumour]}, {value}" if tumour in cells else value
        return pd.Series(cells, dtype="str").reindex(range(len(self.first_rows)), fill_value="")


def _each(cells: pd.Series, read: Callable[[str], Any]) -> np.ndarray:
    codes, values = _factorized(cells)
    return np.array(list(map(read, values)))[codes]


def _taken(cells: pd.Series, rows: np.ndarray) -> pd.Series:
    """The cells in these rows, as sorted categories."""
    codes, values = _factorized(cells)
    positions, used = pd.factorize(np.where(rows == _NO_ROW, len(values), codes[rows]))
    merged, distinct = pd.factorize(np.append(values, "")[used], sort=True)
    return pd.Series(pd.Categorical.from_codes(merged[positions], pd.Index(distinct, dtype="str"), validate=False))


def _factorized(cells: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's position among some distinct values, and those values."""
    categories = cells.array if isinstance(cells.array, pd.Categorical) else pd.Categorical(cells)
    return categories.codes, categories.categories.to_numpy(object)


def _highest(owners: np.ndarray, eligible: np.ndarray, preferences: tuple[np.ndarray, ...]) -> np.ndarray:
    """Each owner's eligible row that is highest in the preferences, or the last among equals."""
    rows = np.flatnonzero(eligible)
    highest = np.full(owners.max() + 1, _NO_ROW)
    descending = rows[np.lexsort([preference[rows] for preference in reversed(preferences)])][::-1]
    found, first = np.unique(owners[descending], return_index=True)
    highest[found] = descending[first]
    return highest


def _usual_rows(course: _Course, group: Group) -> np.ndarray:
    if group is fields.CLINICAL_TNM:
        return course.best_of_primary(group, _tnm_preferences(course, "c")[0])
    if group in fields.OF_THE_PRIMARY_TUMOUR:
        return course.best_of_primary(group)
    is_known = course.each(next(iter(group.fields)), lambda value: value != "U")
    return course.best(course.has(group), course.is_timely, is_known)


def _tnm_preferences(course: _Course, suffix: str) -> tuple[np.ndarray, np.ndarray]:
    """No recurrence's, and the T of an invasive tumour: a biopsy or a re-excision may show Tis, T0 or nothing."""
    extent = course.each(f"T_{suffix}", lambda t: 2 if t.startswith(tuple("1234")) else int(t.upper() not in ("", "X")))
    return ~course.each(f"r_Symbol_{suffix}", bool), extent


def _histology(course: _Course) -> Columns:
    """The leading morphology with its grade, and the others beside it."""
    own, assigned = (course.events[name].astype("str") for name in ("Morphologie_Code", "assigned morphology"))
    is_own = course.is_primary & (own != "").to_numpy()
    codes = own.where(is_own, assigned)
    behaviour = _each(codes, lambda code: _BEHAVIOURS.get(code[-1:], 0))
    is_specific = _each(codes, lambda code: not code.startswith(_UNSPECIFIC))
    # A late pTNM that is the only one brings its histology with it.
    staged = course.best_of_primary(fields.PATHOLOGICAL_TNM)
    counts = course.is_timely | (course.is_primary & (course.date == course.of_tumour(course.date, staged, np.nan)))
    opens_report = course.each("opens report", bool)
    leading = course.best((codes != "").to_numpy(), counts, behaviour, is_own, is_specific, course.source, opens_report)
    morphology = _taken(codes, leading)
    is_leading = np.asarray(codes.array == morphology.astype("str").array[course.tumour])
    fits = (is_leading | ~is_own) & course.is_primary & course.each("Grading", bool)
    return {
        "Morphologie_Code": morphology,
        "Weitere_Morphologien": course.listed(codes, is_own & counts & ~is_leading),
        "Grading": _taken(course.events["Grading"], course.best(fits, counts, is_leading)),
    }


def _icd10_rows(course: _Course, morphology: pd.Series) -> np.ndarray:
    """The code that fits the leading morphology: a resection may have turned the biopsy's D05.1 into C50.4."""
    is_invasive = morphology.str.endswith("3").to_numpy()[course.tumour]
    fits = is_invasive & course.each("Diagnose_ICD10_Code", lambda code: code.startswith("C"))
    return course.best(course.has(fields.ICD10), fits & course.is_primary, course.is_timely)


def _basis(course: _Course) -> tuple[Columns, np.ndarray]:
    """The surest basis of diagnosis. An operation has no such field, but its histology is one."""
    is_microscopic = course.each("Diagnosesicherung", lambda basis: basis.startswith(tuple("5678")))
    basis = _taken(course.events["Diagnosesicherung"], course.best_of_primary(fields.BASIS, is_microscopic))
    is_examined = course.is_primary & ~course.is_diagnosis & course.each("Morphologie_Code", bool)
    confirmed = basis.isin(_WITHOUT_MICROSCOPY).to_numpy() & (course.best(is_examined) != _NO_ROW)
    return {"Diagnosesicherung": basis.astype("str").mask(confirmed, _HISTOLOGY_OF_THE_PRIMARY)}, confirmed


def _metastases(course: _Course) -> Columns:
    """Those of the diagnosis, and those that a pathology report shows at the time of staging."""
    found = _days(course.events["metastasis date"])
    is_later = np.where(np.isnan(found), course.date, found) - course.diagnosed > STAGING_DAYS
    eligible = course.is_diagnosis | (course.is_primary & ~is_later)
    return {"Fernmetastasen": course.listed(course.events["Fernmetastasen"], eligible)}
