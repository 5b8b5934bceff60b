"""Hospitals' exports: their words, their spellings, OMOP, and tables that would be a success on nothing."""

import numpy as np
import pytest

from scoring.messages import InputError
from scoring.runner import load_files
from scoring.visits.columns import types_named
from scoring.visits.items import Charts
from tests.shared_data import shared_file

TYPES = {
    "diagnosis": "Hauptdiagnose|Nebendiagnose|ENTLASS-DIAGNOSE|HD|principal diagnosis|secondary_dx|ICD-10-GM|Condition",
    "medication": "Dauermedikation|Medikament|Verordnung|Arzneimittel|discharge meds|MedicationRequest|ATC",
    "lab": "Labor|Laborwert|Labordiagnostik|lab result|drug test|Measurement",
    "": "Prozedur|diagnostic procedure|drug allergy|medical history|label|Long-term use of other drugs",
}


@pytest.mark.parametrize("name", TYPES)
def test_a_type_is_told_from_a_word_or_a_short_phrase(name):
    assert set(types_named(TYPES[name].split("|"))) == {name}


@pytest.mark.parametrize(
    "spellings",
    [
        "E11.9 E119 e11.9",
        "E11.65 E1165",
        "S72.001A S72001A",
        "250.00 25000",
        "E879.8 E8798",
        "G63.2 G63.2* G632",
        "C7A.0 C7A0",
    ],
)
def test_a_diagnosis_is_one_code_however_it_is_written(read, spellings):
    data = read("visit,type,code\n" + "".join(f"{n},dx,{code}\n" for n, code in enumerate(spellings.split())))

    assert data.column("code").nunique() == 1


def test_only_a_diagnosis_loses_its_dot(read):
    assert read("visit,type,code\n1,rx,250.5\n1,rx,2505").column("code").nunique() == 2


def test_each_mapping_is_told(read):
    read("Fall,Art,Kode,Geschlecht\n1,Hauptdiagnose,I10,w\n1,Nebendiagnose,E11,\n2,Medikation,A10,m")

    assert read.told[-4:] == [
        "Read as diagnosis: Hauptdiagnose, Nebendiagnose.",
        "Read as medication: Medikation.",
        "Read as male: m.",
        "Read as female: w.",
    ]


def test_a_sex_that_is_not_understood_is_told(read):
    read("visit,type,code,gender\n1,dx,I10,0\n2,dx,I10,1")

    assert "No value of “gender” is read as a sex. Write it as female and male." in read.told


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("1,dx,A 1,dx,B 2,dx,A ,rx,a", "Most medications can’t be used: 1 of 1.*name no visit"),
        ("1,dx,A 1,dx,B 2,dx,A 2,Gabe,a", "not understood: “Gabe”"),
        ("1,dx,A 1,rx,a 2,OPS,1 2,OPS,2 2,OPS,3", "Most rows can’t be used: 3 of 5.*“OPS”"),
        (",dx,A ,rx,a", "nothing to score.*name no visit"),
        pytest.param(" ".join(f"{row // 4},dx,{row}" for row in range(100)), "No code occurs twice", id="codes"),
        pytest.param(" ".join(f"{row},dx,{row % 4}" for row in range(100)), "No patient has two", id="visits"),
    ],
)
def test_a_table_that_loses_too_much_stops_with_the_cause(read, rows, cause):
    with pytest.raises(InputError, match=cause):
        read("visit,type,code\n" + rows.replace(" ", "\n"))


def test_files_that_are_named_for_their_type_need_no_column_of_types(read):
    data = read(
        Diagnosen_2024="id,Fall,ICD,Bezeichnung\n1,7,K76.9,Liver disease",
        medications="id,encounter,drug\n1,7,Lactulose",
        labs="Fall,Analyt,Wert\n7,Na,140",
    )

    assert data.rows[["visit", "type", "code"]].to_numpy().tolist() == [
        ["7", "diagnosis", "K76.9"],
        ["7", "medication", "Lactulose"],
        ["7", "lab", "Na"],
    ]
    assert data.rows["value"].iloc[-1] == 140
    assert "The type of entry is taken from the name of medications.csv." in read.told


@pytest.mark.parametrize("name", ["export", "test", "diagnoses_and_drugs", "drug_allergies"])
def test_neither_the_names_of_codes_nor_an_unclear_file_name_give_the_type(read, name):
    with pytest.raises(InputError, match="No column was found for: type"):
        read(**{name: "visit,code,description\n1,K76.9,Liver disease"})


def test_procedures_and_labs_without_a_visit_are_no_obstacle(read):
    assert len(read("visit,type,code\n1,dx,A\n1,dx,B\n1,procedure,X" + "\n,lab,Na" * 5)) == 2


@pytest.mark.parametrize(
    ("columns", "cells", "person"),
    [
        ("sex,age", "female,71.5", {"sex": "female", "age": 71}),
        ("Geschlecht,Geburtsdatum,Datum", "1,29.02.1952,29.02.2024", {"sex": "male", "age": 72}),
        ("dob,date", "1953-03-01,2024-02-28", {"age": 70}),
        ("dob,day", "1953-03-01,30", {}),
        ("dob,date", "1953,2024-02-28", {}),
        ("sex,age_days", "divers,30", {}),
        ("sex,age", "U,999", {}),
    ],
)
def test_an_item_shows_the_sex_and_age_that_are_certain(read, columns, cells, person):
    visit = Charts(read(f"visit,type,code,{columns}\n1,dx,A,{cells}")).shown(np.array([0]))[0]["visit"]

    assert {name: visit[name] for name in ("sex", "age") if name in visit} == person


def test_mimic_gives_sex_and_age_and_names_a_file_that_it_cannot_use(read):
    data = read(
        diagnoses_icd="subject_id,hadm_id,icd_code,icd_version\n1,10,I10,10",
        admissions="subject_id,hadm_id,admittime\n1,10,2182-05-06 22:00:00",
        patients="subject_id,gender,anchor_age,anchor_year\n1,F,52,2180",
        pharmacy="subject_id,hadm_id,medication\n1,10,Heparin",
    )

    assert (data.column("sex")[0], data.column("age")[0]) == ("female", 54)
    assert read.told[-1].endswith("pharmacy.csv.")


def test_an_omop_entry_without_a_visit_joins_its_day(read):
    data = read(
        condition="""condition_occurrence_id,person_id,condition_concept_id,condition_start_date,visit_occurrence_id
            1,1,201826,2024-01-01,7""",
        drug="""drug_exposure_id,person_id,drug_concept_id,drug_exposure_start_datetime
            1,1,1503297,2024-01-01 08:00:00
            2,1,1503297,2024-02-01 08:00:00
            3,2,1503297,2024-01-01 08:00:00""",
    )

    assert data.column("code").tolist() == ["201826", "1503297", "1503297", "1503297"]
    assert data.column("visit").tolist() == ["7", "7", "2024-02-01", "2024-01-01"]


def test_omop_without_conditions_and_drugs_is_refused(read):
    with pytest.raises(InputError, match="condition_occurrence, drug_exposure"):
        read(measurement="measurement_id,person_id,measurement_concept_id,value_as_number\n1,1,3000963,14")


def test_an_omop_archive_comes_with_names_sexes_ages_and_labs():
    data = load_files(shared_file("omop/synthea27.zip"), kind="visits").visits

    assert data.column("type").value_counts()[["diagnosis", "medication"]].tolist() == [470, 883]
    assert data.column("label")[0] == "Otitis media"
    assert set(data.column("sex")) == {"female", "male"}
    assert data.column("age").notna().all()
    assert data.rows["value"].notna().any()


@pytest.mark.parametrize(("women", "men", "sexes"), [(2, 1, {"female", "male"}), (1, 2, {""})])
def test_a_sex_that_most_diagnoses_contradict_is_not_used(tmp_path, women, men, sexes):
    rows = [f"{visit},diagnosis,N83.2,{women}\n{visit + 20},diagnosis,N40.0,{men}\n" for visit in range(20)]
    (tmp_path / "visits.csv").write_text("visit,type,code,sex\n" + "".join(rows))

    dataset = load_files(tmp_path / "visits.csv", kind="visits")

    assert set(dataset.visits.rows["sex"]) == sexes
    assert any("sex is not used" in str(note) for note in dataset.notes()) == (sexes == {""})
