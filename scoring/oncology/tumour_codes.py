"""What a tumour's ICD-10, topography and morphology say. Each takes a code in lower case, and gives "" if unsure."""

import re

from scoring.oncology.code_sets import HISTOLOGIES, ICD10_CODES, TOPOGRAPHIES, Codes, topographies
from scoring.oncology.icd10 import sites_of_icd10

ICD10_MARK = "ICD-10 "
SITE_OF_ORGAN = {"c50": "breast", "c18": "colorectal", "c19": "colorectal", "c20": "colorectal", "c61": "prostate"}

_ORGAN_OF_IN_SITU = {
    **{"d05": "c50", "d010": "c18", "d011": "c19", "d012": "c20", "d06": "c53", "d070": "c54", "d071": "c51"},
    **{"d072": "c52", "d073": "c57", "d074": "c60", "d075": "c61", "d076": "c63"},
}
_ICD = re.compile(r"([cd]\d[\dab])(?:\.?([\dabcz])[\da-z]{0,3}|\.?[-x])?")
_NAMED_BY_MORPHOLOGY = ("c43", "c45", "c46", "c47", "c48", "c49")
_FIRST_WITHOUT_ORGAN = "c76"
_MORPHOLOGY = re.compile(r"m?-?(?!9999)(?P<histology>[89]\d{3})(?:/?(?P<behaviour>\d))?")


def topography_organ(topography: str) -> str:
    """The organ, as the first three characters of an ICD-O-3 topography."""
    return _without_point(topography)[:3] if topography.startswith("c") else ""


def icd10_organ(icd10: str) -> str:
    """The organ, as a topography names it. Melanomas, sarcomas and lymphomas are not coded by organ."""
    code = _without_point(icd10)
    if code.startswith("d"):
        return _ORGAN_OF_IN_SITU.get(code[:4]) or _ORGAN_OF_IN_SITU.get(code[:3], "")
    return code[:3] if code < _FIRST_WITHOUT_ORGAN and not code.startswith(_NAMED_BY_MORPHOLOGY) else ""


def organ(icd10: str, topography: str) -> str:
    return icd10_organ(icd10) if icd10 else topography_organ(topography)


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


def _without_point(code: str) -> str:
    return code.replace(".", "") if re.fullmatch(r"[cd]\d\d(\.?\d{1,2})?", code) else ""
