"""Proposes the columns, the mapping of codes and the counting of days for two tables of care events."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd
from msgspec import structs

from scoring.care_events import cells
from scoring.care_events.cohort import Cohort, Frames
from scoring.care_events.indicators import ADMINISTRATIONS, distinct_days
from scoring.care_events.mapping import propose_events
from scoring.care_events.settings import BARE_HEADERS, EVENTS_TABLE, PATIENTS_TABLE, ROLES, TIME_ROLES, CareSettings
from scoring.reading import Table
from scoring.values import dates
from scoring.values.conventions import settle_day_order
from scoring.values.distinct import distinct_values
from scoring.values.missing import trimmed
from scoring.values.roles import Columns

_HIGHEST_STATUS_CODE = 9
_LOWEST_TUMOUR_CODE = 140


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
    patients = columns[PATIENTS_TABLE]
    if time := columns[EVENTS_TABLE].get("time"):
        dated = _holds_dates(frames[EVENTS_TABLE], time)
        free = frames[PATIENTS_TABLE].drop(columns=list(patients.values()), errors="ignore")
        for role in BARE_HEADERS:
            if role not in patients | (chosen or {}).get(PATIENTS_TABLE, {}):
                patients |= _under_bare_header(free, role, dated=dated)
    return columns


def propose_reading(frames: Frames, columns: dict[str, Columns], day_order: str | None) -> CareSettings:
    """Settings with the codes and the order of dates: all that it takes to make a `Cohort`."""
    CareSettings(columns).check({name: list(frame) for name, frame in frames.items()})
    events, roles = frames[EVENTS_TABLE], columns[EVENTS_TABLE]
    codes = propose_events(
        cells.text(events[roles["code"]]).categories.tolist(), dated=_holds_dates(events, roles["time"])
    )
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


def _holds_dates(frame: pd.DataFrame, name: str) -> bool:
    return name in frame and dates.holds_dates(trimmed(distinct_values(frame[name])[1]), name)


def _under_bare_header(patients: pd.DataFrame, role: str, *, dated: bool) -> Columns:
    for name in patients:
        if BARE_HEADERS[role].rank_by_name(name) is None:
            continue
        days = cells.days(trimmed(distinct_values(patients[name])[1]))
        days = days[~np.isnan(days)]
        counts_days = len(days) and (
            days.max() > _HIGHEST_STATUS_CODE if role == "death" else days.min() < _LOWEST_TUMOUR_CODE
        )
        if _holds_dates(patients, name) or (counts_days and not dated):
            return {role: name}
    return {}


def _day_order(frames: Frames, columns: dict[str, Columns]) -> str:
    """The order of day and month, which a column of either table may prove for both."""
    values = defaultdict[str, list[str]](list)
    for table, found in columns.items():
        for name in (found[role] for role in TIME_ROLES if role in found):
            values[name] += trimmed(distinct_values(frames[table][name])[1])
    return settle_day_order(values, None)
