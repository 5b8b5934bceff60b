import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.reading import Known, KnownColumn
from scoring.records import prepare
from scoring.records.proposal import propose
from scoring.simulate.registry import simulate_registry
from tests.scoring.records.proposal import comparing, countries
from tests.scoring.records.proposal.comparing import words_read
from tests.scoring.records.proposal.population import population
from tests.scoring.records.proposal.tables import as_table, listed, proposed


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


@pytest.mark.parametrize(("basis", "coding"), [("7,7,1", "obds"), ("1,1,7", "naaccr"), ("1,7,9", "")])
def test_the_commonest_basis_tells_the_systems_with_digits_apart(basis, coding):
    assert proposed(listed(morphology="8140,8140,8000", basis=basis)).coding == coding


def test_telling_values_need_no_header():
    settings = proposed(listed(a="Female,MALE,[Not Available]", b="8500/3,8140/3,8140/2", c="pT1c,T2,ypT0"))
    assert (meanings_of(settings), settings.coding) == ({"a": "sex", "b": "morphology", "c": "t"}, "words")


@pytest.mark.parametrize(
    "columns",
    [
        {"sex": "red,green,blue"},
        {"a": "1,2,1", "b": "61,70,55"},
        {"grade": "1,2,3", "class": "a,b,a"},
        {"ckd_stage": "II,IIIa,IV"},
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


@pytest.fixture(scope="module")
def tumours():
    return population(600)


def beside_codes(tumours, **columns):
    """The proposal for these columns, in a table that its codes show to be a registry's."""
    return proposed(pd.DataFrame({"site": tumours.topography, "histology": tumours.morphology, **columns}))


def iso(dates):
    return countries.day(dates, "%Y-%m-%d")


@pytest.mark.parametrize(("male", "female"), [("H", "M"), ("V", "M"), ("M", "V"), ("1", "0"), ("ανήρ", "γυνή")])
def test_the_men_are_those_with_the_prostates(tumours, male, female):
    settings = beside_codes(tumours, x=tumours.sex.map({"M": male, "W": female}).fillna(""))
    assert settings.column("x").codes == {male: "male", female: "female"}


def test_a_named_sex_is_read_although_a_fifth_of_it_is_wrong(tumours):
    is_male = (tumours.sex == "M") ^ (tumours.index % 5 == 0)
    settings = beside_codes(tumours, sex=countries.either(is_male, "1", "2"))
    assert settings.column("sex").codes == {"1": "male", "2": "female"}


@pytest.mark.parametrize(("values", "meaning"), [(("10", "17"), "nodes_examined"), (("0", "1"), "")])
def test_examined_nodes_may_have_few_values_but_are_no_flag(tumours, values, meaning):
    settings = beside_codes(tumours, nodes_examined=countries.either(tumours.index % 2 == 0, *values))
    assert settings.column("nodes_examined").meaning == meaning


def test_a_column_that_follows_the_organ_is_no_sex(tumours):
    assert (
        beside_codes(tumours, x=countries.either(tumours.topography.str.match("C6"), "1", "2")).column("x").meaning
        == ""
    )


@pytest.mark.parametrize(("alive", "dead"), [("1", "0"), ("0", "1"), ("2", "1")])
@pytest.mark.parametrize("end", ["died", "seen"])
def test_the_dead_are_those_with_a_death_or_an_early_last_contact(tumours, end, alive, dead):
    frame = pd.DataFrame(
        {
            "a": tumours.icd10,
            "b": countries.either(tumours.is_dead, dead, alive),
            "c": countries.either(tumours.has_chemotherapy, "1", "0"),
            "d": iso(tumours.diagnosed),
            "e": iso(tumours[end]),
        }
    )
    assert comparing.words_read(frame, proposed(frame), "vital_status") == list(
        countries.either(tumours.is_dead, "dead", "alive")
    )


def test_the_sides_are_the_common_codes_of_paired_organs_whatever_their_initials(tumours):
    sides = countries.coded(tumours.laterality, {"R": "D", "L": "G", "T": ""}).mask(tumours.index % 40 == 0, "I")
    codes = beside_codes(tumours, cote=sides).column("cote").codes
    assert [code for code, word in codes.items() if word == "one_side"] == ["D", "G"]


def test_without_an_organ_of_one_sex_its_digits_stay_open():
    bowel = population(400, only="C18")
    frame = pd.DataFrame({"site": bowel.topography, "basis": bowel.basis_of_diagnosis, "sex": ["1", "2"] * 200})
    settings = proposed(frame)
    assert settings.column("sex").meaning == "sex"
    assert comparing.words_read(frame, settings, "sex") is None
    assert "microscopic" in comparing.words_read(frame, settings, "basis")


@pytest.mark.parametrize(("header", "meaning"), [("x", ""), ("icd10", "icd10"), ("topo", "topography")])
def test_only_a_header_tells_whether_c61_is_icd10_or_a_cut_topography(header, meaning):
    assert proposed(pd.DataFrame({"y": ["C61.9"] * 50, header: "C61"})).column(header).meaning == meaning


@pytest.mark.parametrize("header", ["ddn", "date of death or censoring", "last visit", "date of diagnosis"])
def test_a_header_does_not_lose_the_last_contact(tumours, header):
    settings = beside_codes(tumours, x=iso(tumours.diagnosed), **{header: iso(tumours.seen)})
    assert (settings.column("x").meaning, settings.column(header).meaning) == ("diagnosis_date", "last_contact_date")


def test_dates_of_treatment_recurrence_and_registration_get_no_meaning(tumours):
    events = ["operated", "seen", "registered", "born", "recurred", "diagnosed"]
    settings = beside_codes(tumours, **{f"x{number}": iso(tumours[event]) for number, event in enumerate(events)})
    meanings = [column.meaning for column in settings.columns[2:8]]
    assert meanings == ["", "last_contact_date", "", "birth_date", "", "diagnosis_date"]


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("born.year diagnosed.month diagnosed.year", ["birth_date", "diagnosis_date", "diagnosis_date"]),
        ("diagnosed.year diagnosed.month born.year", ["diagnosis_date", "diagnosis_date", "birth_date"]),
        ("born.month diagnosed.month born.year diagnosed.year", ["", "", "birth_date", "diagnosis_date"]),
    ],
)
def test_a_month_goes_with_its_own_year_or_with_none(tumours, order, expected):
    parts = [name.split(".") for name in order.split()]
    columns = {f"x{number}": getattr(tumours[event].dt, part) for number, (event, part) in enumerate(parts)}
    settings = beside_codes(tumours, **columns)
    assert [settings.column(name).meaning for name in columns] == expected


def test_a_measurement_that_women_share_by_chance_is_no_patient_s_number(tumours):
    settings = beside_codes(tumours, sex="female", x=(tumours.seen - tumours.diagnosed).dt.days)
    assert (settings.patient_column, settings.column("x").use) == ("", "number")


def test_the_date_of_the_export_is_no_diagnosis(tumours):
    assert beside_codes(tumours, x="2026-04-30").column("x").meaning == ""


def test_a_weight_a_height_and_a_performance_status_get_no_meaning(tumours):
    height = 150 + tumours.patient % 20 + tumours.patient % 19
    settings = beside_codes(tumours, a=countries.whole(tumours.weight), b=height, c=tumours.ecog, d=tumours.education)
    assert list(meanings_of(settings)) == ["site", "histology"]


def test_a_header_that_says_code_in_spanish_is_no_cause_of_death(tumours):
    settings = proposed(pd.DataFrame({"COD_CIE10": tumours.icd10, "x": tumours.cause}))
    assert meanings_of(settings) == {"COD_CIE10": "icd10", "x": "cause_of_death"}


def test_the_codes_of_a_recurrence_are_not_the_tumour_s(tumours):
    assert beside_codes(tumours, recurrence_T="T" + tumours.t).column("recurrence_T").meaning == ""


def test_labels_of_a_statistics_file_tell_meaning_and_coding():
    table = as_table(listed(q1="1,2,2", q2="61,70,55"))
    labelled = {
        "q1": KnownColumn(value_labels={"1": "Mujer", "2": "Hombre"}),
        "q2": KnownColumn(label="Age at diagnosis"),
    }
    table.known = Known(labelled)
    settings = propose(table)
    assert meanings_of(settings) == {"q1": "sex", "q2": "age_at_diagnosis"}
    assert settings.column("q1").codes == {"1": "female", "2": "male"}


def test_a_number_that_one_person_s_tumours_share_is_the_patient_s(tumours):
    person = tumours.index.where(tumours.index % 8 > 0, tumours.index + 1)
    settings = beside_codes(tumours, x=person + 5000, y=iso(tumours.born[person]).to_numpy(), z=iso(tumours.diagnosed))
    assert (settings.id_column, settings.patient_column) == ("", "x")
    assert settings.naming_columns == ("x",)


def test_the_number_that_tells_a_patient_s_tumours_apart_names_them(tumours):
    is_second = tumours.index % 8 == 0
    person = tumours.index + is_second
    settings = beside_codes(tumours, patient_id=person + 5000, y=1 + (tumours.index % 7 == 0), z=1 + is_second)
    assert settings.naming_columns == ("patient_id", "z")


def test_a_tumour_number_counts_before_any_patient_has_a_second(tumours):
    settings = beside_codes(tumours, patient_id=tumours.index + 5000, tumour_no=1)
    assert settings.naming_columns == ("patient_id", "tumour_no")


@pytest.mark.parametrize(
    ("cell", "unknown"),
    [
        (lambda n: 999 if n % 10 == 0 else 40 + n % 47, ("999",)),
        (lambda n: -9 if n % 10 == 0 else n % 47, ("-9",)),
        (lambda n: n % 100, ()),
        (lambda n: n % 47 - 20, ()),
        (lambda n: "1900-01-01" if n % 10 == 0 else f"2020-{n % 12 + 1:02}-{n % 27 + 1:02}", ("1900-01-01",)),
        (lambda n: "99999999" if n % 2 == 0 else f"2020{n % 11 + 1:02}{n % 27 + 1:02}", ("99999999",)),
    ],
)
def test_a_value_that_stands_where_no_measurement_could_is_unknown(cell, unknown):
    assert proposed(pd.DataFrame({"x": map(cell, range(400)), "y": list("ab") * 200})).column("x").unknown == unknown


CELLS = st.sampled_from(
    [
        *("", "0", "1", "2", "3", "7", "9", "12", "65", "98", "999", "504", "2019", "²", "٣", "-1", "1e99", "F", "M"),
        *("C50.4", "C61", "D05.1", "8500/3", "8000", "pT2 N0", "T1c", "N0", "IIA", "dead", "alive", "left", "right"),
        *("1950-03-02", "2020-03-02", "2022-11-30", "20209999", "99999999", "31.12.19", "90+ years"),
    ]
)
NAMES = st.sampled_from(
    [
        *("v1", "v2", "v3", "sex", "age", "birth_year", "diagnosis_date", "diagnosis_month", "death_date", "cause"),
        *("vital_status", "site", "icd10", "morphology", "behaviour", "basis", "side", "pT", "stage", "last_contact"),
        *("nodes_positive", "nodes_examined"),
    ]
)
COLUMNS = st.lists(CELLS, min_size=1, max_size=4).flatmap(
    lambda values: st.lists(st.sampled_from(values), min_size=24, max_size=24)
)


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.dictionaries(NAMES, COLUMNS, min_size=2, max_size=10))
def test_accepting_the_proposal_works_on_any_table_of_tumours(columns):
    frame = pd.DataFrame({"code": ["C50.4", "C61.9", "C18.7"] * 8, **columns})
    accepted = proposed(frame)
    prepare.check_settings(frame, accepted)
    assert len(prepare.variables(prepare.stored(frame, accepted), accepted, binned=True)) == 24


@pytest.mark.parametrize("share", [0.05, 0.5])
def test_women_written_as_w_and_as_f_are_both_read(share):
    records = simulate_registry(600, seed=2)[0]
    is_respelled = (records["sex"] == "W") & (records.index < share * len(records))
    records["sex"] = records["sex"].mask(is_respelled, "F")
    words = words_read(records, proposed(records), "sex")
    assert {("M", "male"), ("W", "female"), ("F", "female")} <= set(zip(records["sex"], words, strict=True))
