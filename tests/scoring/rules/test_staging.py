"""T, N, M and the stage group against the site, the histology, the edition, node counts and size."""

from itertools import product

import pandas as pd
import pytest

from scoring.oncology.staging import fitting
from scoring.oncology.staging.choice import SCHEMES
from scoring.oncology.staging.scheme import Span
from scoring.reading import read_table
from scoring.records import prepare
from scoring.records.proposal import propose
from scoring.records.rules import RuleBook
from scoring.records.rules.built_in import current_keys
from scoring.records.rules.families.stage_groups import STAGE_GROUPS
from scoring.records.rules.families.staging import STAGING
from scoring.records.settings import Column, RecordSettings
from scoring.simulate.registry import simulate_all_sites
from tests.scoring.reading.files import read
from tests.shared_data import shared_file

RULES = [*STAGING.rules, *STAGE_GROUPS.rules]
COLON = "topography=C18.7 morphology=8140/3"
BREAST = "topography=C50.4 morphology=8500/3"
LUNG = "topography=C34.1 morphology=8140/3"
THYROID = "topography=C73.9 morphology=8260/3"
TESTIS = "topography=C62.1 morphology=9061/3"
KINDS = {"c": "clinical", "p": "pathological", "": ""}


def failures(frame, settings):
    """Each failure's row, rule and explanation."""
    stored = prepare.stored(frame, settings)
    found = RuleBook(settings, built_in=RULES).apply(prepare.cleaned(stored, settings, list(stored)))
    parts = (part for hits in found for part in hits.parts or (hits,))
    return [(row, part.rule.key, part.explanation(row)) for part in parts for row in part.rows]


def explained(record, coding=""):
    """The explanations by rule. A column is named by its meaning, after `c.` or `p.` if it is of one classification."""
    values = dict(pair.replace("~", " ").split("=") for pair in record.split())
    named = ((name, *name.rpartition(".")[::2]) for name in values)
    columns = tuple(Column(name, meaning=meaning, staging=KINDS[kind]) for name, kind, meaning in named)
    return {key: why for _, key, why in failures(pd.DataFrame([values]), RecordSettings(columns, coding=coding))}


def frame_as_read(frame):
    return read(frame.to_csv(index=False).encode())


def failures_as_proposed(table):
    return failures(table.frame, propose(table))


@pytest.mark.parametrize(
    ("record", "rule", "reason"),
    [
        (
            f"{COLON} t=4a n=2a m=0 stage=I",
            "stage-tnm",
            "Stage I does not fit T4a N2a M0 of the colon, which is stage III.",
        ),
        (
            f"{COLON} t=3 n=1 m=0 stage=IIIA",
            "stage-unlikely",
            "Stage IIIA does not fit T3 N1 M0 of the colon, which is stage IIIB.",
        ),
        (
            f"{COLON} t=1 n=X m=0 stage=II",
            "stage-tnm",
            "Stage II does not fit T1 NX M0 of the colon, which is stage I or III.",
        ),
        (
            f"{LUNG} t=1 n=0 m=0 stage=IB",
            "stage-unlikely",
            "Stage IB does not fit T1 N0 M0 of the lung, which is stage IA.",
        ),
        (
            f"{LUNG} t=4 n=0 m=0 stage=IIIB tnm_edition=8",
            "stage-unlikely",
            "Stage IIIB does not fit T4 N0 M0 of the lung, which is stage IIIA in TNM 8.",
        ),
        (
            f"{THYROID} t=2 n=0 m=1 stage=IV age_at_diagnosis=30",
            "stage-tnm",
            "Stage IV does not fit T2 N0 M1 of the thyroid at this age, which is stage II.",
        ),
        (
            f"{TESTIS} t=2 n=1 m=1a stage=IV",
            "stage-tnm",
            "Stage IV does not fit T2 N1 M1a of the testis, which is stage III.",
        ),
        (
            "topography=C20.9 morphology=8936/3 t=2 n=1 m=0 stage=III",
            "stage-tnm",
            "Stage III does not fit T2 N1 M0 of a gastrointestinal stromal tumour, which is stage IV.",
        ),
        (
            f"{COLON} t=is n=0 stage=II",
            "stage-tnm",
            "Stage II does not fit Tis N0 MX of the colon, which is stage 0, or with M1 IV.",
        ),
        (
            f"{BREAST} t=2 n=1 m=1 stage=IIB tnm_edition=4",
            "stage-tnm",
            "Stage IIB does not fit T2 N1 M1 of the breast, which is stage IV.",
        ),
        (
            "t=4 n=2 m=0 stage=I",
            "stage-tnm",
            "Stage I does not fit T4 N2 M0 of any tumour, which is stage II, III or IV.",
        ),
        (
            "icd10=C51.9 morphology=8070/3 t=1 n=1 m=0 stage=I",
            "stage-tnm",
            "Stage I does not fit T1 N1 M0 of a carcinoma, which is stage II, III or IV.",
        ),
        (
            f"{BREAST} p.t=3 tumour_size=8mm",
            "t-size",
            "T3 of the breast does not fit a size of 8 mm, which would have to be over 50 mm.",
        ),
        (
            f"{BREAST} p.t=2 tumour_size=2500",
            "t-size",
            "T2 of the breast does not fit a size of 2,500 mm, which would have to be 20 to 50 mm.",
        ),
        (f"{COLON} n=3", "n-category", "N3 is no category of the colon, which has N0, N1, N2."),
        (
            f"{LUNG} t=1c tnm_edition=7",
            "category-unlikely",
            "T1c is no category of the lung in TNM 7, which has T1a, T1b.",
        ),
        (
            f"{COLON} p.n=1 nodes_positive=7",
            "n-nodes",
            "N1 does not fit the number of positive lymph nodes, which is 7 and would have to be 1 to 3.",
        ),
        (
            "nodes_positive=1000 nodes_examined=17",
            "nodes-counted",
            "More lymph nodes are positive (1,000) than were examined (17).",
        ),
        (
            f"{BREAST} p.t=1b tumour_size=3.5cm",
            "t-size",
            "T1b of the breast does not fit a size of 35 mm, which would have to be 5 to 10 mm.",
        ),
    ],
)
def test_a_reason_names_the_values_and_what_would_fit(record, rule, reason):
    assert {key: str(why.reason) for key, why in explained(record).items()} == {rule: reason}


@pytest.mark.parametrize(
    ("record", "proposed"),
    [
        (f"{COLON} t=4a n=2a m=0 stage=I", {"stage": "III"}),
        (f"{COLON} t=4a n=2a m=0 stage=Stage~IIA", {"stage": "Stage IIIC"}),
        (f"{COLON} p.t=p4A p.n=p2A c.m=c0 p.stage=2A", {"p.stage": "3C"}),
        (f"{COLON} t=1 n=X m=0 stage=II", {}),
        (f"{TESTIS} t=2 n=0 m=0 stage=IA", {}),
        (f"{COLON} n=3", {}),
        (f"{COLON} p.n=pN1a nodes_positive=8 tnm_edition=8", {"p.n": "pN2b"}),
        (f"{COLON} p.n=1 nodes_positive=8", {"p.n": "2"}),
        (f"{BREAST} p.n=N0 nodes_positive=12", {"p.n": "N3"}),
        (f"{LUNG} p.n=N0 nodes_positive=2", {}),
        (f"{BREAST} p.t=p1B tumour_size=15mm", {"p.t": "p1C"}),
        (f"{BREAST} p.t=T1 tumour_size=35mm", {"p.t": "T2"}),
        (f"{BREAST} p.t=T1 tumour_size=35", {}),
        (f"{BREAST} p.t=T1 tumour_size=50", {"p.t": "T2"}),
        (f"{BREAST} tnm=pT1~pN0 tumour_size=35mm", {}),
    ],
)
def test_the_one_value_that_fits_is_proposed_in_the_cells_notation(record, proposed):
    (why,) = explained(record).values()
    assert dict(why.proposed) == proposed


@pytest.mark.parametrize(
    "record",
    [
        # One edition or another allows these.
        f"{LUNG} t=4 n=0 m=0 stage=IIIB",
        f"{LUNG} t=1c n=2a m=0 stage=IIB",
        f"{BREAST} t=3 n=1 m=0 stage=IB tnm_edition=8",
        f"{COLON} t=2 n=2 m=0 stage=IIIC",
        f"{THYROID} t=3 n=1b m=0 stage=I age_at_diagnosis=50",
        f"{BREAST} c.t=2 c.n=0 c.m=0 c.stage=IIB tnm_edition=8",
        "topography=C15.5 morphology=8140/3 c.t=3 c.n=0 c.m=0 c.stage=III tnm_edition=8",
        "topography=C23.9 morphology=8140/3 t=2a n=0 m=0 stage=IIA",
        "topography=C54.1 morphology=8380/3 t=1b n=0 m=0 stage=IIB",
        # The histology decides.
        "topography=C68.0 morphology=8120/2 t=Tis~pu n=0 m=0 stage=0is",
        "topography=C61.9 morphology=8120/3 t=2 n=2 m=0 stage=IV",
        "topography=C20.9 morphology=8936/3 t=2 n=1 m=0 stage=IV",
        "topography=C20.9 morphology=8240/3 t=2 n=0 m=0 stage=IIA",
        "topography=C73.9 morphology=8020/3 t=4a n=0 m=0 stage=IVA age_at_diagnosis=30",
        "topography=C51.9 morphology=9700/3 t=2",
        f"{THYROID} t=2 n=0 m=1 stage=II age_at_diagnosis=30",
        f"{TESTIS} t=2 n=1 m=1a stage=IIIA",
        # Unknown is not "no".
        f"{COLON} t=2 n=0 m=X stage=IV",
        f"{COLON} t=2 n=0 stage=IV",
        f"{COLON} t=2 n= m=0 stage=III",
        f"{COLON} t=X n=0 m=0 stage=II",
        f"{COLON} t=88 n=88 m=88 stage=99",
        f"{THYROID} t=2 n=0 m=1 stage=II",
        f"{COLON} p.n=1 nodes_positive=99",
        *(
            f"{COLON} p.n=1a nodes_positive={codes[:2]} nodes_examined={codes[2:]}"
            for codes in ("9798", "9797", "9595")
        ),
        f"{BREAST} p.t=1b tumour_size=999",
        f"{BREAST} p.t=1b tumour_size=990",
        f"{BREAST} p.t=1c tumour_size=2.04cm",
        f"{BREAST} p.t=2 tumour_size=3.5",
        # A classification is not held against the other, nor against what therapy left.
        f"{COLON} c.t=2 c.n=0 c.m=0 c.stage=I p.t=3 p.n=1 p.stage=IIIB",
        f"{COLON} c.m= p.m=1 c.stage=II",
        f"{COLON} c.n=0 nodes_positive=3",
        f"{BREAST} c.t=2 p.t=1c tumour_size=18mm",
        f"{BREAST} t=ypT1a n=ypN0 m=0 stage=IIIA tumour_size=60mm",
        # These need no positive node, or have any size.
        f"{COLON} p.n=1c nodes_positive=0",
        f"{BREAST} p.n=0(i+) nodes_positive=1",
        f"{BREAST} p.t=4b tumour_size=8mm",
    ],
)
def test_what_can_be_right_passes(record):
    assert explained(record) == {}


@pytest.mark.parametrize("kind", "cp")
def test_each_classification_is_checked_by_itself(kind):
    right = dict.fromkeys("cp", "IIA") | {kind: "IV"}
    record = " ".join(f"{each}.t=3 {each}.n=0 {each}.m=0 {each}.stage={stage}" for each, stage in right.items())
    (why,) = explained(f"{COLON} {record}").values()
    assert why.fields[:3] == (f"{kind}.stage", f"{kind}.t", f"{kind}.n")


@pytest.mark.parametrize(("coding", "failed"), [("naaccr", []), ("", []), ("obds", ["nodes-counted"])])
def test_95_nodes_may_be_a_code_except_in_obds(coding, failed):
    assert list(explained("nodes_positive=95 nodes_examined=12", coding)) == failed


@pytest.mark.parametrize(
    ("header", "right", "wrong"),
    [
        (
            "Sex Topo Morpho Beh TNM_ed pT pN pM Stage",
            "1 C187 8140 3 8 4a 2a 0 IIIC",
            "1 C187 8140 3 8 4a 2a 0 I",
        ),
        (
            "Diagnose_ICD10_Code Morphologie_Code TNM_Version pT pN pM UICC_Stadium LK_untersucht LK_befallen",
            "C18.7 8140/3 8 4a 2a 0 IIIC 17 5",
            "C18.7 8140/3 8 4a 2a 0 IIIC 17 1",
        ),
        (
            "primarySite histologicTypeIcdO3 tnmEditionNumber tnmPathT tnmPathN tnmPathM tnmPathStageGroup",
            "C187 8140 07 p4A p2A c0 3C",
            "C187 8140 07 p4A p2A c0 1",
        ),
        (
            "primarySite histologicTypeIcdO3 ajccTnmPathT ajccTnmPathN tumorSizeSummary regionalNodesPositive",
            "C504 8500 pT2 pN1a 025 97",
            "C504 8500 pT2 pN1a 004 97",
        ),
    ],
    ids=["encr", "obds", "naaccr", "naaccr-size"],
)
def test_a_file_is_checked_as_it_comes(header, right, wrong):
    frame = pd.DataFrame([right.split(), wrong.split(), right.split()], columns=header.split())
    assert [row for row, *_ in failures_as_proposed(frame_as_read(frame))] == [1]


def test_the_known_answers_about_staging_are_given():
    table = read_table(shared_file("../cases/records/known_answers.csv"))
    assert {table.frame["case"][row] for row, *_ in failures_as_proposed(table)} == {
        "fails_nodes_1000_of_17",
        "fails_nodes_20_of_17",
        "fails_N0_with_12_positive",
        "fails_T4N2_stage_I",
    }


def test_right_records_of_all_sites_pass():
    records, _ = simulate_all_sites(5000, faulty_share=0, duplicate_share=0)
    assert failures_as_proposed(frame_as_read(records)) == []


@pytest.mark.parametrize("scheme", SCHEMES.values(), ids=SCHEMES)
def test_a_table_groups_all_its_invasive_categories_and_no_others(scheme):
    for edition in scheme.editions:
        for grouping, letter in product(edition.groupings, "tnm"):
            assert all(fitting.has_category([scheme], "", letter, each) for each in getattr(grouping, letter)), grouping
        t, n, m = (edition.categories[letter] for letter in "tnm")
        for categories in product(set(t) - {"is", "a"}, ("0", *n), ("0", *m)):
            assert fitting.stages_of((edition,), *([each] for each in categories), Span()), (
                edition.numbers,
                categories,
            )


def test_a_switched_off_rule_of_the_first_release_stays_off():
    assert current_keys(["bowel-n", "stage-iv-m0"]) == ["n-category", "stage-tnm"]
