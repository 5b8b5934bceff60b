import pytest

from scoring.oncology.diagnoses import ORGAN_OF_D_CODE
from scoring.oncology.labels import icd10_label, morphology_label, topography_label
from scoring.oncology.morphologies import FAMILIES
from scoring.oncology.organs import ORGANS
from scoring.records.settings import Column, RecordSettings
from scoring.records.value_labels import value_label


@pytest.mark.parametrize(
    ("label", "code", "words"),
    [
        (topography_label, "C50.4", "Breast, upper outer"),
        (topography_label, "C61.9", "Prostate"),
        (topography_label, "C77.0", "Lymph nodes"),
        (topography_label, "C43.5", None),
        (icd10_label, "C77.0", "Metastasis in lymph nodes"),
        (icd10_label, "C18.7", "Sigmoid colon, malignant"),
        (icd10_label, "C50.91", "Breast, malignant"),
        (icd10_label, "D07.5", "Prostate, in situ"),
        (icd10_label, "D32.0", "Meninges, benign"),
        (icd10_label, "D48.9", "Tumour, uncertain behaviour"),
        (icd10_label, "I21.9", "Disease of the heart or vessels"),
        (icd10_label, "C42.1", None),
        (icd10_label, "C99.9", None),
        (icd10_label, "Breast", None),
        (morphology_label, "8140/3", "Adenocarcinoma"),
        (morphology_label, "8140/0", "Glandular tumour, benign"),
        (morphology_label, "8500/2", "Ductal carcinoma, in situ"),
        (morphology_label, "8523/3", "Ductal or lobular tumour, malignant"),
        (morphology_label, "9663/3", "Hodgkin lymphoma"),
        (morphology_label, "9999/3", None),
    ],
)
def test_a_tumour_code_has_its_words_and_one_that_does_not_exist_has_none(label, code, words):
    assert (label(code) and str(label(code))) == words


def test_the_tables_agree_with_each_other():
    assert set(ORGAN_OF_D_CODE.values()) <= set(ORGANS)
    bounds = [bound for span in FAMILIES for bound in span]
    assert bounds == sorted(bounds)


@pytest.mark.parametrize(
    ("column", "coding", "code", "words"),
    [
        (Column("x", meaning="sex", codes={"M": "female", "H": "male"}), "obds", "m", "Female"),
        (Column("x", meaning="sex", codes={"2": "female"}), "", "2", "Female"),
        (Column("x", meaning="sex", codes={"1": ""}), "encr", "1", None),
        (Column("x", meaning="laterality", codes={"2": "one_side"}), "naaccr", "2", "Left"),
        (Column("x", meaning="behaviour"), "", "2", "In situ"),
        (Column("x", meaning="morphology"), "", "8500", "Ductal carcinoma, in situ"),
        (Column("x"), "encr", "1", None),
    ],
)
def test_a_columns_own_coding_comes_before_the_sources(column, coding, code, words):
    label = value_label(code, column, RecordSettings((column,), coding=coding), behaviour="2")
    assert (label and str(label)) == words
