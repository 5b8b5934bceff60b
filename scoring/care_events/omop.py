"""OMOP's tables as one of patients and one of events."""

from dataclasses import replace

import numpy as np
import pandas as pd

from scoring.care_events.events import SURGERIES
from scoring.care_events.mapping import is_breast_surgery, propose_event
from scoring.care_events.settings import EVENTS_TABLE, PATIENTS_TABLE
from scoring.messages import InputError, Message
from scoring.omop import Cdm
from scoring.omop.tables import DEATH, PERSON
from scoring.reading import Known, Report, Table
from scoring.values import cells

TABLES = ("procedure_occurrence", "drug_exposure", "condition_occurrence", DEATH)
_PRIMARY_SIGNS = ("diagnosis", *SURGERIES)


def care_tables(cdm: Cdm) -> dict[str, Table]:
    """The patients are those with a diagnosis of breast cancer, or where no row gives one, with breast surgery."""
    entries = cdm.entries(TABLES)
    rows = entries.frame
    code = _labels(rows)
    event = np.array([propose_event(label) for label in code.categories])[code.codes]
    everyone = _persons(cdm, rows)
    is_diagnosis = event == "diagnosis"
    marks_a_patient = is_diagnosis if is_diagnosis.any() else _are_breast_surgery(code)
    patients = everyone[everyone["patient"].isin(rows["patient"][marks_a_patient])]
    if patients.empty:
        raise InputError(
            "Nobody in these tables of OMOP has a diagnosis of breast cancer or breast surgery. Add "
            "condition_occurrence and concept, or give the cohort as a table of patients and one of events."
        )
    kept = ~rows["patient"].isin(everyone["patient"].drop(patients.index)).to_numpy()

    report = entries.report
    report.kept = int(kept.sum())
    report.remarks.append(Message("An event’s code is its source value, followed by its concept’s name."))
    if not kept.all():
        others = Message(
            "Rows of persons without breast cancer, which are left out: %(count)s.", count=int((~kept).sum())
        )
        report.left_out.append((int((~kept).sum()), others))
    patients_report = Report(report.format, report.details, kept=len(patients))
    if without := len(everyone) - len(patients):
        others = Message("Persons without a diagnosis of breast cancer, who are left out: %(count)s.", count=without)
        patients_report.left_out.append((without, others))
    if not is_diagnosis.any():
        patients_report.remarks.append(
            Message("No row gives a diagnosis of breast cancer, so breast surgery stands in for it.")
        )

    if "age" in rows:
        patients = patients.assign(age=patients["patient"].map(_first_ages(rows, np.isin(event, _PRIMARY_SIGNS))))
    if DEATH in cdm.tables:
        deaths = cdm.deaths
        deaths = deaths[["patient", "death"]].assign(cause=(deaths["cause"] + " " + deaths["cause_name"]).str.strip())
        patients = patients.merge(deaths, how="left")
    patients = patients.astype("str").fillna("")
    events = rows.filter(["patient", "time"]).assign(code=code)
    # A single table keeps its own columns, one of which may hold the time.
    events = events if "time" in events else rows.assign(code=code)
    return {
        f"OMOP {PATIENTS_TABLE}": _table(entries, patients, np.arange(len(patients)) + 2, patients_report),
        f"OMOP {EVENTS_TABLE}": _table(entries, events[kept], entries.lines[kept], report),
    }


def _labels(rows: pd.DataFrame) -> pd.Categorical:
    """Each row's source value and name, as in “C79.5 Secondary malignant neoplasm of bone”."""
    groups = rows.groupby(["source_code", "name", "code"], observed=True, sort=False)
    labels = [
        " ".join(dict.fromkeys(filter(None, (source, name)))) or (concept and f"concept {concept}")
        for source, name, concept in rows.loc[groups.head(1).index, ["source_code", "name", "code"]].to_numpy()
    ]
    return cells.categories(groups.ngroup().to_numpy(), labels)


def _are_breast_surgery(code: pd.Categorical) -> np.ndarray:
    return np.array(list(map(is_breast_surgery, code.categories)), bool)[code.codes]


def _persons(cdm: Cdm, rows: pd.DataFrame) -> pd.DataFrame:
    if PERSON in cdm.tables:
        return cdm.persons[["patient", "sex"]]
    return rows[["patient"]].drop_duplicates().astype("str").query("patient != ''")


def _first_ages(rows: pd.DataFrame, is_primary: np.ndarray) -> pd.Series:
    """By patient, the age at the diagnosis or the first breast surgery."""
    own = rows[is_primary]
    ages = pd.to_numeric(own["age"].astype("str"), errors="coerce").groupby(own["patient"].astype("str")).min()
    return ages.dropna().astype(int).astype("str")


def _table(entries: Table, frame: pd.DataFrame, lines: np.ndarray, report: Report) -> Table:
    roles = {"id": "patient", **{name: name for name in ("time", "code", "age", "sex", "death", "cause")}}
    known = Known(roles={role: name for role, name in roles.items() if name in frame})
    return replace(entries, frame=frame.reset_index(drop=True), lines=lines, report=report, known=known)
