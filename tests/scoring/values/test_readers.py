import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.reading import ReadOptions, Report, Table
from scoring.values import cells, numbers
from scoring.values.headers import PATIENT, TIME, Headers
from scoring.values.roles import Roles
from scoring.values.times import HOUR

ANSWERED = Table(
    pd.DataFrame(), np.arange(0), Report("csv"), options=ReadOptions(day_order="day-first", decimal_mark="point")
)


def hours(texts):
    return cells.times(pd.Series(texts, dtype="str"), "date", ANSWERED, HOUR)[0]


def results(texts):
    return cells.results(pd.Series(texts, dtype="str"), "value", ANSWERED)


@pytest.mark.parametrize(
    ("times", "gaps"),
    [
        (["9:30", "10:00", "47:45", "48"], [0.5, 37.75, 0.25]),
        (["-5", "9", "10,5"], [14, 1.5]),
        (["2024-01-09", "2024-01-09T08:00:00Z", "2024-01-09T11:00:00.000+02:00", "2024-01-09 05:30-0500"], [8, 1, 1.5]),
        (["31.01.2024 9:00", "31.01.2024, 10:00 Uhr", "01.02.2024"], [1, 14]),
        (["1/31/2024 12:30 AM", "1/31/2024 11:00 AM", "1/31/2024 1:00 PM", "2/1/2024"], [10.5, 2, 11]),
        (["45322.25", "45323"], [18]),
        (["20240131", "20240201T0600"], [30]),
    ],
)
def test_times_lie_the_right_hours_apart(times, gaps):
    assert np.diff(hours(times)).tolist() == pytest.approx(gaps)


def test_a_bound_may_name_its_unit():
    found, bounds = results(["<10 mL/min", "55", "greater than 90", "5 mg"])

    np.testing.assert_array_equal(found, [10, 55, 90, np.nan])
    assert bounds.tolist() == [numbers.BELOW, numbers.EXACT, numbers.ABOVE, numbers.EXACT]


@pytest.mark.parametrize(
    ("written", "expected"),
    [(["1.828", "12"], [1828, 12]), (["1,828"], [1828]), (["12.345", "400.5"], [12.345, 400.5])],
)
def test_a_count_has_thousands_unless_its_column_has_fractions(written, expected):
    assert numbers.whole_numbers(written).tolist() == expected


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.text("0123456789.,:<>-+e/ TAMZ²٣\n", max_size=12), max_size=8))
def test_any_text_is_a_finite_number_or_none(texts):
    assert not np.isinf([results(texts)[0], hours(texts), numbers.ages(texts), numbers.whole_numbers(texts)]).any()


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ({}, {"patient": "pid", "time": "time", "id": "nr"}),
        ({"time": ""}, {"patient": "pid", "id": "nr"}),
        ({"patient": "nr"}, {"patient": "nr", "time": "time"}),
        ({"id": "pid"}, {"patient": "pid", "time": "time", "id": "pid"}),
    ],
)
def test_a_choice_counts_first_then_a_filled_column_then_a_whole_header(chosen, expected):
    headers = {"patient": PATIENT, "time": TIME, "id": Headers("nr")}
    frame = pd.DataFrame({"nr": ["1"], "pid": "a", "date": "", "start date": "2", "time": "3"})

    assert Roles(dict.fromkeys(headers, ""), (), "", headers).propose(frame, chosen) == expected
