"""The simulated tables in the other forms that exports have."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyreadstat
from pyarrow import csv

Writer = Callable[..., list[Path]]
"""Takes a folder and the tables of a delivery."""

PATIENT_COLUMNS = ["sex", "date_of_birth", "vital_status", "date_of_last_contact", "date_of_death"]
OMOP_SEXES = {"M": "8507", "F": "8532"}
NO_CONCEPT = "0"


def write_tables(folder: Path, tables: dict[str, pd.DataFrame]) -> list[Path]:
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{name}.csv" for name in tables]
    for path, table in zip(paths, tables.values(), strict=True):
        csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), path)
    return paths


def statistics_file(suffix: str, folder: Path, records: pd.DataFrame) -> list[Path]:
    getattr(pyreadstat, f"write_{suffix}")(records.astype(str), path := folder / f"records.{suffix}")
    return [path]


def patients_and_tumours(folder: Path, records: pd.DataFrame) -> list[Path]:
    patients = records[["patient_id", *PATIENT_COLUMNS]].drop_duplicates("patient_id")
    return write_tables(folder, {"patients": patients, "tumours": records.drop(columns=PATIENT_COLUMNS)})


def column_for_each_code(folder: Path, values: pd.DataFrame) -> list[Path]:
    coded = values.assign(code=values["code"] + " (" + values["unit"] + ")")
    keys = ["patient_id", "time", "code"]
    return write_tables(folder, {"wide": coded.drop_duplicates(keys).set_index(keys)["value"].unstack().reset_index()})


def _clinical(table: str, prefix: str, date: str, codes: pd.Series, **columns: pd.Series) -> dict[str, pd.DataFrame]:
    """One of OMOP's clinical tables, with codes that are mapped to no concept."""
    columns |= {date: columns.pop("time"), f"{prefix}_source_value": codes}
    frame = pd.DataFrame(columns).assign(**{f"{table}_id": range(len(codes)), f"{prefix}_concept_id": NO_CONCEPT})
    return {table: frame}


def omop_measurements(folder: Path, values: pd.DataFrame) -> list[Path]:
    people = values.drop_duplicates("patient_id")
    person = {
        "person_id": people["patient_id"],
        "gender_concept_id": people["sex"].map(OMOP_SEXES),
        "year_of_birth": people["time"].str[:4].astype(int) - people["age"].astype(int),
    }
    measurement = _clinical(
        "measurement",
        "measurement",
        "measurement_datetime",
        values["code"],
        person_id=values["patient_id"],
        time=values["time"],
        value_as_number=pd.to_numeric(values["value"], errors="coerce"),
        unit_source_value=values["unit"],
    )
    return write_tables(folder / "omop", measurement | {"person": pd.DataFrame(person)})


def omop_visits(folder: Path, entries: pd.DataFrame) -> list[Path]:
    tables: dict[str, pd.DataFrame] = {}
    for entry_type, *names in [
        ("diagnosis", "condition_occurrence", "condition", "condition_start_date"),
        ("medication", "drug_exposure", "drug", "drug_exposure_start_date"),
    ]:
        own = entries[entries["type"] == entry_type]
        tables |= _clinical(
            *names, own["code"], person_id=own["patient"], time=own["date"], visit_occurrence_id=own["visit"]
        )
    return write_tables(folder / "omop", tables)


def omop_care_events(folder: Path, patients: pd.DataFrame, events: pd.DataFrame) -> list[Path]:
    conditions = _clinical(
        "condition_occurrence",
        "condition",
        "condition_start_date",
        pd.Series("C50.9", patients.index),
        person_id=patients["patient_id"],
        time=patients["diagnosis_date"],
    )
    procedures = _clinical(
        "procedure_occurrence",
        "procedure",
        "procedure_date",
        events["event"],
        person_id=events["patient_id"],
        time=events["date"],
    )
    return write_tables(folder / "omop", conditions | procedures)


OF_TUMOURS: dict[str, Writer] = {
    "SPSS": partial(statistics_file, "sav"),
    "Stata": partial(statistics_file, "dta"),
    "patients and tumours": patients_and_tumours,
}
OF_OBSERVATIONS: dict[str, Writer] = {"OMOP": omop_measurements, "a column for each code": column_for_each_code}
OF_VISITS: dict[str, Writer] = {"OMOP": omop_visits}
OF_CARE_EVENTS: dict[str, Writer] = {"OMOP": omop_care_events}
