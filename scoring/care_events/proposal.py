"""Which file is which table, and settings that work as they are."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from msgspec import structs

from scoring.care_events import cells
from scoring.care_events.cohort import Cohort, Frames
from scoring.care_events.events import propose_events
from scoring.care_events.indicators import ADMINISTRATIONS, distinct_days
from scoring.care_events.settings import EVENTS_TABLE, PATIENTS_TABLE, CareSettings
from scoring.reading import Limits, Table
from scoring.reading.several import joined
from scoring.values import dates
from scoring.values.headers import columns_by_header

LIMITS = Limits(rows=100_000_000)
"""A row of events is three short cells, so far more of them fit in memory than of records."""

_WHEN = r"(?:dates?|datum|\bdays?|\bdt|\btage?)"
_RECURRENCE = r"(?:recur|relapse|rezidiv)"
_ID = [
    r"^(?:patient(?:en)?|pat|person|subject|case|study) ?(?:id|no|nr|number|nummer|num|key)?$|^(?:pid|mrn|pseudonym)$",
    r"\b(?:patient|person|subject)\b.*\b(?:id|no|number|barcode)$",
    r"^id$",
]
_OUTCOME = [rf"^(?!.*(?:{_WHEN}|time|months?|free|stage|site|type)\b).*{_RECURRENCE}", r"^(?:label|outcome)$"]
_CAUSE = [r"\bcause\b|^cod$|todesursache"]
_HEADERS = {
    PATIENTS_TABLE: {
        "id": _ID,
        "age": [r"^(?:age|alter)$", r"\b(?:age|alter)\b"],
        "stage": [r"^(?:stage|stadium)$", r"\b(?:stage|stadium)\b"],
        "cause": _CAUSE,
        "follow_up": [r"^(?!.*\b(?:months?|years?)\b).*(?:follow ?up|last (?:contact|seen)|censor.*date|nachbeob)"],
        "diagnosis": [rf"^(?=.*{_WHEN}\b).*(?:diagnos|\bdx\b)"],
        "primary_treatment": [
            rf"^(?=.*{_WHEN}\b).*(?:primary|index|anchor)|^primary treatment$",
            rf"^(?=.*{_WHEN}\b).*(?:surgery|treatment|operation|\bop\b)",
        ],
        "death": [rf"^(?=.*{_WHEN}\b).*(?:death|died|sterbe|todes)"],
        "surgery": [r"surgery|operation"],
    },
    EVENTS_TABLE: {
        "id": _ID,
        "cause": _CAUSE,
        "time": [rf"^(?:(?:event|start|service) )?(?:{_WHEN}|time)$", rf"{_WHEN}\b|\b(?:time|start|when)\b"],
        "code": [
            r"^(?:event|ereignis)(?: ?(?:code|type|name|art))?$",
            r"\b(?:code|type|kind|procedure|service|treatment|category|what)\b",
        ],
    },
}


def arranged(files: Mapping[str, Table]) -> dict[str, Table]:
    """The longest table that looks like events, with all like it, and the others as the patients."""
    fitting = [table for table in files.values() if {"time", "code"} <= _columns(table.frame, EVENTS_TABLE).keys()]
    header = set(max(fitting or files.values(), key=lambda table: len(table.frame)).frame)
    parts = {
        role: {name: table for name, table in files.items() if (set(table.frame) == header) == (role == EVENTS_TABLE)}
        for role in (PATIENTS_TABLE, EVENTS_TABLE)
    }
    tables = {role: joined(list(part.values()), list(map(Path, part))) for role, part in parts.items() if part}
    return {PATIENTS_TABLE: tables.get(PATIENTS_TABLE) or _patients_in(tables[EVENTS_TABLE]), **tables}


def frames_of(tables: Mapping[str, Table]) -> Frames:
    return {name: table.frame.set_axis(table.lines) for name, table in tables.items()}


def propose_columns(frames: Frames, id_column: str = "") -> dict[str, dict[str, str]]:
    columns = {table: _columns(frames[table], table, id_column) for table in _HEADERS}
    shared = [name for name in frames[PATIENTS_TABLE] if name in frames[EVENTS_TABLE]]
    for table, found in columns.items():
        if (name := (shared or list(frames[table]))[0]) not in found.values():
            found.setdefault("id", name)
    columns[EVENTS_TABLE] |= _by_values(frames[EVENTS_TABLE], columns[EVENTS_TABLE])
    return columns


def propose_reading(frames: Frames, columns: dict[str, dict[str, str]], day_order: str | None) -> CareSettings:
    """The codes and the order of dates: all that it takes to make a `Cohort`."""
    CareSettings(columns).check({name: list(frame) for name, frame in frames.items()})
    codes = propose_events(sorted(set(cells.tidy(frames[EVENTS_TABLE][columns[EVENTS_TABLE]["code"]])[1])))
    return CareSettings.from_json(
        {"columns": columns, "codes": codes, "day_order": day_order or _order(frames, columns)}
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


def _columns(frame: pd.DataFrame, table: str, id_column: str = "") -> dict[str, str]:
    settled = {"id": id_column} if id_column in frame or (id_column and table == PATIENTS_TABLE) else {}
    # A column about the recurrence, such as its stage or date, would give the outcome away in any other role.
    neutral = [name for name in frame if not re.search(_RECURRENCE, name.casefold())]
    if table == PATIENTS_TABLE:
        settled = columns_by_header(frame, {"recurrence": _OUTCOME}, settled)
    return columns_by_header(neutral, _HEADERS[table], settled)


def _by_values(events: pd.DataFrame, columns: dict[str, str]) -> dict[str, str]:
    """Where the headers don't tell: the only free column of dates or numbers is the time, and of words the code."""
    free = {name: events[name].head(1000) for name in events if name not in columns.values()}
    timed = [
        name for name, cut in free.items() if cells.holds_dates(cut) or np.isfinite(cells.each(cut, cells.days)).all()
    ]
    fitting = {"time": timed, "code": [name for name in free if name not in timed]}
    return {role: names[0] for role, names in fitting.items() if role not in columns and len(names) == 1}


def _patients_in(events: Table) -> Table:
    ids = events.frame[_columns(events.frame, EVENTS_TABLE).get("id", events.frame.columns[0])]
    first = ~ids.duplicated().to_numpy()
    return replace(events, frame=ids[first].to_frame().reset_index(drop=True), lines=events.lines[first])


def _order(frames: Frames, columns: dict[str, dict[str, str]]) -> str:
    """One order serves both tables, so a column that proves it settles the others."""
    timed = ("time", "diagnosis", "primary_treatment", "follow_up", "death")
    values = {
        name: cells.tidy(frames[table][name])[1]
        for table, found in columns.items()
        for role, name in found.items()
        if role in timed
    }
    order = dates.day_order_of([value for column in values.values() for value in column])
    if not order and (name := next((name for name in values if dates.leaves_order_open(values[name])), "")):
        raise dates.day_order_question(name)
    return order
