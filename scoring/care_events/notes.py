"""Accounts for what a cohort made of its tables."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from scoring.care_events.cohort import EXCLUSIONS, Cohort
from scoring.care_events.events import DEATHS, EVENTS, NUMBER_OF
from scoring.care_events.mapping import is_unspecified_surgery
from scoring.care_events.settings import ANCHORS, EVENTS_TABLE, PATIENTS_TABLE
from scoring.dataset import most_left_out
from scoring.messages import Message, shortened, translatable
from scoring.values.cells import noted, read_each
from scoring.values.roles import described_mapping

_CODES_NAMED = 20
_NO_SIGNS = ("other", "diagnosis", "primary_treatment")
_NOT_OF_CANCER = ("other", "imaging", "biopsy", "emigration", "death_other")
"""Anybody's record has these events. Alone they are of use only to trees that learn from known recurrences."""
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
    return [*found, *_causes(cohort), *_exclusions(cohort), *_faults(cohort)]


def mappings(cohort: Cohort) -> list[Message]:
    """The event that each code in the data is read as, and what each cause of death is read as."""
    codes = {code: event for code in _code_counts(cohort).index if (event := cohort.settings.event_of(code))}
    sentences = described_mapping(dict(sorted(codes.items(), key=lambda pair: NUMBER_OF[pair[1]])))
    if cancers := _causes_read_as(cohort, True):
        sentences.append(Message("Causes of death that are read as cancer: %(causes)s.", causes=cancers))
    if others := _causes_read_as(cohort, False):
        sentences.append(Message("Causes of death that are read as no cancer: %(causes)s.", causes=others))
    return sentences


def obstacle(cohort: Cohort, rows: int) -> Message | None:
    """Why these `rows` of events can show no recurrence."""
    left_out = [
        note for role, wording in _LEFT_OUT.items() for note in noted(wording, cohort.faults[EVENTS_TABLE, role])
    ]
    if found := most_left_out(rows - cohort.rows_used, rows, left_out):
        return found[0]
    events = cohort.events["event"]
    has_signs = _has_others(events[: cohort.rows_used], _NO_SIGNS)
    if has_signs and (_has_others(events, _NOT_OF_CANCER) or (cohort.known == 1).any()):
        return None
    return Message(
        "No code in the column “%(name)s” is mapped to the care of a cancer, its spread or a death from it, so no "
        "recurrence can be found. Choose another column, or map these codes, as in code.8-54*=chemotherapy: %(codes)s.",
        name=cohort.settings.columns[EVENTS_TABLE]["code"],
        codes=shortened([code or "–" for code in _code_counts(cohort).index], _CODES_NAMED),
    )


def _has_others(events: pd.Series, names: Sequence[str]) -> bool:
    return bool(np.isin(events, [NUMBER_OF[name] for name in names], invert=True).any())


def _code_counts(cohort: Cohort) -> pd.Series:
    counts = cohort.events["code"][: cohort.rows_used].value_counts()
    return counts[counts > 0]


def _causes_read_as(cohort: Cohort, is_cancer: bool | None) -> list[str]:
    return [cause for cause, found in cohort.causes.items() if found is is_cancer]


def _causes(cohort: Cohort) -> Iterator[Message]:
    if unread := _causes_read_as(cohort, None):
        yield Message(
            "Causes of death that are not understood, and count as no cancer: %(causes)s. "
            "Map any that is one as a code, to death_cancer.",
            causes=shortened(unread, _CODES_NAMED),
        )
    of_cancer = read_each(cohort.written("cause"), lambda causes: [bool(cohort.causes.get(each)) for each in causes])
    if undated := int((of_cancer & np.isnan(cohort.earliest(*cohort.of(*DEATHS)))).sum()):
        yield Message("Deaths from cancer without a date or day, which no indicator uses: %(count)s.", count=undated)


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
        yield Message(
            "Events with an unmapped code, which no indicator uses: %(count)s. Their codes: %(codes)s.",
            count=int(unmapped.sum()),
            codes=shortened([f"{code or '–'} ({count})" for code, count in unmapped.items()], _CODES_NAMED),
        )
    for code in (code for code, event in mapped.items() if event == "mastectomy" and is_unspecified_surgery(code)):
        yield Message("The code “%(code)s” counts as a mastectomy, though it may also be other surgery.", code=code)
    present = np.bincount(cohort.events["event"], minlength=len(EVENTS))
    if present[NUMBER_OF["metastasis"]]:
        yield Message(
            "Secondary malignancies are a sign for trees from your labels. "
            "The published tree flags nobody for one, but sends such patients to chart review."
        )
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
