"""Site, morphology, behaviour and basis of diagnosis."""

from scoring.messages import translatable
from scoring.oncology.tumour_codes import SITE_OF_ORGAN
from scoring.records.rules.family import Family, Outcome
from scoring.records.rules.rule import quantity

TUMOUR = Family("tumour", translatable("Tumour"))


@TUMOUR.error(
    "female-male-organ",
    translatable("A woman has a tumour of a male genital organ."),
    about=lambda organ: "c60" <= organ <= "c63",
)
def _female_male_organ(sex: str, organ: str) -> Outcome:
    return sex == "female"


@TUMOUR.error(
    "male-female-organ",
    translatable("A man has a tumour of a female genital organ."),
    about=lambda organ: "c51" <= organ <= "c58",
)
def _male_female_organ(sex: str, organ: str) -> Outcome:
    return sex == "male"


@TUMOUR.error("topography-elsewhere", translatable("The topography names another organ than the ICD-10 code."))
def _topography_elsewhere(topography_organ: str, icd10_organ: str) -> Outcome:
    return icd10_organ in SITE_OF_ORGAN and topography_organ != icd10_organ


@TUMOUR.error("icd10-elsewhere", translatable("The ICD-10 code names another organ than the topography."))
def _icd10_elsewhere(icd10_organ: str, topography_organ: str) -> Outcome:
    return topography_organ in SITE_OF_ORGAN and icd10_organ not in SITE_OF_ORGAN


@TUMOUR.warning("subsite", translatable("The ICD-10 code and the topography name different parts of the organ."))
def _subsite(topography_subsite: str, icd10_subsite: str) -> Outcome:
    return topography_subsite != icd10_subsite


@TUMOUR.error("invasive-icd10", translatable("The ICD-10 code is of an invasive tumour, but the behaviour is not."))
def _invasive_icd10(behaviour: str, icd10_behaviour: str) -> Outcome:
    return icd10_behaviour == "3" and behaviour in ("0", "1", "2")


@TUMOUR.error("in-situ-icd10", translatable("The ICD-10 code is of a tumour in situ, but the behaviour is not."))
def _in_situ_icd10(behaviour: str, icd10_behaviour: str) -> Outcome:
    return icd10_behaviour == "2" and behaviour in ("0", "1", "3")


@TUMOUR.warning("breast-morphology", translatable("A morphology of the breast is coded at another site."))
def _breast_morphology(histology: str, site: str) -> Outcome:
    return site != "breast" and histology in ("8520", "8522", "8530", "8540")


@TUMOUR.warning("ductal-in-bowel", translatable("A ductal carcinoma is coded in the colon or rectum."))
def _ductal_in_bowel(histology: str, site: str) -> Outcome:
    return site == "colorectal" and histology == "8500"


@TUMOUR.warning("bowel-morphology", translatable("A morphology of the bowel is coded at another site."))
def _bowel_morphology(histology: str, site: str) -> Outcome:
    return site != "colorectal" and histology in ("8213", "8220", "8261")


@TUMOUR.warning(
    "specific-without-microscopy",
    translatable("A specific morphology is coded without microscopy."),
    about=lambda basis: basis != "microscopic",
)
def _specific_without_microscopy(histology: str, basis: str, site: str) -> Outcome:
    return histology != "8000"


@TUMOUR.error(
    "in-situ-without-microscopy",
    translatable("A tumour in situ is diagnosed without microscopy."),
    about=lambda behaviour: behaviour == "2",
)
def _in_situ_without_microscopy(basis: str, behaviour: str) -> Outcome:
    return basis != "microscopic"


@TUMOUR.error(
    "certificate-alive",
    translatable("The case is known only from a death certificate, but has no death."),
    about=lambda basis: basis == "certificate",
)
def _certificate_alive(life: str, basis: str) -> Outcome:
    return life == "no_death"


@TUMOUR.warning(
    "in-situ-grade",
    translatable("A tumour in situ of the bowel or prostate has a grade."),
    about=lambda behaviour, site: behaviour == "2" and site != "breast",
)
def _in_situ_grade(grade: str, behaviour: str, site: str) -> Outcome:
    return grade in ("1", "2", "3", "4")


@TUMOUR.warning(
    "breast-side",
    translatable("The laterality of a breast tumour is not left, right or unknown."),
    about=lambda site: site == "breast",
)
def _breast_side(laterality: str, site: str) -> Outcome:
    return laterality != "one_side"


@TUMOUR.warning(
    "bowel-side",
    translatable("A side is coded for the colon or rectum, which are not paired."),
    about=lambda site: site == "colorectal",
)
def _bowel_side(laterality: str, site: str) -> Outcome:
    return laterality in ("one_side", "both")


@TUMOUR.warning(
    "prostate-side",
    translatable("A side is coded for the prostate, which is not paired."),
    about=lambda site: site == "prostate",
)
def _prostate_side(laterality: str, site: str) -> Outcome:
    return laterality in ("one_side", "both")


@TUMOUR.warning("young-prostate", translatable("The patient is under 40 and has an adenocarcinoma of the prostate."))
def _young_prostate(most_age_at_diagnosis: str, histology: str, site: str) -> Outcome:
    return site == "prostate" and histology in ("8140", "8550") and quantity(most_age_at_diagnosis) < 40


@TUMOUR.warning("young-carcinoma", translatable("The patient is under 20 and has a carcinoma of the breast or bowel."))
def _young_carcinoma(most_age_at_diagnosis: str, histology: str, site: str) -> Outcome:
    return (
        site != "prostate"
        and "801" <= histology < "858"
        and histology[:3] != "824"
        and quantity(most_age_at_diagnosis) < 20
    )


@TUMOUR.error("too-old", translatable("The age at diagnosis is over 120."))
def _too_old(least_age_at_diagnosis: str) -> Outcome:
    return quantity(least_age_at_diagnosis) > 120


@TUMOUR.error("death-age", translatable("The age at death is below the age at diagnosis."))
def _death_age(most_age_at_death: str, least_age_at_diagnosis: str) -> Outcome:
    return quantity(most_age_at_death) < quantity(least_age_at_diagnosis)


@TUMOUR.error("death-date", translatable("The date of death is before the date of diagnosis."))
def _death_date(last_death_date: str, first_diagnosis_date: str) -> Outcome:
    return last_death_date < first_diagnosis_date


@TUMOUR.error("death-days", translatable("The days from diagnosis to death are negative."))
def _death_days(days_to_death: str) -> Outcome:
    return quantity(days_to_death) < 0


@TUMOUR.error("birth-date", translatable("The date of diagnosis is before the date of birth."))
def _birth_date(last_diagnosis_date: str, first_birth_date: str) -> Outcome:
    return last_diagnosis_date < first_birth_date


@TUMOUR.error("alive-with-death", translatable("The patient is alive, but a death is recorded."))
def _alive_with_death(vital_status: str, death: str) -> Outcome:
    return vital_status == "alive"
