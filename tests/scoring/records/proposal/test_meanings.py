import pytest

from tests.scoring.records.proposal.tables import listed, proposed


def meanings_of(settings):
    return {column.name: column.meaning for column in settings.columns if column.meaning}


def test_german_headers_and_letters_are_obds():
    settings = proposed(
        listed(
            Geschlecht="W,M,W",
            Sterbedatum="01.02.2021,,",
            Diagnosealter="61,70,55",
            Diagnosesicherung="7,7.1,0",
            T="1c,2,X",
        )
    )
    assert settings.coding == "obds"
    assert list(meanings_of(settings).values()) == ["sex", "death_date", "age_at_diagnosis", "basis", "t"]


def test_naaccr_items_have_both_classifications():
    settings = proposed(
        listed(
            sexAssignedAtBirth="1,2,2",
            primarySite="C619,C504,C187",
            histologicTypeIcdO3="8140,8500,8140",
            behaviorCodeIcdO3="3,2,3",
            diagnosticConfirmation="1,1,7",
            ageAtDiagnosis="071,055,999",
            tnmPathT="p2,pIS,p3",
            tnmClinT="c1C,c1,c3",
        )
    )
    assert (settings.layout, settings.coding) == ("NAACCR items", "naaccr")
    assert len(meanings_of(settings)) == 8
    assert [column.staging for column in settings.with_meaning("t")] == ["pathological", "clinical"]
    assert settings.column("ageAtDiagnosis").unknown == ("999",)


@pytest.mark.parametrize(("basis", "coding"), [("7,7,1", "encr"), ("1,1,7", "naaccr"), ("1,7,9", "")])
def test_the_commonest_basis_tells_the_systems_with_digits_apart(basis, coding):
    assert proposed(listed(sex="1,2,2", basis=basis)).coding == coding


def test_telling_values_need_no_header():
    settings = proposed(listed(a="Female,MALE,[Not Available]", b="8500/3,8140/3,8140/2", c="pT1c,T2,ypT0"))
    assert (meanings_of(settings), settings.coding) == ({"a": "sex", "b": "morphology", "c": "t"}, "words")


@pytest.mark.parametrize(
    "columns",
    [
        {"sex": "red,green,blue"},
        {"a": "1,2,1", "b": "61,70,55"},
        {"age": "61,70,55"},
        {"age_at_menarche": "12,14"},
        {"Pn": "Pn0,Pn1,PnX"},
        {"x": "Pn0,Pn1,PnX"},
        {"x": "T1,T2,T3"},
        {"x": "C01,C02,C03"},
        {"x": "80331,81241,85221"},
        {"sex": ",,"},
    ],
)
def test_nothing_is_proposed_when_unsure(columns):
    settings = proposed(listed(**columns))
    assert (meanings_of(settings), settings.coding) == ({}, "")
