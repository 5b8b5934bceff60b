"""Small cohorts for the tests."""

import pandas as pd
from msgspec import structs

from scoring.care_events.cohort import Cohort
from scoring.care_events.indicators import indicator_table
from scoring.care_events.proposal import propose_columns, propose_counting, propose_reading
from scoring.care_events.published import PublishedTree


def cohort_of(patients, events, **settings):
    """From two frames, or from a dictionary of columns and (id, day, event) rows. Lines count from 2."""
    if not isinstance(events, pd.DataFrame):
        events = pd.DataFrame(events, columns=["patient_id", "day", "event"])
    tables = {"patients": pd.DataFrame(patients), "events": events}
    frames = {name: frame.astype(str).set_axis(range(2, len(frame) + 2)) for name, frame in tables.items()}
    proposed = propose_counting(Cohort(frames, propose_reading(frames, propose_columns(frames), None)))
    return Cohort(frames, structs.replace(proposed, **settings))


def one_patient(*events, follow_up=2000, **settings):
    """The indicators of a patient with these (day, event) pairs, whose primary treatment was on day 0."""
    patients = {"patient_id": ["a", "b"], "follow_up_days": follow_up}
    rows = [("b", 0, "mastectomy"), *(("a", *event) for event in events)]
    return indicator_table(cohort_of(patients, rows, **{"anchor": "diagnosis", "rows": "administration"} | settings))[
        :1
    ]


def judged(data, **parameters):
    assessment = PublishedTree(**parameters).fit(data).assess(data)
    return pd.DataFrame({"score": assessment.scores, **assessment.details})
