import numpy as np
import pandas as pd
import pytest

from scoring.messages import InputError
from scoring.reading import Ambiguous, ReadOptions
from scoring.visits.items import Charts
from scoring.visits.kind import VisitDataset
from scoring.visits.table import LARGEST_VISIT, Visits

ROLES = ["id", "patient", "visit", "type", "code", "time", "value", "label"]


@pytest.mark.parametrize(
    "header",
    [
        "id patient visit type code time value label",
        "row_id subject_id hadm_id category item_code charttime valuenum long_title",
        "RecordID PatientID EncounterID Domain ConceptCode StartDate LabValue Description",
        "Nr Patientennummer Fallnummer Art Kode Datum Messwert Bezeichnung",
    ],
)
def test_columns_are_told_from_their_headers_in_any_order(header):
    frame = pd.DataFrame([["1", "p", "v", "Diagnosis", "I10", "", "", ""]], columns=header.split())

    assert VisitDataset.roles.propose(frame.iloc[:, ::-1]) == dict(zip(ROLES, header.split(), strict=True))


def test_spellings_of_a_type_or_code_are_one_and_ids_stay_as_written(read):
    data = read(
        "id,visit,type,code\n007,1,Dx,i10\n7,1.0, diagnosis ,I10\n8,2,DRUG,0042\n9,2,Diagnose,I10", id_column="id"
    )

    assert data.column("id").tolist() == ["007", "7", "8", "9"]
    assert data.column("type").tolist() == ["diagnosis", "diagnosis", "medication", "diagnosis"]
    assert data.column("code").tolist() == ["I10", "I10", "0042", "I10"]
    assert data.column("patient").nunique() == 2


def test_rows_that_are_left_out_are_named_and_keep_their_numbers(read):
    data = read("visit,type,code\n1,procedure,X\n,diagnosis,A\n1,diagnosis,\n1,diagnosis,B\n1,dx,C\n2,dx,C\n2,rx,D")

    assert data.column("number").tolist() == [4, 5, 6, 7]
    assert [note[-12:] for note in read.told if "left out" in note] == ["1 (lines 2).", "1 (lines 3).", "1 (lines 4)."]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("patient,type,code\n1,diagnosis,A", "No column was found for: visit"),
        ("visit,sex,code\n1,M,A", "No column was found for: type"),
        ("visit,type,code\n1,lab,A", "nothing to score"),
        ("subject_id,hadm_id,admittime\n1,2,2100-01-01", "diagnoses_icd or prescriptions"),
        ("visit,type,code\n" + "".join(f"1,dx,{n}\n" for n in range(LARGEST_VISIT + 1)), "tells the visits apart"),
    ],
    ids=["no visit", "no type", "labs alone", "admissions alone", "one huge visit"],
)
def test_a_table_that_cannot_be_scored_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "times",
    [
        ("2164-01-05T08:00:00Z", "2164-02-14 08:00"),
        ("05.01.2024", "14.02.2024"),
        ("20240105", "20240214"),
        ("-3", "37"),
    ],
)
def test_times_become_days(read, times):
    data = read("patient,visit,type,code,time\np,b,dx,A,{}\np,a,dx,A,{}".format(*times))

    assert np.diff(data.column("day")).tolist() == pytest.approx([40])


def test_dates_that_could_be_two_are_asked_about(read):
    text = "visit,type,code,date\n1,dx,A,01/02/2024\n2,dx,A,01/03/2024"

    with pytest.raises(Ambiguous):
        read(text)
    assert np.diff(read(text, options=ReadOptions(day_order="day-first")).column("day")).tolist() == [29]


def test_an_item_shows_its_visit_with_each_labs_extremes_and_only_earlier_visits(read):
    text = """patient;visit;type;code;label;day;value
        p;now;dx;E11;Diabetes;30;
        p;now;lab;GLU;Glucose;30;5,5
        p;now;lab;GLU;;31;7
        p;now;lab;GLU;;32;>19,5
        p;now;lab;KET;;32;Positive
        p;before;rx;A10;;2;
        p;same day;rx;B01;;30;
        p;after;dx;E11;;90;
        p;undated;dx;I10;;;
        q;other;dx;I10;;1;"""

    assert Charts(read(text)).shown(np.array([0])) == [
        {
            "type": "diagnosis",
            "code": "E11",
            "label": "Diabetes",
            "visit": {
                "diagnoses": [["E11", "Diabetes"]],
                "medications": [],
                "labs": [["GLU", "Glucose", [5.5, 19.5], []], ["KET", "", [], ["positive"]]],
            },
            "earlier": [{"diagnoses": [], "medications": [["A10", ""]], "days": 28}],
        }
    ]


def test_items_have_one_fingerprint_exactly_if_they_are_shown_alike():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"patient": random.integers(400, size=1500), "visit": random.integers(2, size=1500)})
    frame["type"], frame["code"] = (
        random.choice(["diagnosis", "medication", "lab"], 1500),
        random.choice(["A", "B"], 1500),
    )
    frame["day"], frame["value"] = frame["visit"] * (1 + frame["patient"] % 2), frame["patient"] % 3
    charts = Charts(Visits.of(frame))
    shown = pd.Series(list(map(str, charts.shown(np.arange(len(charts.data))))))

    assert shown.duplicated().any()
    assert pd.factorize(shown)[0].tolist() == pd.factorize(charts.fingerprints())[0].tolist()


def test_the_tables_of_mimic_iv_are_joined(read):
    data = read(
        diagnoses_icd="subject_id,hadm_id,seq_num,icd_code,icd_version\n1,10,1,E851,10\n1,11,1,E851,9",
        procedures_icd="subject_id,hadm_id,seq_num,icd_code,icd_version\n1,10,1,0040,9",
        d_icd_diagnoses="icd_code,icd_version,long_title\nE851,9,Poisoning\nE851,10,Amyloidosis",
        PRESCRIPTIONS="SUBJECT_ID,HADM_ID,DRUG\n1,10,Heparin\n1,10,Heparin\n1,11,Heparin",
        labevents="subject_id,hadm_id,itemid,value,valuenum,flag\n1,10,509,___,4.5,\n1,,509,3,3,",
        admissions="subject_id,hadm_id,admittime\n1,10,2180-05-06 22:00:00\n1,11,2180-05-01 22:00:00",
    )

    assert data.column("label").tolist() == ["Amyloidosis", "Poisoning", "", ""]
    assert data.column("number").tolist() == [1, 2, 3, 5]
    shown = Charts(data).shown(np.array([0]))[0]
    assert shown["visit"]["labs"] == [["509", "", [4.5], []]]
    assert [visit["days"] for visit in shown["earlier"]] == [5]
