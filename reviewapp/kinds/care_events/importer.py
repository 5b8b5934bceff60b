from collections.abc import Mapping
from typing import Any

import pandas as pd
from msgspec import structs

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.importer import Importer, Proposal, Values
from reviewapp.kinds.care_events.forms import MappingForm
from reviewapp.kinds.care_events.stored import cohort_of, lines_of
from reviewapp.kinds.common.forms import sample_of
from reviewapp.kinds.common.importer import OTHER_COLUMNS, require_same_columns
from scoring.care_events import cells, proposal
from scoring.care_events.cart import can_learn
from scoring.care_events.cohort import Cohort, Frames
from scoring.care_events.notes import notes
from scoring.care_events.settings import EVENTS_TABLE, PATIENTS_TABLE, ROLES, CareSettings
from scoring.messages import Message
from scoring.reading import Table

CODES_LISTED = 150


class CareEventsImporter(Importer):
    form = MappingForm
    overview_template = "care_events/_codes.html"
    limits = proposal.LIMITS

    def arrange(self, files: Mapping[str, Table]) -> dict[str, Table]:
        return proposal.arranged(files)

    def propose(self, tables: Mapping[str, Table], previous: Values | None) -> Proposal:
        frames, day_order = proposal.frames_of(tables), tables[EVENTS_TABLE].options.day_order
        before = CareSettings.from_json(previous) if previous else None
        columns = before.columns if before and _fits(frames, before) else proposal.propose_columns(frames)
        fresh = proposal.propose_reading(frames, columns, day_order)
        if before is None:
            return Proposal(proposal.propose_counting(Cohort(frames, fresh)).to_json())
        changes = [] if columns == before.columns else [OTHER_COLUMNS]
        if new := {code: event for code, event in fresh.codes.items() if not before.event_of(code)}:
            changes.append(Message("Check the events proposed for these codes: %(codes)s.", codes=list(new)[:20]))
        settings = structs.replace(
            before, columns=columns, codes=before.codes | new, day_order=fresh.day_order, version=fresh.version
        )
        return Proposal(settings.to_json(), tuple(changes))

    def checked(self, values: Values, current: Values, *, imported: bool) -> Values:
        settings = CareSettings.from_json(values)
        settings.check({table: settings.columns.get(table, {}).values() for table in ROLES})
        if imported:
            require_same_columns(settings.to_json(), current)
        return settings.to_json()

    def keep(self, tables: Mapping[str, Table], values: Values) -> dict[str, pd.DataFrame]:
        settings = CareSettings.from_json(values)
        settings.check({name: list(table.frame) for name, table in tables.items()})
        kept = {name: tables[name].frame[sorted(set(columns.values()))] for name, columns in settings.columns.items()}
        return kept | {lines_of(name): pd.DataFrame({"line": tables[name].lines.astype("int32")}) for name in ROLES}

    def profile(self, frames: Mapping[str, pd.DataFrame], values: Values) -> dict[str, Any]:
        settings = CareSettings.from_json(values)
        counts = cells.text(frames[EVENTS_TABLE][settings.columns[EVENTS_TABLE]["code"]]).value_counts()
        commonest = counts.sort_values(ascending=False, kind="stable").head(CODES_LISTED)
        imported = lines_of(EVENTS_TABLE) in frames
        label = settings.columns[PATIENTS_TABLE].get("recurrence")
        return {
            **({} if imported else {"samples": {table: sample_of(frames[table]) for table in ROLES}}),
            "code_count": len(counts),
            "codes": [[code, int(count), settings.event_of(str(code))] for code, count in commonest.items()],
            "has_labels": bool(label and can_learn(cells.each(frames[PATIENTS_TABLE][label], cells.outcomes))),
        }

    def notes(self, data: ExtractData) -> list[Message]:
        return notes(cohort_of(data))


def _fits(frames: Frames, settings: CareSettings) -> bool:
    return all(name in frames[table] for table, columns in settings.columns.items() for name in columns.values())
