"""NAACCR XML. Each item becomes the column of its `naaccrId`."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Literal
from xml.etree.ElementTree import Element

from scoring.messages import Message, translatable
from scoring.reading.builder import TableBuilder
from scoring.reading.limits import Limits
from scoring.reading.table import Known, KnownColumn, Report, Table
from scoring.reading.xml_parts import line_of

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


def read_naaccr(elements: Iterator[Element], report: Report, limits: Limits) -> Table:
    builder, items = TableBuilder(report, limits), _Items(limits)
    without_tumour: list[int] = []
    builder.add_stream(_tumours(elements, items, without_tumour))
    report.leave_out(translatable("Patients without a tumour: %(count)s (line %(lines)s)."), without_tumour)
    if items.personal:
        report.remarks.append(Message("Personal items that were not read: %(items)s.", items=sorted(items.personal)))
    table = builder.finish(list(items.positions))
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


class _Items:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.positions = {"record_id": 0}
        self.personal: set[str] = set()

    def of(self, items: Iterable[Element]) -> dict[str, str]:
        return {name: item.text or "" for item in items if self._is_wanted(name := item.get("naaccrId", ""))}

    def _is_wanted(self, name: str) -> bool:
        """An `Item` without a name is of another namespace, which the schema allows and which can hold anything."""
        if name and name not in self.positions and name not in self.personal:
            self.limits.check("columns", len(self.positions) + len(self.personal) + 1)
            self.limits.check("header_length", len(name))
            if _PERSONAL.search(name):
                self.personal.add(name)
            else:
                self.positions[name] = len(self.positions)
        return name in self.positions


def _tumours(elements: Iterator[Element], items: _Items, without_tumour: list[int]) -> Iterator[tuple[int, list[str]]]:
    registry: dict[str, str] = {}
    for element in elements:
        if element.tag == "Item":
            registry |= items.of([element])
        if element.tag != "Patient":
            continue
        patient, tumours = registry | items.of(element.iterfind("Item")), element.findall("Tumor")
        if not tumours:
            without_tumour.append(line_of(element))
        for number, tumour in enumerate(tumours, 1):
            values = patient | items.of(tumour.iterfind("Item"))
            person = values.get("patientIdNumber") or f"line{line_of(element)}"
            values["record_id"] = f"{person}-{values.get('tumorRecordNumber') or format(number, '02')}"
            yield line_of(tumour), [values.get(name, "") for name in items.positions]
