"""Files as hospitals export them."""

import pytest

from scoring.messages import InputError
from tests.scoring.care_events.cohorts import cohort_of
from tests.scoring.care_events.test_score_files import score
from tests.shared_data import shared_file

PATIENTS = """id,diagnosis,primary_treatment,death,cause
a,2018-01-10,2018-02-01,2021-01-01,Breast
b,2018-01-10,2018-02-01,2021-01-01,J
c,2018-01-10,2018-02-01,,
d,2018-01-10,2018-02-01,,
"""
EVENTS = "id,date,code\nc,2020-06-01,Radiatio\n"
OMOP = {
    "person": "person_id,gender_concept_id,year_of_birth\n1,8532,1960\n2,8532,1961\n3,8507,1950\n4,8532,1970\n",
    "concept": "concept_id,concept_name\n11,Malignant tumor of breast\n12,Lumpectomy of breast\n13,Teleradiotherapy\n",
    "death": "person_id,death_date,cause_concept_id\n2,2022-03-04,11\n",
    "condition_occurrence": "condition_occurrence_id,person_id,condition_concept_id,condition_start_date,"
    "condition_source_value\n1,1,11,2018-01-10,\n2,2,0,2018-01-10,C50.4\n3,4,11,2020-05-01,\n",
    "procedure_occurrence": "procedure_occurrence_id,person_id,procedure_concept_id,procedure_date\n"
    "1,1,12,2018-02-01\n2,1,13,2020-06-01\n3,3,13,2020-06-01\n4,4,12,2018-02-01\n5,4,13,2020-06-01\n",
}


@pytest.fixture
def written(tmp_path):
    def write(**tables):
        for name, text in tables.items():
            (tmp_path / f"{name}.csv").write_text(text)
        return [tmp_path / f"{name}.csv" for name in tables]

    return write


def flagged(result):
    return dict(result[result["flagged"] == 1][["id", "estimated_date"]].to_numpy())


def test_few_events_beside_many_patients_stay_the_events_and_each_mapping_is_said(written):
    result, told = score(written(p=PATIENTS, e=EVENTS))

    assert len(result) == 4
    assert flagged(result) == {"a": "2021-01-01", "c": "2020-06-01"}
    for part in ("Read as radiation: Radiatio.", "read as cancer: Breast.", "count as no cancer: J."):
        assert part in told


def test_a_cause_that_is_not_understood_can_be_mapped(written):
    assert "b" in flagged(score(written(p=PATIENTS, e=EVENTS), parameters={"code.J": "death_cancer"})[0])


def test_an_extract_whose_settings_have_no_version_keeps_its_causes():
    patients = {"patient_id": ["a", "b"], "death_day": 900, "cause": ["benign tumour", "Breast"]}
    cohorts = [cohort_of(patients, [("a", 0, "biopsy")], version=version) for version in (1, 2)]
    assert [cohort.of("death_cancer")[0].tolist() for cohort in cohorts] == [[0], [1]]


def test_a_code_or_a_status_under_a_bare_header_is_no_time():
    patients = {"patient_id": ["a", "b"], "death": [0, 1], "diagnosis": ["C50.9", "174"]}
    assert cohort_of(patients, [("a", 400, "radiation")]).settings.columns["patients"] == {"id": "patient_id"}


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ({"p": PATIENTS}, "This is a table of patients"),
        ({"p": "patient_id,age,stage,follow_up_days\n1,50,II,900\n2,60,I,800\n"}, "This is a table of patients"),
        ({"p": PATIENTS, "e": EVENTS.replace("Radiatio", "X17")}, "map these codes.*X17"),
        ({"p": PATIENTS, "e": EVENTS + "x,2020-06-01,CT\nc,soon,CT\n"}, "2 of 3.*unlisted patients.*readable date"),
    ],
)
def test_files_that_can_show_no_recurrence_stop_with_the_cause(written, tables, cause):
    with pytest.raises(InputError, match=cause):
        score(written(**tables))


def test_omop_gives_the_patients_with_breast_cancer(written, tmp_path):
    written(**OMOP)

    result, told = score([tmp_path])

    assert flagged(result) == {"1": "2020-06-01", "2": "2022-03-04", "4": "2020-06-01"}
    assert len(result) == 3
    assert "who are left out: 1." in told


@pytest.mark.parametrize("mapped", [{}, {"code.399208008 Plain chest X-ray": "radiation"}])
def test_a_whole_export_of_omop_is_read_and_stops_where_nobody_has_breast_cancer(mapped):
    with pytest.raises(InputError, match=r"Nobody .* has a diagnosis of breast cancer"):
        score([shared_file("omop/synthea27.zip")], parameters=mapped)


def test_without_a_diagnosis_in_omop_only_breast_surgery_makes_a_patient(written):
    header = "procedure_occurrence_id,person_id,procedure_date,procedure_source_value\n"
    of_the_bowel = "1,3,2018-02-01,Tumor resection\n2,3,2020-06-01,Chemotherapy\n"
    of_the_breast = "3,1,2018-02-01,Lumpectomy\n4,1,2020-06-01,Chemotherapy\n"

    result, told = score(written(person=OMOP["person"], procedure_occurrence=header + of_the_bowel + of_the_breast))

    assert flagged(result) == {"1": "2020-06-01"}
    assert len(result) == 1
    assert "breast surgery stands in" in told
    with pytest.raises(InputError, match="Nobody"):
        score(written(person=OMOP["person"], procedure_occurrence=header + of_the_bowel))


def test_tests_that_anybody_has_are_no_care_of_a_cancer(written):
    with pytest.raises(InputError, match="mapped to the care of a cancer"):
        score(written(e="id,day,code\na,10,Biopsy of colon\na,400,Chest X-ray\nb,12,Vaccination\n"))


def test_a_recorded_recurrence_never_leaves_as_none(written):
    files = written(p="id,recurrence,follow_up_days\na,1,900\nb,1,900\nc,0,900\n", e="id,day,code\na,400,XRT\n")

    result = score(files)[0].sort_values("id")

    assert result[["status", "recorded"]].to_numpy().tolist() == [
        ["recurrence", 1],
        ["recorded", 1],
        ["no_recurrence", 0],
    ]


def test_the_published_tree_clears_nobody_with_a_late_metastasis(written):
    events = "id,day,code\na,10,Lumpectomy\na,1100,C79.51\nb,10,Lumpectomy\nb,12,C77.3\nb,1100,C77.3\n"

    result = score(written(e=events))[0]

    assert result[["id", "flagged", "status"]].to_numpy().tolist() == [
        ["a", 0, "chart_review"],
        ["b", 0, "no_recurrence"],
    ]
    assert "secondary malignancy is coded" in result["reason"][0]
