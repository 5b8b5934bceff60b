"""The built-in rules, modelled on the IARC and ENCR checks. Their conditions name `facts`, not columns."""

from scoring.messages import translatable
from scoring.oncology.tumour_codes import SITE_OF_ORGAN
from scoring.records.rules.rule import Condition, Rule, Test


def _error(key: str, message: str, *conditions: Condition) -> Rule:
    return Rule(key, "error", message, conditions)


def _warning(key: str, message: str, *conditions: Condition) -> Rule:
    return Rule(key, "warning", message, conditions)


def _is(fact: str, values: str, test: Test = "is_one_of") -> Condition:
    return Condition(fact, test, tuple(values.split()))


def _is_not(fact: str, values: str) -> Condition:
    return _is(fact, values, "is_not_one_of")


_BREAST, _COLORECTAL, _PROSTATE = (_is("site", site) for site in ("breast", "colorectal", "prostate"))
_KNOWN_SITE = Condition("site", "is_present")
_KNOWN_ORGANS = " ".join(SITE_OF_ORGAN)
_IN_SITU, _INVASIVE = _is("behaviour", "2"), _is("behaviour", "3")
_NO_MICROSCOPY = _is("basis", "certificate clinical")
_UNTREATED = _is("t_prefix", "c p u")
_POSITIVE_NODES, _METASTASES = _is("n", "1 2 3", "starts_with"), _is("m", "1", "starts_with")
_LATER_EDITION = _is("edition", "later")
_CARCINOMA = Condition("histology", "starts_with", tuple(str(code) for code in (*range(801, 824), *range(825, 858))))
_METASTASIS_SITES = "pul oss hep bra lym mar ple per adr ski oth gen"

# fmt: off
BUILT_IN = (
    _error("female-male-organ", translatable("A woman has a tumour of a male genital organ."),
           _is("organ", "c60 c61 c62 c63"), _is("sex", "female")),
    _error("male-female-organ", translatable("A man has a tumour of a female genital organ."),
           _is("organ", "c51 c52 c53 c54 c55 c56 c57 c58"), _is("sex", "male")),

    _error("topography-elsewhere", translatable("The topography names another organ than the ICD-10 code."),
           _is("icd10_organ", _KNOWN_ORGANS), Condition("topography_organ", "differs_from", other="icd10_organ")),
    _error("icd10-elsewhere", translatable("The ICD-10 code names another organ than the topography."),
           _is("topography_organ", _KNOWN_ORGANS), _is_not("icd10_organ", _KNOWN_ORGANS)),
    _warning("subsite", translatable("The ICD-10 code and the topography name different parts of the organ."),
             Condition("topography_subsite", "differs_from", other="icd10_subsite")),
    _error("invasive-icd10", translatable("The ICD-10 code is of an invasive tumour, but the behaviour is not."),
           _is("icd10_behaviour", "3"), _is("behaviour", "0 1 2")),
    _error("in-situ-icd10", translatable("The ICD-10 code is of a tumour in situ, but the behaviour is not."),
           _is("icd10_behaviour", "2"), _is("behaviour", "0 1 3")),

    _warning("breast-morphology", translatable("A morphology of the breast is coded at another site."),
             _is("site", "colorectal prostate"), _is("histology", "8520 8522 8530 8540")),
    _warning("ductal-in-bowel", translatable("A ductal carcinoma is coded in the colon or rectum."),
             _COLORECTAL, _is("histology", "8500")),
    _warning("bowel-morphology", translatable("A morphology of the bowel is coded at another site."),
             _is("site", "breast prostate"), _is("histology", "8213 8220 8261")),

    _warning("specific-without-microscopy", translatable("A specific morphology is coded without microscopy."),
             _KNOWN_SITE, _NO_MICROSCOPY, _is_not("histology", "8000")),
    _error("in-situ-without-microscopy", translatable("A tumour in situ is diagnosed without microscopy."),
           _IN_SITU, _NO_MICROSCOPY),
    _warning("pt-without-microscopy", translatable("T is pathological, but the diagnosis is without microscopy."),
             _is("t_prefix", "p"), Condition("t", "is_present"), _is_not("t", "x"), _NO_MICROSCOPY),
    _error("certificate-alive", translatable("The case is known only from a death certificate, but has no death."),
           _is("basis", "certificate"), _is("life", "no_death")),

    _error("in-situ-nodes", translatable("A tumour in situ has positive lymph nodes."), _IN_SITU, _POSITIVE_NODES),
    _error("in-situ-metastases", translatable("A tumour in situ has distant metastases."), _IN_SITU, _METASTASES),
    _error("in-situ-t", translatable("A tumour in situ has the T category of an invasive one."),
           _KNOWN_SITE, _IN_SITU, _is("uncorrected_t", "1 2 3 4", "starts_with")),
    _warning("invasive-tis", translatable("An invasive tumour is Tis without neoadjuvant therapy."),
             _KNOWN_SITE, _INVASIVE, _UNTREATED, _is("uncorrected_t", "is")),
    _warning("in-situ-grade", translatable("A tumour in situ of the bowel or prostate has a grade."),
             _is("site", "colorectal prostate"), _IN_SITU, _is("grade", "1 2 3 4")),

    _warning("breast-side", translatable("The laterality of a breast tumour is not left, right or unknown."),
             _BREAST, _is("laterality", "both midline no_side")),
    _warning("bowel-side", translatable("A side is coded for the colon or rectum, which are not paired."),
             _COLORECTAL, _is("laterality", "one_side both")),
    _warning("prostate-side", translatable("A side is coded for the prostate, which is not paired."),
             _PROSTATE, _is("laterality", "one_side both")),

    _error("breast-t", translatable("This T category does not exist for the breast."),
           _BREAST, _LATER_EDITION, _is_not("t", "x 0 is 1 1mi 1a 1b 1c 2 3 4 4a 4b 4c 4d")),
    _error("breast-n", translatable("This N category does not exist for the breast."),
           _BREAST, _is_not("n", "x 0 1 1mi 1a 1b 1c 2 2a 2b 3 3a 3b 3c")),
    _error("breast-m", translatable("This M category does not exist for the breast."), _BREAST, _is_not("m", "x 0 1")),
    # The TNM supplement allows pT1a, pT1b and pT3a to pT3d.
    _error("bowel-t", translatable("This T category does not exist for the colon or rectum."),
           _COLORECTAL, _is_not("t", "x 0 is 1 1a 1b 2 3 3a 3b 3c 3d 4 4a 4b")),
    _error("bowel-n", translatable("This N category does not exist for the colon or rectum."),
           _COLORECTAL, _LATER_EDITION, _is_not("n", "x 0 1 1mi 1a 1b 1c 2 2a 2b")),
    _error("prostate-t", translatable("This T category does not exist for the prostate."),
           _PROSTATE, _LATER_EDITION, _is_not("t", "x 0 is 1 1a 1b 1c 2 2a 2b 2c 3 3a 3b 4")),
    _error("prostate-n", translatable("This N category does not exist for the prostate."),
           _PROSTATE, _LATER_EDITION, _is_not("n", "x 0 1 1mi")),
    _warning("prostate-pt1", translatable("The prostate has no category pT1."),
             _PROSTATE, _is("t", "1", "starts_with"), _is("t_prefix", "p")),
    _warning("pm0", translatable("pM0 is not a category."), _is("m_prefix", "p"), _is("m", "0")),
    _error("m0-metastasis", translatable("A distant metastasis is coded, but M is 0."),
           _is("metastasis_site", _METASTASIS_SITES, "starts_with"), _is("m", "0")),
    _error("m1-stage", translatable("There are distant metastases, but the stage is below IV."),
           _KNOWN_SITE, _METASTASES, _is("stage", "0 i ii iii")),
    _error("stage-iv-m0", translatable("The stage is IV, but M is 0."),
           _is("site", "breast colorectal"), _is("staging_scheme", "site"), _is("stage", "iv"), _is("m", "0")),
    _error("nodes-counted", translatable("More lymph nodes are positive than were examined."),
           Condition("nodes_positive", "greater_than", other="nodes_examined")),

    _warning("young-prostate", translatable("The patient is under 40 and has an adenocarcinoma of the prostate."),
             _PROSTATE, _is("histology", "8140 8550"), _is("most_age_at_diagnosis", "40", "less_than")),
    _warning("young-carcinoma", translatable("The patient is under 20 and has a carcinoma of the breast or bowel."),
             _is("site", "breast colorectal"), _CARCINOMA, _is("most_age_at_diagnosis", "20", "less_than")),
    _error("too-old", translatable("The age at diagnosis is over 120."),
           _is("least_age_at_diagnosis", "120", "greater_than")),
    _error("death-age", translatable("The age at death is below the age at diagnosis."),
           Condition("most_age_at_death", "less_than", other="least_age_at_diagnosis")),
    _error("death-date", translatable("The date of death is before the date of diagnosis."),
           Condition("last_death_date", "less_than", other="first_diagnosis_date")),
    _error("death-days", translatable("The days from diagnosis to death are negative."),
           _is("days_to_death", "0", "less_than")),
    _error("birth-date", translatable("The date of diagnosis is before the date of birth."),
           Condition("last_diagnosis_date", "less_than", other="first_birth_date")),
    _error("alive-with-death", translatable("The patient is alive, but a death is recorded."),
           _is("death", "recorded"), _is("vital_status", "alive")),
)
# fmt: on
