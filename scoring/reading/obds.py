"""oBDS 3, ADT-GEKID 2 and oBDS-RKI. The reports on one tumour make one row, wherever they stand in the files."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from scoring.messages import Message, translatable
from scoring.reading import obds_events
from scoring.reading.builder import TableBuilder
from scoring.reading.limits import Limits
from scoring.reading.obds_fields import ALWAYS_KEPT, KNOWN_COLUMNS
from scoring.reading.obds_merge import merged
from scoring.reading.table import Known, Report, Table, named_lines
from scoring.reading.xml_elements import batches_of_parts
from scoring.reading.xml_parts import Run

_IDS = ("record_id", "Patient_ID", "Tumor_ID")
_ICD10 = "Diagnose_ICD10_Code"
_NOT_READ = {"ST", "SYST", "Tumorkonferenz", "Verlauf", "Folgeereignis", "Zusatzitem"}


def read_obds(documents: Iterable[Iterator[Run]], report: Report, limits: Limits, *, by_file: bool) -> Table:
    """Read the documents as one. `by_file` gives each row the number of its document in place of its line."""
    builder, lister = TableBuilder(report, limits), obds_events.EventLister(by_file=by_file)
    for parts in batches_of_parts(documents):
        builder.add_columns(*lister.rows(parts))
    if unread := sorted({part.removeprefix("Menge_") for part in lister.parts} & _NOT_READ):
        report.remarks.append(Message("Parts of the reports that were not read: %(parts)s.", parts=unread))
    report.leave_out(
        translatable("Patients or reports without a tumour: %(count)s (line %(lines)s)."), lister.unassigned
    )
    return _tumours(builder.finish(obds_events.COLUMNS))


def merged_files(files: Sequence[tuple[str, Table]]) -> Table:
    """One table from the name and the `events` of each of several files."""
    events = [table for _, table in files]
    frames = [
        table.frame.assign(file=f"{number}." + table.frame["file"].astype("str"))
        for number, table in enumerate(events, 1)
    ]
    columns = {
        name: pd.api.types.union_categoricals([frame[name].astype("category") for frame in frames])
        for name in obds_events.COLUMNS
    }
    report = Report(events[0].report.format)
    report.remarks.append(Message("Files whose reports are merged: %(count)s.", count=len(events)))
    for name, table in files:
        report.take_in(table.report, name)
    return _tumours(Table(pd.DataFrame(columns), np.concatenate([table.lines for table in events]), report))


def known_columns(columns: Collection[str]) -> Known:
    """The Robert Koch Institute's tumour table is a plain table, told by its columns."""
    ids = ("oBDS_RKIPatientTumorId", "oBDS_RKIPatientId")
    return _known(columns, *ids) if all(name in columns for name in (*ids, _ICD10)) else Known()


def known_of_stored(columns: Collection[str]) -> Known:
    """What is known of a stored table that was read from XML or from that tumour table, told by its columns."""
    return _known(columns, *_IDS) if all(name in columns for name in (*_IDS, _ICD10)) else known_columns(columns)


def _known(columns: Collection[str], record: str, patient: str, *identifiers: str) -> Known:
    known = {name: column for name, column in KNOWN_COLUMNS.items() if name in columns}
    return Known(known, "obds", record, patient, _ICD10, identifiers)


def _tumours(events: Table) -> Table:
    frame, first_rows, confirmed_later = merged(events.frame)
    report, lines = events.report.copy(), events.lines[first_rows]
    is_further = (events.frame["opens report"] != "").to_numpy(copy=True)
    is_further[first_rows] = False
    report.leave_out(
        translatable("Further reports, merged into their tumour’s row: %(count)s (line %(lines)s)."),
        events.lines[is_further],
    )
    if confirmed_later.any():
        report.remarks.append(
            Message(
                "Clinical diagnoses that a later histology confirms, and that so have basis 7: "
                "%(count)s (line %(lines)s).",
                count=int(confirmed_later.sum()),
                lines=named_lines(lines[confirmed_later]),
            )
        )
    # Most registries use few of the modules, whose empty fields would only fill the expert's page.
    frame = frame[[name for name, cells in frame.items() if name in ALWAYS_KEPT or (cells != "").any()]]
    report.kept = len(frame)
    known = replace(_known(frame.columns, *_IDS), omits_empty_columns=True)
    return Table(frame, lines, report, known, events=events)
