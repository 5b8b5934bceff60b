"""Codes that do not exist, or that a registry does not use."""

from scoring.messages import Message, translatable
from scoring.oncology import tumour_codes
from scoring.oncology.code_sets import HISTOLOGIES, is_unused_icd10, topographies
from scoring.oncology.meanings import MEANINGS
from scoring.records.rules.facts import FACTS, Fact
from scoring.records.rules.family import Family, Fault, Outcome
from scoring.records.rules.wording import named_diagnosis, named_morphology, named_place
from scoring.records.understood import UNLISTED

_FACTS = {
    "written_topography": Fact(("topography",), tumour_codes.written_icd, write=lambda code, _: code),
    "written_icd10": Fact(("icd10",), tumour_codes.written_icd),
    "other_disease": Fact(("icd10",), tumour_codes.other_disease),
    "written_morphology": Fact(("morphology",), tumour_codes.written_morphology),
    "stated_behaviour": Fact(("behaviour",), lambda digit: digit.lstrip("/")),
    "behaviour_in_morphology": Fact(("morphology",), tumour_codes.behaviour),
    **{f"unlisted_{meaning}": Fact((meaning,), lambda _, code: code, (name,)) for meaning, name in UNLISTED.items()},
}
CODES = Family("codes", translatable("Codes that do not exist"), FACTS | _FACTS)


@CODES.error("topography-unused", translatable("ICD-O-3 has no such topography."))
def _topography(written_topography: str) -> Outcome:
    if topographies(written_topography):
        return None
    reason = Message("ICD-O-3 has no topography %(code)s.", code=written_topography)
    if not (subsites := sorted(topographies(organ := written_topography[:3]))):
        return reason
    hint = Message("%(organ)s has only %(codes)s.", organ=named_place(organ), codes=subsites)
    return Fault(
        Message("%(text)s", text=[reason, hint]), {"written_topography": subsites[0]} if not subsites[1:] else {}
    )


@CODES.error("icd10-unused", translatable("ICD-10 has no such code."))
def _icd10(written_icd10: str) -> Outcome:
    return is_unused_icd10(written_icd10) and Message("ICD-10 has no code %(code)s.", code=written_icd10)


@CODES.warning("icd10-no-tumour", translatable("The ICD-10 code is not that of a tumour."))
def _no_tumour(other_disease: str, histology: str, behaviour: str = "") -> Outcome:
    return Message(
        "The ICD-10 code %(diagnosis)s is not that of a tumour, but the morphology is %(morphology)s.",
        diagnosis=named_diagnosis(other_disease),
        morphology=named_morphology(histology, behaviour),
    )


@CODES.error("morphology-unused", translatable("ICD-O-3 has no such morphology."))
def _morphology(written_morphology: str) -> Outcome:
    is_unused = written_morphology[:4] not in HISTOLOGIES
    return is_unused and Message("ICD-O-3 has no morphology %(code)s.", code=written_morphology)


@CODES.error("behaviour-unused", translatable("ICD-O-3 has no such behaviour."))
def _behaviour(behaviour: str) -> Outcome:
    is_unused = behaviour in ("4", "5", "7", "8")
    return is_unused and Message("ICD-O-3 has no behaviour %(code)s. A registry uses 0, 1, 2 and 3.", code=behaviour)


@CODES.warning(
    "behaviour-of-metastasis", translatable("The behaviour is of a metastasis, and not of a primary tumour.")
)
def _metastasis(behaviour: str) -> Outcome:
    return behaviour in ("6", "9") and Fault(
        Message("The behaviour is %(code)s, but a registry records the primary tumour, with 3.", code=behaviour),
        {"behaviour": "3"},
    )


@CODES.error("two-behaviours", translatable("The behaviour differs from the last digit of the morphology."))
def _two_behaviours(stated_behaviour: str, behaviour_in_morphology: str, histology: str = "") -> Outcome:
    stated = {stated_behaviour, behaviour_in_morphology}
    return len(stated & {"0", "1", "2", "3"}) == 2 and Message(
        "The behaviour is %(code)s, but the morphology is %(morphology)s.",
        code=stated_behaviour,
        morphology=named_morphology(histology, behaviour_in_morphology),
    )


def _not_listed(code: str, meaning: str) -> Message:
    return Message(
        "The coding system has no code %(code)s for “%(meaning)s”.", code=code, meaning=Message(MEANINGS[meaning])
    )


@CODES.warning("sex-unused", translatable("The coding system has no such code for the sex."))
def _sex(unlisted_sex: str) -> Outcome:
    return _not_listed(unlisted_sex, "sex")


@CODES.warning("laterality-unused", translatable("The coding system has no such code for the laterality."))
def _laterality(unlisted_laterality: str) -> Outcome:
    return _not_listed(unlisted_laterality, "laterality")


@CODES.warning("basis-unused", translatable("The coding system has no such code for the basis of diagnosis."))
def _basis(unlisted_basis: str) -> Outcome:
    return _not_listed(unlisted_basis, "basis")


@CODES.warning("grade-unused", translatable("The coding system has no such code for the grade."))
def _grade(unlisted_grade: str, place: str = "") -> Outcome:
    is_gleason_score = unlisted_grade.isdigit() and tumour_codes.sites_of_place(place) == topographies("C61")
    return not is_gleason_score and _not_listed(unlisted_grade, "grade")
