"""Accounts for what a cohort made of its tables."""

from collections.abc import Iterator

import numpy as np

from scoring.care_events.cohort import EXCLUSIONS, Cohort
from scoring.care_events.events import EVENTS, NUMBER_OF, is_unspecified_surgery
from scoring.care_events.settings import ANCHORS, EVENTS_TABLE, PATIENTS_TABLE
from scoring.messages import Message, translatable
from scoring.values.cells import noted

_CODES_NAMED = 20
_LEFT_OUT = {
    "id": translatable("Events of unlisted patients, which are left out: %(count)s (lines %(lines)s)."),
    "time": translatable("Events without a readable date or day, which are left out: %(count)s (lines %(lines)s)."),
}
_UNREAD = translatable("Cells of “%(name)s” that can’t be read, which count as missing: %(count)s (lines %(lines)s).")
_ROWS = {
    "administration": translatable("A row of chemotherapy is read as one administration, so a round takes three."),
    "course": translatable("A row of chemotherapy is read as a whole course, so one makes a round."),
}


def notes(cohort: Cohort) -> list[Message]:
    found = [*_anchors(cohort), Message(_ROWS[cohort.settings.rows]), *_codes(cohort), *_gaps(cohort)]
    return [*found, *_exclusions(cohort), *_faults(cohort)]


def _anchors(cohort: Cohort) -> Iterator[Message]:
    counts = cohort.anchors[1].value_counts()
    if not counts["primary_treatment"]:
        yield Message("No date of primary treatment is used, so days count from another anchor.")
    for name, label in ANCHORS.items():
        if count := int(counts[name]):
            yield Message("Patients whose anchor is the %(anchor)s: %(count)s.", anchor=Message(label), count=count)


def _codes(cohort: Cohort) -> Iterator[Message]:
    mapped = cohort.settings.codes
    counts = cohort.events["code"][cohort.events["event"] == NUMBER_OF["other"]].value_counts()
    if len(unmapped := counts[(counts > 0) & np.array([not cohort.settings.event_of(code) for code in counts.index])]):
        named = [f"{code or '–'} ({count})" for code, count in unmapped.head(_CODES_NAMED).items()]
        yield Message(
            "Events with an unmapped code, which no indicator uses: %(count)s. Their codes: %(codes)s.",
            count=int(unmapped.sum()),
            codes=named + ["…"] * (len(unmapped) > _CODES_NAMED),
        )
    for code in (code for code, event in mapped.items() if event == "mastectomy" and is_unspecified_surgery(code)):
        yield Message("The code “%(code)s” counts as a mastectomy, though it may also be other surgery.", code=code)
    present = np.bincount(cohort.events["event"], minlength=len(EVENTS))
    for event in ("chemotherapy", "radiation", "mastectomy", "death_cancer"):
        if not present[NUMBER_OF[event]]:
            yield Message(
                "The published tree asks for an event that never occurs: %(event)s.", event=Message(EVENTS[event])
            )


def _gaps(cohort: Cohort) -> Iterator[Message]:
    patient = cohort.events["patient"].to_numpy()
    if early := int((cohort.events["time"].to_numpy() < cohort.diagnosis[patient]).sum()):
        yield Message("Events before the diagnosis, which no indicator uses: %(count)s.", count=early)
    if without := int(np.isnan(cohort.first_event).sum()):
        yield Message("Patients without events: %(count)s.", count=without)
    if "follow_up" not in cohort.settings.columns[PATIENTS_TABLE]:
        yield Message("No column gives the end of follow-up, so each patient’s last event stands in for it.")


def _exclusions(cohort: Cohort) -> Iterator[Message]:
    counts = cohort.exclusion.value_counts()
    for name, label in EXCLUSIONS.items():
        if count := int(counts[name]):
            yield (
                Message("Patients excluded (%(why)s): %(count)s.", why=Message(label), count=count)
                if cohort.settings.exclusions
                else Message(
                    "Patients kept whom the paper would exclude (%(why)s): %(count)s.", why=Message(label), count=count
                )
            )


def _faults(cohort: Cohort) -> Iterator[Message]:
    # A column's faults are known once it has been read.
    _ = cohort.follow_up
    for (table, role), lines in cohort.faults.items():
        wording = _LEFT_OUT[role] if table == EVENTS_TABLE else _UNREAD
        yield from noted(wording, lines, name=cohort.settings.columns[table].get(role, ""))
