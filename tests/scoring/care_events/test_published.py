import pytest

from scoring.care_events.indicators import indicator_table
from scoring.care_events.published import PublishedTree
from tests.scoring.care_events.cohorts import cohort_of, judged, one_patient

ROUND = [(400, "chemotherapy"), (421, "chemotherapy"), (442, "chemotherapy")]


def test_a_cohort_built_to_figure_1_gives_the_papers_validity():
    leaves = [
        ([*ROUND, (500, "radiation")], 79, 70),
        ([(365, "radiation"), (900, "death_cancer")], 32, 23),
        ([(200, "mastectomy"), (700, "death_cancer")], 24, 18),
        ([(200, "mastectomy")], 9, 3),
        ([(0, "mastectomy"), *ROUND[:2], (364, "radiation"), (800, "death_other")], 454, 7),
    ]
    people = [(events, int(number < true)) for events, size, true in leaves for number in range(size)]
    patients = {"patient_id": range(598), "primary_treatment_day": 0, "recurrence": [known for _, known in people]}
    rows = [(name, *event) for name, (events, _) in enumerate(people) for event in events]
    data = indicator_table(cohort_of(patients, rows, rows="administration"))

    detector = PublishedTree().fit(data)

    shares = detector.account_.validity["published"].shares()
    assert [len(rows) for rows in detector.tree_.rows_by_leaf(data)] == [79, 32, 24, 9, 454]
    counts = [(shares[name].count, shares[name].total) for name in ("sensitivity", "specificity", "ppv")]
    assert counts == [(114, 121), (447, 477), (114, 144)]
    assert (round(shares["sensitivity"].low, 3), round(shares["sensitivity"].high, 3)) == (0.884, 0.976)


@pytest.mark.parametrize(("day", "status"), [(364, "no_recurrence"), (365, "recurrence"), (366, "recurrence")])
def test_the_window_opens_on_day_365(day, status):
    cases = [
        one_patient((day, "radiation")),
        one_patient((day, "chemotherapy"), rows="course"),
        one_patient((day, "chemotherapy"), *ROUND[:2]),
    ]
    assert [judged(data)["status"][0] for data in cases] == [status] * 3


@pytest.mark.parametrize(
    ("events", "follow_up", "status"),
    [
        ([], 365, "no_recurrence"),
        ([], 364, "too_short"),
        ([(400, "imaging")], 100, "no_recurrence"),
        ([(100, "death_cancer")], 100, "recurrence"),
        ([(0, "mastectomy")], 2000, "no_recurrence"),
        ([(0, "lumpectomy"), (19, "mastectomy")], 2000, "no_recurrence"),
        ([(0, "lumpectomy"), (180, "mastectomy")], 2000, "recurrence"),
        ([(60, "lumpectomy"), (200, "mastectomy")], 2000, "no_recurrence"),
        ([(170, "chemotherapy"), (210, "mastectomy")], 2000, "no_recurrence"),
        ([(210, "mastectomy")], 2000, "recurrence"),
        ([(day, "radiation") for day in range(350, 380)], 2000, "no_recurrence"),
        ([(day, "radiation") for day in (200, 360, 367)], 2000, "recurrence"),
        ([(day, "chemotherapy") for day in range(40, 440, 21)], 2000, "no_recurrence"),
        ([(day, "chemotherapy") for day in range(300, 440, 21)], 2000, "recurrence"),
        ([(400, "lumpectomy")], 2000, "no_recurrence"),
        ([(-5, "death_cancer"), (-400, "radiation")], 2000, "no_recurrence"),
        ([ROUND[0]] * 3, 2000, "no_recurrence"),
        (ROUND[::-1], 2000, "recurrence"),
    ],
)
def test_a_patients_status(events, follow_up, status):
    assert judged(one_patient(*events, follow_up=follow_up))["status"][0] == status


def test_the_window_and_the_mastectomy_can_be_moved():
    data = one_patient((200, "radiation"))
    assert judged(data, window=180)["status"][0] == "recurrence"
    assert judged(one_patient((200, "mastectomy")), mastectomy_from=365)["status"][0] == "no_recurrence"
    assert judged(one_patient((9, "mastectomy")), mastectomy_from=0)[["status", "day"]].iloc[0].tolist() == [
        "recurrence",
        9,
    ]


@pytest.mark.parametrize(("chemotherapy", "status"), [(0, "no_recurrence"), (40, "recurrence")])
def test_a_primary_treatment_that_is_chemotherapy_is_followed_by_the_primary_surgery(chemotherapy, status):
    rows = [("a", chemotherapy, "chemotherapy"), ("a", 200, "mastectomy")]
    cohort = cohort_of({"patient_id": ["a"], "primary_treatment_day": 0, "follow_up_days": 900}, rows)
    assert judged(indicator_table(cohort))["status"][0] == status


def test_a_new_secondary_malignancy_flags_nobody_but_comes_first_among_the_unflagged():
    timelines = [[(900, "C79.5")], [(900, "biopsy"), (910, "lumpectomy")], [(10, "C77.3"), (900, "C77.3")], []]
    new, operated, coded_again, quiet = (judged(one_patient(*events))["score"][0] for events in timelines)
    assert 0.5 > new > operated > coded_again == quiet


@pytest.mark.parametrize(
    ("events", "day"),
    [
        (ROUND, 400),
        ([(380, "biopsy"), *ROUND], 380),
        ([(370, "biopsy"), (900, "radiation")], 900),
        ([(174, "death_cancer")], 174),
        ([(370, "C78.7"), *ROUND], 370),
    ],
)
def test_the_estimated_day_is_that_of_the_first_sign(events, day):
    assert judged(one_patient(*events))["day"][0] == day


def test_the_reason_gives_the_rule_and_the_papers_counts():
    data = one_patient((400, "radiation"))

    ((fields, reason),) = PublishedTree().fit(data).explain(data)

    assert fields == ("radiation",)
    assert str(reason) == (
        "Flagged as a recurrence. With radiation from day 365 on. Without a new round of chemotherapy from day 365 on. "
        "Recurrences among such patients in the paper: 23 of 32."
    )
