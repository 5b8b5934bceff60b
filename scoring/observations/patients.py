"""A file with a row for each patient, such as MIMIC's patients or i2b2's patient_dimension."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from scoring.messages import Message
from scoring.observations.columns import BY_HEADERS
from scoring.reading import Table
from scoring.values import cells, headers
from scoring.values.births import OLDEST, births_from_anchors, dates_in, years_between
from scoring.values.headers import Headers
from scoring.values.roles import Columns, Roles

_HEADERS = {
    "anchor_year": Headers("anchoryear"),
    "birth": headers.BIRTH,
    **{role: BY_HEADERS.headers[role] for role in ("age", "sex", "race", "patient")},
}
_ROLES = Roles(
    dict.fromkeys(_HEADERS, ""),
    required=(),
    advice="",
    headers=_HEADERS,
    barred={"age": headers.NEVER_AN_AGE, "birth": headers.NEVER_A_BIRTH},
)


def with_patients(files: Mapping[str, Table]) -> dict[str, Table]:
    """The long tables of values, each with the age, sex and race that a table of patients among the files gives."""
    proposed = {file: BY_HEADERS.propose(table.frame) for file, table in files.items() if len(files) > 1}
    of_values = {file: roles for file, roles in proposed.items() if {"patient", "code", "value"} <= roles.keys()}
    others = [file for file in files if file not in of_values]
    if not of_values or len(others) != 1 or "value" in proposed[others[0]]:
        return dict(files)
    patients = files[others[0]]
    about = _ROLES.propose(patients.frame)
    if "patient" not in about or len(about) < 2 or not patients.frame[about["patient"]].is_unique:
        return dict(files)
    name = PurePath(others[0]).name
    return {file: _described(files[file], roles, patients, about, name) for file, roles in of_values.items()}


def _described(table: Table, columns: Columns, patients: Table, about: Columns, file: str) -> Table:
    """The table with a column for each trait that it lacks. `about` has the patients' columns."""
    ids, known = cells.ids(table.frame[columns["patient"]]), cells.ids(patients.frame[about["patient"]])

    def of_rows(column: pd.Series) -> pd.Categorical:
        return cells.looked_up(ids, {id_: text for id_, text in zip(known, column, strict=True) if id_})

    traits = {role: of_rows(patients.frame[about[role]]) for role in ("age", "sex", "race") if role in about}
    if "time" in columns and (births := _births(patients.frame, about)) is not None:
        born = dates_in(pd.Series(of_rows(births)), about.get("birth", ""), patients)
        ages = years_between(born, dates_in(table.frame[columns["time"]], columns["time"], table))
        if not np.isnan(ages).all():
            traits["age"] = cells.as_text(np.where(ages <= OLDEST, ages, np.nan), "{:.0f}".format)
    added = {role: column for role, column in traits.items() if role not in columns}
    table.report.remarks.append(
        Message(
            "Taken from %(file)s: %(roles)s. Rows whose patient it lacks: %(count)s.",
            file=file,
            roles=list(added) or "–",
            count=int((~ids.isin(known)).sum()),
        )
    )
    return replace(table, frame=table.frame.assign(**added))


def _births(patients: pd.DataFrame, about: Columns) -> pd.Series | None:
    if {"anchor_year", "age"} <= about.keys():
        return births_from_anchors(patients[about["anchor_year"]], patients[about["age"]])
    return patients[about["birth"]] if "birth" in about else None
