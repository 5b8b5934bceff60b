import pandas as pd
import pytest

from scoring.oncology.codings import SYSTEMS
from scoring.oncology.meanings import CODINGS, MEANINGS
from scoring.records.rules import BUILT_IN, RuleBook
from scoring.records.rules.built_in import current_keys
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
    "nonexistent-birth": "birth_date=31.02.1970",
    "nonexistent-diagnosis": "diagnosis_date=2021-02-29",
    "nonexistent-death": "death_date=13/13/2020",
    "nonexistent-contact": "last_contact_date=20200431",
    "future-birth": "birth_date=2091",
    "future-diagnosis": "diagnosis_date=2091-08-05",
    "future-death": "death_date=2091-08",
    "future-contact": "last_contact_date=2091-08-05",
    "age-dates": "birth_date=1960 diagnosis_date=2020-06-13 age_at_diagnosis=30",
    "death-age-dates": "birth_date=1960-01-09 death_date=2020-06-13 age_at_death=62",
    "certificate-survival": "basis=0 diagnosis_date=2019-03-01 death_date=2020-06-13",
    "too-old-at-death": "age_at_death=190",
    "icd10-no-tumour": "icd10=I21.9 morphology=8500/3",
    "age-site": "icd10=C61 age_at_diagnosis=3",
    "in-situ-counted": f"{DCIS} nodes_positive=5",
    "benign-spread": "topography=C18.7 morphology=8140/0 m=1",
    "invasive-stage-0": f"{BREAST} stage=0",
    "stage-unused": "stage=VII",
    "metastasis-icd10": "icd10=C78.5 topography=C18.7",
    "grade-unused": "grade=7",
    "nonexistent-other": "operation=31.02.2023",
    "future-other": "operation=2091-01-01",
    "other-before-birth": "birth_date=1960-01-09 operation=1911-01-01",
    "other-after-death": "death_date=2020-01-09 operation=2020-02-01",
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
    "nodes_positive=99 nodes_examined=0",
    "diagnosis_date=2020-02-01 death_date=2020-02",
    "diagnosis_date=2020-02-15 death_date=2020",
    "birth_date=2020-02-15 diagnosis_date=2020",
    "birth_date=99.99.1970 diagnosis_date=2020-02-29 death_date=02/13/2021 last_contact_date=2021-00-00",
    "icd10=C49.9 topography=C80.9 morphology=8800/3",
    "icd10=C43.7 topography=C76.5 morphology=8720/3",
    "icd10=C47.2 topography=C49.2 morphology=9540/3",
    "icd10=C45.0 morphology=9050/3 basis=2",
    "icd10=C25.4 topography=C25.1 morphology=8150/3",
    f"{PROSTATE} grade=7",
    "icd10=D24 age_at_diagnosis=16",
    "icd10=C18.1 age_at_diagnosis=16",
    f"{BREAST} stage=yp0",
    f"{DCIS} n=0(i+) nodes_positive=1",
    "icd10=unknown topography=174.9 morphology=9999/9",
    *(f"icd10={site} morphology={code}/3" for site in ("C50.9", "C20", "C61") for code in (8010, 8070, 8480, 8490)),
]


KEYS_OF_0_1_0 = """
    female-male-organ male-female-organ topography-elsewhere icd10-elsewhere subsite invasive-icd10 in-situ-icd10
    breast-morphology ductal-in-bowel bowel-morphology specific-without-microscopy in-situ-without-microscopy
    pt-without-microscopy certificate-alive in-situ-nodes in-situ-metastases in-situ-t invasive-tis in-situ-grade
    breast-side bowel-side prostate-side breast-t breast-n breast-m bowel-t bowel-n prostate-t prostate-n prostate-pt1
    pm0 m0-metastasis m1-stage stage-iv-m0 nodes-counted young-prostate young-carcinoma too-old death-age death-date
    death-days birth-date alive-with-death
"""

IN_DIGITS = {
    "encr": {"sex=M": "sex=1", "sex=W": "sex=2", "vital_status=Alive": "vital_status=1"}
    | {"laterality=T": "laterality=0", "laterality=L": "laterality=2", "laterality=B": "laterality=4"},
}
IN_DIGITS["naaccr"] = IN_DIGITS["encr"] | {
    **{"basis=0": "reporting_source=7", "basis=1": "basis=8", "basis=2": "basis=7", "basis=3": "basis=0"}
}


def book_for(meanings, coding):
    columns = (
        Column(name, meaning=key) if key in MEANINGS else Column(name, "unscored", "date")
        for key, name in meanings.items()
    )
    return RuleBook(RecordSettings(tuple(columns), coding=coding))


def failures(record, coding="obds"):
    values = dict(pair.split("=") for pair in record.split())
    book = book_for({key: key for key in values}, coding)
    return [hits for hits in book.apply(pd.DataFrame([values])) if len(hits.rows)]


def failed(record, coding="obds"):
    return [hits.rule.key for hits in failures(record, coding)]


@pytest.mark.parametrize("rule", [rule for rule in BUILT_IN if isinstance(rule, Check)], ids=lambda rule: rule.key)
def test_each_rule_finds_its_fault_alone(rule):
    assert failed(WRONG[rule.key]) == [rule.key]


@pytest.mark.parametrize(
    ("record", "rule"),
    [
        ("diagnosis_date=2020-02-01 death_date=2020-01", "death-date"),
        ("diagnosis_date=2020 death_date=2019", "death-date"),
        ("vital_status=Alive death_date=2020-01", "alive-with-death"),
        ("icd10=D05.1 n=1", "in-situ-nodes"),
        ("icd10=D09.0 t=a n=0 m=0 stage=III", "stage-tnm"),
        ("vital_status=J last_contact_date=2020 death_date=2020 surgery=2019 radiation=2021", "other-after-death"),
        (f"{PROSTATE} age_at_diagnosis=-3", "too-old"),
        ("icd10=D05.0 morphology=8500/2", "icd10-other-type"),
        ("icd10=C5O.4", "icd10-unused"),
        ("topography=C5.4", "topography-unused"),
        ("morphology=850/3", "morphology-unused"),
        (f"{BOWEL} m=cM0 stage=4A", "stage-tnm"),
        (f"{BOWEL} m=cM0 stage=pIVA", "stage-tnm"),
    ],
)
def test_partial_dates_slips_and_stages_in_digits_are_checked(record, rule):
    assert failed(record) == [rule]


@pytest.mark.parametrize("coding", IN_DIGITS)
def test_the_rules_find_the_same_faults_in_digits(coding):
    for key, record in WRONG.items():
        recoded = " ".join(IN_DIGITS[coding].get(pair, pair) for pair in record.split())
        is_allowed = (coding, key) == ("naaccr", "prostate-side")
        assert recoded == record or failed(recoded, coding) == ([] if is_allowed else [key])


@pytest.mark.parametrize(
    ("record", "reason", "proposed"),
    [
        (
            "topography=C61.9 morphology=8170/3",
            "8170/3 (Liver-cell carcinoma) is not expected in C61.9 (Prostate), but in C22 (Liver).",
            {},
        ),
        (
            "topography=C61.2",
            "ICD-O-3 has no topography C61.2. C61 (Prostate) has only C61.9.",
            {"topography": "C61.9"},
        ),
        (
            "icd10=C44.5 morphology=8720/3",
            "The ICD-10 code is C44.5 (Skin cancer other than melanoma), but 8720/3 (Melanoma) belongs under C43.",
            {"icd10": "C43.5"},
        ),
        (
            "morphology=8140/6",
            "The behaviour is 6, but a registry records the primary tumour, with 3.",
            {"morphology": "8140/3"},
        ),
        (
            "birth_date=1960-01-09 diagnosis_date=2020-06-13 age_at_diagnosis=30",
            "The age is 30, but from 1960-01-09 to 2020-06-13 it is 60.",
            {"age_at_diagnosis": "60"},
        ),
        (
            "birth_date=1960 diagnosis_date=2020-06-13 age_at_diagnosis=30",
            "The age is 30, but from 1960 to 2020-06-13 it is 59–60.",
            {},
        ),
        ("diagnosis_date=2091-03-04", "“Date of diagnosis” (2091-03-04) is in the future.", {}),
        ("vital_status=Alive days_to_death=869", "The patient is alive, but the days to death are 869.", {}),
    ],
)
def test_a_reason_names_the_values_and_proposes_the_one_that_fits(record, reason, proposed):
    [explanation] = [hits.explanation(0) for hits in failures(record)]
    assert (str(explanation.reason), dict(explanation.proposed)) == (reason, proposed)


def test_a_split_date_is_checked_against_the_calendar():
    parts = ("year", "month", "day")
    book = RuleBook(RecordSettings(tuple(Column(part, meaning="diagnosis_date", part=part) for part in parts)))
    days = [("2021", "2", "29"), ("2021", "13", ""), ("2020", "2", "29"), ("2021", "", "31"), ("", "2", "30")]
    assert [row for hits in book.apply(pd.DataFrame(days, columns=parts)) for row in hits.rows] == [0, 1]


def test_every_rule_of_the_first_release_can_stay_switched_off():
    assert [key for key in KEYS_OF_0_1_0.split() if len(current_keys([key])) != 1] == []
    settings = book_for({key: key for key in ("icd10", "laterality")}, "obds").settings
    assert "unpaired-with-side" not in {rule.key for rule in RuleBook.without(["bowel-side"], settings, ()).built_in}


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
