import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.observations.robust import RobustDetector
from scoring.observations.robust.neighbours import NONE, Runs

SIZE = 2_000
CLEAN = {
    "bell": lambda rng: rng.normal(100, 15, SIZE).round(),
    "skewed": lambda rng: rng.lognormal(3, 1.2, SIZE).round(1),
    "counts": lambda rng: rng.poisson(1.5, SIZE),
    "yes or no": lambda rng: rng.random(SIZE) < 0.03,
    "constant": lambda rng: np.ones(SIZE),
    "signed": lambda rng: rng.normal(0, 4, SIZE).round(1),
    "rarely negative": lambda rng: rng.normal(5, 2, SIZE).round(1),
    "dipstick": lambda rng: rng.choice([0, 30, 100, 300], SIZE, p=[0.7, 0.15, 0.1, 0.05]),
    "mostly absent": lambda rng: (rng.random(SIZE) < 0.3) * rng.lognormal(4, 0.6, SIZE).round(),
    "saturation": lambda rng: 100 - rng.gamma(1.2, 2.5, SIZE).round(),
    "some treated": lambda rng: np.append(rng.lognormal(0.9, 0.35, 200), rng.normal(1.05, 0.08, 1_800)).round(1),
}


def population(code, median, between, within, decimals=0):
    """Four readings of each of 500 patients."""
    rng = np.random.default_rng(0)
    logs = rng.normal(0, between, (500, 1)) + rng.normal(0, within, (500, 4))
    values = np.round(median * np.exp(logs.ravel()), decimals)
    return pd.DataFrame({"patient": np.arange(SIZE) // 4, "time": np.arange(SIZE), "code": code, "value": values})


def judged(data, series, **columns):
    """The basis and the reason for each value of one more patient."""
    own = {"patient": -1, "time": range(len(series)), "code": data["code"][0], "value": series}
    data = pd.concat([pd.DataFrame(own | columns), data], ignore_index=True).fillna({"bound": 0})
    assessment, own = RobustDetector().fit(data).assess(data), slice(len(series))
    return list(assessment.details["basis"][own]), [
        str(reason) for _, reason, *_ in assessment.item_explanations()[own]
    ]


@pytest.mark.parametrize("shape", CLEAN)
def test_a_clean_code_gets_no_flags(shape):
    values = CLEAN[shape](np.random.default_rng(0)).astype(float)
    data = pd.DataFrame({"code": "x", "value": values})

    assert not RobustDetector().fit(data).flagged(data).any()


@pytest.mark.parametrize("share", [0.001, 0.05, 0.2])
@pytest.mark.parametrize("fault", [lambda value: value * 1.8 + 32, np.zeros_like, lambda value: value / 10])
def test_a_common_fault_does_not_hide_itself(share, fault):
    data = population("Temp", 37, 0.012, 0.007, 1)
    wrong = data.index % round(1 / share) == 0
    data.loc[wrong, "value"] = fault(data["value"][wrong])

    assert (RobustDetector().fit(data).flagged(data) == wrong).all()


def test_the_reason_names_the_slip():
    bases, reasons = judged(population("Temp", 37, 0.012, 0.007, 1), [36.9, 98.6, 37.1, 3.72, 37.3, -1])

    assert bases == ["", "distribution", "", "distribution", "", "placeholder"]
    assert "Converted from °F to °C it would be 37." in reasons[1]
    assert "decimal point moved it would be 37.2." in reasons[3]


def test_a_slip_inside_the_range_shows_in_the_series():
    weights = population("Weight", 80, 0.25, 0.02, 1)

    bases, reasons = judged(weights, [60.1, 60.1, 132.5, 60.4])
    assert bases == ["", "", "neighbours", ""]
    assert "from lb to kg" in reasons[2]
    assert judged(weights, [131, 132.5, 132])[0] == ["", "", ""]


def test_a_value_that_the_series_leads_up_to_is_sick_and_not_wrong():
    sodium = population("Na", 140, 0.01, 0.02)
    detector = RobustDetector().fit(sodium)
    decline = pd.DataFrame({"patient": 1, "time": range(12), "code": "Na", "value": np.arange(140, 104, -3.0)})
    alone = detector.flagged(decline.assign(patient=range(12)))

    assert alone.any()
    assert not detector.flagged(decline)[alone.argmax()]


def test_a_placeholder_is_found_among_real_high_values():
    bases, _ = judged(population("ALT", 60, 1.3, 0.2), [998])
    heaped = population("ALT", 60, 1.3, 0.2)
    heaped.loc[::100, "value"] = 999

    assert bases == [""]
    assert judged(heaped, [999])[0] == ["placeholder"]


def test_a_zero_is_no_placeholder_where_the_patients_values_run_down_to_it():
    rng = np.random.default_rng(0)
    shares = (97 - rng.gamma(1.3, 14, SIZE)).round().clip(3)
    detector = RobustDetector().fit(pd.DataFrame({"code": "Neutrophils", "value": shares}))
    series = pd.DataFrame({"code": "Neutrophils", "patient": list("aaabbb"), "time": range(6)})

    assert detector.flagged(series.assign(value=[8, 0, 5, 80, 0, 75])).nonzero()[0].tolist() == [4]


def test_a_bound_is_judged_only_on_the_side_that_it_rules_out():
    bases, _ = judged(population("K", 4, 0.1, 0.05, 1), [400, 400, 0.01], bound=[-1, 1, 1])

    assert bases == ["", "distribution", ""]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), min_size=1, max_size=12))
def test_neighbours_are_those_that_a_plain_search_finds(rows):
    patients, trusted = map(np.array, zip(*sorted(rows, key=lambda row: row[0]), strict=True))
    places = np.arange(len(rows))
    runs = Runs.of(pd.DataFrame({"patient": patients, "time": places, "value": places}))

    for place, found in enumerate(zip(*runs.neighbours(trusted), strict=True)):
        own = [other for other in places if trusted[other] and patients[other] == patients[place]]
        before, after = [other for other in own[::-1] if other < place], [other for other in own if other > place]
        assert list(found) == ([before[0], after[0]] if before and after else [*before, *after, NONE, NONE][:2])


@pytest.mark.parametrize(
    ("code", "value", "age", "basis"),
    [
        ("Weight", 3.4, 0, ""),
        ("Weight", 3.4, 60, "distribution"),
        ("Weight", 3_400, 0, "distribution"),
        ("Weight", 0, 0, "placeholder"),
        ("Heart rate", 3.4, 0, "distribution"),
    ],
)
def test_only_a_childs_small_body_is_no_flag_among_adults(code, value, age, basis):
    bases, reasons = judged(population(code, 77, 0.2, 0.01, 1).assign(age=60), [value], age=age)

    assert bases == [basis]
    assert ("is a child" in reasons[0]) == (not basis)
