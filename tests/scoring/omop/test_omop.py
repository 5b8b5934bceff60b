import zipfile

import pytest

from scoring.messages import InputError
from scoring.observations.kind import TEXTS
from scoring.runner import load_files
from tests.shared_data import shared_file

TABLES = {
    "MEASUREMENT.csv": """\
MEASUREMENT_ID,PERSON_ID,MEASUREMENT_CONCEPT_ID,MEASUREMENT_DATE,MEASUREMENT_DATETIME,VALUE_AS_NUMBER,\
VALUE_AS_CONCEPT_ID,UNIT_CONCEPT_ID,UNIT_SOURCE_VALUE,MEASUREMENT_SOURCE_VALUE
1,1,3023103,2024-03-01,,4.1,4188539,8753,,K
2,1,3023103,2024-03-02,2024-03-02 10:00:00,4.2,0,8753,mmol/l,K
3,2,0,2024-03-01,,140,0,0,mmol/l,NA
4,3,0.0,2024-03-01,,80,0,9529,,Weight
""",
    "OBSERVATION.csv": """\
observation_id,person_id,observation_concept_id,observation_date,value_as_number,value_as_concept_id
1,1,43054909,2024-01-01,,4188539
2,2,3004518,2024-01-01,20,0
""",
    "PERSON.csv": "person_id,gender_concept_id,year_of_birth,month_of_birth,day_of_birth\n"
    "1,8532,1960,3,2\n2,8507,2024,,\n",
    "CONCEPT.csv": 'concept_id\tconcept_name\tconcept_code\n3023103\tPotassium\t2823-3\n5\t2" needle\tx\n',
    "NOTE.csv": 'note_id,note_text\n1,"never closed\n',
    "DEATH.csv": "person_id,death_date\n",
}


def export(folder, packing, tables=TABLES):
    if packing == "zip":
        with zipfile.ZipFile(folder / "cdm.zip", "w") as archive:
            for name, text in tables.items():
                archive.writestr(f"export/{name}", text)
        return [folder / "cdm.zip"]
    for name, text in tables.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return [folder] if packing == "folder" else [folder / name for name in tables]


def texts(*files, **options):
    return load_files(*files, kind="observations", **options).frames[TEXTS].astype(str).to_dict("list")


@pytest.mark.parametrize("packing", ["zip", "folder", "files"])
def test_an_export_is_one_table_with_names_units_ages_and_sexes(tmp_path, packing):
    said = []
    read = texts(*export(tmp_path, packing), tell=said.append)

    assert read["id"] == ["1", "2", "3", "4", "observation/2"]
    assert read["code"] == ["3023103", "3023103", "NA", "Weight", "3004518"]
    assert read["name"] == ["Potassium", "Potassium", "NA", "Weight", ""]
    assert read["value"] == ["4.1", "4.2", "140", "80", "20"]
    assert read["unit"] == ["mmol/l", "mmol/l", "mmol/l", "kg", ""]
    assert read["time"][:2] == ["2024-03-01", "2024-03-02 10:00:00"]
    assert read["age"] == ["63", "64", "0", "", "0"]
    assert read["sex"] == ["F", "F", "M", "", "M"]
    for part in ("measurement (4)", "NOTE.csv", "not in person: 1", "no use for: 1"):
        assert part in " ".join(map(str, said))


def test_a_table_may_come_in_parts_and_another_may_be_empty(tmp_path):
    header, *rows = TABLES["MEASUREMENT.csv"].splitlines()
    tables = {f"measurement/part-{number}.csv": f"{header}\n{row}\n" for number, row in enumerate(rows)}
    tables["cdm_observation.csv"] = TABLES["OBSERVATION.csv"].splitlines()[0]

    assert texts(*export(tmp_path, "folder", tables))["id"] == ["1", "2", "3", "4"]


def test_a_single_table_keeps_its_own_columns_to_choose_from(tmp_path):
    [file] = export(tmp_path, "files", {"labs.csv": TABLES["MEASUREMENT.csv"]})

    assert texts(file, choices={"code": "MEASUREMENT_SOURCE_VALUE"})["code"] == ["K", "K", "NA", "Weight"]


def test_columns_of_the_hospitals_own_fill_in_for_the_cdms(tmp_path):
    table = "person_id,measurement_concept_id,concept_name,result,unit,age\n1,3023103,Potassium,4.1,mmol/L,70\n"

    read = texts(*export(tmp_path, "files", {"labs.csv": table}))

    assert [read[role] for role in ("name", "value", "unit", "age")] == [["Potassium"], ["4.1"], ["mmol/L"], ["70"]]


def test_a_vocabulary_that_cannot_be_read_costs_only_the_names(tmp_path):
    broken = TABLES | {"CONCEPT.csv": 'concept_id\tconcept_name\n1\t"open\n2\tx\n'}

    assert texts(*export(tmp_path, "zip", broken))["name"][0] == "K"


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["PERSON.csv", "CONCEPT.csv"], "measurement, observation"),
        (["NOTE.csv"], "measurement, observation"),
        ([], "holds no table of OMOP"),
    ],
)
def test_a_folder_without_results_stops_with_the_cause(tmp_path, names, cause):
    with pytest.raises(InputError, match=cause):
        texts(*export(tmp_path, "folder", {name: TABLES[name] for name in names}))


def test_a_concept_id_is_never_a_value(tmp_path):
    header, answer, _ = TABLES["OBSERVATION.csv"].splitlines()

    with pytest.raises(InputError, match="no numeric results"):
        texts(*export(tmp_path, "files", {"answers.csv": f"{header}\n{answer}\n"}))


def test_syntheas_export_is_read_as_it_comes():
    read = texts(shared_file("omop/synthea27.zip"))

    first = {role: column[0] for role, column in read.items()}
    assert len(read["id"]) == 10_040
    assert [first[role] for role in ("name", "value", "unit", "age", "sex")] == ["Body weight", "48.1", "kg", "15", "M"]
