"""What a tumour's ICD-10, topography and morphology say. Each takes a code in lower case, and gives "" if unsure."""

import re

from scoring.oncology.code_sets import HISTOLOGIES, ICD10_CODES, TOPOGRAPHIES, Codes, topographies
from scoring.oncology.icd10 import behaviour_of_icd10, sites_of_icd10

ICD10_MARK = "ICD-10 "

_ICD = re.compile(r"([cd]\d[\dab])(?:\.?([\dabcz])[\da-z]{0,3}|\.?[-x])?")
_OF_THE_SKIN = ("C43", "C4A", "D03", "D04")
_FIRST_WITHOUT_ORGAN = "C76"
_MORPHOLOGY = re.compile(r"m?-?(?!9999)(?P<histology>[89]\d{3})(?:/?(?P<behaviour>\d))?")


def standard_icd(code: str) -> str:
    """A topography or an ICD-10 code to its fourth character, such as C50.4, whether or not it exists."""
    found = _ICD.fullmatch(code)
    return ".".join(filter(None, found.groups())).upper() if found else ""


def written_icd(code: str) -> str:
    """The `standard_icd`, or a code with a slip in its category, such as C5O.4."""
    return standard_icd(code) or (code.upper() if re.fullmatch(r"[cd](?!\d\d)(?=.*\d)[\da-z.]{1,4}", code) else "")


def existing_topography(topography: str) -> str:
    return code if (code := standard_icd(topography)) and topographies(code) else ""


def existing_icd10(icd10: str) -> str:
    """A code of the chapter of neoplasms."""
    return code if (code := standard_icd(icd10)) in ICD10_CODES else ""


def other_disease(icd10: str) -> str:
    """A code outside the chapter of neoplasms."""
    return icd10.upper() if re.fullmatch(r"(?!c|d[0-4])[a-z]\d\d(?:\.\d+)?", icd10) else ""


def topography_site(topography: str) -> str:
    """A topography such as C50.4, or its organ where only the subsite does not exist."""
    return existing_topography(topography) or existing_topography(standard_icd(topography)[:3].lower())


def icd10_site(icd10: str) -> str:
    """The topography, such as C50.4 or C18, of a diagnosis that names one organ."""
    if not (code := existing_icd10(icd10) or existing_icd10(standard_icd(icd10)[:3].lower())):
        return ""
    if code.startswith(_OF_THE_SKIN):
        return "C44" + code[3:]
    organ, *others = {site[:3] for site in sites_of_icd10(code)}
    if others or organ >= _FIRST_WITHOUT_ORGAN:
        return ""
    return code if code.startswith(organ) and topographies(code) else organ


def place(topography: str, icd10: str) -> str:
    """Where the tumour arose: its topography, or else `ICD10_MARK` and a diagnosis that names an organ."""
    if code := existing_topography(topography):
        return code
    code = existing_icd10(icd10)
    return ICD10_MARK + code if code and sites_of_icd10(code) != TOPOGRAPHIES else ""


def sites_of_place(place: str) -> Codes:
    """The topographies that a `place` can mean."""
    return sites_of_icd10(place.removeprefix(ICD10_MARK)) if place.startswith(ICD10_MARK) else topographies(place)


def written_morphology(morphology: str) -> str:
    """A morphology such as 8500/3, also with a slip such as 850/3. Zeros and nines stand for unknown."""
    found = re.fullmatch(r"m?-?(?!000+\b|0000|999\b|9999)(\d{4}|[89][\da-z]{2,3}(?=/))/?(\d)?", morphology)
    return "/".join(filter(None, found.groups())).upper() if found else ""


def existing_histology(morphology: str) -> str:
    return code if (code := histology(morphology)) in HISTOLOGIES else ""


def histology(morphology: str) -> str:
    return found["histology"] if (found := _MORPHOLOGY.fullmatch(morphology)) else ""


def behaviour(morphology: str) -> str:
    return found["behaviour"] or "" if (found := _MORPHOLOGY.fullmatch(morphology)) else ""


def stated_behaviour(digit: str, morphology: str) -> str:
    """The behaviour in a column of its own, in which 9 often stands for unknown, or else the morphology's."""
    return digit.lstrip("/").replace("9", "") or behaviour(morphology)


def implied_behaviour(digit: str, morphology: str, icd10: str) -> str:
    """The `stated_behaviour`, or else that of the ICD-10 code."""
    return stated_behaviour(digit, morphology) or behaviour_of_icd10(existing_icd10(icd10))
