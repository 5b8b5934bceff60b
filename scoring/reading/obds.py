"""oBDS 3, ADT-GEKID 2 and oBDS-RKI. The reports on one tumour, wherever they stand in the file, make one row."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np
import pandas as pd

from scoring.messages import Message, translatable
from scoring.reading.builder import TableBuilder
from scoring.reading.limits import Limits
from scoring.reading.obds_fields import DATES, LISTS, MEANINGS, PATIENT_GROUP, TUMOUR_GROUPS, Group
from scoring.reading.table import Known, KnownColumn, Report, Table
from scoring.reading.xml_parts import line_of

_IDS = ["record_id", "Patient_ID", "Tumor_ID"]
_GROUPS = {f"rank {number}": group for number, group in enumerate((PATIENT_GROUP, *TUMOUR_GROUPS))}
_NOT_READ = {"ST", "SYST", "Tumorkonferenz", "Verlauf", "Folgeereignis", "Zusatzitem"}

Leaves = dict[str, list[str]]


def read_obds(elements: Iterator[Element], report: Report, limits: Limits) -> Table:
    builder = TableBuilder(report, limits)
    unassigned, parts = list[int](), set[str]()
    patients = (element for element in elements if element.tag == "Patient")
    builder.add_stream(row for patient in patients for row in _reports(patient, unassigned, parts))
    if unread := sorted({part.removeprefix("Menge_") for part in parts} & _NOT_READ):
        report.remarks.append(Message("Parts of the reports that were not read: %(parts)s.", parts=unread))
    report.leave_out(translatable("Patients or reports without a tumour: %(count)s (line %(lines)s)."), unassigned)
    table = builder.finish([*_IDS, *(name for rank, group in _GROUPS.items() for name in (rank, *group.fields))])
    is_first = ~table.frame["record_id"].duplicated().to_numpy()
    report.leave_out(
        translatable("Further reports, merged into their tumour’s row: %(count)s (line %(lines)s)."),
        table.lines[~is_first],
    )
    frame = _merged(table.frame, is_first)
    # Most registries use few of the modules, whose empty fields would only fill the expert's page.
    frame = frame[[name for name, cells in frame.items() if name in MEANINGS.values() or (cells != "").any()]]
    report.kept = len(frame)
    return Table(frame, table.lines[is_first], report, replace(_known(frame.columns, *_IDS), omits_empty_columns=True))


def known_columns(columns: Collection[str]) -> Known:
    """The Robert Koch Institute's tumour table is a plain table, told by its columns."""
    ids = ("oBDS_RKIPatientTumorId", "oBDS_RKIPatientId")
    return _known(columns, *ids) if all(name in columns for name in (*ids, MEANINGS["icd10"])) else Known()


def _known(columns: Collection[str], record: str, patient: str, *identifiers: str) -> Known:
    meanings = {name: KnownColumn(meaning) for meaning, name in MEANINGS.items() if name in columns}
    return Known(meanings, "obds", record, patient, MEANINGS["icd10"], identifiers)


def _reports(patient: Element, unassigned: list[int], parts: set[str]) -> Iterator[tuple[int, list[str]]]:
    person = _attribute("Patient_ID", patient) or f"line{line_of(patient)}"
    personal = _cells(PATIENT_GROUP, _Places(patient))
    reports = patient.findall("Menge_Meldung/Meldung") + patient.findall("Menge_Tumor/Tumor")
    if not reports:
        unassigned.append(line_of(patient))
    for report in reports:
        parts.update(child.tag for child in report)
        places = _Places(report)
        cells = [cell for group in TUMOUR_GROUPS for cell in _cells(group, places)]
        has_tumour = any(report.find(tag) is not None for tag in ("Tumorzuordnung", "Diagnose", "Primaerdiagnose"))
        tumour = _attribute("Tumor_ID", report) or (f"line{line_of(report)}" if has_tumour else "")
        if tumour:
            yield line_of(report), [f"{person}-{tumour}", person, tumour, *personal, *cells]
        else:
            unassigned.append(line_of(report))


def _attribute(name: str, element: Element) -> str:
    return next((value for holder in (element, *element) if (value := holder.get(name))), "")


class _Places(dict[str, list[Leaves]]):
    """The leaves of each element at a path below a report, gathered when they are first asked for."""

    def __init__(self, report: Element) -> None:
        self.report = report

    def __missing__(self, place: str) -> list[Leaves]:
        found = [self.report]
        for tag in place.split("/"):
            found = [child for element in found for child in element.findall(tag)]
            if not found:
                break
        self[place] = [_leaves(element, "", defaultdict(list)) for element in found]
        return self[place]


def _cells(group: Group, places: _Places) -> list[str]:
    """A rank that is greater for a better or later source, and then the group's values."""
    for position, place in enumerate(group.places):
        candidates = []
        for leaves in places[place]:
            values = [_value(leaves, names, column in LISTS) for column, names in group.fields.items()]
            if any(values):
                date = "-".join(reversed(_value(leaves, DATES, False).split(".")))
                candidates.append([f"{99 - position} {date}", *values])
        if candidates:
            return max(candidates, key=lambda cells: cells[0])
    return [""] * (1 + len(group.fields))


def _leaves(element: Element, path: str, found: Leaves) -> Leaves:
    for child in element:
        if len(child):
            _leaves(child, path if child.tag.startswith("Menge_") else f"{path}{child.tag}_", found)
        elif text := (child.text or "").strip():
            found[path + child.tag].append(text)
            if precision := child.get("Datumsgenauigkeit"):
                found[f"{path}{child.tag}_Genauigkeit"].append(precision)
    return found


def _value(leaves: Leaves, names: tuple[str, ...], is_list: bool) -> str:
    for name in names:
        if name in leaves:
            return ", ".join(sorted(set(leaves[name]))) if is_list else leaves[name][0]
    return ""


def _merged(reports: pd.DataFrame, is_first: np.ndarray) -> pd.DataFrame:
    """Each group from the report that ranks highest for it, or the last in the file among equals."""
    tumour = pd.factorize(reports["record_id"])[0]
    last_of_each = np.cumsum(np.bincount(tumour)) - 1
    merged = [reports.loc[is_first, _IDS]]
    for rank, group in _GROUPS.items():
        order = np.lexsort((pd.factorize(reports[rank].astype("str"), sort=True)[0], tumour))
        merged.append(reports[list(group.fields)].iloc[order[last_of_each]])
    return pd.concat([part.reset_index(drop=True) for part in merged], axis="columns")
