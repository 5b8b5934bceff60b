import numpy as np
import pandas as pd
import pytest

from scoring.care_events import cells
from scoring.care_events.arranging import arranged
from scoring.care_events.indicators import indicator_table
from scoring.care_events.items import facts, patient_fingerprints, timelines
from scoring.care_events.mapping import propose_events
from scoring.care_events.notes import notes
from scoring.care_events.proposal import frames_of, propose_columns, propose_reading
from scoring.care_events.settings import CareSettings
from scoring.messages import InputError
from scoring.reading import Ambiguous, Report, Table
from tests.scoring.care_events.cohorts import cohort_of, judged


def said(cohort):
    return " ".join(map(str, notes(cohort)))


@pytest.mark.parametrize(
    ("code", "event"),
    [
        ("CHEMO", "chemotherapy"),
        ("Strahlentherapie", "radiation"),
        ("radiation oncologist visit", "oncologist_visit"),
        ("surgical biopsy", "biopsy"),
        ("breastMRI", "imaging"),
        ("death_cancer", "death_cancer"),
        ("Death, non-cancer", "death_other"),
        ("surgery", "surgery"),
        ("hormone_therapy", None),
    ],
)
def test_a_code_is_proposed_by_its_words(code, event):
    assert propose_events([code, "mastectomy"]).get(code) == event


def test_bare_surgery_stands_in_for_a_mastectomy_and_that_is_said():
    assert "“surgery” counts as a mastectomy" in said(cohort_of({"patient_id": ["a"]}, [("a", 500, "surgery")]))


def test_a_code_is_mapped_by_its_longest_beginning_and_the_rest_is_reported():
    rows = [("a", 400, "8-542"), ("a", 500, "8-522"), ("a", 9, "X1"), ("a", 10, "X1")]
    cohort = cohort_of({"patient_id": ["a"]}, rows, codes={"8-5*": "chemotherapy", "8-52*": "radiation"})

    assert timelines(cohort, np.array([0]))[0]["events"] == ["other", "other", "chemotherapy", "radiation"]
    assert "no indicator uses: 2. Their codes: X1 (2)." in said(cohort)


def test_each_patient_gets_the_best_anchor_that_there_is_and_it_is_said():
    patients = {
        "patient_id": list("abcde"),
        "date of diagnosis": ["01.01.2020", "01.01.2020", "01.01.2020", "", ""],
        "date of primary treatment": ["11.01.2020", "", "", "", ""],
        "follow_up_days": 500,
    }
    rows = [("b", "21.01.2020", "mastectomy"), ("c", "21.01.2021", "mastectomy"), ("d", "01.03.2020", "imaging")]

    cohort = cohort_of(patients, rows)

    assert list(cohort.anchors[1]) == ["primary_treatment", "first_surgery", "diagnosis", "first_event", ""]
    assert list(facts(cohort)["anchor_date"]) == ["2020-01-11", "2020-01-21", "2020-01-01", "2020-03-01", ""]
    assert list(facts(cohort)["follow_up"]) == ["490", "480", "500", "500", "0"]
    assert "Patients whose anchor is the first surgery: 1." in said(cohort)


def test_a_death_takes_its_cause_from_the_table_of_patients():
    patients = {
        "patient_id": list("abcd"),
        "cause of death": ["C50.9", "I21", "breast cancer", "C50"],
        "death day": ["", "", "700", ""],
    }

    data = indicator_table(cohort_of(patients, [("a", 600, "death"), ("b", 600, "death")]))

    np.testing.assert_array_equal(data["death_cancer"], [600, np.nan, 700, np.nan])


def test_the_papers_exclusions_are_counted_and_applied_on_request():
    patients = {"patient_id": [*"abcd", ""], "stage": ["IV", "IIB", "1", "0", "I"]}
    rows = [("a", 400, "radiation"), ("b", 9, "other primary"), ("c", 364, "emigration"), ("d", 365, "emigration")]

    assert "would exclude (stage IV): 1." in said(cohort_of(patients, rows))
    assert judged(indicator_table(cohort_of(patients, rows)))["status"][0] == "recurrence"
    cohort = cohort_of(patients, rows, exclusions=True)
    assert list(cohort.exclusion) == ["stage_iv", "other_primary", "emigrated", "", "no_id"]
    assert list(judged(indicator_table(cohort))["score"] > 0) == [False, False, False, True, False]


def test_what_can_not_be_used_is_reported_by_line():
    patients = {"patient_id": ["007", "7"], "recurrence": ["yes", "perhaps"]}
    rows = [("007", 400, "radiation"), ("07", 400, "radiation"), ("7", "soon", "radiation"), ("007", -3, "biopsy")]

    cohort = cohort_of(patients, rows)

    assert list(cohort.known) == [1, -1]
    for part in ("unlisted patients, which are left out: 1 (lines 3)", "day, which are left out: 1 (lines 4)"):
        assert part in said(cohort)
    for part in ("missing: 1 (lines 3)", "before the diagnosis, which no indicator uses: 1", "without events: 1"):
        assert part in said(cohort)


@pytest.mark.parametrize(
    ("patients", "day", "refusal"),
    [
        ({"patient_id": ["a", "a"]}, "1", "repeated in line 3"),
        ({"patient_id": ["b"]}, "1", "No event has"),
        ({"patient_id": ["a"], "diagnosis_date": "2020-01-01"}, "1", "holds dates, but"),
        ({"patient_id": ["a"], "primary_treatment_day": "43831"}, "2021-03-01", "needs dates too"),
        ({"age": ["50"]}, "1", "need a column “patient_id”"),
    ],
)
def test_tables_that_do_not_fit_are_refused(patients, day, refusal):
    with pytest.raises(InputError, match=refusal):
        cohort_of(patients, [("a", day, "radiation")])


def test_events_without_a_code_are_refused_for_that_and_not_taken_for_the_patients():
    patients = {"patient_id": ["a"], "diagnosis_date": "2020-01-01", "treatment_date": "2020-01-09"}
    events = {"patient_id": ["a", "a"], "date": "2020-02-01"}
    tables = {
        name: Table(pd.DataFrame(columns), np.arange(len(columns["patient_id"])), Report("csv"))
        for name, columns in [("p", patients), ("e", events)]
    }
    frames = frames_of(arranged(tables))

    with pytest.raises(InputError, match="No column was found for: code"):
        propose_reading(frames, propose_columns(frames), None)


def test_the_order_of_day_and_month_is_never_guessed():
    rows = [("a", "01/02/2021", "radiation")]
    with pytest.raises(Ambiguous):
        cohort_of({"patient_id": ["a"]}, rows)
    assert cohort_of({"patient_id": ["a"], "diagnosis_date": "31/01/2020"}, rows).days_of("radiation")[1] == [367]


def test_columns_are_told_by_their_values_where_headers_do_not_help():
    events = pd.DataFrame({"k": ["a"], "x": ["radiation"], "y": ["400"]})
    assert cohort_of({"k": ["a"]}, events).settings.columns["events"] == {"id": "k", "time": "y", "code": "x"}


def test_day_numbers_are_read_as_spreadsheets_write_them():
    np.testing.assert_array_equal(cells.days(["1,828", "365.0", "-5", "1e9", "x"]), [1828, 365, -5, np.nan, np.nan])


def test_a_fingerprint_follows_the_timeline_but_not_its_order():
    def fingerprints(rows):
        cohort = cohort_of({"patient_id": ["a", "b"]}, rows)
        return patient_fingerprints(cohort, facts(cohort)).tolist()

    rows = [("a", 5, "biopsy"), ("a", 400, "radiation"), ("b", 7, "biopsy")]
    before, after = fingerprints(rows), fingerprints([("a", 6, "biopsy"), *rows[1:]])
    assert fingerprints(rows[::-1]) == before
    assert [old == new for old, new in zip(before, after, strict=True)] == [False, True]


def test_a_column_about_the_recurrence_gets_no_other_role():
    patients = {"patient_id": ["a"], "stage at recurrence": "IV", "relapse day": 400, "relapse_free": 0, "Recurred": 1}
    columns = cohort_of(patients, [("a", 400, "radiation")]).settings.columns["patients"]
    assert columns == {"id": "patient_id", "recurrence": "Recurred"}


def test_recording_a_recurrence_changes_the_fingerprint_so_that_the_finding_counts_as_corrected():
    cohorts = [cohort_of({"patient_id": ["a"], "recurrence": known}, [("a", 400, "radiation")]) for known in ("", 0, 1)]
    unknown, clear, recorded = (patient_fingerprints(cohort, facts(cohort))[0] for cohort in cohorts)

    assert unknown == clear != recorded


@pytest.mark.parametrize(
    ("rows", "first", "now"),
    [
        ([("1", "12.345"), ("1", "400.5"), ("1.0", "7")], [400, 12345], [7, 12, 400]),
        ([("1", "31.01.2020"), ("1", "01.02.2020"), ("1", "02.02.2020, 10:00")], [0, 1], [0, 1, 2]),
    ],
)
def test_an_extract_whose_settings_have_no_version_keeps_its_timelines(rows, first, now):
    events = [(*row, "biopsy") for row in rows]
    for version, expected in [(CareSettings.from_json({"columns": {}}).version, first), (2, now)]:
        assert (
            timelines(cohort_of({"patient_id": ["1"]}, events, version=version), np.array([0]))[0]["days"] == expected
        )
