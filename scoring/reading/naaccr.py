"""NAACCR XML. Each item becomes the column of its `naaccrId`."""

import re
from collections.abc import Collection, Iterator
from typing import Literal

import numpy as np
import pyarrow as pa

from scoring.messages import Message, translatable
from scoring.reading.builder import TableBuilder
from scoring.reading.limits import Limits
from scoring.reading.table import Known, KnownColumn, Report, Table
from scoring.reading.xml_elements import Elements, batches_of_parts, places_among_equals
from scoring.reading.xml_parts import Run

_PERSONAL = re.compile(
    r"^(?!overRide).*(?:name|addr|street|phone|e?mail|socialSec|ssn$|medicalRecord|medicare|medicaid|insurance|passport)"
    r"|^(?:follow.?upContact|l(?:at|ong)itude|census(?:Tract(?!Cert)|Block)|dcStateFile|accessionNumber|ehrReporting"
    r"|(?:npi)?physician|abstractedBy|path(?:OrderPhys|ReportNumber))|^(?:rx)?text",
    re.IGNORECASE,
)
"""Names, addresses, personal numbers and the free text that can hold them, also in a registry's own dictionary."""

_MEANINGS = {
    "sexAssignedAtBirth": "sex",
    "sex": "sex",
    "ageAtDiagnosis": "age_at_diagnosis",
    "dateOfBirth": "birth_date",
    "dateOfDiagnosis": "diagnosis_date",
    "dateOfLastContact": "last_contact_date",
    "vitalStatus": "vital_status",
    "primarySite": "topography",
    "histologicTypeIcdO3": "morphology",
    "behaviorCodeIcdO3": "behaviour",
    "grade": "grade",
    "laterality": "laterality",
    "diagnosticConfirmation": "basis",
    "tnmEditionNumber": "tnm_edition",
    "regionalNodesExamined": "nodes_examined",
    "regionalNodesPositive": "nodes_positive",
    "tumorSizeSummary": "tumour_size",
}


def _staged(word: str, staging: Literal["clinical", "pathological"]) -> dict[str, KnownColumn]:
    """AJCC's items, which are used from 2018 on, and the older ones."""
    meanings = {"T": "t", "N": "n", "M": "m", "StageGroup": "stage"}
    return {
        f"{prefix}{word}{item}": KnownColumn(meaning, staging)
        for prefix in ("ajccTnm", "tnm")
        for item, meaning in meanings.items()
    }


_KNOWN = {
    **{name: KnownColumn(meaning) for name, meaning in _MEANINGS.items()},
    "typeOfReportingSource": KnownColumn("reporting_source"),
    **_staged("Path", "pathological"),
    "tnmPathDescriptor": KnownColumn("y_symbol", "pathological"),
    **_staged("Clin", "clinical"),
}


def read_naaccr(runs: Iterator[Run], report: Report, limits: Limits) -> Table:
    builder, lister = TableBuilder(report, limits), _TumourLister(limits)
    for parts in batches_of_parts([runs]):
        builder.add_columns(*lister.rows(parts))
    report.leave_out(translatable("Patients without a tumour: %(count)s (line %(lines)s)."), lister.without_tumour)
    if lister.personal:
        report.remarks.append(Message("Personal items that were not read: %(items)s.", items=sorted(lister.personal)))
    table = builder.finish(list(lister.columns))
    table.known = _known(list(table.frame))
    return table


def known_of_stored(columns: Collection[str]) -> Known:
    """What is known of a stored table that was read from NAACCR XML, told by its columns."""
    return _known(columns) if {"record_id", "primarySite"}.issubset(columns) else Known()


def _known(columns: Collection[str]) -> Known:
    return Known(
        columns={name: known for name, known in _KNOWN.items() if name in columns},
        coding="naaccr",
        id_column="record_id",
        patient_column="patientIdNumber" if "patientIdNumber" in columns else "",
        site_column="primarySite" if "primarySite" in columns else "",
        omits_empty_columns=True,
    )


class _TumourLister:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.columns = {"record_id": ""}
        """Each with the registry's value, which holds where the patient and the tumour have none."""
        self.personal: set[str] = set()
        self.without_tumour: list[int] = []

    def rows(self, parts: Elements) -> tuple[list[pa.Array], np.ndarray]:
        """The columns and the lines of these parts' tumours."""
        patients = parts.tagged("Patient").as_owners()
        tumours = patients.find("Tumor")
        self.without_tumour += patients[~patients.own_any(tumours)].lines.tolist()
        of_registry, of_patients, of_tumours = (
            items.by_attribute("naaccrId")
            for items in (parts.tagged("Item"), patients.find("Item"), tumours.as_owners().find("Item"))
        )
        self._add_columns(of_registry, of_patients, of_tumours)
        texts = parts.texts

        def column(name: str) -> np.ndarray:
            cells = np.full(len(patients), texts.code(self.columns.get(name, "")))
            if items := of_registry.get(name):
                cells = np.append(cells[:1], items.text(trimmed=False))[np.searchsorted(items.rows, patients.rows)]
            cells = _overwritten(cells, of_patients.get(name))[tumours.owners]
            return _overwritten(cells, of_tumours.get(name))

        record_ids = _record_ids(
            texts.strings(column("patientIdNumber")),
            texts.strings(column("tumorRecordNumber")),
            patients.lines[tumours.owners],
            tumours.owners,
        )
        others = texts.columns(map(column, list(self.columns)[1:]))
        for name in of_registry.keys() & self.columns.keys():
            self.columns[name] = texts.strings(of_registry[name].text(trimmed=False))[-1]
        return [pa.array(record_ids, pa.large_string()), *others], tumours.lines

    def _add_columns(self, *holders: dict[str, Elements]) -> None:
        """An `Item` without a name is of another namespace, which the schema allows and which can hold anything."""
        for _, name in sorted((items.rows[0], name) for named in holders for name, items in named.items()):
            if name and name not in self.columns and name not in self.personal:
                self.limits.check("columns", len(self.columns) + len(self.personal) + 1)
                self.limits.check("header_length", len(name))
                if _PERSONAL.search(name):
                    self.personal.add(name)
                else:
                    self.columns[name] = ""


def _overwritten(cells: np.ndarray, items: Elements | None) -> np.ndarray:
    if items:
        cells[items.owners] = items.text(trimmed=False)
    return cells


def _record_ids(people: list[str], numbers: list[str], lines: np.ndarray, patients: np.ndarray) -> list[str]:
    """Where the file has none, a patient is named by their line, and a tumour by its place among the patient's."""
    places = places_among_equals(patients) + 1
    return [
        f"{person or f'line{line}'}-{number or format(place, '02')}"
        for person, number, line, place in zip(people, numbers, lines.tolist(), places.tolist(), strict=True)
    ]
