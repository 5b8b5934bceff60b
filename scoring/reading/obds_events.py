"""Lists the events in a patient's oBDS reports as rows: each diagnosis, operation, pathology report and death."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from xml.etree.ElementTree import Element

from scoring.reading import obds_fields as fields
from scoring.reading.obds_fields import Group
from scoring.reading.xml_parts import line_of

DIAGNOSIS = "diagnosis"
OPERATION = "operation"
PATHOLOGY = "pathology"
DEATH = "death"
RECURRENCE = "recurrence"
DIAGNOSED_RECURRENCE = "diagnosed recurrence"
"""A diagnosis with a recurrence's TNM. It stands for the primary tumour only where that has no diagnosis."""
OTHER = "other"

COLUMNS = [
    *("file", "sender", "sent", "Patient_ID", "Tumor_ID", "opens report", "event", "date"),
    *(name for group in (fields.PATIENT, *fields.GROUPS) for name in group.fields),
]
"""An event takes several rows where it repeats a group, as with two morphologies."""

_EVENTS = {
    "Diagnose": DIAGNOSIS,
    "Primaerdiagnose": DIAGNOSIS,
    "OP": OPERATION,
    "Pathologie": PATHOLOGY,
    "Tod": DEATH,
    "Verlauf": OTHER,
}
_WRAPPERS = {"Menge_OP", "Menge_Verlauf"}
_READ_FROM: dict[str, tuple[Group, ...]] = dict.fromkeys(
    (DIAGNOSIS, DIAGNOSED_RECURRENCE, OPERATION, PATHOLOGY), fields.OF_THE_PRIMARY_TUMOUR
)
_READ_FROM[DEATH] = fields.OF_A_DEATH
_DATES = (
    "Datum",
    "OP_Datum",
    "Datum_OP",
    "Untersuchungsdatum_Verlauf",
    "TNM_Datum",
    "Tumor_Histologiedatum",
    "Befunddatum",
)
_BLANKS = [[""] * len(group.fields) for group in fields.GROUPS]
_IS_READ = {
    event: [group in (*fields.OF_EVERY_REPORT, *_READ_FROM.get(event, ())) for group in fields.GROUPS]
    for event in (*_EVENTS.values(), RECURRENCE, DIAGNOSED_RECURRENCE)
}

Leaves = dict[str, list[str]]


class EventLister:
    def __init__(self) -> None:
        self.unassigned: list[int] = []
        """The lines of patients and reports without a tumour."""
        self.parts: set[str] = set()
        """The tags of the parts that the reports have."""

    def rows(self, elements: Iterator[Element], file_number: int) -> Iterator[tuple[int, list[str]]]:
        sender = sent = ""
        for element in elements:
            if element.tag == "Absender":
                sender = element.get("Absender_ID", "")
            elif element.tag == "Meldedatum":
                sent = (element.text or "").strip()
            elif element.tag == "Patient":
                for line, cells in self._of_patient(element):
                    yield line, [str(file_number), sender, sent, *cells]

    def _of_patient(self, patient: Element) -> Iterator[tuple[int, list[str]]]:
        person = _attribute("Patient_ID", patient) or f"line{line_of(patient)}"
        personal = next(iter(_candidates(fields.PATIENT, _Parts(patient, None))), [""] * len(fields.PATIENT.fields))
        reports = patient.findall("Menge_Meldung/Meldung") + patient.findall("Menge_Tumor/Tumor")
        if not reports:
            self.unassigned.append(line_of(patient))
        for report in reports:
            self.parts.update(child.tag for child in report)
            has_tumour = any(report.find(tag) is not None for tag in ("Tumorzuordnung", "Diagnose", "Primaerdiagnose"))
            tumour = _attribute("Tumor_ID", report) or (f"line{line_of(report)}" if has_tumour else "")
            if not tumour:
                self.unassigned.append(line_of(report))
            for number, (event, date, cells) in enumerate(_event_rows(report) if tumour else ()):
                yield line_of(report), [person, tumour, "" if number else "yes", event, date, *personal, *cells]


def _attribute(name: str, element: Element) -> str:
    return next((value for holder in (element, *element) if (value := holder.get(name, "").strip())), "")


class _Parts(dict[str, list[Leaves]]):
    """The leaves of each element at a path below an event, gathered when they are first asked for."""

    def __init__(self, event: Element, assignment: Element | None) -> None:
        self.event = event
        self[fields.ASSIGNMENT] = [] if assignment is None else [_leaves(assignment, "", defaultdict(list))]

    def __missing__(self, part: str) -> list[Leaves]:
        found = [self.event]
        for tag in filter(None, part.split("/")):
            found = [child for element in found for child in element.findall(tag)]
        self[part] = [_leaves(element, "", defaultdict(list)) for element in found]
        return self[part]

    def first(self, parts: tuple[str, ...], names: tuple[str, ...]) -> str:
        return next((value for part in parts for leaves in self[part] if (value := _values(leaves, names)[0])), "")


def _event_rows(report: Element) -> Iterator[tuple[str, str, list[str]]]:
    children = [each for child in report for each in (child if child.tag in _WRAPPERS else [child])]
    children += report.findall("Menge_Verlauf/Verlauf/Tod")
    assignment = report.find(fields.ASSIGNMENT)
    for element in [child for child in children if child.tag in _EVENTS] or [Element("")]:
        parts, event = _Parts(element, assignment), _EVENTS.get(element.tag, OTHER)
        if parts.first(fields.TNM_PARTS, ("r_Symbol", "TNM_r_Symbol")):
            event = DIAGNOSED_RECURRENCE if event == DIAGNOSIS else RECURRENCE
        date = parts.first((fields.EVENT, *fields.TNM_PARTS, *fields.HISTOLOGY_PARTS), _DATES)
        groups = [
            _candidates(group, parts) if is_read else ()
            for group, is_read in zip(fields.GROUPS, _IS_READ[event], strict=True)
        ]
        for row in list(zip_longest(*groups)) or [tuple(_BLANKS)]:
            yield event, date, [cell for cells, blank in zip(row, _BLANKS, strict=True) for cell in cells or blank]


def _candidates(group: Group, parts: _Parts) -> list[list[str]]:
    """The group's values from each of its elements, and again for each repeat of its first field."""
    for part in group.parts:
        candidates: list[list[str]] = []
        for leaves in parts[part]:
            repeats, *others = (_values(leaves, names) for names in group.fields.values())
            rest = [values[0] for values in others]
            candidates += ([first, *rest] for first in repeats if first or any(rest))
        if candidates:
            return candidates
    return []


def _leaves(element: Element, path: str, found: Leaves) -> Leaves:
    for child in element:
        if len(child):
            _leaves(child, path if child.tag.startswith("Menge_") else f"{path}{child.tag}_", found)
        elif text := (child.text or "").strip():
            found[path + child.tag].append(text)
            if precision := child.get("Datumsgenauigkeit"):
                found[f"{path}{child.tag}_Genauigkeit"].append(precision)
    return found


def _values(leaves: Leaves, names: tuple[str, ...]) -> list[str]:
    for name in names:
        if name in leaves:
            return leaves[name]
    return [""]
