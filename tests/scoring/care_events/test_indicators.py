from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.care_events.indicators import INDICATORS, WINDOWS, indicator_table
from tests.scoring.care_events.cohorts import cohort_of

LATE = ["chemotherapy", "radiation", "mastectomy", "surgery", "biopsy", "imaging", "metastasis"]
EVENTS = [*LATE, "death_cancer", *["chemotherapy", "oncologist_visit"] * 4]
DAYS = st.integers(-50, 2500) | st.sampled_from([0, 20, 21, 160, 190, 199, 200, 384, 385, 386, 560])
ANCHOR = 20


def slowly(events):
    def days(name):
        return sorted({day - ANCHOR for day, event in events if event == name and day >= 0})

    def late_days(name, window):
        own = days(name)
        if name == "metastasis":
            own = sorted(day - ANCHOR for day, event in events if event == name)[:1]
        if name in ("mastectomy", "surgery") and min(days("chemotherapy"), default=1) <= 0:
            first = min((day for day in days("mastectomy") + days("surgery") if day + ANCHOR < 365), default=0)
            own = [day for day in own if day >= first + 180]
        pause, before = {"chemotherapy": (45, 180), "radiation": (14, 365)}.get(name, (0, -99))
        if own and own[0] < min(before, window):
            last = own.pop(0)
            while own and own[0] - last <= pause:
                last = own.pop(0)
        return [day for day in own if day >= window]

    found = {
        "mastectomy_0": min((day for day in days("mastectomy") if day > 0), default=np.nan),
        "death_cancer": min(days("death_cancer"), default=np.nan),
        "primary_mastectomy": any(day < 180 for day in days("mastectomy")),
    }
    for window in WINDOWS:
        for name in LATE:
            late = late_days(name, window)
            found[f"{name}_{window}"] = late[0] if len(late) > (2 if name == "chemotherapy" else 0) else np.nan
        clusters = [[]]
        for earlier, later in pairwise(days("oncologist_visit")):
            clusters += [[]] * (later - earlier > window)
            clusters[-1].append(later)
        second = clusters[1] if len(clusters) > 1 else []
        found |= {f"cluster_{window}": min(second, default=np.nan), f"visits_{window}": len(second)}
    return found


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.tuples(st.sampled_from("abc"), DAYS, st.sampled_from(EVENTS)), min_size=25, max_size=70))
def test_the_indicators_equal_a_slow_count(rows):
    patients = {"patient_id": list("abcd"), "primary_treatment_day": ANCHOR}
    cohort = cohort_of(patients, rows, rows="administration", codes={name: name for name in EVENTS})

    table = indicator_table(cohort)

    for place, name in enumerate("abcd"):
        expected = slowly([(day, event) for who, day, event in rows if who == name])
        assert expected.keys() == INDICATORS.keys() - {"age", "stage"}
        np.testing.assert_array_equal(table.loc[place, list(expected)].astype(float), list(expected.values()))


def test_a_partial_or_refused_mastectomy_is_none_as_the_primary_surgery():
    stated = ["Modified radical mastectomy", "Mastektomie", "Partial mastectomy", "Mastectomy declined", ""]
    cohort = cohort_of({"patient_id": list("abcde"), "surgery": stated}, [("a", 400, "radiation")])

    assert indicator_table(cohort)["primary_mastectomy"].tolist() == [1, 1, 0, 0, 0]
