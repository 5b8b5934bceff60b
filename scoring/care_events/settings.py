"""How the two tables of care events are read."""

from collections.abc import Collection, Mapping
from typing import Any, Literal, Self

import msgspec

from scoring.care_events.events import EVENTS
from scoring.messages import translatable
from scoring.values.cells import by_beginning
from scoring.values.roles import Columns, Roles, only_from, settings_from

PATIENTS_TABLE, EVENTS_TABLE = "patients", "events"

_ADVICE = translatable("Both tables need a column “patient_id”, and the events also “event” and “date” or “day”.")
ROLES = {
    PATIENTS_TABLE: Roles(
        {
            "id": translatable("Patient id"),
            "age": translatable("Age at diagnosis"),
            "stage": translatable("Stage"),
            "recurrence": translatable("Known recurrence"),
            "diagnosis": translatable("Date or day of diagnosis"),
            "primary_treatment": translatable("Date or day of primary treatment"),
            "follow_up": translatable("End of follow-up"),
            "surgery": translatable("Type of primary surgery"),
            "death": translatable("Date or day of death"),
            "cause": translatable("Cause of death"),
        },
        required=("id",),
        advice=_ADVICE,
    ),
    EVENTS_TABLE: Roles(
        {
            "id": translatable("Patient id"),
            "time": translatable("Date or day"),
            "code": translatable("Event code"),
            "cause": translatable("Cause of death"),
        },
        required=("id", "time", "code"),
        advice=_ADVICE,
    ),
}

ANCHORS = {
    "primary_treatment": translatable("primary treatment"),
    "first_surgery": translatable("first surgery"),
    "diagnosis": translatable("diagnosis"),
    "first_event": translatable("first event"),
}
"""Best first. A patient who lacks one gets the next."""
ROWS = {
    "administration": translatable("One administration: a round is more than two"),
    "course": translatable("A whole course: a round is one row"),
}


class CareSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    columns: dict[str, Columns]
    """For each table, the column of each of its `ROLES` that it has."""
    codes: dict[str, str] = {}
    """The event of each local code. One that ends in * stands for all that begin so."""
    anchor: Literal["primary_treatment", "first_surgery", "diagnosis", "first_event"] = "primary_treatment"
    rows: Literal["administration", "course"] = "administration"
    exclusions: bool = False
    day_order: Literal["", "day-first", "month-first"] = ""

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        return settings_from(values, cls)

    def to_json(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)

    def event_of(self, code: str) -> str:
        return by_beginning(code, self.codes)

    def check(self, headers: Mapping[str, Collection[str]]) -> None:
        only_from(self.columns, ROLES)
        only_from(self.codes.values(), EVENTS)
        for table, roles in ROLES.items():
            roles.check(self.columns.get(table, {}), headers[table])
