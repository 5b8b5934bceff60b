"""Stray units, common zeros, saturations, values taken together and accepted ranges."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.messages import InputError
from scoring.observations.proposed_limits import QUANTILES, proposed_limits
from scoring.observations.ranges import Range
from scoring.observations.robust import RobustDetector
from scoring.observations.units import conversion


def usual(code, mean, spread, unit="", size=300, seed=0, **more):
    values = np.random.default_rng(seed).normal(mean, spread, size).round(1)
    return pd.DataFrame({"patient": range(size), "code": code, "unit": unit, "value": values, **more})


def added(data, *rows, **shared):
    """The data with further rows of (value, unit), each of another patient."""
    more = pd.DataFrame(rows, columns=["value", "unit"]).assign(patient=range(10**6, 10**6 + len(rows)))
    return pd.concat([data, more.assign(**{"code": data["code"][0], **shared})], ignore_index=True)


def flags(data, **options):
    detector = RobustDetector(**options).fit(data)
    assessed = detector.assess(data)
    np.testing.assert_array_equal(assessed.scores, detector.anomaly_score(data))
    reasons = assessed.item_explanations()
    return {int(row): str(reasons[row].reason) for row in np.flatnonzero(assessed.details["flagged"])}


@pytest.mark.parametrize(
    ("code", "mean", "main", "value", "unit", "reason"),
    [
        ("Hb", 13.5, "g/dL", 999999, "", "unit is missing"),
        ("Hb", 13.5, "g/dL", 13.1, "", None),
        ("Hb", 13.5, "g/dL", 13.2, "g/L", "unit g/L may be wrong"),
        ("Hb", 13.5, "g/dL", 132, "g/L", None),
        ("Hb", 13.5, "g/dL", 13.2, "gm/dl", None),
        ("Hb", 13.5, "g/dL", 1350, "gm/dl", "1,350 lies beyond"),
        ("Sodium", 140, "mmol/L", 141, "mEq/L", None),
        ("Sodium", 140, "mmol/L", 141, "mg/dL", "may be wrong"),
        ("Sodium", 140, "mmol/L", 1410, "mEq/L", "as if it were in mmol/L"),
        ("Glucose", 100, "mg/dL", 5.5, "mmol/L", None),
        ("8310-5", 37, "Cel", 98.6, "[degF]", None),
        ("8310-5", 37, "Cel", 37.1, "°F", "may be wrong"),
        ("8310-5", 37, "Cel", 310, "°F", "converted to Cel. 154.4 lies beyond"),
        ("8310-5", 37, "Cel", 310.1, "K", None),
        ("WBC", 7, "10^9/L", 7200, "/µL", None),
        ("WBC", 7, "10*3/uL", 7.1, "G/l", None),
        ("WBC", 7, "K/uL", 7.1, "/nl", None),
        ("WBC", 7, "x10E9/L", 7.1, "cells/mm3", "may be wrong"),
        ("Hct", 40, "%", 0.41, "L/L", None),
        ("Hb", 13.5, "g/dL", 8.4, "mmol/L", None),
        ("Calcium", 9.4, "mg/dL", 2.3, "mmol/L", None),
        ("Urea Nitrogen", 14, "mg/dL", 5, "mmol/L", None),
        ("Harnstoff", 30, "mg/dL", 5, "mmol/L", None),
    ],
)
def test_a_stray_unit_is_judged_against_the_main_one(code, mean, main, value, unit, reason):
    found = flags(added(usual(code, mean, mean / 30, main), (value, unit)))

    assert list(found) == ([300] if reason else [])
    assert not reason or reason in found[300]


def test_a_heap_of_values_without_a_unit_does_not_vouch_for_itself():
    assert len(flags(added(usual("Hb", 13.5, 1, "g/dL"), *[(135, "")] * 25))) == 25


@settings(derandomize=True, deadline=None)
@given(*[st.sampled_from(["mg/dL", "g/l", "µmol/L", "mmol/l", "°C", "degF", "kg", "lbs", "x", ""])] * 2)
def test_a_conversion_and_its_reverse_give_the_value_back(first, second):
    there, back = conversion(first, second, "creatinine"), conversion(second, first, "creatinine")

    assert bool(there) == bool(back)
    assert not there or (7 * there.factor + there.shift) * back.factor + back.shift == pytest.approx(7)


def test_a_common_zero_is_a_result_and_hides_no_fault():
    data = usual("Pressure support", 12, 1, size=600).assign(patient=np.arange(600) // 6, time=np.arange(600))
    data.loc[np.random.default_rng(0).random(600) < 0.46, "value"] = 0

    assert list(flags(added(data, (1.2, ""), (120, "")))) == [600, 601]


def test_a_small_share_can_be_none():
    data = usual("Monocytes", 0, 0.65, "%")
    data["value"] = (4.5 * np.exp(data["value"])).round(1)

    assert flags(added(data, (0, "%"))) == {}


@pytest.mark.parametrize(
    ("code", "unit", "is_flagged"),
    [("SpO2", "", True), ("O2-Sättigung", "%", True), ("4711", "%", True), ("Transferrin saturation", "%", False)],
)
def test_a_saturation_can_not_pass_100(code, unit, is_flagged):
    data = usual(code, 96, 3, unit)
    data["value"] = data["value"].clip(upper=100)

    assert list(flags(added(data, (101, unit)))) == [300] * is_flagged


def test_a_share_of_a_normal_value_may_pass_100():
    assert flags(added(usual("Quick", 90, 12, "%"), (125, "%"))) == {}


@pytest.mark.parametrize(
    ("upper", "lower"), [("NISysABP", "NIDiasABP"), ("RR syst.", "RR diast."), ("SBP", "DBP"), ("17", "18")]
)
def test_a_diastolic_pressure_above_its_systolic_one_is_flagged_once(upper, lower):
    systolic = usual(upper, 130, 18, "mmHg", time=1.0)
    diastolic = systolic.assign(code=lower, value=(systolic["value"] * 0.6).round())
    systolic.loc[7, "value"], diastolic.loc[7, "value"] = 105, 112
    on_another_day = diastolic[7:8].assign(time=2.0, value=110)

    found = flags(pd.concat([systolic, diastolic, on_another_day], ignore_index=True))

    assert list(found) == [307]
    assert "taken together as 112 and 105" in found[307]


def test_each_number_of_a_pressure_is_judged_and_so_is_their_order():
    data = usual("BP", 130, 18)
    data["second"] = (data["value"] * 0.6).round()
    data.loc[[0, 1, 2], ["value", "second"]] = [[1200, 80], [120, 8], [95, 100]]

    found = flags(data)

    assert list(found) == [0, 1, 2]
    assert "second number. 8 lies below" in found[1]
    assert "100 is not below 95" in found[2]


def test_a_reason_keeps_the_sign_of_a_bound():
    data = added(usual("eGFR", 70, 5, bound=0), (5, ""), bound=-1)

    assert flags(data)[300].startswith("<5 lies below")


def test_an_accepted_range_follows_the_unit_and_respects_bounds():
    rows = [(16, "g/dL"), (16.1, "g/dL"), (160, "g/L"), (161, "g/L"), (16.1, ""), (17, "g/dL")]
    data = added(usual("Hb", 13, 0.8, "g/dL", bound=0), *rows, bound=[0, 0, 0, 0, 0, -1])

    found = flags(data, ranges=[Range("HB", "g/dl", None, 16)])

    assert list(found) == [301, 303, 304]
    assert "accepted range: at most 16 g/dl" in found[301]


def test_a_range_for_values_without_a_unit_leaves_the_other_units_alone():
    data = pd.concat([usual("Glucose", 100, 5, "mg/dL"), usual("Glucose", 5.5, 0.3)], ignore_index=True)

    assert flags(data, ranges=[Range("Glucose", "", 1, 40)]) == {}


def test_too_few_values_of_every_code_stop_with_the_cause():
    with pytest.raises(InputError, match="no code has 20 numbers"):
        RobustDetector().fit(usual("K", 4, 0.3, size=19))


def test_implausible_zeros_give_a_skewed_code_a_low_limit_that_spares_its_real_values():
    values = np.random.default_rng(0).lognormal(0, 0.8, 2_000)

    low, high = proposed_limits([], [0] * 13, np.quantile(values, QUANTILES))

    assert 0 < low < values.min()
    assert high is None


def test_childrens_weights_hide_no_impossible_one():
    children = usual("Weight", 0, 0, "kg", 150).assign(patient=range(300, 450), value=np.geomspace(2, 50, 150).round(1))
    data = added(pd.concat([usual("Weight", 78, 12, "kg"), children], ignore_index=True), (7000, "kg"), (700, "kg"))
    data = added(data, (140, "kg"))

    assert list(flags(data)) == [450, 451]
    assert RobustDetector().fit(data).anomaly_score(data)[450] > 1 + np.log(40)


def test_a_leap_is_flagged_in_a_tail_that_ends_and_not_in_one_that_thins_out_slowly():
    random = np.random.default_rng(0)
    creatinine = usual("A", 0, 0, size=1000).assign(value=random.lognormal(0.3, 0.9, 1000).clip(0.3, 11).round(1))
    kinase = usual("B", 0, 0, size=1000).assign(value=(30 * (1 + random.pareto(0.9, 1000))).round())

    assert list(flags(added(creatinine, (138, "")))) == [1000]
    assert not flags(added(kinase, (5 * kinase["value"].max(), "")))


@pytest.mark.parametrize(("size", "leap"), [(30, 40), (300, 12)])
def test_a_very_skewed_code_hides_no_gross_error(size, leap):
    crp = usual("CRP", 0, 0, size=size).assign(value=np.random.default_rng(0).lognormal(2, 1.5, size).round(1))

    assert not flags(crp)
    assert list(flags(added(crp, (leap * crp["value"].max(), ""), (-3, "")))) == [size, size + 1]


def test_a_lone_negative_value_is_real_in_a_code_that_is_not_skewed():
    assert not flags(added(usual("Base excess", 0, 0, size=25).assign(value=np.linspace(0, 4.8, 25)), (-1.2, "")))


def test_two_numbers_of_a_blood_pressure_need_no_other_values_to_be_out_of_order():
    data = pd.DataFrame({"code": ["Blood Pressure Standing"] * 2 + ["Visus"], "value": [70, 130, 20]})

    assert list(flags(data.assign(second=[130, 70, 40]))) == [0]


def test_an_enzyme_is_not_converted_as_creatinine():
    assert conversion("mg/dL", "µmol/L", "Creatine kinase") is None
    assert conversion("mg/dL", "µmol/L", "S-Krea").factor == pytest.approx(88.42)
