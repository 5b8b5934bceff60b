"""The tables of MIMIC-III and MIMIC-IV as they come, told apart by their columns."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath

import pandas as pd

from scoring.messages import InputError, Message
from scoring.reading import Table
from scoring.reading.options import about_file
from scoring.reading.several import joined
from scoring.values import cells
from scoring.values.births import births_from_anchors
from scoring.values.frames import stack
from scoring.visits.codes import ICD9
from scoring.visits.long_table import long_rows
from scoring.visits.losses import OBSTACLES, Losses
from scoring.visits.table import DIAGNOSIS, LAB, MEDICATION

_SHAPES = {
    "diagnoses_icd": [{"hadm_id", "icd9_code"}, {"hadm_id", "icd_code"}],
    "prescriptions": [{"hadm_id", "drug"}],
    "labevents": [{"hadm_id", "itemid", "valuenum", "flag"}],
    "admissions": [{"hadm_id", "admittime"}],
    "patients": [{"subject_id", "gender", "dob", "dod"}, {"subject_id", "gender", "anchor_age", "anchor_year"}],
    "d_icd_diagnoses": [{"icd9_code", "long_title"}, {"icd_code", "long_title"}],
    "d_labitems": [{"itemid", "label", "fluid"}],
}
_UNUSED = "unused"
_ENTRIES = {"diagnoses_icd": DIAGNOSIS, "prescriptions": MEDICATION, "labevents": LAB}
_LABELS = {"diagnoses_icd": ("d_icd_diagnoses", "long_title"), "labevents": ("d_labitems", "label")}


def mimic_name(file: str, table: Table) -> str:
    """Which of MIMIC's tables this is, or ""."""
    header = {name.strip().lower() for name in table.frame}
    # The procedures have the same columns as the diagnoses.
    if "procedure" in file.lower() or "type" in header:
        return ""
    return next((name for name, shapes in _SHAPES.items() if any(map(header.issuperset, shapes))), "")


def mimic_tables(files: Mapping[str, Table]) -> dict[str, Table]:
    """The tables that are used by MIMIC's names for them, and the others by file. Empty where none is MIMIC's."""
    found: dict[str, dict[str, Table]] = {}
    for file, table in files.items():
        if name := mimic_name(file, table):
            frame = table.frame.rename(columns=lambda header: header.strip().lower())
            found.setdefault(name, {})[file] = replace(table, frame=frame)
    used = {file for parts in found.values() for file in parts}
    unused = {f"{_UNUSED}/{file}": table for file, table in files.items() if used and file not in used}
    return {name: joined(parts) for name, parts in found.items()} | unused


def mimic_rows(tables: Mapping[str, Table], id_column: str = "") -> tuple[pd.DataFrame, list[Message]]:
    """MIMIC's entries as rows, numbered on from table to table. A drug prescribed again in an admission is one."""
    if not tables.keys() & {"diagnoses_icd", "prescriptions"}:
        raise InputError("These are tables of MIMIC, but its diagnoses_icd or prescriptions must be among them.")
    parts, notes, before = [], [Message("Tables of MIMIC used: %(tables)s.", tables=sorted(tables.keys() & _SHAPES))], 0
    if unused := sorted(PurePath(name).name for name in tables if name not in _SHAPES):
        notes.append(
            Message("Files left out, as they have the columns of none of those tables: %(files)s.", files=unused)
        )
    for name in filter(tables.__contains__, _ENTRIES):
        frame = _as_long_table(name, tables, id_column.lower())
        rows, own_notes = long_rows(replace(tables[name], frame=frame), {role: role for role in frame})
        rows = rows if name == "labevents" else rows.drop_duplicates(["patient", "visit", "code"])
        parts.append(rows.assign(number=rows["number"] + before, id=rows["id"].astype("str")))
        notes += [note if note.text in OBSTACLES else about_file(name, note) for note in own_notes]
        before += len(frame)
    return stack(parts), notes


def mimic_rows_left_out(file: str, table: Table) -> int:
    if not (tables := mimic_tables({file: table})):
        return len(table.frame)
    frames = {name: _as_long_table(name, tables, "") for name in _ENTRIES if name in tables}
    losses = (Losses(replace(tables[name], frame=own), {role: role for role in own}) for name, own in frames.items())
    return sum(int((~each.kept).sum()) for each in losses)


def _as_long_table(name: str, tables: Mapping[str, Table], id_column: str) -> pd.DataFrame:
    given = tables[name].frame
    wanted = ["subject_id", *([id_column] if id_column and name != "labevents" else [])]
    if absent := [column for column in wanted if column not in given]:
        raise InputError("The table %(table)s lacks these columns: %(columns)s.", table=name, columns=absent)
    frame = pd.DataFrame({"patient": given["subject_id"], "visit": cells.ids(given["hadm_id"])})
    frame["type"], frame["code"] = cells.blank(len(given), _ENTRIES[name]), _code(given, name)
    if id_column in wanted:
        frame["id"] = given[id_column]
    if "admissions" in tables:
        admissions = tables["admissions"].frame
        frame["time"] = _looked_up(frame["visit"], cells.ids(admissions["hadm_id"]), admissions["admittime"])
    if "patients" in tables:
        patients = tables["patients"].frame
        births = (
            patients["dob"]
            if "dob" in patients
            else births_from_anchors(patients["anchor_year"], patients["anchor_age"])
        )
        for role, values in {"sex": patients["gender"], "birth": births}.items():
            frame[role] = _looked_up(
                pd.Series(cells.ids(given["subject_id"])), cells.ids(patients["subject_id"]), values
            )
    if name == "labevents":
        numbers = given["valuenum"].astype("str")
        frame["value"] = numbers.where(numbers != "", given["value"].astype("str")) if "value" in given else numbers
    dictionary, title = _LABELS.get(name, ("", ""))
    if dictionary in tables:
        entries = tables[dictionary].frame
        frame["label"] = _looked_up(frame["code"], _code(entries, name), entries[title])
    return frame


def _code(frame: pd.DataFrame, name: str) -> pd.Categorical:
    if name != "diagnoses_icd":
        return cells.names(frame["drug" if name == "prescriptions" else "itemid"])
    code = frame["icd9_code" if "icd9_code" in frame else "icd_code"].astype("str").str.strip()
    # Some codes that begin with E or V exist in both versions, with different meanings.
    if "icd_version" in frame:
        code = code.mask((frame["icd_version"] == "9") & (code != ""), ICD9 + code)
    return cells.names(code)


def _looked_up(keys: pd.Series, known: pd.Categorical, values: pd.Series) -> pd.Categorical:
    return cells.looked_up(keys.array, dict(zip(known, values, strict=True)))
