import pytest

from reviewapp.kinds.care_events.when import WhenField, checked_when
from scoring.messages import InputError

UNDATED = {"follow_up": "2500", "timeline": {"days": [0], "events": ["mastectomy"]}}
DATED = UNDATED | {"anchor_date": "2010-01-01"}
DEAD = DATED | {"timeline": {"days": [900], "events": ["death_other"]}}


@pytest.mark.parametrize(
    ("text", "patient", "from_chart", "stored"),
    [
        ("31.12.2012", DATED, False, "2012-12-31"),
        ("2012-05", DATED, False, "2012-05"),
        ("2010-06", DATED, False, "2010-06"),
        ("2012-06", DEAD, False, "2012-06"),
        ("180", DATED, False, "180"),
        ("Day 2012", UNDATED, False, "2012"),
        (WhenField().prepare_value("2012"), DATED, False, "2012"),
        ("2020-01-01", DATED, True, "2020-01-01"),
        ("2012-01-01", UNDATED, True, "2012-01-01"),
    ],
)
def test_a_time_that_fits_is_stored(text, patient, from_chart, stored):
    assert checked_when(text, patient, from_chart=from_chart) == stored


@pytest.mark.parametrize(
    ("text", "patient", "from_chart", "cause"),
    [
        ("1900-01-01", DATED, True, r"no earlier than day 180 \(2010-06-30\)"),
        ("1900-01-01", UNDATED, True, "between 1950 and today"),
        ("2012-03", UNDATED, False, "has no dates"),
        ("2010-05", DATED, True, "no earlier than day 180"),
        ("2135-01-01", DATED, True, "future"),
        ("999999", DATED, True, "future"),
        ("2012", UNDATED, True, "a year or a day"),
        ("901", DEAD, True, "than the death"),
        ("2501", DATED, False, "follow-up ends on day 2500"),
        ("20000", UNDATED, True, "ten years"),
        ("01/02/2012", DATED, True, "YYYY-MM-DD"),
    ],
)
def test_any_other_is_refused_with_the_cause(text, patient, from_chart, cause):
    with pytest.raises(InputError, match=cause):
        checked_when(text, patient, from_chart=from_chart)
