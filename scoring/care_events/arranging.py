"""Which of the files hold the events, and which the patients."""

from collections.abc import Mapping
from dataclasses import replace

from scoring.care_events.mapping import propose_event
from scoring.care_events.settings import BARE_HEADERS, EVENTS_TABLE, PATIENTS_TABLE, ROLES
from scoring.messages import InputError
from scoring.reading import Table
from scoring.reading.several import joined

_SAMPLE_ROWS = 2_000
_CODES_TRIED = 50
_LIKE_PATIENTS = -2
"""The `_likeness_to_events` of a table with two columns about patients and no sign of events."""


def arranged(files: Mapping[str, Table]) -> dict[str, Table]:
    """The table that looks most like events, with all that have its columns, and the others as the patients."""
    likeness, _, header = max(
        (_likeness_to_events(table), len(table.frame), sorted(table.frame)) for table in files.values()
    )
    parts = {
        role: {
            name: table for name, table in files.items() if (sorted(table.frame) == header) == (role == EVENTS_TABLE)
        }
        for role in (PATIENTS_TABLE, EVENTS_TABLE)
    }
    if likeness <= _LIKE_PATIENTS:
        raise InputError(
            "This is a table of patients, with one row for each. "
            "Add the table of their events, with a patient’s id, a date or day, and a code in each row."
        )
    tables = {role: joined(part) for role, part in parts.items() if part}
    return {PATIENTS_TABLE: tables.get(PATIENTS_TABLE) or _patients_in(tables[EVENTS_TABLE]), **tables}


def _likeness_to_events(table: Table) -> int:
    """Three points for each sign of events, less one for each of up to three columns that describe a patient."""
    if table.known.roles:
        return 9 if "code" in table.known.roles else 0
    sample = table.frame.head(_SAMPLE_ROWS)
    of_patient = ROLES[PATIENTS_TABLE].propose(sample)
    ids = table.frame[of_patient.get("id", sample.columns[0])]
    about_patient = [name for role, name in of_patient.items() if role not in ("id", "cause")]
    rest = sample.drop(columns=about_patient)
    of_event = ROLES[EVENTS_TABLE]._replace(by_values={}).propose(rest)
    code = ROLES[EVENTS_TABLE].propose(rest).get("code")
    named = {propose_event(str(each)) for each in rest[code].value_counts().index[:_CODES_TRIED]} if code else set()
    signs = [
        {"time", "code"} <= of_event.keys(),
        ids.nunique() < 0.9 * len(ids),
        "time" in of_event and bool(named - {"", "other", "diagnosis"}),
    ]
    bare = [name for name in rest for each in BARE_HEADERS.values() if each.rank_by_name(name) is not None]
    return 3 * sum(signs) - min(len(about_patient) + len(bare), 3)


def _patients_in(events: Table) -> Table:
    """A table of the ids alone, for events that come without one of patients."""
    ids = events.frame[ROLES[EVENTS_TABLE].propose(events.frame).get("id", events.frame.columns[0])]
    first = ~ids.duplicated().to_numpy()
    return replace(events, frame=ids[first].to_frame().reset_index(drop=True), lines=events.lines[first])
