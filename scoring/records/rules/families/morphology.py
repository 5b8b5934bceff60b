"""The morphology against sex, age, behaviour, grade and basis of diagnosis."""

import numpy as np

from scoring.messages import Message, translatable
from scoring.oncology import tumour_types as types
from scoring.oncology.code_sets import TOPOGRAPHIES, histologies, topographies
from scoring.oncology.tumour_codes import sites_of_place
from scoring.records.rules.facts import least, most
from scoring.records.rules.family import Family, Fault, Outcome
from scoring.records.rules.wording import named_age, named_morphology, named_place
from scoring.values.coded import Coded, combine

MORPHOLOGY = Family("morphology", translatable("Morphology"))

_DIFFERENTIATION, _LINEAGE = ("1", "2", "3", "4"), ("5", "6", "7", "8")
_ORGANS_OF_OTHER_SEX = {"male": types.FEMALE_ORGANS, "female": types.MALE_ORGANS}
_GRADED_IN_SITU = "C25 C50 C65-C68"
"""Ductal and urothelial tumours are graded before they invade."""


@MORPHOLOGY.warning("sex-morphology", translatable("The morphology is of a genital organ of the other sex."))
def _sex(sex: str, histology: str, place: str = "", behaviour: str = "") -> Outcome:
    others = topographies(_ORGANS_OF_OTHER_SEX[sex])
    # Where the site is of the other sex too, its own rule says so.
    if not types.sites_of(histology) - topographies("C48") <= others or (place and sites_of_place(place) <= others):
        return None
    if place and sites_of_place(place) <= types.sites_of(histology):
        return None
    morphology = named_morphology(histology, behaviour)
    if sex == "male":
        return Message("The patient is male, but %(morphology)s arises in female organs.", morphology=morphology)
    return Message("The patient is female, but %(morphology)s arises in male organs.", morphology=morphology)


def _expected_ages(histology: str, place: str) -> tuple[int, int]:
    return types.expected_ages(histology, sites_of_place(place) if place else TOPOGRAPHIES)


def _outside_expected_ages(age_at_diagnosis: Coded, histology: Coded, place: Coded) -> np.ndarray:
    expected = combine(lambda *codes: "{}/{}".format(*_expected_ages(*codes)), histology, place)
    return _is_under(age_at_diagnosis, expected.each(least)) | (age_at_diagnosis.each(least) > expected.each(most))


def _is_under(age: Coded, limit: np.ndarray | int) -> np.ndarray:
    """Whether each age is under the limit. A negative age has a rule of its own."""
    oldest = age.each(most)
    return (oldest >= 0) & (oldest < limit)


@MORPHOLOGY.warning(
    "age-tumour",
    translatable("The tumour is not expected at this age."),
    convention_by="histology",
    about=lambda behaviour: behaviour not in ("0", "1"),
    screen=_outside_expected_ages,
    former_keys=("young-prostate", "young-carcinoma"),
)
def _age(age_at_diagnosis: str, histology: str, place: str = "", behaviour: str = "") -> Outcome:
    youngest, oldest = _expected_ages(histology, place)
    tumour = named_morphology(histology, behaviour)
    if (youngest, oldest) != _expected_ages(histology, ""):
        tumour = Message("%(morphology)s in %(site)s", morphology=tumour, site=named_place(place))
    values = {"age": named_age(age_at_diagnosis), "tumour": tumour}
    if most(age_at_diagnosis) < youngest:
        return Message("The age is %(age)s, but %(tumour)s is not expected before %(limit)s.", limit=youngest, **values)
    return Message("The age is %(age)s, but %(tumour)s is not expected after %(limit)s.", limit=oldest, **values)


@MORPHOLOGY.warning(
    "age-site",
    translatable("A child has a tumour of an organ of adults, and no morphology says which."),
    about=lambda histology, implied_behaviour: not histology and implied_behaviour in ("", "3"),
    screen=lambda age_at_diagnosis: _is_under(age_at_diagnosis, types.ADULT),
)
def _age_at_site(age_at_diagnosis: str, place: str, histology: str = "", implied_behaviour: str = "") -> Outcome:
    return sites_of_place(place) <= topographies(types.ORGANS_OF_ADULTS) and Message(
        "The age is %(age)s, but %(tumour)s is not expected before %(limit)s.",
        age=named_age(age_at_diagnosis),
        tumour=Message("a tumour in %(site)s", site=named_place(place)),
        limit=types.ADULT,
    )


@MORPHOLOGY.warning(
    "morphology-behaviour",
    translatable("The morphology does not occur with this behaviour."),
    convention_by="histology",
)
def _behaviour(behaviour: str, histology: str) -> Outcome:
    if behaviour == "2" and histology not in histologies(types.IN_SITU):
        return Message("%(morphology)s has no form in situ.", morphology=named_morphology(histology))
    return (behaviour == "0" and histology in histologies(types.NEVER_BENIGN)) and Message(
        "%(morphology)s has no benign form.", morphology=named_morphology(histology)
    )


def _is_ungraded(behaviour: str, place: str) -> bool:
    """Whether such a tumour has no grade. Those of the nervous system have WHO grades, whatever their behaviour."""
    graded = f"C70-C72 C75.1-C75.3 {_GRADED_IN_SITU if behaviour == '2' else 'C65-C68'}"
    return behaviour in ("0", "1", "2") and sites_of_place(place).isdisjoint(topographies(graded))


@MORPHOLOGY.warning(
    "grade-not-invasive",
    translatable("A tumour that is not invasive has a grade."),
    convention_by="place",
    about=_is_ungraded,
    former_keys=("in-situ-grade",),
)
def _grade_without_invasion(grade: str, behaviour: str, place: str) -> Outcome:
    return grade in _DIFFERENTIATION and Message(
        "The grade is %(grade)s, but a tumour of behaviour %(behaviour)s in %(site)s is not graded.",
        grade=grade,
        behaviour=behaviour,
        site=named_place(place),
    )


@MORPHOLOGY.warning(
    "grade-morphology", translatable("The grade does not fit the morphology."), convention_by="histology"
)
def _grade(grade: str, histology: str, behaviour: str = "", place: str = "", coding: str = "") -> Outcome:
    values = {"grade": grade, "morphology": named_morphology(histology, behaviour)}
    is_of_blood = histology in histologies(types.BLOOD_AND_LYMPH)
    # Since 2018 NAACCR has 8 for "does not apply" and 5 for a grade group. A prostate may have its Gleason score here.
    is_lineage = coding in ("encr", "naaccr") and grade in _LINEAGE and not (coding == "naaccr" and grade in "58")
    if is_lineage and not is_of_blood and not (place and sites_of_place(place) <= topographies("C61")):
        return Message("Grade %(grade)s names the cell line of a lymphoma, but the tumour is %(morphology)s.", **values)
    # In ICD-O-3 the cell line takes the grade's place. Only a follicular lymphoma is graded too.
    is_displaced = coding == "encr" and is_of_blood and histology not in histologies("9690-9698")
    fitting = types.entry_of(histology, types.LINEAGE_OF_TYPE if is_lineage or is_displaced else types.GRADE_OF_TYPE)
    if not (fitting and (is_lineage or grade in _DIFFERENTIATION)) or grade in fitting:
        return None
    reason = Message("The grade is %(grade)s, but %(morphology)s implies %(fitting)s.", fitting=fitting[-1], **values)
    return Fault(reason, {"grade": fitting} if len(fitting) == 1 else {})


def _lacks_microscopy(basis: str) -> bool:
    return basis != "microscopic"


@MORPHOLOGY.warning(
    "specific-without-microscopy",
    translatable("A specific morphology is coded without microscopy."),
    convention_by="histology",
    about=_lacks_microscopy,
)
def _basis(histology: str, basis: str, place: str = "", behaviour: str = "") -> Outcome:
    sites = topographies(types.entry_of(histology, types.WITHOUT_MICROSCOPY))
    return sites.isdisjoint(sites_of_place(place) if place else TOPOGRAPHIES) and Message(
        "%(morphology)s needs microscopy, but the basis of diagnosis has none. Without it, the morphology is 8000.",
        morphology=named_morphology(histology, behaviour),
    )


@MORPHOLOGY.error(
    "in-situ-without-microscopy",
    translatable("A tumour in situ is diagnosed without microscopy."),
    about=lambda behaviour: behaviour == "2",
)
def _in_situ_basis(basis: str, behaviour: str) -> Outcome:
    return _lacks_microscopy(basis) and Message(
        "The behaviour is 2, but the basis of diagnosis has no microscopy, which alone shows a tumour to be in situ."
    )
