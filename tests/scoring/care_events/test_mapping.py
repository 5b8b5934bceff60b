import pytest

from scoring.care_events.causes import is_cancer
from scoring.care_events.mapping import propose_event, propose_events

CODES = {
    "chemotherapy": "Encounter for antineoplastic chemotherapy|Chemotherapie nach Mastektomie|Treatment with docetaxel"
    "|Z51.1|Z5111|8-543.12|OPS 8-542|l01cd01|L01XA02|96413|Chemotherapy for metastatic breast cancer"
    "|Chemotherapy via port|Chemotherapy with antiemetic prophylaxis|Administration of chemotherapy|8542.11",
    "radiation": "Radiatio|Post-mastectomy radiotherapy|Bestrahlung nach Chemotherapie|CT-guided radiotherapy"
    "|Z51.0|8-522.91|Palliative radiotherapy for bone pain|Radiation boost to scar",
    "mastectomy": "Mastectomy with immediate reconstruction|Mastectomy without reconstruction|Ablatio mammae|5-877.0"
    "|Mastectomy after chemotherapy|19303|Mastectomy and axillary staging|5877.0",
    "surgery": "Partial mastectomy|Teilmastektomie|Re-excision|Excision of breast tissue|5-870.a1|5-402.0",
    "imaging": "Follow-up mammography|Bone scan for metastases|3-100.0",
    "oncologist_visit": "Radiotherapy consultation|Radiation oncology follow-up visit|Radiation oncology",
    "metastasis": "C77.3|C787|ICD10:C79.51|C79.5 G|198.5|Lokalrezidiv|Secondary malignant neoplasm of bone"
    "|Lebermetastasen|Bone mets|Pleurakarzinose|Malignant pleural effusion|Painful bone metastasis"
    "|Follow-up of bone metastasis|Fracture due to bone metastasis|Bone metastases, history of breast cancer",
    "diagnosis": "C50.4|C50.9L|Malignant tumor of breast|Mammakarzinom",
    "death_cancer": "Died of metastatic disease|Death, suspected breast cancer",
    "death_other": "Death from a benign tumour",
    "other": "Personal history of chemotherapy|s/p mastectomy|Status post left mastectomy|Z. n. Mastektomie|Z92.3"
    "|Chemotherapy declined|Radiotherapy not given|Chemotherapie abgelehnt|Chemotherapy teaching|Radiotherapy planning"
    "|Nachsorge nach Strahlentherapie|Breast reconstruction after mastectomy|Post-mastectomy bra fitting"
    "|Biopsy cancelled"
    "|Prophylactic mastectomy|Chemotherapy-induced neutropenia|Radiation dermatitis|No evidence of metastasis|C79.5 V"
    "|Family history of sudden death|L02BA01|L01FD01|8-528.6|Fluorouracil cream"
    "|Mastectomy for risk reduction|Chemotherapy: no|Considering chemotherapy|Radiotherapy appointment missed"
    "|Allergy to paclitaxel|Ultraviolet radiation therapy|Non-metastatic breast cancer|Metastasensuche|rezidivfrei"
    "|Mastectomy drain removal|Chemo class|Radiation burn|Chemotherapie-Pause|Metastasis: no"
    "|Check for recurrence of tumour|Fear of cancer recurrence",
    "": "Blood chemistry|Chemoprevention|Recurrent sinusitis|Partial resection of colon|Bradycardia|L01.0|C07AB02|1985"
    "|Breast cancer screening|concept 96413|Ablatio retinae|Chemosis|Harnstrahlmessung|Late effect of radiation"
    "|Antiemetic for chemotherapy",
}


@pytest.mark.parametrize("event", CODES)
def test_a_code_is_proposed_for_what_took_place(event):
    codes = CODES[event].split("|")
    assert {code: propose_event(code) for code in codes} == dict.fromkeys(codes, event)


def test_a_long_cell_is_read_by_its_beginning():
    assert propose_event("surgsurg " * 25 + "colon " + "a" * 100_000 + " biopsy") == ""


def test_a_billed_diagnosis_does_not_move_day_zero_of_day_numbers():
    assert propose_events(["C50.9", "Diagnosis"], dated=False) == {"C50.9": "other", "Diagnosis": "diagnosis"}


@pytest.mark.parametrize(
    ("causes", "expected"),
    [
        ("Breast|Metastatic disease|Non-small cell lung cancer|Non-Hodgkin lymphoma|tumorbedingt|C509|174.9", True),
        ("Breast cancer, not otherwise specified|Breast cancer without metastasis|Mamma-Ca|Malignant neoplasm", True),
        ("Breast cancer, benign meningioma|C50.9, D46.9", True),
        (
            "benign tumour|Non-cancer|not due to breast cancer|Dead, tumor free|nicht tumorbedingt|tumorunabhängig",
            False,
        ),
        ("Malignant hypertension|D32.0|I21.9|410.1|Other cause|kein Brustkrebs|Cancer: no", False),
        ("J|Disease|3", None),
    ],
)
def test_a_cause_of_death_is_cancer_or_not_or_not_understood(causes, expected):
    assert {cause: is_cancer(cause) for cause in causes.split("|")} == dict.fromkeys(causes.split("|"), expected)
