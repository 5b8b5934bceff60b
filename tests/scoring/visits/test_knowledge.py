"""What needs no counting: contradictions and the families of codes. And what a reason may say."""

import numpy as np
import pandas as pd
import pytest

from scoring.visits.base import flagged_count
from scoring.visits.codes import Classifications
from scoring.visits.contradictions import are_routine, contradictions
from scoring.visits.cooccurrence import Cooccurrence
from scoring.visits.families import Families
from scoring.visits.table import Visits

BOTH_EDITIONS = Classifications(icd10=True, icd9=True, lists_comorbidities=True)


def chart(diagnoses="", drugs="", labs=None, patient="p", visit="v", **person):
    entries = [("diagnosis", code, np.nan) for code in diagnoses.split()]
    entries += [("medication", code, np.nan) for code in drugs.split(",") if code]
    entries += [("lab", *lab) for lab in labs or ()]
    return pd.DataFrame(entries, columns=["type", "code", "value"]).assign(patient=patient, visit=visit, **person)


def visits_of(*charts):
    """Each chart is the only visit of a patient."""
    return Visits.of(pd.concat([each.assign(patient=str(number)) for number, each in enumerate(charts)]))


def contradicted(*charts, classifications=BOTH_EDITIONS):
    data = Visits.of(pd.concat(charts))
    return " ".join(data.column("code")[sorted(contradictions(data, classifications))])


@pytest.mark.parametrize(
    ("sex", "age", "codes", "wrong"),
    [
        ("male", 40, "O80 C53.9 N832 C50.9 C61 650 1830 V22.1", "O80 C53.9 N832 650 1830 V22.1"),
        ("female", 40, "C61 N40.0 O80 60000 C64 N39.0", "C61 N40.0 60000"),
        ("female", 82, "O80 P07.3 Z38.0 P27.1 G30.1", "O80 P07.3 Z38.0"),
        ("male", 4, "G30.9 N40 P07.3 P59.9 J45.9 3310", "G30.9 N40 P59.9 3310"),
        ("male", 30, "F64.0 N83.2", ""),
        ("", np.nan, "O80 C61 P07.3", ""),
    ],
)
def test_a_diagnosis_must_fit_sex_and_age(sex, age, codes, wrong):
    assert contradicted(chart(codes, sex=sex, age=age)) == wrong


def test_a_code_of_another_system_is_known_by_its_source_code_or_its_name():
    names = ["Normal pregnancy", "Family history of ovarian cancer", "Intestinal obstruction", ""]
    rows = chart("4217975 4326336 193518 196359", sex="male").assign(label=names, source_code=["", "", "", "C53.9"])

    assert contradicted(rows) == "4217975 196359"


def test_a_name_contradicts_nothing_by_the_past_or_by_another_organ():
    past = chart("4217975", sex="female", age=75).assign(label="Past history of miscarriage")

    assert contradicted(past, chart("80141", patient="q", sex="male").assign(label="Trichomonas vaginalis")) == ""


@pytest.mark.parametrize("codes", ["4019 6501", "V58.61 6501", "427.1 6501"])
def test_icd_9_shows_by_a_frequent_code_a_v_code_or_a_dot(codes):
    rows = chart(codes, sex="male")

    assert contradicted(rows, classifications=Classifications.of(Visits.of(rows).rows)) == "6501"


def test_a_labs_reason_names_the_lab():
    data = Visits.of(chart("E87.1", labs=[("Natrium", 143), ("Natrium", 139)]))

    assert str(contradictions(data, BOTH_EDITIONS)[0].reason).endswith("the lowest Natrium is 139.")


@pytest.mark.parametrize(
    "codes", ["D06 D25 D410", "D06 D25 D31.", "180 650 27", "180123 65012 201826", "1830 6501 1002"]
)
def test_local_codes_are_not_taken_for_icd(codes):
    rows = chart(codes, sex="male")

    assert contradicted(rows, classifications=Classifications.of(Visits.of(rows).rows)) == ""


@pytest.mark.parametrize(
    ("rows", "wrong"),
    [
        (chart("E10.1 E11.2"), "E10.1"),
        (chart("E87.1", labs=[("Natrium", 139), ("Natrium", 143)]), "E87.1"),
        (chart("E87.1", labs=[("Sodium", 128), ("Sodium", 143)]), ""),
        (chart("E87.1", labs=[("Sodium, Urine", 150)]), ""),
        (chart("D64.9", labs=[("Hb", 80)]), ""),
        (chart("I10", "H03AA01,Metformin,Glipizide"), "H03AA01 Glipizide"),
        (chart("E03.9 25000", "H03AA01,Metformin"), ""),
        (chart("", "Metformin"), ""),
    ],
)
def test_an_entry_must_fit_the_other_diagnoses_and_the_labs(rows, wrong):
    assert contradicted(rows) == wrong


def test_a_missing_indication_counts_only_in_full_coding_and_over_all_visits():
    rows = chart("I10 J45.9", "Metformin")

    assert contradicted(rows, classifications=Classifications.of(Visits.of(rows).rows)) == ""
    assert contradicted(rows, chart("E11.9", visit="earlier")) == ""


def test_routine_drugs_are_known_by_name_or_code():
    data = visits_of(chart("I10", "Senna,A06AD11,0.9% Sodium Chloride,Ampicillin,Warfarin Sodium"))

    assert are_routine(data, BOTH_EDITIONS).tolist() == [False, True, True, True, False, False]


def test_a_rare_or_unseen_code_is_pooled_with_its_nearest_common_relative():
    common = [chart("E11.9 E11.65 I10", "A10BA02,A10AE04,Sodium Chloride,Metoprolol")] * 5
    data = visits_of(*common, chart("E11.9 K21.0"), chart("K21.0"))
    new = visits_of(chart("E11.62 E11.2 K21.9 J45.9", "A10BB01,A10AB01,Sodium Citrate,Metoprolol XL"))

    pooled = Families(data.rows, BOTH_EDITIONS).pooled(new).column("code").tolist()

    assert pooled == ["E11.65", "E11.9", "K21.0", "J45.9", "A10BA02", "A10AE04", "Sodium Citrate", "Metoprolol"]


@pytest.fixture(scope="module")
def ranked():
    usual = [chart("E11.9", "A10BA02"), chart("I10", "C09AA05"), chart("J45.9", "R03AC02"), chart("N40", "G04CA02")]
    odd = [chart("E11.8", "A10BA02"), chart("I10", "C09AA05,A10BB01"), chart("N40", "G04CA02", sex="female")]
    data = visits_of(*odd, *usual * 30)
    scores, explanations = Cooccurrence().fit(data).scored_and_explained(data)
    return data.column("code"), scores, [str(each.reason) for each in explanations]


def test_a_rare_code_is_right_where_its_family_is_and_wrong_where_that_is(ranked):
    codes, scores, reasons = ranked

    assert scores[:2].max() < 0
    assert codes[np.argsort(-scores)[:2]].tolist() == ["N40", "A10BB01"]
    assert reasons[4].startswith("A10BB01 is rare, so it is judged as its relative A10BA02. Absent here")


def test_a_contradiction_is_flagged_whatever_the_share_and_what_looks_right_never_is(ranked):
    _, scores, reasons = ranked

    assert reasons[scores.argmax()] == "N40 is a diagnosis of men, but the patient is recorded as female."
    assert flagged_count(scores, 0) == 1
    assert flagged_count(scores, 0.5) < 6


def test_no_reason_names_what_speaks_for_the_entry(ranked):
    assert ranked[2][-1] == "The score of G04CA02 comes from the visit as a whole, not from one entry."


def test_one_patients_many_visits_make_nothing_usual():
    regular = [chart("A B", patient="regular", visit=str(visit)) for visit in range(15)]
    others = [chart("A" if number < 4 else "C", patient=str(number)) for number in range(40)]
    data = Visits.of(pd.concat([*others, *regular]))

    assert "Absent" not in str(Cooccurrence().fit(data).explain(data)[0].reason)
