"""The ICD-10 code against topography, behaviour and morphology."""

from scoring.messages import Message, translatable
from scoring.oncology import icd10 as conversion
from scoring.oncology.code_sets import Codes, histologies, topographies
from scoring.oncology.tumour_types import MELANOMAS, UNSPECIFIED, entry_of
from scoring.records.rules.family import Family, Fault, Outcome
from scoring.records.rules.wording import named_diagnosis, named_morphology, named_organs, named_place

DIAGNOSIS = Family("diagnosis", translatable("ICD-10 against ICD-O-3"))

_VAGUE_SUBSITES = ("", ".8", ".9")


def _within_reach(sites: Codes) -> Codes:
    """The whole organs of these topographies, and the whole system where one of them stands for its unnamed organs."""
    organs = {code[:3] for code in sites}
    vague = {code[:3] for code in sites if code.endswith((".8", ".9"))}
    systems = (listed for organ, listed in conversion.ORGAN_SYSTEMS.items() if organ in vague)
    return topographies(" ".join([*sorted(organs), *systems]))


@DIAGNOSIS.error(
    "topography-elsewhere",
    translatable("The topography names another organ than the ICD-10 code."),
    former_keys=("icd10-elsewhere",),
)
def _organ(topography: str, icd10: str) -> Outcome:
    named, expected = topographies(topography), conversion.sites_of_icd10(icd10)
    if named & _within_reach(expected) or expected & _within_reach(named):
        return None
    if named <= topographies(conversion.ALSO_AT.get(icd10[:3], "")):
        return None
    values = {"topography": named_place(topography), "diagnosis": named_diagnosis(icd10)}
    if icd10[:3] not in {code[:3] for code in expected} and (organs := named_organs(expected)):
        return Message(
            "The topography is %(topography)s, but ICD-10 %(diagnosis)s lies in %(organs)s.", organs=organs, **values
        )
    return Message("The topography is %(topography)s, but the ICD-10 code is %(diagnosis)s.", **values)


@DIAGNOSIS.warning(
    "subsite",
    translatable("The ICD-10 code and the topography name different parts of the organ."),
    about=lambda topography, icd10: topography[:3] == icd10[:3],
)
def _subsite(topography: str, icd10: str) -> Outcome:
    if topography[3:] in _VAGUE_SUBSITES or icd10[3:] in _VAGUE_SUBSITES:
        return None
    return topography not in conversion.sites_of_icd10(icd10) and Message(
        "The topography is %(topography)s, but the ICD-10 code is %(diagnosis)s.",
        topography=named_place(topography),
        diagnosis=named_diagnosis(icd10),
    )


def _behaviour(behaviour: str, icd10: str, histology: str) -> Outcome:
    implied = conversion.behaviour_of_icd10(icd10)
    if behaviour not in ("0", "1", "2", "3") or behaviour == implied or icd10.startswith(("D45", "D46", "D47")):
        return None
    is_disputed = histology in histologies(conversion.BEHAVIOUR_DISPUTED) and "1" in (behaviour, implied)
    if is_disputed or (histology in histologies("8272 8680-8700") and "2" not in (behaviour, implied)):
        return None
    return Message(
        "The behaviour is %(behaviour)s, but ICD-10 %(diagnosis)s implies %(implied)s.",
        behaviour=behaviour,
        diagnosis=named_diagnosis(icd10),
        implied=implied,
    )


@DIAGNOSIS.error(
    "invasive-icd10",
    translatable("The ICD-10 code is of an invasive tumour, but the behaviour is not."),
    about=lambda icd10: conversion.behaviour_of_icd10(icd10) == "3",
)
def _invasive(behaviour: str, icd10: str, histology: str = "") -> Outcome:
    return _behaviour(behaviour, icd10, histology)


@DIAGNOSIS.error(
    "in-situ-icd10",
    translatable("The ICD-10 code is of a tumour in situ, but the behaviour is not."),
    about=lambda icd10: conversion.behaviour_of_icd10(icd10) == "2",
)
def _in_situ(behaviour: str, icd10: str, histology: str = "") -> Outcome:
    return _behaviour(behaviour, icd10, histology)


@DIAGNOSIS.error(
    "benign-icd10",
    translatable("The ICD-10 code is of a benign or uncertain tumour, but the behaviour is another."),
    about=lambda icd10: conversion.behaviour_of_icd10(icd10) in ("0", "1"),
)
def _benign(behaviour: str, icd10: str, histology: str = "") -> Outcome:
    return _behaviour(behaviour, icd10, histology)


@DIAGNOSIS.warning(
    "metastasis-icd10",
    translatable("The ICD-10 code is of a metastasis, but the topography is of a primary tumour."),
    about=lambda icd10: "C77" <= icd10[:3] <= "C79",
)
def _metastasis(icd10: str, topography: str, behaviour: str = "") -> Outcome:
    return (behaviour not in ("6", "9") and topography[:3] not in ("C76", "C77", "C80")) and Message(
        "The ICD-10 code is %(diagnosis)s, but the topography names a primary tumour in %(site)s.",
        diagnosis=named_diagnosis(icd10),
        site=named_place(topography),
    )


@DIAGNOSIS.warning(
    "icd10-other-type",
    translatable("The ICD-10 code names another type of tumour than the morphology."),
    convention_by="histology",
    about=lambda icd10: conversion.histologies_of_icd10(icd10),
)
def _type(histology: str, icd10: str, behaviour: str = "") -> Outcome:
    return histology not in conversion.histologies_of_icd10(icd10) | histologies(UNSPECIFIED) and Message(
        "The morphology is %(morphology)s, but the ICD-10 code is %(diagnosis)s.",
        morphology=named_morphology(histology, behaviour),
        diagnosis=named_diagnosis(icd10),
    )


@DIAGNOSIS.warning(
    "icd10-by-organ",
    translatable("The ICD-10 code names an organ, but this type of tumour has a code of its own."),
    convention_by="histology",
    about=lambda icd10: (
        not conversion.histologies_of_icd10(icd10) and conversion.behaviour_of_icd10(icd10) in ("2", "3")
    ),
)
def _by_organ(icd10: str, histology: str, behaviour: str = "") -> Outcome:
    is_melanoma = histology in histologies(MELANOMAS)
    own = (
        conversion.MELANOMA_CODES.get(icd10[:3]) if is_melanoma else entry_of(histology, conversion.CODES_OF_HISTOLOGY)
    )
    if not own:
        return None
    reason = Message(
        "The ICD-10 code is %(diagnosis)s, but %(morphology)s belongs under %(codes)s.",
        diagnosis=named_diagnosis(icd10),
        morphology=named_morphology(histology, behaviour),
        codes=own,
    )
    return Fault(reason, {"icd10": own + icd10[3:]} if is_melanoma else {})
