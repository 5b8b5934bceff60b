"""Which file is which table, and settings that work as they are."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from msgspec import structs

from scoring.care_events import cells
from scoring.care_events.cohort import Cohort, Frames
from scoring.care_events.events import propose_events
from scoring.care_events.indicators import ADMINISTRATIONS, distinct_days
from scoring.care_events.settings import EVENTS_TABLE, PATIENTS_TABLE, ROLES, CareSettings
from scoring.reading import Table
from scoring.reading.several import joined
from scoring.values.conventions import settle_day_order
from scoring.values.distinct import distinct_values
from scoring.values.missing import trimmed
from scoring.values.roles import Columns

_DATED_ROLES = ("time", "diagnosis", "primary_treatment", "follow_up", "death")


def arranged(files: Mapping[str, Table]) -> dict[str, Table]:
    """The longest table that looks like events, with all like it, and the others as the patients."""
    by_header = ROLES[EVENTS_TABLE]._replace(by_values={})
    fitting = [table for table in files.values() if {"time", "code"} <= by_header.propose(table.frame).keys()]
    header = set(max(fitting or files.values(), key=lambda table: len(table.frame)).frame)
    parts = {
        role: {name: table for name, table in files.items() if (set(table.frame) == header) == (role == EVENTS_TABLE)}
        for role in (PATIENTS_TABLE, EVENTS_TABLE)
    }
    tables = {role: joined(part) for role, part in parts.items() if part}
    return {PATIENTS_TABLE: tables.get(PATIENTS_TABLE) or _patients_in(tables[EVENTS_TABLE]), **tables}


def frames_of(tables: Mapping[str, Table]) -> Frames:
    return {name: table.frame.set_axis(table.lines) for name, table in tables.items()}


def propose_columns(frames: Frames, chosen: Mapping[str, Columns] | None = None) -> dict[str, Columns]:
    """Each table's columns, given those `chosen` for it. Without a telling header, the id is their first shared one."""
    shared = [name for name in frames[PATIENTS_TABLE] if name in frames[EVENTS_TABLE]]
    columns = {}
    for table, roles in ROLES.items():
        frame, own = frames[table], (chosen or {}).get(table, {})
        found = roles.propose(frame, own)
        if "id" not in found and (first := (shared or list(frame))[0]) not in found.values():
            found = roles.propose(frame, {"id": first} | own)
        columns[table] = found
    return columns


def propose_reading(frames: Frames, columns: dict[str, Columns], day_order: str | None) -> CareSettings:
    """Settings with the codes and the order of dates: all that it takes to make a `Cohort`."""
    CareSettings(columns).check({name: list(frame) for name, frame in frames.items()})
    codes = propose_events(cells.text(frames[EVENTS_TABLE][columns[EVENTS_TABLE]["code"]]).categories.tolist())
    return CareSettings.from_json(
        {"columns": columns, "codes": codes, "day_order": day_order or _day_order(frames, columns), "version": 2}
    )


def propose_counting(cohort: Cohort) -> CareSettings:
    """The cohort's settings, with the anchor and the meaning of a row that its events suggest."""
    operated = (~np.isnan(cohort.first_surgery)).mean() > 0.5
    anchor = "first_surgery" if operated else "diagnosis"
    treated = np.bincount(distinct_days(*cohort.of("chemotherapy"))[0])
    courses = treated.any() and np.median(treated[treated > 0]) < ADMINISTRATIONS
    return structs.replace(
        cohort.settings,
        anchor=anchor if np.isnan(cohort.primary_treatment).all() else "primary_treatment",
        rows="course" if courses else "administration",
    )


def _patients_in(events: Table) -> Table:
    """A table of the ids alone, for events that come without one of patients."""
    ids = events.frame[ROLES[EVENTS_TABLE].propose(events.frame).get("id", events.frame.columns[0])]
    first = ~ids.duplicated().to_numpy()
    return replace(events, frame=ids[first].to_frame().reset_index(drop=True), lines=events.lines[first])


def _day_order(frames: Frames, columns: dict[str, Columns]) -> str:
    """The order of day and month, which a column of either table may prove for both."""
    values = defaultdict[str, list[str]](list)
    for table, found in columns.items():
        for name in (found[role] for role in _DATED_ROLES if role in found):
            values[name] += trimmed(distinct_values(frames[table][name])[1])
    return settle_day_order(values, None)
