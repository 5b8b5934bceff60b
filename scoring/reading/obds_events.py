"""Lists the events in a patient's oBDS reports as rows: each diagnosis, operation, pathology report and death."""

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from scoring.reading import obds_fields as fields
from scoring.reading.obds_fields import Group
from scoring.reading.obds_values import Parts, first_filled
from scoring.reading.xml_elements import Elements, chained, in_order, places_among_equals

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
_WRAPPERS = ("Menge_OP", "Menge_Verlauf")
_READ_FROM: dict[str, tuple[Group, ...]] = dict.fromkeys(
    (DIAGNOSIS, DIAGNOSED_RECURRENCE, OPERATION, PATHOLOGY), fields.OF_THE_PRIMARY_TUMOUR
)
_READ_FROM[DEATH] = fields.OF_A_DEATH
_LETTERHEAD: dict[str, Callable[[Elements], np.ndarray]] = {
    "Absender": lambda senders: senders.attribute("Absender_ID", trimmed=False),
    "Meldedatum": Elements.text,
}


class _Events(NamedTuple):
    """Codes of texts, with an entry for each event. A report without any has one of the kind `OTHER`."""

    reports: np.ndarray
    """The position of its report."""
    kinds: np.ndarray
    parts: Parts


class EventLister:
    def __init__(self, *, by_file: bool) -> None:
        self.place_of = attrgetter("documents" if by_file else "lines")
        self.unassigned: list[int] = []
        """The lines of patients and reports without a tumour."""
        self.parts: set[str] = set()
        """The tags of the parts that the reports have."""
        self._last_read = dict.fromkeys(_LETTERHEAD, (0, ""))

    def rows(self, parts: Elements) -> tuple[list[pa.Array], np.ndarray]:
        """The `COLUMNS` and the lines of the events in these parts of documents."""
        texts, patients = parts.texts, parts.tagged("Patient").as_owners()
        reports = chained(patients.find("Menge_Meldung/Meldung"), patients.find("Menge_Tumor/Tumor"))
        tumours = self._tumours(patients, reports)
        reports, tumours = reports[tumours > 0], tumours[tumours > 0]

        events = _events(reports.as_owners())
        dates = events.parts.first((fields.EVENT, *fields.TNM_PARTS, *fields.HISTOLOGY_PARTS), fields.EVENT_DATES)
        event, cells = _event_rows(events)
        report = events.reports[event]
        patient = reports.owners[report]
        person = _ids("Patient_ID", patients, np.ones(len(patients), bool))
        owners, values = Parts(patients, len(patients)).candidates(fields.PATIENT, np.ones(len(patients), bool))
        is_first = places_among_equals(owners) == 0
        personal = _spread(values[:, is_first], owners[is_first], len(patients))
        opens_report = np.where(places_among_equals(report) == 0, texts.code("yes"), 0)
        columns = [
            *(codes[patient] for codes in (*self._letterheads(parts, patients), person)),
            *(tumours[report], opens_report, events.kinds[event], dates[event]),
            *personal[:, patient],
            *cells,
        ]
        return texts.columns(columns), self.place_of(reports)[report]

    def _letterheads(self, parts: Elements, patients: Elements) -> Iterator[np.ndarray]:
        """Each patient's file, its sender and its date of sending. Those two may have stood in an earlier batch."""
        files, positions = np.unique(patients.documents, return_inverse=True)
        yield parts.texts.codes(map(str, files.tolist()))[positions]
        for tag, read in _LETTERHEAD.items():
            found, (last_file, last_value) = parts.tagged(tag), self._last_read[tag]
            files, values = np.append(last_file, found.documents), [last_value, *parts.texts.strings(read(found))]
            self._last_read[tag] = files[-1], values[-1]
            before = np.searchsorted(found.rows, patients.rows)
            yield np.where(files[before] == patients.documents, parts.texts.codes(values)[before], 0)

    def _tumours(self, patients: Elements, reports: Elements) -> np.ndarray:
        """The id of each report's tumour, if it is on one."""
        own = reports.as_owners()
        self.parts.update(own.children.by_tag())
        has_tumour = own.own_any(own.children.tagged(fields.ASSIGNMENT, "Diagnose", "Primaerdiagnose"))
        tumours = _ids("Tumor_ID", own, has_tumour)
        unassigned = chained(patients[~patients.own_any(reports)], reports[tumours == 0])
        self.unassigned += self.place_of(unassigned).tolist()
        return tumours


def _ids(attribute: str, elements: Elements, needs_one: np.ndarray) -> np.ndarray:
    """The attribute of each element or else of one of its children. One that needs an id may be named by its line."""
    holders = chained(elements, elements.children)
    ids = first_filled(holders.owners, holders.attribute(attribute), len(elements))
    lacks_one = needs_one & (ids == 0)
    ids[lacks_one] = elements.texts.codes(f"line{line}" for line in elements.lines[lacks_one].tolist())
    return ids


def _events(reports: Elements) -> _Events:
    texts, children = reports.texts, reports.children
    found = in_order(children.tagged(*_EVENTS), children.tagged(*_WRAPPERS).children.tagged(*_EVENTS))
    found = chained(found, reports.find("Menge_Verlauf/Verlauf/Tod"))
    of_reports = np.sort(np.append(found.owners, np.flatnonzero(~reports.own_any(found))))
    positions = np.flatnonzero(reports.own_any(found)[of_reports])
    kinds = np.full(len(of_reports), texts.code(OTHER))
    kinds[positions] = found.tag_as(_EVENTS)

    parts = Parts(Elements(found.batch, found.rows, positions), len(of_reports))
    parts.share(fields.ASSIGNMENT, reports, of_reports)
    recurred = np.where(kinds == texts.code(DIAGNOSIS), texts.code(DIAGNOSED_RECURRENCE), texts.code(RECURRENCE))
    is_recurrence = parts.first(fields.TNM_PARTS, fields.RECURRENCE_SYMBOLS) > 0
    return _Events(of_reports, np.where(is_recurrence, recurred, kinds), parts)


def _event_rows(events: _Events) -> tuple[np.ndarray, list[np.ndarray]]:
    """The event of each row, and the columns of all groups. A group's second candidate is in the event's second row."""
    texts = events.parts.holders.texts
    heights, groups = np.ones(len(events.kinds), np.int64), []
    for group in fields.GROUPS:
        read_from = texts.codes(kind for kind, read in _READ_FROM.items() if group in read)
        is_read = np.isin(events.kinds, read_from) | (group in fields.OF_EVERY_REPORT)
        groups.append(candidates := events.parts.candidates(group, is_read))
        heights = np.maximum(heights, np.bincount(candidates[0], minlength=len(heights)))
    tops = np.cumsum(heights) - heights
    columns = [
        column
        for owners, values in groups
        for column in _spread(values, tops[owners] + places_among_equals(owners), heights.sum())
    ]
    return np.repeat(np.arange(len(heights)), heights), columns


def _spread(values: np.ndarray, rows: np.ndarray, length: int) -> np.ndarray:
    """Columns that have each field's values in these rows, and are otherwise empty."""
    columns = np.zeros((len(values), length), np.int32)
    columns[:, rows] = values
    return columns
