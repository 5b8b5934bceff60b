import numpy as np
import pandas as pd
import pytest

from scoring.messages import InputError
from scoring.observations.columns import ROLES
from scoring.observations.kind import NUMBERS, TEXTS, ObservationDataset
from scoring.observations.table import Observations, parse_observations
from scoring.reading import Ambiguous, ReadOptions, Report, Table, read_table
from tests.shared_data import shared_file


def table_of(**columns):
    frame = pd.DataFrame(columns, dtype=str)
    return Table(frame, np.arange(2, len(frame) + 2), Report("csv"))


def read(table):
    frames = ObservationDataset.load({"values.csv": table}, {}).frames
    return Observations(frames[TEXTS], frames[NUMBERS])


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (
            "measurement_id person_id measurement_concept_id measurement_date measurement_datetime "
            "measurement_type_concept_id value_as_number value_as_concept_id unit_concept_id range_low",
            "person_id measurement_concept_id value_as_number unit_concept_id measurement_datetime",
        ),
        (
            "ENCOUNTER_NUM PATIENT_NUM CONCEPT_CD START_DATE VALTYPE_CD TVAL_CHAR NVAL_NUM UNITS_CD END_DATE",
            "PATIENT_NUM CONCEPT_CD NVAL_NUM UNITS_CD START_DATE",
        ),
        (
            "row_id subject_id hadm_id itemid charttime value valuenum valueuom flag",
            "subject_id itemid valuenum valueuom charttime",
        ),
        (
            "pid last_update day icd10 postcode LabTestName ResultDate Messwert Einheit",
            "pid LabTestName Messwert Einheit ResultDate",
        ),
        (
            "PatientKey ResultDate LabTestId ResultUnit LabResultNum",
            "PatientKey LabTestId LabResultNum ResultUnit ResultDate",
        ),
    ],
)
def test_common_headers_are_recognised(header, expected):
    columns = ROLES.propose(table_of(**{name: ["1"] for name in header.split()}).frame)

    assert [columns[role] for role in ("patient", "code", "value", "unit", "time")] == expected.split()


def test_the_values_tell_what_the_header_does_not():
    assert ROLES.propose(table_of(patient=["1"], what=["K"], amount=["4.1"]).frame) == {
        "patient": "patient",
        "code": "what",
        "value": "amount",
    }


def test_a_long_table_whose_results_are_not_found_is_not_taken_for_a_wide_one():
    table = table_of(what=["Na", "K"] * 10, amount=["140", "4"] * 10, normal_from=["135", "3.5"] * 10)

    with pytest.raises(InputError, match="one row for each value"):
        read(table)


def test_a_wide_table_gives_a_value_for_each_filled_cell_of_its_measures():
    table = table_of(
        patient=["1", "2"],
        date=["2024-01-01", "2024-01-02"],
        ward=["A", "B"],
        postcode=["54290", "54292"],
        phone_number=["123456", "234567"],
        prothrombin_time=["12", ""],
        BP=["120/80", "n/a"],
        CRP=["<5", "12"],
        CRP_unit=["mg/L", "mg/dL"],
    )

    texts, numbers = read(table)

    assert texts[["patient", "code", "value", "unit"]].to_numpy().tolist() == [
        ["1", "prothrombin_time", "12", ""],
        ["1", "BP", "120/80", ""],
        ["1", "CRP", "<5", "mg/L"],
        ["2", "CRP", "12", "mg/dL"],
    ]
    assert numbers["value"].tolist() == [12, 120, 5, 12]


def test_sdtm_gives_the_standard_result_or_else_the_original_in_its_own_unit():
    table = table_of(
        USUBJID="1",
        LBTESTCD="GLUC",
        LBSPEC=["SERUM", "SERUM", "URINE"],
        LBORRES=["90", "108", "<18"],
        LBORRESU="mg/dL",
        LBSTRESC=["5", "", "<1"],
        LBSTRESN=["5", "", ""],
        LBSTRESU=["mmol/L", "", "mmol/L"],
    )

    assert read(table)[0][["patient", "code", "value", "unit"]].to_numpy().tolist() == [
        ["1", "GLUC SERUM", "5", "mmol/L"],
        ["1", "GLUC SERUM", "108", "mg/dL"],
        ["1", "GLUC URINE", "<1", "mmol/L"],
    ]


def test_i2b2s_modifier_is_part_of_the_code():
    table = table_of(concept_cd=["BP", "BP", "HR"], modifier_cd=["SYS", "DIA", "@"], nval_num="80")

    assert read(table)[0]["code"].tolist() == ["BP SYS", "BP DIA", "HR"]


def test_mimics_omr_is_read_with_both_numbers_of_a_pressure_and_a_titre_is_no_number():
    names, results = ["Blood Pressure", "Weight (Lbs)", "ANA"], ["110 / 65", "141.15", "1/160"]
    table = table_of(subject_id="1", chartdate="2180-04-27", seq_num="1", result_name=names, result_value=results)

    data = read(table).data

    assert data["code"].tolist() == names
    np.testing.assert_array_equal(data[["value", "second"]], [[110, 65], [141.15, np.nan], [np.nan, np.nan]])


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"code": "K", "value": ["positive"] * 30}, "no numeric results"),
        ({"code": ["K"] * 10 + [""] * 20, "value": "4"}, "20 of 30. Results without a code: 20"),
        ({"code": "K", "value": ["4"] * 10 + ["3.5-5.1"] * 20}, "20 of 30. Results with digits"),
        ({"code": [f"P{number}" for number in range(30)], "value": "4"}, "a code of its own"),
        ({"stage": ["I", "II"] * 15, "recurrence": ["0", "0", "1"] * 10}, "Every number is 0 or 1"),
    ],
)
def test_a_table_that_can_not_be_ranked_has_an_obstacle(columns, cause):
    assert cause in str(ObservationDataset.load({"values.csv": table_of(**columns)}, {}).obstacle())


def test_results_in_words_are_no_obstacle():
    table = table_of(code=["K"] * 10 + ["Nitrite"] * 90, value=["4"] * 10 + ["negative", "2+", ""] * 30)

    assert ObservationDataset.load({"values.csv": table}, {}).obstacle() is None


def test_no_result_turns_into_zero_and_each_is_accounted_for():
    table = table_of(code="NA", value=["<0.5", "1,5", " 2.25", "≥ 90", "positive", "", "NULL", "1e3", "inf", "−1"])
    (_, data), notes = parse_observations(table, ROLES.propose(table.frame))

    np.testing.assert_array_equal(data["value"], [0.5, 1.5, 2.25, 90, np.nan, np.nan, np.nan, 1000, np.nan, -1])
    assert data["bound"].tolist() == [-1, 0, 0, 1, 0, 0, 0, 0, 0, 0]
    said = " ".join(map(str, notes))
    for part in ["not scored: 2 (lines 7, 8)", "not scored: 2 (lines 6, 10)", "bounds: 2 (lines 2, 5)", "1 (NA)"]:
        assert part in said


def test_operators_and_text_complete_the_number():
    i2b2 = table_of(concept_cd="X", nval_num=["5", "5", "0.00000", "0", ""], tval_char=["E", "L", "POS", "E", "NEG"])
    omop = table_of(code="X", value_as_number=["5", "5", "5"], operator_concept_id=["4172704", "0", ""])
    mimic = table_of(itemid="1", valuenum=["4", "", "0.1"], value=["4 Spontaneously", "<10", "<0.1"])

    assert read(i2b2)[0]["value"].tolist() == ["5", "<5", "POS", "0", "NEG"]
    assert read(omop)[0]["value"].tolist() == [">5", "5", "5"]
    assert read(mimic)[0]["value"].tolist() == ["4", "<10", "<0.1"]


def test_an_open_decimal_mark_is_asked_about():
    table = table_of(code="pH", value=["7,350", "7,412"])
    with pytest.raises(Ambiguous, match="fraction or over a thousand"):
        read(table)

    table.options = ReadOptions(decimal_mark="comma")
    assert read(table)[1]["value"].tolist() == [7.35, 7.412]


def test_mimics_lab_events_are_read_as_they_are():
    table = read_table(shared_file("visits/mimic3-demo/labevents.csv.gz"))
    _, data = read(table)

    expected = pd.to_numeric(table.frame.rename(columns=str.lower)["valuenum"].astype(str), errors="coerce").dropna()
    assert (data["value"][expected.index] == expected).mean() > 0.999
    assert data["time"].notna().all()


def test_a_dictionary_among_the_files_names_the_codes():
    files = {
        "items.csv": table_of(itemid=["7", "8"], label=["Sodium", "Urea"], fluid="Blood"),
        "values.csv": table_of(subject_id=["1", "2"], itemid=["7", "9"], valuenum=["140", "3"]),
    }

    dataset = ObservationDataset.load(ObservationDataset.combine_files(files), {})

    assert dataset.frames[TEXTS]["name"].tolist() == ["Sodium", ""]


@pytest.mark.parametrize("numbers", ["seq_num", "visit"])
def test_a_position_is_never_taken_for_the_value(numbers):
    with pytest.raises(InputError, match="No column was found for: value"):
        read(table_of(patient=["a", "b"], code=["I10", "E11"], **{numbers: ["1", "2"]}))


@pytest.mark.parametrize(
    "numbers",
    [
        {"specimen_ref": range(70_000, 70_030)},
        {"answer": ["260385009", "10828004"] * 15},
        {"value_code": ["1", "2", "3"] * 10},
        {"value_as_concept": ["9191", "9189"] * 15},
    ],
)
def test_ids_and_coded_answers_are_never_taken_for_the_value(numbers):
    with pytest.raises(InputError, match="No column was found for: value"):
        read(table_of(patient="a", code=["Na", "K"] * 15, **numbers))


def test_a_table_of_persons_with_places_and_money_is_no_wide_table_of_values():
    table = table_of(Id=["a", "b"], BIRTHDATE="1970-01-01", LAT="42.1", INCOME="50000", HEALTHCARE_EXPENSES="99.5")

    assert "time" not in ROLES.propose(table.frame)
    with pytest.raises(InputError, match="No column was found"):
        read(table)


@pytest.mark.parametrize(("codes", "choices"), [("vitals", {}), (["C50", "C18"], {"code": ""})])
def test_a_wide_table_may_have_a_column_called_code(codes, choices):
    table = table_of(patient=["a", "b"], code=codes, sbp=["120", "130"], dbp=["80", "85"])

    assert ObservationDataset.load({"values.csv": table}, choices).settings.measures == ["sbp", "dbp"]


def test_a_wide_tables_id_and_offset_are_no_codes():
    table = table_of(vitalid=["71", "72"], patient="a", observationoffset=["0", "5"], lipid=["5", "5"], hr=["70", "72"])

    texts = read(table).texts

    assert set(texts["code"]) == {"lipid", "hr"}
    assert set(texts["time"]) == {"0", "5"}


def test_a_laboratorys_flag_after_a_number_is_passed_over():
    table = table_of(code="Na", value=["135 H", "120L", "150*", "151 ↑", "H"], Abnahmezeit="2024-03-01 08:00")

    numbers = read(table).numbers

    np.testing.assert_array_equal(numbers["value"], [135, 120, 150, 151, np.nan])
    assert numbers["time"].notna().all()


@pytest.mark.parametrize(
    "patients",
    [
        {"subject_id": ["1", "2"], "gender": ["F", "M"], "dob": ["2100-03-05", "1850-01-01"], "dod": ""},
        {"subject_id": ["1"], "gender": "F", "anchor_age": "47", "anchor_year": "2148", "anchor_year_group": "2008"},
    ],
    ids=["MIMIC-III", "MIMIC-IV"],
)
def test_a_table_of_patients_gives_the_values_their_age_and_sex(patients):
    values = table_of(subject_id=["1", "2", "3"], itemid="50868", charttime="2150-03-04 20:21", valuenum="19")
    files = ObservationDataset.combine_files({"patients.csv": table_of(**patients), "labevents.csv": values})
    texts = ObservationDataset.load(files, {}).frames[TEXTS]

    assert texts["age"].tolist() == ["49", "", ""]
    assert texts["sex"].tolist()[::2] == ["F", ""]
    assert "Taken from patients.csv" in str(values.report.notes[0])
