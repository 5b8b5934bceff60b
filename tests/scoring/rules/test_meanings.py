import pandas as pd
import pytest

from scoring.oncology.meanings import MEANINGS
from scoring.records.meanings import SIGNS, propose_meanings
from tests.shared_data import shared_file


def propose(**columns):
    return propose_meanings(pd.DataFrame({name: pd.Series(cells.split(",")) for name, cells in columns.items()}))


def test_every_meaning_can_be_proposed():
    assert SIGNS.keys() == MEANINGS.keys()


def test_german_headers_and_letters_are_obds():
    meanings, coding = propose(
        Geschlecht="W,M,W",
        Sterbedatum="01.02.2021,,",
        Diagnosealter="61,70,55",
        Diagnosesicherung="7,7.1,0",
        T="1c,2,X",
    )
    assert coding == "obds"
    assert meanings == {
        "sex": "Geschlecht",
        "death_date": "Sterbedatum",
        "age_at_diagnosis": "Diagnosealter",
        "basis": "Diagnosesicherung",
        "t": "T",
    }


def test_naaccr_item_names():
    meanings, coding = propose(
        sexAssignedAtBirth="1,2,2",
        primarySite="C619,C504,C187",
        histologicTypeIcdO3="8140,8500,8140",
        behaviorCodeIcdO3="3,2,3",
        diagnosticConfirmation="1,1,7",
        ageAtDiagnosis="071,055,999",
        tnmPathT="p2,pIS,p3",
        tnmClinT="c1C,c1,c3",
    )
    assert coding == "naaccr"
    assert meanings.keys() == {"sex", "topography", "morphology", "behaviour", "basis", "age_at_diagnosis", "t"}
    assert meanings["t"] == "tnmPathT"


@pytest.mark.parametrize(("basis", "coding"), [("7,7,1", "encr"), ("1,1,7", "naaccr"), ("1,7,9", "")])
def test_the_commonest_basis_tells_the_systems_with_digits_apart(basis, coding):
    assert propose(sex="1,2,2", basis=basis)[1] == coding


def test_a_doubtful_basis_is_left_unread_while_letters_still_are():
    assert propose(sex="F,M,F", basis="1,1,7")[1] == "words"


def test_telling_values_need_no_header():
    meanings, coding = propose(a="Female,MALE,[Not Available]", b="8500/3,8140/3,8140/2", c="pT1c,T2,ypT0")
    assert (meanings, coding) == ({"sex": "a", "morphology": "b", "t": "c"}, "words")


@pytest.mark.parametrize(
    "columns",
    [
        {"sex": "red,green,blue"},
        {"a": "1,2,1", "b": "61,70,55", "c": "C50.4,C61,C20"},
        {"morphology_1": "8500/3,8140/3", "morphology_2": "8500/3,8140/3"},
        {"cause_of_death_icd10": "C50.9,C61"},
        {"age_at_menarche": "12,14"},
        {"Pn": "Pn0,Pn1,PnX"},
        {"sex": ",,"},
        {"diagnosis_site": "C50.4,C18.7"},
    ],
)
def test_nothing_is_proposed_when_unsure(columns):
    assert propose(**columns) == ({}, "")


def test_a_real_file_with_two_classifications_gets_the_pathological_one():
    frame = pd.read_csv(shared_file("tcga/breast_colorectal_prostate.csv"), dtype=str, keep_default_na=False)
    meanings, coding = propose_meanings(frame)
    assert coding == "words"
    assert [meanings[key] for key in ("t", "n", "m", "stage")] == [f"pathologic_{x}" for x in ("T", "N", "M", "stage")]
    assert (meanings["icd10"], meanings["topography"]) == ("icd_10", "icd_o_3_site")
