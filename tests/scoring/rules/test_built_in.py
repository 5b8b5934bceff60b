import pandas as pd
import pytest

from scoring.oncology.codings import SYSTEMS
from scoring.oncology.meanings import CODINGS
from scoring.records.rules import BUILT_IN, RuleBook
from scoring.records.rules.family import Check
from scoring.records.settings import Column, RecordSettings
from tests.scoring.records.proposal.tables import proposed
from tests.shared_data import shared_file

BREAST = "icd10=C50.4 morphology=8500/3"
BOWEL = "icd10=C18.7 morphology=8140/3"
PROSTATE = "icd10=C61 morphology=8140/3"
DCIS = "icd10=D05.1 morphology=8500/2"
TNM = ("staging", "stage")

WRONG = {
    "female-male-organ": "icd10=D07.5 sex=W",
    "male-female-organ": "topography=C56.9 sex=M",
    "topography-elsewhere": "icd10=D01.2 topography=C18.7",
    "topography-unused": "topography=C50.7",
    "icd10-unused": "icd10=C42.1",
    "morphology-unused": "morphology=8999/3",
    "behaviour-unused": "morphology=8140/4",
    "behaviour-of-metastasis": "morphology=8140/6",
    "two-behaviours": "morphology=8500/2 behaviour=3",
    "sex-unused": "sex=7",
    "laterality-unused": "laterality=Z",
    "basis-unused": "basis=3",
    "subsite": "icd10=C18.2 topography=C18.7",
    "invasive-icd10": "icd10=C20 morphology=8140/2",
    "in-situ-icd10": "icd10=D05.1 morphology=8500 behaviour=3",
    "benign-icd10": "icd10=D32.0 morphology=9530/3",
    "icd10-other-type": "icd10=C81.1 morphology=9680/3",
    "icd10-by-organ": "icd10=C38.4 morphology=9050/3",
    "site-morphology": "topography=C187 morphology=85003",
    "site-in-situ": "topography=C71.1 behaviour=2",
    "sex-morphology": "sex=M morphology=8600/3",
    "morphology-behaviour": "morphology=9680/2",
    "grade-morphology": "morphology=8020/3 grade=1",
    "specific-without-microscopy": f"{BREAST} basis=2",
    "in-situ-without-microscopy": "morphology=8000/2 basis=1",
    "pt-without-microscopy": "t=pT2 basis=2",
    "certificate-alive": "basis=0 age_at_death=",
    "in-situ-nodes": f"{DCIS} n=1mi(sn)",
    "in-situ-metastases": f"{DCIS} m=cM1",
    "in-situ-t": f"{DCIS} t=1mic",
    "invasive-tis": f"{BREAST} t_prefix=p t=is(DCIS)",
    "grade-not-invasive": "icd10=D01.0 morphology=8140/2 grade=G2",
    "paired-without-side": f"{BREAST} laterality=T",
    "unpaired-with-side": f"{BOWEL} laterality=L",
    "prostate-side": f"{PROSTATE} laterality=B",
    "t-category": f"{BREAST} t=2c",
    "n-category": f"{BOWEL} n=N3 tnm_edition=5th",
    "m-category": f"{BREAST} m=1b",
    "category-unlikely": f"{BOWEL} m=1c tnm_edition=7",
    "no-tnm": "topography=C71.1 morphology=9440/3 t=2",
    "prostate-pt1": f"{PROSTATE} t=pT1c",
    "pm0": "m_prefix=p m=0",
    "m0-metastasis": "m=0 metastasis_site=HEP",
    "stage-tnm": f"{BOWEL} m=1a stage=IIIB",
    "stage-unlikely": f"{BOWEL} t=3 n=0 m=0 stage=IIC tnm_edition=8",
    "in-situ-stage": f"{DCIS} stage=IIA",
    "pn0-positive-nodes": "n=pN0 nodes_positive=3",
    "n-nodes": f"{BOWEL} n=pN1a nodes_positive=5",
    "t-size": f"{BREAST} t=pT1a tumour_size=45mm",
    "nodes-counted": "nodes_positive=12 nodes_examined=9",
    "age-tumour": f"{PROSTATE} age_at_diagnosis=39",
    "too-old": "age_at_diagnosis=161",
    "death-age": "age_at_diagnosis=70 age_at_death=9",
    "death-date": "diagnosis_date=2020-02-01 death_date=2020-01-31",
    "death-days": "days_to_death=-3",
    "birth-date": "birth_date=2021-01-29 diagnosis_date=2020-02-01",
    "death-before-birth": "birth_date=2001 death_date=2000-12-31",
    "contact-before-diagnosis": "diagnosis_date=2020-02-01 last_contact_date=2020-01",
    "contact-after-death": "death_date=2020-02-01 last_contact_date=2021",
    "future-birth": "birth_date=2091",
    "future-diagnosis": "diagnosis_date=2091-08-05",
    "future-death": "death_date=2091-08",
    "future-contact": "last_contact_date=2091-08-05",
    "age-dates": "birth_date=1960 diagnosis_date=2020-06-13 age_at_diagnosis=30",
    "death-age-dates": "birth_date=1960-01-09 death_date=2020-06-13 age_at_death=62",
    "certificate-survival": "basis=0 diagnosis_date=2019-03-01 death_date=2020-06-13",
    "alive-with-death": "vital_status=Alive death_date=2020-01-31",
}

RARE_BUT_RIGHT = [
    f"{BREAST} sex=M",
    f"{PROSTATE} sex=D",
    f"{BREAST} t_prefix=yp t=is",
    f"{BREAST} t_prefix=p y_symbol=y t=is",
    f"{BREAST} t=ypT0",
    f"{BREAST} t=Tis",
    f"{BREAST} laterality=U basis=7.2",
    f"{DCIS} grade=2 n=0(i+) t=is",
    f"{BOWEL} n=3 tnm_edition=4",
    f"{PROSTATE} t_prefix=c t=1c age_at_diagnosis=40",
    f"{PROSTATE} age_at_diagnosis=999 age_at_death=80",
    "icd10=C61 morphology=8500/3",
    "icd10=C18.1 morphology=8240/3 age_at_diagnosis=15",
    "icd10=C50.9 topography=C50.4",
    "icd10=C83.3 topography=C18.0 morphology=9680/3 laterality=R",
    "icd10=C50.9 morphology=8000/3 basis=0 age_at_death=88",
    "icd10=C34.1 topography=C34.1 morphology=8000/3 t=2b n=3 laterality=L basis=2",
    f"{BOWEL} t=88 n=? laterality=U basis=9 sex=?",
    "icd10=C20 morphology=8936/3 n=1 m=0 stage=IV",
    "nodes_positive=98 nodes_examined=0",
    "diagnosis_date=2020-02-01 death_date=2020-02",
    "diagnosis_date=2020-02-15 death_date=2020",
    "birth_date=2020-02-15 diagnosis_date=2020",
    *(f"icd10={site} morphology={code}/3" for site in ("C50.9", "C20", "C61") for code in (8010, 8070, 8480, 8490)),
]


def book_for(meanings, coding):
    return RuleBook(RecordSettings(tuple(Column(name, meaning=key) for key, name in meanings.items()), coding=coding))


def failed(record, coding="obds"):
    values = dict(pair.split("=") for pair in record.split())
    book = book_for({key: key for key in values}, coding)
    return [hits.rule.key for hits in book.apply(pd.DataFrame([values])) if len(hits.rows)]


@pytest.mark.parametrize("rule", [rule for rule in BUILT_IN if isinstance(rule, Check)], ids=lambda rule: rule.key)
def test_each_rule_finds_its_fault_alone(rule):
    assert failed(WRONG[rule.key]) == [rule.key]


@pytest.mark.parametrize(
    ("record", "rule"),
    [
        ("diagnosis_date=2020-02-01 death_date=2020-01", "death-date"),
        ("diagnosis_date=2020 death_date=2019", "death-date"),
        ("vital_status=Alive death_date=2020-01", "alive-with-death"),
        (f"{BOWEL} m=cM0 stage=4A", "stage-tnm"),
        (f"{BOWEL} m=cM0 stage=pIVA", "stage-tnm"),
    ],
)
def test_partial_dates_and_stages_in_digits_are_checked(record, rule):
    assert failed(record) == [rule]


@pytest.mark.parametrize("record", RARE_BUT_RIGHT)
def test_what_is_right_or_not_understood_passes(record):
    assert failed(record) == []


@pytest.mark.parametrize(
    ("record", "failing_in"),
    [
        (f"{BREAST} basis=1", {"obds", "encr"}),
        (f"{BREAST} basis=7", {"naaccr"}),
        (f"{PROSTATE} sex=2", {"encr", "naaccr"}),
        (f"{PROSTATE} sex=Female", set(CODINGS)),
        (f"{BREAST} laterality=0", {"encr", "naaccr"}),
        ("vital_status=N age_at_death=70", {"obds"}),
        ("basis=0 vital_status=1", {"encr"}),
    ],
)
def test_digits_are_read_in_the_stated_coding_system(record, failing_in):
    assert SYSTEMS.keys() == CODINGS.keys()
    assert {
        coding for coding in ("", *CODINGS) if any("unused" not in key for key in failed(record, coding))
    } == failing_in


@pytest.mark.parametrize(
    ("meanings", "coding", "why"),
    [
        ("icd10 morphology", "obds", "No column has the meaning “Basis of diagnosis”."),
        (
            "icd10 morphology basis",
            "",
            "The codes of “Basis of diagnosis” cannot be read until a coding system is chosen.",
        ),
        ("icd10 morphology basis", "words", "The chosen coding system has no codes for “Basis of diagnosis”."),
    ],
)
def test_a_rule_that_cannot_run_says_why(meanings, coding, why):
    blocked = book_for({key: key for key in meanings.split()}, coding).blocked
    assert {rule.key: str(reason) for rule, reason in blocked.items()}["specific-without-microscopy"] == why


def test_real_records_of_all_cancers_raise_few_alarms():
    frame = pd.read_csv(shared_file("tcga/pancancer.csv"), dtype=str, keep_default_na=False)
    counts = {hits.rule.key: len(hits.rows) for hits in RuleBook(proposed(frame)).apply(frame)}
    assert counts["prostate-side"] == 0  # TCGA records which lobes hold the tumour.
    # Its melanomas have the topography of the sampled metastasis, and the ICD-10 code of other skin cancers.
    others = frame[frame["acronym"] != "SKCM"]
    failing = [hits for hits in RuleBook(proposed(frame)).apply(others) if hits.rule.family.key not in TNM]
    assert sum(len(hits.rows) for hits in failing) < len(others) / 100
