"""How the two tables of care events are read."""

from collections.abc import Collection, Mapping
from typing import Any, Literal, Self

import msgspec

from scoring.care_events.events import EVENTS
from scoring.messages import translatable
from scoring.values import dates, headers
from scoring.values.codes import mapped_code
from scoring.values.headers import NUMBERED, Headers
from scoring.values.numbers import is_number
from scoring.values.roles import Columns, Roles, only_column, only_from, settings_from

PATIENTS_TABLE, EVENTS_TABLE = "patients", "events"

_ADVICE = translatable("Both tables need a column “patient_id”, and the events also “event” and “date” or “day”.")
_WHEN = r"(?:dates?|datum|\bdays?|\bdt|\btage?)"
_RECURRENCE = "(?:recur|relapse|rezidiv)"
_ID = headers.PATIENT | Headers(f"(?:case|study){NUMBERED}?", "^id$")
_CAUSE = Headers("cod", r"\bcause\b|todesursache")


def _dated(*words: str) -> Headers:
    """Headers that name a date or day, and hold one of these words."""
    return Headers(words=" ".join(rf"^(?=.*{_WHEN}\b).*(?:{word})" for word in words))


def _without_outcome(**by_role: Headers) -> dict[str, Headers]:
    """A column about the recurrence, such as its stage or date, would give the outcome away in any other role."""
    return {
        role: Headers(own.names, " ".join(f"^(?!.*{_RECURRENCE}).*?(?:{word})" for word in own.words.split()))
        for role, own in by_role.items()
    }


def _are_times(cells: list[str]) -> bool:
    return dates.holds_dates(cells) or all(map(is_number, cells))


ROLES = {
    PATIENTS_TABLE: Roles(
        {
            "id": translatable("Patient id"),
            "age": translatable("Age at diagnosis"),
            "sex": translatable("Sex"),
            "stage": translatable("Stage"),
            "recurrence": translatable("Known recurrence"),
            "diagnosis": translatable("Date or day of diagnosis"),
            "primary_treatment": translatable("Date or day of primary treatment"),
            "follow_up": translatable("End of follow-up"),
            "surgery": translatable("Type of primary surgery"),
            "death": translatable("Date or day of death"),
            "cause": translatable("Cause of death"),
            "reporter": translatable("Hospital or other reporter"),
        },
        required=("id",),
        advice=_ADVICE,
        headers={
            "recurrence": Headers(
                words=rf"^(?!.*(?:{_WHEN}|time|months?|free|stage|site|type)\b).*{_RECURRENCE} ^(?:label|outcome)$"
            ),
            **_without_outcome(
                id=_ID,
                reporter=headers.REPORTER,
                age=headers.AGE,
                sex=Headers("sex|gender|geschlecht"),
                stage=Headers("stage|stadium", r"\b(?:stage|stadium)\b"),
                cause=_CAUSE,
                follow_up=Headers(
                    words=r"^(?!.*\b(?:months?|years?)\b).*(?:follow\s?up|last\s(?:contact|seen)|censor.*date|nachbeob"
                    r"|letzter\s?kontakt)"
                ),
                diagnosis=_dated(r"diagnos|\bdx\b"),
                primary_treatment=Headers("primarytreatment")
                | _dated("primary|index|anchor", r"surgery|treatment|operation|\bop\b"),
                death=_dated("death|died|sterbe|todes"),
                surgery=Headers(words="surgery|operation"),
            ),
        },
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
        headers=_without_outcome(
            id=_ID,
            cause=_CAUSE,
            time=headers.TIME | headers.DAY | Headers("(?:event|start|service)(?:dates?|datum|days?|dt|time)"),
            code=Headers(
                "(?:event|ereignis)(?:code|type|name|art)?",
                rf"^(?!.*{_WHEN}\b).*\b(?:[ck]ode|type|kind|procedure|service|treatment|category|what)\b",
            ),
        ),
        by_values={"time": only_column(_are_times), "code": only_column(lambda cells: not _are_times(cells))},
        barred={"code": headers.NEVER_A_CODE, "time": headers.NEVER_A_VALUE},
    ),
}
TIME_ROLES = ("time", "diagnosis", "primary_treatment", "follow_up", "death")

BARE_HEADERS = {
    "diagnosis": Headers("diagnosis|diagnosed|dx|(?:erst)?diagnose"),
    "death": Headers("death|died|dead|deceased|dod|tod|verstorben"),
}
"""Under these headers the patients may as well have a code, or yes and no. So the cells decide whether it is a time."""

ANCHORS = {
    "primary_treatment": translatable("primary treatment"),
    "first_surgery": translatable("first surgery"),
    "diagnosis": translatable("diagnosis"),
    "first_event": translatable("first event"),
}
"""What days can count from, best first. A patient who lacks one gets the next."""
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
    version: Literal[1, 2] = 1
    """Which of `cells.READINGS` reads the tables. 0.1.0 stored none."""

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        return settings_from(values, cls)

    def to_json(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)

    def event_of(self, code: str) -> str:
        return mapped_code(code, self.codes)

    def check(self, header_of: Mapping[str, Collection[str]]) -> None:
        only_from(self.columns, ROLES)
        only_from(self.codes.values(), EVENTS)
        for table, roles in ROLES.items():
            roles.check(self.columns.get(table, {}), header_of[table])
